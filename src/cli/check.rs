//! `check`

use std::path::PathBuf;

use clap::Args;

use super::options::{PuzzleOptions, TableOption};
use super::output::message;
use crate::judge::{Answer, CaseReader, Format, Grader, Known, Verdict};
use crate::support::error::{AtPath, Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{counted, excerpt};
use crate::support::text::{Lines, error_at, read_all, read_file};

pub(super) const JURY_ERROR: u8 = 3;
/// The largest output, and the most cases of an input.
const MAX_OUTPUT: u64 = 256 * MIB;
const MAX_CASES: usize = 5_000_000;

/// Judge one output, as a testlib checker or a Kattis output validator
#[derive(Args)]
#[command(
    override_usage = "antipodes check [OPTIONS] <PUZZLE> <INPUT> <OUTPUT> [ANSWER] [REPORT]\n       \
                      antipodes check [OPTIONS] <PUZZLE> --kattis <INPUT> <ANSWER> <FEEDBACK_DIR>",
    after_help = "Exit codes: 0 accepted, 1 wrong answer, 2 presentation error, 3 the jury's input or answer is wrong.
With --kattis the output comes on standard input; 42 accepts and 43 rejects.

Example:
  antipodes check rotation-game 01.in contestant.out 01.ans"
)]
pub(super) struct Check {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// The input, the contestant's output and the jury's answer; for --kattis, as in the usage
    #[arg(value_name = "FILE", num_args = 2.., required = true)]
    files: Vec<PathBuf>,

    /// Follow the protocol of a Kattis output validator
    #[arg(long)]
    kattis: bool,

    /// Accept only the alphabetically first shortest solution
    #[arg(long)]
    strict: bool,

    /// What the output holds for each case
    #[arg(long, default_value = "judge", ignore_case = true)]
    answer: Answer,

    #[command(flatten)]
    table: TableOption,

    #[command(flatten)]
    options: PuzzleOptions,
}

/// The first thing wrong with an output.
type Objection = Option<(Verdict, String)>;

impl Check {
    pub(super) fn run(&self) -> u8 {
        let (code, text) =
            self.judge().unwrap_or_else(|error| (JURY_ERROR, format!("FAIL {error}")));
        message(text);
        code
    }

    fn judge(&self) -> Result<(u8, String)> {
        // Kattis may add flags of the problem's own, which mean nothing here.
        let (input, output, answer, report) = match (&self.files[..], self.kattis) {
            ([input, answer, feedback, ..], true) => {
                (input, None, Some(answer), Some(feedback.join("judgemessage.txt")))
            }
            ([input, output, rest @ ..], false) if rest.len() <= 2 => {
                (input, Some(output), rest.first(), rest.get(1).cloned())
            }
            _ => return Err(Error::input("wrong number of files; see `antipodes check --help`")),
        };
        let (definition, search) = self.options.start(&self.puzzle, true)?;
        let mut reader = CaseReader::new(&definition, Lines::open(input)?);
        let cases = reader.read(MAX_CASES + 1)?;
        if let Some(&line) = reader.titles.first() {
            return Err(error_at(
                &input.display().to_string(),
                line,
                "",
                "this line is no case, and a solver would not expect it",
            ));
        } else if !(1..=MAX_CASES).contains(&cases.len()) {
            return Err(Error::Input(format!(
                "{}: an input must have from 1 to {}",
                input.display(),
                counted(MAX_CASES, "case")
            )));
        }
        let oracle = self.table.oracle(&definition, &search)?;
        let cases: Vec<Known> = cases
            .into_iter()
            .map(|case| oracle.distance(&case).map(|distance| (case, distance)))
            .collect::<Result<_>>()?;
        let grader = Grader {
            oracle: &*oracle,
            format: Format::new(&definition, self.answer),
            strict: self.strict,
        };

        if let Some(path) = answer {
            let text = read_file(path, MAX_OUTPUT)?;
            // Kattis always passes an answer file, which a problem with a validator may leave
            // empty.
            if let Some((_, reason)) = objection(&grader, &cases, &text)?
                .filter(|_| !self.kattis || !text.trim_ascii().is_empty())
            {
                return Err(Error::Input(format!(
                    "{}: the jury's answer is wrong: {reason}",
                    path.display()
                )));
            }
        }
        let from_stdin = || read_all("standard input".as_ref(), std::io::stdin(), MAX_OUTPUT);
        let objection = match output.map_or_else(from_stdin, |path| read_file(path, MAX_OUTPUT)) {
            Ok(text) => objection(&grader, &cases, &text)?,
            Err(error) => Some((Verdict::Malformed, error.to_string())),
        };
        let (code, text) = match objection {
            None => (0, format!("ok {}", counted(cases.len(), "case"))),
            Some((Verdict::Malformed, reason)) => (2, format!("wrong output format {reason}")),
            Some((_, reason)) => (1, format!("wrong answer {reason}")),
        };
        if let Some(path) = report {
            std::fs::write(&path, format!("{text}\n")).at(&path)?;
        }
        Ok((if self.kattis { 42 + u8::from(code != 0) } else { code }, text))
    }
}

fn objection(grader: &Grader<'_>, cases: &[Known], output: &[u8]) -> Result<Objection> {
    Ok(match grader.grade(cases, output)? {
        Err(fault) => Some((fault.verdict, fault.reason)),
        Ok(grades) => {
            grades.into_iter().zip(cases).enumerate().find_map(|(index, (grade, (case, _)))| {
                let (fault, instance) =
                    (grade.err()?, excerpt(&case.text(grader.oracle.definition()), 200));
                Some((
                    fault.verdict,
                    format!("case {} ({instance}): {}: {}", index + 1, fault.verdict, fault.reason),
                ))
            })
        }
    })
}
