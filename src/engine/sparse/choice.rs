//! Choosing how to make the next level of keys.
//!
//! Each shard's new keys are deduplicated against every earlier level that could contain them. If
//! those levels are few and large, or memory is short, each shard's hash table is rebuilt from the
//! log when needed: it is [recalled](super::recalled). Otherwise the hash tables stay in memory
//! between levels: they are [held](super::held).

use super::keyed::{KeyedEngine, Lookback, Made};
use super::partition::Partitioner;
use crate::search::{Expand, Expanded, Monitor, NextLevel};
use crate::support::error::Result;
use crate::support::memory::{MIB, hand_back_freed};

/// A frontier of more keys than this is large: expanding it costs more than rebuilding every shard.
const LARGE: u64 = 1 << 15;
/// Held shards are rebuilt once they take this many times the memory that the needed levels take.
const STALE: u64 = 16;

impl Expand for KeyedEngine<'_> {
    fn expand(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<Expanded> {
        assert_eq!(self.rounds.len(), self.levels.log.len(), "no round follows one that failed");
        self.sources = self.rounds.of_sources(next.sources);
        let Some(states) = self.add_round(next.distance, monitor)? else {
            self.rounds.give_up(next.distance);
            return Ok(Expanded::NoRoom);
        };
        if states > 0 {
            self.rounds.0.push(next.distance);
            self.release_lists(next.distance);
        }
        Ok(Expanded::States(states))
    }
}

impl KeyedEngine<'_> {
    /// Adds a round, and returns its number of states, or `None` if it does not fit.
    fn add_round(&mut self, distance: u32, monitor: &dyn Monitor) -> Result<Option<u64>> {
        let round = self.rounds.len();
        let earlier = self.rounds.first_from(self.settings.lookback.nearest(distance))..round;
        let has_many = self.settings.lookback == Lookback::All || !self.settings.costs.are_unit();
        if (round == 0 || has_many || !self.is_large()) && self.hold(earlier.start)? {
            if let Some(Made { chunks, states }) = self.make_held(round, monitor)? {
                if states > 0 {
                    self.levels.push_held(chunks);
                }
                return Ok(Some(states));
            }
            if self.has_only_shards() {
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

    /// Whether the shards keep every level for good, so that look-ups never read the log.
    fn has_only_shards(&self) -> bool {
        self.settings.lookback == Lookback::All && self.levels.log.store().is_none()
    }

    /// Frees the log's key lists that no level after `distance` is made from.
    fn release_lists(&mut self, distance: u32) {
        let needed = self.settings.costs.nearest_needed_after(distance);
        while self.has_only_shards() && self.released < self.rounds.first_from(needed) {
            self.levels.release(self.released);
            self.released += 1;
        }
    }

    fn is_large(&self) -> bool {
        let keys = self.frontier_words() / self.levels.words as u64;
        keys > self.settings.small_frontier_limit.map_or(LARGE, |keys| keys.saturating_mul(4))
    }

    /// Makes the shards hold the rounds from `first` on. Returns false if they do not fit.
    fn hold(&mut self, first: u32) -> Result<bool> {
        let needed = self.levels.bytes_to_hold(first);
        let is_stale =
            self.shard_bytes > (STALE * needed).max(MIB).min(self.room() / 2) && first > 0;
        if self.levels.holds_from(first) && !is_stale {
            return Ok(true);
        }
        self.forget();
        if needed > self.room() / 2 {
            return Ok(false);
        }
        self.partitioner = Partitioner::default();
        self.levels.hold_from(first)?;
        self.shard_bytes = self.levels.shard_bytes();
        Ok(true)
    }

    fn forget(&mut self) {
        if self.shard_bytes > 0 {
            self.levels.forget();
            if self.shard_bytes > MIB {
                hand_back_freed();
            }
            self.shard_bytes = 0;
        }
    }
}
