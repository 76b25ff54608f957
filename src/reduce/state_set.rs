//! Reduced states, numbered in the order in which they were added, in one flat list.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::reduction::ReducedState;
use crate::definition::{CellValues, Value, state_bytes};

/// How many states one parallel step of [`StateSet::close`] expands, in tasks of `TASK` states.
const STEP: usize = 1024;
const TASK: usize = 64;
/// A step is shorter if the neighbours that it holds would take more memory than this.
const STEP_BYTES: u64 = 1 << 20;

#[derive(Clone)]
pub(crate) struct StateSet {
    cells: usize,
    flat: Vec<Value>,
    ids: HashTable<u32>,
}

impl StateSet {
    /// Creates an empty set for states that have `cells` cells.
    pub(crate) fn new(cells: usize) -> Self {
        Self { cells, flat: Vec::new(), ids: HashTable::new() }
    }

    pub(crate) fn len(&self) -> usize {
        self.ids.len()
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
        self.ids.find(FxBuildHasher.hash_one(cells), is_same).map(|&id| id as usize)
    }

    /// Adds a state and returns its number. A new state gets the previous [`len`](Self::len).
    pub(crate) fn insert(&mut self, state: &ReducedState) -> usize {
        if let Some(id) = self.find(state) {
            return id;
        }
        let id = self.len();
        self.flat.extend_from_slice(&state.0);
        self.ids.insert_unique(FxBuildHasher.hash_one(&state.0[..]), id as u32, |&id| {
            FxBuildHasher.hash_one(&self.flat[id as usize * self.cells..][..self.cells])
        });
        id
    }

    /// Closes the set under `neighbours`, and calls `edge(from, to, label)` in order of `from`.
    ///
    /// Returns false, leaving the job undone, once `may_hold` refuses the number of states.
    pub(crate) fn close<L: Send>(
        &mut self,
        most_neighbours: usize,
        may_hold: impl Fn(usize) -> bool,
        neighbours: impl Fn(&ReducedState) -> Vec<(ReducedState, L)> + Sync,
        mut edge: impl FnMut(u32, u32, L),
    ) -> bool {
        let neighbour_bytes = most_neighbours.max(1) as u64 * state_bytes(self.cells);
        let step = ((STEP_BYTES / neighbour_bytes) as usize).clamp(1, STEP);
        let mut done = 0;
        while self.len() <= i32::MAX as usize && may_hold(self.len()) {
            if done == self.len() {
                return true;
            }
            let ids = done..self.len().min(done + step);
            // Each task merges its own lists, since memory is slow to free on another thread.
            let tasks = ids.clone().into_par_iter().step_by(TASK).map(|first| {
                let mut found = Vec::with_capacity(TASK.min(step) * most_neighbours);
                for from in first..ids.end.min(first + TASK) {
                    let own = neighbours(&self.state(from)).into_iter();
                    found.extend(
                        own.map(|(state, label)| (from, self.find(&state).ok_or(state), label)),
                    );
                }
                found
            });
            for (from, known, label) in tasks.collect::<Vec<_>>().into_iter().flatten() {
                let to = known.unwrap_or_else(|state| self.insert(&state));
                edge(from as u32, to as u32, label);
            }
            done = ids.end;
        }
        false
    }

    /// Returns a renumbered copy of the set, in which state `i` is the old state `order[i]`.
    pub(crate) fn reordered(&self, order: &[u32]) -> Self {
        let mut reordered = Self {
            cells: self.cells,
            flat: Vec::with_capacity(self.flat.len()),
            ids: HashTable::with_capacity(self.len()),
        };
        for &old in order {
            reordered.insert(&self.state(old as usize));
        }
        assert_eq!(reordered.len(), self.len(), "an order names each state once");
        reordered
    }
}
