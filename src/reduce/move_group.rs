//! The group that the moves generate, and the bounds that it gives on the size of a goal's orbit.
//!
//! Here a point is one orientation of one cell. The *goal's stabiliser* is all rearrangements of
//! points, made by moves or not, that leave the first goal looking as it is.

use std::ops::Range;

use num_bigint::BigUint;
use num_integer::Integer;

use super::reduction::ReducedRules;
use crate::definition::{Action, Cell, Step};
use crate::group::{Group, Perm, compose, invert};

/// The most points of a group that is worth trying to work out.
const MAX_DEGREE: usize = 512;

pub(super) struct MoveGroup {
    group: Group,
    stabiliser_generators: Vec<Perm>,
    stabiliser_order: BigUint,
}

/// The points of some whole orbits of cells.
struct Points<'a> {
    rules: &'a ReducedRules,
    cells: Range<usize>,
    /// The first point of each cell in `cells`.
    firsts: Vec<u16>,
}

impl Points<'_> {
    /// Maps each point to the point that `action` moves onto it.
    fn permutation(&self, action: &Action) -> Perm {
        let mut perm = Perm::new();
        for cell in self.cells.clone() {
            let step = action.arrival(cell as Cell);
            let source = self.firsts[usize::from(step.from) - self.cells.start];
            let modulus = self.rules.orientations[cell];
            perm.extend(
                (0..modulus).map(|point| source + (point + modulus - step.twist) % modulus),
            );
        }
        perm
    }

    /// Swaps the goal's identical pieces in cells `a` and `b`, leaving the goal unchanged.
    fn unseen_swap(&self, a: usize, b: usize) -> Perm {
        let modulus = self.rules.orientations[a];
        let orientation = |cell: usize| self.rules.values.orientation(self.rules.goals[0].0[cell]);
        let steps = [[a, b], [b, a]].map(|[from, to]| Step {
            from: from as Cell,
            to: to as Cell,
            twist: (modulus + orientation(to) - orientation(from)) % modulus,
        });
        self.permutation(&Action::new(steps))
    }
}

impl MoveGroup {
    /// The group on these cells, which must be whole orbits. `None` if they have too many points.
    pub(super) fn on(rules: &ReducedRules, cells: Range<usize>, memory: u64) -> Option<Self> {
        let mut firsts = Vec::new();
        let mut degree = 0;
        for &orientations in &rules.orientations[cells.clone()] {
            firsts.push(degree as u16);
            degree += usize::from(orientations);
        }
        if degree > MAX_DEGREE {
            return None;
        }
        let points = Points { rules, cells: cells.clone(), firsts };

        // Identical pieces can swap, and a piece can turn by any twist that does not show.
        let goal = &rules.goals[0].0;
        let mut stabiliser_generators = Vec::new();
        let mut stabiliser_order = BigUint::from(1_u8);
        for cell in cells.clone() {
            let orientations = rules.orientations[cell];
            let kind = rules.values.kind(goal[cell]);
            let alike: Vec<usize> =
                (cells.start..cell).filter(|&other| kind.contains(&goal[other])).collect();
            stabiliser_order *= (alike.len() + 1) * usize::from(orientations) / kind.len();
            let unseen_twist = Action::twisting([cell], kind.len() as u16 % orientations);
            stabiliser_generators.push(points.permutation(&unseen_twist));
            if let Some(&other) = alike.last() {
                stabiliser_generators.push(points.unseen_swap(cell, other));
            }
        }
        // Leave half of the memory for the second group that `orbit_size` builds.
        let mut group = Group::within(degree, memory / 2);
        for action in &rules.actions {
            group.add(points.permutation(action));
        }
        Some(Self { group, stabiliser_generators, stabiliser_order })
    }

    pub(super) fn order(&self) -> Option<BigUint> {
        self.group.is_known().then(|| self.group.order())
    }

    /// A lower bound on the size of the goal's orbit, exact if the group contains the stabiliser.
    pub(super) fn least_orbit_size(&self) -> BigUint {
        Integer::div_ceil(&self.group.order(), &self.stabiliser_order)
    }

    /// The exact size of the goal's orbit, if the stabiliser normalises the group. It does so where
    /// only parity and twist sums restrict the moves. The two groups then generate just the
    /// products of their members.
    pub(super) fn orbit_size(&self) -> Option<BigUint> {
        if !self.group.is_known() {
            return None;
        }
        let mut both = self.group.clone();
        for outside in self.stabiliser_generators.iter().filter(|perm| !self.group.contains(perm)) {
            let inverse = invert(outside);
            for own in self.group.generators() {
                if !self.group.contains(&compose(outside, &compose(own, &inverse))) {
                    return None;
                }
            }
            both.add(outside.clone());
        }
        both.is_known().then(|| both.order() / &self.stabiliser_order)
    }
}
