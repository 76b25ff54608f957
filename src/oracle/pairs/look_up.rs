//! The distance of one pair: from a saved table, from the listed graph, or by a search.

use std::sync::Mutex;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::directory::Directory;
use super::graph::ListedGraph;
use crate::definition::{Definition, Move, State};
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::oracle::case::Case;
use crate::oracle::interface::Oracle;
use crate::oracle::solutions::Solutions;
use crate::plan::{PairsPlan, SearchPlan};
use crate::search::Context;
use crate::support::adjacency::UNREACHED;
use crate::support::error::Result;
use crate::support::handle::Handle;
use crate::support::memory::MIB;
use crate::support::sync::locked;
use crate::table::GraphTable;

/// Up to this many states, listing the whole graph is quicker than a search for each target.
const LISTED_STATES: u64 = 1 << 20;
/// The most memory for cached rows of distances.
const CACHE: u64 = 512 * MIB;

/// A table file that the user supplied for a question about pairs.
pub(crate) enum SavedPairs {
    /// Each state of the table is a start and a target.
    All(GraphTable<'static>),
    /// The table has the distances to the puzzle's one listed goal.
    ToGoal(GraphTable<'static>),
}

pub(crate) struct PairOracle {
    pub(crate) definition: Handle<'static, Definition>,
    space: SearchSpace<'static>,
    pub(crate) context: Context,
    saved: Option<SavedPairs>,
    pub(crate) graph: Option<ListedGraph<'static>>,
    directory: Option<Directory>,
    /// For each cached target, the distance to it from every node of the graph.
    rows: DashMap<usize, Vec<u32>, FxBuildHasher>,
    /// The most recent target that needed a search, with its table.
    last: Mutex<Option<(State, GraphTable<'static>)>>,
}

impl PairOracle {
    pub(crate) fn new(plan: PairsPlan, saved: Option<SavedPairs>) -> Result<Self> {
        let has_all = matches!(&saved, Some(SavedPairs::All(table)) if table.is_complete());
        let mut graph = None;
        if !has_all && Self::lists_the_graph(&plan) {
            graph = Some(ListedGraph::new(&plan.space, &plan.profile, &plan.context)?);
        }
        Ok(Self::with_graph(plan, saved, graph))
    }

    /// Whether the oracle would list the whole graph, instead of searching towards each target.
    pub(crate) fn lists_the_graph(plan: &PairsPlan) -> bool {
        plan.states.high
            <= plan.profile.graph.max_nodes(&plan.context.budget).min(LISTED_STATES).into()
    }

    pub(crate) fn with_graph(
        plan: PairsPlan,
        saved: Option<SavedPairs>,
        graph: Option<ListedGraph<'static>>,
    ) -> Self {
        let PairsPlan { definition, space, context, .. } = plan;
        let directory = graph.as_ref().and_then(|graph| Directory::of(graph, &definition));
        Self {
            definition,
            space,
            context,
            saved,
            graph,
            directory,
            rows: DashMap::default(),
            last: Mutex::new(None),
        }
    }

    fn distance_in_table(&self, start: &State, target: &State) -> Result<Option<u32>> {
        let definition = &self.definition;
        match &self.saved {
            Some(SavedPairs::All(table)) => table.distance(&definition.pair(&start.0, &target.0)),
            Some(SavedPairs::ToGoal(table))
                if definition.rules.goals[..] == *std::slice::from_ref(target) =>
            {
                table.distance(start)
            }
            _ => Ok(None),
        }
    }

    fn distance_in_graph(
        &self,
        graph: &ListedGraph<'static>,
        start: usize,
        target: usize,
    ) -> Option<u32> {
        let remembered = self.rows.get(&target).map(|row| row[start]);
        let distance = remembered.unwrap_or_else(|| {
            let held = (self.rows.len() * graph.len() * size_of::<u32>()) as u64;
            if held > CACHE.min(self.context.budget.spare() / 2) {
                self.rows.clear();
            }
            self.rows.entry(target).or_insert_with(|| graph.predecessors.distances(target))[start]
        });
        (distance != UNREACHED).then_some(distance)
    }

    fn distance_by_search(&self, start: &State, target: &State) -> Result<Option<u32>> {
        // The lock is not held during the search, whose threads may take up other cases.
        let last = locked(&self.last).take();
        let table = match last {
            Some((last_target, table)) if last_target == *target => table,
            other => {
                drop(other);
                let mut context = self.context.helper().silent();
                // The budget has a share for each thread's search, one for the cached table, and
                // one for instances and answers.
                context.budget = context.budget.share(context.budget.threads + 2);
                GraphTable::whole(SearchPlan::new(self.space.towards(target)?, context)?)?
            }
        };
        let distance = table.distance(start);
        *locked(&self.last) = Some((target.clone(), table));
        distance
    }
}

impl Oracle for PairOracle {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.space.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.context.budget.spare() / 4
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        let start = &case.start;
        let target = case.target_in(&self.definition)?;
        if let (Some(graph), Some(directory)) = (&self.graph, &self.directory)
            && let Some((start, target)) = directory.node(start).zip(directory.node(target))
            && self.saved.is_none()
        {
            return Ok(self.distance_in_graph(graph, start, target));
        }
        let rules = &self.definition.rules;
        if !rules.allows(start) || !rules.allows(target) {
            return Ok(None);
        }
        // Tables and the graph have only the states that can reach the listed goal.
        if let Some(distance) = self.distance_in_table(start, target)? {
            return Ok(Some(distance));
        }
        if let Some(graph) = &self.graph
            && let Some((start, target)) = graph.node(start).zip(graph.node(target))
        {
            return Ok(self.distance_in_graph(graph, start, target));
        }
        self.distance_by_search(start, target)
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let Some(distance) = self.distance(case)? else { return Ok(None) };
        Solutions { oracle: self, case, distance, context: &self.context }.first().map(Some)
    }
}
