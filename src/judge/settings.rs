//! What all of a judge's jobs share.

use std::path::PathBuf;

use super::format::{Answer, Format};
use super::grader::Grader;
use crate::analysis::{Lookup, Source, look_ups, source};
use crate::definition::{Definition, state_bytes};
use crate::search::{Context, Search};
use crate::support::error::Result;

/// Solves, makes and judges a puzzle's instances, in its contest's format.
///
/// It is settings alone. Each job searches the whole puzzle, unless it is given a
/// [`table`](Self::table).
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
    strict: bool,
}

impl<'a> Judge<'a> {
    /// A judge that asks for what the puzzle's contest does.
    pub fn new(definition: &'a Definition, search: &Search) -> Self {
        Self {
            definition,
            search: search.clone(),
            table: None,
            answer: Answer::Judge,
            strict: false,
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

    /// Whether only the alphabetically first shortest solution is right, whatever the contest says.
    pub fn strict(self, strict: bool) -> Self {
        Self { strict, ..self }
    }

    pub(super) fn context(&self) -> Context {
        Context::new(&self.search)
    }

    pub(super) fn look_ups(&self, context: &Context) -> Result<Box<dyn Lookup<Definition>>> {
        look_ups(self.definition, context, self.table.as_deref())
    }

    pub(super) fn source(&self, context: &Context) -> Result<Box<dyn Source>> {
        source(self.definition, context, self.table.as_deref())
    }

    /// At most the memory of one case.
    pub(super) fn case_bytes(&self) -> u64 {
        2 * state_bytes(self.definition.notation.cells())
    }

    pub(super) fn format(&self) -> Format<'a> {
        Format::new(self.definition, self.answer)
    }

    pub(super) fn grader<'g>(&'g self, lookup: &'g dyn Lookup<Definition>) -> Grader<'g> {
        let format = self.format();
        Grader { lookup, format, wants_first: self.strict || format.wants_first() }
    }
}
