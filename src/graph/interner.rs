//! Keys for states that cannot be packed.
//!
//! A state without a packing is *interned*: it is stored once in a concurrent map, and its key
//! locates it there. The high bits of the key are the state's hash, and the very highest choose its
//! shard. The low bits are its *serial*: the number of states that the shard had before it.

use super::expansion::Expansion;

const SHARD_BITS: u32 = 10;
/// The number of shards of the map. One shard is small enough to stay in the cache.
pub(crate) const INTERNER_SHARDS: usize = 1 << SHARD_BITS;
const SERIAL_BITS: u32 = 24;

/// Returns the shard of a key, and the bits of its hash.
#[inline]
pub(crate) fn place_of_interned(key: u64) -> (usize, u64) {
    ((key >> (u64::BITS - SHARD_BITS)) as usize, key >> SERIAL_BITS << SERIAL_BITS)
}

#[inline]
pub(crate) fn serial_of(key: u64) -> usize {
    (key & ((1 << SERIAL_BITS) - 1)) as usize
}

/// A few keys, and which of their neighbours are wanted.
pub(crate) type ExpansionTask<'a> = (&'a [u64], Expansion);

/// A map that holds states, and gives each a key of one word.
pub(crate) trait Interner: Sync {
    /// Expands `tasks` in order on all threads, until about `batch` neighbours have been made, and
    /// returns the number of tasks done. The neighbours are then interned a shard at a time, and
    /// `visit` gets each shard with its keys. Work is dropped once `is_stopped` returns true.
    fn expand_by_shards(
        &self,
        tasks: &[ExpansionTask<'_>],
        batch: usize,
        is_stopped: &(dyn Fn() -> bool + Sync),
        visit: &(dyn Fn(usize, &[u64]) + Sync),
    ) -> usize;

    /// Lists the keys of all states, in a list for each shard.
    fn keys(&self) -> Vec<Vec<u64>>;

    /// The size of one of the puzzle's own states, without what it points to.
    fn state_bytes(&self) -> u64;

    /// The memory of the map, without what its states point to.
    fn bytes(&self) -> u64;
}
