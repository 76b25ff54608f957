//! The engine for keys: its settings, and its share of the memory.

use std::sync::Arc;

use super::hashed_graph::HashedGraph;
use super::key_graph::KeyGraph;
use super::look_up::KeyedTable;
use super::partition::Partitioner;
use super::rounds::Rounds;
use crate::definition::Costs;
use crate::graph::Key;
use crate::index::SearchSpace;
use crate::storage::{CheckpointStore, Chunk, KeyedLevels, Log};
use crate::support::error::Result;

/// A pass may deal this many words however small the shards are.
pub(super) const LEAST_BATCH: u64 = 1 << 22;
/// Piles get one part in this many of the memory. As much again is left for the gaps between lists.
pub(super) const BUFFER_SHARE: u64 = 8;

/// Which earlier levels can have the predecessors of the last one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lookback {
    /// Every move changes some count by the same amount.
    None,
    /// Every move can be undone, so they are at most twice the greatest cost nearer.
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

    /// The nearest of those levels, for the one at `distance`.
    pub(super) fn nearest(self, distance: u32) -> u32 {
        match self {
            Self::None => distance,
            Self::Within(levels) => distance.saturating_sub(levels),
            Self::All => 0,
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
    pub(crate) costs: Costs,
    pub(crate) lookback: Lookback,
    /// The memory for the log, the shards and the piles.
    pub(crate) memory: u64,
    /// In place of the engine's own choices: the most keys of a thin frontier, and past four times
    /// as many it is large.
    pub(crate) small_frontier_limit: Option<u64>,
    /// `None` for a search that never resumes.
    pub(crate) earlier_keys: Option<EarlierKeys<'a>>,
}

pub(crate) struct KeyedEngine<'a> {
    pub(super) settings: KeyedSettings<'a>,
    pub(super) levels: KeyedLevels,
    pub(super) rounds: Rounds,
    /// The rounds that the one in the making comes from, each with the cost of its moves.
    pub(super) sources: Vec<(u32, u8)>,
    /// How many of the first rounds have had their lists freed.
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

    /// The levels, ready for look-ups in a third of the memory that is left.
    pub(crate) fn into_table<'p>(self, graph: Arc<dyn KeyGraph + 'p>) -> Result<KeyedTable<'p>> {
        let Self { settings, mut levels, rounds, partitioner, .. } = self;
        drop(partitioner);
        levels.prepare_look_ups(settings.memory.saturating_sub(levels.log.bytes()) / 3)?;
        Ok(KeyedTable { levels, rounds, graph })
    }

    /// The memory for the shards and the level in the making.
    pub(super) fn room(&self) -> u64 {
        (self.settings.memory / BUFFER_SHARE * (BUFFER_SHARE - 2))
            .saturating_sub(self.levels.log.bytes())
    }

    pub(super) fn frontier_words(&self) -> u64 {
        self.sources.iter().map(|&(round, _)| self.levels.log.words_at(round)).sum()
    }

    /// The words of a pass that would ideally have so many, and may have one `share` of the memory.
    pub(super) fn batch_words(&self, wanted: u64, share: u64) -> u64 {
        let all = self.frontier_words().saturating_mul(self.settings.graph.moves as u64);
        // Piles are made again when they grow, so they grow in steps.
        wanted.min(all).next_power_of_two().min(self.settings.memory / share / 8).max(1)
    }
}
