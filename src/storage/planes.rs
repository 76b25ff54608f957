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

/// Where the planes are kept. The plan decides it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub(crate) on_disk: bool,
    /// Bytes for the part of the frontier that is fetched from disk or from other processes, or
    /// for the dense engine's visited set.
    pub(crate) frontier_cache: u64,
    /// The most bytes that the planes may take in memory.
    pub(crate) resident_budget: u64,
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

    /// Opens these segments, in rising order, for writing in the planes `written`.
    ///
    /// Also returns what is in memory of the plane `source`, which all threads may read meanwhile.
    pub(super) fn open<'a>(
        &'a mut self,
        segments: &[usize],
        source: usize,
        written: &'a [usize],
    ) -> (&'a [u64], Vec<SegmentWriter<'a>>) {
        let geometry = self.geometry;
        let changed = chunks_at(&mut self.changed, 1, segments.iter().copied());
        let mut whole_source: &[u64] = &[];
        let mut targets = Vec::new();
        if self.placement.on_disk {
            let slots = self.slots.as_ref().expect("planes on disk have slots");
            for &segment in segments {
                let words = geometry.segment_range(segment).len();
                targets.push(Target::Disk { slots, segment, words, source });
            }
        } else {
            let first = self.owned.start;
            let mut planes: Vec<Option<&mut Buffer>> = self.resident.iter_mut().map(Some).collect();
            let mut take = |plane: usize| planes[plane].take().expect("a plane has one role");
            whole_source = take(source);
            let mut strips: Vec<Vec<&mut [u64]>> = segments.iter().map(|_| Vec::new()).collect();
            for &plane in written {
                let places = segments.iter().map(|segment| segment - first);
                let chunks = chunks_at(take(plane), geometry.segment_words(), places);
                for (own, chunk) in strips.iter_mut().zip(chunks) {
                    own.push(chunk);
                }
            }
            for (&segment, strips) in segments.iter().zip(strips) {
                let start = (segment - first) * geometry.segment_words();
                targets.push(Target::Memory {
                    source: &whole_source[start..][..strips[0].len()],
                    strips,
                });
            }
        }
        let writers = targets.into_iter().zip(changed).map(|(target, changed)| SegmentWriter {
            target,
            written,
            changed: &mut changed[0],
        });
        (whole_source, writers.collect())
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

/// One segment of the planes that a level writes, for one thread.
pub(crate) struct SegmentWriter<'a> {
    target: Target<'a>,
    written: &'a [usize],
    changed: &'a mut u64,
}

enum Target<'a> {
    Memory { source: &'a [u64], strips: Vec<&'a mut [u64]> },
    Disk { slots: &'a Slots, segment: usize, words: usize, source: usize },
}

impl SegmentWriter<'_> {
    /// Calls `change` with the segment in the source plane and in each written plane. `change`
    /// returns the number of states that it added, and must change nothing if that is 0.
    pub(crate) fn update(
        self,
        scratch: &mut Vec<u64>,
        change: impl FnOnce(&[u64], &mut [&mut [u64]]) -> u64,
    ) -> Result<u64> {
        let gained = match self.target {
            Target::Memory { source, mut strips } => change(source, &mut strips),
            Target::Disk { slots, segment, words, source } => {
                scratch.resize(words * (1 + self.written.len()), 0);
                let (source_strip, rest) = scratch.split_at_mut(words);
                let mut strips: Vec<&mut [u64]> = rest.chunks_mut(words).collect();
                slots.load(source, segment, source_strip)?;
                for (&plane, strip) in self.written.iter().zip(&mut strips) {
                    slots.load(plane, segment, strip)?;
                }
                let gained = change(source_strip, &mut strips);
                if gained > 0 {
                    for (&plane, strip) in self.written.iter().zip(&strips) {
                        slots.store(plane, segment, strip)?;
                    }
                }
                gained
            }
        };
        if gained > 0 {
            for plane in self.written {
                *self.changed |= 1 << plane;
            }
        }
        Ok(gained)
    }
}

/// The chunks of `length` items at these places, which must rise.
pub(crate) fn chunks_at<T>(
    items: &mut [T],
    length: usize,
    places: impl Iterator<Item = usize>,
) -> Vec<&mut [T]> {
    let mut chunks = items.chunks_mut(length);
    let mut next = 0;
    let mut chosen = Vec::with_capacity(places.size_hint().0);
    for place in places {
        chosen.push(chunks.nth(place - next).expect("each place has a chunk"));
        next = place + 1;
    }
    chosen
}
