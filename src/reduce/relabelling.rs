//! Finds the group of relabellings that moves can bring about.
//!
//! A piece is *free* if it is distinct from all others and no rule names it. A *relabelling*
//! permutes the names of the free pieces, and may twist them, so it commutes with every action. A
//! state's *pattern* is the state with its free pieces made alike. The states of one pattern that
//! reach a goal differ by the members of one group of relabellings.

use itertools::Itertools;

use super::reduction::{ReducedRules, ReducedState, Reduction};
use super::state_set::StateSet;
use crate::definition::{Value, Values, state_bytes};
use crate::group::{Group, Perm, SetOrbit, identity};

/// How many cells the walk over patterns may visit: a few tenths of a second.
const BUDGET: usize = 60_000_000;
/// The fixed cost of looking up a pattern, counted in cells as [`BUDGET`] is.
const LOOK_UP_COST: usize = 16;
/// The memory of a pattern's entry in a hash table that has just grown.
const LOOK_UP_BYTES: usize = 16;

/// The proof that a graph is bipartite, with all goals on one side.
pub(crate) struct Parity {
    /// The relabellings that keep the parity of every state's distance.
    pub(crate) even_relabellings: Group,
    /// The share of the states that the larger side has.
    pub(crate) larger_share: f64,
}

pub(super) struct Relabellings {
    /// The relabellings found so far, as permutations of values.
    pub(super) group: Group,
    /// A state of each pattern that has been walked.
    pub(super) representatives: Vec<ReducedState>,
    /// Maps each value of a state to its value in the state's pattern.
    pattern_map: Vec<Value>,
    is_free: Vec<bool>,
    patterns: StateSet,
    /// How much of the [`BUDGET`] is spent.
    work: usize,
    /// The memory of one pattern with its representative. `most_patterns` of them fit.
    pattern_bytes: u64,
    most_patterns: usize,
}

impl Relabellings {
    /// The patterns may take half of the `memory`, and the group a quarter.
    pub(super) fn new(reduction: &Reduction, memory: u64) -> Self {
        let rules = &reduction.rules;
        let values = &rules.values;
        let mut is_free = values.unique_pieces(&rules.goals);
        for value in rules.constrained().flat_map(|(_, value)| values.kind(value)) {
            is_free[usize::from(value)] = false;
        }

        // Only pieces of one orbit, with as many orientations, can take each other's names.
        let mut pattern_map = identity(values.count());
        for orbit in reduction.orbits() {
            let free = orbit.values.clone().filter(|&value| is_free[usize::from(value)]);
            for alike in free.into_group_map_by(|&value| values.kind(value).len()).values() {
                for &value in alike {
                    pattern_map[usize::from(value)] = alike[0];
                }
            }
        }
        let pattern_bytes = state_bytes(rules.cells()) + (2 * rules.cells() + LOOK_UP_BYTES) as u64;
        Self {
            group: Group::within(values.count(), memory / 4),
            representatives: Vec::new(),
            pattern_map,
            is_free,
            patterns: StateSet::new(rules.cells()),
            work: 0,
            pattern_bytes,
            most_patterns: (memory / 2 / pattern_bytes) as usize,
        }
    }

    /// The approximate memory of the group and the patterns, in bytes.
    pub(super) fn bytes(&self) -> u64 {
        self.group.bytes() + self.representatives.len() as u64 * self.pattern_bytes
    }

    /// Whether any relabelling at all is possible.
    pub(super) fn are_possible(&self) -> bool {
        self.pattern_map != identity(self.pattern_map.len())
    }

    /// Whether `state` is among those that [`walk`](Self::walk) has accounted for.
    pub(super) fn cover(&self, state: &ReducedState, values: &Values) -> bool {
        let Some(id) = self.patterns.find(&self.pattern(state)) else { return false };
        self.group.contains(&self.between(&self.representatives[id], state, values))
    }

    /// Walks the patterns that reach `goal`, adding the relabelling that each loop makes.
    ///
    /// Returns false if there are more than `limit` patterns, or if work or memory runs out.
    pub(super) fn walk(&mut self, rules: &ReducedRules, goal: &ReducedState, limit: usize) -> bool {
        let mut next = self.representatives.len();
        if self.patterns.insert(&self.pattern(goal)) == next {
            self.representatives.push(goal.clone());
        }
        while let Some(representative) = self.representatives.get(next).cloned() {
            self.work += rules.actions.len();
            for state in rules.legal_predecessors(&representative) {
                self.work += rules.cells() + LOOK_UP_COST;
                let id = self.patterns.insert(&self.pattern(&state));
                match self.representatives.get(id) {
                    None => self.representatives.push(state),
                    Some(known) if *known == state => {}
                    Some(known) => self.group.add(self.between(known, &state, &rules.values)),
                }
                if self.representatives.len() > self.most_patterns {
                    return false;
                }
            }
            next += 1;
            if self.work > BUDGET || self.representatives.len() > limit || !self.group.is_known() {
                return false;
            }
        }
        true
    }

    /// Proves that every move changes the parity of the distance, if it does. The walk from the first
    /// goal must have covered all states and goals.
    ///
    /// Each representative has the parity of the path that found it. Any other move, from any
    /// representative, gives a relabelling that must be odd or even for that move to change the parity.
    /// Two more points record that demand, and an odd relabelling swaps them. The demands agree exactly
    /// if the group is no larger with those points than without them.
    pub(super) fn parity(&self, rules: &ReducedRules) -> Option<Parity> {
        let degree = rules.values.count();
        let mut is_odd = vec![false];
        let mut signed = Group::trivial(degree + 2);
        let mut demand = |state: &ReducedState, must_be_odd: bool, is_odd: &mut Vec<bool>| {
            let id = self.patterns.find(&self.pattern(state)).expect("the walk met each pattern");
            if id == is_odd.len() {
                return is_odd.push(must_be_odd);
            }
            let mut relabelling = self.between(&self.representatives[id], state, &rules.values);
            let swap = u16::from(is_odd[id] != must_be_odd);
            relabelling.extend([degree as u16 + swap, degree as u16 + 1 - swap]);
            signed.add(relabelling);
        };
        for (id, representative) in self.representatives.iter().enumerate() {
            for before in rules.legal_predecessors(representative) {
                demand(&before, !is_odd[id], &mut is_odd);
            }
        }
        rules.goals.iter().for_each(|goal| demand(goal, false, &mut is_odd));
        if !signed.is_known() || signed.order() != self.group.order() {
            return None;
        }
        let signs = SetOrbit::of(&[degree as u16], &signed, 2).expect("there are two such points");
        let even = signs.stabiliser(&signed);
        let generators = even.generators().iter().map(|generator| generator[..degree].to_vec());
        // With an odd relabelling, every pattern has equally many states of each parity.
        let odd_share = is_odd.iter().filter(|&&odd| odd).count() as f64 / is_odd.len() as f64;
        Some(Parity {
            even_relabellings: Group::generated_by(degree, generators),
            larger_share: if signs.len() == 2 { 0.5 } else { odd_share.max(1.0 - odd_share) },
        })
    }

    fn pattern(&self, state: &ReducedState) -> ReducedState {
        ReducedState::of(state.0.iter().map(|&value| self.pattern_map[usize::from(value)]))
    }

    /// The relabelling that turns one state into another of the same pattern.
    fn between(&self, from: &ReducedState, to: &ReducedState, values: &Values) -> Perm {
        let mut relabelling = identity(values.count());
        for (&from, &to) in from.0.iter().zip(&to.0) {
            if self.is_free[usize::from(from)] {
                for twist in 0..values.kind(from).len() as u16 {
                    relabelling[usize::from(values.twisted(from, twist))] =
                        values.twisted(to, twist);
                }
            }
        }
        relabelling
    }
}
