//! The indexes of reduced states, asked about a definition's own.

use std::sync::Arc;

use super::key_graph::{KeyGraph, KeyMoves};
use super::keys::{Key, Keys};
use super::of_states::{StateIndex, StateKeys, StateRanking};
use super::rank_moves::{RankMoves, ReducedIndex};
use super::reduced_keys::key_graph;
use crate::puzzle::{Cast, Ranking};
use crate::reduce::{ReducedState, Reduction, SymmetryGroup};

/// A definition's reduction, for generic code that knows its states only as `S`.
pub(crate) struct Reduced<S> {
    pub(crate) reduction: Arc<Reduction>,
    pub(super) cast: Cast<S>,
}

impl<S> Reduced<S> {
    #[inline]
    pub(crate) fn reduce(&self, state: &S) -> Option<ReducedState> {
        self.reduction.reduce((self.cast.values)(state))
    }

    pub(crate) fn restore(&self, reduced: &ReducedState) -> S {
        (self.cast.state)(&self.reduction.restore(reduced).0)
    }

    /// A ranking of reduced states, as one of the puzzle's own.
    pub(crate) fn ranking<'p>(&self, ranking: impl ReducedIndex + 'p) -> StateRanking<'p, S>
    where
        S: 'p,
    {
        Box::new(ThroughReduction { reduced: self.clone(), inner: ranking })
    }

    /// Keys for lists of states.
    pub(super) fn keys<'p>(&self) -> Box<dyn StateKeys<S> + 'p>
    where
        S: 'p,
    {
        Box::new(ThroughReduction { reduced: self.clone(), inner: Keys::of(&self.reduction) })
    }

    /// Keys for the classes of states under this group.
    pub(crate) fn key_graph<'p>(&self, group: SymmetryGroup) -> Box<dyn KeyGraph<S> + 'p>
    where
        S: 'p,
    {
        let inner = key_graph(self.reduction.clone(), group);
        Box::new(ThroughReduction { reduced: self.clone(), inner })
    }
}

impl<S> Clone for Reduced<S> {
    fn clone(&self) -> Self {
        Self { reduction: self.reduction.clone(), cast: self.cast }
    }
}

struct ThroughReduction<S, I> {
    reduced: Reduced<S>,
    inner: I,
}

impl<S, I: Ranking<ReducedState>> Ranking<S> for ThroughReduction<S, I> {
    fn size(&self) -> u64 {
        self.inner.size()
    }

    fn rank(&self, state: &S) -> Option<u64> {
        self.inner.rank(&self.reduced.reduce(state)?)
    }

    fn unrank(&self, rank: u64) -> S {
        self.reduced.restore(&self.inner.unrank(rank))
    }
}

impl<S, I: ReducedIndex> StateIndex<S> for ThroughReduction<S, I> {
    fn bytes(&self) -> u64 {
        self.inner.bytes()
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(S)) {
        self.inner.each_state(rank, &mut |state| visit(self.reduced.restore(state)));
    }

    fn each_state_up_to(&self, ranks: &[u64], bound: Option<&S>, visit: &mut dyn FnMut(S)) {
        let cells = bound.map(self.reduced.cast.values);
        let leading = cells.and_then(|cells| self.reduced.reduction.values_after(cells));
        for &rank in ranks {
            let is_after = leading.as_ref().is_some_and(|(cell, are_after)| {
                self.inner.value_at(rank, *cell).is_some_and(|value| are_after[usize::from(value)])
            });
            if !is_after {
                self.each_state(rank, visit);
            }
        }
    }

    fn unfolded_size(&self) -> u64 {
        self.inner.unfolded_size()
    }

    fn unfolded_rank(&self, state: &S) -> Option<u64> {
        self.inner.unfolded_rank(&self.reduced.reduce(state)?)
    }

    fn unfold(&self, words: &mut Vec<u64>, record_words: usize) {
        self.inner.unfold(words, record_words);
    }

    fn moves(&self, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        self.inner.moves(&self.reduced.reduction.rules, memory)
    }
}

impl<S> StateKeys<S> for ThroughReduction<S, Keys> {
    fn words(&self) -> usize {
        self.inner.words()
    }

    fn key(&self, state: &S) -> Option<Key> {
        Some(self.inner.key(&self.reduced.reduce(state)?))
    }

    fn state(&self, key: &[u64]) -> S {
        self.reduced.restore(&self.inner.state(key))
    }
}

impl<S> KeyMoves for ThroughReduction<S, Box<dyn KeyGraph<ReducedState>>> {
    fn words(&self) -> usize {
        self.inner.words()
    }

    fn predecessors(&self, keys: &[u64], cost: u8, before: &mut Vec<u64>) {
        self.inner.predecessors(keys, cost, before);
    }

    fn has_classes(&self) -> bool {
        self.inner.has_classes()
    }

    fn count_states(&self, keys: &[u64]) -> u64 {
        self.inner.count_states(keys)
    }

    fn bytes(&self) -> u64 {
        self.inner.bytes()
    }
}

impl<S> KeyGraph<S> for ThroughReduction<S, Box<dyn KeyGraph<ReducedState>>> {
    fn key(&self, state: &S) -> Option<Key> {
        self.inner.key(&self.reduced.reduce(state)?)
    }

    fn state(&self, key: &[u64]) -> S {
        self.reduced.restore(&self.inner.state(key))
    }

    fn each_state(&self, keys: &[u64], bound: Option<&S>, visit: &mut dyn FnMut(S)) {
        let bound = bound.and_then(|state| self.reduced.reduce(state));
        self.inner
            .each_state(keys, bound.as_ref(), &mut |state| visit(self.reduced.restore(&state)));
    }
}
