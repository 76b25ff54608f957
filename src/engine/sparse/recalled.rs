//! Making a level against *recalled* shards. Each is rebuilt from the log, used once while it is in
//! the CPU cache, and dropped.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::keyed::{BUFFER_SHARE, KeyedEngine, LEAST_BATCH, Lookback, Made};
use crate::search::Monitor;
use crate::storage::{CheckpointStore, Chunk, DiskTable, Overflow, SHARDS, chunks_for};
use crate::support::error::Result;
use crate::support::sync::locked;

/// Each batch rebuilds every shard, so a batch has this many times the words of the shards.
const BATCH_PER_WORD: u64 = 2;
/// With the levels on disk, thread buffers get a larger share of the memory. A batch of
/// `DISK_BATCH` times the frontier usually covers the whole level.
const DISK_BUFFER_SHARE: u64 = 3;
const DISK_BATCH: u64 = 16;
/// A shard is sized for a level of this many times the frontier, and grows if it needs more.
const EXPECTED_GROWTH: usize = 4;
/// Work on disk is counted in words that are read in order. Reading one chunk takes about this much
/// beside its words, and looking one key up in the [`DiskTable`] takes this much.
const WORK_OF_A_READ: u64 = 128;
const WORK_OF_A_LOOK_UP: u64 = 256;

impl KeyedEngine<'_> {
    /// Makes a round in memory. Each batch is deduplicated against the `earlier` rounds and the
    /// batches before it. Returns `None` if the round does not fit.
    pub(super) fn make_recalled(
        &mut self,
        earlier: Range<u32>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let graph = self.settings.graph.clone();
        let room = self.room();
        let recalled = self.levels.log.words_from(earlier.start) + self.frontier_words();
        let words = self.batch_words((BATCH_PER_WORD * recalled).max(LEAST_BATCH), BUFFER_SHARE);
        let tasks = graph.tasks(&self.levels.log, &self.sources);
        let mut by_shard = vec![Vec::new(); SHARDS];
        let taken = AtomicU64::new(0);
        let mut states = 0;
        let mut is_last = false;
        while !is_last {
            is_last = self.partitioner.batch(words, &graph, &tasks, monitor)?.is_last;
            let found = by_shard.par_iter_mut().enumerate().map(|(shard_number, known)| {
                if taken.load(Relaxed) > room {
                    return Ok(0);
                }
                let new = self.new_in_shard(shard_number, &earlier, known, None)?;
                taken.fetch_add(8 * new.len() as u64, Relaxed);
                known.reserve_exact(new.len());
                known.extend_from_slice(&new);
                Ok(graph.count_states(&new))
            });
            let found: u64 = found.sum::<Result<u64>>()?;
            if taken.load(Relaxed) > room {
                return Ok(None);
            }
            monitor.advance(found);
            states += found;
        }
        Ok(Some(Made { chunks: self.levels.chunks_of_shards(by_shard)?, states }))
    }

    /// Makes a round on disk. All predecessors are partitioned first, so that each shard is
    /// recalled only once and its new keys are written straight away.
    pub(super) fn make_recalled_on_disk(
        &mut self,
        mut earlier: Range<u32>,
        store: &CheckpointStore,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let uses_table = self.prepare_disk_table(&earlier, store)?;
        if uses_table {
            earlier.start = earlier.end;
        }
        let threads = rayon::current_num_threads() as u64;
        if threads * self.levels.bytes_to_recall(earlier.start) > self.room() / 2 {
            return Ok(None);
        }
        let graph = self.settings.graph.clone();
        let words = self
            .batch_words((DISK_BATCH * self.frontier_words()).max(LEAST_BATCH), DISK_BUFFER_SHARE);
        let tasks = graph.tasks(&self.levels.log, &self.sources);
        let mut overflow = Overflow::new(store.folder())?;
        let mut generated = 0;
        loop {
            let batch = self.partitioner.batch(words, &graph, &tasks, monitor)?;
            generated += batch.words;
            if batch.is_last {
                break;
            }
            overflow.add(|shard_number| self.partitioner.buffers(shard_number))?;
        }

        let count = chunks_for(generated / 2);
        let chunks = (0..count).into_par_iter().map(|chunk| {
            monitor.check_cancelled()?;
            let mut new = Vec::new();
            for shard_number in chunk * SHARDS / count..(chunk + 1) * SHARDS / count {
                new.append(&mut self.new_in_shard(shard_number, &earlier, &[], Some(&overflow))?);
            }
            if let Some(table) = self.levels.disk_table.as_ref().filter(|_| uses_table) {
                new = locked(table).add_new(&new, earlier.end)?;
            }
            let states = graph.count_states(&new);
            monitor.advance(states);
            Ok((self.levels.log.chunk(new)?, states))
        });
        let (chunks, states): (Vec<Chunk>, Vec<u64>) = chunks.collect::<Result<_>>()?;
        if let Some(table) = self.levels.disk_table.as_ref().filter(|_| uses_table) {
            // A level without states is not added to the log.
            locked(table).levels += u32::from(states.iter().any(|&count| count > 0));
        }
        Ok(Some(Made { chunks, states: states.iter().sum() }))
    }

    /// Returns whether the next level is to be checked against the table on disk, in place of the
    /// `earlier` levels. The table is made or updated only once reading those levels has wasted as
    /// much work as the update takes. So the few small levels that end a wide search do without it.
    fn prepare_disk_table(
        &mut self,
        earlier: &Range<u32>,
        store: &CheckpointStore,
    ) -> Result<bool> {
        let log = &self.levels.log;
        let words = self.levels.words as u64;
        let reads = (earlier.len() * SHARDS) as u64;
        let reading = log.words_from(earlier.start) + WORK_OF_A_READ * reads;
        let look_ups = self.frontier_words() / words * self.settings.graph.moves as u64;
        let saved = reading.saturating_sub(WORK_OF_A_LOOK_UP * look_ups);
        self.wasted_reading += saved;
        let known = self.levels.disk_table.as_ref().map_or(0, |table| locked(table).levels);
        let is_worth_it = self.wasted_reading >= WORK_OF_A_LOOK_UP * log.words_from(known) / words;
        if self.settings.lookback != Lookback::All || saved == 0 || !is_worth_it {
            return Ok(false);
        }
        self.wasted_reading = 0;
        let table = match self.levels.disk_table.take() {
            Some(table) => table,
            None => Mutex::new(DiskTable::new(store.folder(), self.levels.words, self.room() / 4)?),
        };
        locked(self.levels.disk_table.insert(table)).catch_up(&self.levels.log)?;
        Ok(true)
    }

    /// The keys partitioned to a shard that are neither `known` nor in the `earlier` levels.
    fn new_in_shard(
        &self,
        shard_number: usize,
        earlier: &Range<u32>,
        known: &[u64],
        overflow: Option<&Overflow>,
    ) -> Result<Vec<u64>> {
        let mut new = Vec::new();
        let buffered: usize = self.partitioner.buffers(shard_number).map(<[_]>::len).sum();
        let overflowed = overflow.map_or(0, |overflow| overflow.words() as usize / SHARDS);
        if buffered == 0 && overflow.is_none_or(|overflow| overflow.words() == 0) {
            return Ok(new);
        }
        let expected = (buffered + overflowed)
            .min(EXPECTED_GROWTH * self.frontier_words().div_ceil(SHARDS as u64) as usize);
        let more = (2 * known.len() + expected) / self.levels.words;
        let mut shard = self.levels.recall(shard_number, earlier.clone(), more)?;
        // Known keys go into the shard, but are not new again.
        shard.deduplicate(known, earlier.end, &mut new);
        new.clear();
        for keys in overflow.into_iter().flat_map(|overflow| overflow.lists(shard_number)) {
            self.settings.graph.deduplicate(&mut shard, &keys?, earlier.end, &mut new)?;
        }
        for keys in self.partitioner.buffers(shard_number) {
            self.settings.graph.deduplicate(&mut shard, keys, earlier.end, &mut new)?;
        }
        Ok(new)
    }
}
