//! Opening a table file.

use std::fmt;
use std::path::Path;

use super::header::Header;
use super::pages::Pages;
use super::saved::{LAST_LEVEL, SavedList, SavedPlanes};
use crate::definition::{Definition, State};
use crate::engine::{Levels, StoredRanks, backend_named};
use crate::graph::{CompiledPuzzle, Instances};
use crate::index::{Aim, Layout, Numbering, SearchSpace};
use crate::plan::SearchPlan;
use crate::search::{Context, Search};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::text::open;
use crate::table::look_up::GraphTable;

/// The most words in a record of bit planes, given that a distance has 32 bits.
const MAX_RECORD_WORDS: usize = LAST_LEVEL + 1 + 32;

/// The number of moves assumed for a state of a Rust puzzle, since a file does not record it.
const ASSUMED_MOVES: usize = 8;

/// A table file whose header and length have been checked.
///
/// ```
/// use antipodes::{Definition, Search, TableFile};
///
/// # let folder = tempfile::tempdir().unwrap();
/// # let path = folder.path().join("pancakes.table");
/// Search::new().run(&Definition::open("pancake:6")?)?.save(&path)?;
///
/// let file = TableFile::open(&path)?;
/// file.check()?;
/// assert_eq!(file.into_table()?.puzzle().name(), "pancake:6");
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct TableFile {
    header: Header,
    pages: Pages,
    bytes: u64,
    search: Search,
}

impl TableFile {
    /// Reads the file's header. Each page of the body is checked when a look-up first needs it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = open(path)?;
        let (header, body) = Header::read(&file, path)?;
        let bytes = body.end as u64;
        let pages = Pages::new(path.to_owned(), file, body);
        Ok(Self { header, pages, bytes, search: Search::new() })
    }

    /// Applies the memory limit, thread count and cancellation of `search` to the table. A file
    /// that is too large for the memory limit is read from disk as look-ups need it.
    #[must_use]
    pub fn with_settings(self, search: &Search) -> Self {
        Self { search: search.clone(), ..self }
    }

    /// Reads the whole file, and compares every checksum.
    pub fn check(&self) -> Result<()> {
        self.pages.check_all()
    }

    /// The name of the puzzle that the table was built for.
    pub fn puzzle_name(&self) -> &str {
        &self.header.puzzle
    }

    /// The number of states at each distance, from 0.
    pub fn counts(&self) -> &[u64] {
        self.header.counts.list()
    }

    pub(crate) fn level_sizes(&self) -> &LevelSizes {
        &self.header.counts
    }

    /// The distance up to which the table has every state, if it lacks the farther states.
    pub fn stopped_at(&self) -> Option<u32> {
        self.header.stopped_at
    }

    /// The length of the file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Whether the file carries a [`Definition`]. Only tables of Rust puzzles do not.
    pub fn has_definition(&self) -> bool {
        self.header.source.is_some()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.pages.path
    }

    /// Rebuilds the definition that the table was built for, from the source stored in the file.
    pub(crate) fn carried_definition(&self) -> Result<Definition> {
        let Some(source) = self.header.source.clone() else {
            return Err(Error::Input(format!(
                "{}: the table is of a puzzle written in Rust, so only that program can list it",
                self.path().display()
            )));
        };
        self.searched_form_of(&Definition::from_source(source)?)
    }

    /// Returns `definition` if it has goals and matches the file's fingerprint, and otherwise its
    /// [`table_puzzle`](Definition::table_puzzle).
    pub(crate) fn searched_form_of(&self, definition: &Definition) -> Result<Definition> {
        let is_own = definition.check_has_goals().is_ok()
            && definition.fingerprint() == self.header.fingerprint;
        if is_own { Ok(definition.clone()) } else { definition.table_puzzle() }
    }

    /// Opens the file as the table of `puzzle`, under the settings from [`Self::with_settings`].
    pub(crate) fn graph_table<'p>(self, puzzle: CompiledPuzzle<'p>) -> Result<GraphTable<'p>> {
        let context = Context::new(&self.search).helper();
        // A file of all pairs contains the listed goal's table as one row, but a new search is
        // quicker than gathering that row.
        if let Instances::Pairs(definition) = &puzzle.question.instances
            && definition.rules.fingerprint() != self.header.fingerprint
            && definition
                .table_puzzle()
                .is_ok_and(|paired| paired.rules.fingerprint() == self.header.fingerprint)
        {
            self.check()?;
            return GraphTable::whole(SearchPlan::of(puzzle, context)?);
        }
        self.graph_table_in(puzzle, context)
    }

    /// Opens the file as the table of `puzzle`, within an existing job's `context`.
    pub(crate) fn graph_table_in<'p>(
        self,
        puzzle: CompiledPuzzle<'p>,
        context: Context,
    ) -> Result<GraphTable<'p>> {
        let mut space = SearchSpace::new(puzzle, &context.budget)?;
        let path = self.path().to_owned();
        let Header { from_start, stopped_at, .. } = self.header;
        if space.aim == Aim::Starts {
            let has_all_goals = from_start.is_some_and(|from_start| from_start.all_goals);
            let goals = if has_all_goals { space.question().goals.to_vec() } else { Vec::new() };
            let are_all = !goals.is_empty();
            space = space.back_from(goals, are_all)?;
        }
        if self.header.fingerprint != space.fingerprint()? {
            let asked_for = space.graph().title();
            return Err(Error::OtherPuzzle { path, built_for: self.header.title(), asked_for });
        }
        let counts = self.header.counts.clone();
        let levels = if self.header.layout == Layout::List {
            self.list(&space, &context.budget)?
        } else {
            context.install(|| self.planes(&space, &context.budget))?
        };
        let mut table = GraphTable {
            path: Some(path),
            explored: from_start.map(|from_start| from_start.explored),
            stopped_at,
            ..GraphTable::of_levels(space, context, counts, levels)
        };
        if table.space.aim == (Aim::Reached { all: false }) {
            table.space.set_goals(table.stored_goals()?);
        }
        table.list_moves_if_lacking(ASSUMED_MOVES)?;
        Ok(table)
    }

    fn list<'p>(
        mut self,
        space: &SearchSpace<'p>,
        budget: &Budget,
    ) -> Result<Box<dyn Levels + 'p>> {
        let keys = space.keys();
        if keys.words() as u64 + 1 != self.header.record_words {
            return Err(self.misfit());
        }
        self.check_numbering(space, &|state| Some(keys.key(state)?.to_vec()))?;
        self.pages.keep_within(budget.spare() / 4 * 3);
        Ok(Box::new(SavedList {
            pages: self.pages,
            keys,
            records: self.header.records as usize,
            max_distance: self.header.counts.len() - 1,
        }))
    }

    fn planes<'p>(
        mut self,
        space: &SearchSpace<'p>,
        budget: &Budget,
    ) -> Result<Box<dyn Levels + 'p>> {
        let Header { ref layout, records, record_words, whole_distances, shards, .. } = self.header;
        let record_words = record_words as usize;
        let stored =
            StoredRanks { path: self.path(), layout, records, processes: shards.max(1) as usize };
        let backend = backend_named(layout.method()).ok_or_else(|| self.misfit())?;
        let index = backend.reopen(space, &stored, budget)?.ok_or_else(|| self.misfit())?;
        if index.size().div_ceil(64) != records
            || !(LAST_LEVEL + 1..=MAX_RECORD_WORDS).contains(&record_words)
        {
            return Err(self.misfit());
        }
        self.check_numbering(space, &|state| Some(vec![index.rank(state)?]))?;
        self.pages.keep_within(budget.spare_beside(index.bytes()) / 4 * 3);
        Ok(Box::new(SavedPlanes { pages: self.pages, index, record_words, whole_distances }))
    }

    fn check_numbering(&self, space: &SearchSpace<'_>, numbering: Numbering<'_>) -> Result<()> {
        if space.agrees_with(&self.header.checks, numbering) {
            return Ok(());
        }
        let cause = "the table does not match this puzzle's order of states; build it again";
        Err(Error::damaged(self.path(), cause))
    }

    fn misfit(&self) -> Error {
        Error::damaged(
            self.path(),
            "the table is damaged, and does not fit its puzzle; build it again",
        )
    }
}

impl GraphTable<'_> {
    /// Reads the goals that a start reaches from the table, since nothing else lists them.
    fn stored_goals(&self) -> Result<Vec<State>> {
        let bytes = 2 * self.counts.at(0) * self.space.state_bytes();
        self.context.budget.check(bytes, "the table's goals need")?;
        let mut goals = Vec::with_capacity(self.counts.at(0) as usize);
        // Zero-cost moves put other states at distance 0 too.
        let has_zero_costs = self.space.costs.has_zero();
        self.each_state(|state, distance| {
            if distance == 0 && (!has_zero_costs || (self.space.question().is_goal)(&state)) {
                goals.push(state);
            }
        })?;
        Ok(goals)
    }
}

impl fmt::Debug for TableFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableFile").field("path", &self.path()).finish_non_exhaustive()
    }
}
