//! Plays moves directly on ranks, so that a walk over a whole table need not build most states.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::graph::Ranking;
use crate::reduce::{ReducedRules, ReducedState, StateBound};
use crate::support::buffer::Buffer;
use crate::support::cpu::{ones, prefetch};
use crate::support::error::Result;

/// Every rank's distance, in a form that is quick to test.
///
/// Every 64 ranks share a *record* of words, with one bit per rank in each word. The first two
/// words hold the low and high bit of 1 + the distance mod 3. If whole distances are stored, the
/// other words hold the binary digits of the distance divided by 3.
pub(crate) struct RankDistances {
    pub(crate) words: Vec<u64>,
    pub(crate) record_words: usize,
    pub(crate) are_whole: bool,
}

impl RankDistances {
    /// Returns 1 + the rank's distance (mod 3 unless `are_whole`), or 0 if the rank has none.
    #[inline(always)]
    fn code(&self, rank: u64) -> u64 {
        let record = &self.words[(rank / 64) as usize * self.record_words..][..self.record_words];
        let bit = |word: u64| word >> (rank % 64) & 1;
        let mod_3 = bit(record[0]) | bit(record[1]) << 1;
        mod_3 + 3 * record[2..].iter().rev().fold(0, |third, &word| 2 * third + bit(word))
    }

    /// Returns a test for the ranks one move nearer a goal than `rank`, unless there can be none.
    #[inline(always)]
    pub(crate) fn nearer_than(&self, rank: u64) -> Option<impl Fn(u64) -> bool> {
        let nearer = match self.code(rank) {
            0 => return None,
            1 if self.are_whole => return None,
            1 => 3,
            code => code - 1,
        };
        Some(
            #[inline(always)]
            move |other| self.code(other) == nearer,
        )
    }
}

/// The tree of solutions, as one bit for each rank and action. A bit is set if the action leads to
/// the rank from a state whose solution starts with that action.
pub(crate) struct ChildActions {
    bits: Buffer,
    actions: u64,
}

/// A view of [`ChildActions`] that several threads can fill in at once.
pub(crate) struct Links<'a> {
    bits: &'a [AtomicU64],
    actions: u64,
}

impl ChildActions {
    pub(crate) fn memory(ranks: u64, actions: usize) -> u64 {
        ranks.saturating_mul(actions as u64) / 8
    }

    pub(crate) fn none(ranks: u64, actions: usize) -> Result<Self> {
        // Reading takes two words at a time, and the first may be the last that has a rank.
        let words = Self::memory(ranks, actions) as usize / 8 + 2;
        Ok(Self { bits: Buffer::zeroed(words)?, actions: actions as u64 })
    }

    pub(crate) fn links(&mut self) -> Links<'_> {
        Links { bits: self.bits.shared(), actions: self.actions }
    }

    /// Prefetches the bits of a rank, since ranks are visited in no particular order.
    #[inline]
    pub(crate) fn prefetch(&self, rank: u64) {
        prefetch(&self.bits[(rank * self.actions / 64) as usize]);
    }

    #[inline]
    pub(crate) fn each(&self, parent: u64, mut visit: impl FnMut(u32)) {
        let words = &self.bits[..];
        for first in (0..self.actions).step_by(64) {
            let start = parent * self.actions + first;
            let word = (start / 64) as usize;
            let both = u128::from(words[word]) | u128::from(words[word + 1]) << 64;
            let own = u64::MAX >> 64_u64.saturating_sub(self.actions - first);
            for bit in ones((both >> (start % 64)) as u64 & own) {
                visit(first as u32 + bit as u32);
            }
        }
    }
}

impl Links<'_> {
    #[inline(always)]
    pub(crate) fn add(&self, parent: u64, action: u32) {
        let bit = parent * self.actions + u64::from(action);
        self.bits[(bit / 64) as usize].fetch_or(1 << (bit % 64), Relaxed);
    }
}

/// The moves of reduced rules, on the ranks of one index.
pub(crate) trait RankMoves: Send + Sync {
    /// For each of these ranks, adds the first action that brings it nearer a goal.
    fn link(&self, ranks: Range<u64>, distances: &RankDistances, links: &Links<'_>);

    /// Repeatedly plays the first action that leads nearer a goal, and returns the actions played.
    /// `is_nearer` gets a candidate rank and the number of actions played so far.
    ///
    /// Returns `None` if this index is no quicker at the descent than the puzzle's own moves.
    fn descend(&self, _rank: u64, _is_nearer: &dyn Fn(u64, u32) -> bool) -> Option<Vec<u32>> {
        None
    }

    /// The rank from which `action` leads to `rank`. Such a rank must exist.
    fn before(&self, rank: u64, action: u32) -> u64;
}

/// An index of reduced states.
///
/// A rank may stand for several symmetric states. Each state then also has its own *rank without
/// symmetry*. The index's ranks are the lowest of the ranks without symmetry.
pub(crate) trait ReducedIndex: Ranking<ReducedState> + Send {
    /// The memory of the index, in bytes.
    fn bytes(&self) -> u64;

    /// Visits the states that a rank stands for.
    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(&ReducedState)) {
        visit(&self.unrank(rank));
    }

    /// Visits the states of some sorted ranks. States that come after `bound` may be left out.
    fn each_state_up_to(
        &self,
        ranks: &[u64],
        _bound: &StateBound<'_>,
        visit: &mut dyn FnMut(&ReducedState),
    ) {
        ranks.iter().for_each(|&rank| self.each_state(rank, visit));
    }

    fn size_without_symmetry(&self) -> u64 {
        self.size()
    }

    fn rank_without_symmetry(&self, state: &ReducedState) -> Option<u64> {
        self.rank(state)
    }

    /// Extends the records of [`RankDistances`] to cover all ranks without symmetry.
    fn add_symmetric_records(&self, _words: &mut Vec<u64>, _record_words: usize) {}

    /// Returns the moves on ranks without symmetry, if their tables fit in `memory`. `rules` must
    /// be the rules that the index was built for.
    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>>;
}
