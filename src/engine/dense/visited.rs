//! The dense engine's visited set: a bit for each state found, which threads set as they find more.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::engine::planes::{BlockSource, Candidates, Frontier, FrontierLines, KnownBlock};
use crate::storage::Geometry;
use crate::support::buffer::Buffer;
use crate::support::cpu::prefetch;

/// Scanning this many unchanged words costs as much as flagging the blocks that one state leads to.
const WORDS_FOR_A_STATE: usize = 2;

/// The part of the visited set that is in memory, in copies that each serve one or more threads.
pub(super) struct VisitedCopies<'a> {
    copies: Vec<&'a [AtomicU64]>,
    first_word: usize,
    /// The base-2 logarithm of the number of words in a block.
    block_shift: u32,
    /// Which blocks have gained a state in this level. Empty if nearly all are expected to.
    touched: Vec<AtomicBool>,
}

impl<'a> VisitedCopies<'a> {
    /// Prepares the copies to receive the predecessors of a frontier of `frontier` states.
    pub(super) fn new(
        copies: &'a mut [Buffer],
        geometry: Geometry,
        segments: Range<usize>,
        frontier: u64,
    ) -> Self {
        assert!(geometry.block_words.is_power_of_two());
        let words = geometry.words_of(segments.clone());
        let is_wide = frontier > (geometry.words() / WORDS_FOR_A_STATE) as u64;
        let tracked = if is_wide { 0..0 } else { geometry.blocks_of(segments) };
        Self {
            copies: copies.iter_mut().map(|copy| &copy.shared()[..words.len()]).collect(),
            first_word: words.start,
            block_shift: geometry.block_words.ilog2(),
            touched: tracked.map(|_| AtomicBool::new(false)).collect(),
        }
    }

    /// The copy of the calling thread. A thread outside the pool works alone, and takes the first.
    pub(super) fn own(&self) -> Visited<'_> {
        let thread = rayon::current_thread_index().unwrap_or(0);
        Visited {
            bits: self.copies[thread % self.copies.len()],
            neighbours: self.copies[(thread + 1) % self.copies.len()],
            is_private: self.copies.len() == rayon::current_num_threads(),
            first_word: self.first_word,
            block_shift: self.block_shift,
            touched: &self.touched,
        }
    }

    /// A block's words in each copy.
    fn copies_of(&self, block: usize) -> impl Iterator<Item = &[AtomicU64]> {
        let start = (block << self.block_shift) - self.first_word;
        self.copies.iter().map(move |copy| &copy[start..][..1 << self.block_shift])
    }
}

impl BlockSource for VisitedCopies<'_> {
    fn reaches(&self, block: usize, _: FrontierLines<'_>) -> bool {
        let touched = self.touched.get(block - (self.first_word >> self.block_shift));
        touched.is_none_or(|touched| touched.load(Relaxed))
    }

    /// Merges the block's copies into `candidates`, and writes the union back to every copy.
    fn fill(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: KnownBlock<'_>,
        candidates: &mut Candidates,
    ) -> bool {
        if !self.reaches(block, frontier.lines) {
            return false;
        }
        for words in self.copies_of(block) {
            for (union, word) in candidates.0.iter_mut().zip(words) {
                *union |= word.load(Relaxed);
            }
        }
        if self.copies.len() > 1 {
            for words in self.copies_of(block) {
                for (&union, word) in candidates.0.iter().zip(words) {
                    word.store(union, Relaxed);
                }
            }
        }
        true
    }
}

/// One thread's view of the visited set. Ranks outside the part in memory count as visited.
#[derive(Clone, Copy)]
pub(crate) struct Visited<'a> {
    bits: &'a [AtomicU64],
    /// The next thread's copy, which is `bits` itself if there is only one copy.
    neighbours: &'a [AtomicU64],
    /// Whether no other thread writes these bits.
    is_private: bool,
    first_word: usize,
    block_shift: u32,
    touched: &'a [AtomicBool],
}

impl Visited<'_> {
    #[inline(always)]
    fn word(self, rank: u64) -> usize {
        ((rank / 64) as usize).wrapping_sub(self.first_word)
    }

    /// Returns the next thread's view, which shows what that thread has found in this level.
    /// Reading its cache lines is slow, and pays only if a state has many symmetric images.
    #[inline(always)]
    pub(super) fn neighbours(self) -> Self {
        Self { bits: self.neighbours, is_private: false, ..self }
    }

    #[inline(always)]
    pub(super) fn prefetch(self, rank: u64) {
        if let Some(word) = self.bits.get(self.word(rank)) {
            prefetch(word);
        }
    }

    /// The unvisited ranks among the 64 of the word that has `rank`.
    #[inline(always)]
    pub(super) fn lacking(self, rank: u64) -> u64 {
        self.bits.get(self.word(rank)).map_or(0, |word| !word.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn lacks(self, rank: u64) -> bool {
        self.lacking(rank) >> (rank % 64) & 1 == 1
    }

    /// Appends `(rank, node)` to `lacking` for each node whose rank is unvisited.
    ///
    /// The loops over many ranks are never inlined, so that they have all they need in registers.
    #[inline(never)]
    pub(super) fn select_lacking<N: Copy>(
        self,
        nodes: &[N],
        ranks: &[u64],
        lacking: &mut Vec<(u64, N)>,
    ) {
        select(nodes, ranks, lacking, |rank| self.lacks(rank));
    }

    /// Marks each unvisited node as visited, and appends its `(rank, node)` to `new`.
    #[inline(never)]
    pub(super) fn add_lacking<N: Copy>(self, nodes: &[N], ranks: &[u64], new: &mut Vec<(u64, N)>) {
        let first = new.len();
        if !self.is_private {
            self.select_lacking(nodes, ranks, new);
            return new[first..].iter().for_each(|&(rank, _)| self.add(rank));
        }
        select(nodes, ranks, new, |rank| self.set_private(rank));
        if !self.touched.is_empty() {
            new[first..].iter().for_each(|&(rank, _)| self.touch(rank));
        }
    }

    /// Adds the orbit of each unvisited node, and appends those nodes to `new`. `ranks` has an
    /// equally long run for each node, which ends with the node's own rank.
    #[inline(never)]
    pub(super) fn add_orbits<N: Copy>(self, nodes: &[N], ranks: &[u64], new: &mut Vec<(u64, N)>) {
        let Some(order) = ranks.len().checked_div(nodes.len()) else { return };
        for (&node, orbit) in nodes.iter().zip(ranks.chunks_exact(order)) {
            let own = orbit[order - 1];
            if !self.lacks(own) {
                continue;
            }
            if self.is_private && self.touched.is_empty() {
                orbit.iter().for_each(|&rank| _ = self.set_private(rank));
            } else {
                orbit.iter().for_each(|&rank| self.add(rank));
            }
            new.push((own, node));
        }
    }

    #[inline(always)]
    pub(super) fn add(self, rank: u64) {
        if self.is_private {
            self.set_private(rank);
        } else if let Some(word) = self.bits.get(self.word(rank)) {
            word.fetch_or(1 << (rank % 64), Relaxed);
        }
        self.touch(rank);
    }

    /// Sets a bit that no other thread writes, and returns whether it was clear.
    #[inline(always)]
    fn set_private(self, rank: u64) -> bool {
        let Some(word) = self.bits.get(self.word(rank)) else { return false };
        let before = word.load(Relaxed);
        let after = before | 1 << (rank % 64);
        word.store(after, Relaxed);
        after != before
    }

    /// Notes that a rank's block has gained a state.
    #[inline(always)]
    fn touch(self, rank: u64) {
        // Writing only once keeps the flag's cache line shared between cores.
        if let Some(touched) = self.touched.get(self.word(rank) >> self.block_shift)
            && !touched.load(Relaxed)
        {
            touched.store(true, Relaxed);
        }
    }
}

/// Appends `(rank, node)` to `selected` for each node whose rank passes `test`.
#[inline(always)]
fn select<N: Copy>(
    nodes: &[N],
    ranks: &[u64],
    selected: &mut Vec<(u64, N)>,
    test: impl Fn(u64) -> bool,
) {
    for (nodes, ranks) in nodes.chunks(64).zip(ranks.chunks(64)) {
        // The tests come first, so that none waits for the one before, and none needs a branch.
        let mut passed =
            ranks.iter().rev().fold(0, |passed, &rank| 2 * passed + u64::from(test(rank)));
        selected.extend((0..passed.count_ones()).map(move |_| {
            let index = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            (ranks[index], nodes[index])
        }));
    }
}
