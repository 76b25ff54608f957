//! Measuring a solver's speed, to choose the size of its batches.
//!
//! A run's work is its time minus the solver's startup time. A case's hardness is its distance,
//! with unsolvable cases last.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::solver::Solver;
use super::tally::hardness;
use crate::analysis::Known;

/// A batch is at most this many times as large as the one before.
const GROWTH: usize = 4;
/// Unless the solver is slow to start, its cases are spread over at least this many batches. That
/// keeps all threads busy, and a run that fails has few cases to search through.
const LEAST_BATCHES: usize = 16;
/// A solver that takes this long for its quickest run should be started as seldom as possible.
const SLOW_START: Duration = Duration::from_millis(200);
/// A batch should take `USUAL_WORK` after startup, or as long as startup if that is longer. It
/// should take at most `1 / TIME_LIMIT_SHARE` of the time limit that is left after startup.
const USUAL_WORK: Duration = Duration::from_millis(1250);
const TIME_LIMIT_SHARE: u32 = 8;
/// Timing noise is taken to be this much, plus half of the startup time.
const LEAST_NOISE: Duration = Duration::from_millis(50);

/// How many cases of an input a solver answers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Unknown,
    OneCase,
    AllCases,
}

#[derive(Clone)]
pub(super) struct Pace {
    pub(super) reading: Reading,
    timeout: Duration,
    /// The batch size, if the user or the format has fixed it.
    fixed_size: Option<usize>,
    size: usize,
    largest: usize,
    /// The number of cases in all.
    planned: usize,
    /// The time of the quickest run, which is about what it takes to start.
    pub(super) startup: Option<Duration>,
    /// The time of one case alone, by its hardness.
    times: BTreeMap<u32, Duration>,
    /// The hardness of each case that exceeded the time limit when run alone.
    too_slow: BTreeSet<u32>,
}

impl Pace {
    pub(super) fn new(solver: &Solver, largest: usize, planned: u64) -> Self {
        Self {
            reading: if solver.batch.is_some() { Reading::AllCases } else { Reading::Unknown },
            timeout: solver.timeout,
            fixed_size: solver.batch,
            size: 1,
            largest,
            planned: planned as usize,
            startup: None,
            times: BTreeMap::new(),
            too_slow: BTreeSet::new(),
        }
    }

    pub(super) fn has_one_case_a_run(&self) -> bool {
        self.reading == Reading::OneCase || self.fixed_size == Some(1)
    }

    pub(super) fn batch_size(&self) -> usize {
        if self.reading == Reading::OneCase { 1 } else { self.fixed_size.unwrap_or(self.size) }
    }

    pub(super) fn is_slow_to_start(&self) -> bool {
        self.startup.is_some_and(|startup| startup >= SLOW_START)
    }

    /// The time of a run minus the startup time.
    pub(super) fn work_in(&self, time: Duration) -> Duration {
        time.saturating_sub(self.startup.unwrap_or(time))
    }

    /// Whether a run has taken clearly longer than starting does.
    pub(super) fn stands_out(&self, time: Duration) -> bool {
        self.work_in(time) > self.startup.unwrap_or_default() / 2 + LEAST_NOISE
    }

    pub(super) fn wanted_work(&self) -> Duration {
        let startup = self.startup.unwrap_or_default();
        USUAL_WORK.max(startup).min(self.timeout.saturating_sub(startup) / TIME_LIMIT_SHARE)
    }

    /// Whether any case, run alone, has timed out or taken clearly longer than startup.
    pub(super) fn has_slow_cases(&self) -> bool {
        !self.too_slow.is_empty() || self.times.values().any(|&time| self.stands_out(time))
    }

    /// Estimates a case's work from the hardest timed case that is no harder.
    #[inline]
    pub(super) fn work_of(&self, known: &Known) -> Duration {
        match self.times.range(..=hardness(known)).next_back() {
            Some((_, &time)) if self.stands_out(time) => self.work_in(time),
            _ => Duration::ZERO,
        }
    }

    /// Whether to skip a case because of earlier timeouts. A timeout at one distance may be a bug
    /// there. After timeouts at two distances, all greater distances count as too slow.
    #[inline]
    pub(super) fn is_too_slow(&self, known: &Known) -> bool {
        self.too_slow.contains(&hardness(known))
            || self.too_slow.range(..hardness(known)).nth(1).is_some()
    }

    pub(super) fn note_too_slow(&mut self, known: &Known) {
        self.too_slow.insert(hardness(known));
    }

    /// Records the time of a run that answered these cases.
    pub(super) fn note_run(&mut self, cases: &[Known], time: Duration) {
        self.startup = Some(self.startup.map_or(time, |least| least.min(time)));
        if let [known] = cases {
            self.times.insert(hardness(known), time);
        }
    }

    /// Sizes the next batch from the number of `cases` and the `time` of the last batch.
    pub(super) fn note_batch(&mut self, cases: usize, time: Duration) {
        let work = self.work_in(time).max(Duration::from_micros(1));
        let fitting = (cases as f64 * self.wanted_work().div_duration_f64(work)) as usize;
        let mut size = fitting.min(GROWTH * cases);
        if !self.is_slow_to_start() {
            size = size.min((self.planned / LEAST_BATCHES).max(GROWTH));
        } else if !self.stands_out(time) {
            // The run took no longer than startup, so its time says nothing about a case's time.
            size = GROWTH * cases.max(self.size).min(GROWTH * cases);
        }
        self.size = size.clamp(1, self.largest);
    }
}
