//! A search space as the sparse engine sees it: keys, and moves that are played on batches of them.

use crate::definition::{Cost, State};
use crate::graph::{Expansion, Key};
use crate::index::SearchSpace;
use crate::support::error::Result;

/// The keys of one search. A key stands for one state, or for its orbit under some symmetries.
pub(crate) trait KeyGraph: Send + Sync {
    /// The number of words of a key.
    fn words(&self) -> usize;

    /// Appends the keys of the predecessors of these keys by the moves of one cost, whether the
    /// search has seen them or not.
    fn predecessors(&self, keys: &[u64], cost: Cost, before: &mut Vec<u64>) -> Result<()>;

    /// Whether a key can stand for more than one state.
    fn has_orbits(&self) -> bool;

    /// The number of states that these keys stand for.
    fn count_states(&self, keys: &[u64]) -> u64;

    /// The memory of the tables that play the moves.
    fn bytes(&self) -> u64 {
        0
    }

    /// Returns `None` for a state that no search can find.
    fn key(&self, state: &State) -> Option<Key>;

    /// Returns one of the states that a key stands for.
    fn state(&self, key: &[u64]) -> State;

    /// Visits each state that these keys stand for, once. States that come after `bound` in the
    /// graph's order may be left out.
    fn each_state(&self, keys: &[u64], bound: Option<&State>, visit: &mut dyn FnMut(State));
}

/// The graph's own keys, for a space without a reduction.
pub(super) struct OwnKeys<'p> {
    pub(super) space: SearchSpace<'p>,
    /// Whether a key stands for a whole orbit, as the key of the orbit's least state.
    pub(super) by_orbits: bool,
}

impl OwnKeys<'_> {
    pub(super) fn expansion(&self, cost: Cost) -> Expansion {
        Expansion { is_forward: self.space.is_forward, cost, by_orbits: self.by_orbits }
    }
}

impl KeyGraph for OwnKeys<'_> {
    fn words(&self) -> usize {
        self.space.graph().key_words()
    }

    fn predecessors(&self, keys: &[u64], cost: Cost, before: &mut Vec<u64>) -> Result<()> {
        if self.space.listed_moves.is_none() {
            return self.space.graph().expand(keys, self.expansion(cost), before);
        }
        for key in keys.chunks_exact(self.words()) {
            self.space.each_predecessor(&self.state(key), Some(cost), &mut |state| {
                before.extend(self.key(&state).expect("a listed state has a key"));
            });
        }
        Ok(())
    }

    fn has_orbits(&self) -> bool {
        self.by_orbits
    }

    fn count_states(&self, keys: &[u64]) -> u64 {
        let keys = keys.chunks_exact(self.words());
        if !self.by_orbits {
            return keys.len() as u64;
        }
        keys.map(|key| self.space.graph().orbit_size(key)).sum()
    }

    fn key(&self, state: &State) -> Option<Key> {
        let graph = self.space.graph();
        if self.by_orbits {
            graph.key(&graph.least_symmetric(state.clone()))
        } else {
            graph.key(state)
        }
    }

    fn state(&self, key: &[u64]) -> State {
        self.space.graph().state(key)
    }

    fn each_state(&self, keys: &[u64], _: Option<&State>, visit: &mut dyn FnMut(State)) {
        for state in keys.chunks_exact(self.words()).map(|key| self.state(key)) {
            if self.by_orbits {
                self.space.graph().orbit(&state).into_iter().for_each(&mut *visit);
            } else {
                visit(state);
            }
        }
    }
}
