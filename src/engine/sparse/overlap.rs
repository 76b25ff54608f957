//! Finding the keys that the two halves of a bidirectional search have in common.
//!
//! Both searches must run in memory and look back at all levels, so their shards have every key.

use rayon::prelude::*;

use super::keyed::KeyedEngine;
use super::partition::Partitioner;
use crate::graph::Key;
use crate::search::{Monitor, SourceLevel};
use crate::storage::{hash_keys, shard_of, unhash_keys};
use crate::support::error::Result;

/// One thread scans up to this many words in less time than it takes to wake the others.
const FEW_WORDS: u64 = 1 << 12;

/// The keys on the shortest paths found so far between the goals of two searches.
#[derive(Default)]
pub(crate) struct Overlap {
    /// The length of the shortest paths, or `None` if no path has been found.
    pub(crate) total: Option<u32>,
    /// The keys where the searches meet. Each of the shortest paths passes through one of them.
    pub(crate) keys: Vec<Key>,
}

impl Overlap {
    fn add(&mut self, key: &[u64], total: u32) {
        if self.total.is_none_or(|least| total < least) {
            self.total = Some(total);
            self.keys.clear();
        }
        if self.total == Some(total) {
            self.keys.push(Key::from_slice(key));
        }
    }

    pub(crate) fn joined(mut self, other: Self) -> Self {
        if let Some(total) = other.total {
            other.keys.iter().for_each(|key| self.add(key, total));
        }
        self
    }
}

/// Returns the remaining distance from a hashed key to the other end, if it is known.
type Onward<'a> = &'a (dyn Fn(&[u64]) -> Option<u32> + Sync);

impl KeyedEngine<'_> {
    /// The memory that the engine holds between levels.
    pub(crate) fn bytes(&self) -> u64 {
        self.levels.log.bytes() + self.shard_bytes
    }

    /// Sets the memory limit for the next level. The limit includes what the engine already holds.
    pub(crate) fn set_memory(&mut self, bytes: u64) {
        self.settings.memory = bytes;
    }

    /// Frees the thread buffers, which are needed only while a level is made.
    pub(crate) fn rest(&mut self) {
        self.partitioner = Partitioner::default();
    }

    pub(crate) fn distance(&self, key: &[u64]) -> Option<u32> {
        let mut hashed = Key::from_slice(key);
        hash_keys(&mut hashed, self.levels.words);
        self.distance_of_hashed(&hashed)
    }

    #[inline]
    fn distance_of_hashed(&self, key: &[u64]) -> Option<u32> {
        self.rounds.distance(self.levels.shards[shard_of(key)].distance(key)?)
    }

    /// The keys of the level at `distance` that lie on the shortest paths into the `other` search.
    pub(crate) fn overlap(&self, distance: u32, other: &Self) -> Result<Overlap> {
        self.overlap_by(distance, &|key| other.distance_of_hashed(key))
    }

    /// The keys of the level at `distance` that pass `test`.
    pub(crate) fn keys_that_pass(
        &self,
        distance: u32,
        test: impl Fn(&[u64]) -> bool + Sync,
    ) -> Result<Overlap> {
        self.overlap_by(distance, &|hashed| {
            let mut key = Key::from_slice(hashed);
            unhash_keys(&mut key, self.levels.words);
            test(&key).then_some(0)
        })
    }

    fn overlap_by(&self, distance: u32, onward: Onward<'_>) -> Result<Overlap> {
        let log = &self.levels.log;
        let rounds = self.rounds.at(distance);
        let is_few = log.words_from(rounds.start) <= FEW_WORDS;
        let chunks: Vec<_> = rounds.flat_map(|round| log.chunks(round)).collect();
        let parts = chunks.into_par_iter().with_min_len(if is_few { usize::MAX } else { 1 });
        parts
            .map(|chunk| Ok(self.overlap_of(&log.read(chunk)?, distance, onward)))
            .try_reduce(Overlap::default, |one, other| Ok(one.joined(other)))
    }

    /// The overlap of `other` with the keys one move beyond `sources`, which are not stored.
    pub(crate) fn overlap_after(
        &self,
        sources: &[SourceLevel],
        other: &Self,
        monitor: &dyn Monitor,
    ) -> Result<Overlap> {
        let graph = &self.settings.graph;
        let mut overlap = Overlap::default();
        for &source in sources {
            let rounds = self.rounds.of_sources(&[source]);
            let tasks = graph.tasks(&self.levels.log, &rounds);
            let threads = (0..rayon::current_num_threads()).into_par_iter();
            let parts = threads.flat_map_iter(|_| tasks.iter()).map(|task| -> Result<Overlap> {
                monitor.check_cancelled()?;
                let keys = graph.predecessors(task?)?;
                monitor.advance((keys.len() / self.levels.words) as u64);
                let distance = source.distance + source.cost;
                Ok(self.overlap_of(&keys, distance, &|key| other.distance_of_hashed(key)))
            });
            overlap = overlap
                .joined(parts.try_reduce(Overlap::default, |one, other| Ok(one.joined(other)))?);
        }
        Ok(overlap)
    }

    /// The overlap of some hashed keys, all of which this search reaches at `distance`.
    fn overlap_of(&self, keys: &[u64], distance: u32, onward: Onward<'_>) -> Overlap {
        let mut overlap = Overlap::default();
        for hashed in keys.chunks_exact(self.levels.words) {
            if let Some(rest) = onward(hashed) {
                let mut key = Key::from_slice(hashed);
                unhash_keys(&mut key, self.levels.words);
                overlap.add(&key, distance + rest);
            }
        }
        overlap
    }
}
