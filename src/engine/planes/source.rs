//! What the level step asks of an engine, and the frontier as the engine sees it.

use std::ops::{Index, Range};

use super::merge::{Candidates, KnownBlock};
use crate::storage::{FrontierCache, Geometry};

/// Tells which states a level reaches. Blocks have the numbers that the index gives them.
pub(crate) trait BlockSource: Sync {
    /// Visits the blocks of the frontier that [`fill`](Self::fill) may read for `block`.
    fn each_source(&self, _block: usize, _visit: impl FnMut(usize)) {}

    /// Whether the level may reach `block`.
    fn reaches(&self, block: usize, frontier_lines: FrontierLines<'_>) -> bool;

    /// Sets the bit of each state reached, new or not, in `candidates`, which starts as zeros.
    /// Returns false if the level does not reach the block. The candidates are then compared with
    /// the `known` words, which are worth prefetching.
    fn fill(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        known: KnownBlock<'_>,
        candidates: &mut Candidates,
    ) -> bool;
}

/// For each block that can have frontier states, a bit for each cache line that holds some.
///
/// Asking for any other block panics. With one bit a state, that checks that every move changes the
/// parity.
#[derive(Clone, Copy)]
pub(crate) struct FrontierLines<'a> {
    lines: &'a [u128],
    first_block: usize,
}

impl<'a> FrontierLines<'a> {
    /// Gives the `lines` of the frontier's plane the block numbers of the frontier's `side`.
    pub(super) fn new(lines: &'a [u128], side: Range<usize>) -> Self {
        Self { lines: &lines[..side.len()], first_block: side.start }
    }

    /// The place of a block in the frontier's plane.
    #[inline]
    pub(super) fn place(&self, block: usize) -> usize {
        block.wrapping_sub(self.first_block)
    }
}

impl Index<usize> for FrontierLines<'_> {
    type Output = u128;

    #[inline]
    fn index(&self, block: usize) -> &u128 {
        &self.lines[self.place(block)]
    }
}

/// The frontier's blocks. They also hold states of earlier levels, whose predecessors are not new.
pub(crate) struct Frontier<'a> {
    pub(crate) lines: FrontierLines<'a>,
    pub(super) block_words: usize,
    /// The places of the blocks that are in memory, and their words.
    pub(super) resident_blocks: Range<usize>,
    pub(super) resident: &'a [u64],
    pub(super) cache: &'a FrontierCache,
}

impl Frontier<'_> {
    #[inline]
    pub(crate) fn block(&self, block: usize) -> &[u64] {
        let fetched = || self.cache.block(self.lines.place(block), self.block_words);
        self.resident_block(block).unwrap_or_else(fetched)
    }

    /// Returns a block if it is in this process's own planes in memory.
    #[inline]
    pub(crate) fn resident_block(&self, block: usize) -> Option<&[u64]> {
        let place = self.lines.place(block);
        let start = place.wrapping_sub(self.resident_blocks.start).wrapping_mul(self.block_words);
        self.resident_blocks.contains(&place).then(|| &self.resident[start..][..self.block_words])
    }
}

/// The bit positions within `block` of the sorted `ranks` that lie in it.
pub(super) fn bits_in_block(
    ranks: &[u64],
    block: usize,
    geometry: Geometry,
) -> impl Iterator<Item = usize> {
    let block_bits = 64 * geometry.block_words as u64;
    let first = block as u64 * block_bits;
    let from_first = ranks[ranks.partition_point(|&rank| rank < first)..].iter();
    from_first
        .map(move |rank| rank - first)
        .take_while(move |&bit| bit < block_bits)
        .map(|bit| bit as usize)
}

/// The source of level 0.
pub(super) struct Goals<'a> {
    /// The ranks of the goals, sorted.
    pub(super) ranks: &'a [u64],
    pub(super) geometry: Geometry,
}

impl BlockSource for Goals<'_> {
    fn reaches(&self, block: usize, _: FrontierLines<'_>) -> bool {
        bits_in_block(self.ranks, block, self.geometry).next().is_some()
    }

    fn fill(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: KnownBlock<'_>,
        candidates: &mut Candidates,
    ) -> bool {
        for bit in bits_in_block(self.ranks, block, self.geometry) {
            candidates.0[bit / 64] |= 1 << (bit % 64);
        }
        self.reaches(block, frontier.lines)
    }
}
