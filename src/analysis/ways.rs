//! The shortest solutions of one instance, from anything that looks instances up.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::case::Case;
use super::traits::Lookup;
use crate::index::bytes_of_state;
use crate::puzzle::Puzzle;
use crate::search::Context;
use crate::support::error::Result;
use crate::table::{Descent, Room, Slope, Step};

/// An instance whose distance is known.
pub(crate) struct Ways<'a, P: Puzzle> {
    pub(crate) lookup: &'a dyn Lookup<P>,
    pub(crate) case: &'a Case<P::State>,
    pub(crate) distance: u32,
    pub(crate) context: &'a Context,
}

impl<P: Puzzle> Slope<P> for Ways<'_, P> {
    fn is_end(&self, state: &P::State) -> bool {
        self.lookup.is_solved(&self.case.moved_to(state.clone()))
    }

    fn steps_down(&self, state: &P::State, distance: u32) -> Result<Vec<Step<P>>> {
        self.lookup.steps_down(&self.case.moved_to(state.clone()), distance)
    }
}

impl<P: Puzzle> Ways<'_, P> {
    fn descent(&self) -> Descent<'_, P> {
        let puzzle = self.lookup.puzzle();
        Descent {
            slope: self,
            has_free_moves: puzzle.costs().contains(&0),
            room: Room::new(self.lookup.spare_memory(), bytes_of_state(puzzle), self.context),
        }
    }

    /// What [`Lookup::solve`] gives.
    pub(crate) fn first(&self) -> Result<Vec<P::Move>> {
        let mut moves = self.descent().first_moves(&self.case.start, self.distance)?;
        if self.lookup.puzzle().is_forward() {
            moves.reverse();
        }
        Ok(moves)
    }

    /// Their number, or `None` if free moves make them endless.
    pub(crate) fn count(&self) -> Result<Option<BigUint>> {
        self.descent().count(&self.case.start, self.distance)
    }
}

impl<P: Puzzle<Move: Ord + Clone>> Ways<'_, P> {
    /// The first in the order of the moves, even where distances are counted forwards. That can
    /// take as long as a search.
    pub(crate) fn first_in_order(&self) -> Result<Vec<P::Move>> {
        let descent = self.descent();
        if self.lookup.puzzle().is_forward() && !descent.has_free_moves {
            let mut first = Vec::new();
            descent.each_from_the_end(&self.case.start, self.distance, &mut |moves| {
                first = moves.to_vec();
                Ok(ControlFlow::Break(()))
            })?;
            return Ok(first);
        }
        Ok(self.lookup.solve(self.case)?.expect("the case has a distance"))
    }

    /// Visits each in the order of the moves, or fails at once if they are endless.
    pub(crate) fn each(&self, visit: &mut dyn FnMut(&[P::Move]) -> Result<()>) -> Result<()> {
        let descent = self.descent();
        if !self.lookup.puzzle().is_forward() {
            return descent.each(&self.case.start, self.distance, visit);
        }
        descent.each_from_the_end(&self.case.start, self.distance, &mut |moves| {
            visit(moves).map(ControlFlow::Continue)
        })
    }
}
