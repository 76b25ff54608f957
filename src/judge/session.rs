//! Feeding cases to a solver in batches, on several processes, and pinning faults on single cases.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use itertools::Itertools;

use super::cases::write_input;
use super::process::Solver;
use super::tally::Tally;
use super::verdict::{Fault, Grade, Grader, Known, Verdict};
use crate::analysis::{Case, Cases, Distances, Oracle};
use crate::search::{Event, Search};
use crate::support::error::Result;
use crate::support::random::Random;
use crate::support::sync::locked;

/// The most cases of a batch.
const MAX_BATCH: usize = 1 << 17;
/// Into how many parts a batch is split when its run fails as a whole.
const PARTS: usize = 8;
/// The run stops early once failed runs add up to this. A time limit costs a third of it.
const PATIENCE: usize = 99;
/// The output that a run may have: this much, and more for each case.
const OUTPUT: usize = 16 << 20;
const OUTPUT_PER_CASE: usize = 128;

/// About `count` cases, from every distance, easiest first, and then some that are unsolvable.
pub(crate) fn sample(oracle: &dyn Oracle, count: usize, seed: u64) -> Result<Vec<Known>> {
    let levels = oracle.sample(Distances::All, count, seed)?;
    let solvable = levels.iter().flat_map(|(_, cases)| cases).collect_vec();
    let impossible = unsolvable(oracle, &solvable, count.div_ceil(levels.len() + 1), seed)?;
    let mut levels =
        levels.into_iter().map(|(distance, cases)| (Some(distance), cases)).collect_vec();
    levels.push((None, impossible));
    // Deal the count out a case at a time, so that what small levels cannot use goes to the others.
    let longest = levels.iter().map(|(_, cases)| cases.len()).max().unwrap_or(0);
    let dealt = (0..longest)
        .cartesian_product(0..levels.len())
        .filter(|&(round, level)| round < levels[level].1.len());
    let chosen = dealt
        .enumerate()
        .take_while(|&(index, (round, _))| index < count || round == 0)
        .map(|(_, (round, level))| (level, round));
    Ok(chosen
        .sorted()
        .map(|(level, round)| (levels[level].1[round].clone(), levels[level].0))
        .collect())
}

/// Up to `count` unsolvable cases: solvable ones with two pieces swapped, or one turned.
fn unsolvable(
    oracle: &dyn Oracle,
    solvable: &[&Case],
    count: usize,
    seed: u64,
) -> Result<Vec<Case>> {
    let (definition, mut random) = (oracle.definition(), Random::new(!seed));
    let (notation, mut found) = (&definition.notation, Vec::new());
    for _ in 0..8 * count + 64 {
        let Some(mut case) = random.pick(solvable).map(|&case| case.clone()) else { break };
        let (cell, other) = (random.below(notation.cells()), random.below(notation.cells()));
        if random.below(4) == 0 {
            case.start.0[cell] = notation.values.twisted(case.start.0[cell], 1);
        } else if notation.set_of(cell) == notation.set_of(other) {
            case.start.0.swap(cell, other);
        }
        if definition.rules.allows(&case.start) && oracle.distance(&case)?.is_none() {
            found.push(case);
        }
    }
    Ok(found.into_iter().unique().take(count).collect())
}

pub(crate) struct Session<'a> {
    pub(crate) grader: Grader<'a>,
    pub(crate) solver: Solver,
    /// The cases of a run. Without it, batches start at 1 and grow while they are quick.
    pub(crate) batch: Option<usize>,
    pub(crate) search: &'a Search,
}

struct Shared<'a> {
    cases: Mutex<Cases<'a>>,
    tally: Mutex<Tally>,
    /// The size of the next batch, and the most that it may grow to.
    size: AtomicUsize,
    largest: usize,
    /// How much of [`PATIENCE`] is used up.
    trouble: AtomicUsize,
}

impl Session<'_> {
    /// Runs all `count` cases, unless the solver keeps crashing or hanging.
    pub(crate) fn run(&self, cases: Cases<'_>, count: u64) -> Result<Tally> {
        let workers = rayon::current_num_threads();
        let largest = (count as usize / 16)
            .clamp(4, MAX_BATCH.min((1 << 22) / self.grader.format.definition.notation.cells()));
        let size = AtomicUsize::new(self.batch.unwrap_or(1));
        let shared = Shared {
            cases: Mutex::new(cases),
            tally: Mutex::default(),
            size,
            largest,
            trouble: AtomicUsize::new(0),
        };
        self.search.tell(Event::Started { unit: "cases", total: Some(count) });
        let results: Vec<Result<()>> = std::thread::scope(|scope| {
            let work =
                || self.work(&shared).inspect_err(|_| shared.trouble.store(PATIENCE, Relaxed));
            let threads = (0..workers).map(|_| scope.spawn(work)).collect_vec();
            threads
                .into_iter()
                .map(|thread| {
                    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                })
                .collect()
        });
        self.search.tell(Event::Finished);
        results.into_iter().collect::<Result<()>>()?;
        self.follow_up(shared.tally.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn work(&self, shared: &Shared<'_>) -> Result<()> {
        let mut cases: Vec<Known> = Vec::new();
        while shared.trouble.load(Relaxed) < PATIENCE {
            cases.clear();
            locked(&shared.cases)
                .by_ref()
                .take(shared.size.load(Relaxed))
                .process_results(|next| cases.extend(next))?;
            if cases.is_empty() {
                break;
            }
            let (grades, time) = self.settle(&cases, shared)?;
            if self.batch.is_none() {
                let fitting = cases.len() as f64 * self.solver.timeout.as_secs_f64().min(10.0)
                    / 8.0
                    / time.as_secs_f64();
                shared.size.store(
                    (fitting as usize).min(4 * cases.len()).clamp(1, shared.largest),
                    Relaxed,
                );
            }
            self.search.tell(Event::Advanced(grades.len() as u64));
            locked(&shared.tally).add(&cases[..grades.len()], grades, time);
        }
        Ok(())
    }

    /// One run of the solver.
    fn attempt(
        &self,
        cases: &[Known],
    ) -> Result<(std::result::Result<Vec<Grade>, Fault>, Duration)> {
        let mut input = String::new();
        write_input(self.grader.format.definition, cases.iter().map(|case| &case.0), &mut input);
        let moves: usize = cases.iter().map(|case| case.1.unwrap_or(0) as usize).sum();
        let run = self.solver.run(input, OUTPUT + OUTPUT_PER_CASE * cases.len() + 8 * moves)?;
        Ok((
            run.output
                .map_or_else(|fault| Ok(Err(fault)), |output| self.grader.grade(cases, &output))?,
            run.time,
        ))
    }

    /// Grades the cases, or the first of them if patience runs out, and returns the time it took.
    fn settle(&self, cases: &[Known], shared: &Shared<'_>) -> Result<(Vec<Grade>, Duration)> {
        let fault = match self.attempt(cases)? {
            (Ok(grades), time) => return Ok((grades, time)),
            (Err(fault), _) => fault,
        };
        let (mut grades, mut time) = (Vec::new(), Duration::ZERO);
        if cases.len() > 1 {
            for (index, part) in cases.chunks(cases.len().div_ceil(PARTS)).enumerate() {
                if index > 0 && shared.trouble.load(Relaxed) >= PATIENCE {
                    return Ok((grades, time));
                }
                let (more, spent) = self.settle(part, shared)?;
                grades.extend(more);
                time += spent;
            }
            // The batch's failure is explained if a part fails too, or if we made it too large.
            let merely_slow = self.batch.is_none()
                && fault.verdict == Verdict::TimeLimit
                && time > self.solver.timeout / 4;
            if merely_slow || grades.iter().any(|grade| grade.is_err()) {
                return Ok((grades, time));
            }
            grades.pop();
        }
        let hung = fault.verdict == Verdict::TimeLimit;
        shared.trouble.fetch_add(
            if hung || fault.verdict == Verdict::TooMuchOutput { PATIENCE / 3 } else { 1 },
            Relaxed,
        );
        grades.push(Err(Box::new(fault)));
        Ok((grades, if hung { self.solver.timeout } else { time }))
    }

    /// Runs the simplest failure and the slowest cases alone.
    fn follow_up(&self, mut tally: Tally) -> Result<Tally> {
        tally.keep_simplest();
        if let Some(simplest) = tally.failures.first().filter(|simplest| !simplest.alone) {
            let (grades, _) = self.attempt(std::slice::from_ref(&simplest.case))?;
            tally.leaks = grades.is_ok_and(|grades| grades[0].is_ok());
        }
        for (time, case) in tally.slowest.iter_mut().filter(|_| self.batch != Some(1)) {
            *time = self.attempt(std::slice::from_ref(case))?.1;
        }
        tally.keep_slowest();
        Ok(tally)
    }
}
