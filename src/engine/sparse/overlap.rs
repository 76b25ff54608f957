//! What the levels of one search have in common with those of another, over the same keys.
//!
//! Both must look back at all levels, in memory, so that their shards have every key.

use rayon::prelude::*;

use super::keyed::KeyedEngine;
use super::partition::Partitioner;
use crate::graph::Key;
use crate::search::{Monitor, SourceLevel};
use crate::storage::{hash_keys, shard_of, unhash_keys};
use crate::support::error::Result;

/// So many words are gone through sooner than the threads wake.
const FEW_WORDS: u64 = 1 << 12;

/// The keys on the shortest ways that have been found between the goals of two searches.
#[derive(Default)]
pub(crate) struct Overlap {
    /// The length of those ways, if there are any.
    pub(crate) total: Option<u32>,
    /// A list of keys. Each of those ways has one of them.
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

/// Tells how much farther it is from a hashed key, if that is known.
type Onward<'a> = &'a (dyn Fn(&[u64]) -> Option<u32> + Sync);

impl KeyedEngine<'_> {
    /// The memory that it holds between levels.
    pub(crate) fn bytes(&self) -> u64 {
        self.levels.log.bytes() + self.shard_bytes
    }

    /// Gives the next level this much memory, with all that it holds.
    pub(crate) fn set_memory(&mut self, bytes: u64) {
        self.settings.memory = bytes;
    }

    /// Frees what only the making of a level needs.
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

    /// The keys of the level at `distance` that the other search has.
    pub(crate) fn overlap(&self, distance: u32, other: &Self) -> Result<Overlap> {
        self.overlap_by(distance, &|key| other.distance_of_hashed(key))
    }

    /// The keys of that level that pass a test.
    pub(crate) fn those_that(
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

    /// The keys of the other search that are one move on from these sources. None is stored.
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
            let tasks = graph.tasks(&self.levels.log, &rounds).par_bridge();
            let parts = tasks.map(|task| -> Result<Overlap> {
                monitor.check_cancelled()?;
                let keys = graph.predecessors(task?)?;
                monitor.advance((keys.len() / self.levels.words) as u64);
                let distance = source.distance + u32::from(source.cost);
                Ok(self.overlap_of(&keys, distance, &|key| other.distance_of_hashed(key)))
            });
            overlap = overlap
                .joined(parts.try_reduce(Overlap::default, |one, other| Ok(one.joined(other)))?);
        }
        Ok(overlap)
    }

    /// That of some hashed keys, each of which it takes this distance to reach.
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
