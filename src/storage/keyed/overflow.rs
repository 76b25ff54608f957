//! Where the keys that a level deals wait, if memory cannot hold them all.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use positioned_io::ReadAt;

use super::hashing::BUCKETS;
use crate::support::error::{AtPath, Result};

const BUFFER: usize = 1 << 16;

/// A file without a name, which the system removes however the process ends.
pub(crate) struct Overflow {
    file: File,
    folder: PathBuf,
    /// Where each bucket of each pass starts, in words, and where the last one ends.
    starts: Vec<u64>,
}

impl Overflow {
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let file = tempfile::tempfile_in(folder).at(folder)?;
        Ok(Self { file, folder: folder.to_owned(), starts: vec![0] })
    }

    /// Adds a pass, which has some lists of keys for each bucket.
    pub(crate) fn add<'a, L: Iterator<Item = &'a [u64]>>(
        &mut self,
        lists_of: impl Fn(usize) -> L,
    ) -> Result<()> {
        let mut end = self.words();
        let mut out = BufWriter::with_capacity(BUFFER, &self.file);
        for bucket in 0..BUCKETS {
            for keys in lists_of(bucket) {
                out.write_all(bytemuck::cast_slice(keys)).at(&self.folder)?;
                end += keys.len() as u64;
            }
            self.starts.push(end);
        }
        out.flush().at(&self.folder)
    }

    pub(crate) fn words(&self) -> u64 {
        self.starts[self.starts.len() - 1]
    }

    /// The keys that each pass had for a bucket.
    pub(crate) fn lists(&self, bucket: usize) -> impl Iterator<Item = Result<Vec<u64>>> {
        self.starts.windows(2).skip(bucket).step_by(BUCKETS).map(|ends| {
            let mut keys = vec![0; (ends[1] - ends[0]) as usize];
            let bytes = bytemuck::cast_slice_mut(&mut keys);
            self.file.read_exact_at(8 * ends[0], bytes).at(&self.folder)?;
            Ok(keys)
        })
    }
}
