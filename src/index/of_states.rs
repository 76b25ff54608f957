//! Rankings and keys of a puzzle's own states, and those that a puzzle gives itself.

use super::keys::Key;
use super::rank_moves::RankMoves;
use crate::puzzle::{Handle, Packing, Puzzle, Ranking};

/// A ranking of a puzzle's own states. It gives no rank at or above its size.
pub(crate) type StateRanking<'p, S> = Box<dyn StateIndex<S> + 'p>;

/// Such a ranking, with what a `ReducedIndex` can do beside. A Rust puzzle's has the defaults.
pub(crate) trait StateIndex<S>: Ranking<S> + Send {
    fn bytes(&self) -> u64 {
        0
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(S)) {
        visit(self.unrank(rank));
    }

    /// The same for many ranks, where states that come after `bound` may be left out.
    fn each_state_up_to(&self, ranks: &[u64], _bound: Option<&S>, visit: &mut dyn FnMut(S)) {
        ranks.iter().for_each(|&rank| self.each_state(rank, visit));
    }

    fn unfolded_size(&self) -> u64 {
        self.size()
    }

    fn unfolded_rank(&self, state: &S) -> Option<u64> {
        self.rank(state)
    }

    fn unfold(&self, _words: &mut Vec<u64>, _record_words: usize) {}

    fn moves(&self, _memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        None
    }
}

/// A puzzle's own states as keys of one length.
pub(crate) trait StateKeys<S>: Send + Sync {
    fn words(&self) -> usize;

    /// `None` for a state that can reach no goal.
    fn key(&self, state: &S) -> Option<Key>;

    fn state(&self, key: &[u64]) -> S;
}

/// A Rust puzzle that has a ranking, as that ranking.
pub(crate) struct OwnRanking<'p, P>(pub(crate) Handle<'p, P>);

impl<P: Puzzle> OwnRanking<'_, P> {
    fn ranking(&self) -> &dyn Ranking<P::State> {
        self.0.ranking().expect("a puzzle keeps the ranking that it had")
    }
}

impl<P: Puzzle> Ranking<P::State> for OwnRanking<'_, P> {
    fn size(&self) -> u64 {
        self.ranking().size()
    }

    fn rank(&self, state: &P::State) -> Option<u64> {
        let ranking = self.ranking();
        ranking.rank(state).filter(|&rank| rank < ranking.size())
    }

    fn unrank(&self, rank: u64) -> P::State {
        self.ranking().unrank(rank)
    }
}

impl<P: Puzzle> StateIndex<P::State> for OwnRanking<'_, P> {}

/// A Rust puzzle that has a packing, as its keys.
pub(super) struct OwnKeys<'p, P>(pub(super) Handle<'p, P>);

impl<P: Puzzle> OwnKeys<'_, P> {
    fn packing(&self) -> &dyn Packing<P::State> {
        self.0.packing().expect("a puzzle keeps the packing that it had")
    }
}

impl<P: Puzzle> StateKeys<P::State> for OwnKeys<'_, P> {
    fn words(&self) -> usize {
        self.packing().words()
    }

    fn key(&self, state: &P::State) -> Option<Key> {
        Some(Key::from_slice(&self.packing().packed(state)))
    }

    fn state(&self, key: &[u64]) -> P::State {
        self.packing().unpack(key)
    }
}
