//! Judging a solver's output against the true distances.

use itertools::Itertools;
use smallvec::smallvec;

use super::format::{Answer, Format};
use super::replies::output_text;
use super::reply::{Claim, Reply};
use super::verdict::{Fault, Verdict};
use crate::analysis::Known;
use crate::definition::{Accept, Move, State, Value};
use crate::oracle::{Case, Oracle, Solutions};
use crate::search::Context;
use crate::support::error::Result;
use crate::support::phrases::{counted, quoted};

/// The memory for grading a case, beside the case and its output.
pub(super) const GRADING_BYTES: u64 = 128;
/// The memory for an output, as a multiple of its size: a vector that has grown, and the text.
pub(super) const COPIES_OF_OUTPUT: u64 = 4;

pub(super) enum Grade {
    /// A right answer, with the number that the solver gave. That is infinite for `unsolvable`, and 0
    /// for moves.
    Right(f64),
    Wrong(Box<Fault>),
    /// The solver was not asked.
    Skipped,
}

impl Grade {
    pub(super) fn is_right(&self) -> bool {
        matches!(self, Self::Right(_))
    }

    /// Whether the solver gave an answer, right or wrong.
    pub(super) fn is_answered(&self) -> bool {
        match self {
            Self::Right(_) => true,
            Self::Wrong(fault) => !matches!(
                fault.verdict,
                Verdict::Malformed | Verdict::Crash | Verdict::TimeLimit | Verdict::TooMuchOutput
            ),
            Self::Skipped => false,
        }
    }
}

/// The result of grading a whole output.
pub(super) enum Graded {
    /// A grade for each case.
    Cases(Vec<Grade>),
    /// The run failed as a whole, so there is no answer to grade.
    Failed(Fault),
}

impl Graded {
    pub(super) fn first_fault(&self) -> Option<&Fault> {
        match self {
            Self::Failed(fault) => Some(fault),
            Self::Cases(grades) => grades.iter().find_map(|grade| match grade {
                Grade::Wrong(fault) => Some(&**fault),
                _ => None,
            }),
        }
    }
}

/// A solver's moves, which are legal, and their total cost.
struct Played {
    moves: Vec<Move>,
    cost: u64,
}

/// Gives the alphabetically first shortest solution of a case that has one.
pub(super) type FirstSolution<'a> = &'a (dyn Fn(&Known) -> Result<Vec<Move>> + Sync);

/// Returns the alphabetically first shortest solution of a solvable case, using `oracle`.
pub(super) fn first_in(oracle: &dyn Oracle, known: &Known, context: &Context) -> Result<Vec<Move>> {
    let distance = known.distance.expect("only a case that can be solved has a first solution");
    Solutions { oracle, case: &known.case, distance, context }.first_in_order()
}

#[derive(Clone, Copy)]
pub(super) struct Grader<'a> {
    pub(super) first_solution: FirstSolution<'a>,
    pub(super) format: Format<'a>,
    pub(super) accept: Accept,
}

impl Grader<'_> {
    pub(super) fn grade(&self, cases: &[Known], output: &[u8]) -> Result<Graded> {
        let malformed = |reason: String| {
            Ok(Graded::Failed(Verdict::Malformed.because(reason).in_output(output)))
        };
        let text = match output_text(output) {
            Ok(text) => text,
            Err(reason) => return malformed(reason),
        };
        let replies = match self.format.replies(&text, cases, self.accept) {
            Ok(replies) => replies,
            Err(reason) => return malformed(reason),
        };
        let mut grades = Vec::with_capacity(cases.len());
        for (known, reply) in cases.iter().zip(&replies) {
            grades.push(self.grade_reply(known, reply)?);
        }
        Ok(Graded::Cases(grades))
    }

    #[inline]
    fn grade_reply(&self, known: &Known, reply: &Reply<'_>) -> Result<Grade> {
        let fault = match reply.claim {
            Claim::Unsolvable if known.distance.is_none() => {
                return Ok(Grade::Right(f64::INFINITY));
            }
            Claim::Number(number) if number < 0.0 && self.must_be_zero(known) => {
                Some(Verdict::Inconsistent.because(format!("it says {number} at a goal, not 0")))
            }
            Claim::Unsolvable => Some(self.wrong_number(known, self.format.unsolvable)),
            Claim::Number(number) if self.is_right_number(known, number) => {
                return Ok(Grade::Right(number));
            }
            Claim::Number(number) => Some(self.wrong_number(known, &number.to_string())),
            Claim::Moves { moves, colour, length } => {
                match self.replay_from_any_origin(&known.case, moves, colour) {
                    Ok(played) => self.fault_of_solution(known, &played, length)?,
                    Err(fault) => Some(fault),
                }
            }
        };
        Ok(match fault {
            Some(fault) => Grade::Wrong(Box::new(fault.in_output(reply.text.as_bytes()))),
            None => Grade::Right(0.0),
        })
    }

    fn must_be_zero(&self, known: &Known) -> bool {
        self.format.answer == Answer::Consistent && known.distance == Some(0)
    }

    fn is_right_number(&self, known: &Known, number: f64) -> bool {
        let distance = known.distance.map(f64::from);
        if self.format.answer.is_a_bound() {
            distance.is_none_or(|distance| number <= distance)
        } else {
            distance == Some(number)
        }
    }

    fn wrong_number(&self, known: &Known, said: &str) -> Fault {
        let is_bound = self.format.answer.is_a_bound();
        let verdict = if is_bound { Verdict::BoundTooHigh } else { Verdict::WrongDistance };
        verdict.because(format!("it says {said}, but {}", truth(known)))
    }

    /// Checks moves that do solve the case. `said` is the length that the solver claimed, if any.
    fn fault_of_solution(
        &self,
        known: &Known,
        played: &Played,
        said: Option<f64>,
    ) -> Result<Option<Fault>> {
        let length = || {
            if self.format.definition.costs.are_unit() {
                format!("takes {}", counted(played.cost, "move"))
            } else {
                format!("costs {}", played.cost)
            }
        };
        let is_too_long =
            self.accept != Accept::Any && known.distance.map(u64::from) != Some(played.cost);
        if known.distance.is_none() || is_too_long {
            let verdict = if known.distance.is_some() {
                Verdict::NotShortest
            } else {
                Verdict::WrongDistance
            };
            return Ok(Some(verdict.because(format!("it {}, but {}", length(), truth(known)))));
        }
        if let Some(said) = said.filter(|&said| said != played.cost as f64) {
            let reason = format!("it says {said}, but its solution {}", length());
            return Ok(Some(Verdict::WrongDistance.because(reason)));
        }
        if self.accept == Accept::First {
            let first = (self.first_solution)(known)?;
            let name = |played: &Move| self.format.definition.move_name(*played);
            if !played.moves.iter().map(name).eq(first.iter().map(name)) {
                let reason =
                    format!("{} is as short and comes first", quoted(&self.format.moves(&first)));
                return Ok(Some(Verdict::NotFirst.because(reason)));
            }
        }
        Ok(None)
    }

    /// Replays a solver's moves. In a forward question they lead to the case, from the start or
    /// from any goal. If they fail from every origin, the first origin's fault is returned.
    fn replay_from_any_origin(
        &self,
        case: &Case,
        text: &str,
        colour: Option<Value>,
    ) -> std::result::Result<Played, Fault> {
        let definition = self.format.definition;
        if !definition.is_forward() {
            return self.replay(case, text, colour);
        }
        let ways = definition
            .rules
            .goals
            .iter()
            .map(|origin| Case::pair(origin.clone(), case.start.clone()));
        let replays = ways.map(|way| self.replay(&way, text, colour));
        replays.find_or_first(std::result::Result::is_ok).expect("a puzzle has a goal")
    }

    /// Plays the moves in `text`. Fails unless they are legal and reach a goal of the given colour.
    fn replay(
        &self,
        case: &Case,
        text: &str,
        colour: Option<Value>,
    ) -> std::result::Result<Played, Fault> {
        let definition = self.format.definition;
        let mut ends = smallvec![(case.start.clone(), 0)];
        let mut played = Played { moves: Vec::new(), cost: 0 };
        for name in definition.names_in_answer(text) {
            let Some(next) = definition.find_move(name) else {
                let why = if played.moves.is_empty() && name.parse::<f64>().is_ok() {
                    "is a number, but the expected answer is a list of moves"
                } else {
                    "is not a move of this puzzle"
                };
                return Err(illegal_move(played.moves.len(), name, why));
            };
            let later = definition.play_by_name(&ends, next);
            if later.is_empty() {
                let why = format!("cannot be played from {}", definition.format(&ends[0].0));
                return Err(illegal_move(played.moves.len(), name, &why));
            }
            played.moves.push(next);
            ends = later;
        }
        let is_solved = |end: &State| case.is_solved_by(end, |state| definition.is_goal(state));
        let Some((state, cost)) = ends.iter().find(|(end, _)| is_solved(end)) else {
            return Err(Verdict::GoalNotReached
                .because(format!("the moves end at {}", definition.format(&ends[0].0))));
        };
        played.cost = *cost;
        if let Some((said, real)) = colour.zip(definition.filling_colour(state))
            && said != real
        {
            return Err(Verdict::WrongColour.because(format!(
                "it says colour {}, but the moves bring colour {}",
                definition.notation.text(said),
                definition.notation.text(real)
            )));
        }
        Ok(played)
    }
}

fn illegal_move(index: usize, name: &str, why: &str) -> Fault {
    Verdict::IllegalMove.because(format!("move {}, {}, {why}", index + 1, quoted(name)))
}

fn truth(known: &Known) -> String {
    match known.distance {
        Some(distance) => format!("the distance is {distance}"),
        None => "it is unsolvable".to_owned(),
    }
}
