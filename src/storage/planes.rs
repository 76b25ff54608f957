//! Bit planes: arrays with a bit for each rank, in memory or on disk. A process keeps its own
//! shard of each. What the bits mean is for [`LevelPlanes`](super::LevelPlanes) to say.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::checkpoint::CheckpointStore;
use super::geometry::Geometry;
use super::slots::Slots;
use crate::support::buffer::Buffer;
use crate::support::cpu::ones;
use crate::support::error::Result;

/// In memory, a level is written in `FEWEST_PIECES` to `MOST_PIECES` pieces for each thread. Within
/// those limits a piece is as long as a segment.
const FEWEST_PIECES: usize = 32;
const MOST_PIECES: usize = 1024;

/// What each plane does while one level is made.
pub(crate) struct PlaneRoles {
    /// The plane of the level before.
    pub(crate) source: usize,
    /// Whether the source plane has the same blocks as the written planes.
    pub(crate) shares_blocks: bool,
    /// The level's own plane. With distances, the plane of its frontier bits and the planes of its
    /// 1 digits follow.
    pub(crate) written: Vec<usize>,
}

/// Where the planes are kept. The plan decides it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub(crate) on_disk: bool,
    /// Bytes for the part of the frontier that is fetched from disk or from other processes, or
    /// for the dense engine's visited set.
    pub(crate) frontier_cache: u64,
    /// The most bytes that the planes may take in memory.
    pub(crate) resident_budget: u64,
    /// Bytes for the last levels and the hardest solutions, if the planes keep no distances.
    pub(crate) lists: u64,
}

pub(super) struct Planes {
    pub(super) geometry: Geometry,
    pub(super) placement: Placement,
    /// The segments that this process keeps.
    pub(super) owned: Range<usize>,
    /// How many planes there are.
    pub(super) count: usize,
    /// The owned part of each plane. Empty if the planes are on disk.
    resident: Vec<Buffer>,
    /// For each segment, a bit for each plane that has changed since the last checkpoint.
    changed: Vec<u64>,
    /// The segments' slots in the data file. `None` without a work folder.
    slots: Option<Slots>,
}

impl Planes {
    /// Starts with no planes. [`grow_to`](Self::grow_to) adds them.
    pub(super) fn new(
        geometry: Geometry,
        placement: Placement,
        owned: Range<usize>,
        store: Option<Arc<CheckpointStore>>,
    ) -> Self {
        assert!(store.is_some() || !placement.on_disk, "planes on disk need a work folder");
        Self {
            geometry,
            placement,
            owned,
            count: 0,
            resident: Vec::new(),
            changed: vec![0; geometry.segments()],
            slots: store.map(|store| Slots::new(store, geometry, placement.on_disk)),
        }
    }

    /// The memory that `count` planes take.
    pub(super) fn resident_bytes(&self, count: usize) -> u64 {
        let words = if self.placement.on_disk { 0 } else { self.owned_words().len() };
        8 * (count * words) as u64
    }

    /// Adds planes of zeros until there are `count`.
    pub(super) fn grow_to(&mut self, count: usize) -> Result<()> {
        while self.count < count {
            if !self.placement.on_disk {
                self.resident.push(Buffer::zeroed(self.owned_words().len())?);
            }
            self.count += 1;
        }
        Ok(())
    }

    fn owned_words(&self) -> Range<usize> {
        self.geometry.words_of(self.owned.clone())
    }

    /// The blocks that are in this process's memory.
    pub(super) fn resident_blocks(&self) -> Range<usize> {
        if self.placement.on_disk { 0..0 } else { self.geometry.blocks_of(self.owned.clone()) }
    }

    pub(super) fn slots(&self) -> &Slots {
        self.slots.as_ref().expect("only a search with a work folder uses the disk")
    }

    /// Words of a plane, if they are all in this process's memory.
    #[inline]
    pub(super) fn in_memory(&self, plane: usize, words: Range<usize>) -> Option<&[u64]> {
        let first = self.owned.start * self.geometry.segment_words();
        self.resident.get(plane)?.get(words.start.checked_sub(first)?..words.end - first)
    }

    /// The planes in memory, and for each segment a bit for each plane that has changed.
    pub(super) fn whole_mut(&mut self) -> (&mut [Buffer], &mut [u64]) {
        (&mut self.resident, &mut self.changed)
    }

    /// Copies words of one segment that this process owns.
    pub(super) fn read(&self, plane: usize, start: usize, out: &mut [u64]) -> Result<()> {
        if let Some(words) = self.in_memory(plane, start..start + out.len()) {
            out.copy_from_slice(words);
            return Ok(());
        }
        let segment = start / self.geometry.segment_words();
        let range = self.geometry.segment_range(segment);
        assert!(self.owned.contains(&segment) && start + out.len() <= range.end);
        self.slots().read(plane, segment, range.len(), start - range.start, out)
    }

    /// Returns words of one owned segment: in place if in memory, or else copied to `scratch`.
    pub(super) fn view<'a>(
        &'a self,
        plane: usize,
        words: Range<usize>,
        scratch: &'a mut Vec<u64>,
    ) -> Result<&'a [u64]> {
        if let Some(words) = self.in_memory(plane, words.clone()) {
            return Ok(words);
        }
        scratch.resize(words.len(), 0);
        self.read(plane, words.start, scratch)?;
        Ok(scratch)
    }

    /// Has all threads touch the planes' memory. The system then maps each page once, and not first
    /// for reading and again for writing, which interrupts the other threads.
    pub(super) fn touch_all(&mut self) {
        self.resident.iter_mut().for_each(Buffer::touch_all);
    }

    /// Opens these segments for writing, as pieces that each have the returned number of blocks.
    ///
    /// Also returns what is in memory of the source plane, which all threads may read meanwhile.
    pub(super) fn open<'a>(
        &'a mut self,
        segments: Range<usize>,
        roles: &'a PlaneRoles,
    ) -> (&'a [u64], usize, Vec<PieceWriter<'a>>) {
        let geometry = self.geometry;
        if self.placement.on_disk {
            let slots = self.slots();
            let writers = segments.map(|segment| {
                let words = geometry.segment_range(segment).len();
                PieceWriter(Target::Disk { slots, segment, words, roles })
            });
            return (&[], geometry.segment_blocks, writers.collect());
        }
        let of_a_thread = geometry.blocks_of(segments.clone()).len() / rayon::current_num_threads();
        let shortest = (of_a_thread / MOST_PIECES).max(1);
        let longest = (of_a_thread / FEWEST_PIECES).max(1);
        let piece_blocks = geometry.segment_blocks.clamp(shortest, longest);

        let first = self.owned_words().start;
        let words = geometry.words_of(segments);
        let words = words.start - first..words.end - first;
        let piece_words = piece_blocks * geometry.block_words;
        let mut planes: Vec<Option<&mut Buffer>> = self.resident.iter_mut().map(Some).collect();
        let mut take = |plane: usize| planes[plane].take().expect("a plane has one role");
        let whole_source: &[u64] = take(roles.source);
        let written = roles.written.iter();
        let mut written: Vec<_> =
            written.map(|&plane| take(plane)[words.clone()].chunks_mut(piece_words)).collect();
        let writers = whole_source[words].chunks(piece_words).map(|source| {
            let strips = written.iter_mut().filter_map(Iterator::next).collect();
            PieceWriter(Target::Memory { source: roles.shares_blocks.then_some(source), strips })
        });
        (whole_source, piece_blocks, writers.collect())
    }

    /// Records that a level has written these planes, in the blocks that have some `lines`.
    pub(super) fn mark_changed(&mut self, planes: &[usize], lines: &[u128]) {
        if self.slots.is_none() {
            return;
        }
        let planes: u64 = planes.iter().map(|plane| 1 << plane).sum();
        let segments =
            self.changed.par_iter_mut().zip(lines.par_chunks(self.geometry.segment_blocks));
        segments.with_min_len(MOST_PIECES).for_each(|(changed, lines)| {
            if lines.iter().any(|&lines| lines != 0) {
                *changed |= planes;
            }
        });
    }

    /// The bytes of the segments that have changed since the last checkpoint.
    pub(super) fn changed_bytes(&self) -> u64 {
        let segments: u64 = self.changed.iter().map(|planes| u64::from(planes.count_ones())).sum();
        8 * segments * self.geometry.segment_words() as u64
    }

    /// Writes the changed segments to their slots. Planes on disk are there already.
    pub(super) fn store_changes(&self) -> Result<()> {
        self.changed.par_iter().enumerate().try_for_each(|(segment, &planes)| {
            for plane in ones(planes) {
                if let Some(words) = self.in_memory(plane, self.geometry.segment_range(segment)) {
                    self.slots().store(plane, segment, words)?;
                }
            }
            Ok(())
        })
    }

    /// Records that a checkpoint now names the slots in use.
    pub(super) fn mark_saved(&mut self) {
        self.changed.fill(0);
        self.slots().pin();
    }

    /// Reads every owned segment from its slot and checks it, keeping it if planes are in memory.
    pub(super) fn load_all(&mut self) -> Result<()> {
        let slots = self.slots.as_ref().expect("only a search with a work folder resumes");
        let geometry = self.geometry;
        for plane in 0..self.count {
            let segments = self.owned.clone().into_par_iter();
            match self.resident.get_mut(plane) {
                Some(words) => segments
                    .zip(words.par_chunks_mut(geometry.segment_words()))
                    .try_for_each(|(segment, words)| slots.load(plane, segment, words))?,
                None => segments.try_for_each_init(Vec::new, |scratch, segment| {
                    scratch.resize(geometry.segment_range(segment).len(), 0);
                    slots.load(plane, segment, scratch)
                })?,
            }
        }
        Ok(())
    }
}

/// A run of blocks in the planes that a level writes, for one thread. On disk, it is a segment.
pub(crate) struct PieceWriter<'a>(Target<'a>);

enum Target<'a> {
    Memory { source: Option<&'a [u64]>, strips: Vec<&'a mut [u64]> },
    Disk { slots: &'a Slots, segment: usize, words: usize, roles: &'a PlaneRoles },
}

impl PieceWriter<'_> {
    pub(crate) fn is_on_disk(&self) -> bool {
        matches!(self.0, Target::Disk { .. })
    }

    /// Calls `change` with the piece in the source plane, if that has the same blocks, and in each
    /// written plane. `change` returns the number of states that it added, and must change nothing
    /// if that is 0.
    pub(crate) fn update(
        self,
        scratch: &mut Vec<u64>,
        change: impl FnOnce(Option<&[u64]>, &mut [&mut [u64]]) -> u64,
    ) -> Result<u64> {
        let (slots, segment, words, roles) = match self.0 {
            Target::Memory { source, mut strips } => return Ok(change(source, &mut strips)),
            Target::Disk { slots, segment, words, roles } => (slots, segment, words, roles),
        };
        scratch.resize(words * (1 + roles.written.len()), 0);
        let (source, rest) = scratch.split_at_mut(words);
        let mut strips: Vec<&mut [u64]> = rest.chunks_mut(words).collect();
        if roles.shares_blocks {
            slots.load(roles.source, segment, source)?;
        }
        for (&plane, strip) in roles.written.iter().zip(&mut strips) {
            slots.load(plane, segment, strip)?;
        }
        let gained = change(roles.shares_blocks.then_some(source), &mut strips);
        if gained > 0 {
            for (&plane, strip) in roles.written.iter().zip(&strips) {
                slots.store(plane, segment, strip)?;
            }
        }
        Ok(gained)
    }
}
