//! The analysis of a puzzle, in the puzzle's own states and moves.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::table::Table;
use crate::analysis::{Diameter, Distribution, GraphAnalysis, Hardest, Level, Selection};
use crate::definition::{Move, State};
use crate::oracle::Case;
use crate::puzzle::{Puzzle, Translator};
use crate::storage::Checkpoints;
use crate::support::error::Result;
use crate::support::shortage::Shortage;

/// A puzzle whose instances have been counted, and can be looked up.
///
/// An analysis has the same methods whether the instances are states, pairs or boards of colours.
///
/// ```
/// use antipodes::{Definition, Search, Selection};
///
/// let lock = Definition::open("lock:wheels=3")?;
/// let analysis = Search::new().analyze(&lock)?;
/// assert_eq!(analysis.distribution().total(), 729 * 729);
///
/// let hardest = analysis.hardest(Selection::first(1))?;
/// assert_eq!(hardest[0].solution.len() as u32, analysis.distribution().max_distance());
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct Analysis<'p, P: Puzzle> {
    pub(super) inner: GraphAnalysis<'p>,
    pub(super) translator: Arc<dyn Translator<P> + 'p>,
    table: Option<Table<'p, P>>,
}

impl<'p, P: Puzzle + 'p> Analysis<'p, P> {
    pub(super) fn new(inner: GraphAnalysis<'p>, translator: Arc<dyn Translator<P> + 'p>) -> Self {
        let table = inner.table().map(|table| Table::new(table.clone(), translator.clone()));
        Self { inner, translator, table }
    }

    /// The puzzle that was analyzed.
    pub fn puzzle(&self) -> &P {
        self.translator.puzzle()
    }

    /// How many instances there are at each distance.
    pub fn distribution(&self) -> &Distribution {
        &self.inner.distribution
    }

    /// The table, unless the instances are pairs, they were counted by a census, or the table was not
    /// [kept](crate::Search::keep_table). It has every state, even if [`only`](crate::Overrides::only) some are counted.
    pub fn table(&self) -> Option<&Table<'p, P>> {
        self.table.as_ref()
    }

    /// Why memory ended the search early, if it did.
    pub fn shortage(&self) -> Option<&Shortage> {
        self.table()?.shortage()
    }

    /// The job's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.inner.checkpoints()
    }

    /// Returns the fewest moves that solve an instance, or `None` if the search found no solution.
    /// After a search that stopped early, [`Table::locate`] tells why.
    ///
    /// # Errors
    ///
    /// Fails if the table was not [kept](crate::Search::keep_table), as do [`solve`](Self::solve) and
    /// [`diameter`](Self::diameter). A [`Pathfinder`](crate::Pathfinder) needs no table.
    pub fn distance(&self, case: &Case<P::State>) -> Result<Option<u32>> {
        self.known_case(case).map_or(Ok(None), |case| self.inner.oracle()?.distance(&case))
    }

    /// Returns the shortest solution that comes first in the order of the moves.
    pub fn solve(&self, case: &Case<P::State>) -> Result<Option<Vec<P::Move>>> {
        let Some(case) = self.known_case(case) else { return Ok(None) };
        self.inner.oracle()?.solve(&case)?.map(|moves| self.own_moves(&case, moves)).transpose()
    }

    /// Lists the selected instances at the greatest distance.
    pub fn hardest(&self, selection: Selection) -> Result<Vec<Hardest<P::State, P::Move>>> {
        let mut listed = Vec::new();
        self.each_hardest(selection, |hardest| {
            listed.push(hardest);
            Ok(())
        })?;
        Ok(listed)
    }

    /// Visits the instances that [`hardest`](Self::hardest) lists, and holds only a few at a time.
    pub fn each_hardest(
        &self,
        selection: Selection,
        mut visit: impl FnMut(Hardest<P::State, P::Move>) -> Result<()>,
    ) -> Result<()> {
        self.inner.each_hardest(selection, &mut |hardest| visit(self.own_hardest(hardest)?))
    }

    /// For all boards of a game, lists the hardest position of each of the `limit` hardest components.
    /// The list is empty for any other puzzle.
    ///
    /// ```
    /// use antipodes::{Definition, Search};
    ///
    /// let game = Definition::open("rush-hour:all,size=4")?;
    /// let levels = Search::new().analyze(&game)?.levels(4)?;
    /// assert_eq!(Vec::from_iter(levels.iter().map(|level| level.distance)), [7, 7, 7, 6]);
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    pub fn levels(&self, limit: usize) -> Result<Vec<Level<P::State, P::Move>>> {
        let levels = self.inner.levels(limit)?.into_iter().flatten();
        let own = levels.map(|level| {
            let moves = self.own_moves(&Case::new(level.state.clone()), level.solution.clone())?;
            Ok(level.with(self.translator.own_state(level.state.clone()), moves))
        });
        own.collect()
    }

    /// Finds every state's eccentricity, or else bounds if that would take longer than
    /// `time_limit`. This consumes the analysis, since the searches need the table's memory.
    ///
    /// # Errors
    ///
    /// Errors include the analysis's [`shortage`](Self::shortage), if it has one.
    pub fn diameter(self, time_limit: Duration) -> Result<Diameter<P::State>> {
        drop(self.table);
        let found = self.inner.diameter(time_limit)?;
        Ok(found.map(|state| self.translator.own_state(state.clone())))
    }

    fn known_case(&self, case: &Case<P::State>) -> Option<Case> {
        let target = case.target.as_ref().map(|target| self.translator.graph_state(target));
        Some(Case { start: self.translator.known_state(&case.start)?, target })
    }

    fn own_moves(&self, case: &Case, moves: Vec<Move>) -> Result<Vec<P::Move>> {
        self.translator.own_moves(&|| self.inner.origin(&case.start), moves)
    }

    pub(super) fn own_hardest(
        &self,
        hardest: Hardest<State, Move>,
    ) -> Result<Hardest<P::State, P::Move>> {
        let Hardest { case, solution, class_size, solution_count } = hardest;
        Ok(Hardest {
            solution: self.own_moves(&case, solution)?,
            case: case.map(|state| self.translator.own_state(state.clone())),
            class_size,
            solution_count,
        })
    }
}

impl<P: Puzzle> fmt::Debug for Analysis<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let distribution = &self.inner.distribution;
        f.debug_struct("Analysis").field("distribution", distribution).finish_non_exhaustive()
    }
}
