//! The level step: adding a level to the planes.
//!
//! A thread takes a *piece*, which is a run of blocks. For each block it asks a [`BlockSource`] for
//! the *candidates*, the states that the level reaches, and keeps the new ones. No two threads write
//! the same word, so there are no atomics.

use std::ops::Range;
use std::sync::Mutex;

use itertools::izip;
use rayon::prelude::*;

use super::batches::SegmentBatches;
use super::merge::{Candidates, KnownStates};
use super::source::{BlockSource, Frontier, FrontierLines, Goals, bits_in_block};
use crate::search::Monitor;
use crate::storage::{
    FrontierCache, Geometry, LINE_WORDS, LastLevels, LevelPlanes, NewList, SmallLevel,
};
use crate::support::cpu::ones;
use crate::support::error::Result;
use crate::support::sync::locked;

pub(crate) struct LevelStep {
    pub(crate) planes: LevelPlanes,
    frontier_cache: FrontierCache,
    /// Ranks that may not be entered, sorted.
    forbidden: Vec<u64>,
    /// How many symmetric blocks each stored block stands for. Empty if that is always 1.
    weights: Vec<u8>,
    /// How many states of the current level this process has found.
    gained: u64,
    pub(super) last_levels: LastLevels,
    /// The list of the current level, if it is being listed.
    pub(super) new_list: Option<NewList>,
    /// The distance of a level that is to be [alone](LevelPlanes::each_lone_rank) in its plane.
    pub(super) lone_level: Option<u32>,
}

impl LevelStep {
    pub(crate) fn new(planes: LevelPlanes, mut forbidden: Vec<u64>, weights: Vec<u8>) -> Self {
        forbidden.sort_unstable();
        Self {
            planes,
            frontier_cache: FrontierCache::default(),
            forbidden,
            weights,
            gained: 0,
            last_levels: LastLevels::default(),
            new_list: None,
            lone_level: None,
        }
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
        let source_plane = self.planes.roles(distance).source;
        let mut batches = SegmentBatches::new(&self.planes, distance, segments);
        // A process that has finished goes on serving the others, with empty segment batches.
        while self.planes.processes().any(!batches.are_done()) {
            let batch = batches.next(&self.planes, source);
            self.frontier_cache.fetch(&self.planes, source_plane, batch.sources)?;
            if !batch.segments.is_empty() {
                self.gained += self.write_segments(batch.segments, distance, source, monitor)?;
            }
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
        if count > 0 {
            self.last_levels.finish(self.new_list.take());
        }
        count
    }

    /// Writes segments in parallel, once their sources are in memory. Returns the states gained.
    fn write_segments(
        &mut self,
        segments: Range<usize>,
        distance: u32,
        source: &impl BlockSource,
        monitor: &dyn Monitor,
    ) -> Result<u64> {
        let geometry = self.planes.geometry();
        let roles = self.planes.roles(distance);
        let first_block =
            self.planes.side(distance).start + geometry.blocks_of(segments.clone()).start;
        let source_side = self.planes.side(distance + 1);
        let open = self.planes.open(segments, distance, &roles);
        let level = LevelWriter {
            geometry,
            frontier: Frontier {
                lines: FrontierLines::new(open.frontier_lines, source_side),
                block_words: geometry.block_words,
                resident_blocks: open.resident_blocks,
                resident: open.resident_source,
                cache: &self.frontier_cache,
            },
            forbidden: &self.forbidden,
            weights: &self.weights,
            list: self.new_list.as_ref(),
            is_alone: self.lone_level == Some(distance),
        };
        let length = open.piece_blocks;
        let firsts = (first_block..).step_by(length);
        let pieces =
            izip!(firsts, open.next_lines.chunks_mut(length), open.found.chunks_mut(length))
                .map(|(first_block, lines, found)| Piece { first_block, lines, found });
        let tasks: Vec<_> = pieces.zip(open.writers).collect();

        // Each thread reuses one buffer for the segments that it reads from disk.
        let scratches: Vec<Mutex<Vec<u64>>> =
            (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        let results = tasks.into_par_iter().with_max_len(1).map(|(piece, writer)| {
            monitor.check_cancelled()?;
            if writer.is_on_disk() && !level.reaches(&piece, source) {
                return Ok(0);
            }
            let mut scratch = locked(&scratches[rayon::current_thread_index().unwrap_or(0)]);
            let gained = writer.update(&mut scratch, |previous, written| {
                level.write(piece, source, KnownStates { previous, written })
            })?;
            if gained > 0 {
                monitor.advance(gained);
            }
            Ok(gained)
        });
        results.sum()
    }
}

/// One task's share of a level.
struct Piece<'a> {
    /// The number of the piece's first block in the index.
    first_block: usize,
    /// For each block: the lines that gain states, and the states found so far.
    lines: &'a mut [u128],
    found: &'a mut [u32],
}

/// What all threads share while they write a level.
struct LevelWriter<'a> {
    geometry: Geometry,
    frontier: Frontier<'a>,
    forbidden: &'a [u64],
    weights: &'a [u8],
    list: Option<&'a NewList>,
    is_alone: bool,
}

impl LevelWriter<'_> {
    /// Whether the level may add states to the piece.
    fn reaches(&self, piece: &Piece<'_>, source: &impl BlockSource) -> bool {
        (piece.first_block..).zip(piece.found.iter()).any(|(block, &found)| {
            found < self.geometry.block_states && source.reaches(block, self.frontier.lines)
        })
    }

    /// Adds the new states to the `known` states of a piece, and returns their number.
    fn write(
        &self,
        piece: Piece<'_>,
        source: &impl BlockSource,
        mut known: KnownStates<'_, '_>,
    ) -> u64 {
        let Geometry { block_words, block_states, .. } = self.geometry;
        let mut candidates = Candidates::none();
        let mut listed = Vec::new();
        let mut gained = 0;
        for (index, (lines, found)) in piece.lines.iter_mut().zip(piece.found).enumerate() {
            let block = piece.first_block + index;
            let words = index * block_words..(index + 1) * block_words;
            if *found == block_states
                || !source.fill(block, &self.frontier, known.of(words.clone()), &mut candidates)
            {
                continue;
            }
            for bit in bits_in_block(self.forbidden, block, self.geometry) {
                candidates.0[bit / 64] &= !(1 << (bit % 64));
            }
            let new = known.add(&mut candidates, words, self.is_alone);
            if new.states > 0 && self.list.is_some_and(|list| list.admits(new.states)) {
                for word in
                    ones(new.lines).flat_map(|line| line * LINE_WORDS..(line + 1) * LINE_WORDS)
                {
                    let first = 64 * (block * block_words + word) as u64;
                    listed.extend(ones(candidates.0[word]).map(|bit| first + bit as u64));
                }
            }
            candidates.clear(new.lines);
            *lines = new.lines;
            *found += new.states;
            assert!(*found <= block_states, "a state is found only once");
            gained +=
                u64::from(new.states) * self.weights.get(block).map_or(1, |&weight| weight.into());
        }
        if let Some(list) = self.list {
            list.add(listed);
        }
        gained
    }
}
