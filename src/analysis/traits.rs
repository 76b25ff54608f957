//! What each kind of problem can be asked. Each trait takes more work to set up than the last.

use std::ops::{ControlFlow, RangeInclusive};

use super::case::Case;
use crate::definition::{Definition, state_bytes};
use crate::puzzle::Puzzle;
use crate::search::Context;
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::shortage::{Remedy, Shortage};
use crate::table::{Distance, Step};

/// Knows the distance of any one instance.
pub(crate) trait Lookup<P: Puzzle>: Send + Sync {
    fn puzzle(&self) -> &P;

    /// The memory that it leaves for cases and answers.
    fn spare_memory(&self) -> u64;

    /// Does once, on all threads, what these cases would otherwise make slow.
    fn prepare(&mut self, _cases: &[Case<P::State>]) -> Result<()> {
        Ok(())
    }

    fn distance(&self, case: &Case<P::State>) -> Result<Option<u32>>;

    /// The same, and it tells a case that is only too far from one that is unsolvable.
    fn locate(&self, case: &Case<P::State>) -> Result<Distance> {
        Ok(self.distance(case)?.map_or(Distance::Unsolvable, Distance::Exactly))
    }

    /// The shortest solution that comes first in the order of the moves.
    fn solve(&self, case: &Case<P::State>) -> Result<Option<Vec<P::Move>>>;

    /// Whether a case at distance 0 is solved as it is, without free moves.
    fn is_solved(&self, case: &Case<P::State>) -> bool {
        case.is_solved_by(self.puzzle(), &case.start)
    }

    /// The moves that begin a shortest solution of a case at `distance`, in their order. Where
    /// distances are counted forwards, they are those that end one.
    fn steps_down(&self, case: &Case<P::State>, distance: u32) -> Result<Vec<Step<P>>> {
        let mut steps = Vec::new();
        for (played, next) in self.puzzle().successors(&case.start) {
            let left = distance.checked_sub(self.puzzle().cost(&case.start, &played).into());
            let moved = case.moved_to(next);
            if let Some(left) = left
                && self.distance(&moved)? == Some(left)
            {
                steps.push(Step { played, next: moved.start, left });
            }
        }
        Ok(steps)
    }

    /// The files of the work that it came from.
    fn checkpoints(&self) -> Checkpoints {
        Checkpoints::default()
    }
}

pub(crate) type Visit<'a, S> = &'a mut dyn FnMut(Case<S>) -> Result<ControlFlow<()>>;

/// Takes an instance to one that is just as far, or to none that the problem has.
pub(crate) type CaseMap<'a, S> = Box<dyn Fn(&Case<S>) -> Option<Case<S>> + Send + Sync + 'a>;

/// Gives an instance's solution, as [`Lookup::solve`] does.
pub(crate) type HardestSolver<'a, P> = Box<
    dyn Fn(&Case<<P as Puzzle>::State>) -> Result<Option<Vec<<P as Puzzle>::Move>>> + Sync + 'a,
>;

/// Can also find the hardest instances.
pub(crate) trait Listing<P: Puzzle>: Lookup<P> {
    /// Visits the instances at the distribution's last `distance`, expecting a stop after `wanted`.
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_, P::State>) -> Result<()>;

    /// Whether a state is among the instances, and not only on the way from one.
    fn is_counted(&self, _state: &P::State) -> bool {
        true
    }

    /// The state's class under the symmetries that the puzzle gives itself, in order.
    fn own_class(&self, state: &P::State) -> Vec<P::State> {
        vec![state.clone()]
    }

    /// What solves those instances.
    fn hardest_solver(&self) -> HardestSolver<'_, P> {
        Box::new(|case| self.solve(case))
    }

    /// Generators of the symmetries that keep every distance, and every number of solutions.
    fn symmetries(&self) -> Vec<CaseMap<'_, P::State>>;
}

/// A case with its true distance, which is `None` if it is unsolvable.
#[derive(Clone, Debug)]
pub(crate) struct Known {
    pub(crate) case: Case,
    pub(crate) distance: Option<u32>,
}

/// A stream of cases whose length is known.
pub(crate) struct Cases<'a> {
    pub(crate) stream: Box<dyn Iterator<Item = Result<Known>> + Send + 'a>,
    pub(crate) count: u64,
}

/// Different instances at one distance.
pub(crate) struct SampledLevel {
    pub(crate) distance: u32,
    pub(crate) cases: Vec<Case>,
}

impl SampledLevel {
    /// `None` without cases.
    pub(super) fn of(distance: u32, cases: Vec<Case>) -> Option<Self> {
        (!cases.is_empty()).then_some(Self { distance, cases })
    }
}

/// Can also supply a judge with cases.
pub(crate) trait Source: Listing<Definition> {
    /// Instances at each of these distances: together `count` or more, if there are so many.
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>>;

    /// Every instance. Of a puzzle with a list of goals, every one that can be solved.
    fn all(&self) -> Result<Cases<'_>>;

    /// The distance that it has all instances up to, if it lacks farther ones.
    fn stopped_at(&self) -> Option<u32> {
        None
    }
}

/// Refuses a sample for `count` cases if it cannot fit in so much `room`. Its levels have twice as
/// many, as [`Within::share`] says, and those that are chosen go to a list of their own.
pub(super) fn check_room_for_cases(
    count: u64,
    definition: &Definition,
    room: u64,
    context: &Context,
) -> Result<()> {
    let case_bytes = 2 * state_bytes(definition.rules.cells());
    let bytes = 3 * count * case_bytes;
    if bytes > room {
        let needed = context.budget.limit + bytes - room;
        let shortage = Shortage::of_memory("the sample needs", needed, context.budget.limit);
        return Err(shortage.or(Remedy::SmallerSample).into());
    }
    Ok(())
}

/// Which distances instances are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distances {
    /// Each in turn, with the unsolvable instances as one more.
    All,
    /// This one.
    Exactly(u32),
    /// The greatest.
    Greatest,
    /// Each from the first to the second, or to the greatest if that is less.
    Between(u32, u32),
    /// Only instances that have no solution.
    Unsolvable,
}

impl Distances {
    /// Those of them that are no greater than a limit, if there is one.
    pub(crate) fn within(self, limit: Option<u32>) -> Within {
        Within { distances: self, limit: limit.unwrap_or(u32::MAX) }
    }

    /// The least and the greatest of them, where there are none past the `greatest`.
    pub(crate) fn ends(self, greatest: u32) -> (u32, u32) {
        match self {
            // Unsolvable instances are found by changing solvable ones.
            Self::All | Self::Unsolvable => (0, greatest),
            Self::Greatest => (greatest, greatest),
            Self::Exactly(distance) => (distance, distance.min(greatest)),
            Self::Between(first, last) => (first, last.min(greatest)),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Within {
    distances: Distances,
    limit: u32,
}

impl Within {
    /// The distances to draw from, where the puzzle has none past the `greatest`.
    pub(super) fn up_to(self, greatest: u32) -> Result<RangeInclusive<u32>> {
        let (first, last) = self.distances.ends(greatest.min(self.limit));
        if first > last {
            let greatest_is =
                if greatest >= self.limit { "the search ends at" } else { "the greatest is" };
            return Err(Error::Input(format!(
                "no instance has distance {first}: {greatest_is} {last}"
            )));
        }
        Ok(first..=last)
    }

    /// How many of `count` instances each of them gets.
    pub(super) fn share(self, count: usize, greatest: u32) -> usize {
        if !matches!(self.distances, Distances::All | Distances::Unsolvable) {
            return count;
        }
        // Small levels cannot fill an even share, so the others are asked for twice as much.
        let even = count.div_ceil(greatest.min(self.limit) as usize + 1);
        count.min(2 * even).max(1)
    }
}
