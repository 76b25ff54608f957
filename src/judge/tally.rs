//! What a verification has found so far, in bounded memory.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use super::grader::Grade;
use super::verdict::{Fault, Verdict};
use crate::analysis::Known;

/// How many of the simplest failures are kept, if memory allows.
const KEPT: usize = 10_000;
/// The approximate memory of a failure's text, including its right answer.
const FAILURE_BYTES: u64 = 512;
/// How many cases are kept to be timed alone.
const SUSPECTS: usize = 6;

/// How a solver did on some cases.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Score {
    /// The number of cases that passed.
    pub passed: u64,
    /// The number of cases that failed.
    pub failed: u64,
    /// The sum of the right answers, where they are numbers.
    pub sum: f64,
    /// How many right answers were numbers equal to the distance.
    pub exact: u64,
}

impl std::iter::Sum for Score {
    fn sum<I: Iterator<Item = Self>>(scores: I) -> Self {
        scores.fold(Self::default(), |a, b| Self {
            passed: a.passed + b.passed,
            failed: a.failed + b.failed,
            sum: a.sum + b.sum,
            exact: a.exact + b.exact,
        })
    }
}

pub(super) struct Failed {
    pub(super) known: Known,
    pub(super) fault: Fault,
}

/// The hardest correctly answered case of a slow batch, kept to be timed alone.
pub(super) struct Suspect {
    pub(super) known: Known,
    /// The batch's number of cases, its time, and its time minus the solver's startup time.
    pub(super) cases: usize,
    pub(super) time: Duration,
    work: Duration,
}

#[derive(Default)]
pub(super) struct Tally {
    pub(super) by_distance: BTreeMap<u32, Score>,
    pub(super) unsolvable: Score,
    pub(super) verdicts: BTreeMap<Verdict, u64>,
    pub(super) failures: Vec<Failed>,
    pub(super) suspects: Vec<Suspect>,
    /// How many failures are kept.
    kept: usize,
}

impl Tally {
    /// A tally whose failures take about `memory` bytes. It holds up to twice as many as it keeps.
    pub(super) fn within(memory: u64, case_bytes: u64) -> Self {
        let fitting = memory / 2 / (FAILURE_BYTES + 2 * case_bytes);
        Self { kept: (fitting as usize).clamp(1, KEPT), ..Self::default() }
    }

    /// Records a batch that took `time`, of which `work` was not spent on startup.
    pub(super) fn add(
        &mut self,
        cases: &[Known],
        grades: Vec<Grade>,
        time: Duration,
        work: Duration,
    ) {
        let are_answered = grades.iter().all(Grade::is_answered);
        let mut hardest: Option<&Known> = None;
        for (known, grade) in cases.iter().zip(grades) {
            match grade {
                Grade::Right(number) => {
                    if hardest.is_none_or(|own| hardness(own) <= hardness(known)) {
                        hardest = Some(known);
                    }
                    let score = self.score_at(known.distance);
                    score.passed += 1;
                    score.sum += number;
                    score.exact += u64::from(known.distance.map(f64::from) == Some(number));
                }
                Grade::Wrong(fault) => {
                    self.score_at(known.distance).failed += 1;
                    *self.verdicts.entry(fault.verdict).or_default() += 1;
                    self.failures.push(Failed { known: known.clone(), fault: *fault });
                }
                Grade::Skipped => {}
            }
            if self.failures.len() >= 2 * self.kept {
                self.keep_simplest();
            }
        }
        if are_answered && let Some(known) = hardest {
            self.suspects.push(Suspect { known: known.clone(), cases: cases.len(), time, work });
            self.suspects.sort_by_key(|suspect| Reverse(suspect.work / suspect.cases as u32));
            self.suspects.truncate(SUSPECTS);
        }
    }

    fn score_at(&mut self, distance: Option<u32>) -> &mut Score {
        let Some(distance) = distance else { return &mut self.unsolvable };
        self.by_distance.entry(distance).or_default()
    }

    /// Sorts the failures, simplest first, and drops the last if there are too many.
    pub(super) fn keep_simplest(&mut self) {
        self.failures.sort_by(|Failed { known: a, .. }, Failed { known: b, .. }| {
            hardness(a).cmp(&hardness(b)).then_with(|| a.case.cmp(&b.case))
        });
        self.failures.truncate(self.kept);
    }
}

/// The key that orders cases by difficulty: the distance, with unsolvable cases last.
pub(super) fn hardness(known: &Known) -> u32 {
    known.distance.unwrap_or(u32::MAX)
}
