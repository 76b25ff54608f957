//! Solving any instance of a puzzle that has a start.
//!
//! An instance need not be one that the start reaches. Those that no table has are explored
//! together, as if they were the puzzle's starts.

use rustc_hash::FxHashSet;

use super::case::Case;
use super::traits::Lookup;
use crate::definition::{Definition, Move, State};
use crate::puzzle::Handle;
use crate::search::{Context, SearchPlan};
use crate::support::error::Result;
use crate::table::Table;

type OwnedTable = Table<'static, Definition>;

pub(super) struct StartLookup {
    definition: Handle<'static, Definition>,
    context: Context,
    saved: Option<OwnedTable>,
    /// The table of the cases that were prepared last, and those cases.
    prepared: Option<OwnedTable>,
    starts: FxHashSet<State>,
}

impl StartLookup {
    pub(super) fn new(
        definition: &Definition,
        context: &Context,
        saved: Option<OwnedTable>,
    ) -> Self {
        Self {
            definition: Handle::new(Box::new(definition.clone())),
            context: context.clone(),
            saved,
            prepared: None,
            starts: FxHashSet::default(),
        }
    }

    fn explore(&self, starts: Vec<State>) -> Result<OwnedTable> {
        let mut context = self.context.clone();
        context.hold(self.bytes());
        let space = context.space_from(self.definition.clone(), starts)?;
        let table = Table::whole(SearchPlan::new(space, context)?)?;
        // The next cases are another search.
        table.checkpoints().remove();
        Ok(table)
    }

    fn bytes(&self) -> u64 {
        self.saved.iter().chain(&self.prepared).map(Table::bytes).sum()
    }

    /// The table that has a state.
    fn table_with(&self, state: &State) -> Result<Option<&OwnedTable>> {
        for table in self.saved.iter().chain(&self.prepared) {
            if table.contains(state)? {
                return Ok(Some(table));
            }
        }
        Ok(None)
    }

    fn is_known_unsolvable(&self, state: &State) -> bool {
        self.starts.contains(state) || !self.definition.can_search_from(state)
    }

    fn ask<T>(
        &self,
        case: &Case,
        question: impl Fn(&OwnedTable, &State) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        let state = case.lone_start()?;
        match self.table_with(state)? {
            Some(table) => question(table, state),
            None if self.is_known_unsolvable(state) => Ok(None),
            None => question(&self.explore(vec![state.clone()])?, state),
        }
    }
}

impl Lookup<Definition> for StartLookup {
    fn puzzle(&self) -> &Definition {
        &self.definition
    }

    fn spare_memory(&self) -> u64 {
        let last = self.prepared.as_ref().or(self.saved.as_ref());
        last.map_or_else(|| self.context.budget.beside(0), Table::spare_memory)
    }

    fn prepare(&mut self, cases: &[Case]) -> Result<()> {
        let mut is_covered = true;
        for Case { start, .. } in cases {
            is_covered &= self.table_with(start)?.is_some() || self.is_known_unsolvable(start);
        }
        if is_covered {
            return Ok(());
        }
        self.prepared = None;
        self.starts.clear();
        let mut starts = FxHashSet::default();
        for Case { start, .. } in cases {
            if self.table_with(start)?.is_none() && !self.is_known_unsolvable(start) {
                starts.insert(start.clone());
            }
        }
        self.prepared = Some(self.explore(starts.iter().cloned().collect())?);
        self.starts = starts;
        Ok(())
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        self.ask(case, Table::distance)
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        self.ask(case, Table::solve)
    }
}
