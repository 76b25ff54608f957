//! The two searches for one instance, from their first levels until they meet.

use super::course::Course;
use super::side::Side;
use super::trail::{Tracer, Trail};
use crate::definition::State;
use crate::engine::{Monitor, Overlap};
use crate::index::Key;
use crate::puzzle::Puzzle;
use crate::search::context::Context;
use crate::support::error::Result;

/// A level costs about as much as this many moves, however small it is.
const WORK_OF_A_LEVEL: u64 = 64;
/// To unpack a new state and test it for a goal takes as long again as the move to it.
const WORK_OF_A_TESTED_MOVE: u64 = 2;
/// A level of more moves than this is worth a progress bar.
const WORTH_SHOWING: u64 = 1 << 22;
/// For the sake of later instances, the goal side may grow to one part in this many of the memory.
const SHARED_PART: u64 = 4;
/// A side grows until it is full, so one part in this many is kept for the allocator's gaps.
const GAPS_PART: u64 = 5;

pub(crate) enum Ending {
    Met(Trail),
    Unsolvable,
    /// The instance is farther than the greatest distance that was asked for, if it has any.
    PastMaxDistance(u32),
    /// Neither search can grow. It is proven that no solution is shorter than this.
    OutOfMemory {
        at_least: u32,
    },
    /// The next level would pass the work that was allowed. The pursuit can go on.
    Paused,
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Case,
    Goal,
}

pub(crate) struct Pursuit<'a> {
    course: &'a mut Course,
    context: &'a Context,
    start: Key,
    case_side: Side,
    /// The instances that the goal side will serve, with this one.
    cases: u64,
    /// About how many moves it has played.
    pub(crate) work: u64,
}

impl<'a> Pursuit<'a> {
    /// `None` if the state can be seen to reach no goal.
    pub(crate) fn new(
        course: &'a mut Course,
        start: &State,
        cases: u64,
        context: &'a Context,
    ) -> Option<Self> {
        if !course.space.puzzle.can_search_from(start) {
            return None;
        }
        let start = course.downwards.key(start)?;
        // What a level that did not fit has left behind would crowd the new search out.
        if course.goal_side.as_ref().is_some_and(|side| side.is_full) {
            course.restart();
        }
        let case_side = course.side(&course.downwards, start.to_vec());
        Some(Self { course, context, start, case_side, cases, work: 0 })
    }

    /// Goes on for as long as its work stays within `most_work`.
    pub(crate) fn run(&mut self, most_work: u64) -> Result<Ending> {
        if self.case_side.levels.next_distance() == 0
            && let Some(ending) = self.begin()?
        {
            return Ok(ending);
        }
        loop {
            if self.case_side.levels.is_over()
                || self.goal_side().is_some_and(|side| side.levels.is_over())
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

    /// Makes level 0 of each side, unless the goal side has the instance already.
    fn begin(&mut self) -> Result<Option<Ending>> {
        let memory = self.memory_for(End::Goal);
        if let Some(side) = &mut self.course.goal_side {
            if side.levels.next_distance() == 0 && !side.grow(memory, self.context)? {
                return Ok(Some(Ending::OutOfMemory { at_least: 0 }));
            }
            if let Some(total) = side.engine.distance(&self.start) {
                return self.met(total, vec![self.start.clone()]).map(Some);
            }
        }
        let ending = self.grow(End::Case)?;
        Ok(ending.or(self.case_side.is_full.then_some(Ending::OutOfMemory { at_least: 0 })))
    }

    fn goal_side(&self) -> Option<&Side> {
        self.course.goal_side.as_ref()
    }

    fn side(&self, end: End) -> &Side {
        match end {
            End::Case => &self.case_side,
            End::Goal => self.goal_side().expect("only a side that is there is chosen"),
        }
    }

    /// The two radii together.
    fn span(&self) -> u32 {
        self.case_side.radius() + self.goal_side().map_or(0, Side::radius)
    }

    fn memory_for(&self, end: End) -> u64 {
        let held = match end {
            End::Case => self.course.bytes(),
            End::Goal => self.course.table_bytes() + self.case_side.engine.bytes(),
        };
        let free = self.context.budget.beside(held);
        free - free / GAPS_PART
    }

    /// The side whose next level is cheaper, of those that may fit one.
    fn end_to_grow(&self) -> Option<End> {
        let fits = |end: End| {
            let side = self.side(end);
            !side.is_full && side.next_bytes() <= self.memory_for(end)
        };
        if self.goal_side().is_none() || !fits(End::Goal) {
            return fits(End::Case).then_some(End::Case);
        }
        let goal_side = self.side(End::Goal);
        let is_small = goal_side.next_bytes() <= self.context.budget.data() / SHARED_PART;
        let served = if is_small { self.cases } else { 1 };
        let is_cheaper = goal_side.next_work() / served <= self.case_side.next_work();
        Some(if is_cheaper || !fits(End::Case) { End::Goal } else { End::Case })
    }

    /// Without a goal side, each new state is also tested for a goal.
    fn next_work(&self, end: End) -> u64 {
        let moves = self.side(end).next_work();
        if self.goal_side().is_some() { moves } else { moves.saturating_mul(WORK_OF_A_TESTED_MOVE) }
    }

    /// Adds a level to one side, if it fits. The pursuit ends if the two then share a state.
    fn grow(&mut self, end: End) -> Result<Option<Ending>> {
        let memory = self.memory_for(end);
        let work = self.next_work(end);
        self.work += work + WORK_OF_A_LEVEL;
        let side = match (end, &mut self.course.goal_side) {
            (End::Goal, Some(goal_side)) => goal_side,
            _ => &mut self.case_side,
        };
        let has_grown = shown_if_long(work, self.context, |context| side.grow(memory, context))?;
        if !has_grown {
            return Ok(None);
        }
        let side = self.side(end);
        let mut overlap = match (end, self.goal_side()) {
            (End::Goal, _) => side.engine.overlap(side.radius(), &self.case_side.engine)?,
            (End::Case, Some(other)) => side.engine.overlap(side.radius(), &other.engine)?,
            (End::Case, None) => side.engine.those_that(side.radius(), |key| {
                self.course.space.puzzle.is_goal(&self.course.downwards.state(key))
            })?,
        };
        if overlap.total.is_some() && !self.course.space.costs.are_unit() {
            overlap = overlap.joined(self.crossings()?);
        }
        overlap.total.map(|total| self.met(total, overlap.keys)).transpose()
    }

    /// The states of the goal side that one move out of the case side leads to.
    fn crossings(&self) -> Result<Overlap> {
        let Some(goal_side) = self.goal_side() else { return Ok(Overlap::default()) };
        let Side { engine, levels, .. } = &self.case_side;
        shown_if_long(self.case_side.next_work(), self.context, |context| {
            engine.overlap_after(&levels.open_sources(), &goal_side.engine, context)
        })
    }

    /// Ends the pursuit if a crossing is no longer than `proven`. No other way is, since the sides
    /// share no state.
    fn met_by_crossing(&self, proven: u32) -> Result<Option<Ending>> {
        let Overlap { total, keys } = self.crossings()?;
        total.filter(|&total| total <= proven).map(|total| self.met(total, keys)).transpose()
    }

    fn at_max_distance(&self) -> Result<Ending> {
        let limit = self.context.options.max_distance.expect("it has been reached");
        let ending =
            if self.course.space.costs.are_unit() { None } else { self.met_by_crossing(limit)? };
        Ok(ending.unwrap_or(Ending::PastMaxDistance(limit)))
    }

    fn out_of_memory(&self) -> Result<Ending> {
        let proven = self.span() + u32::from(self.goal_side().is_some());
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
        let memory =
            self.context.budget.beside(self.course.bytes() + self.case_side.engine.bytes());
        let Self { course, case_side, context, .. } = self;
        Tracer { course, case_side, total, memory, context }.trail(keys).map(Ending::Met)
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
