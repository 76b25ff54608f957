//! The two searches for one instance, from their first levels until they meet.

use super::goal_search::GoalSearch;
use super::half_search::HalfSearch;
use super::shortest_paths::{ShortestPaths, Tracer};
use crate::definition::State;
use crate::engine::Overlap;
use crate::graph::Key;
use crate::search::{Context, Monitor};
use crate::support::error::Result;

/// A level costs about as much as this many moves, however small it is.
const WORK_OF_A_LEVEL: u64 = 64;
/// To unpack a new state and test it for a goal takes as long again as the move to it.
const WORK_OF_A_TESTED_MOVE: u64 = 2;
/// A level of more moves than this is worth a progress bar.
const WORTH_SHOWING: u64 = 1 << 22;
/// For the sake of later instances, the goal half may grow to one part in this many of the memory.
const SHARED_PART: u64 = 4;
/// A half grows until it is full, so one part in this many is kept for the allocator's gaps.
const GAPS_PART: u64 = 5;

pub(crate) enum Ending {
    Solved(ShortestPaths),
    Unsolvable,
    /// The instance is farther than the greatest distance that was asked for, if it has any.
    PastMaxDistance(u32),
    /// Neither search can grow. It is proven that no solution is shorter than this.
    OutOfMemory {
        at_least: u32,
    },
    /// The next level would pass the work that was allowed. The search can go on.
    Paused,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Case,
    Goal,
}

pub(crate) struct BidirectionalSearch<'a> {
    goal_search: &'a mut GoalSearch,
    context: &'a Context,
    start: Key,
    case_half: HalfSearch,
    /// The instances that the goal half will serve, with this one.
    cases: u64,
    /// About how many moves it has played.
    pub(crate) work: u64,
}

impl<'a> BidirectionalSearch<'a> {
    /// `None` if the state can be seen to reach no goal.
    pub(crate) fn new(
        goal_search: &'a mut GoalSearch,
        start: &State,
        cases: u64,
        context: &'a Context,
    ) -> Option<Self> {
        let start = goal_search.downwards.key(start)?;
        // What a level that did not fit has left behind would crowd the new search out.
        if goal_search.goal_half.as_ref().is_some_and(|half| half.is_full) {
            goal_search.restart();
        }
        let case_half = goal_search.half(&goal_search.downwards, start.to_vec());
        Some(Self { goal_search, context, start, case_half, cases, work: 0 })
    }

    /// Goes on for as long as its work stays within `most_work`.
    pub(crate) fn run(&mut self, most_work: u64) -> Result<Ending> {
        if self.case_half.levels.next_distance() == 0
            && let Some(ending) = self.begin()?
        {
            return Ok(ending);
        }
        loop {
            if self.case_half.levels.is_over()
                || self.goal_half().is_some_and(|half| half.levels.is_over())
            {
                return Ok(Ending::Unsolvable);
            }
            if self.context.options.max_distance.is_some_and(|limit| self.span() >= limit) {
                return self.at_max_distance();
            }
            let Some(end) = self.end_to_grow() else { return self.out_of_memory() };
            if self.work + self.next_work(end) > most_work {
                return Ok(Ending::Paused);
            }
            if let Some(ending) = self.grow(end)? {
                return Ok(ending);
            }
        }
    }

    /// Makes level 0 of each half, unless the goal half has the instance already.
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

    /// The two radii together.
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

    /// The half whose next level is cheaper, of those that may fit one.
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

    /// Without a goal half, each new state is also tested for a goal.
    fn next_work(&self, end: End) -> u64 {
        let moves = self.half(end).next_work();
        if self.goal_half().is_some() { moves } else { moves.saturating_mul(WORK_OF_A_TESTED_MOVE) }
    }

    /// Adds a level to one half, if it fits. The search ends if the two then share a state.
    fn grow(&mut self, end: End) -> Result<Option<Ending>> {
        let memory = self.memory_for(end);
        let work = self.next_work(end);
        self.work += work + WORK_OF_A_LEVEL;
        let half = match (end, &mut self.goal_search.goal_half) {
            (End::Goal, Some(goal_half)) => goal_half,
            _ => &mut self.case_half,
        };
        let has_grown = shown_if_long(work, self.context, |context| half.grow(memory, context))?;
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

    /// The states of the goal half that one move out of the case half leads to.
    fn crossings(&self) -> Result<Overlap> {
        let Some(goal_half) = self.goal_half() else { return Ok(Overlap::default()) };
        let HalfSearch { engine, levels, .. } = &self.case_half;
        shown_if_long(self.case_half.next_work(), self.context, |context| {
            engine.overlap_after(&levels.open_sources(), &goal_half.engine, context)
        })
    }

    /// Ends the search if a crossing is no longer than `proven`. No other way is, since the halves
    /// share no state.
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
        Ok(match self.met_by_crossing(proven)? {
            Some(ending) => ending,
            None if self.context.options.max_distance == Some(proven) => {
                Ending::PastMaxDistance(proven)
            }
            None => Ending::OutOfMemory { at_least: proven + 1 },
        })
    }

    fn met(&self, total: u32, keys: Vec<Key>) -> Result<Ending> {
        if let Some(limit) = self.context.options.max_distance.filter(|&limit| total > limit) {
            return Ok(Ending::PastMaxDistance(limit));
        }
        let memory = self
            .context
            .budget
            .spare_beside(self.goal_search.bytes() + self.case_half.engine.bytes());
        let Self { goal_search, case_half, context, .. } = self;
        Tracer { goal_search, case_half, total, memory, context }.paths(keys).map(Ending::Solved)
    }
}

/// Runs a step of so many moves as a task of its own, or in silence if it is short.
fn shown_if_long<T>(work: u64, context: &Context, step: impl FnOnce(&dyn Monitor) -> T) -> T {
    if work > WORTH_SHOWING {
        context.task("states", None, || step(context))
    } else {
        step(&Silent(context))
    }
}

/// A context that shows no progress.
struct Silent<'a>(&'a Context);

impl Monitor for Silent<'_> {
    fn advance(&self, _: u64) {}

    fn check_cancelled(&self) -> Result<()> {
        self.0.check_cancelled()
    }
}
