//! The [`Oracle`] trait.

use super::case::Case;
use crate::definition::Move;
use crate::graph::CompiledPuzzle;
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::table::{Distance, Step};

/// Tells the distance and the solutions of single instances.
pub(crate) trait Oracle: Send + Sync {
    /// The puzzle whose instances the oracle answers.
    fn puzzle(&self) -> &CompiledPuzzle<'_>;

    /// The memory that the oracle leaves for cases and answers.
    fn spare_memory(&self) -> u64;

    /// Does in advance, on all threads, the work that would otherwise make these cases slow.
    fn prepare(&mut self, _cases: &[Case]) -> Result<()> {
        Ok(())
    }

    /// Returns the least cost of a solution, or `None` if the oracle knows of no solution.
    fn distance(&self, case: &Case) -> Result<Option<u32>>;

    /// Returns the distance, and distinguishes a case that is too far from an unsolvable one.
    fn locate(&self, case: &Case) -> Result<Distance> {
        Ok(self.distance(case)?.map_or(Distance::Unsolvable, Distance::Exactly))
    }

    /// Returns the shortest solution that comes first in the order of the moves.
    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>>;

    /// Whether a case at distance 0 is solved as it is, without any zero-cost moves.
    fn is_solved(&self, case: &Case) -> bool {
        case.is_solved_by(&case.start, &*self.puzzle().question.is_goal)
    }

    /// Lists, in order, the moves that begin a shortest solution of a case at `distance`. Where
    /// distances are counted forwards, it lists the moves that end one.
    fn steps_down(&self, case: &Case, distance: u32) -> Result<Vec<Step>> {
        Step::down_among(
            |visit| self.puzzle().graph.each_successor(&case.start, visit),
            distance,
            |next, left| Ok(self.distance(&case.moved_to(next.clone()))? == Some(left)),
        )
    }

    /// The files that the oracle's searches have left in the work folder.
    fn checkpoints(&self) -> Checkpoints {
        Checkpoints::default()
    }
}
