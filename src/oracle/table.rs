//! A table as an oracle, for the usual question: how far is a state from the nearest goal?

use super::case::Case;
use super::interface::Oracle;
use crate::definition::Move;
use crate::graph::CompiledPuzzle;
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::table::{Distance, GraphTable, ShortestSteps, Step};

impl Oracle for GraphTable<'_> {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.space.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.spare_memory()
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.distance(case.lone_start()?)
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.solve(case.lone_start()?)
    }

    fn locate(&self, case: &Case) -> Result<Distance> {
        self.locate(case.lone_start()?)
    }

    fn is_solved(&self, case: &Case) -> bool {
        self.space.is_goal(&case.start)
    }

    fn steps_down(&self, case: &Case, distance: u32) -> Result<Vec<Step>> {
        ShortestSteps::steps_down(self, &case.start, distance)
    }

    fn checkpoints(&self) -> Checkpoints {
        self.checkpoints.clone()
    }
}
