//! Judging outputs for one input, as a contest's checker does.

use std::fmt;
use std::path::Path;

use super::grader::{COPIES_OF_OUTPUT, GRADING_BYTES, Grade, Graded};
use super::input::Input;
use super::settings::Judge;
use super::verdict::Verdict;
use crate::analysis::{Known, Lookup};
use crate::definition::Definition;
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{counted, excerpt};
use crate::support::shortage::Shortage;
use crate::support::text::read_all;

/// The largest output, what any may have beside its answers, and the most cases of an input.
const MAX_OUTPUT: u64 = 256 * MIB;
const LEAST_OUTPUT: u64 = 1 << 16;
const MAX_CASES: usize = 5_000_000;

/// An input whose right answers are known, from [`Judge::checker`].
///
/// ```
/// use antipodes::{Definition, Input, Judge, Search, Verdict};
///
/// let pancakes = Definition::open("pancake:3")?;
/// let judge = Judge::new(&pancakes, &Search::new());
/// let checker = judge.checker(Input::stream("input", "2 1 3".as_bytes()))?;
/// assert_eq!(checker.check(Input::stream("output", "F2".as_bytes()))?, None);
///
/// let objection = checker.check(Input::stream("output", "F2 F3 F3".as_bytes()))?;
/// assert_eq!(objection.map(|objection| objection.verdict), Some(Verdict::NotShortest));
/// # Ok::<(), antipodes::Error>(())
/// ```
pub struct Checker<'a> {
    judge: Judge<'a>,
    lookup: Box<dyn Lookup<Definition>>,
    cases: Vec<Known>,
    /// The most bytes of an output.
    max_output: u64,
}

/// The first thing that is wrong with an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objection {
    /// What kind of thing.
    pub verdict: Verdict,
    /// Which case, and why, for the contestant.
    pub reason: String,
    /// Whether the output has nothing but white space.
    pub is_blank: bool,
}

impl<'a> Judge<'a> {
    /// Reads and solves a contest's input, which must have nothing but cases.
    pub fn checker(&self, input: Input<'a>) -> Result<Checker<'a>> {
        let name = input.name.clone();
        let mut reader = self.read(input)?;
        if let Some(&line) = reader.titles().first() {
            reader.fail(line, "this line is no case, and a solver would not expect it")?;
        }
        let context = self.context();
        // The cases are held twice while they are read, and again while they are solved.
        let case_bytes = 2 * self.case_bytes() + GRADING_BYTES;
        let fitting = (context.budget.beside(0) / case_bytes) as usize;
        let cases = reader.next_cases(MAX_CASES.min(fitting) + 1)?;
        drop(reader);
        if cases.len() > fitting {
            let when = format!("after {} of {name}", counted(fitting, "case"));
            return Err(Shortage::out_of_memory(context.budget.limit, &when).into());
        }
        if !(1..=MAX_CASES).contains(&cases.len()) {
            return Err(Error::Input(format!(
                "{name}: an input must have from 1 to {}",
                counted(MAX_CASES, "case")
            )));
        }
        let mut lookup = self.look_ups(&context)?;
        let cases: Vec<Known> = context.install(|| {
            lookup.prepare(&cases)?;
            cases
                .into_iter()
                .map(|case| Ok(Known { distance: lookup.distance(&case)?, case }))
                .collect()
        })?;
        // Memory may be short of the limit on outputs, but never of a right answer.
        let grader = self.grader(&*lookup);
        let needed: u64 = cases.iter().map(|known| grader.output_for(known)).sum();
        let spare = lookup.spare_memory().saturating_sub(cases.len() as u64 * case_bytes);
        let max_output = (spare / COPIES_OF_OUTPUT).max(needed + LEAST_OUTPUT).min(MAX_OUTPUT);
        Ok(Checker { judge: self.clone(), lookup, cases, max_output })
    }
}

impl Checker<'_> {
    /// The number of the input's cases.
    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    /// The search's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.lookup.checkpoints()
    }

    /// Judges an output. One that cannot be read, or passes 256 MiB, is malformed. So is
    /// one that is too large for the memory, and far larger than a right one.
    pub fn check(&self, output: Input<'_>) -> Result<Option<Objection>> {
        let output = match read_all(Path::new(&output.name), output.stream, self.max_output) {
            Ok(output) => output,
            Err(error) => {
                return Ok(Some(Objection {
                    verdict: Verdict::Malformed,
                    reason: error.to_string(),
                    is_blank: false,
                }));
            }
        };
        let is_blank = output.trim_ascii().is_empty();
        let grades = match self.judge.grader(&*self.lookup).grade(&self.cases, &output)? {
            Graded::Cases(grades) => grades,
            Graded::Failed(fault) => {
                return Ok(Some(Objection {
                    verdict: fault.verdict,
                    reason: fault.reason,
                    is_blank,
                }));
            }
        };
        for ((number, known), grade) in (1..).zip(&self.cases).zip(grades) {
            if let Grade::Wrong(fault) = grade {
                let instance = excerpt(&known.case.text(self.judge.definition), 200);
                let reason =
                    format!("case {number} ({instance}): {}: {}", fault.verdict, fault.reason);
                return Ok(Some(Objection { verdict: fault.verdict, reason, is_blank }));
            }
        }
        Ok(None)
    }
}

impl fmt::Debug for Checker<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("cases", &self.cases()).finish_non_exhaustive()
    }
}
