//! A solver's output: writing the right one, and reading anyone's.

use std::fmt::Write as _;

use itertools::Itertools;

use crate::analysis::{Case, Oracle};
use crate::definition::{Definition, Judge, Move, Value};
use crate::support::error::Result;
use crate::support::phrases::{counted, quoted};
use crate::support::text::{decode, narrowed, words};

const UNSOLVABLE: &str = "unsolvable";
const NO_MOVES: &str = "No moves needed";

/// What a solver prints for each case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Answer {
    /// What the puzzle's judge asks for
    Judge,
    /// The distance, or `unsolvable`
    Distance,
    /// A line of moves, or `unsolvable`
    Moves,
    /// A number that is at most the distance
    Bound,
}

/// What a solver said of one case.
pub(super) enum Reply<'a> {
    Unsolvable,
    Number(f64),
    Moves { moves: &'a str, colour: Option<Value> },
}

/// A reply with the text that it was read from.
pub(super) type Said<'a> = (Reply<'a>, [&'a str; 2]);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    Number,
    Line,
    ColourThenMoves,
    MovesThenColour,
}

#[derive(Clone, Copy)]
pub(crate) struct Format<'a> {
    pub(super) definition: &'a Definition,
    pub(super) answer: Answer,
    shape: Shape,
}

impl<'a> Format<'a> {
    pub(crate) fn new(definition: &'a Definition, answer: Answer) -> Self {
        let shape = match (answer, definition.judge) {
            (Answer::Distance | Answer::Bound, _) | (Answer::Judge, Judge::Lock) => Shape::Number,
            (Answer::Judge, Judge::Well) => Shape::ColourThenMoves,
            (Answer::Judge, Judge::RotationGame) => Shape::MovesThenColour,
            _ => Shape::Line,
        };
        Self { definition, answer, shape }
    }

    /// Whether the problem asks for the alphabetically first solution.
    pub(super) fn demands_first(&self) -> bool {
        self.shape == Shape::MovesThenColour
    }

    /// Moves as the judge writes them.
    pub(crate) fn moves(&self, moves: &[Move]) -> String {
        let separator =
            if matches!(self.definition.judge, Judge::Lines | Judge::Lock) { " " } else { "" };
        moves.iter().map(|&which| self.definition.move_name(which)).join(separator)
    }

    /// Appends the right answer.
    pub(crate) fn write(&self, oracle: &dyn Oracle, case: &Case, out: &mut String) -> Result<()> {
        if self.shape == Shape::Number {
            let _ = match oracle.distance(case)? {
                Some(distance) => writeln!(out, "{distance}"),
                None => writeln!(out, "{UNSOLVABLE}"),
            };
            return Ok(());
        }
        let Some(solution) = oracle.solve(case)? else {
            let _ = writeln!(out, "{UNSOLVABLE}");
            return Ok(());
        };
        let (definition, moves) = (self.definition, self.moves(&solution));
        let end = || {
            solution
                .iter()
                .try_fold(case.start.clone(), |state, &which| definition.play(&state, which))
        };
        let colour = || {
            end()
                .and_then(|end| definition.filling_colour(&end))
                .map_or("", |colour| definition.notation.text(colour))
        };
        let _ = match self.shape {
            Shape::ColourThenMoves => writeln!(out, "{}\n{moves}", colour()),
            Shape::MovesThenColour => {
                writeln!(out, "{}\n{}", if moves.is_empty() { NO_MOVES } else { &moves }, colour())
            }
            _ => writeln!(out, "{moves}"),
        };
        Ok(())
    }

    /// A solver's bytes as text, or why they are none.
    pub(super) fn text(output: &[u8]) -> std::result::Result<std::borrow::Cow<'_, str>, String> {
        let text = decode(output);
        match text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)) {
            Some(line) => Err(format!("line {} of the output is not UTF-8", line + 1)),
            None => Ok(text),
        }
    }

    /// One reply for each of the cases at these distances, or what is malformed.
    pub(super) fn read<'t>(
        &self,
        text: &'t str,
        distances: impl ExactSizeIterator<Item = Option<u32>> + Clone,
    ) -> std::result::Result<Vec<Said<'t>>, String> {
        let expected = distances.len();
        let filled = || text.lines().map(str::trim).filter(|line| !line.is_empty());
        let said: Vec<Said<'t>> = match self.shape {
            Shape::Number => words(text)
                .take(expected + 1)
                .map(|word| Ok::<_, String>((self.number(word)?, [word, ""])))
                .try_collect()?,
            // An empty line is the answer for a solved state. Where all other answers are there,
            // it makes no difference whether empty lines are.
            Shape::Line
                if filled().count()
                    == distances.clone().filter(|&distance| distance != Some(0)).count() =>
            {
                let mut lines = filled();
                distances
                    .map(|distance| {
                        line_reply(if distance == Some(0) {
                            ""
                        } else {
                            lines.next().unwrap_or_default()
                        })
                    })
                    .collect()
            }
            Shape::Line => {
                let (lines, needed) = (text.lines().map(str::trim).enumerate(), expected);
                lines
                    .filter(|(index, line)| *index < needed || !line.is_empty())
                    .take(needed + 1)
                    .map(|(_, line)| line_reply(line))
                    .collect()
            }
            _ => self.with_colours(filled(), expected + 1)?,
        };
        match said.get(expected) {
            Some((_, [extra, _])) => Err(format!(
                "extra output after {}: {}",
                counted(expected, "answer"),
                quoted(extra)
            )),
            None if said.len() < expected => Err(format!(
                "the output has {} for {}",
                counted(said.len(), "answer"),
                counted(expected, "case")
            )),
            None => Ok(said),
        }
    }

    fn number(&self, word: &str) -> std::result::Result<Reply<'static>, String> {
        if let Ok(distance) = word.parse::<u32>() {
            return Ok(Reply::Number(distance.into()));
        }
        let plain: String = word.chars().map(narrowed).collect();
        match (self.answer, plain.parse::<f64>()) {
            _ if plain.eq_ignore_ascii_case(UNSOLVABLE) => Ok(Reply::Unsolvable),
            (Answer::Bound, Ok(bound)) if !bound.is_nan() => Ok(Reply::Number(bound)),
            _ if plain == "-1" => Ok(Reply::Unsolvable),
            (_, Ok(number)) if plain.parse::<i128>().is_ok() => Ok(Reply::Number(number)),
            _ => Err(format!("expected a whole number, found {}", quoted(word))),
        }
    }

    /// Replies of two lines, a colour and moves, in the judge's order.
    fn with_colours<'t>(
        &self,
        lines: impl Iterator<Item = &'t str>,
        limit: usize,
    ) -> std::result::Result<Vec<Said<'t>>, String> {
        let colour = |line: &str| {
            words(line).exactly_one().ok().and_then(|word| self.definition.notation.value(0, word))
        };
        let not_a_colour =
            |line: &str| format!("expected a colour alone on its line, found {}", quoted(line));
        let (mut lines, mut said) = (lines.peekable(), Vec::new());
        while let Some(first) = lines.next().filter(|_| said.len() < limit) {
            if said.len() + 1 == limit || first.eq_ignore_ascii_case(UNSOLVABLE) {
                said.push((Reply::Unsolvable, [first, ""]));
            } else if self.shape == Shape::ColourThenMoves {
                let moves = lines
                    .next_if(|line| {
                        colour(line).is_none() && !line.eq_ignore_ascii_case(UNSOLVABLE)
                    })
                    .unwrap_or_default();
                said.push((
                    Reply::Moves {
                        moves,
                        colour: Some(colour(first).ok_or_else(|| not_a_colour(first))?),
                    },
                    [first, moves],
                ));
            } else if colour(first).is_some() {
                return Err(format!("expected moves or `{NO_MOVES}`, found {}", quoted(first)));
            } else {
                let second = lines.next().unwrap_or_default();
                let moves = if first.split_whitespace().join(" ").eq_ignore_ascii_case(NO_MOVES) {
                    ""
                } else {
                    first
                };
                said.push((
                    Reply::Moves {
                        moves,
                        colour: Some(colour(second).ok_or_else(|| not_a_colour(second))?),
                    },
                    [first, second],
                ));
            }
        }
        Ok(said)
    }
}

fn line_reply(line: &str) -> Said<'_> {
    (
        if line.eq_ignore_ascii_case(UNSOLVABLE) {
            Reply::Unsolvable
        } else {
            Reply::Moves { moves: line, colour: None }
        },
        [line, ""],
    )
}
