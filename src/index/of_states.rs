//! Ranks and keys of a graph's own states, whether they come through a reduction or not.

use std::sync::Arc;

use super::keys::Keys;
use super::rank_moves::{RankMoves, ReducedIndex};
use crate::definition::State;
use crate::graph::{Graph, Key, Ranking};
use crate::reduce::Reduction;

/// An engine's ranking of states, as a table uses it. It gives no rank at or above its size.
///
/// The methods are those of a [`ReducedIndex`], which explains them. The defaults suit a ranking
/// that gives each state a rank of its own.
pub(crate) trait StateIndex: Ranking<State> + Send {
    fn bytes(&self) -> u64 {
        0
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(State)) {
        visit(self.unrank(rank));
    }

    /// Visits the states of many ranks. States that come after `bound` may be left out.
    fn each_state_up_to(
        &self,
        ranks: &[u64],
        _bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) {
        ranks.iter().for_each(|&rank| self.each_state(rank, visit));
    }

    fn size_without_symmetry(&self) -> u64 {
        self.size()
    }

    fn rank_without_symmetry(&self, state: &State) -> Option<u64> {
        self.rank(state)
    }

    fn add_symmetric_records(&self, _words: &mut Vec<u64>, _record_words: usize) {}

    fn moves(&self, _memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        None
    }
}

/// Makes an index of reduced states take and give the graph's own states.
pub(crate) fn index_of_states(
    reduction: &Arc<Reduction>,
    index: impl ReducedIndex + 'static,
) -> Box<dyn StateIndex> {
    Box::new(ThroughReduction { reduction: reduction.clone(), index })
}

struct ThroughReduction<I> {
    reduction: Arc<Reduction>,
    index: I,
}

impl<I: ReducedIndex> Ranking<State> for ThroughReduction<I> {
    fn size(&self) -> u64 {
        self.index.size()
    }

    fn rank(&self, state: &State) -> Option<u64> {
        self.index.rank(&self.reduction.reduce(&state.0)?)
    }

    fn unrank(&self, rank: u64) -> State {
        self.reduction.restore(&self.index.unrank(rank))
    }
}

impl<I: ReducedIndex> StateIndex for ThroughReduction<I> {
    fn bytes(&self) -> u64 {
        self.index.bytes()
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(State)) {
        self.index.each_state(rank, &mut |state| visit(self.reduction.restore(state)));
    }

    fn each_state_up_to(&self, ranks: &[u64], bound: Option<&State>, visit: &mut dyn FnMut(State)) {
        let Some(bound) = bound.filter(|_| !ranks.is_empty()) else {
            return ranks.iter().for_each(|&rank| self.each_state(rank, visit));
        };
        let bound = self.reduction.bound_at(&bound.0);
        self.index
            .each_state_up_to(ranks, &bound, &mut |state| visit(self.reduction.restore(state)));
    }

    fn size_without_symmetry(&self) -> u64 {
        self.index.size_without_symmetry()
    }

    fn rank_without_symmetry(&self, state: &State) -> Option<u64> {
        self.index.rank_without_symmetry(&self.reduction.reduce(&state.0)?)
    }

    fn add_symmetric_records(&self, words: &mut Vec<u64>, record_words: usize) {
        self.index.add_symmetric_records(words, record_words);
    }

    fn moves(&self, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        self.index.moves(&self.reduction.rules, memory)
    }
}

/// Fixed-length keys for lists of states. Each state has exactly one key.
pub(crate) enum StateKeys<'p> {
    Reduced(Arc<Reduction>, Keys),
    Own(Arc<dyn Graph + 'p>),
}

impl StateKeys<'_> {
    pub(crate) fn words(&self) -> usize {
        match self {
            Self::Reduced(_, keys) => keys.words(),
            Self::Own(graph) => graph.key_words(),
        }
    }

    /// Returns `None` for a state that no search can find.
    pub(crate) fn key(&self, state: &State) -> Option<Key> {
        match self {
            Self::Reduced(reduction, keys) => Some(keys.key(&reduction.reduce(&state.0)?)),
            Self::Own(graph) => graph.key(state),
        }
    }

    pub(crate) fn state(&self, key: &[u64]) -> State {
        match self {
            Self::Reduced(reduction, keys) => reduction.restore(&keys.state(key)),
            Self::Own(graph) => graph.state(key),
        }
    }
}
