//! The memory and disk that the sparse engine takes. Sizes are in bytes.

use num_bigint::BigUint;

use super::interned::bytes_per_interned;
use super::keyed::Lookback;
use crate::engine::job::Lack;
use crate::index::SearchSpace;
use crate::storage::{SHARDS, Shard};
use crate::support::budget::Budget;
use crate::support::count::saturated;
use crate::support::memory::MIB;

/// The memory and disk that the sparse engine takes for each key, which is a state or an orbit.
#[derive(Clone, Copy)]
pub(crate) struct SparseMemory {
    memory: u64,
    /// The disk for each key. `None` if the keys cannot be stored.
    disk: Option<u64>,
}

impl SparseMemory {
    pub(crate) fn of(space: &SearchSpace<'_>) -> Self {
        if let Some(interner) = space.graph().interner() {
            return Self { memory: bytes_per_interned(interner), disk: None };
        }
        let words = space.keys().words();
        let listed = 8 * words as u64;
        let hashed =
            if Lookback::of(space) == Lookback::All { Shard::bytes_per_key(words) } else { 0 };
        Self {
            // Half as much again is for the threads' buffers.
            memory: (listed + hashed) * 3 / 2,
            // The predecessors of a level wait on disk beside the levels, and take about as much.
            disk: space.graph().check_can_be_stored().ok().map(|()| 2 * listed),
        }
    }

    fn bytes(&self, keys: &BigUint) -> u64 {
        saturated(&(keys * self.memory))
    }

    /// The most memory that this many keys take, with the tables that look-ups build.
    pub(crate) fn bytes_with_look_ups(&self, keys: &BigUint) -> u64 {
        self.bytes(keys).saturating_mul(3)
    }

    /// The memory of the whole process when it holds this many keys.
    pub(crate) fn total(&self, keys: &BigUint, budget: &Budget) -> u64 {
        budget.total_with(self.bytes(keys))
    }

    pub(super) fn disk(&self, keys: &BigUint) -> Option<u64> {
        Some(saturated(&(keys * self.disk?)))
    }

    /// Returns whether this many keys must go to disk, or else why they cannot be searched at all.
    pub(super) fn needs_disk(&self, keys: &BigUint, budget: &Budget) -> Result<bool, Lack> {
        let memory = self.total(keys, budget).max(budget.total_with(MIB));
        if memory <= budget.limit {
            return Ok(false);
        }
        // Each thread holds a shard twice over, in a third of the memory.
        let shard = self.bytes(keys) / SHARDS as u64;
        let least = budget.total_with(shard.saturating_mul(6 * budget.threads as u64).max(MIB));
        match (self.disk(keys), budget.disk) {
            (Some(needed), Some(free)) if needed > free => Err(Lack::Disk { needed, free }),
            (Some(_), Some(_)) if least <= budget.limit => Ok(true),
            (Some(_), Some(_)) => Err(Lack::Memory { needed: least, disk_instead: None }),
            (disk, _) => {
                let disk_instead = disk.filter(|_| least <= budget.limit);
                Err(Lack::Memory { needed: memory, disk_instead })
            }
        }
    }
}
