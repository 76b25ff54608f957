//! Listing the hardest positions and the top levels of a game.
//!
//! The count keeps no positions, only the greatest distance in each group of jobs. Listing searches the
//! few groups again that reach far enough. Positions of one distance are listed by group, and then in
//! the order of states, so a list depends neither on its length nor on the threads.

use std::cmp::Reverse;
use std::ops::ControlFlow;

use itertools::Itertools;
use rayon::prelude::*;

use super::count::{Tally, count};
use crate::analysis::distribution::{Bounds, Distribution};
use crate::analysis::listing::{CaseMap, Listing, Solved, Visit};
use crate::definition::{Move, State, state_bytes};
use crate::game::{Component, SetSearch};
use crate::oracle::{Case, GameOracle, Oracle};
use crate::plan::GamePlan;
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::counted;

/// A listed level is budgeted as this many copies of its state, and this many bytes for each move.
const COPIES_OF_A_LEVEL: u64 = 8;
const BYTES_OF_A_MOVE: u64 = 64;

/// The hardest position of one connected component of a game, with states `S` and moves `M`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Level<S, M> {
    /// The position. If several are equally hard, it is the first in the order of states.
    pub state: S,
    /// The fewest moves that solve the position.
    pub distance: u32,
    /// The number of positions that moves can reach from this one, including itself.
    pub component_size: u64,
    /// The shortest solution that comes first in the order of the moves.
    pub solution: Vec<M>,
}

impl<S, M> Level<S, M> {
    pub(crate) fn with<T, N>(&self, state: T, solution: Vec<N>) -> Level<T, N> {
        Level { state, distance: self.distance, component_size: self.component_size, solution }
    }
}

pub(in crate::analysis) struct AllBoards {
    plan: GamePlan,
    tally: Tally,
    oracle: GameOracle,
    checkpoints: Checkpoints,
}

impl AllBoards {
    pub(in crate::analysis) fn count(plan: GamePlan) -> Result<Self> {
        let store = plan.open_store()?;
        let mut tally = plan.context.install(|| count(&plan, store.as_deref()))?;
        tally.groups.sort_unstable();
        let oracle = GameOracle::new(&plan.game, &plan.context);
        Ok(Self { plan, tally, oracle, checkpoints: Checkpoints::of(store) })
    }

    /// Does the part of a process that is not the root of its cluster. Such a process keeps its
    /// checkpoints until the root has written the reports.
    pub(in crate::analysis) fn assist(plan: GamePlan) -> Result<()> {
        let boards = Self::count(plan)?;
        if boards.plan.context.processes().any(false) {
            boards.checkpoints.remove();
        }
        Ok(())
    }

    pub(in crate::analysis) fn distribution(&self) -> Distribution {
        let column = |column: usize| {
            let counts = self.tally.by_distance.iter().map(|row| u128::from(row[column]));
            let mut sizes = LevelSizes::summed((0..).zip(counts));
            sizes.resize(sizes.len().max(1));
            sizes
        };
        let positions = column(0);
        let diameter = Bounds::at_least(positions.max_distance());
        let mut distribution = Distribution::new(positions, true, diameter);
        distribution.unsolvable = Some(self.tally.positions - distribution.total());
        distribution.components = Some(column(1));
        distribution
    }

    /// The groups that have a position at this distance, in order.
    fn groups_reaching(&self, distance: u32) -> impl Iterator<Item = (usize, u32)> + '_ {
        let groups = self.tally.groups.iter().filter(move |&&[_, distances]| distances > distance);
        groups.map(|&[group, distances]| (group as usize, distances - 1))
    }

    /// Searches some groups again, side by side. Returns the sorted items that `pick` takes from the
    /// sets of each group.
    fn search_again<T: Ord + Send>(
        &self,
        groups: &[usize],
        pick: impl Fn(&dyn SetSearch, &mut Vec<T>) + Sync,
    ) -> Result<Vec<Vec<T>>> {
        let GamePlan { game, context, .. } = &self.plan;
        let of_group = |&group: &usize| {
            let mut search = game.search(context);
            let mut items = Vec::new();
            for job in self.plan.jobs_of(group) {
                search.each_set(job, &mut |search| {
                    pick(search, &mut items);
                    Ok(())
                })?;
            }
            items.sort_unstable();
            Ok(items)
        };
        self.oracle.forget();
        context.install(|| groups.par_iter().with_max_len(1).map(of_group).collect())
    }

    /// Lists the first `limit` levels, hardest first.
    pub(in crate::analysis) fn levels(&self, limit: usize) -> Result<Vec<Level<State, Move>>> {
        let context = &self.plan.context;
        // All levels beyond the `least` distance are listed, and `lacking` of those at that distance.
        let (mut least, mut lacking, mut wanted) = (0, 0, 0);
        for (distance, [_, components]) in self.tally.by_distance.iter().enumerate().rev() {
            if wanted < limit {
                (least, lacking) = (distance as u32, (*components as usize).min(limit - wanted));
                wanted += lacking;
            }
        }
        if wanted == 0 {
            return Ok(Vec::new());
        }
        let each = COPIES_OF_A_LEVEL * state_bytes(self.plan.game.game().cells())
            + BYTES_OF_A_MOVE * self.tally.by_distance.len() as u64 / 2;
        let list_needs = format!("a list of {} needs", counted(wanted, "level"));
        context.budget.check(each.saturating_mul(wanted as u64), &list_needs)?;

        let mut found = Vec::new();
        let mut groups = self.groups_reaching(least);
        loop {
            let needed = groups.by_ref().filter(|&(_, greatest)| greatest > least || lacking > 0);
            let batch = needed.map(|(group, _)| group).take(context.budget.threads).collect_vec();
            if batch.is_empty() {
                break;
            }
            let levels = self.search_again(&batch, |search, all| add_levels(search, least, all))?;
            for level @ (Reverse(distance), ..) in levels.into_iter().flatten() {
                if distance > least || lacking > 0 {
                    lacking -= usize::from(distance == least);
                    found.push(level);
                }
            }
        }
        found.sort_by_key(|&(distance, ..)| distance);
        let solved = found.into_par_iter().map(|(Reverse(distance), state, component_size)| {
            let solution = self.oracle.solve(&Case::new(state.clone()))?;
            let solution = solution.expect("a level can be solved");
            Ok(Level { state, distance, component_size, solution })
        });
        context.install(|| solved.collect())
    }
}

/// Adds the distance, the level and the size of each component that is at least this far.
fn add_levels(search: &dyn SetSearch, least: u32, levels: &mut Vec<(Reverse<u32>, State, u64)>) {
    let components = search.components();
    for distance in components.iter().map(|own| own.distance).filter(|&own| own >= least).unique() {
        let positions = search.positions_at(distance).into_iter();
        let hardest = positions.filter(|&(own, _)| components[own].distance == distance);
        for (own, state) in hardest.into_grouping_map().min() {
            let Component { size, .. } = components[own];
            levels.push((Reverse(distance), state, size));
        }
    }
}

impl Drop for AllBoards {
    /// Tells the other processes whether they may remove their checkpoints.
    fn drop(&mut self) {
        let processes = self.plan.context.processes();
        if processes.is_root() {
            processes.any(self.checkpoints.are_removed());
        }
    }
}

impl Solved for AllBoards {
    fn oracle(&self) -> &dyn Oracle {
        &self.oracle
    }

    fn checkpoints(&self) -> Checkpoints {
        self.checkpoints.clone()
    }
}

impl Listing for AllBoards {
    fn each_hardest(&self, distance: u32, _: usize, visit: Visit<'_>) -> Result<()> {
        let groups = self.groups_reaching(distance).map(|(group, _)| group).collect_vec();
        for batch in groups.chunks(self.plan.context.budget.threads) {
            let states = self.search_again(batch, |search, states| {
                states.extend(search.positions_at(distance).into_iter().map(|(_, state)| state));
            })?;
            for state in states.into_iter().flatten() {
                if visit(Case::new(state))? == ControlFlow::Break(()) {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn own_orbit(&self, state: &State) -> Vec<State> {
        let images = self.plan.game.game().images(state);
        images.into_iter().chain([state.clone()]).sorted().dedup().collect()
    }

    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        Vec::new()
    }
}
