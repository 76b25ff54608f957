//! The `check` command. The jury is whoever wrote the contest's input and answer files.

use std::path::{Path, PathBuf};

use antipodes::{Checker, Error, Input, Result, Verdict};
use clap::Args;

use super::advice::Advisor;
use super::options::{AnswerOptions, JudgeOptions, PuzzleOptions};
use super::output::{counted, message};
use super::protocol::{
    KATTIS_REPORTS, Outcome, Ruling, is_report, withdraw_verdicts, write_report,
};

/// Judge one output, as a testlib checker or a Kattis output validator
#[derive(Args)]
#[command(
    override_usage = "antipodes check [OPTIONS] <PUZZLE> <INPUT> <OUTPUT> [ANSWER] [REPORT] [-appes]
       antipodes check [OPTIONS] <PUZZLE> --kattis <INPUT> <ANSWER> <FEEDBACK_DIR>",
    after_help = "Exit codes: 0 accepted, 1 wrong answer, 2 presentation error, 3 the jury's \
input or answer is wrong.
With --kattis the output comes on standard input; 42 accepts and 43 rejects.

Example:
  antipodes check rotation-game 01.in contestant.out 01.ans"
)]
pub(super) struct Check {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The input, the contestant's output and the jury's answer; for --kattis, as in the usage
    #[arg(value_name = "FILE", num_args = 2.., required = true)]
    files: Vec<PathBuf>,

    /// Follow the protocol of a Kattis output validator
    #[arg(long)]
    kattis: bool,

    /// Write the report as XML, as testlib does under -appes
    #[arg(long)]
    appes: bool,

    /// Ignored; Polygon passes this flag
    #[arg(long, hide = true)]
    testset: Option<String>,
    #[arg(long, hide = true)]
    group: Option<String>,

    #[command(flatten)]
    answers: AnswerOptions,

    #[command(flatten)]
    judging: JudgeOptions,

    #[command(flatten)]
    options: PuzzleOptions,
}

/// The file arguments, by their roles.
struct Files<'a> {
    input: &'a Path,
    /// The contestant's output, or `None` for standard input.
    output: Option<&'a Path>,
    answer: Option<&'a Path>,
    /// The file for the verdict, and the file used instead if the jury is at fault.
    report: Option<PathBuf>,
    error_report: Option<PathBuf>,
}

impl Check {
    pub(super) fn run(&self, advisor: &Advisor) -> u8 {
        let failure =
            |error| Outcome { ruling: Ruling::JuryError, reason: advisor.explain(&error) };
        let outcome = self.files().and_then(|files| {
            // An earlier verdict must not stay, however this run ends.
            for path in files.report.iter().chain(&files.error_report).filter(|path| path.is_file())
            {
                self.check_may_replace(path, &files)?;
                write_report(path, "")?;
            }
            let outcome = self.judge(&files).unwrap_or_else(failure);
            let path =
                if outcome.ruling == Ruling::JuryError { files.error_report } else { files.report };
            if let Some(path) = path {
                write_report(
                    &path,
                    &(if self.appes { outcome.xml() } else { outcome.line() } + "\n"),
                )?;
            }
            Ok(outcome)
        });
        let outcome = outcome.unwrap_or_else(failure);
        message(outcome.line());
        outcome.exit_code(self.kattis)
    }

    fn files(&self) -> Result<Files<'_>> {
        match &self.files[..] {
            [input, answer, feedback, ..] if self.kattis => Ok(Files {
                input,
                output: None,
                answer: Some(answer),
                report: Some(feedback.join(KATTIS_REPORTS[0])),
                error_report: Some(feedback.join(KATTIS_REPORTS[1])),
            }),
            [input, output, rest @ ..] if !self.kattis && rest.len() <= 2 => Ok(Files {
                input,
                output: Some(output),
                answer: rest.first().map(PathBuf::as_path),
                report: rest.get(1).cloned(),
                error_report: rest.get(1).cloned(),
            }),
            _ => {
                withdraw_verdicts(&self.files);
                Err(Error::Input("wrong number of files; see `antipodes check --help`".into()))
            }
        }
    }

    /// Refuses to write a report over a file that the command reads, or that it did not write.
    fn check_may_replace(&self, report: &Path, files: &Files<'_>) -> Result<()> {
        let read = [Path::new(&self.puzzle), files.input]
            .into_iter()
            .chain(files.output)
            .chain(files.answer)
            .chain(self.judging.table.as_deref())
            .chain(self.judging.guide.iter().map(PathBuf::as_path))
            .chain(self.options.files());
        let own = report.canonicalize().map_err(|error| Error::io(report, error))?;
        let cause = if read.filter_map(|path| path.canonicalize().ok()).any(|path| path == own) {
            "the report would replace a file that this command reads"
        } else if !is_report(report) {
            "the report would replace a file that holds no earlier verdict"
        } else {
            return Ok(());
        };
        Err(Error::Input(format!("{}: {cause}; name another file", report.display())))
    }

    fn judge(&self, files: &Files<'_>) -> Result<Outcome> {
        let (definition, search) = self.options.start(&self.puzzle, true)?;
        let judge = self.answers.applied(self.judging.judge(&definition, &search));
        let checker = judge.checker(Input::file(files.input)?)?;
        if let Some(path) = files.answer {
            self.check_jury(&checker, path)?;
        }
        let outcome = check_contestant(&checker, files.output)?;
        checker.checkpoints().remove();
        Ok(outcome)
    }

    fn check_jury(&self, checker: &Checker<'_>, path: &Path) -> Result<()> {
        let Some(objection) = checker.check(Input::file(path)?)? else { return Ok(()) };
        // Kattis always passes an answer file, which a problem with a validator may leave empty.
        if self.kattis && objection.is_blank {
            return Ok(());
        }
        Err(Error::Input(format!(
            "{}: the jury's answer is wrong: {}",
            path.display(),
            objection.reason
        )))
    }
}

fn check_contestant(checker: &Checker<'_>, path: Option<&Path>) -> Result<Outcome> {
    let output = match path.map(Input::file) {
        None => Input::standard(),
        Some(Ok(file)) => file,
        Some(Err(missing)) => {
            return Ok(Outcome { ruling: Ruling::PresentationError, reason: missing.to_string() });
        }
    };
    let Some(objection) = checker.check(output)? else {
        return Ok(Outcome { ruling: Ruling::Accepted, reason: counted(checker.cases(), "case") });
    };
    let is_malformed = objection.verdict == Verdict::Malformed;
    let ruling = if is_malformed { Ruling::PresentationError } else { Ruling::WrongAnswer };
    Ok(Outcome { ruling, reason: objection.reason })
}
