//! Checking a solver in any language against the true distances.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;

use super::batches::{SHARES, largest_batch};
use super::coverage::Coverage;
use super::examiner::{Attempt, Examiner};
use super::format::{Answer, Format, Numbered};
use super::generate::too_many_cases;
use super::grader::{Graded, first_in};
use super::pace::{Pace, Reading};
use super::settings::Judge;
use super::solver::Solver;
use super::tally::{Failed, Suspect, Tally};
use super::verdict::Fault;
use super::verification::{Failure, Stop, Timing, Verification};
use crate::analysis::{Distances, Known, Source};
use crate::definition::Framing;
use crate::oracle::Case;
use crate::search::Context;
use crate::support::error::{Error, Result};
use crate::support::sync::locked;

/// A case whose own run took this long after startup is clearly slow, and is not timed again.
const SURELY_SLOW: Duration = Duration::from_secs(1);

/// Follows a verification as it goes, for [`Judge::verify_watched`]. Any thread may call it.
pub trait Watcher: Sync {
    /// The search is over, and the solver is about to be run.
    fn started(&self) {}

    /// The first failure has been found. A simpler one may follow.
    fn first_failure(&self, failure: &Failure) {
        let _ = failure;
    }

    /// Whether to end the runs now and return what is known. Polled every few milliseconds.
    fn should_stop(&self) -> bool {
        false
    }
}

struct Unwatched;

impl Watcher for Unwatched {}

impl Judge<'_> {
    /// Runs a solver on many cases, in as many processes as there are threads.
    ///
    /// ```no_run
    /// use antipodes::{Coverage, Definition, Judge, Search, Solver};
    ///
    /// let lock = Definition::open("lock")?;
    /// let solver = Solver::new("python3").args(["solver.py"]);
    /// let result = Judge::new(&lock, &Search::new()).verify(&solver, Coverage::sample(200))?;
    /// if let Some(simplest) = result.failures.first() {
    ///     println!("{}: {}", simplest.instance, simplest.reason);
    /// }
    /// assert!(result.has_passed());
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the solver cannot be started. Whatever the solver does once it has started gets a
    /// [`Verdict`](crate::Verdict) instead.
    pub fn verify(&self, solver: &Solver, coverage: Coverage) -> Result<Verification> {
        self.verify_watched(solver, coverage, &Unwatched)
    }

    /// Like [`verify`](Self::verify), but `watcher` sees the first failure at once, and can stop
    /// the verification early.
    pub fn verify_watched(
        &self,
        solver: &Solver,
        coverage: Coverage,
        watcher: &dyn Watcher,
    ) -> Result<Verification> {
        let wants_warm_up = solver.batch.is_none_or(|size| size == 1);
        let solver = &self.fitted_to_format(solver)?;
        if self.answer == Answer::Consistent && self.definition.is_forward() {
            return Err(Error::input("consistency is checked towards goals, and not forwards"));
        }
        if self.definition.game().is_some() {
            self.definition.check_has_goals()?;
        }
        let (source, context) =
            &if coverage.all { self.source_of_all() } else { self.source_of(Distances::All) }?;
        let source = &**source;
        let schedule = context.install(|| {
            coverage.schedule(self.definition, source, self.max_distance, wants_warm_up)
        })?;
        let planned = schedule.count();
        let key = AnswerWriter { format: self.format(), source, context };
        let first_solution = |known: &Known| first_in(source.oracle(), known, context);
        let examiner = Examiner {
            grader: self.grader(&first_solution),
            solver,
            context,
            share: source.oracle().spare_memory() / context.budget.threads as u64 / SHARES,
            should_stop: &|| watcher.should_stop(),
            on_failure: &|known, fault| {
                watcher.first_failure(&key.failure(known, fault.clone())?);
                Ok(())
            },
            has_failed: AtomicBool::new(false),
            pace: Mutex::new(Pace::new(solver, largest_batch(self.definition), planned)),
            trouble: AtomicUsize::new(0),
        };
        watcher.started();
        let schedule = Mutex::new(schedule);
        let tally = examiner.run_all(&schedule)?;
        let stop = if watcher.should_stop() {
            Stop::Interrupted
        } else if examiner.has_given_up() {
            Stop::KeptFailing
        } else if locked(&schedule).is_late() {
            Stop::OutOfTime
        } else {
            Stop::TooSlow
        };
        let mut verification = conclude(tally, planned, stop, &examiner, &key)?;
        verification.may_be_cut = coverage.may_be_cut() && wants_warm_up;
        let table_ends =
            source.stopped_at().filter(|_| self.max_distance.is_none()).map(Stop::TableEnds);
        verification.stop = verification.stop.or(table_ends);
        Ok(verification)
    }

    /// Fills in the file names and batch size that the format implies, unless the solver has them.
    fn fitted_to_format(&self, solver: &Solver) -> Result<Solver> {
        let format = &self.definition.judge_format;
        let mut solver = solver.clone();
        solver.files.input = solver.files.input.or_else(|| format.files.input.clone());
        solver.files.output = solver.files.output.or_else(|| format.files.output.clone());
        solver.files.check().map_err(Error::Input)?;
        if format.framing == Framing::One {
            solver.batch.get_or_insert(1);
        }
        if let Some((size, most)) = solver.batch.zip(format.max_cases)
            && size > most
        {
            return Err(too_many_cases(size, most));
        }
        Ok(solver)
    }
}

/// Builds the result, after running the simplest failure and the slowest cases alone. `stop` is the
/// reason to report if some cases were not run.
fn conclude(
    mut tally: Tally,
    planned: u64,
    stop: Stop,
    examiner: &Examiner<'_>,
    key: &AnswerWriter<'_>,
) -> Result<Verification> {
    tally.keep_simplest();
    let Tally { by_distance, unsolvable, verdicts, failures, suspects, .. } = tally;
    let passes_alone = match failures.first() {
        Some(Failed { known, fault }) if !fault.was_alone => {
            let attempt = examiner.attempt(std::slice::from_ref(known))?;
            attempt.map(|own| matches!(own.graded, Graded::Cases(grades) if grades[0].is_right()))
        }
        _ => Some(false),
    };
    let pace = locked(&examiner.pace).clone();
    let most = key.format.definition.judge_format.max_cases.unwrap_or(usize::MAX);
    let tested = failures.iter().take(if pace.has_one_case_a_run() { 1 } else { most });
    let tested: Vec<&Case> = tested.map(|failed| &failed.known.case).collect();
    let mut verification = Verification {
        answer: key.format.answer,
        planned,
        stop: None,
        may_be_cut: false,
        by_distance,
        unsolvable,
        verdicts,
        failures: Vec::new(),
        leaks_state: passes_alone == Some(true),
        was_run_alone: passes_alone.is_some(),
        reads_one_case: pace.reading == Reading::OneCase,
        is_framed: matches!(
            key.format.definition.judge_format.framing,
            Framing::Count | Framing::EndMark(_)
        ),
        startup: pace.startup,
        slowest: timed_alone(suspects, &pace, examiner)?,
        test_input: if tested.is_empty() {
            String::new()
        } else {
            key.format.input(tested.iter().copied())
        },
        test_answer: key.answers(&tested)?,
        checkpoints: key.source.checkpoints(),
    };
    for Failed { known, fault } in failures {
        verification.failures.push(key.failure(&known, fault)?);
    }
    let total = verification.total();
    verification.stop = (total.passed + total.failed < planned).then_some(stop);
    Ok(verification)
}

/// Writes the answers that a solver should have given.
struct AnswerWriter<'a> {
    format: Format<'a>,
    source: &'a dyn Source,
    context: &'a Context,
}

impl AnswerWriter<'_> {
    fn answers(&self, cases: &[&Case]) -> Result<String> {
        let mut text = Vec::new();
        for (number, &case) in (1..).zip(cases) {
            self.format.write_answer(
                self.source.oracle(),
                Numbered { case, number },
                self.context,
                &mut text,
            )?;
        }
        Ok(String::from_utf8(text).expect("it was written as text"))
    }

    fn failure(&self, known: &Known, fault: Fault) -> Result<Failure> {
        Ok(Failure {
            instance: known.case.text(self.format.definition),
            distance: known.distance,
            input: self.format.input([&known.case].into_iter()),
            verdict: fault.verdict,
            reason: fault.reason,
            expected: self.answers(&[&known.case])?.trim_end().to_owned(),
            got: fault.got,
        })
    }
}

/// Times the suspects alone. Returns those clearly slower than startup, slowest first.
fn timed_alone(
    suspects: Vec<Suspect>,
    pace: &Pace,
    examiner: &Examiner<'_>,
) -> Result<Vec<Timing>> {
    let mut timings = Vec::new();
    for Suspect { known, cases, mut time, .. } in suspects {
        if pace.stands_out(time) && (cases > 1 || pace.work_in(time) < SURELY_SLOW) {
            let attempt = examiner.run_once(std::slice::from_ref(&known))?;
            let Some(Attempt { time: again, .. }) = attempt else { break };
            time = time.min(again);
        }
        if pace.stands_out(time) {
            let instance = known.case.text(examiner.grader.format.definition);
            timings.push(Timing { instance, distance: known.distance, time });
        }
    }
    timings.sort_by_key(|timing| Reverse(timing.time));
    Ok(timings)
}
