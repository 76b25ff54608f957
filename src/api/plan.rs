//! Planning a job, and carrying the plan out.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::analysis::Analysis;
use super::table::Table;
use crate::analysis::Diameter;
use crate::plan::{GraphPlan, SearchPlan};
use crate::puzzle::{Compilation, Puzzle, Translator};
use crate::search::{Context, Estimate, Search};
use crate::support::error::{Error, Result};
use crate::support::handle::Handle;
use crate::table::GraphTable;

/// How a puzzle will be counted, decided before any work is done.
///
/// Look at its [`estimate`](Self::estimate), and carry it out with [`table`](Self::table) or
/// [`analyze`](Self::analyze).
///
/// ```
/// use antipodes::{Definition, Method, Search};
///
/// let pancakes = Definition::open("pancake:9")?;
/// let plan = Search::new().plan(&pancakes)?;
/// assert_eq!(plan.estimate().method, Method::Blocks);
/// assert!(plan.estimate().memory < 1 << 30);
/// assert_eq!(plan.table()?.max_distance(), 10);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[must_use]
pub struct Plan<'p, P: Puzzle> {
    pub(crate) inner: GraphPlan<'p>,
    translator: Arc<dyn Translator<P> + 'p>,
}

impl Search {
    /// Plans how to count a puzzle's instances, or refuses the puzzle.
    ///
    /// The puzzle can be behind any pointer. With an `Arc` or a `Box`, the plan and what it makes
    /// own their puzzle, and borrow nothing.
    ///
    /// # Errors
    ///
    /// [`Error::Shortage`] if the job cannot fit, [`Error::Unsuited`] if the engine asked for cannot
    /// take the puzzle, and [`Error::Inconsistent`] if the puzzle's methods disagree.
    pub fn plan<'p, P: Puzzle + 'p>(
        &self,
        puzzle: impl Deref<Target = P> + Send + Sync + 'p,
    ) -> Result<Plan<'p, P>> {
        let Compilation { compiled, translator } = P::compile(Handle::new(puzzle));
        Ok(Plan { inner: GraphPlan::new(compiled, Context::new(self))?, translator })
    }

    /// Searches backwards from the puzzle's goals, a level at a time. A puzzle with a
    /// [`start`](Puzzle::start) is explored from there first.
    ///
    /// This method is short for [`plan`](Self::plan) and [`Plan::table`], with these differences:
    ///
    /// - A puzzle of pairs, such as `lock`, is searched towards its one listed goal.
    /// - Running out of memory is an error.
    /// - The checkpoints are removed when the table is dropped, unless [saving](Table::save) it has failed.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if the search does not fit its memory, [`Error::Input`] if the puzzle
    /// is wrong or the engine asked for cannot take it, and others from the work folder.
    pub fn run<'p, P: Puzzle>(&self, puzzle: &'p P) -> Result<Table<'p, P>> {
        let Compilation { compiled, translator } = P::compile(Handle::new(puzzle));
        let plan = SearchPlan::of(compiled, Context::new(self));
        let table = plan.and_then(GraphTable::whole).map_err(Error::broadened)?;
        table.checkpoints.remove();
        Ok(Table::new(table, translator))
    }

    /// Counts a puzzle's instances. It is short for [`plan`](Self::plan) and [`Plan::analyze`].
    pub fn analyze<'p, P: Puzzle + 'p>(
        &self,
        puzzle: impl Deref<Target = P> + Send + Sync + 'p,
    ) -> Result<Analysis<'p, P>> {
        self.plan(puzzle)?.analyze()
    }
}

impl<'p, P: Puzzle + 'p> Plan<'p, P> {
    /// The number of states, the method, and the memory and disk that the job takes.
    pub fn estimate(&self) -> &Estimate {
        &self.inner.estimate
    }

    /// Carries out the search. If memory runs out, the table has the levels that were finished,
    /// and its [`shortage`](Table::shortage) says so.
    ///
    /// # Errors
    ///
    /// Fails if the puzzle's instances are pairs, or if its goal is any one colour. Plan the
    /// puzzle's [`table_puzzle`](crate::Definition::table_puzzle) instead.
    pub fn table(self) -> Result<Table<'p, P>> {
        Ok(Table::new(self.inner.table()?, self.translator))
    }

    /// Carries out the search, and [saves](Table::save) its table. Whatever would make saving fail
    /// is looked for before the search, and running out of memory is an error.
    ///
    /// A search that has a [`max_distance`](Search::max_distance) is saved as far as it goes.
    pub fn save(self, path: impl AsRef<Path>) -> Result<Table<'p, P>> {
        Ok(Table::new(self.inner.save(path.as_ref())?, self.translator))
    }

    /// Counts the instances. If memory ends a search early, the analysis has the levels that were
    /// finished, and its [`shortage`](Analysis::shortage) says so.
    pub fn analyze(self) -> Result<Analysis<'p, P>> {
        Ok(Analysis::new(self.inner.analyze()?, self.translator))
    }

    /// Counts the instances, and then finds their [diameter](Analysis::diameter). A puzzle that cannot
    /// keep the table for that is refused before the search.
    pub fn diameter(self, time_limit: Duration) -> Result<Diameter<P::State>> {
        Analysis::new(self.inner.with_table()?.analyze()?, self.translator).diameter(time_limit)
    }

    /// Does the part of a process that is not the root of its cluster. If the processes share the
    /// search, it makes its share of the levels, and then answers the root until the root has finished.
    pub fn assist(self) -> Result<()> {
        self.inner.assist()
    }
}

impl<P: Puzzle> fmt::Debug for Plan<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan").field("estimate", &self.inner.estimate).finish_non_exhaustive()
    }
}
