//! States numbered in the order in which they were added.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::definition::{State, Value};

/// How many states one parallel step of [`StateSet::close`] expands.
const BATCH: usize = 1024;

/// How many states are dealt at a time.
const RUN: usize = 256;

pub(crate) struct StateSet {
    cells: usize,
    flat: Vec<Value>,
    ids: HashTable<u32>,
}

impl StateSet {
    pub(crate) fn new(cells: usize) -> Self {
        Self { cells, flat: Vec::new(), ids: HashTable::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
    }

    pub(crate) fn cells_of(&self, id: usize) -> &[Value] {
        &self.flat[id * self.cells..][..self.cells]
    }

    pub(crate) fn state(&self, id: usize) -> State {
        State::from(self.cells_of(id))
    }

    #[inline]
    pub(crate) fn find(&self, cells: &[Value]) -> Option<usize> {
        let same = |&id: &u32| self.cells_of(id as usize) == cells;
        self.ids.find(FxBuildHasher.hash_one(cells), same).map(|&id| id as usize)
    }

    /// The state's number, which is the old [`len`](Self::len) if it is new.
    pub(crate) fn insert(&mut self, cells: &[Value]) -> usize {
        self.find(cells).unwrap_or_else(|| {
            let id = self.len();
            self.flat.extend_from_slice(cells);
            let rehash = |&id: &u32| {
                FxBuildHasher.hash_one(&self.flat[id as usize * self.cells..][..self.cells])
            };
            self.ids.insert_unique(FxBuildHasher.hash_one(cells), id as u32, rehash);
            id
        })
    }

    /// Adds all that `neighbours` leads to, and calls `edge(from, to, label)` in order of `from`.
    ///
    /// Returns false, leaving the job undone, once there are more than `limit` states.
    pub(crate) fn close<L: Send>(
        &mut self,
        limit: usize,
        neighbours: impl Fn(&State) -> Vec<(State, L)> + Sync,
        mut edge: impl FnMut(u32, u32, L),
    ) -> bool {
        let limit = limit.min(i32::MAX as usize);
        let mut done = 0;
        while done < self.len() && self.len() <= limit {
            let batch = done..self.len().min(done + BATCH);
            let expand = |id| neighbours(&self.state(id));
            let found: Vec<_> =
                batch.clone().into_par_iter().with_min_len(32).map(expand).collect();
            for (from, list) in batch.clone().zip(found) {
                for (state, label) in list {
                    edge(from as u32, self.insert(&state.0) as u32, label);
                }
            }
            done = batch.end;
        }
        self.len() <= limit
    }

    /// The same states numbered in the order of their keys, and each old number's new one.
    ///
    /// Runs of that order are dealt into `hands`, which follow each other. All keys must be of
    /// one length.
    pub(crate) fn sorted_by_key<K: Iterator<Item = Value>>(
        &self,
        hands: usize,
        key: impl Fn(State) -> K + Sync,
    ) -> (Self, Vec<u32>) {
        // One allocation goes back to the system afterwards, where one for each key would not.
        let length = key(self.state(0)).count().max(1);
        let mut keys = vec![0; length * self.len()];
        keys.par_chunks_mut(length).enumerate().for_each(|(id, slots)| {
            slots.iter_mut().zip(key(self.state(id))).for_each(|(slot, part)| *slot = part);
        });
        let mut order: Vec<u32> = (0..self.len() as u32).collect();
        order.par_sort_unstable_by_key(|&id| &keys[id as usize * length..][..length]);
        drop(keys);
        let hand = |hand| order.chunks(RUN).skip(hand).step_by(hands).flatten().copied();
        let flat = Vec::with_capacity(self.flat.len());
        let mut sorted =
            Self { cells: self.cells, flat, ids: HashTable::with_capacity(self.len()) };
        let mut renamed = vec![0; self.len()];
        for old in (0..hands).flat_map(hand) {
            renamed[old as usize] = sorted.insert(self.cells_of(old as usize)) as u32;
        }
        (sorted, renamed)
    }
}
