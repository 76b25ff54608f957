//! The result of checking a solver.

use std::collections::BTreeMap;
use std::time::Duration;

use super::format::Answer;
use super::tally::Score;
use super::verdict::Verdict;
use crate::storage::Checkpoints;

/// How a solver did. `Display` gives the text that the program prints.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verification {
    /// What the solver was asked for.
    pub answer: Answer,
    /// The number of cases that there were to run.
    pub planned: u64,
    /// Why some cases were not run, if there are such cases.
    pub stop: Option<Stop>,
    /// Whether the cases that were run are enough for a pass if the time budget left others out.
    pub(crate) may_be_cut: bool,
    /// The solver's score at each distance at which a case was run.
    pub by_distance: BTreeMap<u32, Score>,
    /// The solver's score on unsolvable cases.
    pub unsolvable: Score,
    /// How many cases got each verdict.
    pub verdicts: BTreeMap<Verdict, u64>,
    /// The simplest failures, simplest first: at most 10,000, and fewer in little memory.
    pub failures: Vec<Failure>,
    /// Whether the simplest failure passes when it is run alone.
    pub leaks_state: bool,
    /// Whether the simplest failure has been run alone. An interrupt prevents that run.
    pub(crate) was_run_alone: bool,
    /// Whether the solver turned out to answer only one case of an input, and so got a run for each.
    pub reads_one_case: bool,
    /// Whether the format says how many cases an input has, so that a judge would give it several.
    pub(crate) is_framed: bool,
    /// The time of the solver's quickest run, which is about its startup time.
    pub startup: Option<Duration>,
    /// A few correctly answered cases that take clearly longer than `startup`, slowest first.
    pub slowest: Vec<Timing>,
    /// An input with the failed cases, or with only the simplest if the solver gets one case a run.
    /// The input is empty if no case failed.
    pub test_input: String,
    /// The right output for `test_input`.
    pub test_answer: String,
    /// The search's files in its work folder, to remove once the results are safe.
    pub checkpoints: Checkpoints,
}

/// Why some cases were not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The [`Watcher`](crate::Watcher) asked to stop.
    Interrupted,
    /// The solver kept failing whole runs.
    KeptFailing,
    /// The [budget](crate::Coverage::budget) was used up.
    OutOfTime,
    /// The solver had exceeded its time limit on cases that are no harder.
    TooSlow,
    /// No maximum distance was set, but the table ends at this distance.
    TableEnds(u32),
}

/// A case that a solver got wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// The case, as reports write it.
    pub instance: String,
    /// The case's distance, or `None` if it is unsolvable.
    pub distance: Option<u32>,
    /// An input with this case alone.
    pub input: String,
    /// What is wrong.
    pub verdict: Verdict,
    /// An explanation of the verdict.
    pub reason: String,
    /// A right answer.
    pub expected: String,
    /// The start of what the solver printed.
    pub got: String,
}

/// How long a solver takes on one case alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The case, as reports write it.
    pub instance: String,
    /// The case's distance, or `None` if it is unsolvable.
    pub distance: Option<u32>,
    /// The time of the whole run.
    pub time: Duration,
}

impl Verification {
    /// Whether the solver was tested as was asked, and on at least one case.
    pub fn is_complete(&self) -> bool {
        let Score { passed, failed, .. } = self.total();
        let is_enough = |stop: Stop| stop == Stop::OutOfTime && self.may_be_cut;
        passed + failed > 0 && self.stop.is_none_or(is_enough)
    }

    /// Whether the verification is complete, and the solver got every case right.
    pub fn has_passed(&self) -> bool {
        self.is_complete() && self.failures.is_empty()
    }

    /// The solver's score on all cases.
    pub fn total(&self) -> Score {
        self.by_distance.values().copied().chain([self.unsolvable]).sum()
    }
}
