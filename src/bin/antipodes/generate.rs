//! The `generate` command.

use std::path::PathBuf;

use antipodes::{Distances, Result, TestInput};
use clap::Args;

use super::options::{JudgeOptions, PuzzleOptions};
use super::output::{counted, message, stream};

/// Make random instances of known distance: a contest's tests, practice scrambles or a level pack
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes generate rotation-game --count 10 --distance hardest > 01.in
  antipodes generate lock --count 100 --distance 12 --seed 7
  antipodes generate cube333:cross --count 5 --distance 7 --scramble
  antipodes generate rush-hour:all,size=6 --count 40 --distance 5..30
  antipodes generate sliding:3x3 --count 10 --distance 20..31 --files 5 --out data")]
pub(super) struct Generate {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The number of instances in each input
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// Their distance, or a range such as 5..9 or 12..hardest [default: spread evenly over all distances, and the unsolvable instances]
    #[arg(long, value_name = "D|A..B|hardest|unsolvable", value_parser = distances)]
    distance: Option<Distances>,

    /// The same seed gives the same instances
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Print each instance as moves from the solved state, which do not give its solution away
    #[arg(long)]
    scramble: bool,

    /// Write inputs and answers to this folder, as 01.in, 01.ans and so on; later files are harder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The number of input files to write to --out
    #[arg(
        long,
        value_name = "N",
        requires = "out",
        default_value_t = 1,
        hide_default_value = true
    )]
    files: usize,

    #[command(flatten)]
    judging: JudgeOptions,

    #[command(flatten)]
    options: PuzzleOptions,
}

fn distances(text: &str) -> std::result::Result<Distances, &'static str> {
    let is_hardest = |text: &str| text.trim().eq_ignore_ascii_case("hardest");
    let number = |text: &str| {
        text.trim()
            .parse()
            .map_err(|_| "expected a number, a range such as 5..9, `hardest` or `unsolvable`")
    };
    match text.split_once("..") {
        None if is_hardest(text) => Ok(Distances::Greatest),
        None if text.trim().eq_ignore_ascii_case("unsolvable") => Ok(Distances::Unsolvable),
        None => number(text).map(Distances::Exactly),
        Some((first, last)) if last.is_empty() || is_hardest(last) => {
            Ok(Distances::Between(number(first)?, u32::MAX))
        }
        Some((first, last)) if number(first)? > number(last)? => Err("the range runs backwards"),
        Some((first, last)) => Ok(Distances::Between(number(first)?, number(last)?)),
    }
}

impl Generate {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        let (definition, search) = self.options.start(&self.puzzle, quiet)?;
        let judge = self.judging.judge(&definition, &search).scrambles(self.scramble);
        let count = self.count as usize;
        let distances = self.distance.unwrap_or(Distances::All);
        let input = TestInput::new(count).distances(distances).seed(self.seed);
        let (cases, different) = match &self.out {
            Some(folder) => {
                let set = judge.generate_tests(input.files(self.files), folder)?;
                if !quiet {
                    let inputs = counted(set.files, "input");
                    message(format_args!("Wrote {inputs}, with answers, to {}.", folder.display()));
                }
                if set.has_leftovers {
                    message(
                        "note: the folder also has inputs with higher numbers, which an earlier run left there",
                    );
                }
                (set.cases, set.different)
            }
            None => (count, stream(|out| judge.generate(input, out))?),
        };
        if different < cases {
            message(format_args!(
                "note: found only {}, so some repeat",
                counted(different, "different instance")
            ));
        }
        Ok(())
    }
}
