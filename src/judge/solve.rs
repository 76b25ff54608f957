//! Answering an input optimally.

use std::io::Write;

use rayon::prelude::*;

use super::format::Format;
use super::reader::CaseReader;
use super::settings::Judge;
use crate::analysis::{Case, Lookup};
use crate::definition::Definition;
use crate::engine::Monitor;
use crate::support::error::{AtPath, Error, OUTPUT, Result};

/// How many cases are read before any is answered, and how many one task answers.
const BATCH: usize = 1 << 14;
const TASK: usize = 256;

impl Judge<'_> {
    /// Writes the right answer to each case, a batch at a time.
    pub fn solve(&self, mut cases: CaseReader<'_>, out: &mut dyn Write) -> Result<()> {
        if !std::ptr::eq(cases.definition, self.definition)
            && cases.definition.fingerprint() != self.definition.fingerprint()
        {
            return Err(Error::input("these cases were read for another puzzle"));
        }
        // A mistake in a short input shows before the search.
        let mut batch = cases.next_cases(BATCH)?;
        let context = self.context();
        let format = self.format();
        let mut lookup = self.look_ups(&context)?;
        while !batch.is_empty() {
            context.check_cancelled()?;
            let texts: Vec<String> = context.install(|| {
                lookup.prepare(&batch)?;
                batch.par_chunks(TASK).map(|cases| answers(format, &*lookup, cases)).collect()
            })?;
            for text in texts {
                out.write_all(text.as_bytes()).at(OUTPUT)?;
            }
            batch = cases.next_cases(BATCH)?;
        }
        out.flush().at(OUTPUT)?;
        lookup.checkpoints().remove();
        Ok(())
    }
}

fn answers(format: Format<'_>, lookup: &dyn Lookup<Definition>, cases: &[Case]) -> Result<String> {
    let mut text = String::new();
    for case in cases {
        format.write_answer(lookup, case, &mut text)?;
    }
    Ok(text)
}
