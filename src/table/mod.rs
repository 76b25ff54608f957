//! Distance tables: look up, descend to a solution, list and sample states, save and open.

mod file;
mod listing;
mod pages;
mod saved;

use std::fmt;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use file::TableFile;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::definition::{Definition, Puzzle, Structure};
use crate::search::{Outcome, Plan, Search};
use crate::support::error::{Error, Result};

/// The distance of every state that can reach a goal. [`Search::run`] makes one.
///
/// Look-ups return a [`Result`] because a table may be on disk.
pub struct Table<'p, P: Puzzle> {
    puzzle: Box<dyn Deref<Target = P> + Send + Sync + 'p>,
    goals: FxHashSet<P::State>,
    outcome: Outcome<'p, P::State>,
    complete: bool,
    /// The file that it was opened from.
    path: Option<PathBuf>,
}

/// A state on which a solver is wrong: one of the nearest to a goal.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch<S> {
    /// The state.
    pub state: S,
    /// Its distance.
    pub expected: u32,
    /// What the solver said.
    pub got: Option<u32>,
}

impl Search {
    /// Searches backwards from the puzzle's goals, a level at a time.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if the search does not fit its memory, [`Error::Input`] if the engine
    /// asked for cannot take the puzzle, and others from the work folder.
    pub fn run<'p, P: Puzzle>(&self, puzzle: &'p P) -> Result<Table<'p, P>> {
        let work = || {
            let mut table = Table::new(puzzle, self.explore(puzzle)?, self)?;
            table.take_shortage().map_or(Ok(()), Err)?;
            table.discard_work();
            Ok(table)
        };
        let Some(threads) = self.threads else { return work() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool
            .map_err(|error| Error::TooLarge(format!("cannot start {threads} threads: {error}")))?;
        pool.install(work)
    }

    /// Follows a plan. The table keeps its puzzle, its work files and any shortage of memory.
    pub(crate) fn tabulate(
        &self,
        definition: Arc<Definition>,
        plan: Plan,
    ) -> Result<Table<'static, Definition>> {
        let outcome = self.follow(plan, Structure::of(&definition))?;
        Table::new(definition, outcome, self)
    }

    /// A whole table that keeps its puzzle.
    pub(crate) fn whole_table(
        &self,
        definition: Arc<Definition>,
    ) -> Result<Table<'static, Definition>> {
        let plan = Plan::new(&definition, self)?;
        let mut table = self.tabulate(definition, plan)?;
        table.take_shortage().map_or(Ok(table), Err)
    }
}

impl<'p, P: Puzzle> Table<'p, P> {
    fn new(
        puzzle: impl Deref<Target = P> + Send + Sync + 'p,
        outcome: Outcome<'p, P::State>,
        search: &Search,
    ) -> Result<Self> {
        let goals = puzzle.goals().into_iter().collect();
        let complete = outcome.shortage.is_none();
        let mut table = Self { puzzle: Box::new(puzzle), goals, outcome, complete, path: None };
        if complete && search.max_distance == Some(table.max_distance()) && search.is_root() {
            table.complete = !table.has_next_level()?;
        }
        Ok(table)
    }

    fn has_next_level(&self) -> Result<bool> {
        let levels = &self.outcome.levels;
        let open = (0..levels.parts()).into_par_iter().find_map_any(|part| {
            let mut found = None;
            let listed = levels.last_level(part, &mut |state| {
                if found.is_none() {
                    let marks = self
                        .puzzle
                        .predecessors(&state)
                        .into_iter()
                        .map(|before| levels.mark(&before));
                    found = marks
                        .filter_map(|mark| {
                            mark.map(|mark| mark.is_none().then_some(())).transpose()
                        })
                        .next();
                }
            });
            listed.err().map(Err).or(found)
        });
        open.transpose().map(|open| open.is_some())
    }

    /// The number of states at each distance, from 0.
    pub fn counts(&self) -> &[u64] {
        &self.outcome.counts
    }

    /// The greatest distance: the puzzle's God's number, if the table is complete.
    pub fn max_distance(&self) -> u32 {
        self.counts().len() as u32 - 1
    }

    /// False if [`Search::max_distance`] left farther states out.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The fewest moves from `state` to a goal, or `None` if it is not in the table.
    pub fn distance(&self, state: &P::State) -> Result<Option<u32>> {
        if self.outcome.levels.has_whole_distances() {
            return self.outcome.levels.mark(state);
        }
        Ok(self.solve(state)?.map(|moves| moves.len() as u32))
    }

    /// The shortest solution that comes first in the order of [`Puzzle::successors`], or `None`
    /// if `state` is not in the table.
    pub fn solve(&self, state: &P::State) -> Result<Option<Vec<P::Move>>> {
        let Some(mut mark) = self.outcome.levels.mark(state)? else { return Ok(None) };
        let (mut state, mut moves) = (state.clone(), Vec::new());
        while mark != 0 || !self.goals.contains(&state) {
            // A remainder of 0 is one above a remainder of 2.
            mark = mark.checked_sub(1).unwrap_or(2);
            let step = self
                .steps_to(&state, mark)
                .next()
                .filter(|_| moves.len() < self.max_distance() as usize);
            let (played, next) = step.ok_or_else(|| self.no_way_down(&state))??;
            moves.push(played);
            state = next;
        }
        Ok(Some(moves))
    }

    /// The moves from `state` to those of its successors that are at `distance`, which must be
    /// one less than its own.
    pub(crate) fn steps_to(
        &self,
        state: &P::State,
        distance: u32,
    ) -> impl Iterator<Item = Result<(P::Move, P::State)>> + '_ {
        let keep = move |step: (P::Move, P::State)| {
            self.is_at(&step.1, distance).map(|at| at.then_some(step)).transpose()
        };
        self.puzzle.successors(state).into_iter().filter_map(keep)
    }

    /// Whether a state that is within one of `distance` is at it.
    fn is_at(&self, state: &P::State, distance: u32) -> Result<bool> {
        let levels = &self.outcome.levels;
        Ok(levels.mark(state)?
            == Some(if levels.has_whole_distances() { distance } else { distance % 3 }))
    }

    fn no_way_down(&self, state: &P::State) -> Error {
        match &self.path {
            Some(path) => {
                Error::damaged(path, "the table is damaged: its distances lead to no goal")
            }
            None => Error::Input(format!(
                "no successor of {state:?} is nearer a goal, so `predecessors` and `successors` \
                 disagree"
            )),
        }
    }

    /// Checks a solver on every state, and returns the simplest one that it gets wrong.
    ///
    /// For a table too large for that, compare the solver with a [`sample`](Self::sample).
    pub fn verify(
        &self,
        mut solver: impl FnMut(&P::State) -> Option<u32>,
    ) -> Result<Option<Mismatch<P::State>>> {
        let mut simplest: Option<Mismatch<P::State>> = None;
        for entry in self.states() {
            let (state, expected) = entry?;
            if simplest
                .as_ref()
                .is_none_or(|known| (expected, &state) < (known.expected, &known.state))
            {
                let got = solver(&state);
                if got != Some(expected) {
                    simplest = Some(Mismatch { state, expected, got });
                }
            }
        }
        Ok(simplest)
    }

    pub(crate) fn puzzle(&self) -> &P {
        &self.puzzle
    }

    /// Why memory cut the search short, if it did.
    pub(crate) fn take_shortage(&mut self) -> Option<Error> {
        self.outcome.shortage.take()
    }

    /// The job is done: its checkpoints go when the table does.
    pub(crate) fn discard_work(&self) {
        self.outcome.journal.iter().for_each(|journal| journal.discard());
    }
}

impl<P: Puzzle> fmt::Debug for Table<'_, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table")
            .field("counts", &self.counts())
            .field("complete", &self.complete)
            .finish_non_exhaustive()
    }
}
