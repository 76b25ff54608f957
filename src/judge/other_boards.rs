//! Solving an input in which each case may be a puzzle of its own, as Rush Hour's boards are.

use std::io::Write;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::reader::CaseReader;
use super::settings::Judge;
use super::solving::Solving;
use crate::definition::Definition;
use crate::oracle::Case;
use crate::search::Context;
use crate::support::error::{AtPath, ErrorKind, OUTPUT, Result};

/// How many boards are read before any is answered, and the memory to allow for each.
const BATCH: usize = 1 << 12;
const BOARD_BYTES: u64 = 1 << 17;

/// The cases that have the same pieces on the same board, each with its place in the input.
struct Group {
    definition: Definition,
    cases: Vec<Case>,
    places: Vec<usize>,
}

impl Judge<'_> {
    pub(super) fn solve_other_boards(
        &self,
        mut cases: CaseReader<'_>,
        out: &mut dyn Write,
    ) -> Result<()> {
        let mut context = self.context().helper().silent();
        context.options.max_distance = self.max_distance;
        let batch = ((context.budget.spare() / 4 / BOARD_BYTES) as usize).clamp(1, BATCH);
        let mut answered = 0;
        // One board may have more solutions than any memory holds, so each is written at once.
        while self.all_solutions
            && let Some(definition) = cases.next_puzzle()?
        {
            let mut solving = Solving::new(self, &definition, &context)?;
            solving.answered = answered;
            solving.answer_first(&[case_of(&definition)], out)?;
            solving.finish()?;
            answered += 1;
        }
        loop {
            let groups = groups(&mut cases, batch, answered)?;
            let mut answers = vec![Vec::new(); groups.iter().map(|group| group.cases.len()).sum()];
            if answers.is_empty() {
                return Ok(());
            }
            let mut shared = context.clone();
            shared.budget = context.budget.share(context.budget.threads);
            let results: Vec<_> = context.install(|| {
                Ok(groups
                    .par_iter()
                    .with_max_len(1)
                    .map(|group| self.answers(group, &shared))
                    .collect())
            })?;
            for (group, own) in groups.iter().zip(results) {
                // A large board is searched again, with all of the memory.
                let own = match own {
                    Err(error) if error.kind() == ErrorKind::TooLarge => {
                        self.answers(group, &context)?
                    }
                    own => own?,
                };
                for (&place, answer) in group.places.iter().zip(own) {
                    answers[place - answered] = answer;
                }
            }
            out.write_all(&answers.concat()).at(OUTPUT)?;
            out.flush().at(OUTPUT)?;
            answered += answers.len();
        }
    }

    fn answers(
        &self,
        Group { definition, cases, places }: &Group,
        context: &Context,
    ) -> Result<Vec<Vec<u8>>> {
        let mut solving = Solving::new(self, definition, context)?;
        let mut answers = vec![Vec::new(); cases.len()];
        for (place, answer) in answers.iter_mut().enumerate() {
            solving.answered = places[place];
            solving.answer_first(&cases[place..], answer)?;
        }
        solving.finish()?;
        Ok(answers)
    }
}

fn case_of(board: &Definition) -> Case {
    Case::new(board.start_state().expect("a board is read as its start").clone())
}

/// Reads cases into at most `most` groups. `answered` is the number of earlier cases.
fn groups(cases: &mut CaseReader<'_>, most: usize, answered: usize) -> Result<Vec<Group>> {
    let mut groups: IndexMap<String, Group> = IndexMap::new();
    let mut place = answered;
    while groups.len() < most
        && place < answered + BATCH
        && (groups.is_empty() || cases.has_more()?)
        && let Some(definition) = cases.next_puzzle()?
    {
        let case = case_of(&definition);
        let group = groups.entry(definition.board_identity()).or_insert_with(|| Group {
            definition,
            cases: Vec::new(),
            places: Vec::new(),
        });
        group.cases.push(case);
        group.places.push(place);
        place += 1;
    }
    Ok(groups.into_values().collect())
}
