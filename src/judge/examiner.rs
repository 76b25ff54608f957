//! Running a solver on a batch of cases, and pinning a fault of the whole run on a single case.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::format::Answer;
use super::grader::{COPIES_OF_OUTPUT, Grade, Graded, Grader};
use super::pace::{Pace, Reading};
use super::solver::{Run, Solver};
use super::verdict::{Fault, Verdict};
use crate::analysis::Known;
use crate::definition::Framing;
use crate::search::Context;
use crate::search::Monitor;
use crate::support::error::Result;
use crate::support::sync::locked;

/// Into how many parts a batch is split when its run fails as a whole.
const PARTS: usize = 8;
/// Verification stops early once the penalties for failed runs add up to this. Too much output, or
/// a timeout on several cases, costs a third of it. Any other failed run costs 1.
const PATIENCE: usize = 99;
/// The lower and upper bounds on the output that a run may print beyond its answers.
const LEAST_SPARE_OUTPUT: u64 = 256 << 10;
const SPARE_OUTPUT: u64 = 16 << 20;

pub(super) struct Examiner<'a> {
    pub(super) grader: Grader<'a>,
    pub(super) solver: &'a Solver,
    pub(super) context: &'a Context,
    /// One share of a thread's memory, in bytes. See [`SHARES`](super::batches::SHARES).
    pub(super) share: u64,
    pub(super) should_stop: &'a (dyn Fn() -> bool + Sync),
    /// Called with the first failure, as soon as it is found.
    pub(super) on_failure: &'a (dyn Fn(&Known, &Fault) -> Result<()> + Sync),
    pub(super) has_failed: AtomicBool,
    pub(super) pace: Mutex<Pace>,
    /// How much of [`PATIENCE`] is used up.
    pub(super) trouble: AtomicUsize,
}

/// A grade for each case of a batch, and the time that they took.
#[derive(Default)]
pub(super) struct GradedRun {
    pub(super) grades: Vec<Grade>,
    pub(super) time: Duration,
}

impl GradedRun {
    fn skipped(cases: &[Known]) -> Self {
        Self { grades: cases.iter().map(|_| Grade::Skipped).collect(), time: Duration::ZERO }
    }
}

/// The result of one run of the solver.
pub(super) struct Attempt {
    pub(super) graded: Graded,
    pub(super) time: Duration,
    /// Whether the run failed as if the solver had taken its whole input for one case.
    suggests_one_case: bool,
}

impl Examiner<'_> {
    pub(super) fn has_given_up(&self) -> bool {
        self.trouble.load(Relaxed) >= PATIENCE
    }

    pub(super) fn give_up(&self) {
        self.trouble.store(PATIENCE, Relaxed);
    }

    /// Tries the solver on `cases`, and then on their neighbours if it has to be consistent. Returns
    /// `None` if `should_stop` ended a run.
    pub(super) fn attempt(&self, cases: &[Known]) -> Result<Option<Attempt>> {
        let Some(attempt) = self.run_once(cases)? else { return Ok(None) };
        let graded = match attempt.graded {
            Graded::Cases(grades) if self.grader.format.answer == Answer::Consistent => {
                self.grade_moves(cases, grades)?
            }
            graded => Some(graded),
        };
        Ok(graded.map(|graded| Attempt { graded, ..attempt }))
    }

    /// Runs the solver once on `cases`. Returns `None` if `should_stop` ended the run.
    pub(super) fn run_once(&self, cases: &[Known]) -> Result<Option<Attempt>> {
        self.context.check_cancelled()?;
        let format = self.grader.format;
        let input = format.input(cases.iter().map(|known| &known.case)).into_bytes();
        let answers: u64 = cases.iter().map(|known| format.output_for(known)).sum();
        let spare = (self.share / COPIES_OF_OUTPUT).clamp(LEAST_SPARE_OUTPUT, SPARE_OUTPUT);
        let run = self.solver.run(input, (answers + spare) as usize, self.should_stop)?;
        let Some(Run { output, time, was_killed }) = run else { return Ok(None) };
        let output = match output {
            Ok(output) => output,
            Err(fault) => {
                // With a count or an end mark, a solver knows that several cases may come. A solver
                // that was killed may have had answers in its buffer.
                let is_bare = format.definition.judge_format.framing == Framing::Bare;
                let suggests_one_case = is_bare && !was_killed && fault.got.is_empty();
                return Ok(Some(Attempt {
                    graded: Graded::Failed(fault),
                    time,
                    suggests_one_case,
                }));
            }
        };
        let graded = self.grader.grade(cases, &output)?;
        let is_in_doubt = cases.len() > 1 && locked(&self.pace).reading != Reading::AllCases;
        // Spare empty lines after one answer can pass for the answers to further cases.
        if is_in_doubt
            && let Some(fault) = graded.first_fault()
            && let Graded::Cases(_) = self.grader.grade(&cases[..1], &output)?
        {
            let graded = Graded::Failed(fault.clone());
            return Ok(Some(Attempt { graded, time, suggests_one_case: true }));
        }
        Ok(Some(Attempt { graded, time, suggests_one_case: false }))
    }

    /// Runs and grades the cases. Some are skipped if the solver is too slow or keeps failing.
    pub(super) fn run_and_grade(&self, cases: &[Known]) -> Result<GradedRun> {
        let is_hopeless = {
            let pace = locked(&self.pace);
            cases.iter().all(|known| pace.is_too_slow(known))
        };
        if is_hopeless || (self.should_stop)() {
            return Ok(GradedRun::skipped(cases));
        }
        let Some(attempt) = self.attempt(cases)? else { return Ok(GradedRun::skipped(cases)) };
        match attempt.graded {
            Graded::Cases(grades) => {
                self.take_grades(cases, GradedRun { grades, time: attempt.time })
            }
            Graded::Failed(fault) if cases.len() == 1 => {
                if fault.verdict == Verdict::TimeLimit {
                    locked(&self.pace).note_too_slow(&cases[0]);
                }
                let grade = self.blame(&cases[0], Fault { was_alone: true, ..fault })?;
                Ok(GradedRun { grades: vec![grade], time: attempt.time })
            }
            Graded::Failed(fault) => self.grade_in_parts(cases, fault, attempt.suggests_one_case),
        }
    }

    fn take_grades(&self, cases: &[Known], mut graded_run: GradedRun) -> Result<GradedRun> {
        let mut pace = locked(&self.pace);
        pace.note_run(cases, graded_run.time);
        if pace.reading == Reading::Unknown && self.grader.format.has_two_visible_answers(cases) {
            pace.reading = Reading::AllCases;
        }
        drop(pace);
        for (known, grade) in cases.iter().zip(&mut graded_run.grades) {
            if let Grade::Wrong(fault) = grade {
                fault.was_alone = cases.len() == 1;
                self.tell_if_first(known, fault)?;
            }
        }
        Ok(graded_run)
    }

    /// Reruns a failed batch in parts, to find the case that caused its `fault`.
    ///
    /// If no part fails, there are three explanations: the batch was too large for the time limit;
    /// the solver reads only one case; or the fault is real, and the last case is blamed.
    fn grade_in_parts(
        &self,
        cases: &[Known],
        fault: Fault,
        suggests_one_case: bool,
    ) -> Result<GradedRun> {
        let size = cases.len().div_ceil(PARTS);
        let mut graded_run = GradedRun::default();
        for (index, part) in cases.chunks(size).enumerate() {
            let is_over = index > 0 && self.has_given_up();
            let GradedRun { grades, time } =
                if is_over { GradedRun::skipped(part) } else { self.run_and_grade(part)? };
            graded_run.grades.extend(grades);
            graded_run.time += time;
        }
        let was_made_too_large = self.solver.batch.is_none()
            && fault.verdict == Verdict::TimeLimit
            && graded_run.time > self.solver.timeout / 4;
        let are_all_answered = graded_run.grades.iter().all(Grade::is_answered);
        let mut pace = locked(&self.pace);
        if pace.reading != Reading::AllCases && suggests_one_case && !was_made_too_large {
            if are_all_answered {
                pace.reading = Reading::OneCase;
            }
            return Ok(graded_run);
        }
        drop(pace);
        if !was_made_too_large && graded_run.grades.iter().all(Grade::is_right) {
            graded_run.grades.pop();
            graded_run.grades.push(self.blame(&cases[cases.len() - 1], fault)?);
        }
        Ok(graded_run)
    }

    /// Blames one case for the fault of a whole run.
    fn blame(&self, known: &Known, fault: Fault) -> Result<Grade> {
        let is_costly = matches!(fault.verdict, Verdict::TimeLimit | Verdict::TooMuchOutput);
        // A case that times out alone rules out its distance, but easier cases are worth running.
        let is_too_slow = fault.verdict == Verdict::TimeLimit && fault.was_alone;
        self.trouble.fetch_add(if is_costly && !is_too_slow { PATIENCE / 3 } else { 1 }, Relaxed);
        self.tell_if_first(known, &fault)?;
        Ok(Grade::Wrong(Box::new(fault)))
    }

    fn tell_if_first(&self, known: &Known, fault: &Fault) -> Result<()> {
        if self.has_failed.swap(true, Relaxed) { Ok(()) } else { (self.on_failure)(known, fault) }
    }
}
