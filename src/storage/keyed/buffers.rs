//! The hashed keys that one thread has generated in a batch, partitioned by shard.
//!
//! Hashes spread evenly, so each shard gets an equal part of one array. The array takes a few huge
//! pages, where a list for each shard would take a thousand small ones.

use super::hashing::{SHARDS, shard_of};
use crate::support::buffer::Buffer;
use crate::support::cpu::prefetch;
use crate::support::error::Result;

const LINE_WORDS: usize = 8;

pub(crate) struct ThreadBuffer {
    /// The words of a key.
    words: usize,
    array: Buffer,
    /// The words in each shard's part of the array. `filled` says how many are in use.
    stride: usize,
    filled: Box<[u32; SHARDS]>,
    /// For each shard, the keys that did not fit its part of the array.
    excess: Vec<Vec<u64>>,
}

impl ThreadBuffer {
    /// A buffer for about `room` words in all, for keys of `words` words each.
    pub(crate) fn new(room: usize, words: usize) -> Result<Self> {
        // With an odd number of cache lines in each part, the parts' ends use different cache sets.
        let lines = (room / SHARDS * 9 / 8).div_ceil(LINE_WORDS).min(1 << 28) | 1;
        let stride = lines * LINE_WORDS;
        Ok(Self {
            words,
            array: Buffer::zeroed(SHARDS * stride + 2 * LINE_WORDS)?,
            stride,
            filled: Box::new([0; SHARDS]),
            excess: vec![Vec::new(); SHARDS],
        })
    }

    pub(crate) fn clear(&mut self) {
        self.filled.fill(0);
        self.excess.fill(Vec::new());
    }

    pub(crate) fn add(&mut self, keys: &[u64]) {
        match self.words {
            1 => self.add_keys(keys, 1),
            2 => self.add_keys(keys, 2),
            words => self.add_keys(keys, words),
        }
    }

    #[inline(always)]
    fn add_keys(&mut self, keys: &[u64], words: usize) {
        let array = &mut self.array[..];
        for key in keys.chunks_exact(words) {
            let shard_number = shard_of(key);
            let filled = self.filled[shard_number] as usize;
            if filled + words > self.stride {
                self.excess[shard_number].extend_from_slice(key);
                continue;
            }
            let rest = &mut array[shard_number * self.stride + filled..][..words + LINE_WORDS];
            rest[..words].copy_from_slice(key);
            prefetch(&rest[LINE_WORDS]);
            self.filled[shard_number] += words as u32;
        }
    }

    /// The keys of one shard, in two lists.
    pub(crate) fn of(&self, shard_number: usize) -> [&[u64]; 2] {
        [
            &self.array[shard_number * self.stride..][..self.filled[shard_number] as usize],
            &self.excess[shard_number],
        ]
    }
}
