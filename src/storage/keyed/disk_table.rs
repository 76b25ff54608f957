//! A hash table of keys in a scratch file, for a deep search whose states do not fit in memory.
//!
//! With one-way moves, a new key may be in any earlier level. Reading all of those for each of
//! thousands of small levels takes quadratic time, whereas this table costs about one page a key.
//!
//! A slot holds a hashed key and then its level plus 1, which is 0 in an empty slot. Slots lie in
//! the order of their hashes, so keys that come shard by shard pass through the file in order.

use std::fs::File;
use std::path::{Path, PathBuf};

use positioned_io::{ReadAt, WriteAt};

use super::log::Log;
use crate::support::error::{AtPath, Result};

/// The words that are read and written together, unless one slot has more.
const PAGE_WORDS: usize = 512;

#[derive(Clone)]
struct Page {
    /// The page's number in the file, if it has been read.
    number: Option<u64>,
    is_changed: bool,
    words: Vec<u64>,
}

pub(crate) struct DiskTable {
    /// A file without a name, which the system removes however the process ends.
    file: File,
    folder: PathBuf,
    key_words: usize,
    pages: u64,
    keys: u64,
    /// A direct-mapped cache: a page's number decides its place here.
    cache: Vec<Page>,
    /// How many of the log's levels the table contains.
    pub(crate) levels: u32,
}

impl DiskTable {
    /// An empty table in this folder, which caches `memory` bytes of its file.
    pub(crate) fn new(folder: &Path, key_words: usize, memory: u64) -> Result<Self> {
        let page = Page { number: None, is_changed: false, words: Vec::new() };
        let page_bytes = 8 * PAGE_WORDS.max(key_words + 1) + size_of::<Page>();
        Ok(Self {
            file: tempfile::tempfile_in(folder).at(folder)?,
            folder: folder.to_owned(),
            key_words,
            pages: 0,
            keys: 0,
            cache: vec![page; (memory as usize / page_bytes).max(1)],
            levels: 0,
        })
    }

    /// The most memory that the table's cache can take.
    pub(crate) fn bytes(&self) -> u64 {
        (self.cache.len() * (8 * self.page_words() + size_of::<Page>())) as u64
    }

    fn slots_in_a_page(&self) -> usize {
        (PAGE_WORDS / (self.key_words + 1)).max(1)
    }

    fn page_words(&self) -> usize {
        self.slots_in_a_page() * (self.key_words + 1)
    }

    fn slots(&self) -> u64 {
        self.pages * self.slots_in_a_page() as u64
    }

    /// Adds the levels of the log that the table lacks.
    pub(crate) fn catch_up(&mut self, log: &Log) -> Result<()> {
        self.reserve(log.words_from(self.levels) / self.key_words as u64)?;
        for level in self.levels..log.len() {
            for chunk in log.chunks(level) {
                for key in log.read(chunk)?.chunks_exact(self.key_words) {
                    self.insert(key, level)?;
                }
            }
        }
        self.levels = log.len();
        Ok(())
    }

    /// Inserts the hashed keys that the table lacks at this level, and returns them.
    pub(crate) fn add_new(&mut self, keys: &[u64], level: u32) -> Result<Vec<u64>> {
        self.reserve((keys.len() / self.key_words) as u64)?;
        let mut new = Vec::new();
        for key in keys.chunks_exact(self.key_words) {
            if self.insert(key, level)? {
                new.extend_from_slice(key);
            }
        }
        Ok(new)
    }

    /// The level of a hashed key.
    pub(crate) fn level_of(&mut self, key: &[u64]) -> Result<Option<u32>> {
        let (page, start) = self.slot_for(key)?;
        Ok((page.words[start + key.len()] as u32).checked_sub(1))
    }

    /// Grows the table so that it is at most half full after `more` further keys.
    fn reserve(&mut self, more: u64) -> Result<()> {
        let slots = 2 * (self.keys + more).max(1);
        if slots <= self.slots() {
            return Ok(());
        }
        self.flush()?;
        let old_file = std::mem::replace(
            &mut self.file,
            tempfile::tempfile_in(&self.folder).at(&self.folder)?,
        );
        let old_pages = self.pages;
        self.pages = slots.div_ceil(self.slots_in_a_page() as u64).max(2 * old_pages);
        self.keys = 0;
        let page_bytes = 8 * self.page_words() as u64;
        self.file.set_len(self.pages * page_bytes).at(&self.folder)?;
        let mut words = vec![0_u64; self.page_words()];
        for number in 0..old_pages {
            let bytes = bytemuck::cast_slice_mut(&mut words);
            old_file.read_exact_at(number * page_bytes, bytes).at(&self.folder)?;
            for slot in words.chunks_exact(self.key_words + 1) {
                if let [key @ .., tag @ (1..)] = slot {
                    self.insert(key, *tag as u32 - 1)?;
                }
            }
        }
        Ok(())
    }

    /// Gives a hashed key this level, unless it has one. Returns whether it was new.
    fn insert(&mut self, key: &[u64], level: u32) -> Result<bool> {
        let (page, start) = self.slot_for(key)?;
        let (own, tag) = page.words[start..].split_at_mut(key.len());
        if tag[0] != 0 {
            return Ok(false);
        }
        own.copy_from_slice(key);
        tag[0] = u64::from(level) + 1;
        page.is_changed = true;
        self.keys += 1;
        Ok(true)
    }

    /// The page and offset of the key's slot, or of the empty slot where the key belongs.
    fn slot_for(&mut self, key: &[u64]) -> Result<(&mut Page, usize)> {
        let in_a_page = self.slots_in_a_page() as u64;
        let mut slot = ((u128::from(key[0]) * u128::from(self.slots())) >> u64::BITS) as u64;
        loop {
            let place = self.load(slot / in_a_page)?;
            let start = (slot % in_a_page) as usize * (key.len() + 1);
            let (own, tag) = self.cache[place].words[start..].split_at(key.len());
            if tag[0] == 0 || own == key {
                return Ok((&mut self.cache[place], start));
            }
            slot = (slot + 1) % self.slots();
        }
    }

    /// Brings a page into the cache, and returns its place there.
    fn load(&mut self, number: u64) -> Result<usize> {
        let place = (number % self.cache.len() as u64) as usize;
        if self.cache[place].number != Some(number) {
            self.evict(place)?;
            let length = self.page_words();
            let page = &mut self.cache[place];
            page.words.resize(length, 0);
            let bytes = bytemuck::cast_slice_mut(&mut page.words);
            self.file.read_exact_at(number * bytes.len() as u64, bytes).at(&self.folder)?;
            page.number = Some(number);
        }
        Ok(place)
    }

    fn evict(&mut self, place: usize) -> Result<()> {
        let page = &mut self.cache[place];
        if let (Some(number), true) = (page.number, page.is_changed) {
            let bytes = bytemuck::cast_slice(&page.words);
            self.file.write_all_at(number * bytes.len() as u64, bytes).at(&self.folder)?;
        }
        page.number = None;
        page.is_changed = false;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        (0..self.cache.len()).try_for_each(|place| self.evict(place))
    }
}

#[test]
fn a_disk_table_is_a_map_to_the_first_level_of_each_key() {
    let folder = tempfile::tempdir().unwrap();
    let mut random = crate::support::random::Random::new(1);
    for (words, memory) in [(1, 0), (2, 20_000), (600, 20_000)] {
        let mut table = DiskTable::new(folder.path(), words, memory).unwrap();
        let mut plain = std::collections::BTreeMap::new();
        for level in 0..3_000 {
            let mut key = vec![random.below(2) as u64; words];
            key[0] = u64::MAX / 1_500 * random.below(1_501) as u64;
            let is_new = *plain.entry(key.clone()).or_insert(level) == level;
            assert_eq!(table.add_new(&key, level).unwrap() == key, is_new);
        }
        assert!(plain.iter().all(|(key, &level)| table.level_of(key).unwrap() == Some(level)));
        assert_eq!(table.level_of(&vec![7; words]).unwrap(), None);
    }
}
