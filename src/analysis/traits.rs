//! What each kind of problem can be asked. Each trait takes more work to set up than the last.

use std::ops::{ControlFlow, RangeInclusive};

use super::case::Case;
use crate::definition::{Definition, state_bytes};
use crate::puzzle::Puzzle;
use crate::search::Context;
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::shortage::{Remedy, Shortage};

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

    /// The shortest solution that comes first in the order of the moves.
    fn solve(&self, case: &Case<P::State>) -> Result<Option<Vec<P::Move>>>;

    /// The same for a case that has one, even where distances are counted forwards. That can take
    /// as long as a search.
    fn first_solution(&self, case: &Case<P::State>) -> Result<Vec<P::Move>> {
        Ok(self.solve(case)?.expect("the case has a distance"))
    }

    /// The state after each move that brings a case at `distance` nearer.
    fn nearer(&self, case: &Case<P::State>, distance: u32) -> Result<Vec<P::State>> {
        let mut states = Vec::new();
        for (_, next) in self.puzzle().successors(&case.start) {
            let moved = case.moved_to(next);
            if self.distance(&moved)? == Some(distance - 1) {
                states.push(moved.start);
            }
        }
        Ok(states)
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

/// Can also supply a judge with cases.
pub(crate) trait Source: Listing<Definition> {
    /// Instances at each of these distances: together `count` or more, if there are so many.
    fn sample(&self, distances: Distances, count: usize, seed: u64) -> Result<Vec<SampledLevel>>;

    /// Every instance. Of a puzzle with a list of goals, every one that can be solved.
    fn all(&self) -> Result<Cases<'_>>;
}

/// Refuses a sample for `count` cases if it cannot fit in so much `room`. Its levels have twice as
/// many, as [`Distances::share`] says.
pub(super) fn check_room_for_cases(
    count: u64,
    definition: &Definition,
    room: u64,
    context: &Context,
) -> Result<()> {
    let case_bytes = 2 * state_bytes(definition.rules.cells());
    let bytes = 2 * count * case_bytes;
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
    /// Each in turn.
    All,
    /// This one.
    Exactly(u32),
    /// The greatest.
    Greatest,
}

impl Distances {
    pub(super) fn up_to(self, greatest: u32) -> Result<RangeInclusive<u32>> {
        match self {
            Self::All => Ok(0..=greatest),
            Self::Greatest => Ok(greatest..=greatest),
            Self::Exactly(distance) if distance <= greatest => Ok(distance..=distance),
            Self::Exactly(distance) => Err(Error::Input(format!(
                "no instance has distance {distance}: the greatest is {greatest}"
            ))),
        }
    }

    /// How many of `count` instances each of these distances gets.
    pub(super) fn share(self, count: usize, greatest: u32) -> usize {
        if self != Self::All {
            return count;
        }
        // Small levels cannot fill an even share, so the others are asked for twice as much.
        let even = count.div_ceil(greatest as usize + 1);
        count.min(2 * even).max(1)
    }
}
