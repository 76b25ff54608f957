//! The log of all levels, and the shards that can tell a key's distance.
//!
//! The [`Log`] lists the keys of each level. The shards are hash tables that *hold* the newest
//! levels, or all, or none. For other levels, a shard can be *recalled*: rebuilt from the log.
//!
//! A distance here is a level's position in the log. A search with move costs adds a level to the
//! log for each of its rounds, and keeps their true distances itself.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use dashmap::DashMap;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::disk_table::DiskTable;
use super::hashing::{SHARDS, shard_of};
use super::log::{Chunk, Log};
use super::shard::Shard;
use crate::support::error::Result;
use crate::support::sync::locked;

/// A chunk has about this many words at least, unless it is all of its level.
const CHUNK_WORDS: u64 = 128;
/// A recalled shard has room for this many times its keys, so that few of them collide.
const RECALLED_ROOM: usize = 2;
/// Levels are too small to recall by shard if a recall reads this many times what it keeps.
const WASTEFUL_READ: u64 = 8;

/// The number of chunks for a level of this many words.
pub(crate) fn chunks_for(words: u64) -> usize {
    1 << (words / CHUNK_WORDS).clamp(1, SHARDS as u64).ilog2()
}

pub(crate) struct KeyedLevels {
    /// The words of a key.
    pub(crate) words: usize,
    pub(crate) log: Log,
    /// The hash table of each shard. The tables hold the levels from `first_held` on, and may have
    /// some keys of a level that was not finished.
    pub(crate) shards: Vec<Shard>,
    first_held: u32,
    /// Shards recalled for look-ups. `recall_memory` limits their size.
    recalled: DashMap<usize, Arc<Shard>, FxBuildHasher>,
    recall_memory: u64,
    /// For each thread, the last shard that it wanted and did not find in `recalled`.
    last_missed: Vec<AtomicUsize>,
    /// A second copy of the first levels, if a search on disk has too many levels to recall.
    pub(crate) disk_table: Option<Mutex<DiskTable>>,
}

impl KeyedLevels {
    /// Wraps a log, with shards that hold none of its levels yet.
    pub(crate) fn new(words: usize, log: Log) -> Self {
        Self {
            words,
            shards: (0..SHARDS).map(|_| Shard::new(words)).collect(),
            first_held: log.len(),
            log,
            recalled: DashMap::with_hasher(FxBuildHasher),
            recall_memory: 0,
            disk_table: None,
            last_missed: (0..rayon::current_num_threads()).map(|_| SHARDS.into()).collect(),
        }
    }

    /// Whether the shards hold all levels from `distance` on.
    pub(crate) fn holds_from(&self, distance: u32) -> bool {
        self.first_held <= distance
    }

    /// The most memory that the shards take to hold the levels from `distance` on.
    pub(crate) fn bytes_to_hold(&self, distance: u32) -> u64 {
        self.log.words_from(distance) * Shard::bytes_per_key(1)
    }

    pub(crate) fn shard_bytes(&self) -> u64 {
        self.shards.iter().map(Shard::bytes).sum()
    }

    /// The most memory that the levels can take, with the caches for look-ups.
    pub(crate) fn bytes(&self) -> u64 {
        let cache = self.disk_table.as_ref().map_or(0, |table| locked(table).bytes());
        self.log.bytes() + self.shard_bytes() + self.recall_memory + cache
    }

    /// Empties the shards.
    pub(crate) fn forget(&mut self) {
        self.shards.fill_with(|| Shard::new(self.words));
        self.first_held = self.log.len();
    }

    /// Rebuilds the shards to hold exactly the levels from `first` on.
    pub(crate) fn hold_from(&mut self, first: u32) -> Result<()> {
        self.forget();
        for distance in first..self.log.len() {
            let chunks = self.log.chunks(distance);
            let groups = self.shards.par_chunks_mut(SHARDS / chunks.len());
            groups.zip(chunks).try_for_each(|(shards, chunk)| -> Result<()> {
                for key in self.log.read(chunk)?.chunks_exact(self.words) {
                    shards[shard_of(key) % shards.len()].insert(key, distance);
                }
                Ok(())
            })?;
        }
        self.first_held = first;
        Ok(())
    }

    /// Rebuilds one shard from these `levels` of the log, with room for `more` further keys.
    pub(crate) fn recall(
        &self,
        shard_number: usize,
        levels: Range<u32>,
        more: usize,
    ) -> Result<Shard> {
        let mut lists = Vec::new();
        for distance in levels.clone() {
            lists.push(self.log.keys_in_shard(distance, shard_number, self.words)?);
        }
        let keys = lists.iter().map(|keys| keys.len()).sum::<usize>() / self.words;
        let mut shard = Shard::new(self.words);
        shard.is_cached = true;
        shard.reserve(RECALLED_ROOM * keys + more);
        let mut all = Vec::new();
        for (distance, keys) in levels.zip(lists) {
            all.clear();
            shard.deduplicate(&keys, distance, &mut all);
        }
        Ok(shard)
    }

    /// The most memory that recalling one shard takes, for the levels from `distance` on.
    pub(crate) fn bytes_to_recall(&self, distance: u32) -> u64 {
        3 * self.bytes_to_hold(distance) / SHARDS as u64
    }

    /// The chunks of a level, from its hashed keys in any order.
    pub(crate) fn chunks_of_keys(&self, keys: Vec<u64>) -> Result<Vec<Chunk>> {
        let count = chunks_for(keys.len() as u64);
        if count == 1 {
            return Ok(vec![self.log.chunk(keys)?]);
        }
        let mut lists = vec![Vec::new(); count];
        for key in keys.chunks_exact(self.words) {
            lists[shard_of(key) * count / SHARDS].extend(key.iter().copied());
        }
        lists.into_iter().map(|keys| self.log.chunk(keys)).collect()
    }

    /// The chunks of a level, from its hashed keys listed by shard.
    pub(crate) fn chunks_of_shards(&self, mut by_shard: Vec<Vec<u64>>) -> Result<Vec<Chunk>> {
        let count = chunks_for(by_shard.iter().map(|keys| keys.len() as u64).sum());
        if count < SHARDS {
            by_shard = by_shard.chunks(SHARDS / count).map(<[_]>::concat).collect();
        }
        by_shard.into_iter().map(|keys| self.log.chunk(keys)).collect()
    }

    /// Adds a level whose keys are already in the shards.
    pub(crate) fn push_held(&mut self, chunks: Vec<Chunk>) {
        self.log.push(chunks);
    }

    /// Adds a level while the shards are empty.
    pub(crate) fn push_unheld(&mut self, chunks: Vec<Chunk>) {
        self.log.push(chunks);
        self.first_held = self.log.len();
    }

    /// Frees a level's keys in the log. The shards must hold that level for good.
    pub(crate) fn release(&mut self, distance: u32) {
        self.log.release(distance);
    }

    /// Prepares a finished search for look-ups, which may use up to this much more `memory`.
    pub(crate) fn prepare_look_ups(&mut self, memory: u64) -> Result<()> {
        if self.holds_from(0) {
            return Ok(());
        }
        if let Some(table) = &self.disk_table {
            return locked(table).catch_up(&self.log);
        }
        let are_small = self.log.words_read_for_a_shard() * SHARDS as u64
            > WASTEFUL_READ * self.log.words_from(0);
        if are_small && self.bytes_to_hold(0) <= memory {
            return self.hold_from(0);
        }
        self.forget();
        self.recall_memory = memory.min(self.bytes_to_keep_all_recalled());
        Ok(())
    }

    fn bytes_to_keep_all_recalled(&self) -> u64 {
        self.bytes_to_recall(0) * SHARDS as u64 / 2
    }

    /// Whether this thread's last miss was the same shard, which suggests that its keys come shard
    /// by shard. Recalling a shard costs as much as many scans, so it pays only in that case.
    fn is_missed_again(&self, shard_number: usize) -> bool {
        let thread = rayon::current_thread_index().unwrap_or(0) % self.last_missed.len();
        self.last_missed[thread].swap(shard_number, Relaxed) == shard_number
    }

    /// The distance of a hashed key.
    pub(crate) fn distance(&self, key: &[u64]) -> Result<Option<u32>> {
        let shard_number = shard_of(key);
        if self.holds_from(0) {
            return Ok(self.shards[shard_number].distance(key).filter(|&own| own < self.log.len()));
        }
        if let Some(table) = &self.disk_table {
            return locked(table).level_of(key);
        }
        if let Some(shard) = self.recalled.get(&shard_number) {
            return Ok(shard.distance(key));
        }
        let would_stay = self.recall_memory == self.bytes_to_keep_all_recalled();
        if !would_stay && !self.is_missed_again(shard_number) {
            for distance in 0..self.log.len() {
                if self.scan(key, distance)? {
                    return Ok(Some(distance));
                }
            }
            return Ok(None);
        }
        let shard = Arc::new(self.recall(shard_number, 0..self.log.len(), 0)?);
        if self.recalled.len() as u64 * shard.bytes() > self.recall_memory {
            self.recalled.clear();
        }
        self.recalled.insert(shard_number, shard.clone());
        Ok(shard.distance(key))
    }

    /// Whether a hashed key has this distance. An isolated query reads at most one chunk.
    pub(crate) fn is_at(&self, key: &[u64], distance: u32) -> Result<bool> {
        let shard_number = shard_of(key);
        if distance >= self.log.len() {
            return Ok(false);
        }
        if self.holds_from(0)
            || self.disk_table.is_some()
            || self.recalled.contains_key(&shard_number)
            || self.is_missed_again(shard_number)
        {
            return Ok(self.distance(key)? == Some(distance));
        }
        self.scan(key, distance)
    }

    /// Whether a level of the log has a hashed key.
    fn scan(&self, key: &[u64], distance: u32) -> Result<bool> {
        let keys = self.log.read(self.log.chunk_with(distance, shard_of(key)))?;
        if self.words == 1 {
            return Ok(keys.contains(&key[0]));
        }
        Ok(keys.chunks_exact(self.words).any(|other| other[0] == key[0] && other == key))
    }

    /// Into how many lists [`each_in`](Self::each_in) splits the keys.
    pub(crate) fn lists(&self) -> usize {
        SHARDS
    }

    /// Visits the hashed keys of a list, each with its distance.
    pub(crate) fn each_in(&self, list: usize, mut visit: impl FnMut(&[u64], u32)) -> Result<()> {
        if self.holds_from(0) {
            self.shards[list].each(list, |key, distance| {
                if distance < self.log.len() {
                    visit(key, distance);
                }
            });
            return Ok(());
        }
        for distance in 0..self.log.len() {
            // The small levels of a deep search are spread over the lists.
            let Some(chunk) = self.log.chunks(distance).get((list + distance as usize) % SHARDS)
            else {
                continue;
            };
            self.log.read(chunk)?.chunks_exact(self.words).for_each(|key| visit(key, distance));
        }
        Ok(())
    }
}
