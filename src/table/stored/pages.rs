//! The body of a table file: words in pages, each page followed by its checksum.
//!
//! A page is checked when it is first read, so opening need not read the body, and no damage goes
//! unseen.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use memmap2::Mmap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::support::error::{Error, Result};

/// The words of a page, but for the last.
const PAGE: usize = 1023;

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
    map: Mmap,
    /// Where the body starts.
    start: usize,
    seed: u64,
    checked: Vec<AtomicBool>,
}

impl Pages {
    pub(super) fn new(path: PathBuf, map: Mmap, start: usize, seed: u64) -> Self {
        let checked = map[start..].chunks(8 * (PAGE + 1)).map(|_| AtomicBool::new(false)).collect();
        Self { path, map, start, seed, checked }
    }

    fn page(&self, page: usize) -> Result<&[[u8; 8]]> {
        let damaged = || {
            Error::damaged(
                &self.path,
                format!("the table is damaged: page {page} does not match its checksum"),
            )
        };
        let bytes = self.map[self.start..].chunks(8 * (PAGE + 1)).nth(page);
        let (words, sum) = bytes.and_then(<[u8]>::split_last_chunk).ok_or_else(damaged)?;
        if !self.checked[page].load(Relaxed) {
            if *sum != checksum(words, self.seed, page) {
                return Err(damaged());
            }
            self.checked[page].store(true, Relaxed);
        }
        Ok(words.as_chunks().0)
    }

    pub(super) fn word(&self, index: usize) -> Result<u64> {
        let word = self.page(index / PAGE)?.get(index % PAGE);
        word.map(|&word| u64::from_le_bytes(word))
            .ok_or_else(|| Error::damaged(&self.path, "the table is cut short"))
    }

    pub(super) fn check_all(&self) -> Result<()> {
        for page in 0..self.checked.len() {
            self.page(page)?;
        }
        Ok(())
    }
}
