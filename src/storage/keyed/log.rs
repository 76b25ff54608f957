//! The *log*: a list of each level's hashed keys, in memory or in the work folder's data file.
//!
//! A level is split into *chunks*, whose number is a power of two. Each chunk has the keys of
//! equally many shards. So a shard takes one read for each level, and a small level is one chunk.
//! The data file is only appended to.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_64;

use super::hashing::{SHARDS, shard_of};
use crate::storage::checkpoint::CheckpointStore;
use crate::support::error::Result;

pub(crate) enum Chunk {
    InMemory(Box<[u64]>),
    /// A chunk in the data file. The offset and the length are counted in words.
    OnDisk {
        offset: u64,
        length: u64,
        checksum: u64,
    },
}

impl Chunk {
    fn words(&self) -> u64 {
        match self {
            Self::InMemory(keys) => keys.len() as u64,
            Self::OnDisk { length, .. } => *length,
        }
    }
}

struct Level {
    chunks: Vec<Chunk>,
    /// The words of all earlier levels.
    words_before: u64,
}

pub(crate) struct Log {
    /// The store that holds the chunks. `None` for a log in memory.
    store: Option<Arc<CheckpointStore>>,
    /// The length of the data file in words. The last checkpoint covers it up to `saved_end`.
    end: AtomicU64,
    saved_end: u64,
    levels: Vec<Level>,
    /// The words of all levels.
    words: u64,
    bytes: u64,
}

impl Log {
    /// An empty log, which leaves the first `after` words of the store's data untouched.
    pub(crate) fn new(store: Option<Arc<CheckpointStore>>, after: u64) -> Self {
        let end = AtomicU64::new(after);
        Self { store, end, saved_end: after, levels: Vec::new(), words: 0, bytes: 0 }
    }

    pub(crate) fn store(&self) -> Option<&Arc<CheckpointStore>> {
        self.store.as_ref()
    }

    /// The number of levels.
    pub(crate) fn len(&self) -> u32 {
        self.levels.len() as u32
    }

    /// The memory that the log holds.
    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    /// The words of all levels from `distance` on.
    pub(crate) fn words_from(&self, distance: u32) -> u64 {
        self.levels.get(distance as usize).map_or(0, |level| self.words - level.words_before)
    }

    /// The words of one level.
    pub(crate) fn words_at(&self, distance: u32) -> u64 {
        self.words_from(distance) - self.words_from(distance + 1)
    }

    /// About how many words must be read to collect one shard's keys from every level.
    pub(super) fn words_read_for_a_shard(&self) -> u64 {
        self.levels.iter().filter_map(|level| level.chunks.first()).map(Chunk::words).sum()
    }

    /// Stores keys as a chunk of the level that is being made. Threads may call this concurrently.
    pub(crate) fn chunk(&self, keys: Vec<u64>) -> Result<Chunk> {
        let Some(store) = &self.store else { return Ok(Chunk::InMemory(keys.into())) };
        let length = keys.len() as u64;
        let offset = self.end.fetch_add(length, Relaxed);
        store.write(offset, &keys)?;
        Ok(Chunk::OnDisk { offset, length, checksum: xxh3_64(bytemuck::cast_slice(&keys)) })
    }

    pub(super) fn push(&mut self, chunks: Vec<Chunk>) {
        assert!(chunks.len().is_power_of_two(), "each chunk has equally many buckets");
        let words: u64 = chunks.iter().map(Chunk::words).sum();
        let in_memory = if self.store.is_none() { 8 * words } else { 0 };
        self.bytes += in_memory + (size_of::<Level>() + 2 * size_of_val(&chunks[..])) as u64;
        self.levels.push(Level { chunks, words_before: self.words });
        self.words += words;
    }

    /// Frees a level in memory that will not be read again.
    pub(super) fn release(&mut self, distance: u32) {
        if self.store.is_none() {
            let chunks = std::mem::take(&mut self.levels[distance as usize].chunks);
            self.bytes -= 8 * chunks.iter().map(Chunk::words).sum::<u64>();
        }
    }

    pub(crate) fn chunks(&self, distance: u32) -> &[Chunk] {
        &self.levels[distance as usize].chunks
    }

    /// The chunk of a level that has a shard's keys.
    pub(super) fn chunk_with(&self, distance: u32, shard_number: usize) -> &Chunk {
        let chunks = self.chunks(distance);
        assert!(!chunks.is_empty(), "a level that was released is not read again");
        &chunks[shard_number * chunks.len() / SHARDS]
    }

    pub(crate) fn read<'a>(&self, chunk: &'a Chunk) -> Result<Cow<'a, [u64]>> {
        match *chunk {
            Chunk::InMemory(ref keys) => Ok(Cow::Borrowed(keys)),
            Chunk::OnDisk { offset, length, checksum } => {
                let store = self.store.as_ref().expect("a chunk on disk has a store");
                let mut keys = vec![0; length as usize];
                store.read(offset, &mut keys)?;
                if xxh3_64(bytemuck::cast_slice(&keys)) != checksum {
                    return Err(store.damaged("does not match its checksum"));
                }
                Ok(Cow::Owned(keys))
            }
        }
    }

    /// The hashed keys that a level has in one shard. Each key has `words` words.
    pub(super) fn keys_in_shard(
        &self,
        distance: u32,
        shard_number: usize,
        words: usize,
    ) -> Result<Cow<'_, [u64]>> {
        let keys = self.read(self.chunk_with(distance, shard_number))?;
        if self.chunks(distance).len() == SHARDS {
            return Ok(keys);
        }
        let own = keys.chunks_exact(words).filter(|key| shard_of(key) == shard_number);
        Ok(own.flatten().copied().collect())
    }

    pub(crate) fn unsaved_bytes(&self) -> u64 {
        8 * (self.end.load(Relaxed) - self.saved_end)
    }

    /// Returns the record for a checkpoint: the length of the data, and for each level its number
    /// of chunks and each chunk's offset, length and checksum.
    pub(crate) fn record(&mut self) -> Vec<u64> {
        self.saved_end = self.end.load(Relaxed);
        let mut record = vec![self.saved_end];
        for Level { chunks, .. } in &self.levels {
            record.push(chunks.len() as u64);
            for chunk in chunks {
                let &Chunk::OnDisk { offset, length, checksum } = chunk else {
                    unreachable!("only a log on disk is saved")
                };
                record.extend([offset, length, checksum]);
            }
        }
        record
    }

    /// The log that a record describes, once all of its data has been checked.
    pub(crate) fn of_record(mut record: &[u64], store: &Arc<CheckpointStore>) -> Result<Self> {
        let misfit = || store.damaged("has another layout");
        let mut log = Self::new(Some(store.clone()), *record.split_off_first().ok_or_else(misfit)?);
        while let Some(&count) = record.split_off_first() {
            if !count.is_power_of_two() || count > SHARDS as u64 {
                return Err(misfit());
            }
            let numbers = record.split_off(..3 * count as usize).ok_or_else(misfit)?;
            let mut chunks = Vec::new();
            for &[offset, length, checksum] in numbers.as_chunks().0 {
                let chunk = Chunk::OnDisk { offset, length, checksum };
                log.read(&chunk)?;
                chunks.push(chunk);
            }
            log.push(chunks);
        }
        Ok(log)
    }
}
