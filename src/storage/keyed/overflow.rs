//! A scratch file for the predecessors of a level, if memory cannot hold them all in one batch.
//!
//! Each batch is written as a table of offsets and then its keys. The table has the start of each
//! shard, and the end of the last.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use positioned_io::ReadAt;

use super::hashing::SHARDS;
use crate::support::error::{AtPath, Result};

const BUFFER: usize = 1 << 16;

/// A file without a name, which the system removes however the process ends.
pub(crate) struct Overflow {
    file: File,
    folder: PathBuf,
    /// Where each batch starts in the file, in words. The file stops at `end`.
    batches: Vec<u64>,
    end: u64,
}

impl Overflow {
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).at(folder)?;
        Ok(Self { file, folder: folder.to_owned(), batches: Vec::new(), end: 0 })
    }

    /// Appends a batch. `lists_of` gives the batch's lists of keys for each shard.
    pub(crate) fn add<'a, L: Iterator<Item = &'a [u64]>>(
        &mut self,
        lists_of: impl Fn(usize) -> L,
    ) -> Result<()> {
        self.batches.push(self.end);
        self.end += SHARDS as u64 + 1;
        let mut starts = vec![self.end];
        for shard_number in 0..SHARDS {
            self.end += lists_of(shard_number).map(|keys| keys.len() as u64).sum::<u64>();
            starts.push(self.end);
        }
        let mut out = BufWriter::with_capacity(BUFFER, &self.file);
        out.write_all(bytemuck::cast_slice(&starts)).at(&self.folder)?;
        for keys in (0..SHARDS).flat_map(lists_of) {
            out.write_all(bytemuck::cast_slice(keys)).at(&self.folder)?;
        }
        out.flush().at(&self.folder)
    }

    pub(crate) fn words(&self) -> u64 {
        self.end
    }

    fn read(&self, offset: u64, words: &mut [u64]) -> Result<()> {
        self.file.read_exact_at(8 * offset, bytemuck::cast_slice_mut(words)).at(&self.folder)
    }

    /// The keys of one shard, as one list for each batch.
    pub(crate) fn lists(&self, shard_number: usize) -> impl Iterator<Item = Result<Vec<u64>>> {
        self.batches.iter().map(move |&batch| {
            let mut ends = [0; 2];
            self.read(batch + shard_number as u64, &mut ends)?;
            let mut keys = vec![0; (ends[1] - ends[0]) as usize];
            self.read(ends[0], &mut keys)?;
            Ok(keys)
        })
    }
}
