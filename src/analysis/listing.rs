//! Traits for listing and sampling counted instances, which each kind of instance implements.

use std::ops::{ControlFlow, RangeInclusive};

use crate::definition::{Move, State};
use crate::oracle::{Case, Oracle};
use crate::storage::Checkpoints;
use crate::support::budget::{Budget, Reservation};
use crate::support::error::{Error, Result};
use crate::support::shortage::Remedy;

/// The caller may skip some hardest states. So a slow pass over the states finds this many times the
/// number that is wanted.
pub(super) const PASS_MARGIN: usize = 64;

pub(crate) type Visit<'a> = &'a mut dyn FnMut(Case) -> Result<ControlFlow<()>>;

/// A symmetry, which takes an instance to one that is just as far. It returns `None` if the image is
/// no instance of the question.
pub(crate) type CaseMap<'a> = Box<dyn Fn(&Case) -> Option<Case> + Send + Sync + 'a>;

/// Gives an instance's solution, as [`Oracle::solve`] does.
pub(crate) type HardestSolver<'a> = Box<dyn Fn(&Case) -> Result<Option<Vec<Move>>> + Sync + 'a>;

/// An instance's first solution, and the number of its solutions in decimal digits if they were counted.
pub(crate) struct Solution {
    pub(super) moves: Vec<Move>,
    pub(super) count: Option<String>,
}

/// Instances whose distances are known.
pub(crate) trait Solved: Send + Sync {
    /// The oracle that answers any one of the instances.
    fn oracle(&self) -> &dyn Oracle;

    /// The files that counting has left in the work folder.
    fn checkpoints(&self) -> Checkpoints {
        self.oracle().checkpoints()
    }
}

/// Counted instances, of which the hardest can be listed.
pub(crate) trait Listing: Solved {
    /// Visits the instances at the greatest `distance` in order. `wanted` is the number that the
    /// caller expects to take.
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_>) -> Result<()>;

    /// Lists, in order, the counted states that the graph itself calls symmetric to this one. The
    /// list may be empty if there are no others.
    fn own_orbit(&self, _state: &State) -> Vec<State> {
        Vec::new()
    }

    /// Returns a function that solves the hardest instances, perhaps sooner than the oracle would.
    fn hardest_solver(&self) -> HardestSolver<'_> {
        Box::new(|case| self.oracle().solve(case))
    }

    /// Solves some of the hardest instances, if the oracle cannot solve them one at a time.
    fn solve_together(
        &self,
        _cases: &[Case],
        _count_solutions: bool,
    ) -> Option<Result<Vec<Solution>>> {
        None
    }

    /// Generators of the symmetries of the rules that keep every distance and every number of
    /// solutions.
    fn symmetries(&self) -> Vec<CaseMap<'_>>;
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
    /// Makes a level, or returns `None` if there are no cases.
    pub(super) fn of(distance: u32, cases: Vec<Case>) -> Option<Self> {
        (!cases.is_empty()).then_some(Self { distance, cases })
    }
}

/// Instances from which a judge can draw its cases.
pub(crate) trait Source: Solved {
    /// Draws instances at each of these distances: `count` or more in all, if that many exist.
    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>>;

    /// Lists every instance. If the puzzle has a list of goals, only solvable ones are listed.
    fn all(&self) -> Result<Cases<'_>>;

    /// If the source lacks far instances, the distance up to which it is complete.
    fn stopped_at(&self) -> Option<u32> {
        None
    }

    /// Whether the source knows the distance of every instance.
    fn is_whole(&self) -> bool {
        self.stopped_at().is_none()
    }
}

/// Reserves the memory of a sample for `count` cases of two states each. The levels of the sample
/// have twice as many cases, as [`Within::share`] says, and the chosen ones go to a list of their own.
/// A fourth share covers the lists that drawing frees, which the allocator may keep.
pub(super) fn reserve_cases(
    count: u64,
    oracle: &dyn Oracle,
    budget: &Budget,
) -> Result<Reservation> {
    let bytes = 4 * count * 2 * oracle.puzzle().graph.state_bytes();
    Ok(budget.reserve(bytes, "the sample needs").map_err(|lack| lack.or(Remedy::SmallerSample))?)
}

/// Which distances instances are drawn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distances {
    /// Every distance in turn. The unsolvable instances count as one more distance.
    All,
    /// Only the given distance.
    Exactly(u32),
    /// Only the greatest distance.
    Greatest,
    /// Every distance in this inclusive range, up to the greatest that the puzzle has.
    Between(u32, u32),
    /// Only instances that have no solution.
    Unsolvable,
}

impl Distances {
    /// Restricts the distances to at most `limit`, if there is one.
    pub(crate) fn within(self, limit: Option<u32>) -> Within {
        Within { distances: self, limit: limit.unwrap_or(u32::MAX) }
    }

    /// Returns the first and last distance to draw from, if no instance is past `greatest`.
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
    pub(super) distances: Distances,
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

    /// Returns how many instances to draw at each distance, to get `count` in all. `levels` has each of
    /// the puzzle's distances with its number of instances.
    pub(super) fn share<Size: Into<u128>>(
        self,
        count: usize,
        levels: impl Iterator<Item = (u32, Size)>,
    ) -> usize {
        if !matches!(self.distances, Distances::All | Distances::Unsolvable) {
            return count;
        }
        let levels = levels.filter(|&(distance, _)| distance <= self.limit);
        let sizes: Vec<u128> = levels.map(|(_, size)| size.into()).collect();
        let drawn = |share: usize| sizes.iter().map(|&size| size.min(share as u128)).sum::<u128>();
        // Small levels cannot fill an even share, so the others are asked for twice as much, or more.
        let mut share = 2 * count.div_ceil(sizes.len());
        while share < count && drawn(share) < count as u128 {
            share *= 2;
        }
        count.min(share).max(1)
    }
}
