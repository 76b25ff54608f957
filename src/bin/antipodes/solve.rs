//! The `solve` command.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use antipodes::{Input, Result, Search};
use clap::Args;

use super::choices::{Answer, seconds};
use super::options::{JudgeOptions, PuzzleOptions};
use super::output::{message, stream};

/// Find a shortest solution of each instance in a file or on standard input
#[derive(Args)]
#[command(
    after_help = "If --max-distance, --time-limit or the memory stops a search, the answer is `more than N`.

Examples:
  echo 1234 2144 | antipodes solve lock
  antipodes solve magic-well boards.txt --table well.table
  echo R U2 F | antipodes solve cube333:cross --scramble --all-solutions
  antipodes solve sliding:4x4 boards.txt --guide-dir databases --time-limit 60"
)]
pub(super) struct Solve {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The instances [default: standard input]
    file: Option<PathBuf>,

    /// What to print for each instance: the answer that the puzzle's judge format asks for, only the
    /// distance, or only the moves
    #[arg(
        long,
        default_value = "judge",
        ignore_case = true,
        hide_possible_values = true,
        value_name = "judge|distance|moves"
    )]
    answer: Answer,

    /// Read each line as a scramble: moves that are played from the solved state
    #[arg(long)]
    scramble: bool,

    /// Print every shortest solution, a line each, and an empty line after each instance
    #[arg(long, conflicts_with = "answer")]
    all_solutions: bool,

    /// Give up on an instance after this time, and print the lower bound that was proven
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,

    #[command(flatten)]
    judging: JudgeOptions,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Solve {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        // A judge or a script that runs this once for each case does not want a log each time.
        let watched = std::io::stderr().is_terminal();
        let (definition, search) = self.options.start(&self.puzzle, quiet || !watched)?;
        let search = self.time_limit.into_iter().fold(search, Search::time_limit);
        let judge = self
            .judging
            .judge(&definition, &search)
            .answer(self.answer.into())
            .scrambles(self.scramble)
            .all_solutions(self.all_solutions);
        let cases = judge.read(self.input(quiet)?)?;
        for line in cases.titles() {
            message(format_args!("note: line {line} was taken for a title"));
        }
        stream(|out| judge.solve(cases, out))
    }

    fn input(&self, quiet: bool) -> Result<Input<'static>> {
        if let Some(path) = &self.file
            && path.as_os_str() != "-"
        {
            return Input::file(path);
        }
        if !quiet && std::io::stdin().is_terminal() {
            message("Type the instances, and then end the input (Ctrl-D).");
        }
        Ok(Input::standard())
    }
}
