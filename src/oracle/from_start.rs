//! Solving any instance of a puzzle that has a start.
//!
//! An instance need not be one that the start reaches. The instances that no table has are explored
//! together, as if they were the puzzle's starts.

use rustc_hash::FxHashSet;

use super::case::Case;
use super::interface::Oracle;
use crate::definition::{Definition, Move, State};
use crate::graph::CompiledPuzzle;
use crate::plan::SearchPlan;
use crate::search::Context;
use crate::support::error::Result;
use crate::support::handle::Handle;
use crate::table::GraphTable;

pub(crate) struct StartOracle {
    definition: Handle<'static, Definition>,
    puzzle: CompiledPuzzle<'static>,
    context: Context,
    /// The user's table file, if there is one.
    saved: Option<GraphTable<'static>>,
    /// The table of the cases that were prepared last.
    prepared: Option<GraphTable<'static>>,
    /// The states of the cases that were prepared last. Any that `prepared` lacks is unsolvable.
    starts: FxHashSet<State>,
}

impl StartOracle {
    pub(crate) fn new(
        definition: &Definition,
        context: &Context,
        saved: Option<GraphTable<'static>>,
    ) -> Self {
        let definition = Handle::new(Box::new(definition.clone()));
        Self {
            puzzle: CompiledPuzzle::of(definition.clone()),
            definition,
            context: context.clone(),
            saved,
            prepared: None,
            starts: FxHashSet::default(),
        }
    }

    fn explore(&self, starts: Vec<State>) -> Result<GraphTable<'static>> {
        let plan = SearchPlan::of(self.puzzle.with_starts(starts), self.context.clone())?;
        let table = GraphTable::whole(plan)?;
        // The next cases make another search, which needs the work folder.
        table.checkpoints.remove();
        Ok(table)
    }

    /// Finds a table that has this state.
    fn table_with(&self, state: &State) -> Result<Option<&GraphTable<'static>>> {
        for table in self.saved.iter().chain(&self.prepared) {
            if table.contains(state)? {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    /// The states of these cases that it would take another search to answer.
    fn unanswered(&self, cases: &[Case]) -> Result<FxHashSet<State>> {
        let mut states = FxHashSet::default();
        for Case { start, .. } in cases {
            if self.table_with(start)?.is_none() && !self.is_known_unsolvable(start) {
                states.insert(start.clone());
            }
        }
        Ok(states)
    }

    fn is_known_unsolvable(&self, state: &State) -> bool {
        self.starts.contains(state) || !self.definition.can_search_from(state)
    }

    fn ask<T>(
        &self,
        case: &Case,
        question: impl Fn(&GraphTable<'static>, &State) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let state = case.lone_start()?;
        match self.table_with(state)? {
            Some(table) => question(table, state),
            None if self.is_known_unsolvable(state) => Ok(None),
            None => question(&self.explore(vec![state.clone()])?, state),
        }
    }
}

impl Oracle for StartOracle {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.context.budget.spare()
    }

    fn prepare(&mut self, cases: &[Case]) -> Result<()> {
        if self.unanswered(cases)?.is_empty() {
            return Ok(());
        }
        self.prepared = None;
        self.starts.clear();
        let starts = self.unanswered(cases)?;
        self.prepared = Some(self.explore(starts.iter().cloned().collect())?);
        self.starts = starts;
        Ok(())
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.ask(case, GraphTable::distance)
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.ask(case, GraphTable::solve)
    }
}
