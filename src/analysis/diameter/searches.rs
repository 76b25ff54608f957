//! Full searches towards single states, and the bounds that they give on the diameter and radius.

use std::collections::BTreeMap;
use std::time::Instant;

use indexmap::IndexSet;

use super::result::Findings;
use crate::analysis::distribution::Bounds;
use crate::definition::State;
use crate::index::SearchSpace;
use crate::oracle::Case;
use crate::plan::SearchPlan;
use crate::search::Context;
use crate::search::Monitor;
use crate::support::error::Result;
use crate::table::GraphTable;

/// The search for better bounds stops after this many searches in a row improve nothing.
const PATIENCE: usize = 8;

/// The longest shortest solution of a table.
pub(super) struct Reach {
    pub(super) distance: u32,
    start: State,
    /// The state halfway along the solution.
    pub(super) middle: State,
    goal: State,
    /// Whether the table was searched forwards. If so, the moves lead from `goal` to `start`.
    is_forward: bool,
}

impl Reach {
    pub(super) fn of(table: &GraphTable<'_>) -> Result<Self> {
        let distance = table.max_distance();
        let start = table.hardest(1)?.pop().expect("the last level has a state");
        let mut moves = 0;
        let mut goal = start.clone();
        table.descend(&start, &mut |_, state| {
            moves += 1;
            goal.clone_from(state);
        })?;
        let mut middle = start.clone();
        let mut played = 0;
        table.descend(&start, &mut |_, state| {
            played += 1;
            if played == moves / 2 {
                middle.clone_from(state);
            }
        })?;
        Ok(Self { distance, start, middle, goal, is_forward: table.space.is_forward })
    }

    pub(super) fn pair(&self) -> Case {
        let [from, to] =
            if self.is_forward { [&self.goal, &self.start] } else { [&self.start, &self.goal] };
        Case::pair(from.clone(), to.clone())
    }
}

pub(super) struct Searches<'a, 'p> {
    space: &'a SearchSpace<'p>,
    context: &'a Context,
    /// Whether the graph is known to be undirected and connected.
    undirected: bool,
    found: Findings,
    started: usize,
}

impl<'a, 'p> Searches<'a, 'p> {
    /// Begins with what the `first` search, towards the puzzle's own goals, has shown.
    pub(super) fn new(
        space: &'a SearchSpace<'p>,
        context: &'a Context,
        known: Bounds,
        undirected: bool,
        first: &Reach,
    ) -> Self {
        // The lower bound restarts at 0, so that it always comes with a pair that attains it.
        let found =
            Findings::bounded(Bounds { low: 0, ..known }, "searches from far and central states");
        let mut searches = Self { space, context, undirected, found, started: 0 };
        searches.learn(first);
        searches
    }

    fn learn(&mut self, reach: &Reach) {
        let Findings { radius, diameter, farthest, .. } = &mut self.found;
        if reach.distance > diameter.low || farthest.is_none() {
            diameter.low = reach.distance;
            *farthest = Some(reach.pair());
        }
        if self.undirected {
            radius.low = diameter.low.div_ceil(2);
            radius.cap(reach.distance);
            diameter.cap(2 * reach.distance);
        }
    }

    fn search_towards(&mut self, target: &State) -> Result<Reach> {
        // Each search has its own folder, so its checkpoint is not mistaken for another puzzle's.
        self.started += 1;
        let folder = format!("search-{}", self.started);
        let context = self.context.helper_with_checkpoints(Some(&folder)).silent();
        let table =
            GraphTable::whole(SearchPlan::new(self.space.towards(target)?, context.clone())?)?;
        let reach = Reach::of(&table)?;
        table.checkpoints.remove();
        drop(table);
        if let Some(folder) = context.work_dir() {
            // The folder stays if it holds any of the user's files.
            let _ = std::fs::remove_dir(folder);
        }
        self.learn(&reach);
        self.context.advance(1);
        Ok(reach)
    }

    /// Runs one search per orbit of `class_size` states, which is exact unless time runs out.
    pub(super) fn by_relabelled_sets(
        mut self,
        representatives: &[State],
        class_size: u64,
        deadline: Instant,
    ) -> Result<Findings> {
        let mut eccentricities = BTreeMap::new();
        self.context.even_task("searches", representatives.len() as u64, || -> Result<()> {
            for state in representatives {
                if self.started > 0 && Instant::now() > deadline {
                    break;
                }
                *eccentricities.entry(self.search_towards(state)?.distance).or_default() +=
                    u128::from(class_size);
            }
            Ok(())
        })?;
        if self.started < representatives.len() {
            return Ok(self.found);
        }
        let farthest = self.found.farthest.expect("the first search gave a pair");
        let exact = Findings::exact(
            eccentricities,
            farthest,
            "a search from each class of relabelled states",
        );
        assert_eq!(exact.diameter.low, self.found.diameter.low, "some class is the most eccentric");
        Ok(exact)
    }

    /// Tightens the bounds: a far state raises the lower bound, and a central state lowers the
    /// upper. Both states reach a goal, so they are in the graph even with one-way moves.
    pub(super) fn by_far_states(mut self, first: Reach, deadline: Instant) -> Result<Findings> {
        let mut targets = IndexSet::from([first.start, first.middle]);
        self.context.task("searches", None, || -> Result<()> {
            let mut idle = 0;
            while let Some(target) = targets.get_index(self.started) {
                if idle == PATIENCE || Instant::now() > deadline {
                    break;
                }
                let before = [self.found.diameter, self.found.radius];
                let reach = self.search_towards(target)?;
                targets.extend([reach.start, reach.middle]);
                idle =
                    if before == [self.found.diameter, self.found.radius] { idle + 1 } else { 0 };
            }
            Ok(())
        })?;
        Ok(self.found)
    }
}
