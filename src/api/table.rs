//! The table of a puzzle, in the puzzle's own states and moves.

use std::fmt;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;

use crate::definition::{Definition, State};
use crate::puzzle::{Compilation, Puzzle, Translator};
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::handle::Handle;
use crate::support::shortage::Shortage;
use crate::table::{BatchLookUp, DeadEnds, Distance, GraphTable, TableFile};

/// The distance of every state that can reach a goal.
///
/// [`Search::run`](crate::Search::run) and [`Plan::table`](crate::Plan::table) make one, and
/// [`open`](Self::open) reads one. Look-ups return a [`Result`] because a table may be on disk.
pub struct Table<'p, P: Puzzle> {
    pub(crate) inner: Arc<GraphTable<'p>>,
    pub(super) translator: Arc<dyn Translator<P> + 'p>,
    batch_look_up: BatchLookUp<'p>,
}

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    pub(super) fn new(
        table: impl Into<Arc<GraphTable<'p>>>,
        translator: Arc<dyn Translator<P> + 'p>,
    ) -> Self {
        let inner: Arc<GraphTable<'p>> = table.into();
        Self { batch_look_up: inner.clone().batch_look_up(), inner, translator }
    }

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

    /// Writes the table to a file, whole or not at all. Its [checkpoints](Self::checkpoints) are removed
    /// if that succeeds, and stay if it fails. It replaces only a table of the same puzzle.
    ///
    /// # Errors
    ///
    /// Fails if the table is incomplete, if a Rust puzzle has no [`Packing`](crate::Packing), or if
    /// the file cannot be written.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.inner.save(path.as_ref())
    }

    /// The puzzle that the table is for.
    pub fn puzzle(&self) -> &P {
        self.translator.puzzle()
    }

    /// The number of states at each distance, from 0. With costs some may be 0. The list is `[0]` if
    /// the start reaches no goal.
    pub fn counts(&self) -> &[u64] {
        self.inner.counts.list()
    }

    /// Each distance with its number of states, as [`Distribution::levels`](crate::Distribution::levels)
    /// lists them.
    pub fn levels(&self) -> impl Iterator<Item = (u32, u64)> + '_ {
        self.inner.counts.rows()
    }

    /// The greatest distance, which is the puzzle's God's number if the table is complete.
    pub fn max_distance(&self) -> u32 {
        self.inner.max_distance()
    }

    /// Whether the table has every state. It is false if
    /// [`Search::max_distance`](crate::Search::max_distance) or a [`shortage`](Self::shortage) left
    /// farther states out.
    pub fn is_complete(&self) -> bool {
        self.inner.is_complete()
    }

    /// How many of the states that the start reaches have no solution. It is `None` without a start,
    /// when distances are counted forwards, and if the search stopped before the number was known.
    pub fn unsolvable(&self) -> Option<u64> {
        self.inner.unsolvable()
    }

    /// Why memory ended the search early, if it did. The table has the levels that were finished.
    pub fn shortage(&self) -> Option<&Shortage> {
        self.inner.shortage.as_ref()
    }

    /// The search's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.inner.checkpoints.clone()
    }

    /// Returns the fewest moves from `state` to a goal, or their least cost. It is `None` if the table
    /// lacks the state.
    pub fn distance(&self, state: &P::State) -> Result<Option<u32>> {
        self.translator.known_state(state).map_or(Ok(None), |state| self.inner.distance(&state))
    }

    /// Returns the [`distance`](Self::distance), and distinguishes a state that is too far from an
    /// unsolvable one.
    pub fn locate(&self, state: &P::State) -> Result<Distance> {
        match self.translator.known_state(state) {
            Some(state) => self.inner.locate(&state),
            None => Ok(self.inner.distance_of_missing()),
        }
    }

    /// Returns the [`distance`](Self::distance) of each of `count` states, on all threads. This is
    /// far quicker than one call per state. Once enough states have been asked for, in one call or in
    /// many, the table grows within the search's memory limit to answer faster still.
    ///
    /// ```
    /// use antipodes::{Definition, Search};
    ///
    /// let pancakes = Definition::open("pancake:3")?;
    /// let stacks = ["1 2 3", "1 3 2"];
    /// let table = Search::new().run(&pancakes)?;
    /// assert_eq!(table.distances(2, |row| pancakes.parse(stacks[row]))?, [Some(0), Some(3)]);
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Errors include the first error of `state_at`.
    pub fn distances(
        &self,
        count: usize,
        state_at: impl Fn(usize) -> Result<P::State> + Sync,
    ) -> Result<Vec<Option<u32>>> {
        (self.batch_look_up)(count, &|row| Ok(self.translator.known_state(&state_at(row)?)))
    }

    /// Returns the shortest solution that comes first in the order of [`Puzzle::successors`], or `None`
    /// if the table lacks `state`. Where some moves cost 0, the solution has as few of them as it can
    /// before each other move.
    ///
    /// For a puzzle that [counts forwards](Puzzle::is_forward), it returns a shortest path *to*
    /// `state`, whose moves are chosen from the last to the first.
    pub fn solve(&self, state: &P::State) -> Result<Option<Vec<P::Move>>> {
        let Some(state) = self.translator.known_state(state) else { return Ok(None) };
        let origin = || self.inner.origin(&state);
        self.inner.solve(&state)?.map(|moves| self.translator.own_moves(&origin, moves)).transpose()
    }

    /// The first `limit` states at the greatest distance, in their own order.
    pub fn hardest(&self, limit: usize) -> Result<Vec<P::State>> {
        Ok(self.own_states(self.inner.hardest(limit)?))
    }

    /// Lists every state with its distance. Each state comes after the next state of its
    /// [solution](Self::solve).
    ///
    /// The listing walks the tree of solutions depth first, so it holds only a few states for each
    /// level. Where memory allows, it first finds all of the tree's edges, which is far quicker.
    ///
    /// With costs, the states come by their distances instead, and then in their own order.
    pub fn states(&self) -> impl Iterator<Item = Result<(P::State, u32)>> + '_ {
        self.inner.states().map_ok(|(state, distance)| (self.translator.own_state(state), distance))
    }

    /// Draws `per_level` different states at each distance, or all of them where there are fewer. The
    /// same seed gives the same states.
    ///
    /// The states are drawn from one beam that runs out from the goals and one that runs in from
    /// the hardest states, so the draw is varied but not uniform. If the beams find too few states, more
    /// are looked for beside those. If there are still too few, or if moves have costs, the draw takes a
    /// pass over all states.
    pub fn sample(&self, per_level: usize, seed: u64) -> Result<Vec<Vec<P::State>>> {
        let mut levels = vec![Vec::new(); self.inner.counts.len() as usize];
        for (distance, states) in self.sample_by_distance(per_level, seed)? {
            levels[distance as usize] = states;
        }
        Ok(levels)
    }

    /// Draws the same states as [`sample`](Self::sample), and gives each list with its distance.
    /// Distances without states are left out, which suits puzzles with large costs.
    pub fn sample_by_distance(
        &self,
        per_level: usize,
        seed: u64,
    ) -> Result<Vec<(u32, Vec<P::State>)>> {
        let levels = self
            .inner
            .sample(0..=self.inner.max_distance(), per_level, usize::MAX, seed)?
            .into_iter();
        Ok(levels.map(|(distance, states)| (distance, self.own_states(states))).collect())
    }

    /// Lists the *dead ends*: the states that the start reaches, but that reach no goal. Those that
    /// take the fewest moves from the start come first. The iterator borrows nothing from the table,
    /// and holds every state that it has passed.
    ///
    /// # Errors
    ///
    /// Fails unless the table is complete, has a start, and counts by distance to a goal.
    pub fn dead_ends(&self) -> Result<impl Iterator<Item = Result<P::State>> + Send + use<'p, P>> {
        let translator = self.translator.clone();
        Ok(DeadEnds::of(self.inner.clone())?.map_ok(move |state| translator.own_state(state)))
    }

    fn own_states(&self, states: Vec<State>) -> Vec<P::State> {
        states.into_iter().map(|state| self.translator.own_state(state)).collect()
    }
}

impl TableFile {
    /// Opens the table with the definition that the file carries. The table owns that puzzle.
    pub fn into_table(self) -> Result<Table<'static, Definition>> {
        let definition = self.carried_definition()?;
        self.table_for(Box::new(definition))
    }

    /// Opens the table for a puzzle behind any pointer. Its index is built again, which takes a
    /// moment for a large one.
    ///
    /// For a puzzle of pairs the file may hold all pairs. The table is then still that of the
    /// puzzle's goal.
    ///
    /// # Errors
    ///
    /// [`Error::OtherPuzzle`], or [`Error::Damaged`] if the file does not fit its own puzzle.
    pub fn table_for<'p, P: Puzzle + 'p>(
        self,
        puzzle: impl Deref<Target = P> + Send + Sync + 'p,
    ) -> Result<Table<'p, P>> {
        let Compilation { compiled, translator } = P::compile(Handle::new(puzzle));
        Ok(Table::new(self.graph_table(compiled)?, translator))
    }
}

impl<P: Puzzle> fmt::Debug for Table<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("counts", &self.inner.counts.filled())
            .field("complete", &self.inner.is_complete())
            .finish_non_exhaustive()
    }
}
