//! The body of a table file: words in pages, each page followed by its checksum.
//!
//! A page is checked whenever it is read from the file, and only the checked copy is used. So
//! opening need not read the body, and a file that is damaged or overwritten later gives no wrong
//! answer.

use positioned_io::ReadAt;
use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::error::{Error, Result};
use crate::support::sync::locked;

/// The number of data words in every page except the last, which may be shorter.
const PAGE: usize = 1023;
const PAGE_BYTES: usize = 8 * (PAGE + 1);
/// The number of recently read pages to cache when the file is too large for memory.
const RECENT_PAGES: usize = 32;

/// The byte range of a file's body, and the seed for the checksums of its pages.
pub(super) struct Body {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) seed: u64,
}

fn checksum(bytes: &[u8], seed: u64, page: usize) -> [u8; 8] {
    xxh3_64_with_seed(bytes, seed.wrapping_add(page as u64)).to_le_bytes()
}

/// The size in bytes of a body with `words` data words, including the checksums.
pub(super) fn body_bytes(words: u64) -> u64 {
    words.saturating_add(words.div_ceil(PAGE as u64)).saturating_mul(8)
}

pub(super) struct PageWriter<'a> {
    out: &'a mut dyn Write,
    seed: u64,
    pages: usize,
    page: Vec<u64>,
}

impl<'a> PageWriter<'a> {
    pub(super) fn new(out: &'a mut dyn Write, seed: u64) -> Self {
        Self { out, seed, pages: 0, page: Vec::new() }
    }

    pub(super) fn push(&mut self, word: u64) -> io::Result<()> {
        self.page.push(word);
        if self.page.len() == PAGE { self.end_page() } else { Ok(()) }
    }

    pub(super) fn end_page(&mut self) -> io::Result<()> {
        if !self.page.is_empty() {
            let bytes = bytemuck::cast_slice(&self.page);
            self.out.write_all(bytes)?;
            self.out.write_all(&checksum(bytes, self.seed, self.pages))?;
            self.page.clear();
            self.pages += 1;
        }
        Ok(())
    }
}

pub(super) struct Pages {
    pub(super) path: PathBuf,
    file: File,
    body: Body,
    /// Each page that has been read, if memory allows all of them. Otherwise the list is empty.
    kept: Vec<OnceLock<Box<[u64]>>>,
    /// Recently read pages, each with its page number. This cache is used if `kept` is empty.
    recent: [Mutex<Option<NumberedPage>>; RECENT_PAGES],
}

type NumberedPage = (usize, Box<[u64]>);

impl Pages {
    pub(super) fn new(path: PathBuf, file: File, body: Body) -> Self {
        Self { path, file, body, kept: Vec::new(), recent: Default::default() }
    }

    fn count(&self) -> usize {
        (self.body.end - self.body.start).div_ceil(PAGE_BYTES)
    }

    /// Keeps each page in memory once it has been read, if the file fits in `memory` bytes.
    pub(super) fn keep_within(&mut self, memory: u64) {
        if self.body.end as u64 <= memory {
            self.kept.resize_with(self.count(), OnceLock::new);
        }
    }

    /// The most memory that the cached pages can take.
    pub(super) fn bytes(&self) -> u64 {
        let pages =
            if self.kept.is_empty() { RECENT_PAGES.min(self.count()) } else { self.count() };
        (pages * PAGE_BYTES + size_of_val(&self.kept[..])) as u64
    }

    /// Reads a page from the file and verifies its checksum.
    #[cold]
    fn read(&self, page: usize) -> Result<Box<[u64]>> {
        let position = self.body.start + page * PAGE_BYTES;
        let mut words = vec![0; self.body.end.saturating_sub(position).min(PAGE_BYTES) / 8];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut words);
        let cut_short = || Error::damaged(&self.path, "the table is cut short");
        self.file.read_exact_at(position as u64, bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => cut_short(),
            _ => Error::unreadable(&self.path, error),
        })?;
        let (content, sum) = bytes.split_last_chunk().ok_or_else(cut_short)?;
        if *sum != checksum(content, self.body.seed, page) {
            let cause = format!("the table is damaged: page {page} does not match its checksum");
            return Err(Error::damaged(&self.path, cause));
        }
        Ok(words.into())
    }

    /// Returns the data word at `index`, which must lie within the body.
    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> Result<u64> {
        match self.kept.get(index / PAGE).and_then(OnceLock::get) {
            Some(words) => Ok(words[index % PAGE]),
            None => self.word_from_file(index / PAGE, index % PAGE),
        }
    }

    #[cold]
    fn word_from_file(&self, page: usize, place: usize) -> Result<u64> {
        if let Some(kept) = self.kept.get(page) {
            let words = self.read(page)?;
            return Ok(kept.get_or_init(|| words)[place]);
        }
        match &mut *locked(&self.recent[page % RECENT_PAGES]) {
            Some((number, words)) if *number == page => Ok(words[place]),
            other => Ok(other.insert((page, self.read(page)?)).1[place]),
        }
    }

    pub(super) fn check_all(&self) -> Result<()> {
        (0..self.count()).try_for_each(|page| self.read(page).map(drop))
    }
}
