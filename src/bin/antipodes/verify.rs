//! The `verify` command.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use antipodes::{Coverage, Failure, FailureFolder, Result, Solver, Watcher};
use clap::{Args, value_parser};

use super::choices::seconds;
use super::options::{AnswerOptions, JudgeOptions, PuzzleOptions};
use super::output::{message, print};
use super::{FAULT_FOUND, INCOMPLETE, INTERRUPTED, stopping};

/// The default time budget, used when neither `--all` nor `--sample` is given.
const USUAL_BUDGET: Duration = Duration::from_secs(60);

/// Check a solver in any language against the true distances
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes verify lock -- ./solver
  antipodes verify lock --all -- python3 solver.py
  antipodes verify magic-well --timeout 2 --out faults -- ./solver
  antipodes verify magic-squares -- java msquare
  antipodes verify sliding:3x3 --answer bound -- ./manhattan
  antipodes verify sliding:4x4 --answer consistent --sample 100 -- ./manhattan")]
pub(super) struct Verify {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// Run every solvable instance, and a sample of the others
    #[arg(long, conflicts_with = "sample")]
    all: bool,

    /// Run about this many instances, spread over all distances [default: 1000]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    sample: Option<u32>,

    /// The sample's seed
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// The number of cases in one run of the solver [default: as many as it solves quickly]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=1_000_000))]
    batch: Option<u32>,

    /// The time limit for one run of the solver
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    timeout: Duration,

    /// After this time, run only one case for each of up to 32 distances [default: 60, or no limit with --all or --sample]
    #[arg(long, visible_alias = "time-limit", value_name = "SECONDS", value_parser = seconds)]
    budget: Option<Duration>,

    /// Also give the solver its input as this file, in a scratch folder
    #[arg(long, value_name = "NAME")]
    input_file: Option<String>,

    /// Read the solver's output from this file in the scratch folder, if the solver writes it
    #[arg(long, value_name = "NAME")]
    output_file: Option<String>,

    #[command(flatten)]
    answers: AnswerOptions,

    /// Write failures.csv, failures.in and failures.ans to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// The solver and its arguments, which are run without a shell
    #[arg(last = true, required = true)]
    command: Vec<OsString>,

    #[command(flatten)]
    judging: JudgeOptions,

    #[command(flatten)]
    options: PuzzleOptions,
}

struct Terminal;

impl Watcher for Terminal {
    fn started(&self) {
        stopping::ask_first();
    }

    fn first_failure(&self, failure: &Failure) {
        message(format!("\nFirst failure {failure}"));
    }

    fn should_stop(&self) -> bool {
        stopping::is_asked()
    }
}

impl Verify {
    pub(super) fn run(&self, quiet: bool) -> Result<u8> {
        let (definition, search) = self.options.start(&self.puzzle, quiet)?;
        let folder =
            self.out.as_ref().map(|out| FailureFolder::new(out, &definition)).transpose()?;
        let judge = self.answers.applied(self.judging.judge(&definition, &search));
        let verification = judge.verify_watched(&self.solver(), self.coverage(), &Terminal)?;

        print(&verification)?;
        if verification.leaks_state {
            print("If the solver is meant for a single case, use --batch 1.\n")?;
        }
        let has_failures = !verification.failures.is_empty();
        match folder {
            // An interrupted run that has shown nothing yet can resume from its checkpoints.
            _ if stopping::is_asked() && !has_failures => {}
            Some(folder) => folder.write(&verification)?,
            None => verification.checkpoints.remove(),
        }
        if stopping::is_asked() {
            message("interrupted");
            return Ok(INTERRUPTED);
        }
        Ok(match (has_failures, verification.is_complete()) {
            (true, _) => FAULT_FOUND,
            (false, false) => INCOMPLETE,
            (false, true) => 0,
        })
    }

    fn coverage(&self) -> Coverage {
        let coverage = match self.sample {
            _ if self.all => Coverage::all(),
            Some(count) => Coverage::sample(count as usize),
            None => Coverage::default().budget(USUAL_BUDGET),
        };
        let coverage = coverage.seed(self.seed);
        self.budget.map_or(coverage, |time| coverage.budget(time))
    }

    fn solver(&self) -> Solver {
        let mut solver =
            Solver::new(&self.command[0]).args(&self.command[1..]).timeout(self.timeout);
        if let Some(cases) = self.batch {
            solver = solver.batch(cases as usize);
        }
        if let Some(name) = &self.input_file {
            solver = solver.input_file(name);
        }
        if let Some(name) = &self.output_file {
            solver = solver.output_file(name);
        }
        solver
    }
}
