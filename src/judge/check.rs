//! Judging outputs for one input, as a contest's checker does.

use std::fmt;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::format::Answer;
use super::grader::{COPIES_OF_OUTPUT, GRADING_BYTES, Grade, Graded, first_in};
use super::input::Input;
use super::settings::Judge;
use super::verdict::Verdict;
use crate::analysis::Known;
use crate::definition::{Accept, JudgeFormat, Move};
use crate::oracle::{Case, Chooser};
use crate::search::Context;
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{counted, excerpt};
use crate::support::text::read_all;
use crate::table::Distance;

/// The largest output, and the bytes that any output may have beyond its answers.
pub(super) const MAX_OUTPUT: u64 = 256 * MIB;
const LEAST_OUTPUT: u64 = 1 << 16;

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
    chooser: Chooser,
    context: Context,
    cases: Vec<Known>,
    /// The alphabetically first solution of each case solved without a table, for `Accept::First`.
    first_solutions: FxHashMap<Case, Vec<Move>>,
    /// The most bytes of an output.
    max_output: u64,
}

/// The first thing that is wrong with an output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Objection {
    /// The kind of fault.
    pub verdict: Verdict,
    /// A message for the contestant that says which case is wrong, and why.
    pub reason: String,
    /// Whether the output has nothing but white space.
    pub is_blank: bool,
}

impl<'a> Judge<'a> {
    /// Reads and solves a contest's input, which must have nothing but cases.
    pub fn checker(&self, input: Input<'a>) -> Result<Checker<'a>> {
        if self.answer == Answer::Consistent {
            return Err(Error::input(
                "one output cannot show that a heuristic is consistent; use `verify` for that",
            ));
        }
        let name = input.name.clone();
        let mut reader = self.read(input)?;
        if let Some(&line) = reader.titles().first() {
            return Err(reader.lines.error_at(
                line,
                "this line is not a case, so a solver would not expect it; remove the line",
            ));
        }
        let context = self.context();
        // The cases are held twice while they are read, and again while they are solved.
        let case_bytes = 2 * self.case_bytes() + GRADING_BYTES;
        let fitting = (context.budget.spare() / case_bytes) as usize;
        let most = self.definition.judge_format.max_cases.unwrap_or(JudgeFormat::MAX_CASES);
        let cases = reader.next_cases(most.min(fitting) + 1)?;
        drop(reader);
        if cases.len() > fitting {
            let when = format!("after {} of {name}", counted(fitting, "case"));
            return Err(context.budget.exhausted(&when).into());
        }
        if !(1..=most).contains(&cases.len()) {
            return Err(Error::Input(format!(
                "{name}: an input must have from 1 to {}",
                counted(most, "case")
            )));
        }
        let chooser = self.chooser(&context)?;
        let mut checker = Checker {
            judge: self.clone(),
            chooser,
            context,
            cases: Vec::with_capacity(cases.len()),
            first_solutions: FxHashMap::default(),
            max_output: 0,
        };
        checker.solve(&cases, &name)?;
        // Little memory may lower the output limit, but never below the size of a right answer.
        let needed: u64 = checker.cases.iter().map(|known| self.format().output_for(known)).sum();
        let spare = checker.chooser.spare_memory().saturating_sub(cases.len() as u64 * case_bytes);
        checker.max_output = (spare / COPIES_OF_OUTPUT).max(needed + LEAST_OUTPUT).min(MAX_OUTPUT);
        Ok(checker)
    }
}

impl Checker<'_> {
    /// Finds the distance of each case. `name` is the input's name, for error messages.
    fn solve(&mut self, cases: &[Case], name: &str) -> Result<()> {
        let format = self.judge.format();
        if let Some(table) = self.chooser.whole() {
            self.context.install(|| table.prepare(cases))?;
        }
        for (place, case) in cases.iter().enumerate() {
            let is_in_table = self.chooser.whole().is_some();
            let oracle = self.chooser.find(&cases[place..])?;
            let distance = match format.locate(oracle, case)? {
                Distance::Exactly(distance) => Some(distance),
                Distance::Unsolvable | Distance::Unreached => None,
                Distance::Beyond(limit) => {
                    let case_name = format!("case {} of {name}", place + 1);
                    return Err(self.chooser.shortage(case, &case_name).map_or_else(
                        || {
                            Error::Input(format!(
                                "{case_name} is farther than the maximum distance, {limit}"
                            ))
                        },
                        Error::from,
                    ));
                }
            };
            let known = Known { case: case.clone(), distance };
            if !is_in_table && distance.is_some() && self.judge.accepted() == Accept::First {
                self.first_solutions.insert(case.clone(), first_in(oracle, &known, &self.context)?);
            }
            self.cases.push(known);
        }
        Ok(())
    }

    fn first_solution(&self, known: &Known) -> Result<Vec<Move>> {
        match self.first_solutions.get(&known.case) {
            Some(moves) => Ok(moves.clone()),
            None => first_in(
                self.chooser.table().expect("it has the other cases"),
                known,
                &self.context,
            ),
        }
    }

    /// The number of the input's cases.
    pub fn cases(&self) -> usize {
        self.cases.len()
    }

    /// The search's files in its work folder.
    pub fn checkpoints(&self) -> Checkpoints {
        self.chooser.checkpoints()
    }

    /// Judges an output, and returns `None` if it is right.
    ///
    /// An output is malformed if it cannot be read or exceeds 256 MiB. It is also malformed if it
    /// is both too large for the memory and far larger than a right output.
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
        let first_solution = |known: &Known| self.first_solution(known);
        let grades = match self.judge.grader(&first_solution).grade(&self.cases, &output)? {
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
