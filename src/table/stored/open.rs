//! Opening a table file.

use std::fmt;
use std::ops::Deref;
use std::path::Path;

use super::header::Header;
use super::pages::Pages;
use super::saved::{LAST_LEVEL, SavedList, SavedPlanes};
use crate::definition::{Definition, Problem};
use crate::engine::Levels;
use crate::index::{
    Aim, BlockIndex, DialIndex, Layout, MultisetRanker, OwnRanking, Space, StateRanking,
};
use crate::puzzle::{Handle, Puzzle};
use crate::search::{Context, Search, SearchPlan, index_building_memory};
use crate::support::error::{Error, Result};
use crate::support::shortage::Shortage;
use crate::support::text::open;
use crate::table::look_up::Table;

/// The most words of a record of planes: a distance has 32 bits.
const MAX_RECORD_WORDS: usize = LAST_LEVEL + 1 + 32;

/// A file does not tell how many moves a state of a Rust puzzle has.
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

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// Opens a table that [`save`](Self::save) or `antipodes table build` wrote for this puzzle.
    /// It is short for [`TableFile::open`] and [`TableFile::table_for`].
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if the file is not a whole table, and [`Error::Input`] if it is
    /// missing or is for another puzzle.
    pub fn open(puzzle: &'p P, path: impl AsRef<Path>) -> Result<Self> {
        TableFile::open(path).and_then(|file| file.table_for(puzzle)).map_err(Error::broadened)
    }

    /// The goals that a start reaches are known only from the list that has them.
    fn stored_goals(&self) -> Result<Vec<P::State>> {
        self.check_spare_memory(
            "the table's goals need",
            2 * self.counts[0] * self.space.state_bytes(),
        )?;
        let mut goals = Vec::with_capacity(self.counts[0] as usize);
        // Free moves put other states at distance 0 too.
        let has_free_moves = self.space.costs.has_free();
        self.each_state(|state, distance| {
            if distance == 0 && (!has_free_moves || self.puzzle().is_goal(&state)) {
                goals.push(state);
            }
        })?;
        Ok(goals)
    }
}

impl TableFile {
    /// Reads the header. Each page of the body is checked when a look-up first needs it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = open(path)?;
        let (header, body) = Header::read(&file, path)?;
        let bytes = body.end as u64;
        let pages = Pages::new(path.to_owned(), file, body);
        Ok(Self { header, pages, bytes, search: Search::new() })
    }

    /// Has its table keep to the memory and the threads of these settings, and stop when they are
    /// cancelled. A file that is too large for the memory is read from disk at each look-up.
    #[must_use]
    pub fn with_settings(self, search: &Search) -> Self {
        Self { search: search.clone(), ..self }
    }

    /// Reads the whole file, and compares every checksum.
    pub fn check(&self) -> Result<()> {
        self.pages.check_all()
    }

    /// The name of the puzzle that it was built for.
    pub fn puzzle_name(&self) -> &str {
        &self.header.puzzle
    }

    /// The number of states at each distance, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.header.counts
    }

    /// The distance that it has all states up to, if it lacks farther ones.
    pub fn stopped_at(&self) -> Option<u32> {
        self.header.stopped_at
    }

    /// The length of the file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Whether it carries a [`Definition`], as every table does but a Rust puzzle's.
    pub fn has_definition(&self) -> bool {
        self.header.source.is_some()
    }

    pub(crate) fn path(&self) -> &Path {
        &self.pages.path
    }

    /// The table, with the definition that the file carries. It owns that puzzle.
    pub fn into_table(self) -> Result<Table<'static, Definition>> {
        let Some(source) = self.header.source.clone() else {
            return Err(Error::Input(format!(
                "{}: the table is of a puzzle written in Rust, so only that program can list it",
                self.path().display()
            )));
        };
        let context = Context::new(&self.search).helper();
        self.answering(&Definition::from_source(source)?, context)
    }

    /// The table of `definition` or of its [`table_puzzle`](Definition::table_puzzle), whichever
    /// the file has.
    pub(crate) fn answering(
        self,
        definition: &Definition,
        mut context: Context,
    ) -> Result<Table<'static, Definition>> {
        let is_own = definition.check_has_goals().is_ok()
            && definition.fingerprint() == self.header.fingerprint;
        let puzzle = if is_own { definition.clone() } else { definition.table_puzzle()? };
        self.table_in(context.space_of(Handle::new(Box::new(puzzle)))?, context)
    }

    /// The table, for a puzzle behind any pointer. Its index is built again, which takes a
    /// moment for a large one.
    ///
    /// For a puzzle of pairs the file may hold all pairs. The table is still that of the puzzle's
    /// goal. That is one row of the file, which is quicker to search again than to gather.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPuzzle`], or [`Error::Damaged`] if the file does not fit its own puzzle.
    pub fn table_for<'p, P: Puzzle + 'p>(
        self,
        puzzle: impl Deref<Target = P> + Send + Sync + 'p,
    ) -> Result<Table<'p, P>> {
        let mut context = Context::new(&self.search).helper();
        let space = context.space_of(Handle::new(puzzle))?;
        if let Some(definition) = space.definition()
            && definition.problem == Problem::Pairs
            && definition.rules.fingerprint() != self.header.fingerprint
            && definition
                .table_puzzle()
                .is_ok_and(|paired| paired.rules.fingerprint() == self.header.fingerprint)
        {
            self.check()?;
            return Table::whole(SearchPlan::new(space, context)?);
        }
        self.table_in(space, context)
    }

    fn table_in<'p, P: Puzzle + 'p>(
        self,
        mut space: Space<'p, P>,
        context: Context,
    ) -> Result<Table<'p, P>> {
        let path = self.path().to_owned();
        let from_start = self.header.from_start;
        let has_all_goals = from_start.is_some_and(|from_start| from_start.all_goals);
        let listed = if has_all_goals { space.puzzle.goals() } else { Vec::new() };
        if space.aim == Aim::Starts {
            let all = !listed.is_empty();
            space = space.back_from(listed, all)?;
        }
        if self.header.fingerprint != space.fingerprint()? {
            let asked_for = space.puzzle.title();
            return Err(Error::OtherPuzzle { path, built_for: self.header.title(), asked_for });
        }
        let counts = self.header.counts.clone();
        let stopped_at = self.header.stopped_at;
        let levels = if self.header.layout == Layout::List {
            self.list(&space, &context)?
        } else {
            context.install(|| self.planes(&space, &context))?
        };
        let explored = from_start.map(|from_start| from_start.explored);
        let mut table = Table {
            path: Some(path),
            explored,
            stopped_at,
            ..Table::of_levels(space, context, counts, levels)
        };
        if table.space.aim == (Aim::Reached { all: false }) {
            table.space = table.space.clone().with_goals(table.stored_goals()?);
        }
        table.list_moves_if_lacking(ASSUMED_MOVES)?;
        Ok(table)
    }

    fn list<'p, P: Puzzle + 'p>(
        mut self,
        space: &Space<'p, P>,
        context: &Context,
    ) -> Result<Box<dyn Levels<P::State> + 'p>> {
        let keys = space.keys()?;
        if keys.words() as u64 + 1 != self.header.record_words {
            return Err(self.misfit());
        }
        self.check_probes(space, |state| Some(keys.key(state)?.to_vec()))?;
        self.pages.keep_within(context.budget.beside(0) / 4 * 3);
        Ok(Box::new(SavedList {
            pages: self.pages,
            keys,
            records: self.header.records as usize,
            max_distance: self.header.counts.len() as u32 - 1,
        }))
    }

    fn planes<'p, P: Puzzle + 'p>(
        mut self,
        space: &Space<'p, P>,
        context: &Context,
    ) -> Result<Box<dyn Levels<P::State> + 'p>> {
        let Header { records, record_words, whole_distances, .. } = self.header;
        let record_words = record_words as usize;
        self.check_room_for_index(space, context)?;
        let ranking = self.ranking(space).ok_or_else(|| self.misfit())?;
        if ranking.size().div_ceil(64) != records
            || !(LAST_LEVEL + 1..=MAX_RECORD_WORDS).contains(&record_words)
        {
            return Err(self.misfit());
        }
        self.check_probes(space, |state| Some(vec![ranking.rank(state)?]))?;
        self.pages.keep_within(context.budget.beside(ranking.bytes()) / 4 * 3);
        Ok(Box::new(SavedPlanes { pages: self.pages, ranking, record_words, whole_distances }))
    }

    fn check_room_for_index<'p, P: Puzzle + 'p>(
        &self,
        space: &Space<'p, P>,
        context: &Context,
    ) -> Result<()> {
        if let (Layout::Blocks { layout }, Some(reduced)) = (&self.header.layout, &space.reduced)
            && layout.fits(&reduced.reduction)
        {
            let blocks = self.header.records / (layout.bits() as u64 / 64);
            let bytes = index_building_memory(&reduced.reduction.rules, layout, blocks);
            if bytes > context.budget.beside(0) {
                let job_needs = format!("the index of {} needs", self.path().display());
                let needed = context.budget.with_overhead(bytes);
                return Err(Shortage::of_memory(&job_needs, needed, context.budget.limit).into());
            }
        }
        Ok(())
    }

    /// The index that the layout describes, if the puzzle can have it.
    fn ranking<'p, P: Puzzle + 'p>(
        &self,
        space: &Space<'p, P>,
    ) -> Option<StateRanking<'p, P::State>> {
        match (&self.header.layout, &space.reduced) {
            (Layout::Dense, None) => {
                space.puzzle.ranking()?;
                Some(Box::new(OwnRanking(space.puzzle.clone())))
            }
            (Layout::Dense, Some(reduced)) => {
                Some(reduced.ranking(MultisetRanker::new(&reduced.reduction)?))
            }
            (Layout::Blocks { layout }, Some(reduced)) if layout.fits(&reduced.reduction) => {
                let fits_the_file = |blocks: usize| blocks as u64 <= self.header.records;
                let index = BlockIndex::new(
                    &reduced.reduction,
                    layout,
                    self.header.shards.max(1) as usize,
                    fits_the_file,
                )?;
                Some(reduced.ranking(index))
            }
            (Layout::Dials { digits }, Some(reduced)) if digits.fits(&reduced.reduction) => {
                Some(reduced.ranking(DialIndex::new(&reduced.reduction, digits.clone())))
            }
            _ => None,
        }
    }

    fn check_probes<'p, P: Puzzle + 'p>(
        &self,
        space: &Space<'p, P>,
        rank: impl Fn(&P::State) -> Option<Vec<u64>>,
    ) -> Result<()> {
        if space.agrees_with(&self.header.probes, rank) {
            return Ok(());
        }
        Err(Error::damaged(
            self.path(),
            "the table numbers states in another order than this program does",
        ))
    }

    fn misfit(&self) -> Error {
        Error::damaged(self.path(), "the table is damaged: its layout does not fit its puzzle")
    }
}

impl fmt::Debug for TableFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TableFile").field("path", &self.path()).finish_non_exhaustive()
    }
}
