//! Reduced states, numbered in the order in which they were added, in one flat list.

use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::reduction::ReducedState;
use crate::definition::{CellValues, Value, state_bytes};

/// In one step of [`StateSet::expand`], each thread expands `STEP` states, in tasks of `TASK` states.
const STEP: usize = 512;
const TASK: usize = 64;
/// A step is shorter if the neighbours that each thread holds would take more memory than this.
const STEP_BYTES: u64 = 1 << 19;
/// The number of hash tables, which threads fill side by side.
const SHARDS: usize = 64;
/// Fewer states than this are inserted one by one.
const WORTH_SHARING: usize = 1 << 10;
/// A set is copied this many states at a time.
const COPIED_AT_ONCE: usize = 1 << 13;

#[derive(Clone)]
pub(crate) struct StateSet {
    cells: usize,
    len: usize,
    flat: Vec<Value>,
    /// The number of each state, in the shard that its hash names.
    shards: Vec<HashTable<u32>>,
}

fn hash_of(cells: &[Value]) -> u64 {
    FxBuildHasher.hash_one(cells)
}

/// A hash table uses the lowest and the highest bits of a hash, so the shard goes by others.
fn shard_of(hash: u64) -> usize {
    (hash >> 40) as usize % SHARDS
}

/// Returns the number that a state has in its shard. A state that is not there yet gets the number
/// `id`, and must be at that place of `flat` before the shard is used again.
fn number_in(
    shard: &mut HashTable<u32>,
    flat: &[Value],
    state: &[Value],
    hash: u64,
    id: usize,
) -> u32 {
    let cells_of = |&id: &u32| &flat[id as usize * state.len()..][..state.len()];
    let entry = shard.entry(hash, |own| cells_of(own) == state, |own| hash_of(cells_of(own)));
    *entry.or_insert(id as u32).get()
}

impl StateSet {
    /// Creates an empty set for states that have `cells` cells.
    pub(crate) fn new(cells: usize) -> Self {
        Self { cells, len: 0, flat: Vec::new(), shards: vec![HashTable::new(); SHARDS] }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn cells_of(&self, id: usize) -> &[Value] {
        &self.flat[id * self.cells..][..self.cells]
    }

    pub(crate) fn state(&self, id: usize) -> ReducedState {
        ReducedState(CellValues::from_slice(self.cells_of(id)))
    }

    #[inline]
    pub(crate) fn find(&self, state: &ReducedState) -> Option<usize> {
        let cells = &state.0[..];
        let is_same = |&id: &u32| self.cells_of(id as usize) == cells;
        let hash = hash_of(cells);
        self.shards[shard_of(hash)].find(hash, is_same).map(|&id| id as usize)
    }

    /// Adds a state and returns its number. A new state gets the previous [`len`](Self::len).
    pub(crate) fn insert(&mut self, state: &ReducedState) -> usize {
        let hash = hash_of(&state.0);
        let id = number_in(&mut self.shards[shard_of(hash)], &self.flat, &state.0, hash, self.len);
        if id as usize == self.len {
            self.flat.extend_from_slice(&state.0);
            self.len += 1;
        }
        id as usize
    }

    /// Does what [`insert`](Self::insert) would do with each state in turn, but on all threads.
    pub(crate) fn insert_all(&mut self, states: &[ReducedState]) -> Vec<usize> {
        if states.len() < WORTH_SHARING {
            return states.iter().map(|state| self.insert(state)).collect();
        }
        let hashes: Vec<u64> = states.par_iter().map(|state| hash_of(&state.0)).collect();
        let mut by_shard = vec![Vec::new(); SHARDS];
        for (place, &hash) in hashes.iter().enumerate() {
            by_shard[shard_of(hash)].push(place);
        }
        // At first, the states get the numbers that they would have if all were new.
        let Self { cells, len, flat, shards } = self;
        let known = *len;
        states.iter().for_each(|state| flat.extend_from_slice(&state.0));
        let found = shards.par_iter_mut().zip(&by_shard).map(|(shard, places)| {
            let number =
                |&own: &usize| number_in(shard, flat, &states[own].0, hashes[own], known + own);
            places.iter().map(number).collect_vec()
        });
        let found: Vec<Vec<u32>> = found.collect();
        let mut ids = vec![0; states.len()];
        for (&place, &id) in by_shard.iter().flatten().zip(found.iter().flatten()) {
            ids[place] = id as usize;
        }
        // Then the new states close up, and their shards are told their final numbers.
        for place in 0..states.len() {
            if ids[place] == known + place {
                flat.copy_within(ids[place] * *cells..(ids[place] + 1) * *cells, *len * *cells);
                ids[place] = *len;
                *len += 1;
            } else if ids[place] >= known {
                ids[place] = ids[ids[place] - known];
            }
        }
        flat.truncate(*len * *cells);
        shards.par_iter_mut().zip(by_shard).zip(found).for_each(|((shard, places), found)| {
            for (place, first) in places.into_iter().zip(found) {
                if first as usize == known + place {
                    let id = shard.find_mut(hashes[place], |&id| id == first);
                    *id.expect("the state was inserted") = ids[place] as u32;
                }
            }
        });
        ids
    }

    /// Closes the set under `neighbours`, as [`expand`](Self::expand) does for some states.
    pub(crate) fn close<L: Send>(
        &mut self,
        most_neighbours: usize,
        may_hold: impl Fn(usize) -> bool,
        neighbours: impl Fn(&ReducedState) -> Vec<(ReducedState, L)> + Sync,
        mut edge: impl FnMut(u32, u32, L),
    ) -> bool {
        let mut level = 0..self.len;
        while !level.is_empty() {
            if !self.expand(level.clone(), most_neighbours, &may_hold, &neighbours, &mut edge) {
                return false;
            }
            level = level.end..self.len;
        }
        true
    }

    /// Adds the `neighbours` of the states that have these `ids`, and calls `edge(from, to, label)` in
    /// order of `from`. Returns false, leaving the job undone, once `may_hold` refuses the number of
    /// states.
    pub(crate) fn expand<L: Send>(
        &mut self,
        ids: Range<usize>,
        most_neighbours: usize,
        may_hold: impl Fn(usize) -> bool,
        neighbours: impl Fn(&ReducedState) -> Vec<(ReducedState, L)> + Sync,
        mut edge: impl FnMut(u32, u32, L),
    ) -> bool {
        let neighbour_bytes = most_neighbours.max(1) as u64 * state_bytes(self.cells);
        let step =
            ((STEP_BYTES / neighbour_bytes) as usize).clamp(1, STEP) * rayon::current_num_threads();
        ids.clone().step_by(step).all(|start| {
            let end = ids.end.min(start + step);
            // Each task merges its own lists, since memory is slow to free on another thread.
            let tasks = (start..end).into_par_iter().step_by(TASK).map(|first| {
                let (mut edges, mut unknown) = (Vec::new(), Vec::new());
                for from in first..end.min(first + TASK) {
                    for (state, label) in neighbours(&self.state(from)) {
                        let known = self.find(&state);
                        edges.push((from, known, label));
                        unknown.extend(known.is_none().then_some(state));
                    }
                }
                (edges, unknown)
            });
            let (edges, unknown): (Vec<_>, Vec<_>) = tasks.unzip();
            let mut added =
                self.insert_all(&unknown.into_iter().flatten().collect_vec()).into_iter();
            for (from, known, label) in edges.into_iter().flatten() {
                let to = known.or_else(|| added.next()).expect("each unknown state was added");
                edge(from as u32, to as u32, label);
            }
            self.len <= i32::MAX as usize && may_hold(self.len)
        })
    }

    /// Returns a renumbered copy of the set, in which state `i` is the old state `order[i]`.
    pub(crate) fn reordered(&self, order: &[u32]) -> Self {
        let mut reordered =
            Self { flat: Vec::with_capacity(self.flat.len()), ..Self::new(self.cells) };
        for some in order.chunks(COPIED_AT_ONCE) {
            let states: Vec<_> = some.par_iter().map(|&old| self.state(old as usize)).collect();
            reordered.insert_all(&states);
        }
        assert_eq!(reordered.len(), self.len(), "an order names each state once");
        reordered
    }
}

#[test]
fn states_that_are_inserted_together_get_the_numbers_that_they_would_get_in_turn() {
    let mut random = crate::support::random::Random::new(1);
    let [mut together, mut in_turn] = [(); 2].map(|()| StateSet::new(3));
    for _ in 0..3 {
        let mut state = || ReducedState::of([(); 3].map(|()| random.below(17) as Value));
        let states = (0..2 * WORTH_SHARING).map(|_| state()).collect_vec();
        let ids = states.iter().map(|state| in_turn.insert(state)).collect_vec();
        assert_eq!(together.insert_all(&states), ids);
        assert!(states.iter().zip(ids).all(|(state, id)| together.find(state) == Some(id)));
        assert_eq!(together.flat, in_turn.flat);
    }
}
