//! The hardest instances, with their solutions and their orbits under symmetry.

use std::ops::ControlFlow;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::distribution::Distribution;
use super::listing::{CaseMap, HardestSolver, Listing, Solution};
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::oracle::{Case, Solutions};
use crate::search::{Context, KeepTable, Monitor};
use crate::support::error::Result;
use crate::support::shortage::Remedy;
use crate::table::Room;

/// One parallel batch solves `BATCH` instances, or fewer if their moves would exceed `BATCH_MOVES`.
const BATCH: usize = 1024;
const BATCH_MOVES: usize = 1 << 18;
/// Solving the default selection may read about this many bytes of states in all, which takes a few
/// seconds.
const UNASKED_WORK: u64 = 1 << 33;

/// Which hardest instances to list, and with which details. The default is the first 20 with their
/// solutions, or fewer if those would take more than a few seconds to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[must_use]
pub struct Selection {
    limit: usize,
    /// Whether the limit is only the default.
    is_unasked: bool,
    pub(crate) classes: bool,
    pub(crate) count_solutions: bool,
    pub(crate) dead_ends: bool,
}

impl Default for Selection {
    fn default() -> Self {
        Self { is_unasked: true, ..Self::first(20) }
    }
}

impl Selection {
    /// Selects the first `limit` instances. `usize::MAX` selects them all.
    pub fn first(limit: usize) -> Self {
        Self { limit, is_unasked: false, classes: false, count_solutions: false, dead_ends: false }
    }

    pub(crate) fn at_most(self, limit: usize) -> Self {
        Self { limit: self.limit.min(limit), ..self }
    }

    /// Cuts a default limit to what is affordable, if each instance reads `work` bytes of states.
    pub(super) fn affordable(self, work: u64) -> Self {
        let most = if self.is_unasked { (UNASKED_WORK / work.max(1)).max(1) } else { u64::MAX };
        self.at_most(most as usize)
    }

    pub(crate) fn limit(self) -> usize {
        self.limit
    }

    /// Sets whether to list only the least instance of each symmetry orbit, with the orbit's size.
    pub fn classes(self, classes: bool) -> Self {
        Self { classes, ..self }
    }

    /// Sets whether to count the shortest solutions of each instance.
    pub fn count_solutions(self, count_solutions: bool) -> Self {
        Self { count_solutions, ..self }
    }

    /// Sets whether the report also has `dead-ends.csv`, which lists each move from a solvable state
    /// to an unsolvable one.
    pub fn dead_ends(self, dead_ends: bool) -> Self {
        Self { dead_ends, ..self }
    }

    /// When an analysis should keep its table, for a report of this selection. Dead ends need one.
    /// Without one, counting solutions or solving thousands of instances takes many further searches.
    pub fn keep_table(self) -> KeepTable {
        if self.dead_ends {
            KeepTable::Always
        } else if self.count_solutions || self.limit > BATCH {
            KeepTable::IfItFits
        } else {
            KeepTable::IfQuickest
        }
    }
}

/// An instance at the greatest distance, of a puzzle with states `S` and moves `M`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hardest<S, M> {
    /// The instance.
    pub case: Case<S>,
    /// The shortest solution that comes first in the order of the moves.
    pub solution: Vec<M>,
    /// The size of the instance's symmetry orbit, if [`Selection::classes`] is set.
    pub class_size: Option<usize>,
    /// The number of shortest solutions in decimal digits, if they were to be counted. It is
    /// `infinite` if zero-cost moves form a cycle.
    pub solution_count: Option<String>,
}

/// An instance that is to be listed, and is not solved yet.
struct Chosen {
    case: Case,
    class_size: Option<usize>,
}

/// Lists the instances at a distribution's last distance.
pub(super) struct Lister<'a> {
    pub(super) listing: &'a dyn Listing,
    pub(super) distribution: &'a Distribution,
    pub(super) selection: Selection,
    pub(super) context: &'a Context,
}

impl Lister<'_> {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        self.listing.oracle().puzzle()
    }
    pub(super) fn run(
        &self,
        visit: &mut dyn FnMut(Hardest<State, Move>) -> Result<()>,
    ) -> Result<()> {
        let Selection { limit, classes, .. } = self.selection;
        if limit == 0 {
            return Ok(());
        }
        let instances = self.distribution.hardest_count().min(limit as u128) as u64;
        if classes {
            self.context.task("hardest instances", None, || self.list(visit))
        } else {
            self.context.even_task("hardest instances", instances, || self.list(visit))
        }
    }

    fn list(&self, visit: &mut dyn FnMut(Hardest<State, Move>) -> Result<()>) -> Result<()> {
        let Selection { limit, classes, .. } = self.selection;
        let distance = self.distribution.max_distance();
        let symmetries = if classes { self.listing.symmetries() } else { Vec::new() };
        let length = self.distribution.usual_length();
        let solved_bytes =
            4 * self.puzzle().graph.state_bytes() + 2 * length * size_of::<Move>() as u64;
        let fitting = (self.listing.oracle().spare_memory() / 4 / solved_bytes) as usize;
        let batch_size = (BATCH_MOVES / (length as usize + 1)).min(fitting).clamp(1, BATCH);
        let mut batch = Vec::new();
        let mut listed = 0;
        self.listing.each_hardest(distance, limit, &mut |case| {
            self.context.check_cancelled()?;
            let mut class_size = None;
            if classes {
                class_size = self.orbit_size_if_least(&case, &symmetries)?;
                if class_size.is_none() {
                    return Ok(ControlFlow::Continue(()));
                }
            }
            batch.push(Chosen { case, class_size });
            listed += 1;
            if batch.len() == batch_size {
                self.solve_batch(std::mem::take(&mut batch), visit)?;
            }
            Ok(if listed == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        self.solve_batch(batch, visit)
    }

    fn solve_batch(
        &self,
        batch: Vec<Chosen>,
        visit: &mut dyn FnMut(Hardest<State, Move>) -> Result<()>,
    ) -> Result<()> {
        if batch.is_empty() {
            return Ok(());
        }
        let cases = batch.iter().map(|chosen| chosen.case.clone()).collect::<Vec<_>>();
        let together = self.listing.solve_together(&cases, self.selection.count_solutions);
        let solutions = together.unwrap_or_else(|| {
            let solver = self.listing.hardest_solver();
            self.context
                .install(|| cases.par_iter().map(|case| self.solve(case, &solver)).collect())
        })?;
        self.context.advance(batch.len() as u64);
        batch.into_iter().zip(solutions).try_for_each(|(Chosen { case, class_size }, found)| {
            visit(Hardest { case, solution: found.moves, class_size, solution_count: found.count })
        })
    }

    fn solve(&self, case: &Case, solver: &HardestSolver<'_>) -> Result<Solution> {
        let moves = solver(case)?.expect("an instance that was counted has a solution");
        let distance = self.distribution.max_distance();
        assert!(
            moves.len() as u32 == distance || !self.puzzle().graph.costs().are_unit(),
            "a hardest instance has the greatest distance"
        );
        let ways =
            Solutions { oracle: self.listing.oracle(), case, distance, context: self.context };
        let count = self.selection.count_solutions.then(|| ways.count()).transpose()?;
        Ok(Solution { moves, count })
    }

    /// Returns the size of the case's orbit, or `None` if another member comes before the case.
    fn orbit_size_if_least(
        &self,
        case: &Case,
        symmetries: &[CaseMap<'_>],
    ) -> Result<Option<usize>> {
        let own_orbit = self.listing.own_orbit(&case.start);
        if own_orbit.len() > 1 {
            return Ok((own_orbit[0] == case.start).then_some(own_orbit.len()));
        }
        let mut orbit = FxHashSet::from_iter([case.clone()]);
        let mut pending = vec![case.clone()];
        let room = self.room();
        while let Some(member) = pending.pop() {
            for image in symmetries.iter().filter_map(|symmetry| symmetry(&member)) {
                if image < *case && self.puzzle().question.counts(&image.start) {
                    return Ok(None);
                }
                if orbit.insert(image.clone()) {
                    pending.push(image);
                }
            }
            room.check(orbit.len(), "while a symmetry class was listed", Some(Remedy::NoClasses))?;
        }
        Ok(Some(orbit.iter().filter(|member| self.puzzle().question.counts(&member.start)).count()))
    }

    fn room(&self) -> Room<'_> {
        Room::new(
            self.listing.oracle().spare_memory(),
            self.puzzle().graph.state_bytes(),
            self.context,
        )
    }
}
