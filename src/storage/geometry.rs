//! How a bit plane is divided into cache lines, blocks and segments.

use std::ops::Range;

use super::cluster::Processes;

/// The words of a cache line.
pub(crate) const LINE_WORDS: usize = 8;
/// The most words of a block: a `u128` has a bit for each of its lines.
pub(crate) const MAX_BLOCK_WORDS: usize = 128 * LINE_WORDS;

/// A bit for each cache line of a block that has this many words.
#[inline]
pub(crate) fn all_lines(block_words: usize) -> u128 {
    u128::MAX >> (u128::BITS as usize - block_words.div_ceil(LINE_WORDS))
}

/// The most bits of a block, which 16 bits can number.
pub(crate) const MAX_BLOCK_BITS: usize = 64 * MAX_BLOCK_WORDS;
/// The most words of a segment: 512 KiB.
const MAX_SEGMENT_WORDS: usize = 1 << 16;
/// A small plane is cut into at least this many segments, so that processes can share it.
const PARTS: usize = 64;

/// The sizes of a plane's parts, on which checkpoints depend. A *block* is what a level step reads
/// and writes at once. A *segment* is a run of blocks, and is the unit of storage on disk, and
/// of ownership by a process.
#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    pub(crate) blocks: usize,
    pub(crate) block_words: usize,
    /// The most states of a block. With padding, that is fewer than its bits.
    pub(crate) block_states: u32,
    pub(crate) segment_blocks: usize,
}

impl Geometry {
    pub(crate) fn new(blocks: usize, block_words: usize, block_states: usize) -> Self {
        assert!((1..=MAX_BLOCK_WORDS).contains(&block_words) && block_states <= 64 * block_words);
        let segment_blocks = (blocks / PARTS).clamp(1, MAX_SEGMENT_WORDS / block_words);
        Self { blocks, block_words, block_states: block_states as u32, segment_blocks }
    }

    /// The geometry for this many ranks, in blocks of consecutive ranks.
    pub(crate) fn of_ranks(ranks: u64) -> Self {
        let words = ranks.div_ceil(64 * PARTS as u64) as usize;
        let words = words.next_power_of_two().clamp(LINE_WORDS, MAX_BLOCK_WORDS);
        Self::new(ranks.div_ceil(64 * words as u64).max(1) as usize, words, 64 * words)
    }

    /// The words of a whole plane.
    pub(crate) fn words(&self) -> usize {
        self.blocks * self.block_words
    }

    /// The number of blocks, and the bytes of each.
    pub(crate) fn shape(&self) -> (u64, u64) {
        (self.blocks as u64, 8 * self.block_words as u64)
    }

    pub(crate) fn segments(&self) -> usize {
        self.blocks.div_ceil(self.segment_blocks)
    }

    /// The words of each segment but the last.
    pub(crate) fn segment_words(&self) -> usize {
        self.segment_blocks * self.block_words
    }

    pub(crate) fn blocks_of(&self, segments: Range<usize>) -> Range<usize> {
        let first_of = |segment: usize| (segment * self.segment_blocks).min(self.blocks);
        first_of(segments.start)..first_of(segments.end)
    }

    pub(crate) fn words_of(&self, segments: Range<usize>) -> Range<usize> {
        let blocks = self.blocks_of(segments);
        blocks.start * self.block_words..blocks.end * self.block_words
    }

    pub(crate) fn segment_range(&self, segment: usize) -> Range<usize> {
        self.words_of(segment..segment + 1)
    }

    /// For each block, a bit for each of its lines that has one of these ranks.
    pub(crate) fn lines_of(&self, ranks: &[u64]) -> Vec<u128> {
        let mut lines = vec![0; self.blocks];
        for word in ranks.iter().map(|rank| (rank / 64) as usize) {
            lines[word / self.block_words] |= 1 << (word % self.block_words / LINE_WORDS);
        }
        lines
    }

    /// The blocks that this process owns.
    pub(crate) fn own_blocks(&self, processes: &Processes) -> Range<usize> {
        self.blocks_of(self.shard(processes.own(), processes.count()))
    }

    /// The segments that `process` owns, in a cluster of this many `processes`.
    pub(super) fn shard(&self, process: usize, processes: usize) -> Range<usize> {
        self.segments() * process / processes..self.segments() * (process + 1) / processes
    }

    /// The process that owns a segment.
    pub(super) fn owner(&self, segment: usize, processes: usize) -> usize {
        let owns = |&process: &usize| self.shard(process, processes).contains(&segment);
        (0..processes).find(owns).expect("the shards cover every segment")
    }
}
