//! A [`KeyGraph`] that takes and returns hashed keys, the form in which the levels store them.

use std::sync::Arc;

use itertools::Itertools;

use super::key_graph::KeyGraph;
use crate::definition::Cost;
use crate::graph::Key;
use crate::storage::{Log, Shard, hash_keys, unhash_keys};
use crate::support::error::Result;

/// About how many words of predecessors one task generates.
const TASK_WORDS: usize = 1 << 13;

/// Tells whether a search may enter the states of a key.
pub(crate) type Admits<'a> = &'a (dyn Fn(&[u64]) -> Result<bool> + Sync);

/// Hashed keys, from which the moves of one cost are to be played backwards.
pub(super) struct Task {
    keys: Vec<u64>,
    cost: Cost,
}

#[derive(Clone)]
pub(crate) struct HashedGraph<'a> {
    pub(crate) keys: Arc<dyn KeyGraph + 'a>,
    /// The test for keys that the search may enter. `None` admits every key.
    pub(crate) admits: Option<Admits<'a>>,
    /// About how many moves a state has at one cost, and at least 1.
    pub(crate) moves: usize,
}

impl HashedGraph<'_> {
    /// Splits the `sources`, each a round with a move cost, into tasks that fit the CPU cache.
    pub(super) fn tasks<'l>(
        &self,
        log: &'l Log,
        sources: &'l [(u32, Cost)],
    ) -> impl Iterator<Item = Result<Task>> + Send + use<'l> {
        let words = self.keys.words();
        let length = (TASK_WORDS / self.moves / words).max(1) * words;
        sources.iter().flat_map(move |&(round, cost)| {
            log.chunks(round).iter().flat_map(move |chunk| match log.read(chunk) {
                Ok(keys) => {
                    keys.chunks(length).map(|keys| Ok(Task { keys: keys.to_vec(), cost })).collect()
                }
                Err(error) => vec![Err(error)],
            })
        })
    }

    pub(super) fn predecessors(&self, Task { mut keys, cost }: Task) -> Result<Vec<u64>> {
        let words = self.keys.words();
        unhash_keys(&mut keys, words);
        let mut before = Vec::with_capacity((keys.len() * self.moves).min(TASK_WORDS));
        self.keys.predecessors(&keys, cost, &mut before)?;
        hash_keys(&mut before, words);
        Ok(before)
    }

    /// Adds the keys that are new and admitted to the shard, and to `new`.
    pub(super) fn deduplicate(
        &self,
        shard: &mut Shard,
        keys: &[u64],
        distance: u32,
        new: &mut Vec<u64>,
    ) -> Result<()> {
        let Some(admits) = self.admits else {
            shard.deduplicate(keys, distance, new);
            return Ok(());
        };
        let words = self.keys.words();
        // `admits` is slow, and a key may occur many times, so ask once for each unknown key.
        let unknown = keys.chunks_exact(words).filter(|key| shard.distance(key).is_none());
        for key in unknown.sorted_unstable().dedup() {
            let mut plain = Key::from_slice(key);
            unhash_keys(&mut plain, words);
            if admits(&plain)? {
                shard.deduplicate(key, distance, new);
            }
        }
        Ok(())
    }

    /// The number of states that the keys stand for.
    pub(super) fn count_states(&self, keys: &[u64]) -> u64 {
        if !self.keys.has_orbits() {
            return (keys.len() / self.keys.words()) as u64;
        }
        let mut plain = keys.to_vec();
        unhash_keys(&mut plain, self.keys.words());
        self.keys.count_states(&plain)
    }
}
