//! The group that the moves make, and what it tells of the size of a goal's orbit.

use std::ops::Range;

use num_bigint::BigUint;

use crate::definition::{Action, Cell, Rules, Step};
use crate::group::{Group, Perm, compose, invert};

/// The most points of a group that is worth trying to work out.
const MAX_DEGREE: usize = 512;

/// The actions on whole orbits of cells, with a point for each orientation of each cell.
pub(crate) struct MoveGroup {
    group: Group,
    /// Generators of the rearrangements that leave the first goal looking as it is, and their
    /// number.
    unseen: Vec<Perm>,
    unseen_order: BigUint,
}

impl MoveGroup {
    pub(crate) fn on(rules: &Rules, cells: Range<usize>) -> Option<Self> {
        let orientations = &rules.orientations[cells.clone()];
        let degree: usize =
            orientations.iter().map(|&orientations| usize::from(orientations)).sum();
        if degree > MAX_DEGREE {
            return None;
        }
        let first: Vec<u16> =
            (0..orientations.len()).map(|cell| orientations[..cell].iter().sum::<u16>()).collect();
        let perm = |action: &Action| -> Perm {
            let steps = cells.clone().map(|cell| action.arrival(cell as Cell));
            let points = steps.zip(orientations).flat_map(|(step, &orientations)| {
                let source = first[usize::from(step.from) - cells.start];
                (0..orientations)
                    .map(move |turn| source + (turn + orientations - step.twist) % orientations)
            });
            points.collect()
        };

        // Look-alike pieces can trade places, and a piece can turn by as much as does not show.
        let (goal, values) = (&rules.goals[0].0, &rules.values);
        let (mut unseen, mut unseen_order) = (Vec::new(), BigUint::from(1_u8));
        for (cell, &orientations) in cells.clone().zip(orientations) {
            let kind = values.kind(goal[cell]);
            let alike: Vec<usize> =
                (cells.start..cell).filter(|&other| kind.contains(&goal[other])).collect();
            unseen_order *= (alike.len() + 1) * usize::from(orientations) / kind.len();
            unseen.push(perm(&Action::twisting([cell], kind.len() as u16 % orientations)));
            let step = |from: usize, to: usize| {
                let twist = (orientations + values.orientation(goal[to])
                    - values.orientation(goal[from]))
                    % orientations;
                Step { from: from as Cell, to: to as Cell, twist }
            };
            unseen.extend(
                alike
                    .last()
                    .map(|&other| perm(&Action::new([step(cell, other), step(other, cell)]))),
            );
        }
        Some(Self {
            group: Group::generated_by(degree, rules.actions.iter().map(perm)),
            unseen,
            unseen_order,
        })
    }

    pub(crate) fn order(&self) -> Option<BigUint> {
        self.group.is_known().then(|| self.group.order())
    }

    pub(crate) fn least_orbit_size(&self) -> BigUint {
        (self.group.order() + &self.unseen_order - 1_u8) / &self.unseen_order
    }

    /// The exact size, if the unseen rearrangements normalise the group, as they do where only
    /// parity and twist sums restrict it. The two then generate just their products.
    pub(crate) fn orbit_size(&self) -> Option<BigUint> {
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
