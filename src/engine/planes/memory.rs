//! The memory that bit planes take, their encoding, and whether they go to disk. Sizes are in bytes.

use crate::engine::job::{Job, Lack, Wanted};
use crate::index::Encoding;
use crate::search::{Context, Estimate, Method};
use crate::storage::{LevelPlanes, Placement};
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
/// Beside planes without distances, the lists need 4 MiB and a 32nd of the planes' memory. Up to a
/// sixth of that memory makes the hardest solutions quicker.
const LEAST_LISTS: u64 = 4 * MIB;
const LEAST_LISTS_DIVISOR: u64 = 32;
const MOST_LISTS_DIVISOR: u64 = 6;

/// The memory that an engine with bit planes needs.
#[derive(Clone, Copy)]
pub(crate) struct PlaneMemory {
    encoding: Encoding,
    /// The size of one plane, over all processes.
    pub(crate) plane: u64,
    /// The number of planes, and the number of blocks in each.
    planes: u64,
    blocks: u64,
    /// The size of the tables that give states their ranks. Every process keeps them in memory, also
    /// after the search.
    ranking: u64,
    /// The size of the tables that play the moves, in each process.
    pub(crate) moves: u64,
    /// The peak while the index is built, before there are any planes.
    pub(crate) building: u64,
    /// The size of the engine's visited set, if it keeps one beside the planes.
    pub(crate) visited: u64,
    /// Whether the search keeps lists, from which the hardest instances are solved.
    has_lists: bool,
}

/// A place for the planes, with the memory and the disk that the search then takes.
#[derive(Clone, Copy)]
pub(crate) struct Fit {
    pub(crate) encoding: Encoding,
    pub(crate) placement: Placement,
    pub(crate) memory: u64,
    disk: u64,
}

impl Fit {
    pub(crate) fn estimate(self, job: &Job<'_, '_>, method: Method, reason: &str) -> Estimate {
        let bits = match self.encoding {
            Encoding::Distances => "",
            Encoding::TwoBits => "; two bits a state",
            Encoding::OneBit => "; one bit a state",
        };
        Estimate {
            states: job.count(),
            disk: self.disk,
            on_disk: self.placement.on_disk,
            keeps_table: self.encoding == Encoding::Distances,
            lists: self.placement.lists,
            ..Estimate::new(method, format!("{reason}{bits}"), self.memory)
        }
    }
}

/// The encodings that a job may use, with the largest first.
pub(crate) fn encodings_for(job: &Job<'_, '_>) -> Vec<Encoding> {
    match (job.wanted, job.context.options.tuning.encoding) {
        (Wanted::Table, _) => vec![Encoding::Distances],
        (_, Some(forced)) => vec![forced, Encoding::TwoBits],
        (_, None) => vec![Encoding::Distances, Encoding::TwoBits, Encoding::OneBit],
    }
}

/// Takes the quickest of some ways to make a search, each of which comes with its fit.
///
/// In memory, that is the first one that fits, since planes without distances leave the hardest
/// instances to be solved afterwards. On disk, it is the first one that needs the least disk, counting
/// the room for a repeated search. If none fits, the error is the smallest lack.
pub(in crate::engine) fn quickest<T>(
    ways: impl Iterator<Item = Result<(T, Fit), Lack>>,
) -> Result<(T, Fit), Lack> {
    let mut others = Vec::new();
    for way in ways {
        match way {
            Ok((_, fit)) if !fit.placement.on_disk => return way,
            _ => others.push(way),
        }
    }
    let least = others.into_iter().min_by_key(|way| match *way {
        Ok((_, fit)) => (0, fit.disk),
        Err(Lack::Disk { needed, .. }) => (1, needed),
        Err(Lack::Memory { needed, .. }) => (2, needed),
        Err(Lack::Numbers) => (3, 0),
    });
    least.expect("some encoding suits every job")
}

/// The number of planes that a plan allows for, if they keep distances.
pub(crate) fn plane_count(job: &Job<'_, '_>) -> u64 {
    if job.needs_whole_distances() { PLANES_OF_WHOLE_DISTANCES } else { PLANES_MOD_3 }
}

/// The memory that the distances of this many states take, whatever the engine.
pub(crate) fn least_planes(count: &StateCount) -> u64 {
    saturated(&(&count.low * PLANES_MOD_3 / 8_u8))
}

impl PlaneMemory {
    /// The memory of planes that each have this many `blocks`, beside the tables of a `ranking`.
    pub(crate) fn new(
        job: &Job<'_, '_>,
        encoding: Encoding,
        (blocks, block_bytes): (u64, u64),
        ranking: u64,
    ) -> Self {
        let keeps_distances = encoding == Encoding::Distances;
        Self {
            encoding,
            plane: blocks.saturating_mul(block_bytes),
            planes: if keeps_distances { plane_count(job) } else { 2 },
            blocks,
            ranking,
            moves: 0,
            building: 0,
            visited: 0,
            has_lists: !keeps_distances && job.wanted == Wanted::Counts,
        }
    }

    /// Decides where the planes go.
    pub(in crate::engine) fn place(&self, context: &Context) -> Result<Fit, Lack> {
        let budget = &context.budget;
        let has_folder = budget.disk.is_some();
        let own = self.own_planes(context);
        let frontier_cache = self.frontier_cache_in_memory(own, context);
        let checkpoint = if has_folder { self.checkpoint() } else { 0 };
        let lists = self.lists(own / LEAST_LISTS_DIVISOR);
        let memory = self.peak_with(&[own, frontier_cache, checkpoint], lists, context);
        let buffers = [self.disk_buffers(context), LEAST_FRONTIER_CACHE];
        let least = self.peak_with(&buffers, self.lists(0), context);

        // A checkpoint is kept until the next one is whole. If the hardest solutions take another
        // search on disk, that search needs a third copy.
        let disk = own.saturating_mul(if self.has_lists && memory > budget.limit { 3 } else { 2 });
        if let Some(free) = budget.disk
            && free < disk
        {
            return Err(Lack::Disk { needed: disk, free });
        }
        let encoding = self.encoding;
        #[cfg(test)]
        if let Some(frontier_cache) = context.forced_frontier_cache() {
            let placement = Placement { on_disk: true, frontier_cache, resident_budget: 0, lists };
            return Ok(Fit { encoding, placement, memory: 0, disk });
        }

        if memory <= budget.limit {
            let left = budget.limit - memory;
            let more = (self.lists(own / MOST_LISTS_DIVISOR) - lists).min(left / 4 * 3);
            let resident_budget = budget.available() - self.index() - frontier_cache;
            let placement =
                Placement { on_disk: false, frontier_cache, resident_budget, lists: lists + more };
            Ok(Fit {
                encoding,
                placement,
                memory: memory + more,
                disk: if has_folder { disk } else { 0 },
            })
        } else if has_folder && least <= budget.limit {
            Ok(self.on_disk(disk, budget.limit - least, context))
        } else if has_folder {
            Err(Lack::Memory { needed: least.min(memory), disk_instead: None })
        } else {
            let disk_instead = (least <= budget.limit).then_some(disk);
            Err(Lack::Memory { needed: memory, disk_instead })
        }
    }

    fn own_planes(&self, context: &Context) -> u64 {
        (self.plane / processes(context)).saturating_mul(self.planes)
    }

    /// The memory of the index, with the data that each process keeps for every block.
    fn index(&self) -> u64 {
        let of_blocks = self.blocks.saturating_mul(LevelPlanes::BYTES_PER_BLOCK);
        of_blocks.saturating_add(self.ranking).saturating_add(self.moves)
    }

    fn checkpoint(&self) -> u64 {
        self.blocks.saturating_mul(LevelPlanes::CHECKPOINT_BYTES_PER_BLOCK)
    }

    /// The memory that lists of this size take, if the search has any. Their ranks need the first
    /// search's ranking, while a later search builds its own.
    fn lists(&self, bytes: u64) -> u64 {
        if self.has_lists { (LEAST_LISTS + bytes).saturating_add(self.ranking) } else { 0 }
    }

    /// The peak memory of a process that holds these `parts` beside the index and the `lists`. A
    /// repeated search builds its index while the lists are held.
    fn peak_with(&self, parts: &[u64], lists: u64, context: &Context) -> u64 {
        let held = parts.iter().copied().fold(self.index(), u64::saturating_add);
        context.budget.total_with(held.max(self.building).saturating_add(lists))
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
    /// is written from memory, and each page on disk has a checksum.
    fn disk_buffers(&self, context: &Context) -> u64 {
        let checksums = self.own_planes(context) / 1000;
        ((2 * context.budget.threads as u64 + 2) * MIB + checksums)
            .saturating_add(self.checkpoint())
    }

    /// Places the planes on disk, with this much memory `left` beyond the least that would do.
    fn on_disk(&self, disk: u64, left: u64, context: &Context) -> Fit {
        let lists = self.lists((left / 4).min(self.own_planes(context) / MOST_LISTS_DIVISOR));
        let room = context.budget.available() - self.index() - lists;
        let buffers = self.disk_buffers(context);
        // A process that serves others reads as much for them as it caches for itself.
        let caches = processes(context).min(2);
        let mut frontier_cache = ((room - buffers) / caches).min(self.plane);
        if self.visited == 0 && self.plane < room {
            frontier_cache = frontier_cache.min(FRONTIER_CACHE_BESIDE_FILE_CACHE);
        }
        let placement = Placement { on_disk: true, frontier_cache, resident_budget: 0, lists };
        let memory = self.peak_with(&[buffers, frontier_cache * caches], lists, context);
        Fit { encoding: self.encoding, placement, memory, disk }
    }
}

fn processes(context: &Context) -> u64 {
    context.processes().count() as u64
}
