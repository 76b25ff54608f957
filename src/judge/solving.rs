//! Writing the answers to some cases of one puzzle.

use std::io::Write;

use super::format::{Format, Numbered};
use super::settings::Judge;
use crate::definition::Definition;
use crate::oracle::{Case, Chooser, Oracle, Solutions};
use crate::search::{Context, Piece, write_in_order};
use crate::support::error::{AtPath, Error, OUTPUT, Result};
use crate::support::shortage::Shortage;
use crate::table::Distance;

/// Into how many tasks the cases that a table answers are split.
const TASKS: usize = 64;

/// The state kept while the cases of one input are answered.
pub(super) struct Solving<'a> {
    all_solutions: bool,
    format: Format<'a>,
    chooser: Chooser,
    context: &'a Context,
    /// The number of the input's cases that come before the next case to answer.
    pub(super) answered: usize,
    /// The shortage that first left a case with only a bound on its distance.
    shortage: Option<Shortage>,
}

impl<'a> Solving<'a> {
    /// Prepares to answer cases of `definition`: the judge's own, or another board of its kind.
    pub(super) fn new(
        judge: &Judge<'_>,
        definition: &'a Definition,
        context: &'a Context,
    ) -> Result<Self> {
        Ok(Self {
            all_solutions: judge.all_solutions,
            format: judge.format_of(definition),
            chooser: Chooser::new(definition, context, judge.table.as_deref())?,
            context,
            answered: 0,
            shortage: None,
        })
    }

    pub(super) fn spare_memory(&self) -> u64 {
        self.chooser.spare_memory()
    }

    /// Removes the checkpoints. Fails if a lack of memory left some case with only a bound.
    pub(super) fn finish(self) -> Result<()> {
        self.chooser.checkpoints().remove();
        self.shortage.map_or(Ok(()), |shortage| Err(shortage.into()))
    }

    /// Answers cases one at a time until there is a whole table, and then the rest in parallel.
    pub(super) fn answer(&mut self, mut cases: &[Case], out: &mut dyn Write) -> Result<()> {
        if let Some(table) = self.chooser.whole() {
            self.context.install(|| table.prepare(cases))?;
        }
        while !cases.is_empty() && (self.all_solutions || self.chooser.whole().is_none()) {
            self.answer_first(cases, out)?;
            cases = &cases[1..];
        }
        let Some(oracle) = self.chooser.table() else { return Ok(()) };
        let Self { format, context, answered, .. } = *self;
        let each = cases.len().div_ceil(TASKS).max(1);
        let pieces = (answered..).step_by(each).zip(cases.chunks(each));
        let pieces = pieces
            .map(|(answered, cases)| Ok(Answers { format, oracle, context, cases, answered }));
        write_in_order(pieces, oracle.spare_memory() / 4, context, out)?;
        self.answered += cases.len();
        Ok(())
    }

    /// Answers the first of these cases.
    pub(super) fn answer_first(&mut self, cases: &[Case], out: &mut dyn Write) -> Result<()> {
        let case = &cases[0];
        self.answered += 1;
        let name = format!("case {}", self.answered);
        let oracle = self.chooser.find(cases)?;
        if self.all_solutions {
            write_all_solutions(self.format, oracle, case, self.context, out).map_err(|error| {
                match error {
                    Error::Input(cause) => Error::Input(format!("{name}: {cause}")),
                    other => other,
                }
            })?;
        } else {
            let mut answer = Vec::new();
            let numbered = Numbered { case, number: self.answered };
            self.format.write_answer(oracle, numbered, self.context, &mut answer)?;
            out.write_all(&answer).at(OUTPUT)?;
        }
        if self.shortage.is_none() {
            self.shortage = self.chooser.shortage(case, &name);
        }
        // Flush now, because the next case may take long.
        if self.all_solutions || self.chooser.whole().is_none() {
            out.flush().at(OUTPUT)?;
        }
        Ok(())
    }
}

fn write_all_solutions(
    format: Format<'_>,
    oracle: &dyn Oracle,
    case: &Case,
    context: &Context,
    out: &mut dyn Write,
) -> Result<()> {
    match format.locate(oracle, case)? {
        Distance::Exactly(distance) => {
            let ways = Solutions { oracle, case, distance, context };
            ways.each(&mut |moves| writeln!(out, "{}", format.moves(moves)).at(OUTPUT))?;
        }
        other => writeln!(out, "{}", format.distance_text(other)).at(OUTPUT)?,
    }
    writeln!(out).at(OUTPUT)
}

/// The answers to some cases.
struct Answers<'a> {
    format: Format<'a>,
    oracle: &'a dyn Oracle,
    context: &'a Context,
    cases: &'a [Case],
    /// The number of the input's cases that come before `cases`.
    answered: usize,
}

impl Piece for Answers<'_> {
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool> {
        while text.len() < enough
            && let Some(case) = self.cases.split_off_first()
        {
            self.answered += 1;
            let numbered = Numbered { case, number: self.answered };
            self.format.write_answer(self.oracle, numbered, self.context, text)?;
        }
        Ok(self.cases.is_empty())
    }
}
