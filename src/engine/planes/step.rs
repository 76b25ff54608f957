//! The level step: adding a level to the planes.
//!
//! A thread takes a segment, which is a run of blocks (see [`Geometry`]). For each block it asks a
//! [`BlockSource`] for the *candidates*, the states that the level reaches, and keeps the new ones.
//! No two threads write the same word, so there are no atomics.
//!
//! If the frontier is not all in this process's memory, the segments are taken in *segment
//! batches*. A batch has as many segments as the [`FrontierCache`] can hold the source blocks of.

use std::ops::Range;
use std::sync::Mutex;

use itertools::izip;
use rayon::prelude::*;

use super::merge::{Candidates, keep_new};
use crate::search::Monitor;
use crate::storage::{FrontierCache, Geometry, LevelPlanes, PlaneRoles, SmallLevel, chunks_at};
use crate::support::error::Result;
use crate::support::sync::locked;

/// Tells which states a level reaches.
pub(crate) trait BlockSource: Sync {
    /// The blocks of the frontier that [`fill`](Self::fill) reads for `block`.
    fn sources(&self, block: usize) -> impl Iterator<Item = usize>;

    /// Whether the level may reach `block`, given the cache lines that hold frontier states.
    fn reaches(&self, block: usize, frontier_lines: &[u128]) -> bool;

    /// Sets the bit of each state reached, new or not, in `candidates`, which starts as zeros.
    fn fill(&self, block: usize, frontier: &Frontier<'_>, candidates: &mut Candidates);
}

/// The frontier's blocks. They also hold states of earlier levels, whose predecessors are not new.
pub(crate) struct Frontier<'a> {
    /// For each block, a bit for each cache line that holds frontier states.
    pub(crate) lines: &'a [u128],
    block_words: usize,
    resident_blocks: Range<usize>,
    resident: &'a [u64],
    frontier_cache: &'a FrontierCache,
}

impl Frontier<'_> {
    #[inline]
    pub(crate) fn block(&self, block: usize) -> &[u64] {
        if !self.resident_blocks.contains(&block) {
            return self.frontier_cache.block(block, self.block_words);
        }
        let start = (block - self.resident_blocks.start) * self.block_words;
        &self.resident[start..][..self.block_words]
    }
}

pub(crate) struct LevelStep {
    pub(crate) planes: LevelPlanes,
    frontier_cache: FrontierCache,
    /// Ranks that may not be entered, sorted.
    forbidden: Vec<u64>,
    /// How many symmetric blocks each stored block stands for. Empty if that is always 1.
    weights: Vec<u8>,
    /// How many states of the current level this process has found.
    gained: u64,
}

/// A segment batch: segments that are written together, and the blocks to fetch for them.
#[derive(Default)]
struct SegmentBatch {
    segments: usize,
    sources: Vec<u32>,
}

impl LevelStep {
    pub(crate) fn new(planes: LevelPlanes, mut forbidden: Vec<u64>, weights: Vec<u8>) -> Self {
        forbidden.sort_unstable();
        Self { planes, frontier_cache: FrontierCache::default(), forbidden, weights, gained: 0 }
    }

    pub(crate) fn forbidden(&self) -> &[u64] {
        &self.forbidden
    }

    /// The number of states that these ranks stand for.
    pub(crate) fn states_of(&self, ranks: &[u64]) -> u64 {
        if self.weights.is_empty() {
            return ranks.len() as u64;
        }
        let block_bits = 64 * self.planes.geometry().block_words as u64;
        ranks.iter().map(|rank| u64::from(self.weights[(rank / block_bits) as usize])).sum()
    }

    /// Adds the goals, as level 0.
    pub(crate) fn seed(&mut self, goals: &mut [u64], monitor: &dyn Monitor) -> Result<()> {
        goals.sort_unstable();
        let geometry = self.planes.geometry();
        self.extend(0, 0..geometry.segments(), &Goals { ranks: goals, geometry }, monitor)
    }

    /// Adds the new states that `source` reaches in these segments to the level at `distance`.
    pub(crate) fn extend(
        &mut self,
        distance: u32,
        segments: Range<usize>,
        source: &impl BlockSource,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let roles = self.planes.roles(distance);
        let owned = self.planes.owned_segments();
        let active: Vec<usize> = (segments.start.max(owned.start)..segments.end.min(owned.end))
            .filter(|&segment| self.open_blocks(segment, source).next().is_some())
            .collect();
        // A process that has finished goes on serving the others, with empty segment batches.
        let mut rest = &active[..];
        while self.planes.processes().any(!rest.is_empty()) {
            let batch = self.next_segment_batch(rest, source);
            let (now, later) = rest.split_at(batch.segments);
            self.frontier_cache.fetch(&self.planes, roles.source, batch.sources)?;
            self.gained += self.write_segments(now, &roles, source, monitor)?;
            rest = later;
        }
        Ok(())
    }

    /// Adds the level that `fill` makes a rank at a time, and returns its ranks.
    pub(crate) fn add_small_level(
        &mut self,
        distance: u32,
        fill: impl FnOnce(&mut SmallLevel<'_>) -> Result<()>,
    ) -> Result<Vec<u64>> {
        self.planes.add_small_level(distance, &self.forbidden, fill)
    }

    /// Ends the level at `distance` on all processes, and returns its size.
    pub(crate) fn finish(&mut self, distance: u32, monitor: &dyn Monitor) -> u64 {
        let gained = std::mem::take(&mut self.gained);
        let count = self.planes.finish_level(distance, gained);
        if count > gained {
            monitor.advance(count - gained);
        }
        count
    }

    /// The segment's blocks that are not full and that the level may reach.
    fn open_blocks<'a>(
        &'a self,
        segment: usize,
        source: &'a impl BlockSource,
    ) -> impl Iterator<Item = usize> + 'a {
        let blocks = self.planes.geometry().blocks_of(segment..segment + 1);
        let lines = self.planes.frontier_lines();
        blocks.filter(move |&block| !self.planes.is_full(block) && source.reaches(block, lines))
    }

    /// Takes as many of the first `segments` as the frontier cache allows, and at least one.
    fn next_segment_batch(&self, segments: &[usize], source: &impl BlockSource) -> SegmentBatch {
        let blocks = self.planes.geometry().blocks;
        let resident = self.planes.resident_blocks();
        if resident.len() == blocks {
            return SegmentBatch { segments: segments.len(), sources: Vec::new() };
        }
        let lines = self.planes.frontier_lines();
        let mut is_listed = vec![false; blocks];
        let mut batch = SegmentBatch::default();
        for &segment in segments {
            let before = batch.sources.len();
            for block in self.open_blocks(segment, source).flat_map(|block| source.sources(block)) {
                if lines[block] != 0 && !resident.contains(&block) && !is_listed[block] {
                    is_listed[block] = true;
                    batch.sources.push(block as u32);
                }
            }
            if batch.segments > 0 && batch.sources.len() > FrontierCache::capacity(&self.planes) {
                batch.sources.truncate(before);
                break;
            }
            batch.segments += 1;
        }
        batch.sources.sort_unstable();
        batch
    }

    /// Writes segments in parallel, once their sources are in memory. Returns the states gained.
    fn write_segments(
        &mut self,
        segments: &[usize],
        roles: &PlaneRoles,
        source: &impl BlockSource,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        let geometry = self.planes.geometry();
        let Self { planes, frontier_cache, forbidden, weights, .. } = self;
        let open = planes.open(segments, roles);
        let frontier = Frontier {
            lines: open.frontier_lines,
            block_words: geometry.block_words,
            resident_blocks: open.resident_blocks,
            resident: open.resident_source,
            frontier_cache,
        };
        let lines = chunks_at(open.next_lines, geometry.segment_blocks, segments.iter().copied());
        let found = chunks_at(open.found, geometry.segment_blocks, segments.iter().copied());
        let tasks: Vec<_> = izip!(segments, lines, found, open.writers)
            .map(|(&segment, lines, found, writer)| {
                (SegmentTask { geometry, segment, forbidden, weights, lines, found }, writer)
            })
            .collect();

        // Each thread reuses one buffer for the segments that it reads from disk.
        let scratches: Vec<Mutex<Vec<u64>>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let results = tasks.into_par_iter().with_max_len(1).map(|(mut task, writer)| {
            monitor.check_cancelled()?;
            let mut scratch = locked(&scratches[rayon::current_thread_index().unwrap_or(0)]);
            let gained = writer.update(&mut scratch, |previous, written| {
                task.run(source, &frontier, previous, written)
            })?;
            monitor.advance(gained);
            Ok(gained)
        });
        results.sum()
    }
}

/// One segment's share of a level.
struct SegmentTask<'a> {
    geometry: Geometry,
    segment: usize,
    forbidden: &'a [u64],
    weights: &'a [u8],
    /// For each block of the segment: the lines that gain states, and the states found so far.
    lines: &'a mut [u128],
    found: &'a mut [u32],
}

impl SegmentTask<'_> {
    /// Adds the new states to the segment's words in the `written` planes, and returns their
    /// number. `previous` is the same segment in the plane of the level before.
    fn run(
        &mut self,
        source: &impl BlockSource,
        frontier: &Frontier<'_>,
        previous: &[u64],
        written: &mut [&mut [u64]],
    ) -> u64 {
        let Geometry { block_words, block_states, .. } = self.geometry;
        let mut candidates = Candidates::none();
        let mut gained = 0;
        for (index, block) in self.geometry.blocks_of(self.segment..self.segment + 1).enumerate() {
            if self.found[index] == block_states || !source.reaches(block, frontier.lines) {
                continue;
            }
            source.fill(block, frontier, &mut candidates);
            for bit in bits_in_block(self.forbidden, block, self.geometry) {
                candidates.0[bit / 64] &= !(1 << (bit % 64));
            }
            let words = index * block_words..(index + 1) * block_words;
            let new = keep_new(&mut candidates, previous, written, words);
            self.lines[index] = new.lines;
            self.found[index] += new.states;
            assert!(self.found[index] <= block_states, "a state is found only once");
            gained +=
                u64::from(new.states) * self.weights.get(block).map_or(1, |&weight| weight.into());
        }
        gained
    }
}

/// The bit positions within `block` of the sorted `ranks` that lie in it.
fn bits_in_block(ranks: &[u64], block: usize, geometry: Geometry) -> impl Iterator<Item = usize> {
    let block_bits = 64 * geometry.block_words as u64;
    let first = block as u64 * block_bits;
    let from_first = ranks[ranks.partition_point(|&rank| rank < first)..].iter();
    from_first
        .map(move |rank| rank - first)
        .take_while(move |&bit| bit < block_bits)
        .map(|bit| bit as usize)
}

/// The source of level 0.
struct Goals<'a> {
    /// The ranks of the goals, sorted.
    ranks: &'a [u64],
    geometry: Geometry,
}

impl BlockSource for Goals<'_> {
    fn sources(&self, _: usize) -> impl Iterator<Item = usize> {
        std::iter::empty()
    }

    fn reaches(&self, block: usize, _: &[u128]) -> bool {
        bits_in_block(self.ranks, block, self.geometry).next().is_some()
    }

    fn fill(&self, block: usize, _: &Frontier<'_>, candidates: &mut Candidates) {
        for bit in bits_in_block(self.ranks, block, self.geometry) {
            candidates.0[bit / 64] |= 1 << (bit % 64);
        }
    }
}
