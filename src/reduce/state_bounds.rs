//! State-count bounds: how many states can reach a goal, proven before any search.
//!
//! The bounds start at 1 and at the number of arrangements that keep the invariants. A walk over
//! patterns and the group of the moves then narrow them, and the count is exact when they meet.
//!
//! A *relabelling* permutes the names of the distinct pieces that no rule names. A state's
//! *pattern* is the state with those pieces made alike.

use itertools::Itertools;
use num_bigint::BigUint;

use super::invariants::Invariants;
use super::move_group::MoveGroup;
use super::reduction::{ReducedRules, ReducedState, Reduction};
use super::relabelling::{Parity, Relabellings};
use crate::definition::Action;
use crate::group::{Group, Perm};
use crate::support::count::{StateCount, saturated};

/// A state count with more bits than this is *hopeless*: no search could visit all the states.
pub(crate) const HOPELESS_BITS: u64 = 60;
/// How many patterns of a hopeless puzzle are walked, so that its first levels can be searched.
const HOPELESS_WALK: usize = 1 << 10;
/// How many single states are walked to detect a small orbit among a huge number of arrangements.
const TRIAL_WALK: usize = 1 << 16;
/// With at most this many arrangements, a walk counts the states almost at once.
const TINY: usize = 1 << 12;
/// With at most this many arrangements, a search takes little longer than a trial walk would.
const CHEAP: usize = 1 << 26;
/// The most actions that are tested in pairs for whether they commute.
const FEW_ACTIONS: usize = 16;
/// The most representatives that are kept. A full search from each of more would take too long.
const MAX_REPRESENTATIVES: usize = 1 << 14;

/// The bounds on the number of states, and the relabellings found while proving them.
pub(crate) struct StateBounds {
    pub(crate) count: StateCount,
    /// The number of arrangements that keep the invariants, each of which has a dense rank.
    pub(crate) arrangements: BigUint,
    relabellings: Relabellings,
    /// Whether the walk from the first goal has covered the other goals, and all that reaches a goal.
    covers_all: bool,
    /// The memory that the group of the moves may use.
    group_memory: u64,
}

/// The relabellings under which the graph looks the same from different states.
#[derive(Default)]
pub(crate) struct Relabelled {
    /// Permutations of values that take the graph to itself.
    pub(crate) generators: Vec<Perm>,
    /// One state of each pattern. Empty unless the graph's states are exactly the relabellings of
    /// these states, in which case all states of a pattern see the same graph.
    pub(crate) representatives: Vec<ReducedState>,
    /// The number of states of each pattern.
    pub(crate) class_size: u64,
}

impl StateBounds {
    /// Computes the bounds. With less `memory`, they may be looser.
    pub(crate) fn of(reduction: &Reduction, memory: u64) -> Self {
        let rules = &reduction.rules;
        let arrangements: BigUint =
            Invariants::of(reduction).iter().map(Invariants::arrangements).product();
        let mut state_bounds = Self {
            count: StateCount::up_to(arrangements.clone()),
            arrangements,
            relabellings: Relabellings::new(reduction, memory),
            covers_all: false,
            group_memory: memory / 4,
        };
        if state_bounds.relabellings.are_possible() {
            state_bounds.count_with_free_pieces(reduction);
        } else {
            state_bounds.count_without_free_pieces(reduction);
        }
        state_bounds.bound_by_orders(rules);
        assert!(state_bounds.count.low <= state_bounds.count.high, "proven bounds do not cross");
        state_bounds.count.obstructed = !rules.forbidden.is_empty();
        state_bounds
    }

    /// Always walks the patterns, because the block engine builds its cosets from the result.
    fn count_with_free_pieces(&mut self, reduction: &Reduction) {
        if self.arrangements.bits() > HOPELESS_BITS {
            // The group is the quicker way to learn that a long walk is not worth making.
            self.bound_by_group(reduction);
            let is_hopeless = self.count.low.bits() > HOPELESS_BITS;
            self.bound_by_patterns(
                &reduction.rules,
                if is_hopeless { HOPELESS_WALK } else { usize::MAX },
            );
        } else {
            self.bound_by_patterns(&reduction.rules, usize::MAX);
            self.bound_by_group(reduction);
        }
    }

    /// Without relabellings each pattern is one state, so a walk costs as much as a search.
    fn count_without_free_pieces(&mut self, reduction: &Reduction) {
        self.bound_by_group(reduction);
        let is_worth_trying = self.arrangements <= TINY.into() || self.arrangements > CHEAP.into();
        if !self.count.is_exact() && is_worth_trying {
            self.bound_by_patterns(&reduction.rules, TRIAL_WALK);
        }
    }

    fn at_least(&mut self, states: BigUint) {
        self.count.low = states.max(self.count.low.clone());
    }

    fn at_most(&mut self, states: BigUint) {
        self.count.high = states.min(self.count.high.clone());
    }

    /// The patterns that have been walked, times the relabellings that have been found.
    fn relabelled_patterns(&self) -> BigUint {
        self.relabellings.group.order() * self.relabellings.representatives.len()
    }

    /// Bounds the count by a walk: a goal's orbit has one state per pattern and relabelling.
    fn bound_by_patterns(&mut self, rules: &ReducedRules, limit: usize) {
        let mut finished = self.relabellings.walk(rules, &rules.goals[0], limit);
        // Where a move may have no way back, a relabelling may not be repeatable.
        if rules.is_group() || rules.is_reversible() {
            self.at_least(self.relabelled_patterns());
        }
        let mut goal_orbits = 1_usize;
        for goal in &rules.goals[1..] {
            if finished && !self.relabellings.cover(goal, &rules.values) {
                goal_orbits += 1;
                finished = self.relabellings.walk(rules, goal, limit);
            }
        }
        self.at_least(self.relabellings.representatives.len().into());
        self.covers_all = finished && goal_orbits == 1;
        if finished {
            // Goals in different orbits may share patterns, under other labels.
            let copies = if self.relabellings.are_possible() { goal_orbits } else { 1 };
            self.at_most(self.relabelled_patterns() * copies);
        }
    }

    /// Bounds the count if the moves form a group. A goal's orbit has at most the group's order of
    /// states, and at least that order divided by the order of the goal's stabiliser.
    fn bound_by_group(&mut self, reduction: &Reduction) {
        let rules = &reduction.rules;
        if !rules.is_group() || self.count.is_exact() {
            return;
        }
        if let Some(whole) = MoveGroup::on(rules, 0..rules.cells(), self.group_memory) {
            let first_orbit = whole.orbit_size();
            self.at_least(first_orbit.clone().unwrap_or_else(|| whole.least_orbit_size()));
            match (first_orbit, whole.order()) {
                (Some(size), _) if rules.goals.len() == 1 => self.at_most(size),
                (_, Some(order)) => self.at_most(order * rules.goals.len()),
                (_, None) => {}
            }
        }
        // One orbit of cells alone can show that the whole is out of reach.
        for orbit in reduction.orbits().iter().filter(|orbit| orbit.cells.len() < rules.cells()) {
            if self.count.low.bits() <= HOPELESS_BITS
                && !self.count.is_exact()
                && let Some(part) = MoveGroup::on(rules, orbit.cells.clone(), self.group_memory)
            {
                self.at_least(part.least_orbit_size());
            }
        }
    }

    /// If all moves commute, the product of their orders bounds the size of each goal's orbit. This
    /// bound needs no stabiliser chain, so it also works for a group on too many points for one.
    fn bound_by_orders(&mut self, rules: &ReducedRules) {
        if !rules.is_group() || self.count.is_exact() || rules.actions.len() > FEW_ACTIONS {
            return;
        }
        let then = |a: &Action, b: &Action| a.then(b, &rules.orientations);
        if rules.actions.iter().array_combinations().any(|[a, b]| then(a, b) != then(b, a)) {
            return;
        }
        let mut states = BigUint::from(rules.goals.len());
        for (index, action) in rules.actions.iter().enumerate() {
            if !rules.undos[..index].contains(action) {
                let Some(order) = action.order(&rules.orientations, u32::MAX.into()) else {
                    return;
                };
                states *= order;
            }
        }
        self.at_most(states);
    }

    /// Permutations of values that commute with the moves, and that moves can bring about.
    pub(crate) fn relabellings(&self) -> &Group {
        &self.relabellings.group
    }

    /// Returns the proof that the graph is bipartite with all goals on one side, if there is one.
    pub(crate) fn parity(&self, reduction: &Reduction) -> Option<Parity> {
        self.covers_all.then(|| self.relabellings.parity(&reduction.rules)).flatten()
    }

    /// The approximate memory of the relabellings and their patterns, in bytes.
    pub(crate) fn bytes(&self) -> u64 {
        self.relabellings.bytes()
    }

    /// Extracts the relabellings and representatives that are worth keeping while a search runs.
    pub(crate) fn relabelled(&self) -> Relabelled {
        let Relabellings { group, representatives, .. } = &self.relabellings;
        let mut relabelled =
            Relabelled { class_size: saturated(&group.order()), ..Relabelled::default() };
        // A relabelling may take a forbidden state to one that is not.
        if !self.count.obstructed {
            relabelled.generators = group.generators().to_vec();
        }
        let is_whole = self.count.is_exact() && self.count.high == self.relabelled_patterns();
        if is_whole && representatives.len() <= MAX_REPRESENTATIVES {
            relabelled.representatives = representatives.clone();
        }
        relabelled
    }

    /// Whether the state is proven to reach no goal.
    pub(crate) fn rules_out(&self, state: &ReducedState, reduction: &Reduction) -> bool {
        let rules = &reduction.rules;
        if !rules.allows(state) || self.covers_all && !self.relabellings.cover(state, &rules.values)
        {
            return true;
        }
        let mut orbits = reduction.orbits().iter().zip(Invariants::of(reduction));
        orbits.any(|(orbit, invariants)| !invariants.are_kept_by(&state.0[orbit.cells.clone()]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::Definition;

    fn state_bounds(spec: &str) -> StateBounds {
        StateBounds::of(&Reduction::of(&Definition::open(spec).unwrap().rules).unwrap(), u64::MAX)
    }

    #[test]
    fn parity_and_twist_sums_need_no_special_case() {
        assert_eq!(state_bounds("cube222").count.with_proof(), "3,674,160 (exact)");
        assert_eq!(state_bounds("sliding:4x4").count.with_proof(), "10,461,394,944,000 (exact)");
        assert_eq!(state_bounds("lights-out:5x5").count.with_proof(), "8,388,608 (exact)");
    }

    #[test]
    fn the_eight_puzzle_has_a_pattern_for_each_place_of_the_blank() {
        let state_bounds = state_bounds("sliding:3x3");
        assert_eq!(state_bounds.relabelled().representatives.len(), 9);
        assert_eq!(state_bounds.relabellings().order(), 20_160_u32.into());
    }
}
