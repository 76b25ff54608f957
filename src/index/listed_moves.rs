//! Stored predecessor lists, for a graph that can only play its moves forwards.

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::definition::State;
use crate::graph::{Graph, Key};

/// The predecessors of one state, as positions in the list of keys.
type Sources = SmallVec<[u32; 4]>;

/// For each state, the states that have a move to it.
pub(crate) struct ListedMoves {
    /// The keys of the states whose moves are listed.
    keys: Vec<u64>,
    sources: DashMap<Key, Sources, FxBuildHasher>,
}

impl ListedMoves {
    /// The most states that 32 bits can number.
    pub(crate) const MAX_STATES: u64 = u32::MAX as u64;

    /// The memory for each state, if a state has up to this many `moves`.
    pub(crate) fn bytes_per_state(graph: &dyn Graph, moves: usize) -> u64 {
        let entry = size_of::<(Key, Sources)>() + 1;
        let on_heap = if moves > Sources::new().inline_size() { 6 * moves } else { 0 };
        (16 * graph.key_words() + entry * 5 / 2 + on_heap) as u64
    }

    /// Lists the moves out of the states that have these keys.
    pub(crate) fn new(graph: &dyn Graph, keys: Vec<u64>) -> Self {
        let sources = DashMap::<Key, Sources, _>::with_hasher(FxBuildHasher);
        keys.par_chunks_exact(graph.key_words()).enumerate().for_each(|(place, key)| {
            graph.each_successor(&graph.state(key), &mut |_, _, next| {
                let next = graph.key(&next).expect("a state that a start reaches has a key");
                sources.entry(next).or_default().push(place as u32);
            });
        });
        Self { keys, sources }
    }

    /// Visits each state that has a move to `state`: any move, or one of the given `cost`.
    pub(super) fn each_before(
        &self,
        graph: &dyn Graph,
        state: &State,
        cost: Option<u8>,
        visit: &mut dyn FnMut(State),
    ) {
        let places = graph.key(state).and_then(|key| Some(self.sources.get(&key)?.clone()));
        let words = graph.key_words();
        for place in places.unwrap_or_default() {
            let before = graph.state(&self.keys[place as usize * words..][..words]);
            let mut has_cost = cost.is_none();
            if !has_cost {
                graph.each_neighbour(&before, true, cost, &mut |next| has_cost |= next == *state);
            }
            if has_cost {
                visit(before);
            }
        }
    }
}
