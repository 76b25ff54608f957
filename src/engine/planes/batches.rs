//! Splitting a level into *segment batches*, for a frontier that is not all in this process's memory.
//!
//! A batch has as many segments as the [`FrontierCache`] can hold the source blocks of.

use std::collections::VecDeque;
use std::ops::Range;

use rayon::prelude::*;

use super::source::{BlockSource, FrontierLines};
use crate::storage::{FrontierCache, LevelPlanes};

/// Each thread lists the sources of this many segments at a time.
const SEGMENTS_AHEAD: usize = 8;

/// Segments that are written together, and the places of the blocks to fetch for them, in order.
pub(super) struct SegmentBatch {
    pub(super) segments: Range<usize>,
    pub(super) sources: Vec<usize>,
}

pub(super) struct SegmentBatches {
    distance: u32,
    /// The segments that no batch has had yet.
    rest: Range<usize>,
    /// The sources of the first few of those segments.
    ahead: VecDeque<Vec<usize>>,
    /// For each block of the frontier's plane, whether the current batch fetches it.
    is_fetched: Vec<bool>,
}

impl SegmentBatches {
    /// Prepares the batches of the level at `distance`, in this process's part of the `segments`.
    pub(super) fn new(planes: &LevelPlanes, distance: u32, segments: Range<usize>) -> Self {
        let owned = planes.owned_segments();
        let rest = segments.start.max(owned.start)..segments.end.min(owned.end);
        Self { distance, rest, ahead: VecDeque::new(), is_fetched: Vec::new() }
    }

    pub(super) fn are_done(&self) -> bool {
        self.rest.is_empty()
    }

    /// Takes as many segments as the frontier cache allows, and at least one if any is left.
    pub(super) fn next(&mut self, planes: &LevelPlanes, source: &impl BlockSource) -> SegmentBatch {
        let blocks = planes.geometry().blocks;
        let mut sources = Vec::new();
        if planes.resident_blocks().len() == blocks {
            return SegmentBatch { segments: std::mem::take(&mut self.rest), sources };
        }
        self.is_fetched.resize(blocks, false);
        let first = self.rest.start;
        while !self.are_done() {
            if self.ahead.is_empty() {
                let segments = self.rest.clone().into_par_iter();
                let some = segments.take(SEGMENTS_AHEAD * rayon::current_num_threads());
                self.ahead = some.map(|segment| self.sources_of(segment, planes, source)).collect();
            }
            let known = sources.len();
            sources.extend(self.ahead[0].iter().filter(|&&place| !self.is_fetched[place]));
            if self.rest.start > first && sources.len() > FrontierCache::capacity(planes) {
                sources.truncate(known);
                break;
            }
            sources[known..].iter().for_each(|&place| self.is_fetched[place] = true);
            self.ahead.pop_front();
            self.rest.start += 1;
        }
        sources.iter().for_each(|&place| self.is_fetched[place] = false);
        sources.par_sort_unstable();
        SegmentBatch { segments: first..self.rest.start, sources }
    }

    /// The places of the frontier's blocks that a segment reads, and that are not in memory.
    fn sources_of(
        &self,
        segment: usize,
        planes: &LevelPlanes,
        source: &impl BlockSource,
    ) -> Vec<usize> {
        let lines = FrontierLines::new(planes.frontier_lines(), planes.side(self.distance + 1));
        let resident = planes.resident_blocks();
        let own = planes.geometry().blocks_of(segment..segment + 1);
        let blocks = planes.side(self.distance).skip(own.start).take(own.len());
        let mut places = Vec::new();
        for block in blocks.filter(|&block| !planes.is_full(block)) {
            source.each_source(block, |other| {
                if lines[other] != 0 && !resident.contains(&lines.place(other)) {
                    places.push(lines.place(other));
                }
            });
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}
