//! `verify`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::options::{PuzzleOptions, TableOption, seconds};
use super::output::print;
use crate::analysis::Cases;
use crate::judge::{Answer, Format, Grader, Session, Solver, sample};
use crate::report::verification::{failures_csv, summary};
use crate::support::error::Result;
use crate::support::files::FileSet;

/// Check a solver in any language against the full distance table
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes verify lock -- ./solver
  antipodes verify lock --all -- python3 solver.py
  antipodes verify magic-well --batch 1 --timeout 2 -- ./solver
  antipodes verify sliding:3x3 --answer bound -- ./manhattan")]
pub(super) struct Verify {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// Run every instance
    #[arg(long, conflicts_with = "sample")]
    all: bool,

    /// Run about this many instances, and at least one at every distance
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    sample: u32,

    /// The sample's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The cases for one run of the solver [default: as many as it does quickly]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    batch: Option<u32>,

    /// The time limit for one run of the solver
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// Accept only the alphabetically first shortest solution
    #[arg(long)]
    strict: bool,

    /// What the solver prints for each case
    #[arg(long, default_value = "judge", ignore_case = true)]
    answer: Answer,

    /// Write failures.csv to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The solver and its arguments; no shell reads them
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    table: TableOption,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Verify {
    pub(super) fn run(self, quiet: bool) -> Result<u8> {
        let (definition, search) = self.options.start(&self.puzzle, quiet)?;
        let batch = self.out.as_deref().map(FileSet::new).transpose()?;
        let oracle = self.table.oracle(&definition, &search)?;
        let (cases, count): (Cases<'_>, u64) = if self.all {
            let (solvable, count) = oracle.all()?;
            // Where only solvable instances can be listed, a sample stands for the others.
            let lists_all = definition.problem != crate::definition::Problem::Goals;
            let mut others = if lists_all {
                Vec::new()
            } else {
                sample(&*oracle, self.sample as usize, self.seed)?
            };
            others.retain(|case| case.1.is_none());
            let count = count + others.len() as u64;
            (Box::new(solvable.chain(others.into_iter().map(Ok))), count)
        } else {
            let cases = sample(&*oracle, self.sample as usize, self.seed)?;
            let count = cases.len() as u64;
            (Box::new(cases.into_iter().map(Ok)), count)
        };
        let grader = Grader {
            oracle: &*oracle,
            format: Format::new(&definition, self.answer),
            strict: self.strict,
        };
        let solver = Solver { command: self.command, timeout: self.timeout };
        let tally = Session {
            grader,
            solver,
            batch: self.batch.map(|size| size as usize),
            search: &search,
        }
        .run(cases, count)?;

        print(summary(&grader, &tally, count, self.answer == Answer::Bound)?)?;
        if let Some(mut batch) = batch {
            failures_csv(&mut batch, &grader, &tally)?;
            batch.commit()?;
        }
        Ok((tally.failed() > 0).into())
    }
}
