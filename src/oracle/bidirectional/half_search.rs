//! One of two searches that are to meet. It grows a level at a time, and keeps all of them.

use std::sync::Arc;

use crate::definition::Costs;
use crate::engine::{HashedGraph, KeyGraph, KeyedEngine, KeyedSettings, Lookback};
use crate::search::{Expanded, LevelLoop, Monitor};
use crate::support::error::Result;
use crate::support::memory::{MIB, hand_back_freed};

/// The least memory that a word of a new key takes, in a shard and in its level's list.
const LEAST_BYTES_PER_WORD: u64 = 19;

/// A half that holds less is too quick to wait for the allocator.
const WORTH_HANDING_BACK: u64 = MIB;

pub(super) struct HalfSearch {
    pub(super) engine: KeyedEngine<'static>,
    pub(super) levels: LevelLoop,
    words: u64,
    /// About the most moves of a state.
    moves: u64,
    /// Whether a level has been tried, and did not fit.
    pub(super) is_full: bool,
}

impl HalfSearch {
    /// One that has no level yet, and will begin with these keys.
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
            levels: LevelLoop::new(costs, Vec::new()),
            words,
            moves: moves as u64,
            is_full: false,
        }
    }

    /// The distance that it has all states up to. There must be a level.
    pub(super) fn radius(&self) -> u32 {
        self.levels.next_distance() - 1
    }

    /// The mean size of the levels that the next is made from.
    fn frontier(&self) -> u64 {
        let open = self.levels.open_levels();
        open.iter().sum::<u64>().div_ceil(open.len().max(1) as u64)
    }

    /// About how many moves the next level plays.
    pub(super) fn next_work(&self) -> u64 {
        self.frontier().saturating_mul(self.moves)
    }

    /// About the least memory that it holds after the next level, if it grows as it last did.
    pub(super) fn next_bytes(&self) -> u64 {
        let open = self.levels.open_levels();
        let earlier = self.levels.counts().iter().rev().skip(1).take(open.len()).sum::<u64>();
        let growth = open.iter().sum::<u64>() as f64 / earlier.max(1) as f64;
        let states = self.frontier() as f64 * growth.min(self.moves as f64);
        self.engine
            .bytes()
            .saturating_add((states * (self.words * LEAST_BYTES_PER_WORD) as f64) as u64)
    }

    /// Adds a level, if the half then fits this memory. Returns whether it did.
    pub(super) fn grow(&mut self, memory: u64, monitor: &dyn Monitor) -> Result<bool> {
        // What earlier levels, halves and plans have freed is still the process's own.
        if self.next_bytes() > WORTH_HANDING_BACK {
            hand_back_freed();
        }
        self.engine.set_memory(memory);
        self.is_full = matches!(self.levels.step(&mut self.engine, monitor)?, Expanded::NoRoom);
        self.engine.rest();
        Ok(!self.is_full)
    }
}
