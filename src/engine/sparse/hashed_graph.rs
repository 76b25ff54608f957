//! A [`KeyGraph`] that takes and returns hashed keys, the form in which the levels store them.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use itertools::Itertools;

use super::key_graph::KeyGraph;
use crate::definition::Cost;
use crate::graph::Key;
use crate::storage::{Chunk, Log, Shard, hash_keys, unhash_keys};
use crate::support::error::Result;
use crate::support::sync::locked;

/// About how many words of predecessors one task generates.
const TASK_WORDS: usize = 1 << 13;

/// Tells whether a search may enter the states of a key.
pub(crate) type Admits<'a> = &'a (dyn Fn(&[u64]) -> Result<bool> + Sync);

/// Hashed keys, from which the moves of one cost are to be played backwards.
pub(super) struct Task {
    keys: Vec<u64>,
    cost: Cost,
}

/// The tasks of a round, which any number of threads take at once. No lock is held while a chunk is
/// read, checked or copied.
pub(super) struct Tasks<'l> {
    log: &'l Log,
    chunks: Vec<(&'l Chunk, Cost)>,
    next_chunk: AtomicUsize,
    /// The tasks that are left of the chunks that have been read.
    waiting: Mutex<Vec<Task>>,
    task_words: usize,
}

impl Tasks<'_> {
    /// Takes a task. `None` may only mean that another thread is still reading the last chunk.
    pub(super) fn take(&self) -> Result<Option<Task>> {
        loop {
            if let Some(task) = locked(&self.waiting).pop() {
                return Ok(Some(task));
            }
            let Some(&(chunk, cost)) = self.chunks.get(self.next_chunk.fetch_add(1, Relaxed))
            else {
                return Ok(None);
            };
            let keys = self.log.read(chunk)?;
            let mut tasks = keys
                .chunks(self.task_words)
                .map(|keys| Task { keys: keys.to_vec(), cost })
                .collect_vec();
            if let Some(own) = tasks.pop() {
                locked(&self.waiting).append(&mut tasks);
                return Ok(Some(own));
            }
        }
    }

    /// Takes tasks until none is left for this thread.
    pub(super) fn iter(&self) -> impl Iterator<Item = Result<Task>> {
        std::iter::from_fn(|| self.take().transpose())
    }

    /// Whether all tasks have been taken. No thread may be taking one meanwhile.
    pub(super) fn are_taken(&self) -> bool {
        self.next_chunk.load(Relaxed) >= self.chunks.len() && locked(&self.waiting).is_empty()
    }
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
    pub(super) fn tasks<'l>(&self, log: &'l Log, sources: &[(u32, Cost)]) -> Tasks<'l> {
        let words = self.keys.words();
        let chunks_of =
            |&(round, cost): &(u32, Cost)| log.chunks(round).iter().map(move |chunk| (chunk, cost));
        Tasks {
            log,
            chunks: sources.iter().flat_map(chunks_of).collect(),
            next_chunk: AtomicUsize::new(0),
            waiting: Mutex::default(),
            task_words: (TASK_WORDS / self.moves / words).max(1) * words,
        }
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
