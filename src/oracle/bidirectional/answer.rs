//! An oracle that answers from the result of one instance's bidirectional search.

use super::shortest_paths::ShortestPaths;
use crate::definition::Move;
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::oracle::case::Case;
use crate::oracle::interface::Oracle;
use crate::oracle::solutions::Solutions;
use crate::search::Context;
use crate::support::error::Result;
use crate::table::{Distance, Step};

pub(crate) enum Finding {
    /// The instance's shortest paths, and the space whose steps lead along them.
    Solved(ShortestPaths, Box<SearchSpace<'static>>),
    Unsolvable,
    /// The instance's distance exceeds this value, if the instance can be solved at all.
    Beyond(u32),
    /// Memory ran out, and only this lower bound on the distance is proven.
    OutOfMemory {
        at_least: u32,
    },
}

/// An oracle for one instance, and for the states along that instance's shortest solutions.
pub(crate) struct InstanceOracle {
    pub(crate) case: Case,
    pub(crate) finding: Finding,
    pub(crate) puzzle: CompiledPuzzle<'static>,
    pub(crate) context: Context,
}

impl Oracle for InstanceOracle {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.context.budget.spare() / 4
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        let Finding::Solved(paths, _) = &self.finding else { return Ok(None) };
        Ok(paths.distance_of(&case.start))
    }

    fn locate(&self, case: &Case) -> Result<Distance> {
        assert_eq!(*case, self.case, "a bidirectional search knows of one instance");
        Ok(match self.finding {
            Finding::Solved(ref paths, _) => Distance::Exactly(paths.distance),
            Finding::Unsolvable => Distance::Unsolvable,
            Finding::Beyond(distance) => Distance::Beyond(distance),
            Finding::OutOfMemory { at_least } => Distance::Beyond(at_least - 1),
        })
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let Some(distance) = self.distance(case)? else { return Ok(None) };
        Solutions { oracle: self, case, distance, context: &self.context }.first().map(Some)
    }

    fn steps_down(&self, case: &Case, distance: u32) -> Result<Vec<Step>> {
        let Finding::Solved(paths, space) = &self.finding else { return Ok(Vec::new()) };
        Step::all_down(space, &case.start, distance, |next, left| {
            Ok(paths.distance_of(next) == Some(left))
        })
    }
}
