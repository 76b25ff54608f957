//! The concurrent map that holds the states of a puzzle that cannot pack them.
//!
//! `graph/interner.rs` describes the keys. A key has its state's hash, so the map finds the state by
//! that hash and its serial, and needs no second list of states.

use std::hash::{BuildHasher, Hash};

use dashmap::{DashMap, SharedValue};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::graph::{INTERNER_SHARDS, place_of_interned, serial_of};

/// An odd number near 2^64 divided by the golden ratio. Multiplying by it mixes bits upwards.
const MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// States that one thread has made, in a list for the shard of each.
pub(super) type ByShard<S> = Vec<Vec<S>>;

/// A map from each state to its serial, which is its number within its shard.
pub(super) struct InternedStates<S>(DashMap<S, u32, FxBuildHasher>);

/// Returns a state's shard, and the bits of its key that hold its hash.
#[inline]
pub(super) fn place_of(state: &impl Hash) -> (usize, u64) {
    place_of_interned(FxBuildHasher.hash_one(state).wrapping_mul(MIXER))
}

/// The hash that a shard's table uses. It must not begin with the shard's number, as a key does.
#[inline]
fn table_hash(hash: u64) -> u64 {
    (hash.rotate_left(40)).wrapping_mul(MIXER)
}

impl<S: Clone + Eq + Hash + Send + Sync> InternedStates<S> {
    pub(super) fn new() -> Self {
        Self(DashMap::with_hasher_and_shard_amount(FxBuildHasher, INTERNER_SHARDS))
    }

    /// Returns the key of a state that the map has.
    pub(super) fn find(&self, state: &S) -> Option<u64> {
        let (shard, hash) = place_of(state);
        let table = self.0.shards()[shard].read();
        let (_, serial) = table.get(table_hash(hash), |(other, _)| other == state)?;
        Some(hash | u64::from(*serial.get()))
    }

    /// Returns a state's key, after adding the state if it is new.
    pub(super) fn intern(&self, state: &S) -> u64 {
        self.find(state).unwrap_or_else(|| {
            let mut key = 0;
            self.intern_all(place_of(state).0, [state.clone()].into_iter(), |own| key = own);
            key
        })
    }

    /// Interns states that all belong to one shard, under one lock, and visits the key of each.
    #[inline]
    fn intern_all(
        &self,
        shard: usize,
        states: impl Iterator<Item = S>,
        mut visit: impl FnMut(u64),
    ) {
        let mut table = self.0.shards()[shard].write();
        for state in states {
            let (_, hash) = place_of(&state);
            let known = table.get(table_hash(hash), |(other, _)| *other == state);
            let serial = known.map(|(_, serial)| *serial.get()).unwrap_or_else(|| {
                let serial = table.len();
                assert!(serial_of(serial as u64) == serial, "a shard has room for its serials");
                let entry = (state, SharedValue::new(serial as u32));
                table.insert(table_hash(hash), entry, |(other, _)| table_hash(place_of(other).1));
                serial as u32
            });
            visit(hash | u64::from(serial));
        }
    }

    /// Interns what several threads have made, a shard at a time, and visits each shard with its keys.
    pub(super) fn intern_by_shards(
        &self,
        of_threads: Vec<ByShard<S>>,
        is_stopped: &(dyn Fn() -> bool + Sync),
        visit: &(dyn Fn(usize, &[u64]) + Sync),
    ) {
        let mut of_threads: Vec<_> = of_threads.into_iter().map(Vec::into_iter).collect();
        let of_shards: Vec<Vec<Vec<S>>> = (0..INTERNER_SHARDS)
            .map(|_| of_threads.iter_mut().flat_map(Iterator::next).collect())
            .collect();
        of_shards.into_par_iter().enumerate().for_each_init(Vec::new, |keys, (shard, lists)| {
            keys.clear();
            for list in lists.into_iter().take_while(|_| !is_stopped()) {
                self.intern_all(shard, list.into_iter(), |key| keys.push(key));
            }
            visit(shard, keys);
        });
    }

    /// Returns a copy of the state that has this key.
    pub(super) fn state(&self, key: u64) -> S {
        let (shard, hash) = place_of_interned(key);
        let table = self.0.shards()[shard].read();
        let entry =
            table.get(table_hash(hash), |(_, serial)| *serial.get() as usize == serial_of(key));
        entry.expect("every key is that of an interned state").0.clone()
    }

    /// Lists the keys of all states, in a list for each shard.
    pub(super) fn keys(&self) -> Vec<Vec<u64>> {
        let mut keys = vec![Vec::new(); INTERNER_SHARDS];
        for entry in &self.0 {
            let (shard, hash) = place_of(entry.key());
            keys[shard].push(hash | u64::from(*entry.value()));
        }
        keys
    }

    /// The memory of the map, without what its states point to.
    pub(super) fn bytes(&self) -> u64 {
        // A table is at most 7/8 full, and has a tag beside each entry.
        (self.0.capacity() / 7 * 8 * (size_of::<(S, u32)>() + 1)) as u64
    }
}
