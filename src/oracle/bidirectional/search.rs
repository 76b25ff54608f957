//! The bidirectional search for one instance, from level 0 until its two half-searches meet.

use super::goal_search::GoalSearch;
use super::half_search::HalfSearch;
use super::shortest_paths::{ShortestPaths, Tracer};
use crate::definition::State;
use crate::engine::Overlap;
use crate::graph::Key;
use crate::search::{Context, Event};
use crate::support::error::Result;

/// The fixed overhead of a level, expressed as a number of moves.
const WORK_OF_A_LEVEL: u64 = 64;
/// Unpacking a new state and testing it for a goal doubles the cost of a move.
const WORK_OF_A_TESTED_MOVE: u64 = 2;
/// The goal half-search may grow for later instances until it takes 1/`SHARED_PART` of the memory.
const SHARED_PART: u64 = 4;
/// A half-search grows until it is full, so 1/`GAPS_PART` of the memory is kept for fragmentation.
const GAPS_PART: u64 = 5;

pub(crate) enum Ending {
    Solved(ShortestPaths),
    Unsolvable,
    /// The instance's distance exceeds the requested maximum, or the instance is unsolvable.
    PastMaxDistance(u32),
    /// Neither half-search can grow. No solution is shorter than `at_least`.
    OutOfMemory {
        at_least: u32,
    },
    /// The next level would exceed the work limit. The search can be resumed.
    Paused,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Case,
    Goal,
}

pub(crate) struct BidirectionalSearch<'a> {
    goal_search: &'a mut GoalSearch,
    pub(crate) context: &'a Context,
    start: Key,
    case_half: HalfSearch,
    /// The number of instances that the goal half-search will serve, including this instance.
    cases: u64,
    /// The approximate number of moves played so far.
    pub(crate) work: u64,
    /// The proven lower bound on the instance's distance.
    pub(crate) at_least: u32,
}

impl<'a> BidirectionalSearch<'a> {
    /// Returns `None` if `start` has no key, which proves that it reaches no goal.
    pub(crate) fn new(
        goal_search: &'a mut GoalSearch,
        start: &State,
        cases: u64,
        context: &'a Context,
    ) -> Option<Self> {
        let start = goal_search.downwards.key(start)?;
        // The remains of a level that did not fit would take memory from the new search.
        if goal_search.goal_half.as_ref().is_some_and(|half| half.is_full) {
            goal_search.restart();
        }
        let case_half = goal_search.half(&goal_search.downwards, start.to_vec());
        Some(Self { goal_search, context, start, case_half, cases, work: 0, at_least: 0 })
    }

    /// Runs or resumes the search for as long as its total work stays within `most_work`.
    pub(crate) fn run(&mut self, most_work: u64) -> Result<Ending> {
        if self.case_half.levels.next_distance() == 0
            && let Some(ending) = self.begin()?
        {
            return Ok(ending);
        }
        loop {
            // A solution that is cheaper than this would have a state in both half-searches.
            let overshoot = self.goal_search.space.costs.greatest().saturating_sub(1);
            self.at_least = self.span().saturating_sub(overshoot) + 1;
            if self.case_half.levels.is_over()
                || self.goal_half().is_some_and(|half| half.levels.is_over())
            {
                return Ok(Ending::Unsolvable);
            }
            if self.context.options.max_distance.is_some_and(|limit| self.span() >= limit) {
                return self.at_max_distance();
            }
            // If no level fits, the last pass over the crossings takes as long as a level would.
            let end = self.end_to_grow();
            if self.work + self.next_work(end.unwrap_or(End::Case)) > most_work {
                return Ok(Ending::Paused);
            }
            self.context.emit(Event::LowerBound(Some(self.at_least)));
            let Some(end) = end else { return self.out_of_memory() };
            if let Some(ending) = self.grow(end)? {
                return Ok(ending);
            }
        }
    }

    /// Frees both half-searches.
    pub(crate) fn discard(self) {
        self.goal_search.restart();
    }

    /// The memory that both half-searches hold.
    pub(crate) fn bytes(&self) -> u64 {
        self.goal_search.bytes() + self.case_half.engine.bytes()
    }

    /// Estimates the work of finding a solution at this `distance`, if the half-searches go on
    /// growing as the one with the greater radius has lately.
    pub(crate) fn work_to_reach(&self, distance: u32) -> u64 {
        let Some(goal_half) = self.goal_half() else { return 0 };
        let halves = [&self.case_half, goal_half];
        let [(one, _), (other, _)] = halves.map(|half| half.levels.total_and_growth());
        let deeper = halves.into_iter().max_by_key(|half| half.radius()).expect("there are two");
        let (_, growth) = deeper.levels.total_and_growth();
        let factor = growth.powf(distance.saturating_sub(self.span()).into());
        let states = (one.min(other) * factor).min(2.0 * (one * other * factor).sqrt());
        // The last level is not expanded.
        (states / growth * self.goal_search.space.graph().most_moves() as f64) as u64
    }

    /// Builds level 0 of each half-search, but ends early if the goal half-search has the instance.
    fn begin(&mut self) -> Result<Option<Ending>> {
        let memory = self.memory_for(End::Goal);
        if let Some(half) = &mut self.goal_search.goal_half {
            if half.levels.next_distance() == 0 && !half.grow(memory, self.context)? {
                return Ok(Some(Ending::OutOfMemory { at_least: 0 }));
            }
            if let Some(total) = half.engine.distance(&self.start) {
                return self.met(total, vec![self.start.clone()]).map(Some);
            }
        }
        let ending = self.grow(End::Case)?;
        Ok(ending.or(self.case_half.is_full.then_some(Ending::OutOfMemory { at_least: 0 })))
    }

    fn goal_half(&self) -> Option<&HalfSearch> {
        self.goal_search.goal_half.as_ref()
    }

    fn half(&self, end: End) -> &HalfSearch {
        match end {
            End::Case => &self.case_half,
            End::Goal => self.goal_half().expect("only a half that is there is chosen"),
        }
    }

    /// The sum of the radii of the half-searches.
    fn span(&self) -> u32 {
        self.case_half.radius() + self.goal_half().map_or(0, HalfSearch::radius)
    }

    fn memory_for(&self, end: End) -> u64 {
        let held = match end {
            End::Case => self.goal_search.bytes(),
            End::Goal => self.goal_search.table_bytes() + self.case_half.engine.bytes(),
        };
        let free = self.context.budget.spare_beside(held);
        free - free / GAPS_PART
    }

    /// Picks the half-search whose next level is cheaper, among those likely to have room for it.
    fn end_to_grow(&self) -> Option<End> {
        let fits = |end: End| {
            let half = self.half(end);
            !half.is_full && half.next_bytes() <= self.memory_for(end)
        };
        if self.goal_half().is_none() || !fits(End::Goal) {
            return fits(End::Case).then_some(End::Case);
        }
        let goal_half = self.half(End::Goal);
        let is_small = goal_half.next_bytes() <= self.context.budget.available() / SHARED_PART;
        let served = if is_small { self.cases } else { 1 };
        let is_cheaper = goal_half.next_work() / served <= self.case_half.next_work();
        Some(if is_cheaper || !fits(End::Case) { End::Goal } else { End::Case })
    }

    /// Estimates the next level's work, including goal tests if there is no goal half-search.
    fn next_work(&self, end: End) -> u64 {
        let moves = self.half(end).next_work();
        if self.goal_half().is_some() { moves } else { moves.saturating_mul(WORK_OF_A_TESTED_MOVE) }
    }

    /// Adds a level to one half-search, if it fits. The search ends if the half-searches then meet.
    fn grow(&mut self, end: End) -> Result<Option<Ending>> {
        let memory = self.memory_for(end);
        let work = self.next_work(end);
        self.work += work + WORK_OF_A_LEVEL;
        let half = match (end, &mut self.goal_search.goal_half) {
            (End::Goal, Some(goal_half)) => goal_half,
            _ => &mut self.case_half,
        };
        let has_grown =
            self.context.task_if_long("states", work, |context| half.grow(memory, context))?;
        if !has_grown {
            return Ok(None);
        }
        let half = self.half(end);
        let mut overlap = match (end, self.goal_half()) {
            (End::Goal, _) => half.engine.overlap(half.radius(), &self.case_half.engine)?,
            (End::Case, Some(other)) => half.engine.overlap(half.radius(), &other.engine)?,
            (End::Case, None) => half.engine.keys_that_pass(half.radius(), |key| {
                (self.goal_search.space.question().is_goal)(&self.goal_search.downwards.state(key))
            })?,
        };
        if overlap.total.is_some() && !self.goal_search.space.costs.are_unit() {
            overlap = overlap.joined(self.crossings()?);
        }
        overlap.total.map(|total| self.met(total, overlap.keys)).transpose()
    }

    /// Finds the shortest solutions that cross into the goal half-search by a single move.
    fn crossings(&self) -> Result<Overlap> {
        let Some(goal_half) = self.goal_half() else { return Ok(Overlap::default()) };
        let HalfSearch { engine, levels, .. } = &self.case_half;
        self.context.task_if_long("states", self.case_half.next_work(), |context| {
            engine.overlap_after(&levels.open_sources(), &goal_half.engine, context)
        })
    }

    /// Ends the search if a crossing gives a solution no longer than `proven`. Any solution that
    /// short must use a crossing, since the half-searches share no state.
    fn met_by_crossing(&self, proven: u32) -> Result<Option<Ending>> {
        let Overlap { total, keys } = self.crossings()?;
        total.filter(|&total| total <= proven).map(|total| self.met(total, keys)).transpose()
    }

    fn at_max_distance(&self) -> Result<Ending> {
        let limit = self.context.options.max_distance.expect("it has been reached");
        let ending = if self.goal_search.space.costs.are_unit() {
            None
        } else {
            self.met_by_crossing(limit)?
        };
        Ok(ending.unwrap_or(Ending::PastMaxDistance(limit)))
    }

    fn out_of_memory(&self) -> Result<Ending> {
        let proven = self.span() + u32::from(self.goal_half().is_some());
        Ok(match (self.met_by_crossing(proven)?, self.context.options.max_distance) {
            (Some(ending), _) => ending,
            (None, Some(limit)) if limit <= proven => Ending::PastMaxDistance(limit),
            (None, _) => Ending::OutOfMemory { at_least: proven + 1 },
        })
    }

    fn met(&self, total: u32, keys: Vec<Key>) -> Result<Ending> {
        if let Some(limit) = self.context.options.max_distance.filter(|&limit| total > limit) {
            return Ok(Ending::PastMaxDistance(limit));
        }
        let memory = self.context.budget.spare_beside(self.bytes());
        let Self { goal_search, case_half, context, .. } = self;
        Tracer { goal_search, case_half, total, memory, context }.paths(keys).map(Ending::Solved)
    }
}
