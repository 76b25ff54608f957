//! Answering an input optimally.

use std::io::Write;

use super::format::Format;
use super::reader::CaseReader;
use super::settings::Judge;
use crate::analysis::{Case, Lookup};
use crate::definition::Definition;
use crate::search::{Piece, write_in_order};
use crate::support::error::{AtPath, Error, OUTPUT, Result};

/// How many cases are read before any is answered, and into how many tasks they are split.
const BATCH: usize = 1 << 14;
const TASKS: usize = 64;

impl Judge<'_> {
    /// Writes the right answer to each case, a batch at a time.
    ///
    /// For Rush Hour the cases may be any boards, unless the judge has a table, or its puzzle has
    /// goals or forbidden states of the user's or counts forwards.
    pub fn solve(&self, mut cases: CaseReader<'_>, out: &mut dyn Write) -> Result<()> {
        if !std::ptr::eq(cases.definition, self.definition)
            && cases.definition.fingerprint() != self.definition.fingerprint()
        {
            return Err(Error::input("these cases were read for another puzzle"));
        }
        if cases.has_other_boards()
            && self.table.is_none()
            && self.definition.overrides().suit_any_board()
        {
            return self.solve_other_boards(cases, out);
        }
        // A mistake in a short input shows before the search.
        let context = self.context();
        let mut batch = cases.next_cases(self.batch_size(context.budget.beside(0)))?;
        let format = self.format();
        let mut lookup = self.look_ups(&context)?;
        while !batch.is_empty() {
            context.install(|| lookup.prepare(&batch))?;
            let memory = lookup.spare_memory();
            let pieces = batch
                .chunks(batch.len().div_ceil(TASKS))
                .map(|cases| Ok(Answers { format, lookup: &*lookup, cases }));
            write_in_order(pieces, memory / 4, &context, out)?;
            drop(batch);
            batch = cases.next_cases(self.batch_size(memory))?;
        }
        out.flush().at(OUTPUT)?;
        lookup.checkpoints().remove();
        Ok(())
    }

    /// A batch is held twice while it is read, and takes a small part of the memory.
    fn batch_size(&self, memory: u64) -> usize {
        ((memory / 8 / self.case_bytes()) as usize).clamp(1, BATCH)
    }
}

/// The answers to some cases.
struct Answers<'a> {
    format: Format<'a>,
    lookup: &'a dyn Lookup<Definition>,
    cases: &'a [Case],
}

impl Piece for Answers<'_> {
    fn extend(&mut self, text: &mut Vec<u8>, enough: usize) -> Result<bool> {
        let mut answer = String::new();
        while text.len() < enough
            && let Some(case) = self.cases.split_off_first()
        {
            answer.clear();
            self.format.write_answer(self.lookup, case, &mut answer)?;
            text.extend_from_slice(answer.as_bytes());
        }
        Ok(self.cases.is_empty())
    }
}
