//! Segments of planes in the work folder's data file, each in a slot of one size.
//!
//! A slot that the last checkpoint names is never overwritten: the segment moves to a free one.
//! An empty segment has no slot.
//!
//! Every read is checked. A checkpoint has a checksum for each slot. Where planes are on disk and
//! are read in parts, each *page* of a slot has one too, which is kept only in memory.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::checkpoint::CheckpointStore;
use super::geometry::Geometry;
use crate::support::error::{Error, Result};
use crate::support::sync::locked;

/// The fewest words of a page. Its checksum then takes at most a thousandth of its size.
const LEAST_PAGE_WORDS: usize = 512;

#[derive(Clone)]
struct Slot {
    index: u64,
    checksum: u64,
    /// The checksum of each page. Empty for planes in memory, and after a resume until loaded.
    page_checksums: Arc<[u32]>,
}

#[derive(Default)]
struct Directory {
    /// The slot of each plane and segment.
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
    /// The words of a page: a whole number of blocks, so that most reads are of whole pages.
    page_words: usize,
    is_read_in_parts: bool,
    directory: Mutex<Directory>,
}

fn checksum(words: &[u64]) -> u64 {
    xxh3_64(bytemuck::cast_slice(words))
}

impl Slots {
    pub(super) fn new(store: Arc<CheckpointStore>, geometry: Geometry, on_disk: bool) -> Self {
        Self {
            store,
            slot_words: geometry.segment_words(),
            page_words: LEAST_PAGE_WORDS.next_multiple_of(geometry.block_words),
            is_read_in_parts: on_disk,
            directory: Mutex::default(),
        }
    }

    fn directory(&self) -> MutexGuard<'_, Directory> {
        locked(&self.directory)
    }

    fn start(&self, index: u64) -> u64 {
        index * self.slot_words as u64
    }

    fn slot(&self, plane: usize, segment: usize) -> Option<Slot> {
        self.directory().slots.get(&(plane, segment)).cloned()
    }

    fn page_checksums(&self, words: &[u64]) -> Arc<[u32]> {
        let checked = if self.is_read_in_parts { words } else { &[] };
        checked.chunks(self.page_words).map(|page| checksum(page) as u32).collect()
    }

    fn mismatch(&self) -> Error {
        self.store.damaged("does not match its checksums")
    }

    /// Reads and checks part of a segment, whose full length is `words`.
    pub(super) fn read(
        &self,
        plane: usize,
        segment: usize,
        words: usize,
        offset: usize,
        out: &mut [u64],
    ) -> Result<()> {
        let Some(slot) = self.slot(plane, segment) else {
            out.fill(0);
            return Ok(());
        };
        let start = offset - offset % self.page_words;
        let end = (offset + out.len()).next_multiple_of(self.page_words).min(words);
        if end - start == out.len() {
            return self.read_pages(&slot, start, out);
        }
        let mut pages = vec![0; end - start];
        self.read_pages(&slot, start, &mut pages)?;
        out.copy_from_slice(&pages[offset - start..][..out.len()]);
        Ok(())
    }

    fn read_pages(&self, slot: &Slot, start: usize, out: &mut [u64]) -> Result<()> {
        self.store.read(self.start(slot.index) + start as u64, out)?;
        for (page, words) in (start / self.page_words..).zip(out.chunks(self.page_words)) {
            if checksum(words) as u32 != slot.page_checksums[page] {
                return Err(self.mismatch());
            }
        }
        Ok(())
    }

    /// Reads a whole segment, and checks it.
    pub(super) fn load(&self, plane: usize, segment: usize, out: &mut [u64]) -> Result<()> {
        let Some(mut slot) = self.slot(plane, segment) else {
            out.fill(0);
            return Ok(());
        };
        self.store.read(self.start(slot.index), out)?;
        if slot.checksum != checksum(out) {
            return Err(self.mismatch());
        }
        if self.is_read_in_parts && slot.page_checksums.is_empty() {
            slot.page_checksums = self.page_checksums(out);
            self.directory().slots.insert((plane, segment), slot);
        }
        Ok(())
    }

    pub(super) fn store(&self, plane: usize, segment: usize, words: &[u64]) -> Result<()> {
        let checksum = checksum(words);
        let page_checksums = self.page_checksums(words);
        let mut directory = self.directory();
        let index = match directory.slots.get(&(plane, segment)) {
            Some(own) if !directory.pinned.contains(&own.index) => own.index,
            _ => directory.free.pop_first().unwrap_or(directory.end),
        };
        directory.end = directory.end.max(index + 1);
        directory.slots.insert((plane, segment), Slot { index, checksum, page_checksums });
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
            let slot = Slot { index, checksum, page_checksums: Arc::default() };
            directory.slots.insert((plane as usize, segment as usize), slot);
            directory.end = directory.end.max(index + 1);
        }
        *self.directory() = directory;
        self.pin();
    }

    /// Protects the slots in use, which the last checkpoint names, and frees all others.
    pub(super) fn pin(&self) {
        let mut directory = self.directory();
        directory.pinned = directory.slots.values().map(|slot| slot.index).collect();
        directory.free =
            (0..directory.end).filter(|index| !directory.pinned.contains(index)).collect();
    }
}
