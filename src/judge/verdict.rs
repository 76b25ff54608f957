//! What can be wrong with an answer.

use std::fmt;

use itertools::Itertools;

use crate::support::phrases::excerpt;
use crate::support::text::decode;

/// The most lines of a wrong answer that are kept, and the most characters of each.
const SHOWN_LINES: usize = 8;
const SHOWN_LENGTH: usize = 400;

/// Why an answer, or a run of a solver, is rejected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The number is not the distance, or the case is wrongly called solvable or unsolvable.
    WrongDistance,
    /// A move is unknown, or cannot be played where it is.
    IllegalMove,
    /// The moves do not solve the case.
    GoalNotReached,
    /// The moves bring a different colour to the goal than the answer claims.
    WrongColour,
    /// There is a shorter solution.
    NotShortest,
    /// The alphabetically first shortest solution is required, and this is a later one.
    NotFirst,
    /// A lower bound is above the distance.
    BoundTooHigh,
    /// The output cannot be split into answers.
    Malformed,
    /// The solver ended with an error.
    Crash,
    /// The solver exceeded its time limit.
    TimeLimit,
    /// The solver printed far more than any answer needs.
    TooMuchOutput,
    /// A heuristic is not 0 at a goal, or falls by more than a move's cost.
    Inconsistent,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WrongDistance => "wrong distance",
            Self::IllegalMove => "illegal move",
            Self::GoalNotReached => "goal not reached",
            Self::WrongColour => "wrong colour",
            Self::NotShortest => "not shortest",
            Self::NotFirst => "not first",
            Self::BoundTooHigh => "bound too high",
            Self::Inconsistent => "inconsistent",
            Self::Malformed => "malformed output",
            Self::Crash => "crash",
            Self::TimeLimit => "time limit",
            Self::TooMuchOutput => "too much output",
        })
    }
}

impl Verdict {
    pub(super) fn because(self, reason: impl Into<String>) -> Fault {
        Fault { verdict: self, reason: reason.into(), got: String::new(), was_alone: false }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) verdict: Verdict,
    pub(super) reason: String,
    /// What the solver printed.
    pub(super) got: String,
    /// Whether the run had this case and no other.
    pub(super) was_alone: bool,
}

impl Fault {
    pub(super) fn in_output(self, output: &[u8]) -> Self {
        Self { got: shown(output), ..self }
    }
}

/// The start of some output, safe to print.
pub(super) fn shown(output: &[u8]) -> String {
    let text = decode(&output[..output.len().min(SHOWN_LINES * SHOWN_LENGTH)]);
    text.trim_end().lines().take(SHOWN_LINES).map(|line| excerpt(line, SHOWN_LENGTH)).join("\n")
}
