//! The shortest solutions of one instance, from any oracle.

use std::ops::ControlFlow;

use super::case::Case;
use super::interface::Oracle;
use crate::definition::{Move, State};
use crate::search::Context;
use crate::support::error::Result;
use crate::table::{Descent, Room, ShortestSteps, Step};

/// The shortest solutions of an instance whose distance is known.
pub(crate) struct Solutions<'a> {
    pub(crate) oracle: &'a dyn Oracle,
    pub(crate) case: &'a Case,
    pub(crate) distance: u32,
    pub(crate) context: &'a Context,
}

impl ShortestSteps for Solutions<'_> {
    fn is_end(&self, state: &State) -> bool {
        self.oracle.is_solved(&self.case.moved_to(state.clone()))
    }

    fn steps_down(&self, state: &State, distance: u32) -> Result<Vec<Step>> {
        self.oracle.steps_down(&self.case.moved_to(state.clone()), distance)
    }
}

impl Solutions<'_> {
    fn descent(&self) -> Descent<'_> {
        let graph = &self.oracle.puzzle().graph;
        Descent {
            shortest_steps: self,
            has_zero_cost_moves: graph.costs().has_zero(),
            room: Room::new(self.oracle.spare_memory(), graph.state_bytes(), self.context),
        }
    }

    /// The solution that [`Oracle::solve`] must give.
    pub(crate) fn first(&self) -> Result<Vec<Move>> {
        let mut moves = self.descent().first_moves(&self.case.start, self.distance)?;
        if self.oracle.puzzle().question.is_forward {
            moves.reverse();
        }
        Ok(moves)
    }

    /// The number of solutions in decimal digits, or `infinite` if zero-cost moves form a cycle.
    pub(crate) fn count(&self) -> Result<String> {
        self.descent().count_in_words(&self.case.start, self.distance)
    }

    /// Returns the first solution in the order of the moves, even if distances are counted
    /// forwards. In that case, finding it can take as long as a search.
    pub(crate) fn first_in_order(&self) -> Result<Vec<Move>> {
        let descent = self.descent();
        if self.oracle.puzzle().question.is_forward && !descent.has_zero_cost_moves {
            let mut first = Vec::new();
            descent.each_from_the_end(&self.case.start, self.distance, &mut |moves| {
                first = moves.to_vec();
                Ok(ControlFlow::Break(()))
            })?;
            return Ok(first);
        }
        Ok(self.oracle.solve(self.case)?.expect("the case has a distance"))
    }

    /// Visits each solution in the order of the moves, or fails at once if they are endless.
    pub(crate) fn each(&self, visit: &mut dyn FnMut(&[Move]) -> Result<()>) -> Result<()> {
        let descent = self.descent();
        if !self.oracle.puzzle().question.is_forward {
            return descent.each(&self.case.start, self.distance, visit);
        }
        descent.each_from_the_end(&self.case.start, self.distance, &mut |moves| {
            visit(moves).map(ControlFlow::Continue)
        })
    }
}
