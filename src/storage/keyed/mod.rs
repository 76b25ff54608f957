//! The sparse engine's levels, as keys in buckets: lists in memory or on disk, and hash tables.

mod disk_table;
mod hashing;
mod levels;
mod log;
mod overflow;
mod piles;
mod shard;

pub(crate) use disk_table::DiskTable;
pub(crate) use hashing::{BUCKETS, bucket_of, hash_keys, unhash_keys};
pub(crate) use levels::{KeyedLevels, chunks_for};
pub(crate) use log::{Chunk, Log};
pub(crate) use overflow::Overflow;
pub(crate) use piles::KeyPiles;
pub(crate) use shard::Shard;
