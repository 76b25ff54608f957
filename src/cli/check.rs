//! `check`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{PuzzleOptions, TableOption};
use super::output::message;
use crate::error::{AtPath, Error, Result};
use crate::support::memory::MIB;
use crate::support::text::Lines;
use crate::support::words::{bytes, counted, excerpt};
use crate::verify::{Answer, CaseReader, Format, Grader, Known, Verdict};

pub(super) const JURY_ERROR: u8 = 3;
/// The largest output, and the most cases of an input.
const MAX_OUTPUT: u64 = 256 * MIB;
const MAX_CASES: usize = 5_000_000;

/// Judge one output, as a testlib checker or a Kattis output validator
#[derive(Args)]
#[command(
    override_usage = "antipodes check [OPTIONS] <PUZZLE> <INPUT> <OUTPUT> [ANSWER]\n       \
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
    #[arg(value_name = "FILE", num_args = 2..=3, required = true)]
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
        let (input, output, answer, feedback) = match (&self.files[..], self.kattis) {
            ([input, answer, feedback], true) => (input, None, Some(answer), Some(feedback)),
            ([input, output, answer @ ..], false) => (input, Some(output), answer.first(), None),
            _ => return Err(Error::input("--kattis takes INPUT, ANSWER and FEEDBACK_DIR")),
        };
        let (definition, search) = self.options.start(&self.puzzle, true)?;
        let cases = CaseReader::new(&definition, Lines::open(input)?).read(MAX_CASES + 1)?;
        if cases.len() > MAX_CASES {
            return Err(Error::Input(format!(
                "{}: more than the limit of {}",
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
            let text = read(Some(path))?;
            // Kattis always passes an answer file, which a problem with a validator may leave empty.
            if let Some((_, reason)) = objection(&grader, &cases, &text)?
                .filter(|_| !self.kattis || !text.trim_ascii().is_empty())
            {
                return Err(Error::Input(format!(
                    "{}: the jury's answer is wrong: {reason}",
                    path.display()
                )));
            }
        }
        let objection = match read(output.map(PathBuf::as_path)) {
            Ok(text) => objection(&grader, &cases, &text)?,
            Err(error) => Some((Verdict::Malformed, error.to_string())),
        };
        let (code, text) = match objection {
            None => (0, format!("ok {}", counted(cases.len(), "case"))),
            Some((Verdict::Malformed, reason)) => (2, format!("wrong output format {reason}")),
            Some((_, reason)) => (1, format!("wrong answer {reason}")),
        };
        let Some(folder) = feedback else { return Ok((code, text)) };
        let path = folder.join("judgemessage.txt");
        std::fs::write(&path, format!("{text}\n")).at(&path)?;
        Ok((if code == 0 { 42 } else { 43 }, text))
    }
}

/// A file, or standard input.
fn read(path: Option<&Path>) -> Result<Vec<u8>> {
    let (name, mut content) = (path.unwrap_or("standard input".as_ref()), Vec::new());
    let input = path.map_or(Ok(Box::new(std::io::stdin()) as Box<dyn Read>), |path| {
        File::open(path).map(|file| Box::new(file) as _)
    });
    input
        .and_then(|input| input.take(MAX_OUTPUT + 1).read_to_end(&mut content))
        .map_err(|error| Error::unreadable(name, &error))?;
    if content.len() as u64 > MAX_OUTPUT {
        return Err(Error::Input(format!(
            "{}: larger than the limit of {}",
            name.display(),
            bytes(MAX_OUTPUT)
        )));
    }
    Ok(content)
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
