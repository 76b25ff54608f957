//! The body of a table file: words in pages, each page followed by its checksum.
//!
//! A page is checked when it is first read, so opening need not read the body, and no damage goes
//! unseen.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use positioned_io::ReadAt;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::error::{Error, Result};

/// The words of a page, but for the last.
const PAGE: usize = 1023;
const PAGE_BYTES: usize = 8 * (PAGE + 1);

/// Where a file's body starts and ends, and what its pages' checksums are seeded with.
pub(super) struct Body {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) seed: u64,
}

fn checksum(bytes: &[u8], seed: u64, page: usize) -> [u8; 8] {
    xxh3_64_with_seed(bytes, seed.wrapping_add(page as u64)).to_le_bytes()
}

/// The bytes of a body of this many words.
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
    /// The whole file, if memory allows. Else each word is read when it is needed.
    map: Option<Mmap>,
    /// Where the body starts, and where the file ends.
    start: usize,
    end: usize,
    seed: u64,
    checked: Vec<AtomicBool>,
}

impl Pages {
    pub(super) fn new(path: PathBuf, file: File, body: Body) -> Self {
        let Body { start, end, seed } = body;
        let checked = (start..end).step_by(PAGE_BYTES).map(|_| AtomicBool::new(false)).collect();
        Self { path, file, map: None, start, end, seed, checked }
    }

    /// Maps the file, if it is no larger than this and the system has room for it.
    #[allow(unsafe_code)]
    pub(super) fn map_within(&mut self, memory: u64) {
        if self.end as u64 <= memory {
            // SAFETY: tables are replaced by renaming, never changed in place, and the map is only
            // read.
            self.map = unsafe { Mmap::map(&self.file) }.ok();
        }
    }

    /// The most memory that they come to hold.
    pub(super) fn bytes(&self) -> u64 {
        (self.checked.len() + self.map.as_ref().map_or(0, |map| map.len())) as u64
    }

    fn read(&self, position: usize, bytes: &mut [u8]) -> Result<()> {
        self.file.read_exact_at(position as u64, bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => self.cut_short(),
            _ => Error::unreadable(&self.path, error),
        })
    }

    fn cut_short(&self) -> Error {
        Error::damaged(&self.path, "the table is cut short")
    }

    #[cold]
    fn check(&self, page: usize) -> Result<()> {
        let position = self.start + page * PAGE_BYTES;
        let mut bytes = vec![0; self.end.saturating_sub(position).min(PAGE_BYTES)];
        self.read(position, &mut bytes)?;
        let (words, sum) = bytes.split_last_chunk().ok_or_else(|| self.cut_short())?;
        if *sum != checksum(words, self.seed, page) {
            let cause = format!("the table is damaged: page {page} does not match its checksum");
            return Err(Error::damaged(&self.path, cause));
        }
        self.checked[page].store(true, Relaxed);
        Ok(())
    }

    /// A word of the body, which must have so many.
    #[inline(always)]
    pub(super) fn word(&self, index: usize) -> Result<u64> {
        let page = index / PAGE;
        if !self.checked[page].load(Relaxed) {
            self.check(page)?;
        }
        let position = self.start + 8 * (index + page);
        match self.map.as_ref().and_then(|map| map.get(position..)?.first_chunk()) {
            Some(&word) => Ok(u64::from_le_bytes(word)),
            None => self.unmapped_word(position),
        }
    }

    #[cold]
    fn unmapped_word(&self, position: usize) -> Result<u64> {
        let mut word = [0; 8];
        self.read(position, &mut word)?;
        Ok(u64::from_le_bytes(word))
    }

    pub(super) fn check_all(&self) -> Result<()> {
        (0..self.checked.len()).try_for_each(|page| self.check(page))
    }
}
