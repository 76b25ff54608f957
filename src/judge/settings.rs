//! What all of a judge's jobs share.

use std::path::PathBuf;

use super::format::{Answer, Format};
use super::grader::{FirstSolution, Grader};
use crate::analysis::{Distances, Source, source_of_cases, source_of_samples};
use crate::definition::{Accept, Definition, state_bytes};
use crate::oracle::Chooser;
use crate::search::{Context, Search};
use crate::support::error::Result;

/// Solves, makes and judges a puzzle's instances, in its contest's format.
///
/// A judge holds only settings. To make cases, it searches the whole puzzle, unless it is given a
/// [`table`](Self::table) or a [`max_distance`](Self::max_distance). If the puzzle is too large for
/// that, it makes random walks. To answer cases, it uses bidirectional search or IDA* where one of
/// those is cheaper than a search of the whole puzzle.
///
/// ```
/// use antipodes::{Definition, Input, Judge, Search};
///
/// let lock = Definition::open("lock")?;
/// let judge = Judge::new(&lock, &Search::new());
/// let cases = judge.read(Input::stream("the sample", "1\n1234 2144\n".as_bytes()))?;
/// let mut output = Vec::new();
/// judge.solve(cases, &mut output)?;
/// assert_eq!(output, b"2\n");
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Judge<'a> {
    pub(super) definition: &'a Definition,
    search: Search,
    pub(super) table: Option<PathBuf>,
    pub(super) answer: Answer,
    /// Which solutions to accept, in place of the contest's own choice.
    accept: Option<Accept>,
    pub(super) max_distance: Option<u32>,
    pub(super) all_solutions: bool,
    pub(super) scrambles: bool,
}

impl<'a> Judge<'a> {
    /// A judge that asks for what the puzzle's contest does.
    pub fn new(definition: &'a Definition, search: &Search) -> Self {
        Self {
            definition,
            search: search.clone(),
            table: None,
            answer: Answer::Judge,
            accept: None,
            max_distance: None,
            all_solutions: false,
            scrambles: false,
        }
    }

    /// Takes distances from this saved table of the puzzle's
    /// [`table_puzzle`](Definition::table_puzzle).
    pub fn table(self, path: impl Into<PathBuf>) -> Self {
        Self { table: Some(path.into()), ..self }
    }

    /// Asks for this answer to each case.
    pub fn answer(self, answer: Answer) -> Self {
        Self { answer, ..self }
    }

    /// Sets which solutions are accepted, whatever the contest says. An answer that has no moves
    /// must still be the distance.
    pub fn accept(self, accept: Accept) -> Self {
        Self { accept: Some(accept), ..self }
    }

    /// Works only with instances up to this distance, so that a puzzle need not be searched whole.
    /// A farther case is answered with `more than N`, and is an error in a checker's input.
    pub fn max_distance(self, distance: u32) -> Self {
        Self { max_distance: Some(distance), ..self }
    }

    /// Whether to [`solve`](Self::solve) a case with every shortest solution: a line each in
    /// alphabetical order, and then an empty line.
    pub fn all_solutions(self, all_solutions: bool) -> Self {
        Self { all_solutions, ..self }
    }

    /// Whether each line of an input is a sequence of moves, which is [played](Definition::scrambled)
    /// to make the case. A generated sequence is not a shortest one, and so gives no solution away.
    pub fn scrambles(self, scrambles: bool) -> Self {
        Self { scrambles, ..self }
    }

    pub(super) fn context(&self) -> Context {
        let mut context = Context::new(&self.search);
        context.options.max_distance = self.max_distance;
        context
    }

    pub(super) fn chooser(&self, context: &Context) -> Result<Chooser> {
        Chooser::new(self.definition, context, self.table.as_deref())
    }

    /// Makes a source that can list all instances, and the context to go on with.
    pub(super) fn source_of_all(&self) -> Result<(Box<dyn Source>, Context)> {
        let context = self.context();
        Ok((source_of_cases(self.definition, &context, self.table.as_deref())?, context))
    }

    /// Makes a source of samples at these distances, and the context to go on with.
    pub(super) fn source_of(&self, distances: Distances) -> Result<(Box<dyn Source>, Context)> {
        let mut context = self.context();
        let (_, farthest) = distances.ends(u32::MAX);
        let file = self.table.as_deref();
        Ok((source_of_samples(self.definition, &mut context, file, farthest)?, context))
    }

    /// An upper bound on the memory of one case.
    pub(super) fn case_bytes(&self) -> u64 {
        2 * state_bytes(self.definition.notation.cells())
    }

    pub(super) fn format(&self) -> Format<'a> {
        self.format_of(self.definition)
    }

    /// The judge's format for a `definition`, which is its own or another board of the same kind.
    pub(super) fn format_of<'d>(&self, definition: &'d Definition) -> Format<'d> {
        let mut format = Format::new(definition, self.answer, self.max_distance);
        format.orders_forwards |= self.accepted() == Accept::First;
        format
    }

    pub(super) fn grader<'g>(&'g self, first_solution: FirstSolution<'g>) -> Grader<'g> {
        Grader { first_solution, format: self.format(), accept: self.accepted() }
    }

    pub(super) fn accepted(&self) -> Accept {
        match self.accept {
            Some(accept) => accept,
            None if self.answer == Answer::Judge => self.definition.judge_format.accept,
            None => Accept::Shortest,
        }
    }
}
