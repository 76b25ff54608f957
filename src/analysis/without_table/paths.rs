//! Shortest solutions that are found a move at a time, for several instances at once.

use num_bigint::BigUint;
use num_traits::One;
use rustc_hash::FxHashMap;

use crate::analysis::listing::Solution;
use crate::definition::{Move, State};
use crate::index::SearchSpace;
use crate::support::error::Result;
use crate::support::shortage::Remedy;
use crate::table::{Room, Step};

/// The memory of a number of ways, with its digits and its part of a hash table.
const BYTES_OF_A_COUNT: u64 = 64;

/// Tells whether a state is at a given distance. It need only know the successors of the paths' ends.
pub(super) type IsAt<'a> = &'a (dyn Fn(&State, u32) -> Result<bool> + Sync);

/// The first part of one instance's solutions.
pub(super) struct Path {
    /// The first moves of the first solution, and the state that they lead to.
    pub(super) moves: Vec<Move>,
    pub(super) end: State,
    /// The distance of `end`.
    pub(super) left: u32,
    /// If solutions are counted: each state that a solution has reached by now, with the number of
    /// ways there.
    ways: FxHashMap<State, BigUint>,
}

impl Path {
    pub(super) fn new(start: &State, distance: u32, count_solutions: bool) -> Self {
        let ways = count_solutions.then(|| (start.clone(), BigUint::one()));
        Self {
            moves: Vec::new(),
            end: start.clone(),
            left: distance,
            ways: ways.into_iter().collect(),
        }
    }

    /// About how much memory the counts take, if a state takes this many bytes.
    pub(super) fn bytes(&self, state_bytes: u64) -> u64 {
        self.ways.capacity() as u64 * (state_bytes + BYTES_OF_A_COUNT)
    }

    /// The states from which the path's solutions go on.
    pub(super) fn ends(&self) -> impl Iterator<Item = &State> {
        self.ways.keys().chain([&self.end])
    }

    /// Extends the path for as long as `is_at` finds a state that is one move nearer.
    pub(super) fn extend(
        &mut self,
        space: &SearchSpace<'_>,
        is_at: IsAt<'_>,
        room: Room<'_>,
    ) -> Result<()> {
        while let Some(first) =
            Step::all_down(space, &self.end, self.left, is_at)?.into_iter().next()
        {
            let mut ways = FxHashMap::<State, BigUint>::default();
            for (state, count) in self.ways.drain() {
                for Step { next, .. } in Step::all_down(space, &state, self.left, is_at)? {
                    *ways.entry(next).or_default() += &count;
                }
                room.check(
                    ways.len(),
                    "while solutions were counted",
                    Some(Remedy::NoSolutionCounts),
                )?;
            }
            self.moves.push(first.played);
            (self.end, self.left, self.ways) = (first.next, first.left, ways);
        }
        Ok(())
    }

    /// The solution of a path that has reached the goals.
    pub(super) fn into_solution(self) -> Solution {
        let count =
            (!self.ways.is_empty()).then(|| self.ways.values().sum::<BigUint>().to_string());
        Solution { moves: self.moves, count }
    }
}
