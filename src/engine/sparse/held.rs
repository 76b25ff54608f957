//! Making a level against shards that stay in memory from one level to the next.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::keyed::{KeyedEngine, LEAST_PASS, Made, PILE_SHARE};
use super::partition::THIN;
use crate::search::Monitor;
use crate::storage::{BUCKETS, KeyedLevels, bucket_of, hash_keys};
use crate::support::error::Result;
use crate::support::memory::hand_back_freed;

/// A pass deals a word for each so many bytes of the shards, so that a line of them serves several
/// keys while it is in the cache.
const BYTES_PER_WORD_DEALT: u64 = 16;

impl KeyedEngine<'_> {
    /// `None` if the shards outgrow their room.
    pub(super) fn make_held(&mut self, round: u32, monitor: &dyn Monitor) -> Result<Option<Made>> {
        let graph = self.settings.graph.clone();
        let made = if round == 0 {
            let mut goals = std::mem::take(&mut self.settings.goals);
            hash_keys(&mut goals, self.levels.words);
            Some(self.settle_one_by_one(&goals, 0)?)
        } else if self.shard_bytes >= self.room() {
            None
        } else if self.is_thin() {
            let mut before = Vec::new();
            for task in graph.tasks(&self.levels.log, &self.sources) {
                before.append(&mut graph.predecessors(task?)?);
            }
            Some(self.settle_one_by_one(&before, round)?)
        } else {
            self.settle_held_buckets(round, monitor)?
        };
        // Only now, since a level that does not fit may be made again.
        monitor.advance(made.as_ref().map_or(0, |made| made.states));
        Ok(made)
    }

    fn is_thin(&self) -> bool {
        let words = self.levels.words as u64;
        let dealt = (THIN * words).min(self.pass_words(u64::MAX, PILE_SHARE));
        let limit = self.settings.thin_limit.map(|keys| keys.saturating_mul(words));
        self.frontier_words() <= limit.unwrap_or(dealt / self.settings.graph.moves as u64)
    }

    fn settle_one_by_one(&mut self, keys: &[u64], round: u32) -> Result<Made> {
        let mut new = Vec::new();
        for key in keys.chunks_exact(self.levels.words) {
            let shard = &mut self.levels.shards[bucket_of(key)];
            self.shard_bytes -= shard.bytes();
            self.settings.graph.settle(shard, key, round, &mut new)?;
            self.shard_bytes += shard.bytes();
        }
        let states = self.settings.graph.count_states(&new);
        Ok(Made { chunks: self.levels.chunks_of_keys(new)?, states })
    }

    fn settle_held_buckets(&mut self, round: u32, monitor: &dyn Monitor) -> Result<Option<Made>> {
        let room = self.room();
        let words =
            self.pass_words((self.shard_bytes / BYTES_PER_WORD_DEALT).max(LEAST_PASS), PILE_SHARE);
        let graph = self.settings.graph.clone();
        let KeyedLevels { log, shards, .. } = &mut self.levels;
        let mut tasks = graph.tasks(log, &self.sources);
        let mut buckets = vec![Vec::new(); BUCKETS];
        let taken = AtomicU64::new(self.shard_bytes);
        let mut is_last = false;
        while !is_last && taken.load(Relaxed) <= room {
            is_last = self.dealer.pass(words, &graph, &mut tasks, monitor)?.is_last;
            let pairs = shards.par_iter_mut().zip(&mut buckets).enumerate();
            pairs.try_for_each(|(bucket, (shard, new))| -> Result<()> {
                let before = shard.bytes() + 8 * new.capacity() as u64;
                for keys in self.dealer.piles(bucket).take_while(|_| taken.load(Relaxed) <= room) {
                    graph.settle(shard, keys, round, new)?;
                }
                taken.fetch_add(shard.bytes() + 8 * new.capacity() as u64 - before, Relaxed);
                Ok(())
            })?;
            // Shards grow in step, so the allocator has no use for the tables that they have left.
            if taken.load(Relaxed) > room / 2 {
                hand_back_freed();
            }
        }
        drop(tasks);
        self.shard_bytes = self.levels.shard_bytes();
        if taken.into_inner() > room {
            return Ok(None);
        }
        let states = buckets.par_iter().map(|keys| graph.count_states(keys)).sum();
        Ok(Some(Made { chunks: self.levels.chunks_of_buckets(buckets)?, states }))
    }
}
