//! Answering an input optimally.

use std::io::Write;

use super::reader::CaseReader;
use super::settings::Judge;
use super::solving::Solving;
use crate::support::error::{AtPath, Error, OUTPUT, Result};

/// The most cases that are read before any is answered.
const BATCH: usize = 1 << 14;

impl Judge<'_> {
    /// Writes the right answer to each case, a batch at a time. When reading from a pipe, it
    /// answers the cases that have arrived instead of waiting for a full batch.
    ///
    /// For Rush Hour each case may be any board, unless the judge has a table, the user has set
    /// goals or forbidden states, or the puzzle counts distances forwards.
    ///
    /// # Errors
    ///
    /// A case that is too far for the memory gets `more than N`, with the bound that was proven.
    /// The others are still answered, and then the first such case is an [`Error::Shortage`].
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
        let mut batch = Vec::new();
        cases.refill(&mut batch, self.batch_size(context.budget.spare()))?;
        let mut solving = Solving::new(self, self.definition, &context)?;
        while !batch.is_empty() {
            solving.answer(&batch, out)?;
            out.flush().at(OUTPUT)?;
            let size = self.batch_size(solving.spare_memory());
            batch.clear();
            batch.shrink_to(size);
            cases.refill(&mut batch, size)?;
        }
        solving.finish()
    }

    /// A batch is held twice while it is read, and takes a small part of the memory.
    fn batch_size(&self, memory: u64) -> usize {
        ((memory / 8 / self.case_bytes()) as usize).clamp(1, BATCH)
    }
}
