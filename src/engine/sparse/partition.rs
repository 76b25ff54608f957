//! Partitioning the predecessors of a frontier by shard, a batch at a time.
//!
//! A *batch* is the predecessors that are generated before duplicates are removed. Each thread
//! keeps its part of the batch in a [`ThreadBuffer`].

use rayon::prelude::*;

use super::hashed_graph::{HashedGraph, Tasks};
use crate::search::Monitor;
use crate::storage::ThreadBuffer;
use crate::support::error::Result;

/// A frontier is *small* if it has at most about this many predecessors. One thread then
/// deduplicates them one by one, and touches only their shards.
pub(super) const SMALL_FRONTIER_MOVES: u64 = 1 << 13;

/// The outcome of partitioning one batch.
pub(super) struct Batch {
    pub(super) words: u64,
    /// Whether no task is left.
    pub(super) is_last: bool,
}

/// The buffers of all threads, which together hold one batch.
#[derive(Default)]
pub(super) struct Partitioner {
    buffers: Vec<ThreadBuffer>,
    /// How many words the buffers have room for in all.
    room: u64,
}

impl Partitioner {
    /// Refills the buffers with about `words` words of predecessors, or all that `tasks` have left.
    pub(super) fn batch(
        &mut self,
        words: u64,
        graph: &HashedGraph<'_>,
        tasks: &Tasks<'_>,
        monitor: &dyn Monitor,
    ) -> Result<Batch> {
        let threads = rayon::current_num_threads();
        if self.room < words {
            self.buffers.clear();
            for _ in 0..threads {
                self.buffers.push(ThreadBuffer::new(words as usize / threads, graph.keys.words())?);
            }
            self.room = words;
        }
        let share = self.room / threads as u64;
        let parts = self.buffers.par_iter_mut().with_max_len(1).map(|buffers| {
            buffers.clear();
            let mut words = 0;
            while words <= share
                && let Some(task) = tasks.take()?
            {
                monitor.check_cancelled()?;
                let before = graph.predecessors(task)?;
                buffers.add(&before);
                words += before.len() as u64;
            }
            Ok(words)
        });
        Ok(Batch { words: parts.sum::<Result<u64>>()?, is_last: tasks.are_taken() })
    }

    pub(super) fn buffers(&self, shard_number: usize) -> impl Iterator<Item = &[u64]> {
        self.buffers.iter().flat_map(move |buffers| buffers.of(shard_number))
    }
}
