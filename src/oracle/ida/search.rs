//! The iterations of one instance, and the databases that the instances share.

use std::sync::Arc;

use itertools::Itertools;

use super::iteration::{Iteration, Outcome};
use super::pruning::Pruning;
use super::solutions::IdaSolutions;
use super::walk::Tree;
use crate::definition::{Cell, State};
use crate::heuristic::{Guides, Ladder, Pieces};
use crate::index::SearchSpace;
use crate::reduce::ReducedState;
use crate::search::{Context, Event, MAX_DISTANCE};
use crate::support::error::{ErrorKind, Result};

/// This many lookups in a database take one unit of work, which `full_search` defines.
const LOOKUPS_IN_A_UNIT: u64 = 4;
/// An iteration takes at least this much work.
const WORK_OF_AN_ITERATION: u64 = 64;

/// An iteration is never expected to take more than this many times the work of the one before.
const MOST_GROWTH: u64 = 16;
/// IDA* gives up if zero-cost moves reach more than this many states from one state.
const MOST_FREE_STATES: usize = 1 << 10;

/// What IDA* keeps from one instance to the next, for as long as they have the same goals and pieces.
pub(crate) struct IdaSolver {
    space: SearchSpace<'static>,
    ladder: Ladder,
    tree: Tree,
}

impl IdaSolver {
    /// Prepares to solve states with the pieces of `start`. Returns `None` if IDA* cannot take them.
    /// `suggested` has the cells of each pattern that the definition suggests.
    pub(crate) fn new(
        space: &SearchSpace<'static>,
        start: &State,
        suggested: &[Vec<Cell>],
        guides: &Arc<Guides>,
        context: &Context,
    ) -> Result<Option<Self>> {
        let Some(reduction) = space.whole_reduction() else { return Ok(None) };
        let Some(start) = reduction.reduce(&start.0) else { return Ok(None) };
        let Some(pieces) = Pieces::of(reduction, &start) else { return Ok(None) };
        let Some(ladder) = Ladder::new(space, pieces, suggested, guides, context)? else {
            return Ok(None);
        };
        let locations = ladder.pieces.locate(&start).expect("they are the pieces of the start");
        let tree = Tree {
            pieces: ladder.pieces.clone(),
            pruning: Arc::new(Pruning::new(&ladder.pieces, &locations)),
            heuristic: ladder.heuristic.clone(),
            guides: guides.clone(),
            is_reversible: reduction.rules.is_reversible(),
            free_actions: reduction.rules.costs().positions(|cost| cost == 0).collect(),
            most_free_states: MOST_FREE_STATES,
        };
        Ok(Some(Self { space: space.clone(), ladder, tree }))
    }

    /// Begins the search of an instance. Returns `None` if the instance has other pieces.
    pub(crate) fn search(&self, start: &State) -> Option<IdaSearch> {
        let start = self.tree.pieces.reduction.reduce(&start.0)?;
        self.tree.pieces.locate(&start)?;
        Some(IdaSearch {
            start,
            at_least: 0,
            best: None,
            slack: 0,
            last_work: 0,
            next_work: 0,
            work: 0,
        })
    }
}

/// The result of one step of a search.
pub(crate) enum Progress {
    Solved(Box<IdaSolutions>),
    Unsolvable,
    /// The distance exceeds this maximum distance, if the instance can be solved at all.
    Beyond(u32),
    /// The search has not ended, and can take another step.
    Searching,
    /// The step would take more work than it was allowed.
    Paused,
    /// Zero-cost moves reach too many states for a depth-first search.
    GaveUp,
}

/// The search of one instance.
pub(crate) struct IdaSearch {
    start: ReducedState,
    /// The proven lower bound on the distance.
    pub(crate) at_least: u32,
    /// The cheapest solution so far, as its cost and its actions.
    best: Option<(u32, Vec<usize>)>,
    /// How far the next bound is above `at_least`. With many different costs, the least possible
    /// step would add only a few nodes to each iteration.
    slack: u32,
    /// The work of the last iteration that was finished.
    last_work: u64,
    /// The work of the next iteration, if it grows as the last one has.
    next_work: u64,
    /// The work so far, with that of building databases.
    pub(crate) work: u64,
}

impl IdaSearch {
    /// Makes one iteration or builds one stage of databases. `allowed` gives the most work that the
    /// search may have done in all, once it has proven a lower bound.
    pub(crate) fn step(
        &mut self,
        solver: &mut IdaSolver,
        allowed: impl Fn(u32) -> u64,
        context: &Context,
    ) -> Result<Progress> {
        let Some((root, estimate)) = solver.tree.root(&self.start)? else {
            return Ok(Progress::Unsolvable);
        };
        self.at_least = self.at_least.max(estimate);
        if let Some((distance, actions)) = self.best.take_if(|best| best.0 <= self.at_least) {
            let (space, tree) = (solver.space.clone(), solver.tree.clone());
            let solutions = IdaSolutions::new(space, tree, &self.start, distance, &actions);
            return Ok(Progress::Solved(Box::new(solutions)));
        }
        let limit = context.options.max_distance.unwrap_or(MAX_DISTANCE);
        if self.at_least > limit {
            return Ok(Progress::Beyond(limit));
        }
        // An iteration that is not finished is lost, so none begins with little hope of finishing.
        let left = allowed(self.at_least).saturating_sub(self.work);
        if left <= self.work / 2 {
            return Ok(Progress::Paused);
        }
        context.emit(Event::LowerBound(Some(self.at_least)));
        // An iteration that would be cut off halfway for the next stage is not begun either.
        if solver.ladder.work_to_earn <= self.next_work / 2 {
            return self.climb(solver, left, context);
        }

        let ceiling = self.best.as_ref().map_or(limit, |best| best.0 - 1);
        let bound = self.at_least.saturating_add(self.slack).min(ceiling);
        let most_lookups = left.min(solver.ladder.work_to_earn).saturating_mul(LOOKUPS_IN_A_UNIT);
        let (outcome, lookups) = context.task_if_long("lookups", self.work, |monitor| {
            let iteration = Iteration::new(&solver.tree, most_lookups, monitor);
            (iteration.run(&root, bound), iteration.work())
        });
        let work = lookups / LOOKUPS_IN_A_UNIT + WORK_OF_AN_ITERATION;
        self.work += work;
        solver.ladder.work_to_earn = solver.ladder.work_to_earn.saturating_sub(work);
        match outcome {
            Err(error) if error.kind() == ErrorKind::TooLarge => return Ok(Progress::GaveUp),
            Err(error) => return Err(error),
            Ok(Outcome::Unfinished) => {}
            Ok(Outcome::Found(found)) => self.best = Some((bound - found.left, found.actions)),
            Ok(Outcome::Exhausted(None)) if self.best.is_none() => return Ok(Progress::Unsolvable),
            Ok(Outcome::Exhausted(excess)) => {
                let excess = excess.unwrap_or(1);
                self.at_least = bound.saturating_add(excess);
                let has_stalled = work < 2 * self.last_work && !solver.space.costs.are_unit();
                self.slack = if has_stalled {
                    self.slack.saturating_add(self.slack / 2 + excess)
                } else {
                    self.slack / 2
                };
                let growth = work.checked_div(self.last_work).unwrap_or(0).min(MOST_GROWTH);
                (self.last_work, self.next_work) = (work, work.saturating_mul(growth));
            }
        }
        Ok(Progress::Searching)
    }

    fn climb(&mut self, solver: &mut IdaSolver, left: u64, context: &Context) -> Result<Progress> {
        let work = solver.ladder.work_of_next(context);
        if work > left {
            return Ok(Progress::Paused);
        }
        self.work += work;
        context.task_if_long("pattern database entries", work, |monitor| {
            solver.ladder.climb(context, monitor)
        })?;
        solver.tree.heuristic = solver.ladder.heuristic.clone();
        (self.slack, self.last_work, self.next_work) = (0, 0, 0);
        Ok(Progress::Searching)
    }
}
