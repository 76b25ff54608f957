//! Making a level against shards that stay in memory from one level to the next.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::keyed::{BUFFER_SHARE, KeyedEngine, LEAST_BATCH, Made};
use super::partition::SMALL_FRONTIER_MOVES;
use crate::search::Monitor;
use crate::storage::{KeyedLevels, SHARDS, hash_keys, shard_of};
use crate::support::error::Result;
use crate::support::memory::hand_back_freed;

/// A batch has one word for every this many bytes of the shards, so that each cache line of a shard
/// serves several keys once it is loaded.
const BYTES_PER_WORD_OF_A_BATCH: u64 = 16;

impl KeyedEngine<'_> {
    /// Makes a round against the held shards. Returns `None` if they outgrow their memory.
    pub(super) fn make_held(&mut self, round: u32, monitor: &dyn Monitor) -> Result<Option<Made>> {
        let graph = self.settings.graph.clone();
        let made = if round == 0 {
            let mut goals = std::mem::take(&mut self.settings.goals);
            hash_keys(&mut goals, self.levels.words);
            Some(self.deduplicate_one_by_one(&goals, 0)?)
        } else if self.shard_bytes >= self.room() {
            None
        } else if self.has_small_frontier() {
            let mut before = Vec::new();
            for task in graph.tasks(&self.levels.log, &self.sources).iter() {
                before.append(&mut graph.predecessors(task?)?);
            }
            Some(self.deduplicate_one_by_one(&before, round)?)
        } else {
            self.deduplicate_held_shards(round, monitor)?
        };
        // Progress is reported only now, since a level that does not fit may be made again.
        monitor.advance(made.as_ref().map_or(0, |made| made.states));
        Ok(made)
    }

    fn has_small_frontier(&self) -> bool {
        let words = self.levels.words as u64;
        let most = (SMALL_FRONTIER_MOVES * words).min(self.batch_words(u64::MAX, BUFFER_SHARE));
        let limit = self.settings.small_frontier_limit.map(|keys| keys.saturating_mul(words));
        self.frontier_words() <= limit.unwrap_or(most / self.settings.graph.moves as u64)
    }

    fn deduplicate_one_by_one(&mut self, keys: &[u64], round: u32) -> Result<Made> {
        let mut new = Vec::new();
        for key in keys.chunks_exact(self.levels.words) {
            let shard = &mut self.levels.shards[shard_of(key)];
            self.shard_bytes -= shard.bytes();
            self.settings.graph.deduplicate(shard, key, round, &mut new)?;
            self.shard_bytes += shard.bytes();
        }
        let states = self.settings.graph.count_states(&new);
        Ok(Made { chunks: self.levels.chunks_of_keys(new)?, states })
    }

    fn deduplicate_held_shards(
        &mut self,
        round: u32,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let room = self.room();
        let words = self.batch_words(
            (self.shard_bytes / BYTES_PER_WORD_OF_A_BATCH).max(LEAST_BATCH),
            BUFFER_SHARE,
        );
        let graph = self.settings.graph.clone();
        let KeyedLevels { log, shards, .. } = &mut self.levels;
        let tasks = graph.tasks(log, &self.sources);
        let mut by_shard = vec![Vec::new(); SHARDS];
        let taken = AtomicU64::new(self.shard_bytes);
        let mut is_last = false;
        while !is_last && taken.load(Relaxed) <= room {
            is_last = self.partitioner.batch(words, &graph, &tasks, monitor)?.is_last;
            let pairs = shards.par_iter_mut().zip(&mut by_shard).enumerate();
            pairs.try_for_each(|(shard_number, (shard, new))| -> Result<()> {
                let before = shard.bytes() + 8 * new.capacity() as u64;
                for keys in self
                    .partitioner
                    .buffers(shard_number)
                    .take_while(|_| taken.load(Relaxed) <= room)
                {
                    graph.deduplicate(shard, keys, round, new)?;
                }
                taken.fetch_add(shard.bytes() + 8 * new.capacity() as u64 - before, Relaxed);
                Ok(())
            })?;
            // Shards grow in step, so the allocator cannot reuse the smaller tables that they free.
            if taken.load(Relaxed) > room / 2 {
                hand_back_freed();
            }
        }
        drop(tasks);
        self.shard_bytes = self.levels.shard_bytes();
        if taken.into_inner() > room {
            return Ok(None);
        }
        let states = by_shard.par_iter().map(|keys| graph.count_states(keys)).sum();
        Ok(Some(Made { chunks: self.levels.chunks_of_shards(by_shard)?, states }))
    }
}
