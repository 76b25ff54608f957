//! Partitioning the predecessors of a frontier by shard, a batch at a time.
//!
//! A *batch* is the predecessors that are generated before duplicates are removed. Each thread
//! keeps its part of the batch in a [`ThreadBuffer`].

use std::sync::Mutex;

use rayon::prelude::*;

use super::hashed_graph::{HashedGraph, Task};
use crate::search::Monitor;
use crate::storage::ThreadBuffer;
use crate::support::error::Result;
use crate::support::sync::locked;

/// A frontier is *small* if it has at most about this many predecessors. One thread then
/// deduplicates them one by one, and touches only their shards.
pub(super) const SMALL_FRONTIER_MOVES: u64 = 1 << 13;

/// The outcome of partitioning one batch.
#[derive(Default)]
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
        tasks: &mut (impl Iterator<Item = Result<Task>> + Send),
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
        let tasks = Mutex::new(tasks);
        let batches = self.buffers.par_iter_mut().with_max_len(1).map(|buffers| {
            buffers.clear();
            let mut batch = Batch::default();
            while batch.words <= share {
                monitor.check_cancelled()?;
                let Some(task) = locked(&tasks).next() else {
                    return Ok(Batch { is_last: true, ..batch });
                };
                let before = graph.predecessors(task?)?;
                buffers.add(&before);
                batch.words += before.len() as u64;
            }
            Ok(batch)
        });
        batches.try_reduce(Batch::default, |one, other| {
            Ok(Batch { words: one.words + other.words, is_last: one.is_last || other.is_last })
        })
    }

    pub(super) fn buffers(&self, shard_number: usize) -> impl Iterator<Item = &[u64]> {
        self.buffers.iter().flat_map(move |buffers| buffers.of(shard_number))
    }
}
