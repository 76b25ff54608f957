//! The moves among some states, for a puzzle that can only play them forwards.

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::puzzle::Puzzle;

/// The places, in a list of states, of those that have a move to some state.
type Sources = SmallVec<[u32; 4]>;

pub(crate) struct ListedMoves<S> {
    /// Sorted.
    states: Vec<S>,
    sources: DashMap<S, Sources, FxBuildHasher>,
}

impl<S: Clone + Ord + std::hash::Hash + Send + Sync> ListedMoves<S> {
    /// The most states.
    pub(crate) const MAX_STATES: u64 = u32::MAX as u64;

    /// The memory for each state, if it has up to so many moves.
    pub(crate) fn bytes_per_state(moves: usize) -> u64 {
        let entry = size_of::<(S, Sources)>() + 1;
        let on_heap = if moves > Sources::new().inline_size() { 6 * moves } else { 0 };
        (size_of::<S>() + entry * 5 / 2 + on_heap) as u64
    }

    /// The moves out of these states.
    pub(crate) fn new(puzzle: &impl Puzzle<State = S>, mut states: Vec<S>) -> Self {
        states.par_sort_unstable();
        let sources = DashMap::<S, Sources, _>::with_hasher(FxBuildHasher);
        states.par_iter().enumerate().for_each(|(place, state)| {
            puzzle.each_successor(state, &mut |_, next| {
                sources.entry(next).or_default().push(place as u32);
            });
        });
        // Threads have added them in any order, and solutions depend on it.
        sources.iter_mut().for_each(|mut entry| entry.sort_unstable());
        Self { states, sources }
    }

    pub(super) fn each_before(&self, state: &S, visit: &mut dyn FnMut(S)) {
        let places = self.sources.get(state).map(|places| places.clone()).unwrap_or_default();
        for place in places {
            visit(self.states[place as usize].clone());
        }
    }
}
