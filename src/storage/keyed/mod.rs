//! The sparse engine's levels, as keys split by shard: lists in memory or on disk, and hash tables.

mod buffers;
mod disk_table;
mod hashing;
mod levels;
mod log;
mod overflow;
mod shard;

pub(crate) use buffers::ThreadBuffer;
pub(crate) use disk_table::DiskTable;
pub(crate) use hashing::{SHARDS, hash_keys, shard_of, unhash_keys};
pub(crate) use levels::{KeyedLevels, chunks_for};
pub(crate) use log::{Chunk, Log};
pub(crate) use overflow::Overflow;
pub(crate) use shard::Shard;
