//! Judging a solver's output against the table.

use std::fmt;

use super::answer::{Answer, Format, Reply};
use crate::analysis::{Case, Oracle};
use crate::definition::{Move, Value};
use crate::support::error::Result;
use crate::support::phrases::{counted, excerpt, quoted};
use crate::support::text::words;

/// The most characters of a wrong answer that are kept.
pub(super) const SHOWN: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    WrongDistance,
    IllegalMove,
    GoalNotReached,
    WrongColour,
    NotShortest,
    NotFirst,
    BoundTooHigh,
    Malformed,
    Crash,
    TimeLimit,
    TooMuchOutput,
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
            Self::Malformed => "malformed output",
            Self::Crash => "crash",
            Self::TimeLimit => "time limit",
            Self::TooMuchOutput => "too much output",
        })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(crate) verdict: Verdict,
    pub(crate) reason: String,
    /// What the solver printed.
    pub(crate) got: String,
}

/// A case with its true distance.
pub(crate) type Known = (Case, Option<u32>);

/// A right answer's number, or 0 if it has none; or what is wrong.
pub(crate) type Grade = std::result::Result<f64, Box<Fault>>;

type Finding = Option<(Verdict, String)>;

#[derive(Clone, Copy)]
pub(crate) struct Grader<'a> {
    pub(crate) oracle: &'a dyn Oracle,
    pub(crate) format: Format<'a>,
    /// Whether only the alphabetically first solution is right, whatever the problem says.
    pub(crate) strict: bool,
}

impl Grader<'_> {
    /// A grade for each case, or the fault of an output that cannot be split into answers.
    pub(crate) fn grade(
        &self,
        cases: &[Known],
        output: &[u8],
    ) -> Result<std::result::Result<Vec<Grade>, Fault>> {
        let malformed =
            |reason| Ok(Err(Fault { verdict: Verdict::Malformed, reason, got: shown(output) }));
        let text = match Format::text(output) {
            Ok(text) => text,
            Err(reason) => return malformed(reason),
        };
        let said = match self.format.read(&text, cases.iter().map(|case| case.1)) {
            Ok(said) => said,
            Err(reason) => return malformed(reason),
        };
        let grades = cases.iter().zip(said).map(|((case, distance), (reply, lines))| {
            Ok(match (self.examine(case, *distance, &reply)?, reply) {
                (Some((verdict, reason)), _) => Err(Box::new(Fault {
                    verdict,
                    reason,
                    got: shown(lines.join("\n").as_bytes()),
                })),
                (None, Reply::Number(number)) => Ok(number),
                (None, _) => Ok(0.0),
            })
        });
        grades.collect::<Result<_>>().map(Ok)
    }

    fn examine(&self, case: &Case, distance: Option<u32>, reply: &Reply<'_>) -> Result<Finding> {
        let truth = || {
            distance
                .map_or("it is unsolvable".into(), |distance| format!("the distance is {distance}"))
        };
        let bounds = self.format.answer == Answer::Bound;
        let wrong = if bounds { Verdict::BoundTooHigh } else { Verdict::WrongDistance };
        Ok(match *reply {
            Reply::Unsolvable => {
                distance.map(|_| (wrong, format!("it says unsolvable, but {}", truth())))
            }
            Reply::Number(number) => {
                let distance = distance.map(f64::from);
                let right = if bounds {
                    distance.is_none_or(|distance| number <= distance)
                } else {
                    distance == Some(number)
                };
                (!right).then(|| (wrong, format!("it says {number}, but {}", truth())))
            }
            Reply::Moves { moves, colour } => match self.replay(case, moves, colour) {
                Err(finding) => Some(finding),
                Ok(played) if Some(played.len() as u32) != distance => {
                    let verdict = if distance.is_some() {
                        Verdict::NotShortest
                    } else {
                        Verdict::WrongDistance
                    };
                    Some((
                        verdict,
                        format!("it takes {}, but {}", counted(played.len(), "move"), truth()),
                    ))
                }
                Ok(played) if self.strict || self.format.demands_first() => {
                    let first = self.oracle.solve(case)?.unwrap_or_default();
                    (played != first).then(|| {
                        (
                            Verdict::NotFirst,
                            format!(
                                "{} is as short and comes first",
                                quoted(&self.format.moves(&first))
                            ),
                        )
                    })
                }
                Ok(_) => None,
            },
        })
    }

    /// The moves, if they are legal and end at a goal with the colour claimed.
    fn replay(
        &self,
        case: &Case,
        text: &str,
        colour: Option<Value>,
    ) -> std::result::Result<Vec<Move>, (Verdict, String)> {
        let definition = self.format.definition;
        let letters = definition.has_letter_moves();
        let names = words(text).flat_map(|word| {
            let split = letters && definition.find_move(word).is_none();
            word.split_inclusive(move |_| split)
        });
        let (mut state, mut played) = (case.start.clone(), Vec::new());
        for name in names {
            let illegal = |why: &str| {
                (
                    Verdict::IllegalMove,
                    format!("move {}, {}, {why}", played.len() + 1, quoted(name)),
                )
            };
            let which =
                definition.find_move(name).ok_or_else(|| illegal("is no move of this puzzle"))?;
            state = definition.play(&state, which).ok_or_else(|| {
                illegal(&format!("cannot be played from {}", definition.format(&state)))
            })?;
            played.push(which);
        }
        if !case.is_solved_by(definition, &state) {
            return Err((
                Verdict::GoalNotReached,
                format!("the moves end at {}", definition.format(&state)),
            ));
        }
        match colour.zip(definition.filling_colour(&state)) {
            Some((said, real)) if said != real => {
                let (said, real) = (definition.notation.text(said), definition.notation.text(real));
                Err((
                    Verdict::WrongColour,
                    format!("it says colour {said}, but the moves bring colour {real}"),
                ))
            }
            _ => Ok(played),
        }
    }
}

/// The start of some output, safe to print.
pub(super) fn shown(output: &[u8]) -> String {
    let text = crate::support::text::decode(&output[..output.len().min(8 * SHOWN)]).into_owned();
    text.trim_end().lines().take(8).map(|line| excerpt(line, SHOWN)).collect::<Vec<_>>().join("\n")
}
