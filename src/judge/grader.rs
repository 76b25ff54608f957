//! Judging a solver's output against the true distances.

use itertools::Itertools;

use super::format::{Answer, Format, distance_text};
use super::replies::{Claim, Reply, output_text};
use super::verdict::{Fault, Verdict};
use crate::analysis::{Case, Known, Lookup};
use crate::definition::{AnswerPart, Definition, Move, Value};
use crate::puzzle::Puzzle;
use crate::support::error::Result;
use crate::support::phrases::{counted, quoted};

/// The output that a right answer may take, for each case and for each byte of its moves.
const OUTPUT_PER_CASE: u64 = 128;
const OUTPUT_PER_MOVE_BYTE: u64 = 2;
/// The memory for grading a case, beside the case and its output.
pub(super) const GRADING_BYTES: u64 = 128;
/// An output is held as bytes in a list that has grown, and as text.
pub(super) const COPIES_OF_OUTPUT: u64 = 4;

pub(super) enum Grade {
    /// With the answer's number, or 0 if it has none.
    Right(f64),
    Wrong(Box<Fault>),
}

impl Grade {
    pub(super) fn is_right(&self) -> bool {
        matches!(self, Self::Right(_))
    }
}

/// What came of a whole output.
pub(super) enum Graded {
    /// A grade for each case.
    Cases(Vec<Grade>),
    /// There is no answer to grade.
    Failed(Fault),
}

#[derive(Clone, Copy)]
pub(super) struct Grader<'a> {
    pub(super) lookup: &'a dyn Lookup<Definition>,
    pub(super) format: Format<'a>,
    /// Whether only the alphabetically first shortest solution is right.
    pub(super) wants_first: bool,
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
        let replies = match self.format.replies(&text, cases) {
            Ok(replies) => replies,
            Err(reason) => return malformed(reason),
        };
        let grades =
            cases.iter().zip(&replies).map(|(known, reply)| self.grade_reply(known, reply));
        grades.collect::<Result<_>>().map(Graded::Cases)
    }

    /// More output than any right answer to this case has.
    pub(super) fn output_for(&self, known: &Known) -> u64 {
        let moves =
            if self.format.parts.contains(&AnswerPart::Moves) { known.distance } else { None };
        let move_bytes = self.format.definition.longest_move_name() as u64 + 1;
        OUTPUT_PER_CASE + u64::from(moves.unwrap_or(0)) * move_bytes * OUTPUT_PER_MOVE_BYTE
    }

    /// The right answer, without its last line break.
    pub(super) fn expected(&self, known: &Known) -> Result<String> {
        if self.format.parts == [AnswerPart::Distance] {
            return Ok(distance_text(known.distance));
        }
        let mut text = String::new();
        self.format.write_answer(self.lookup, &known.case, &mut text)?;
        Ok(text.trim_end().to_owned())
    }

    fn grade_reply(&self, known: &Known, reply: &Reply<'_>) -> Result<Grade> {
        let fault = match reply.claim {
            Claim::Unsolvable if known.distance.is_none() => None,
            Claim::Unsolvable => Some(self.wrong_number(known, "unsolvable")),
            Claim::Number(number) if self.is_right_number(known, number) => {
                return Ok(Grade::Right(number));
            }
            Claim::Number(number) => Some(self.wrong_number(known, &number.to_string())),
            Claim::Moves { moves, colour } => {
                match self.replay_from_any_origin(&known.case, moves, colour) {
                    Ok(played) => self.fault_of_solution(known, &played)?,
                    Err(fault) => Some(fault),
                }
            }
        };
        Ok(match fault {
            Some(fault) => {
                Grade::Wrong(Box::new(fault.in_output(reply.lines.join("\n").as_bytes())))
            }
            None => Grade::Right(0.0),
        })
    }

    fn is_right_number(&self, known: &Known, number: f64) -> bool {
        let distance = known.distance.map(f64::from);
        if self.format.answer == Answer::Bound {
            distance.is_none_or(|distance| number <= distance)
        } else {
            distance == Some(number)
        }
    }

    fn wrong_number(&self, known: &Known, said: &str) -> Fault {
        let is_bound = self.format.answer == Answer::Bound;
        let verdict = if is_bound { Verdict::BoundTooHigh } else { Verdict::WrongDistance };
        verdict.because(format!("it says {said}, but {}", truth(known)))
    }

    /// What is wrong with moves that do solve the case.
    fn fault_of_solution(&self, known: &Known, played: &[Move]) -> Result<Option<Fault>> {
        if known.distance != Some(played.len() as u32) {
            let verdict = if known.distance.is_some() {
                Verdict::NotShortest
            } else {
                Verdict::WrongDistance
            };
            let reason =
                format!("it takes {}, but {}", counted(played.len(), "move"), truth(known));
            return Ok(Some(verdict.because(reason)));
        }
        if self.wants_first {
            let first = self.lookup.first_solution(&known.case)?;
            if played != first {
                let reason =
                    format!("{} is as short and comes first", quoted(&self.format.moves(&first)));
                return Ok(Some(Verdict::NotFirst.because(reason)));
            }
        }
        Ok(None)
    }

    /// Where distances are counted forwards, the moves lead to the case, from the start or from any
    /// goal. The fault is that of the first of those.
    fn replay_from_any_origin(
        &self,
        case: &Case,
        text: &str,
        colour: Option<Value>,
    ) -> std::result::Result<Vec<Move>, Fault> {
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

    /// The moves, if they are legal and end at a goal with the colour claimed.
    fn replay(
        &self,
        case: &Case,
        text: &str,
        colour: Option<Value>,
    ) -> std::result::Result<Vec<Move>, Fault> {
        let definition = self.format.definition;
        let mut state = case.start.clone();
        let mut played = Vec::new();
        for name in move_names(definition, text) {
            let Some(next) = definition.find_move(name) else {
                return Err(illegal_move(played.len(), name, "is no move of this puzzle"));
            };
            let Some(after) = definition.play(&state, next) else {
                let why = format!("cannot be played from {}", definition.format(&state));
                return Err(illegal_move(played.len(), name, &why));
            };
            state = after;
            played.push(next);
        }
        if !case.is_solved_by(definition, &state) {
            return Err(Verdict::GoalNotReached
                .because(format!("the moves end at {}", definition.format(&state))));
        }
        if let Some((said, real)) = colour.zip(definition.filling_colour(&state))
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

/// Blanks and commas separate moves. Where every move is one letter, they may be joined.
fn move_names<'t>(definition: &Definition, text: &'t str) -> impl Iterator<Item = &'t str> {
    let has_letters = definition.has_letter_moves();
    let words = text.split(|c: char| c.is_whitespace() || c == ',');
    words.filter(|word| !word.is_empty()).flat_map(move |token| {
        let is_run = has_letters && definition.find_move(token).is_none();
        token.split_inclusive(move |_| is_run)
    })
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
