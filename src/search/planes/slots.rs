//! Segments of planes in the journal's data, each in a slot of one size.
//!
//! A slot that the last checkpoint names is never overwritten: the segment moves to a free one.
//! An empty segment has no slot.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::Geometry;
use crate::search::journal::Journal;
use crate::support::error::Result;
use crate::support::sync::locked;

#[derive(Clone, Copy)]
struct Slot {
    index: u64,
    checksum: u64,
}

#[derive(Default)]
struct Directory {
    /// By plane and segment.
    slots: FxHashMap<(usize, usize), Slot>,
    /// The slots that the last checkpoint names.
    pinned: FxHashSet<u64>,
    free: BTreeSet<u64>,
    /// The number of slots in the file.
    end: u64,
}

pub(super) struct Slots {
    pub(super) journal: Arc<Journal>,
    geometry: Geometry,
    directory: Mutex<Directory>,
}

fn checksum(words: &[u64]) -> u64 {
    xxh3_64(bytemuck::cast_slice(words))
}

impl Slots {
    pub(super) fn new(journal: Arc<Journal>, geometry: Geometry) -> Self {
        Self { journal, geometry, directory: Mutex::default() }
    }

    fn directory(&self) -> MutexGuard<'_, Directory> {
        locked(&self.directory)
    }

    fn start(&self, index: u64) -> u64 {
        index * self.geometry.segment_words() as u64
    }

    /// Reads part of a segment.
    pub(super) fn read(
        &self,
        plane: usize,
        segment: usize,
        offset: usize,
        out: &mut [u64],
    ) -> Result<()> {
        let slot = self.directory().slots.get(&(plane, segment)).copied();
        match slot {
            Some(slot) => self.journal.read(self.start(slot.index) + offset as u64, out)?,
            None => out.fill(0),
        }
        Ok(())
    }

    /// Reads a whole segment, and checks it.
    pub(super) fn load(&self, plane: usize, segment: usize, out: &mut [u64]) -> Result<()> {
        self.read(plane, segment, 0, out)?;
        let slot = self.directory().slots.get(&(plane, segment)).copied();
        if slot.is_some_and(|slot| slot.checksum != checksum(out)) {
            return Err(self.journal.damaged("does not match its checksums"));
        }
        Ok(())
    }

    pub(super) fn store(&self, plane: usize, segment: usize, words: &[u64]) -> Result<()> {
        let checksum = checksum(words);
        let mut directory = self.directory();
        let own = directory.slots.get(&(plane, segment)).map(|slot| slot.index);
        let reusable = own
            .filter(|index| !directory.pinned.contains(index))
            .or_else(|| directory.free.pop_first());
        let index = reusable.unwrap_or(directory.end);
        directory.end = directory.end.max(index + 1);
        directory.slots.insert((plane, segment), Slot { index, checksum });
        drop(directory);
        self.journal.write(self.start(index), words)
    }

    /// Lets `change` see a segment of the plane `source` and alter it in the planes `written`.
    /// They are stored again unless it returns 0.
    pub(super) fn update(
        &self,
        segment: usize,
        source: usize,
        written: &[usize],
        scratch: &mut Vec<u64>,
        change: impl FnOnce(&[u64], &mut [&mut [u64]]) -> u64,
    ) -> Result<u64> {
        let words = self.geometry.words_of(segment..segment + 1).len();
        scratch.resize(words * (written.len() + 1), 0);
        let (older, rest) = scratch.split_at_mut(words);
        let mut strips: Vec<&mut [u64]> = rest.chunks_mut(words).collect();
        self.load(source, segment, older)?;
        written
            .iter()
            .zip(&mut strips)
            .try_for_each(|(&plane, strip)| self.load(plane, segment, strip))?;
        let gained = change(older, &mut strips);
        if gained > 0 {
            written
                .iter()
                .zip(&strips)
                .try_for_each(|(&plane, strip)| self.store(plane, segment, strip))?;
        }
        Ok(gained)
    }

    /// Four words for each slot in use: plane, segment, slot and checksum.
    pub(super) fn record(&self) -> Vec<u64> {
        let entry = |(&(plane, segment), slot): (&(usize, usize), &Slot)| {
            [plane as u64, segment as u64, slot.index, slot.checksum]
        };
        self.directory().slots.iter().flat_map(entry).collect()
    }

    pub(super) fn restore(&self, record: &[u64]) {
        let entry = |&[plane, segment, index, checksum]: &[u64; 4]| {
            ((plane as usize, segment as usize), Slot { index, checksum })
        };
        let slots: FxHashMap<_, _> = record.as_chunks().0.iter().map(entry).collect();
        let end = slots.values().map(|slot| slot.index + 1).max().unwrap_or(0);
        *self.directory() = Directory { slots, end, ..Directory::default() };
        self.pin();
    }

    /// The slots in use are now those of the last checkpoint, and all others are free.
    pub(super) fn pin(&self) {
        let mut directory = self.directory();
        directory.pinned = directory.slots.values().map(|slot| slot.index).collect();
        directory.free =
            (0..directory.end).filter(|index| !directory.pinned.contains(index)).collect();
    }
}
