//! The dense engine's ball: a bit for each state found, which threads set as they find more.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::planes::{Feed, Frontier, Reached};
use crate::support::cpu::prefetch;
use crate::support::memory::Buffer;

/// The copies of the part of the ball that is in memory: one for all threads, or one for each.
pub(super) struct Balls<'a> {
    copies: Vec<&'a [AtomicU64]>,
    first_word: usize,
    /// A block has 2 to this power of words.
    block_shift: u32,
    /// Which blocks have gained a state in this level.
    touched: Vec<AtomicBool>,
}

impl<'a> Balls<'a> {
    pub(super) fn new(copies: &'a mut [Buffer], words: Range<usize>, block_words: usize) -> Self {
        Self {
            copies: copies.iter_mut().map(|copy| &copy.shared()[..words.len()]).collect(),
            first_word: words.start,
            block_shift: block_words.ilog2(),
            touched: words.step_by(block_words).map(|_| AtomicBool::new(false)).collect(),
        }
    }

    /// The copy of the calling thread, which must be one of the pool's.
    pub(super) fn own(&self) -> Ball<'_> {
        Ball {
            bits: self.copies[rayon::current_thread_index().unwrap_or(0) % self.copies.len()],
            private: self.copies.len() == rayon::current_num_threads(),
            first_word: self.first_word,
            block_shift: self.block_shift,
            touched: &self.touched,
        }
    }
}

impl Feed for Balls<'_> {
    fn reaches(&self, block: usize, _: &[u128]) -> bool {
        self.touched[block - (self.first_word >> self.block_shift)].load(Relaxed)
    }

    /// Also brings the copies back into agreement.
    fn fill(&self, block: usize, _: &Frontier<'_>, reached: &mut Reached) {
        let start = (block << self.block_shift) - self.first_word;
        let copies = || self.copies.iter().map(|copy| &copy[start..][..1 << self.block_shift]);
        for words in copies() {
            reached.0.iter_mut().zip(words).for_each(|(union, word)| *union |= word.load(Relaxed));
        }
        for words in copies().filter(|_| self.copies.len() > 1) {
            reached.0.iter().zip(words).for_each(|(&union, word)| word.store(union, Relaxed));
        }
    }
}

/// One thread's view of the ball. Ranks outside it count as present.
#[derive(Clone, Copy)]
pub(super) struct Ball<'a> {
    bits: &'a [AtomicU64],
    /// Whether no other thread writes these bits.
    private: bool,
    first_word: usize,
    block_shift: u32,
    touched: &'a [AtomicBool],
}

impl Ball<'_> {
    #[inline(always)]
    fn word(self, rank: u64) -> usize {
        ((rank / 64) as usize).wrapping_sub(self.first_word)
    }

    #[inline(always)]
    pub(super) fn prefetch(self, rank: u64) {
        self.bits.get(self.word(rank)).into_iter().for_each(prefetch);
    }

    /// The absent ranks among the 64 of the word that has `rank`.
    #[inline(always)]
    pub(super) fn lacking(self, rank: u64) -> u64 {
        self.bits.get(self.word(rank)).map_or(0, |word| !word.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn lacks(self, rank: u64) -> bool {
        self.lacking(rank) >> (rank % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn add(self, rank: u64) {
        let (index, bit) = (self.word(rank), 1 << (rank % 64));
        let Some(word) = self.bits.get(index) else { return };
        if self.private {
            word.store(word.load(Relaxed) | bit, Relaxed);
        } else {
            word.fetch_or(bit, Relaxed);
        }
        // Writing only once keeps the flag's cache line shared between cores.
        let touched = &self.touched[index >> self.block_shift];
        if !touched.load(Relaxed) {
            touched.store(true, Relaxed);
        }
    }
}
