//! One half of a bidirectional search. A half-search grows a level at a time and keeps every level.

use std::sync::Arc;

use crate::definition::Costs;
use crate::engine::{HashedGraph, KeyGraph, KeyedEngine, KeyedSettings, Lookback};
use crate::search::{Expanded, LevelLoop, Monitor};
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;
use crate::support::memory::{MIB, hand_back_freed};

/// The least memory for each word of a new key, which is stored in a shard and in its level's list.
const LEAST_BYTES_PER_WORD: u64 = 19;

/// A half-search smaller than this is too quick to justify returning freed memory to the system.
const WORTH_HANDING_BACK: u64 = MIB;

pub(super) struct HalfSearch {
    pub(super) engine: KeyedEngine<'static>,
    pub(super) levels: LevelLoop,
    words: u64,
    /// The approximate maximum number of moves from one state.
    moves: u64,
    /// Whether a level has been tried, and did not fit.
    pub(super) is_full: bool,
}

impl HalfSearch {
    /// Creates a half-search with no levels yet. Level 0 will start from the keys in `origins`.
    pub(super) fn new(
        keys: Arc<dyn KeyGraph>,
        origins: Vec<u64>,
        costs: &Costs,
        moves: usize,
    ) -> Self {
        let words = keys.words() as u64;
        let settings = KeyedSettings {
            graph: HashedGraph { keys, admits: None, moves: (moves / costs.all().len()).max(1) },
            goals: origins,
            costs: costs.clone(),
            lookback: Lookback::All,
            memory: 0,
            small_frontier_limit: None,
            earlier_keys: None,
        };
        Self {
            engine: KeyedEngine::new(settings, None),
            levels: LevelLoop::new(costs, LevelSizes::new()),
            words,
            moves: moves as u64,
            is_full: false,
        }
    }

    /// The distance up to which the half-search holds every state. Level 0 must exist.
    pub(super) fn radius(&self) -> u32 {
        self.levels.next_distance() - 1
    }

    /// Estimates the number of moves played to build the next level.
    pub(super) fn next_work(&self) -> u64 {
        self.levels.frontier_and_growth().0.saturating_mul(self.moves)
    }

    /// Estimates the least memory held after the next level, at the most recent growth rate.
    pub(super) fn next_bytes(&self) -> u64 {
        let (frontier, growth) = self.levels.frontier_and_growth();
        let states = frontier as f64 * growth.min(self.moves as f64);
        self.engine
            .bytes()
            .saturating_add((states * (self.words * LEAST_BYTES_PER_WORD) as f64) as u64)
    }

    /// Adds a level if the half-search then fits in `memory` bytes. Returns whether it grew.
    pub(super) fn grow(&mut self, memory: u64, monitor: &dyn Monitor) -> Result<bool> {
        // Memory freed by earlier levels, half-searches and plans still counts against the process.
        if self.next_bytes() > WORTH_HANDING_BACK {
            hand_back_freed();
        }
        self.engine.set_memory(memory);
        self.levels.skip_empty_levels(u32::MAX);
        self.is_full = matches!(self.levels.step(&mut self.engine, monitor)?, Expanded::NoRoom);
        self.engine.rest();
        Ok(!self.is_full)
    }
}
