//! What a verification has found, in bounded memory.

use std::collections::BTreeMap;
use std::time::Duration;

use super::verdict::{Fault, Grade, Known, Verdict};

/// How many of the simplest failures are kept.
const KEPT: usize = 10_000;
/// How many cases are kept to be timed alone.
const SUSPECTS: usize = 6;

pub(crate) struct Failure {
    pub(crate) case: Known,
    pub(crate) fault: Fault,
    /// Whether the solver had this case and no other.
    pub(crate) alone: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Row {
    pub(crate) passed: u64,
    pub(crate) failed: u64,
    /// The sum of the right answers' numbers, and how many were the distance itself.
    pub(crate) sum: f64,
    pub(crate) tight: u64,
}

#[derive(Default)]
pub(crate) struct Tally {
    /// By distance.
    pub(crate) rows: Vec<Row>,
    pub(crate) unsolvable: Row,
    pub(crate) verdicts: BTreeMap<Verdict, u64>,
    /// The simplest first, once the run is over.
    pub(crate) failures: Vec<Failure>,
    /// Whether the simplest failure passes when it is run alone.
    pub(crate) leaks: bool,
    /// Right cases with their time: during the run their batch's share, and then their own.
    pub(crate) slowest: Vec<(Duration, Known)>,
}

impl Tally {
    pub(super) fn add(&mut self, cases: &[Known], grades: Vec<Grade>, time: Duration) {
        let passed = cases.iter().zip(&grades).filter(|(_, grade)| grade.is_ok());
        if let Some((hardest, _)) = passed.max_by_key(|(case, _)| case.1.unwrap_or(u32::MAX)) {
            self.slowest.push((time / cases.len() as u32, hardest.clone()));
            self.keep_slowest();
        }
        for (case, grade) in cases.iter().zip(grades) {
            let row = match case.1 {
                None => &mut self.unsolvable,
                Some(distance) => {
                    self.rows.resize(self.rows.len().max(distance as usize + 1), Row::default());
                    &mut self.rows[distance as usize]
                }
            };
            match grade {
                Ok(number) => {
                    row.passed += 1;
                    row.sum += number;
                    row.tight += u64::from(case.1.map(f64::from) == Some(number));
                }
                Err(fault) => {
                    row.failed += 1;
                    *self.verdicts.entry(fault.verdict).or_default() += 1;
                    self.failures.push(Failure {
                        case: case.clone(),
                        fault: *fault,
                        alone: cases.len() == 1,
                    });
                }
            }
            if self.failures.len() >= 2 * KEPT {
                self.keep_simplest();
            }
        }
    }

    pub(super) fn keep_slowest(&mut self) {
        self.slowest.sort_by_key(|(time, _)| std::cmp::Reverse(*time));
        self.slowest.truncate(SUSPECTS);
    }

    pub(super) fn keep_simplest(&mut self) {
        let distance = |failure: &Failure| failure.case.1.unwrap_or(u32::MAX);
        self.failures.sort_by(|a, b| (distance(a), &a.case.0).cmp(&(distance(b), &b.case.0)));
        self.failures.truncate(KEPT);
    }

    pub(crate) fn failed(&self) -> u64 {
        self.verdicts.values().sum()
    }

    pub(crate) fn passed(&self) -> u64 {
        self.rows.iter().chain([&self.unsolvable]).map(|row| row.passed).sum()
    }
}

impl std::iter::Sum for Row {
    fn sum<I: Iterator<Item = Self>>(rows: I) -> Self {
        rows.fold(Self::default(), |a, b| Self {
            passed: a.passed + b.passed,
            failed: a.failed + b.failed,
            sum: a.sum + b.sum,
            tight: a.tight + b.tight,
        })
    }
}
