//! Where levels are kept: bit planes or keys, in memory or on disk; checkpoints; other processes.
//!
//! Nothing here knows how a level is made.

mod checkpoint;
mod cluster;
mod frontier_cache;
mod geometry;
mod keyed;
mod last_levels;
mod level_planes;
mod planes;
mod records;
mod slots;
mod small_level;
mod snapshot;

pub use checkpoint::Checkpoints;
#[cfg(test)]
pub(crate) use checkpoint::WriteBudget;
pub(crate) use checkpoint::{CheckpointStore, SavedJob, StoreSettings, StoredIndex, disk_room};
#[cfg(feature = "cluster")]
pub(crate) use cluster::Mpi;
pub(crate) use cluster::Processes;
#[cfg(test)]
pub(crate) use cluster::threads_as_processes;
pub(crate) use frontier_cache::FrontierCache;
pub(crate) use geometry::{Geometry, LINE_WORDS, MAX_BLOCK_BITS, MAX_BLOCK_WORDS, all_lines};
pub(crate) use keyed::{
    Chunk, DiskTable, KeyedLevels, Log, Overflow, SHARDS, Shard, ThreadBuffer, chunks_for,
    hash_keys, shard_of, unhash_keys,
};
pub(crate) use last_levels::{LastLevels, NewList};
pub(crate) use level_planes::{LevelPlanes, PlaneShape, Sides};
pub(crate) use planes::Placement;
pub(crate) use records::each_within;
pub(crate) use small_level::SmallLevel;
