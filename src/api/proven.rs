//! Answers from a table in which `None` means just one thing: that the state has no solution.

use itertools::Itertools;

use super::table::Table;
use crate::definition::{Definition, Move, State};
use crate::explored::ExploredPuzzle;
use crate::oracle::{Case, Oracle, StartOracle};
use crate::support::error::{Error, Result};
use crate::table::Distance;

/// The start of an explored puzzle reaches all of its states, so a complete table proves every answer.
impl Table<'_, ExploredPuzzle> {
    /// Like [`distance`](Self::distance), but `None` proves that there is no solution.
    ///
    /// # Errors
    ///
    /// [`Error::TooFar`] if the table ends before it can tell.
    pub fn proven_distance(&self, state: &State) -> Result<Option<u32>> {
        self.proven(self.distance(state)?)
    }

    /// Like [`solve`](Self::solve), but `None` proves that there is no solution.
    pub fn proven_solution(&self, state: &State) -> Result<Option<Vec<Move>>> {
        self.proven(self.solve(state)?)
    }

    /// Like [`distances`](Self::distances), but `None` proves that there is no solution.
    pub fn proven_distances(
        &self,
        count: usize,
        state_at: impl Fn(usize) -> Result<State> + Sync,
    ) -> Result<Vec<Option<u32>>> {
        self.distances(count, state_at)?.into_iter().map(|own| self.proven(own)).collect()
    }

    fn proven<T>(&self, answer: Option<T>) -> Result<Option<T>> {
        match (answer, self.inner.stopped_at) {
            (None, Some(limit)) => Err(Error::TooFar { limit }),
            (answer, _) => Ok(answer),
        }
    }
}

impl Table<'_, Definition> {
    /// Like [`distance`](Self::distance), but `None` proves that there is no solution. A state that
    /// the puzzle's start does not reach is solved by a search of its own.
    ///
    /// # Errors
    ///
    /// [`Error::TooFar`] if the table ends before it can tell.
    pub fn proven_distance(&self, state: &State) -> Result<Option<u32>> {
        match self.locate(state)? {
            Distance::Exactly(distance) => Ok(Some(distance)),
            Distance::Unsolvable => Ok(None),
            Distance::Beyond(limit) => Err(Error::TooFar { limit }),
            Distance::Unreached => self.beyond_the_start().distance(&Case::new(state.clone())),
        }
    }

    /// Like [`solve`](Self::solve), but `None` proves that there is no solution.
    pub fn proven_solution(&self, state: &State) -> Result<Option<Vec<Move>>> {
        match self.solve(state)? {
            None if self.locate(state)? == Distance::Unreached => {
                self.beyond_the_start().solve(&Case::new(state.clone()))
            }
            None => self.proven_distance(state).map(|_| None),
            solution => Ok(solution),
        }
    }

    /// Like [`distances`](Self::distances), but `None` proves that there is no solution. States
    /// that the start does not reach share one search.
    pub fn proven_distances(
        &self,
        count: usize,
        state_at: impl Fn(usize) -> Result<State> + Sync,
    ) -> Result<Vec<Option<u32>>> {
        let mut distances = self.distances(count, &state_at)?;
        if self.is_complete() && self.unsolvable().is_none() {
            return Ok(distances);
        }
        let mut rows = Vec::new();
        let mut cases = Vec::new();
        for row in distances.iter().positions(Option::is_none) {
            let state = state_at(row)?;
            match self.locate(&state)? {
                Distance::Beyond(limit) => return Err(Error::TooFar { limit }),
                Distance::Unreached => {
                    rows.push(row);
                    cases.push(Case::new(state));
                }
                Distance::Exactly(_) | Distance::Unsolvable => {}
            }
        }
        let mut others = self.beyond_the_start();
        self.inner.context.install(|| others.prepare(&cases))?;
        for (row, case) in rows.into_iter().zip(&cases) {
            distances[row] = others.distance(case)?;
        }
        Ok(distances)
    }

    /// Makes an oracle for the states that the start does not reach, in the table's spare memory.
    fn beyond_the_start(&self) -> StartOracle {
        StartOracle::new(self.puzzle(), &self.inner.context.helper().silent(), None)
    }
}
