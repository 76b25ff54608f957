//! The memory model: what each method takes, and whether that fits. All sizes are in bytes.
//!
//! The plan asks these functions, and so does the run where it learns a size that the plan could
//! only bound. Code that only holds a list for a while, such as a sample,
//! sizes it by the [`Budget`].

use num_bigint::BigUint;

use super::options::Tuning;
use crate::engine::{Lookback, VisitedSize, keyed_bytes_per_node, map_bytes_per_node};
use crate::index::{BlockIndex, BlockLayout, Key, Space, binomial};
use crate::puzzle::Puzzle;
use crate::reduce::ReducedRules;
use crate::storage::{BUCKETS, Geometry, LevelPlanes, Placement};
use crate::support::count::{StateCount, saturated};
use crate::support::memory::MIB;

/// The planes of remainders, and those to allow for whole distances: enough for 191 levels.
const REMAINDER_PLANES: u64 = 3;
const WHOLE_PLANES: u64 = 9;
/// The least staging with which a search on disk makes headway.
const LEAST_STAGING: u64 = 7 * MIB;
/// Where the system's file cache can hold the whole frontier, it makes better use of the memory
/// than staging beyond this would.
const STAGING_BESIDE_CACHE: u64 = 256 * MIB;
/// While a block index is built, its edges and sort keys take this many times its final size.
const BUILDING_FACTOR: u64 = 3;
/// For each set of cells that a colour can take: its distance, its bits in the search, and its
/// place in a list of far sets.
const BYTES_PER_CELL_SET: u64 = 12;

/// The memory for lists and buffers that the overhead allows for.
const LEAST_SPARE: u64 = MIB;

/// So little that a test's levels do not fit, and enough for a bucket of them.
#[cfg(test)]
const FORCED_SPARSE_DATA: u64 = 1 << 12;

/// What a job may use.
#[derive(Clone, Copy)]
pub(crate) struct Budget {
    /// The memory of the whole process.
    pub(crate) limit: u64,
    pub(crate) threads: usize,
    pub(super) processes: usize,
    /// What the puzzle and its plan hold for as long as the job lasts.
    pub(super) held: u64,
    /// The room in the work folder, if there is one.
    pub(super) disk: Option<u64>,
    #[cfg(test)]
    pub(super) forced_staging: Option<u64>,
}

impl Budget {
    /// What the program, its stacks and its buffers take besides a job's data.
    pub(super) fn overhead_of(threads: usize) -> u64 {
        (7 + threads as u64) * MIB
    }

    pub(crate) fn overhead(&self) -> u64 {
        Self::overhead_of(self.threads) + self.held
    }

    /// The memory that is left for a job's data.
    pub(crate) fn data(&self) -> u64 {
        self.limit.saturating_sub(self.overhead())
    }

    /// What is left of that beside so many bytes. A little always is, within the overhead.
    pub(crate) fn beside(&self, bytes: u64) -> u64 {
        self.data().saturating_sub(bytes).max(LEAST_SPARE)
    }

    /// What the sparse engine has for its levels, beside tables of so many bytes.
    pub(super) fn sparse_data(&self, tables: u64) -> u64 {
        #[cfg(test)]
        if let Some(bytes) = self.forced_staging.filter(|_| self.disk.is_some()) {
            return FORCED_SPARSE_DATA + bytes;
        }
        self.beside(tables)
    }

    /// The memory of a process that holds so much data.
    pub(crate) fn with_overhead(&self, data: u64) -> u64 {
        data.saturating_add(self.overhead())
    }

    /// The budget of one of so many jobs that run at once.
    pub(crate) fn share(self, jobs: usize) -> Self {
        Self { limit: self.with_overhead(self.data() / jobs as u64), ..self }
    }
}

/// What an engine that keeps planes needs.
pub(super) struct PlaneFootprint {
    /// One plane, over all processes.
    plane: u64,
    planes: u64,
    /// What every process keeps in memory, wherever the planes are.
    pub(super) index: u64,
    /// The peak before there are any planes.
    building: u64,
    /// The dense engine's visited set.
    visited: u64,
}

/// A footprint that fits.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) placement: Placement,
    pub(super) memory: u64,
    pub(super) disk: u64,
}

/// Why a footprint does not fit.
pub(super) enum Lack {
    /// With the disk that it would take, if a work folder is all that is missing.
    Memory {
        needed: u64,
        disk_instead: Option<u64>,
    },
    Disk {
        needed: u64,
        free: u64,
    },
}

fn planes(whole_distances: bool) -> u64 {
    if whole_distances { WHOLE_PLANES } else { REMAINDER_PLANES }
}

impl PlaneFootprint {
    /// `tables` is the size of the ranking and of the moves' tables.
    pub(super) fn dense(ranks: u64, tables: u64, whole_distances: bool) -> Self {
        // Sizes past this saturate, and are refused all the same.
        let bare =
            Self::of_geometry(Geometry::of_ranks(ranks.min(1 << 60)), tables, whole_distances);
        Self { visited: bare.plane, ..bare }
    }

    /// That of an engine that has `tables` of this size, and no visited set.
    pub(super) fn of_geometry(geometry: Geometry, tables: u64, whole_distances: bool) -> Self {
        let plane = 8 * geometry.words() as u64;
        let index = tables + geometry.blocks as u64 * LevelPlanes::BYTES_PER_BLOCK;
        Self { plane, planes: planes(whole_distances), index, building: 0, visited: 0 }
    }

    /// Decides where the planes go.
    pub(super) fn place(&self, budget: &Budget) -> Result<Fit, Lack> {
        let own = (self.plane / budget.processes as u64).saturating_mul(self.planes);
        // A checkpoint is kept until the next one is whole.
        let disk = own.saturating_mul(2);
        if let Some(free) = budget.disk
            && free < disk
        {
            return Err(Lack::Disk { needed: disk, free });
        }
        #[cfg(test)]
        if let Some(staging) = budget.forced_staging.filter(|_| budget.disk.is_some()) {
            let placement = Placement { on_disk: true, staging, resident_budget: 0 };
            return Ok(Fit { placement, memory: 0, disk });
        }

        let staging = self.staging_in_memory(own, budget);
        let memory = self.process_memory(own.saturating_add(staging), budget);
        let least = self.process_memory(self.disk_buffers(budget) + LEAST_STAGING, budget);
        let has_folder = budget.disk.is_some();
        if memory <= budget.limit {
            let resident_budget = budget.data() - self.index - staging;
            let placement = Placement { on_disk: false, staging, resident_budget };
            Ok(Fit { placement, memory, disk: if has_folder { disk } else { 0 } })
        } else if has_folder && least <= budget.limit {
            Ok(self.on_disk(disk, budget))
        } else if has_folder {
            Err(Lack::Memory { needed: least.min(memory), disk_instead: None })
        } else {
            Err(Lack::Memory {
                needed: memory,
                disk_instead: (least <= budget.limit).then_some(disk),
            })
        }
    }

    /// The peak of a process that holds so much beside the index.
    fn process_memory(&self, held: u64, budget: &Budget) -> u64 {
        budget.with_overhead(held.saturating_add(self.index).max(self.building))
    }

    fn staging_in_memory(&self, own: u64, budget: &Budget) -> u64 {
        match budget.processes {
            1 => self.visited,
            // Room for all of the other's frontier, so that nothing is sent twice in a level.
            2 => self.plane / 2 + MIB,
            _ => (own / 4).max(MIB),
        }
    }

    /// Each thread holds a segment of each plane, a checkpoint copies part of the index, and each
    /// page on disk has a checksum.
    fn disk_buffers(&self, budget: &Budget) -> u64 {
        let checksums = self.plane / budget.processes as u64 / 1000 * self.planes;
        (2 * budget.threads as u64 + 2) * MIB + self.index / 2 + checksums
    }

    fn on_disk(&self, disk: u64, budget: &Budget) -> Fit {
        let room = budget.data() - self.index;
        let buffers = self.disk_buffers(budget);
        // A process that serves others reads as much for them as it stages for itself.
        let stagings = budget.processes.min(2) as u64;
        let mut staging = ((room - buffers) / stagings).min(self.plane);
        if self.visited == 0 && self.plane < room {
            staging = staging.min(STAGING_BESIDE_CACHE);
        }
        let placement = Placement { on_disk: true, staging, resident_budget: 0 };
        Fit { placement, memory: self.process_memory(buffers + staging * stagings, budget), disk }
    }
}

/// What a block index and its planes take, for any number of blocks.
pub(super) struct BlockFootprint {
    pub(super) block_states: usize,
    block_bytes: u64,
    index_per_block: u64,
    whole_distances: bool,
}

impl BlockFootprint {
    pub(super) fn new(rules: &ReducedRules, layout: &BlockLayout, whole_distances: bool) -> Self {
        Self {
            block_states: layout.states(),
            block_bytes: layout.bits() as u64 / 8,
            index_per_block: BlockIndex::bytes_per_block(rules, layout),
            whole_distances,
        }
    }

    pub(super) fn of(&self, blocks: u64) -> PlaneFootprint {
        PlaneFootprint {
            plane: blocks.saturating_mul(self.block_bytes),
            planes: planes(self.whole_distances),
            index: blocks.saturating_mul(self.index_per_block + LevelPlanes::BYTES_PER_BLOCK),
            building: blocks.saturating_mul(BUILDING_FACTOR * self.index_per_block),
            visited: 0,
        }
    }

    /// The placement for an index that has been built, whose number of blocks is known to fit, or
    /// else the memory that it needs. Only now is it known how many multipliers are in use.
    pub(super) fn place(&self, index: &BlockIndex, budget: &Budget) -> Result<Placement, u64> {
        let blocks = index.blocks() as u64;
        let Ok(Fit { mut placement, memory, .. }) = self.of(blocks).place(budget) else {
            unreachable!("an index is built only as far as it fits")
        };
        let excess = index.bytes().saturating_sub(blocks * self.index_per_block);
        let mut unplanned = excess.saturating_sub(LEAST_SPARE);
        if placement.on_disk {
            let taken = excess.min(placement.staging / 2);
            placement.staging -= taken;
            unplanned = unplanned.saturating_sub(taken);
        }
        placement.resident_budget = placement.resident_budget.saturating_sub(unplanned);
        if unplanned > 0 && memory + unplanned > budget.limit {
            return Err(memory + unplanned);
        }
        Ok(placement)
    }
}

/// The peak while an index of so many blocks is built.
pub(crate) fn index_building_memory(
    rules: &ReducedRules,
    layout: &BlockLayout,
    blocks: u64,
) -> u64 {
    blocks.saturating_mul(BUILDING_FACTOR * BlockIndex::bytes_per_block(rules, layout))
}

/// How much of the dense engine's visited set a placement has room for.
pub(super) fn visited_size(
    ranks: u64,
    placement: Placement,
    budget: &Budget,
    whole_distances: bool,
    tuning: &Tuning,
) -> VisitedSize {
    let geometry = Geometry::of_ranks(ranks);
    let fitting = placement.staging as usize / 8;
    if fitting < geometry.words() {
        let segments = (fitting / geometry.segment_words()).max(1);
        return VisitedSize { segments, copies: 1, list_bytes: 0 };
    }
    // Half of what the planned planes leave is for further ones.
    let planned = planes(whole_distances) * placement.staging;
    let spare = placement.resident_budget.saturating_sub(planned) / 2;
    let other_copies = (budget.threads as u64 - 1) * placement.staging;
    let has_copies = geometry.words() <= tuning.cached_words && other_copies <= spare;
    let for_lists = if has_copies { spare - other_copies } else { spare };
    VisitedSize {
        segments: geometry.segments(),
        copies: if has_copies { budget.threads } else { 1 },
        list_bytes: (for_lists / 2).min(4 * placement.staging).min(tuning.most_listed) as usize,
    }
}

/// What the remainders of so many states take, whatever the engine.
pub(super) fn least_planes(count: &StateCount) -> u64 {
    saturated(&(&count.low * REMAINDER_PLANES / 8_u8))
}

/// The memory for sorting a table's states as keys of so many words.
pub(crate) fn sorting_memory(states: u64, key_words: usize) -> u64 {
    states.saturating_mul((size_of::<(Key, u32)>() + 8 * key_words) as u64)
}

/// What the sparse engine takes for a node, which stands for a state or for a symmetry class.
#[derive(Clone, Copy)]
pub(crate) struct SparseFootprint {
    memory: u64,
    /// `None` if nodes cannot be packed, and so cannot go to disk.
    disk: Option<u64>,
}

impl SparseFootprint {
    pub(crate) fn of<'p, P: Puzzle + 'p>(space: &Space<'p, P>) -> Self {
        match space.keys().map(|keys| keys.words()) {
            // The predecessors of a level wait on disk beside the log, and take about as much.
            Ok(words) => Self {
                memory: keyed_bytes_per_node(words, Lookback::of(space)),
                disk: Some(16 * words as u64),
            },
            Err(_) => Self { memory: map_bytes_per_node(size_of::<P::State>() as u64), disk: None },
        }
    }

    /// The memory of so many nodes.
    fn bytes(&self, nodes: &BigUint) -> u64 {
        saturated(&(nodes * self.memory))
    }

    /// The most that they come to hold once they are looked up.
    pub(crate) fn bytes_with_look_ups(&self, nodes: &BigUint) -> u64 {
        self.bytes(nodes).saturating_mul(3)
    }

    /// The process's memory when it holds them.
    pub(super) fn memory(&self, nodes: &BigUint, budget: &Budget) -> u64 {
        budget.with_overhead(self.bytes(nodes))
    }

    pub(super) fn disk(&self, nodes: &BigUint) -> Option<u64> {
        Some(saturated(&(nodes * self.disk?)))
    }

    /// Whether they go to disk, if they can be searched at all.
    pub(super) fn place(&self, nodes: &BigUint, budget: &Budget) -> Result<bool, Lack> {
        let memory = self.memory(nodes, budget).max(budget.with_overhead(MIB));
        if memory <= budget.limit {
            return Ok(false);
        }
        // Each thread holds a bucket twice over, in a third of the memory.
        let buckets = self.bytes(nodes) / BUCKETS as u64;
        let least =
            budget.with_overhead(buckets.saturating_mul(6 * budget.threads as u64).max(MIB));
        match (self.disk(nodes), budget.disk) {
            (Some(needed), Some(free)) if needed > free => Err(Lack::Disk { needed, free }),
            (Some(_), Some(_)) if least <= budget.limit => Ok(true),
            (Some(_), Some(_)) => Err(Lack::Memory { needed: least, disk_instead: None }),
            (disk, _) => Err(Lack::Memory {
                needed: memory,
                disk_instead: disk.filter(|_| least <= budget.limit),
            }),
        }
    }
}

/// The process's memory when it holds the distances of colours of these sizes, on so many cells.
pub(super) fn colour_memory(cells: usize, sizes: &[usize], budget: &Budget) -> u64 {
    let sets: BigUint = sizes.iter().map(|&size| BigUint::from(binomial(cells, size))).sum();
    budget.with_overhead(saturated(&(sets * BYTES_PER_CELL_SET)))
}

/// What a graph with every edge listed takes, for searches from many states at once.
#[derive(Clone, Copy)]
pub(crate) struct GraphFootprint {
    /// For each node, while the graph is built, and at most afterwards.
    node: u64,
    moves: u64,
}

impl GraphFootprint {
    /// For states of so many bytes, each with up to so many moves.
    pub(crate) fn new(state_bytes: usize, moves: usize) -> Self {
        // A growing list has half as much room again. An edge is a pair in such a list, and then
        // an entry in two more. A node has its place in a hash table, and in some lists of numbers.
        Self { node: (3 * state_bytes / 2 + 16 * moves + 32) as u64, moves: moves as u64 }
    }

    pub(crate) fn bytes(&self, nodes: u64) -> u64 {
        nodes.saturating_mul(self.node)
    }

    /// The most nodes that fit, and whose edges 32 bits can number.
    pub(crate) fn max_nodes(&self, budget: &Budget) -> u64 {
        (budget.data() / self.node).min(u64::from(u32::MAX) / (self.moves + 1))
    }

    /// The process's memory with so many nodes, each with two sets of `sources` bits.
    pub(crate) fn memory(&self, nodes: &BigUint, sources: usize, budget: &Budget) -> u64 {
        budget.with_overhead(saturated(&(nodes * (self.node + 2 * sources as u64 / 8))))
    }
}
