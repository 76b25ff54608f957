//! Playing moves on ranks, for walks through a whole table that need not know most of its states.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::definition::Value;
use crate::graph::Ranking;
use crate::reduce::{ReducedRules, ReducedState};
use crate::support::buffer::Buffer;
use crate::support::cpu::{ones, prefetch};
use crate::support::error::Result;

/// Every rank's distance, in a form that is quick to test.
///
/// Each 64 ranks have a *record* of words, with a bit for each rank in each word: the low and the
/// high bit of 1 + the distance's remainder by 3, and then any binary digits of its third.
pub(crate) struct RankDistances {
    pub(crate) words: Vec<u64>,
    pub(crate) record_words: usize,
    pub(crate) are_whole: bool,
}

impl RankDistances {
    /// The distance of a rank, or its remainder, plus 1. It is 0 for no state.
    #[inline(always)]
    fn code(&self, rank: u64) -> u64 {
        let record = &self.words[(rank / 64) as usize * self.record_words..][..self.record_words];
        let bit = |word: u64| word >> (rank % 64) & 1;
        let remainder = bit(record[0]) | bit(record[1]) << 1;
        remainder + 3 * record[2..].iter().rev().fold(0, |third, &word| 2 * third + bit(word))
    }

    /// The test for the ranks that are one nearer than this one, if there can be any.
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

/// For each rank, a bit for each action that is the first move of some state's solution, and leads
/// from that state to this rank.
pub(crate) struct ChildActions {
    bits: Buffer,
    actions: u64,
}

/// The same while threads fill it in.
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

    /// Starts to fetch the bits of a rank, which lie anywhere.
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

    /// Plays the first action that leads nearer, for as long as there is one, and returns those.
    /// `is_nearer` gets a rank, and the number of actions before the one that leads to it.
    ///
    /// `None` if this index can do that no quicker than the puzzle's own moves can.
    fn descend(&self, _rank: u64, _is_nearer: &dyn Fn(u64, u32) -> bool) -> Option<Vec<u32>> {
        None
    }

    /// The rank from which an action leads to `rank`. There must be one.
    fn before(&self, rank: u64, action: u32) -> u64;
}

/// One of the indexes of reduced states.
///
/// A rank may stand for several symmetric states. Then each state also has an *unfolded* rank of its
/// own, and the index's ranks are the first of those.
pub(crate) trait ReducedIndex: Ranking<ReducedState> + Send {
    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// Visits the states that a rank stands for.
    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(&ReducedState)) {
        visit(&self.unrank(rank));
    }

    /// What a cell holds in all those states, if that is quick to tell.
    fn value_at(&self, _rank: u64, _cell: usize) -> Option<Value> {
        None
    }

    fn size_without_symmetry(&self) -> u64 {
        self.size()
    }

    fn rank_without_symmetry(&self, state: &ReducedState) -> Option<u64> {
        self.rank(state)
    }

    /// Extends the records of [`RankDistances`] from its ranks to all unfolded ones.
    fn add_symmetric_records(&self, _words: &mut Vec<u64>, _record_words: usize) {}

    /// The moves of the rules that it was built for, on unfolded ranks, if they fit in this much
    /// memory.
    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>>;
}
