//! What the engines that rank states have in common: they keep their levels in bit planes.
//!
//! A bit plane has one bit for each rank. Such an engine supplies an index and a way to find the
//! predecessors of the frontier, as a [`PlaneEngine`]. Disk, checkpoints, clusters and table files
//! then come from here.

mod batches;
mod expand;
mod last_levels;
mod launch;
mod levels;
mod memory;
mod merge;
mod source;
mod step;

pub(super) use expand::{OnPlanes, PlaneEngine, expand_small_by_ranks, small_frontier_of_blocks};
pub(super) use launch::{Kept, PlaneStart, Searched};
pub(crate) use memory::least_planes;
pub(super) use memory::{Fit, PlaneMemory, encodings_for, plane_count, quickest};
pub(super) use merge::{Candidates, KnownBlock};
pub(super) use source::{BlockSource, Frontier, FrontierLines};
pub(super) use step::LevelStep;
