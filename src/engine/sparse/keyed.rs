//! Making levels of keys.
//!
//! A bucket is settled against a shard of every earlier level that could have its keys. Where those
//! are few and large, or memory is short, each shard is *recalled* from the log for that moment, and
//! never leaves the cache. Otherwise the shards are *held* from one level to the next.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::deal::{Pass, THIN, deal};
use super::hashed_graph::HashedGraph;
use crate::engine::traits::{Expand, Expanded, Monitor, NextLevel};
use crate::index::{Key, Space};
use crate::puzzle::Puzzle;
use crate::storage::{
    BUCKETS, CheckpointStore, Chunk, KeyPiles, KeyedLevels, Log, Overflow, Shard, bucket_of,
    chunks_for, hash_keys,
};
use crate::support::error::Result;
use crate::support::memory::{MIB, hand_back_freed};

/// A frontier of this many words is large: it costs more than a shard for each bucket does.
const LARGE: u64 = 1 << 15;
/// A pass reads every shard, so it deals this many times their words, and may deal the second
/// number in any case.
const DEALT_PER_WORD: u64 = 2;
const LEAST_PASS: u64 = 1 << 22;
/// Piles get one part in this many of the memory. As much again is left for the gaps between lists.
const PILE_SHARE: u64 = 8;
/// On disk no level needs the memory, so they get more. A pass that deals this many times the
/// frontier is mostly the only one.
const DISK_PILE_SHARE: u64 = 3;
const DISK_PASS: u64 = 16;
/// Shards forget what they no longer need once that is this many times what they do.
const STALE: u64 = 16;

/// The memory to allow for each node, with its share of the piles.
pub(crate) fn keyed_bytes_per_node(words: usize, lookback: Lookback) -> u64 {
    let listed = 8 * words as u64;
    let kept =
        if lookback == Lookback::All { Shard::bytes_per_key(words) + listed } else { listed };
    kept * 3 / 2
}

/// Which earlier levels can have the predecessors of the last one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookback {
    /// Every move changes some count by the same amount.
    None,
    /// Every move can be undone.
    TwoLevels,
    All,
}

impl Lookback {
    pub(crate) fn of<'p, P: Puzzle + 'p>(space: &Space<'p, P>) -> Self {
        if space.is_graded() {
            Self::None
        } else if space.is_reversible() {
            Self::TwoLevels
        } else {
            Self::All
        }
    }

    /// Those levels, for the one at `distance`.
    fn before(self, distance: u32) -> Range<u32> {
        match self {
            Self::None => distance..distance,
            Self::TwoLevels => distance.saturating_sub(2)..distance,
            Self::All => 0..distance,
        }
    }
}

/// How checkpoints of formats 1 and 2 store a node.
pub(crate) struct EarlierKeys<'a> {
    pub(crate) words: usize,
    /// Gives the key of such a node.
    pub(crate) key: &'a (dyn Fn(&[u64]) -> Key + Sync),
}

pub(crate) struct KeyedSettings<'a> {
    pub(crate) graph: HashedGraph<'a>,
    /// The keys of the goals.
    pub(crate) goals: Vec<u64>,
    pub(crate) lookback: Lookback,
    /// The memory for the log, the shards and the piles.
    pub(crate) memory: u64,
    /// In place of the engine's own choices: the most keys of a thin frontier, and past four times
    /// as many it is large.
    pub(crate) thin_limit: Option<u64>,
    pub(crate) earlier_keys: EarlierKeys<'a>,
}

pub(crate) struct KeyedEngine<'a> {
    pub(super) settings: KeyedSettings<'a>,
    pub(super) levels: KeyedLevels,
    /// The memory of the shards.
    held: u64,
    dealer: Dealer,
}

/// The piles of all threads.
#[derive(Default)]
struct Dealer {
    piles: Vec<KeyPiles>,
    /// The words that they have room for.
    room: u64,
}

/// A level's chunks, with the number of states that they stand for.
struct Made {
    chunks: Vec<Chunk>,
    states: u64,
}

impl Dealer {
    /// Deals about so many words, or all that the tasks have left.
    fn pass(
        &mut self,
        words: u64,
        graph: HashedGraph<'_>,
        tasks: &mut (impl Iterator<Item = Result<Vec<u64>>> + Send),
        monitor: &dyn Monitor,
    ) -> Result<Pass> {
        let threads = rayon::current_num_threads();
        if self.room < words {
            self.piles.clear();
            for _ in 0..threads {
                self.piles.push(KeyPiles::new(words as usize / threads, graph.keys.words())?);
            }
            self.room = words;
        }
        self.piles.iter_mut().for_each(KeyPiles::clear);
        deal(&mut self.piles, tasks, self.room as usize / threads, monitor, |keys, piles| {
            let before = graph.predecessors(keys);
            piles.add(&before);
            before.len()
        })
    }

    fn piles(&self, bucket: usize) -> impl Iterator<Item = &[u64]> {
        self.piles.iter().flat_map(move |piles| piles.of(bucket))
    }
}

impl<'a> KeyedEngine<'a> {
    pub(crate) fn new(settings: KeyedSettings<'a>, store: Option<Arc<CheckpointStore>>) -> Self {
        let levels = KeyedLevels::new(settings.graph.keys.words(), Log::new(store, 0));
        Self { settings, levels, held: 0, dealer: Dealer::default() }
    }

    /// The levels, ready for look-ups in a third of the memory that is left.
    pub(crate) fn into_levels(self) -> Result<KeyedLevels> {
        let Self { settings, mut levels, dealer, .. } = self;
        drop(dealer);
        levels.prepare_look_ups(settings.memory.saturating_sub(levels.log.bytes()) / 3)?;
        Ok(levels)
    }

    /// The memory for the shards and the level in the making.
    fn room(&self) -> u64 {
        (self.settings.memory / PILE_SHARE * (PILE_SHARE - 2))
            .saturating_sub(self.levels.log.bytes())
    }

    fn frontier_words(&self) -> u64 {
        self.levels.log.words_from(self.levels.log.len() - 1)
    }

    /// The words of a pass that would ideally have so many, and may have one `share` of the memory.
    fn pass_words(&self, wanted: u64, share: u64) -> u64 {
        let all = self.frontier_words().saturating_mul(self.settings.graph.moves as u64);
        // Piles are made again when they grow, so they grow in steps.
        wanted.min(all).next_power_of_two().min(self.settings.memory / share / 8).max(1)
    }

    fn is_thin(&self) -> bool {
        let words = self.levels.words as u64;
        let dealt = (THIN * words).min(self.pass_words(u64::MAX, PILE_SHARE));
        let limit = self.settings.thin_limit.map(|keys| keys.saturating_mul(words));
        self.frontier_words() <= limit.unwrap_or(dealt / self.settings.graph.moves as u64)
    }

    fn is_large(&self) -> bool {
        let keys = self.frontier_words() / self.levels.words as u64;
        keys > self.settings.thin_limit.map_or(LARGE, |keys| keys.saturating_mul(4))
    }

    fn forget(&mut self) {
        if self.held > 0 {
            self.levels.forget();
            if self.held > MIB {
                hand_back_freed();
            }
            self.held = 0;
        }
    }

    /// Has the shards hold the levels from this one on. Returns false if those do not fit.
    fn hold(&mut self, first: u32) -> Result<bool> {
        let needed = self.levels.bytes_to_hold(first);
        let is_stale = self.held > (STALE * needed).max(MIB).min(self.room() / 2) && first > 0;
        if self.levels.holds_from(first) && !is_stale {
            return Ok(true);
        }
        self.forget();
        if needed > self.room() / 2 {
            return Ok(false);
        }
        self.dealer = Dealer::default();
        self.levels.hold_from(first)?;
        self.held = self.levels.shard_bytes();
        Ok(true)
    }

    /// Adds the level, and returns its number of states. `None` if there is no room for it.
    fn add_level(&mut self, distance: u32, monitor: &dyn Monitor) -> Result<Option<u64>> {
        let earlier = self.settings.lookback.before(distance);
        let needs_all = self.settings.lookback == Lookback::All;
        if (distance == 0 || needs_all || !self.is_large()) && self.hold(earlier.start)? {
            let has_only_shards = needs_all && self.levels.log.store().is_none();
            if let Some(Made { chunks, states }) = self.make_held(distance, monitor)? {
                if states > 0 {
                    self.levels.push_held(chunks);
                    if has_only_shards && distance > 0 {
                        self.levels.release(distance - 1);
                    }
                }
                return Ok(Some(states));
            }
            if has_only_shards {
                return Ok(None);
            }
        }
        self.forget();
        let made = match self.levels.log.store().cloned() {
            Some(store) => self.make_recalled_on_disk(earlier, &store, monitor)?,
            None => self.make_recalled(earlier, monitor)?,
        };
        let Some(Made { chunks, states }) = made else { return Ok(None) };
        if states > 0 {
            self.levels.push_unheld(chunks);
        }
        Ok(Some(states))
    }

    fn make_held(&mut self, distance: u32, monitor: &dyn Monitor) -> Result<Option<Made>> {
        let graph = self.settings.graph;
        let made = if distance == 0 {
            let mut goals = std::mem::take(&mut self.settings.goals);
            hash_keys(&mut goals, self.levels.words);
            Some(self.settle_one_by_one(&goals, 0)?)
        } else if self.held >= self.room() {
            None
        } else if self.is_thin() {
            let mut before = Vec::new();
            for keys in graph.tasks(&self.levels.log) {
                before.append(&mut graph.predecessors(keys?));
            }
            Some(self.settle_one_by_one(&before, distance)?)
        } else {
            self.settle_held_buckets(distance, monitor)?
        };
        // Only now, since a level that does not fit may be made again.
        monitor.advance(made.as_ref().map_or(0, |made| made.states));
        Ok(made)
    }

    fn settle_one_by_one(&mut self, keys: &[u64], distance: u32) -> Result<Made> {
        let mut new = Vec::new();
        for key in keys.chunks_exact(self.levels.words) {
            let shard = &mut self.levels.shards[bucket_of(key)];
            self.held -= shard.bytes();
            self.settings.graph.settle(shard, key, distance, &mut new)?;
            self.held += shard.bytes();
        }
        let states = self.settings.graph.count_states(&new);
        Ok(Made { chunks: self.levels.chunks_of_keys(new)?, states })
    }

    fn settle_held_buckets(
        &mut self,
        distance: u32,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let room = self.room();
        let words = self.pass_words((self.held / 16).max(LEAST_PASS), PILE_SHARE);
        let graph = self.settings.graph;
        let KeyedLevels { log, shards, .. } = &mut self.levels;
        let mut tasks = graph.tasks(log);
        let mut buckets = vec![Vec::new(); BUCKETS];
        let taken = AtomicU64::new(self.held);
        let mut is_last = false;
        while !is_last && taken.load(Relaxed) <= room {
            is_last = self.dealer.pass(words, graph, &mut tasks, monitor)?.is_last;
            let pairs = shards.par_iter_mut().zip(&mut buckets).enumerate();
            pairs.try_for_each(|(bucket, (shard, new))| -> Result<()> {
                let before = shard.bytes() + 8 * new.capacity() as u64;
                for keys in self.dealer.piles(bucket).take_while(|_| taken.load(Relaxed) <= room) {
                    graph.settle(shard, keys, distance, new)?;
                }
                taken.fetch_add(shard.bytes() + 8 * new.capacity() as u64 - before, Relaxed);
                Ok(())
            })?;
        }
        drop(tasks);
        self.held = self.levels.shard_bytes();
        if taken.into_inner() > room {
            return Ok(None);
        }
        let states = buckets.par_iter().map(|keys| graph.count_states(keys)).sum();
        Ok(Some(Made { chunks: self.levels.chunks_of_buckets(buckets)?, states }))
    }

    /// Settles each pass against the `earlier` levels, and against what the passes before it found.
    fn make_recalled(
        &mut self,
        earlier: Range<u32>,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let graph = self.settings.graph;
        let room = self.room();
        let recalled = self.levels.log.words_from(earlier.start) + self.frontier_words();
        let words = self.pass_words((DEALT_PER_WORD * recalled).max(LEAST_PASS), PILE_SHARE);
        let mut tasks = graph.tasks(&self.levels.log);
        let mut buckets = vec![Vec::new(); BUCKETS];
        let taken = AtomicU64::new(0);
        let mut states = 0;
        let mut is_last = false;
        while !is_last {
            is_last = self.dealer.pass(words, graph, &mut tasks, monitor)?.is_last;
            let found = buckets.par_iter_mut().enumerate().map(|(bucket, known)| {
                if taken.load(Relaxed) > room {
                    return Ok(0);
                }
                let new = self.new_in_bucket(bucket, &earlier, known, None)?;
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
        Ok(Some(Made { chunks: self.levels.chunks_of_buckets(buckets)?, states }))
    }

    /// Deals the whole level first, so that each bucket is recalled once and written at once.
    fn make_recalled_on_disk(
        &mut self,
        earlier: Range<u32>,
        store: &CheckpointStore,
        monitor: &dyn Monitor,
    ) -> Result<Option<Made>> {
        let threads = rayon::current_num_threads() as u64;
        if threads * self.levels.bytes_to_recall(earlier.start) > self.room() / 2 {
            return Ok(None);
        }
        let graph = self.settings.graph;
        let words =
            self.pass_words((DISK_PASS * self.frontier_words()).max(LEAST_PASS), DISK_PILE_SHARE);
        let mut tasks = graph.tasks(&self.levels.log);
        let mut overflow = Overflow::new(store.folder())?;
        let mut dealt = 0;
        loop {
            let pass = self.dealer.pass(words, graph, &mut tasks, monitor)?;
            dealt += pass.dealt;
            if pass.is_last {
                break;
            }
            overflow.add(|bucket| self.dealer.piles(bucket))?;
        }

        let count = chunks_for(dealt / 2);
        let chunks = (0..count).into_par_iter().map(|chunk| {
            monitor.check_cancelled()?;
            let mut new = Vec::new();
            for bucket in chunk * BUCKETS / count..(chunk + 1) * BUCKETS / count {
                new.append(&mut self.new_in_bucket(bucket, &earlier, &[], Some(&overflow))?);
            }
            let states = graph.count_states(&new);
            monitor.advance(states);
            Ok((self.levels.log.chunk(new)?, states))
        });
        let (chunks, states): (Vec<Chunk>, Vec<u64>) = chunks.collect::<Result<_>>()?;
        Ok(Some(Made { chunks, states: states.iter().sum() }))
    }

    /// The keys that were dealt to a bucket, and are neither `known` nor in the `earlier` levels.
    fn new_in_bucket(
        &self,
        bucket: usize,
        earlier: &Range<u32>,
        known: &[u64],
        overflow: Option<&Overflow>,
    ) -> Result<Vec<u64>> {
        let mut new = Vec::new();
        let piled: usize = self.dealer.piles(bucket).map(<[_]>::len).sum();
        let overflowed = overflow.map_or(0, |overflow| overflow.words() as usize / BUCKETS);
        if piled == 0 && overflow.is_none_or(|overflow| overflow.words() == 0) {
            return Ok(new);
        }
        // Few of many keys are new, and a shard grows if more are.
        let expected =
            (piled + overflowed).min(4 * self.frontier_words().div_ceil(BUCKETS as u64) as usize);
        let more = (2 * known.len() + expected) / self.levels.words;
        let mut shard = self.levels.recall(bucket, earlier.clone(), more)?;
        shard.settle(known, earlier.end, &mut new);
        new.clear();
        for keys in overflow.into_iter().flat_map(|overflow| overflow.lists(bucket)) {
            self.settings.graph.settle(&mut shard, &keys?, earlier.end, &mut new)?;
        }
        for keys in self.dealer.piles(bucket) {
            self.settings.graph.settle(&mut shard, keys, earlier.end, &mut new)?;
        }
        Ok(new)
    }
}

impl Expand for KeyedEngine<'_> {
    fn expand(&mut self, next: NextLevel, monitor: &dyn Monitor) -> Result<Expanded> {
        assert_eq!(next.distance, self.levels.log.len(), "levels are made in order");
        Ok(self.add_level(next.distance, monitor)?.map_or(Expanded::NoRoom, Expanded::States))
    }
}
