//! An oracle that answers from the result of one instance's own search.

use rustc_hash::FxHashMap;

use super::bidirectional::ShortestPaths;
use super::case::Case;
use super::ida::IdaSolutions;
use super::interface::Oracle;
use super::solutions::Solutions;
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::search::Context;
use crate::support::error::Result;
use crate::table::{Distance, Step};

pub(crate) enum Finding {
    /// Bidirectional search has found these shortest paths, along which the space's steps lead.
    Met(ShortestPaths, Box<SearchSpace<'static>>),
    /// IDA* has found the distance.
    Deepened(Box<IdaSolutions>),
    /// The instance's distance, and the distance of each state on its shortest paths.
    Listed(u32, FxHashMap<State, u32>),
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
        Ok(match self.locate(case)? {
            Distance::Exactly(distance) => Some(distance),
            _ => None,
        })
    }

    fn locate(&self, case: &Case) -> Result<Distance> {
        assert_eq!(*case, self.case, "the search knows the distance of one instance");
        Ok(match self.finding {
            Finding::Met(ref paths, _) => Distance::Exactly(paths.distance),
            Finding::Deepened(ref solutions) => Distance::Exactly(solutions.distance),
            Finding::Listed(distance, _) => Distance::Exactly(distance),
            Finding::Unsolvable => Distance::Unsolvable,
            Finding::Beyond(distance) => Distance::Beyond(distance),
            Finding::OutOfMemory { at_least } => Distance::Beyond(at_least - 1),
        })
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let Some(distance) = self.distance(case)? else { return Ok(None) };
        if let Finding::Deepened(solutions) = &self.finding
            && solutions.first.is_some()
        {
            return Ok(solutions.first.clone());
        }
        Solutions { oracle: self, case, distance, context: &self.context }.first().map(Some)
    }

    fn steps_down(&self, case: &Case, distance: u32) -> Result<Vec<Step>> {
        match &self.finding {
            Finding::Met(paths, space) => {
                Step::all_down(space, &case.start, distance, |next, left| {
                    Ok(paths.distance_of(next) == Some(left))
                })
            }
            Finding::Deepened(solutions) => {
                solutions.steps_down(&case.start, distance, &self.context)
            }
            Finding::Listed(_, on_paths) => Step::down_among(
                |visit| self.puzzle.graph.each_successor(&case.start, visit),
                distance,
                |next, left| Ok(on_paths.get(next) == Some(&left)),
            ),
            _ => Ok(Vec::new()),
        }
    }
}
