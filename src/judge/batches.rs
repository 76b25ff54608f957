//! Feeding cases to a solver on several processes. A batch is the cases of one solver run.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::examiner::{Examiner, GradedRun};
use super::grader::GRADING_BYTES;
use super::solver::no_thread;
use super::tally::Tally;
use crate::analysis::{Cases, Known};
use crate::definition::{Definition, state_bytes};
use crate::search::Monitor;
use crate::support::error::Result;
use crate::support::sync::locked;

/// The most cases in a batch, and the most cells in all of those cases together.
const MAX_BATCH: usize = 1 << 18;
const MAX_BATCH_CELLS: usize = 1 << 22;
/// Each thread's memory is split into this many shares: two for its batch, one for surplus solver
/// output, and one for failures.
pub(super) const SHARES: u64 = 4;

/// The most cases of a batch, as memory and the judge format allow.
pub(super) fn largest_batch(definition: &Definition) -> usize {
    let most = MAX_BATCH.min(MAX_BATCH_CELLS / definition.notation.cells());
    most.min(definition.judge_format.most_cases())
}

/// The cases that are to be run.
pub(super) struct Schedule<'a> {
    /// The warm-up cases run first: one at each of some distances, easiest first. They soon show
    /// how far the solver gets. Each runs alone unless the solver is slow to start.
    pub(super) warm_up: VecDeque<Known>,
    pub(super) rest: Cases<'a>,
    /// No batch of `rest` is started after this time.
    pub(super) deadline: Option<Instant>,
}

impl Schedule<'_> {
    pub(super) fn count(&self) -> u64 {
        self.warm_up.len() as u64 + self.rest.count
    }

    pub(super) fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

impl Examiner<'_> {
    /// Runs the cases, and ends early if whole runs keep failing or `should_stop` returns true.
    pub(super) fn run_all(&self, schedule: &Mutex<Schedule<'_>>) -> Result<Tally> {
        let memory = self.share * self.context.budget.threads as u64;
        let tally = Mutex::new(Tally::within(memory, 2 * self.state_bytes()));
        let count = locked(schedule).count();
        self.context.task("cases", Some(count), || self.run_workers(schedule, &tally))?;
        Ok(std::mem::take(&mut *locked(&tally)))
    }

    fn state_bytes(&self) -> u64 {
        state_bytes(self.grader.format.definition.notation.cells())
    }

    /// Workers mostly wait, so they get their own threads and leave the pool to the oracle.
    fn run_workers(&self, schedule: &Mutex<Schedule<'_>>, tally: &Mutex<Tally>) -> Result<()> {
        std::thread::scope(|scope| {
            let mut workers = Vec::new();
            for _ in 0..self.context.budget.threads {
                let work = || self.work(schedule, tally).inspect_err(|_| self.give_up());
                workers.push(
                    std::thread::Builder::new().spawn_scoped(scope, work).map_err(no_thread)?,
                );
            }
            workers.into_iter().try_for_each(|worker| {
                worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    fn work(&self, schedule: &Mutex<Schedule<'_>>, tally: &Mutex<Tally>) -> Result<()> {
        let mut batch: Vec<Known> = Vec::new();
        while !self.has_given_up() && !(self.should_stop)() {
            batch.clear();
            self.fill(&mut batch, &mut locked(schedule))?;
            if batch.is_empty() {
                break;
            }
            let GradedRun { grades, time } = self.run_and_grade(&batch)?;
            let mut pace = locked(&self.pace);
            pace.note_batch(batch.len(), time);
            let work = pace.work_in(time);
            drop(pace);
            self.context.advance(batch.len() as u64);
            locked(tally).add(&batch, grades, time, work);
        }
        Ok(())
    }

    /// Moves the next cases into `batch`. Unless the batch size is fixed, the batch ends once it
    /// has used up its memory or its expected time.
    fn fill(&self, batch: &mut Vec<Known>, schedule: &mut Schedule<'_>) -> Result<()> {
        let pace = locked(&self.pace).clone();
        let size = pace.batch_size();
        let warm_up_cases = if pace.is_slow_to_start() { size } else { 1 };
        batch.extend(schedule.warm_up.drain(..warm_up_cases.min(schedule.warm_up.len())));
        if !batch.is_empty() || schedule.is_late() {
            return Ok(());
        }
        // A case is held in a list that grows, and as text.
        let case_bytes = 4 * self.state_bytes() + GRADING_BYTES;
        let mut room = 2 * self.share;
        let mut time = pace.wanted_work();
        let has_slow_cases = pace.has_slow_cases();
        while batch.len() < size
            && let Some(known) = schedule.rest.stream.next()
        {
            let known = known?;
            if has_slow_cases && pace.is_too_slow(&known) {
                continue;
            }
            room = room.saturating_sub(case_bytes + self.grader.format.output_for(&known));
            if has_slow_cases {
                time = time.saturating_sub(pace.work_of(&known));
            }
            batch.push(known);
            if self.solver.batch.is_none() && (room == 0 || time == Duration::ZERO) {
                break;
            }
        }
        Ok(())
    }
}
