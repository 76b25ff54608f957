//! The sparse engine for states that pack into keys: its settings, and how it divides its memory.

use std::sync::Arc;

use super::hashed_graph::HashedGraph;
use super::key_graph::KeyGraph;
use super::look_up::KeyedTable;
use super::partition::Partitioner;
use super::rounds::Rounds;
use crate::definition::{Cost, Costs};
use crate::graph::Key;
use crate::index::SearchSpace;
use crate::storage::{CheckpointStore, Chunk, KeyedLevels, Log};
use crate::support::error::Result;
use crate::support::memory::hand_back_freed;

/// A batch may have this many words, however small the shards are.
pub(super) const LEAST_BATCH: u64 = 1 << 22;
/// Thread buffers get one part in this many of the memory. As much again is left for the gaps
/// between allocated lists.
pub(super) const BUFFER_SHARE: u64 = 8;

/// Which earlier levels a new level must be deduplicated against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookback {
    /// No earlier level is needed, because every path to a state has the same length.
    None,
    /// Levels up to this much nearer are needed: twice the greatest cost, as moves are reversible.
    Within(u32),
    All,
}

impl Lookback {
    pub(crate) fn of(space: &SearchSpace<'_>) -> Self {
        if space.is_graded() {
            Self::None
        } else if space.is_reversible() {
            Self::Within(2 * space.costs.greatest())
        } else {
            Self::All
        }
    }

    /// The least distance that the level at `distance` must be deduplicated against.
    pub(super) fn nearest(self, distance: u32) -> u32 {
        match self {
            Self::None => distance,
            Self::Within(levels) => distance.saturating_sub(levels),
            Self::All => 0,
        }
    }
}

/// How checkpoints of formats 1 and 2 store a key.
pub(crate) struct EarlierKeys<'a> {
    pub(crate) words: usize,
    /// Converts a key of those formats to the current format.
    pub(crate) key: &'a (dyn Fn(&[u64]) -> Key + Sync),
}

pub(crate) struct KeyedSettings<'a> {
    pub(crate) graph: HashedGraph<'a>,
    /// The keys of the goals.
    pub(crate) goals: Vec<u64>,
    pub(crate) costs: Costs,
    pub(crate) lookback: Lookback,
    /// The memory for the log, the shards and the thread buffers.
    pub(crate) memory: u64,
    /// Overrides the engine's thresholds: a frontier of up to this many keys is small, and one of
    /// more than four times as many is large.
    pub(crate) small_frontier_limit: Option<u64>,
    /// How to read older checkpoints. `None` for a search that never resumes.
    pub(crate) earlier_keys: Option<EarlierKeys<'a>>,
}

pub(crate) struct KeyedEngine<'a> {
    pub(super) settings: KeyedSettings<'a>,
    pub(super) levels: KeyedLevels,
    pub(super) rounds: Rounds,
    /// The rounds that the current round is made from, each with the cost of the moves to play.
    pub(super) sources: Vec<(u32, Cost)>,
    /// How many of the first rounds have had their key lists freed from the log.
    pub(super) released: u32,
    /// The memory of the shards.
    pub(super) shard_bytes: u64,
    pub(super) partitioner: Partitioner,
    /// The work that a table on disk would have saved since it was last brought up to date.
    pub(super) wasted_reading: u64,
}

/// A level's chunks, with the number of states that they stand for.
pub(super) struct Made {
    pub(super) chunks: Vec<Chunk>,
    pub(super) states: u64,
}

impl<'a> KeyedEngine<'a> {
    pub(crate) fn new(settings: KeyedSettings<'a>, store: Option<Arc<CheckpointStore>>) -> Self {
        let levels = KeyedLevels::new(settings.graph.keys.words(), Log::new(store, 0));
        Self {
            settings,
            levels,
            rounds: Rounds::default(),
            sources: Vec::new(),
            released: 0,
            shard_bytes: 0,
            partitioner: Partitioner::default(),
            wasted_reading: 0,
        }
    }

    /// Returns the finished levels. Look-ups may use a third of the memory that is left.
    pub(crate) fn into_table<'p>(self, graph: Arc<dyn KeyGraph + 'p>) -> Result<KeyedTable<'p>> {
        let Self { settings, mut levels, rounds, partitioner, .. } = self;
        drop(partitioner);
        // A search with a work folder may have filled the limit, and the allocator still holds that.
        if levels.log.store().is_some() {
            hand_back_freed();
        }
        levels.prepare_look_ups(settings.memory.saturating_sub(levels.log.bytes()) / 3)?;
        Ok(KeyedTable { levels, rounds, graph })
    }

    /// The memory for the shards and the level that is being made.
    pub(super) fn room(&self) -> u64 {
        (self.settings.memory / BUFFER_SHARE * (BUFFER_SHARE - 2))
            .saturating_sub(self.levels.log.bytes())
    }

    pub(super) fn frontier_words(&self) -> u64 {
        self.sources.iter().map(|&(round, _)| self.levels.log.words_at(round)).sum()
    }

    /// The size of a batch in words: about `wanted`, but at most one part in `share` of the memory.
    pub(super) fn batch_words(&self, wanted: u64, share: u64) -> u64 {
        let all = self.frontier_words().saturating_mul(self.settings.graph.moves as u64);
        // Thread buffers are reallocated when they grow, so they grow in powers of two.
        wanted.min(all).next_power_of_two().min(self.settings.memory / share / 8).max(1)
    }
}
