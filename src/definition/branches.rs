//! Decides which branches of a move can apply to the same state.
//!
//! A *branch* is one of a move's actions. The manual and the messages call it a *case*.

use itertools::Itertools;
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::action::{Action, Condition, Step};
use super::costs::Cost;
use super::notation::Notation;
use super::state::{Cell, State, Value};

/// The pieces that a state can have, which limit the conditions that can hold at once.
pub(super) struct Stock<'a> {
    notation: &'a Notation,
    /// For each upright value, the most pieces of its kind that any goal has.
    most: Vec<usize>,
}

impl<'a> Stock<'a> {
    pub(super) fn of(goals: &[State], notation: &'a Notation) -> Self {
        let values = &notation.values;
        let mut most = vec![0; values.count()];
        let mut counts = most.clone();
        for goal in goals {
            let kinds = goal.0.iter().map(|&value| usize::from(values.upright(value)));
            for kind in kinds.clone() {
                counts[kind] += 1;
            }
            for kind in kinds {
                most[kind] = most[kind].max(std::mem::take(&mut counts[kind]));
            }
        }
        Self { notation, most }
    }

    /// The indices of two branches that can apply to one state, if there are any.
    pub(super) fn first_overlap(&self, branches: &[Action]) -> Option<[usize; 2]> {
        let rivals = self.rivals(branches);
        let mut pairs = rivals.iter().flat_map(|group| group.iter().copied().array_combinations());
        pairs.find(|&[first, second]| self.may_overlap(&branches[first], &branches[second]))
    }

    /// An upper bound on how many of the branches apply to one state.
    pub(super) fn most_results(&self, branches: &[Action]) -> usize {
        let mut most = 1;
        for group in self.rivals(branches) {
            for (place, &own) in group.iter().enumerate() {
                let overlaps =
                    |&&other: &&usize| self.may_overlap(&branches[own], &branches[other]);
                most = most.max(1 + group[..place].iter().filter(overlaps).count());
            }
        }
        most
    }

    /// Whether the branches `wide` can do all that the branches `narrow` can, on any state. Where a
    /// wide branch stands in for a narrow one, their two costs must pass the test `costs_fit`.
    pub(super) fn does_all_of(
        &self,
        wide: &[Action],
        narrow: &[Action],
        costs_fit: fn(Cost, Cost) -> bool,
    ) -> bool {
        let same: FxHashSet<&Action> = wide.iter().collect();
        let mut pending = narrow.iter().filter(|own| !same.contains(own)).cloned().collect_vec();
        // Each branch is narrowed by further conditions until one wide branch covers it whole.
        while let Some(branch) = pending.pop() {
            if !self.may_overlap(&branch, &branch) {
                continue;
            }
            let Some(other) = wide.iter().find(|other| {
                costs_fit(other.cost(), branch.cost())
                    && self.may_overlap(&branch, other)
                    && self.have_one_result(&branch, other)
            }) else {
                return false;
            };
            let mut covered = branch;
            for &rule in other.conditions() {
                pending.push(covered.clone().when([Condition { holds: !rule.holds, ..rule }]));
                covered = covered.when([rule]);
            }
        }
        true
    }

    /// Whether two actions are certain to give the same state wherever both can be played.
    fn have_one_result(&self, one: &Action, other: &Action) -> bool {
        let arriving = |Step { from, twist, .. }| {
            let value = one.needed_in(from).or(other.needed_in(from))?;
            Some(self.notation.values.twisted(value, twist))
        };
        one.steps().iter().chain(other.steps()).all(|&Step { to, .. }| {
            let [first, second] = [one.arrival(to), other.arrival(to)];
            first == second || arriving(first).is_some_and(|value| arriving(second) == Some(value))
        })
    }

    /// Groups the indices of the branches, so that branches in different groups exclude each
    /// other. A blank's thousands of branches each need it in another cell, and are not worth
    /// comparing in pairs.
    fn rivals(&self, branches: &[Action]) -> Vec<Vec<usize>> {
        for rule in branches.first().map_or(&[][..], Action::conditions) {
            if !rule.holds || self.most[usize::from(self.notation.values.upright(rule.value))] > 1 {
                continue;
            }
            let cells = branches.iter().map(|branch| cell_that_needs(branch, rule.value));
            if let Some(cells) = cells.collect::<Option<Vec<Cell>>>() {
                let groups = (0..branches.len()).into_group_map_by(|&place| cells[place]);
                return groups.into_values().sorted().collect();
            }
        }
        vec![(0..branches.len()).collect()]
    }

    /// Whether both actions might apply to one state. They cannot if their conditions conflict in a
    /// cell, or together need more of some piece than a state has.
    fn may_overlap(&self, one: &Action, other: &Action) -> bool {
        let both = one.conditions().iter().merge(other.conditions());
        let rules: SmallVec<[Condition; 8]> = both.copied().collect();
        let values = &self.notation.values;
        let mut needed_kinds: SmallVec<[Value; 8]> = SmallVec::new();
        for of_cell in rules.chunk_by(|a, b| a.cell == b.cell) {
            let candidates = match of_cell.iter().find(|rule| rule.holds) {
                Some(needed) => needed.value..needed.value + 1,
                None => self.notation.values_of(of_cell[0].cell.into()),
            };
            let mut possible = candidates
                .filter(|&value| of_cell.iter().all(|rule| (rule.value == value) == rule.holds));
            let Some(first) = possible.next() else { return false };
            if possible.all(|value| values.upright(value) == values.upright(first)) {
                needed_kinds.push(values.upright(first));
            }
        }
        needed_kinds.sort_unstable();
        let mut needs = needed_kinds.iter().dedup_with_count();
        needs.all(|(count, &kind)| count <= self.most[usize::from(kind)])
    }
}

fn cell_that_needs(branch: &Action, value: Value) -> Option<Cell> {
    let mut rules = branch.conditions().iter();
    rules.find(|rule| rule.holds && rule.value == value).map(|rule| rule.cell)
}
