//! The group that the moves make, and what it tells of the size of a goal's orbit.

use std::ops::Range;

use num_bigint::BigUint;

use super::group::{Group, Perm, compose, invert};
use crate::puzzle::{Action, Cell, Mechanism, Step};

/// The most points of a group that is worth trying to work out.
const MAX_DEGREE: usize = 512;

/// The actions on whole orbits of cells, with a point for each orientation of each cell.
pub(super) struct MoveGroup {
    group: Group,
    /// Generators of the rearrangements that leave the first goal looking as it is, and their
    /// number.
    unseen: Vec<Perm>,
    unseen_order: BigUint,
}

impl MoveGroup {
    pub(super) fn on(mechanism: &Mechanism, cells: Range<usize>) -> Option<Self> {
        let turns = &mechanism.turns[cells.clone()];
        let degree: usize = turns.iter().map(|&turns| usize::from(turns)).sum();
        if degree > MAX_DEGREE {
            return None;
        }
        let first: Vec<u16> =
            (0..turns.len()).map(|cell| turns[..cell].iter().sum::<u16>()).collect();
        let perm = |action: &Action| -> Perm {
            let steps = cells.clone().map(|cell| action.arrival(cell as Cell));
            let points = steps.zip(turns).flat_map(|(step, &turns)| {
                let source = first[usize::from(step.from) - cells.start];
                (0..turns).map(move |turn| source + (turn + turns - step.twist) % turns)
            });
            points.collect()
        };

        // Look-alike pieces can trade places, and a piece can turn by as much as does not show.
        let (goal, values) = (&mechanism.goals[0].0, &mechanism.values);
        let (mut unseen, mut unseen_order) = (Vec::new(), BigUint::from(1_u8));
        for (cell, &turns) in cells.clone().zip(turns) {
            let kind = values.kind(goal[cell]);
            let alike: Vec<usize> =
                (cells.start..cell).filter(|&other| kind.contains(&goal[other])).collect();
            unseen_order *= (alike.len() + 1) * usize::from(turns) / kind.len();
            unseen.push(perm(&Action::twisting([cell], kind.len() as u16 % turns)));
            let step = |from: usize, to: usize| {
                let twist =
                    (turns + values.orientation(goal[to]) - values.orientation(goal[from])) % turns;
                Step { from: from as Cell, to: to as Cell, twist }
            };
            unseen.extend(
                alike
                    .last()
                    .map(|&other| perm(&Action::new([step(cell, other), step(other, cell)]))),
            );
        }
        Some(Self {
            group: Group::generated_by(degree, mechanism.actions.iter().map(perm)),
            unseen,
            unseen_order,
        })
    }

    pub(super) fn order(&self) -> Option<BigUint> {
        self.group.is_known().then(|| self.group.order())
    }

    pub(super) fn least_orbit_size(&self) -> BigUint {
        (self.group.order() + &self.unseen_order - 1_u8) / &self.unseen_order
    }

    /// The exact size, if the unseen rearrangements normalise the group, as they do where only
    /// parity and twist sums restrict it. The two then generate just their products.
    pub(super) fn orbit_size(&self) -> Option<BigUint> {
        let mut both = Some(self.group.clone()).filter(Group::is_known)?;
        for outside in self.unseen.iter().filter(|perm| !self.group.contains(perm)) {
            let back = invert(outside);
            if !self
                .group
                .generators()
                .iter()
                .all(|own| self.group.contains(&compose(outside, &compose(own, &back))))
            {
                return None;
            }
            both.add(outside.clone());
        }
        both.is_known().then(|| both.order() / &self.unseen_order)
    }
}
