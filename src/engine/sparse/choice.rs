//! Choosing how to make the next level of keys.
//!
//! A bucket is settled against a shard of every earlier level that could have its keys. Where those
//! are few and large, or memory is short, each shard is [recalled](super::recalled) from the log.
//! Otherwise the shards are [held](super::held).

use super::deal::Dealer;
use super::keyed::{KeyedEngine, Lookback, Made};
use crate::engine::traits::{Expand, Expanded, Monitor, NextLevel};
use crate::support::error::Result;
use crate::support::memory::{MIB, hand_back_freed};

/// A frontier of this many keys is large: it costs more than a shard for each bucket does.
const LARGE: u64 = 1 << 15;
/// Shards forget what they no longer need once that is this many times what they do.
const STALE: u64 = 16;

impl Expand for KeyedEngine<'_> {
    fn expand(&mut self, next: NextLevel, monitor: &dyn Monitor) -> Result<Expanded> {
        assert_eq!(next.distance, self.levels.log.len(), "levels are made in order");
        Ok(self.add_level(next.distance, monitor)?.map_or(Expanded::NoRoom, Expanded::States))
    }
}

impl KeyedEngine<'_> {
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

    fn is_large(&self) -> bool {
        let keys = self.frontier_words() / self.levels.words as u64;
        keys > self.settings.thin_limit.map_or(LARGE, |keys| keys.saturating_mul(4))
    }

    /// Has the shards hold the levels from this one on. Returns false if those do not fit.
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
        self.dealer = Dealer::default();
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
