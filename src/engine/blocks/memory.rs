//! The memory that the block engine's index and planes take. Sizes are in bytes.

use super::index::CosetIndex;
use crate::engine::job::Job;
use crate::engine::planes::{Fit, PlaneMemory, plane_count};
use crate::index::CosetLayout;
use crate::reduce::ReducedRules;
use crate::search::Context;
use crate::storage::{LevelPlanes, Placement};
use crate::support::budget::LEAST_SPARE;

/// While the index is built, its edges and sort keys take this many times its final size.
const BUILDING_FACTOR: u64 = 3;

/// The memory that each stored coset takes under one layout.
pub(super) struct BlockMemory {
    block_bytes: u64,
    index_per_block: u64,
    planes: u64,
}

impl BlockMemory {
    pub(super) fn new(job: &Job<'_, '_>, layout: &CosetLayout) -> Self {
        Self {
            block_bytes: layout.bits() as u64 / 8,
            index_per_block: CosetIndex::bytes_per_block(&job.reduction().rules, layout),
            planes: plane_count(job),
        }
    }

    pub(super) fn of(&self, blocks: u64) -> PlaneMemory {
        PlaneMemory {
            plane: blocks.saturating_mul(self.block_bytes),
            planes: self.planes,
            index: blocks.saturating_mul(self.index_per_block + LevelPlanes::BYTES_PER_BLOCK),
            building: blocks.saturating_mul(BUILDING_FACTOR * self.index_per_block),
            visited: 0,
        }
    }

    /// Places the planes of a built index, or else returns the memory that they need. The number of
    /// distinct edge labels is known only once the index is built.
    pub(super) fn place(&self, index: &CosetIndex, context: &Context) -> Result<Placement, u64> {
        let blocks = index.blocks() as u64;
        let Ok(Fit { mut placement, memory, .. }) = self.of(blocks).place(context) else {
            unreachable!("an index is built only as far as it fits")
        };
        let excess = index.bytes().saturating_sub(blocks * self.index_per_block);
        let mut unplanned = excess.saturating_sub(LEAST_SPARE);
        if placement.on_disk {
            let taken = excess.min(placement.frontier_cache / 2);
            placement.frontier_cache -= taken;
            unplanned = unplanned.saturating_sub(taken);
        }
        placement.resident_budget = placement.resident_budget.saturating_sub(unplanned);
        if unplanned > 0 && memory + unplanned > context.budget.limit {
            return Err(memory + unplanned);
        }
        Ok(placement)
    }
}

/// The peak memory while an index of this many blocks is built.
pub(super) fn building_memory(rules: &ReducedRules, layout: &CosetLayout, blocks: u64) -> u64 {
    blocks.saturating_mul(BUILDING_FACTOR * CosetIndex::bytes_per_block(rules, layout))
}
