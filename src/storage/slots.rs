//! Segments of planes in the work folder's data file, each in a slot of one size.
//!
//! A slot that the last checkpoint names is never overwritten: the segment moves to a free one.
//! An empty segment has no slot.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::CheckpointStore;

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
    pub(super) store: Arc<CheckpointStore>,
    slot_words: usize,
    directory: Mutex<Directory>,
}

fn checksum(words: &[u64]) -> u64 {
    xxh3_64(bytemuck::cast_slice(words))
}

impl Slots {
    pub(super) fn new(store: Arc<CheckpointStore>, slot_words: usize) -> Self {
        Self { store, slot_words, directory: Mutex::default() }
    }

    fn directory(&self) -> MutexGuard<'_, Directory> {
        locked(&self.directory)
    }

    fn start(&self, index: u64) -> u64 {
        index * self.slot_words as u64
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
            Some(slot) => self.store.read(self.start(slot.index) + offset as u64, out)?,
            None => out.fill(0),
        }
        Ok(())
    }

    /// Reads a whole segment, and checks it.
    pub(super) fn load(&self, plane: usize, segment: usize, out: &mut [u64]) -> Result<()> {
        self.read(plane, segment, 0, out)?;
        let slot = self.directory().slots.get(&(plane, segment)).copied();
        if slot.is_some_and(|slot| slot.checksum != checksum(out)) {
            return Err(self.store.damaged("does not match its checksums"));
        }
        Ok(())
    }

    pub(super) fn store(&self, plane: usize, segment: usize, words: &[u64]) -> Result<()> {
        let checksum = checksum(words);
        let mut directory = self.directory();
        let index = match directory.slots.get(&(plane, segment)) {
            Some(own) if !directory.pinned.contains(&own.index) => own.index,
            _ => directory.free.pop_first().unwrap_or(directory.end),
        };
        directory.end = directory.end.max(index + 1);
        directory.slots.insert((plane, segment), Slot { index, checksum });
        drop(directory);
        self.store.write(self.start(index), words)
    }

    /// Four words for each slot in use: plane, segment, slot and checksum.
    pub(super) fn directory_words(&self) -> Vec<u64> {
        let mut words = Vec::new();
        for (&(plane, segment), slot) in &self.directory().slots {
            words.extend([plane as u64, segment as u64, slot.index, slot.checksum]);
        }
        words
    }

    pub(super) fn restore(&self, directory_words: &[u64]) {
        let mut directory = Directory::default();
        for &[plane, segment, index, checksum] in directory_words.as_chunks().0 {
            directory.slots.insert((plane as usize, segment as usize), Slot { index, checksum });
            directory.end = directory.end.max(index + 1);
        }
        *self.directory() = directory;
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
