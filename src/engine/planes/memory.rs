//! The memory that bit planes take, and whether they go to disk. Sizes are in bytes.

use crate::engine::job::{Job, Lack};
use crate::search::{Context, Estimate, Method};
use crate::storage::{Geometry, LevelPlanes, Placement};
use crate::support::count::{StateCount, saturated};
use crate::support::memory::MIB;

/// Three planes hold each distance mod 3.
const PLANES_MOD_3: u64 = 3;
/// A plan allows this many planes for whole distances, which is enough for 191 levels.
const PLANES_OF_WHOLE_DISTANCES: u64 = 9;
/// The smallest frontier cache with which a search on disk makes headway.
const LEAST_FRONTIER_CACHE: u64 = 7 * MIB;
/// The largest frontier cache, if the system's file cache can hold the whole frontier. The file
/// cache makes better use of any further memory.
const FRONTIER_CACHE_BESIDE_FILE_CACHE: u64 = 256 * MIB;

/// The memory that an engine with bit planes needs.
pub(crate) struct PlaneMemory {
    /// The size of one plane, over all processes.
    pub(crate) plane: u64,
    /// The number of planes.
    pub(crate) planes: u64,
    /// The size of the index, which every process keeps in memory wherever the planes are.
    pub(crate) index: u64,
    /// The peak while the index is built, before there are any planes.
    pub(crate) building: u64,
    /// The size of the engine's visited set, if it keeps one beside the planes.
    pub(crate) visited: u64,
}

/// A place for the planes, with the memory and the disk that the search then takes.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub(crate) placement: Placement,
    pub(crate) memory: u64,
    disk: u64,
}

impl Fit {
    pub(crate) fn estimate(self, job: &Job<'_, '_>, method: Method, reason: &str) -> Estimate {
        Estimate {
            states: job.count(),
            disk: self.disk,
            on_disk: self.placement.on_disk,
            ..Estimate::new(method, reason, self.memory)
        }
    }
}

/// The number of planes that a plan allows for.
pub(crate) fn plane_count(job: &Job<'_, '_>) -> u64 {
    if job.needs_whole_distances() { PLANES_OF_WHOLE_DISTANCES } else { PLANES_MOD_3 }
}

/// The least memory that the planes of this many states take, whatever the engine.
pub(crate) fn least_planes(count: &StateCount) -> u64 {
    saturated(&(&count.low * PLANES_MOD_3 / 8_u8))
}

impl PlaneMemory {
    /// The memory of an engine whose index has `tables` of this size, and that has no visited set.
    pub(crate) fn new(job: &Job<'_, '_>, geometry: Geometry, tables: u64) -> Self {
        let plane = 8 * geometry.words() as u64;
        let index = tables + geometry.blocks as u64 * LevelPlanes::BYTES_PER_BLOCK;
        Self { plane, planes: plane_count(job), index, building: 0, visited: 0 }
    }

    /// Decides where the planes go.
    pub(in crate::engine) fn place(&self, context: &Context) -> Result<Fit, Lack> {
        let budget = &context.budget;
        let own = (self.plane / processes(context)).saturating_mul(self.planes);
        // A checkpoint is kept until the next one is whole.
        let disk = own.saturating_mul(2);
        if let Some(free) = budget.disk
            && free < disk
        {
            return Err(Lack::Disk { needed: disk, free });
        }
        #[cfg(test)]
        if let Some(frontier_cache) = context.forced_frontier_cache() {
            let placement = Placement { on_disk: true, frontier_cache, resident_budget: 0 };
            return Ok(Fit { placement, memory: 0, disk });
        }

        let frontier_cache = self.frontier_cache_in_memory(own, context);
        let memory = self.peak_with(own.saturating_add(frontier_cache), context);
        let least = self.peak_with(self.disk_buffers(context) + LEAST_FRONTIER_CACHE, context);
        let has_folder = budget.disk.is_some();
        if memory <= budget.limit {
            let resident_budget = budget.available() - self.index - frontier_cache;
            let placement = Placement { on_disk: false, frontier_cache, resident_budget };
            Ok(Fit { placement, memory, disk: if has_folder { disk } else { 0 } })
        } else if has_folder && least <= budget.limit {
            Ok(self.on_disk(disk, context))
        } else if has_folder {
            Err(Lack::Memory { needed: least.min(memory), disk_instead: None })
        } else {
            let disk_instead = (least <= budget.limit).then_some(disk);
            Err(Lack::Memory { needed: memory, disk_instead })
        }
    }

    /// The peak memory of a process that holds these `bytes` beside the index.
    fn peak_with(&self, bytes: u64, context: &Context) -> u64 {
        context.budget.total_with(bytes.saturating_add(self.index).max(self.building))
    }

    /// The size of the frontier cache, where this process holds its `own` planes in memory.
    fn frontier_cache_in_memory(&self, own: u64, context: &Context) -> u64 {
        match processes(context) {
            1 => self.visited,
            // With room for the other process's whole frontier, nothing is sent twice in a level.
            2 => self.plane / 2 + MIB,
            _ => (own / 4).max(MIB),
        }
    }

    /// The buffers of a search on disk: each thread holds a segment of each plane, a checkpoint
    /// copies part of the index, and each page on disk has a checksum.
    fn disk_buffers(&self, context: &Context) -> u64 {
        let checksums = self.plane / processes(context) / 1000 * self.planes;
        (2 * context.budget.threads as u64 + 2) * MIB + self.index / 2 + checksums
    }

    fn on_disk(&self, disk: u64, context: &Context) -> Fit {
        let room = context.budget.available() - self.index;
        let buffers = self.disk_buffers(context);
        // A process that serves others reads as much for them as it caches for itself.
        let caches = processes(context).min(2);
        let mut frontier_cache = ((room - buffers) / caches).min(self.plane);
        if self.visited == 0 && self.plane < room {
            frontier_cache = frontier_cache.min(FRONTIER_CACHE_BESIDE_FILE_CACHE);
        }
        let placement = Placement { on_disk: true, frontier_cache, resident_budget: 0 };
        Fit { placement, memory: self.peak_with(buffers + frontier_cache * caches, context), disk }
    }
}

fn processes(context: &Context) -> u64 {
    context.processes().count() as u64
}
