//! Reading a solver's answers against the lines of the answer template. Empty lines are skipped.

use super::format::{Format, NUMBER};
use super::reply::{Claim, Reply, has_same_words, is_whole_number};
use crate::definition::{Field, Part, Value};
use crate::support::phrases::quoted;

const MOVES_ALONE: &[Part] = &[Part::Field(Field::Moves)];

/// What has been read of one answer.
#[derive(Clone, Default)]
struct Said<'t> {
    number: usize,
    is_unsolvable: bool,
    distance: Option<f64>,
    moves: &'t str,
    colour: Option<Value>,
}

pub(super) struct AnswerReader<'a, 't> {
    format: &'a Format<'a>,
    /// The non-empty lines of the answer template.
    lines: Vec<&'a [Part]>,
    /// The output that has not been read. It does not start with a blank.
    rest: &'t str,
}

impl<'a, 't> AnswerReader<'a, 't> {
    pub(super) fn new(format: &'a Format<'a>, text: &'t str) -> Self {
        Self { format, lines: format.template.filled_lines(), rest: text.trim_start() }
    }

    pub(super) fn next_line(&self) -> Option<&'t str> {
        self.rest.lines().next().map(str::trim_end)
    }

    fn take_line(&mut self, said: &Said<'_>) -> Result<&'t str, String> {
        let line = self
            .next_line()
            .ok_or_else(|| format!("the output ends within answer {}", said.number))?;
        self.rest = self.rest[line.len()..].trim_start();
        Ok(line)
    }

    /// Returns the text consumed since `rest` was `earlier`.
    fn read_since(&self, earlier: &'t str) -> &'t str {
        earlier[..earlier.len() - self.rest.len()].trim_end()
    }

    /// The answer to the case of this number.
    pub(super) fn answer(&mut self, number: usize) -> Result<Reply<'t>, String> {
        let earlier = self.rest;
        let mut said = Said { number, ..Said::default() };
        for place in 0..self.lines.len() {
            let parts = self.lines[place];
            let is_left_out = self.format.is_unsolvable_alone || parts.iter().any(Part::is_result);
            if said.is_unsolvable && is_left_out {
                continue;
            }
            if parts == MOVES_ALONE {
                self.read_lines_of_moves(place, &mut said)?;
            } else {
                let line = self.take_line(&said)?;
                self.read_line(parts, line, &mut said)?;
            }
        }
        let claim = match said {
            Said { is_unsolvable: true, .. } => Claim::Unsolvable,
            Said { distance: Some(distance), .. } if !self.format.has_moves => {
                Claim::Number(distance)
            }
            Said { moves, colour, distance, .. } => {
                Claim::Moves { moves, colour, length: distance }
            }
        };
        Ok(Reply { claim, text: self.read_since(earlier) })
    }

    /// Reads moves that stand on their own lines: no line, one line, or a line for each move.
    fn read_lines_of_moves(&mut self, place: usize, said: &mut Said<'t>) -> Result<(), String> {
        let format = self.format;
        let has_moves = said.distance.is_some_and(|distance| distance > 0.0);
        if has_moves && format.between_moves.contains('\n') {
            let earlier = self.rest;
            for _ in 0..said.distance.unwrap_or_default() as u64 {
                self.take_line(said)?;
            }
            said.moves = self.read_since(earlier);
            return Ok(());
        }
        let is_missing =
            self.next_line().is_none_or(|line| self.could_follow_moves(line, place, said));
        if is_missing && format.no_moves.is_empty() {
            return Ok(());
        }
        let line = self.take_line(said)?;
        if is_missing && !has_same_words(line, format.no_moves) {
            let no_moves = quoted(format.no_moves);
            return Err(format!("expected moves or {no_moves}, found {}", quoted(line)));
        }
        self.read_line(MOVES_ALONE, line, said)
    }

    /// Whether `line` is what follows the moves, which the template expects on its line `place`.
    fn could_follow_moves(&self, line: &'t str, place: usize, said: &Said<'t>) -> bool {
        let is_first_result = said.distance.is_none() && said.colour.is_none();
        if self.lines.len() == 1 || is_first_result && self.format.says_unsolvable(line) {
            return false;
        }
        // A distance of 0 has already said that there are no moves.
        if said.distance == Some(0.0)
            && self.format.no_moves.is_empty()
            && !self.format.definition.costs.has_zero()
        {
            return true;
        }
        if said.distance.is_some_and(|distance| distance > 0.0)
            || self.format.definition.reads_as_moves(line)
        {
            return false;
        }
        let (parts, mut then) = match self.lines.get(place + 1) {
            Some(parts) => (parts, said.clone()),
            None => (&self.lines[0], Said { number: said.number + 1, ..Said::default() }),
        };
        self.read_line(parts, line, &mut then).is_ok()
    }

    /// Whether a line is all that is said of a case without a solution.
    fn is_unsolvable(&self, line: &str, said: &Said<'_>) -> bool {
        let word = self.format.unsolvable;
        if word.contains(NUMBER) {
            return has_same_words(line, &word.replace(NUMBER, &said.number.to_string()));
        }
        let is_distance = self.lines[0] == [Part::Field(Field::Distance)];
        self.format.says_unsolvable(line) || is_distance && self.format.takes_minus_one(line)
    }

    fn read_line(&self, parts: &[Part], line: &'t str, said: &mut Said<'t>) -> Result<(), String> {
        let format = self.format;
        if format.is_unsolvable_alone && parts == self.lines[0] && self.is_unsolvable(line, said) {
            said.is_unsolvable = true;
            return Ok(());
        }
        let mut rest = line;
        for (place, part) in parts.iter().enumerate() {
            let is_apart = place == 0 || rest.is_empty() || rest.starts_with(char::is_whitespace);
            rest = rest.trim_start();
            let following =
                if let Some(Part::Text(text)) = parts.get(place + 1) { text } else { "" };
            let is_first_result = part.is_result()
                && format.template.fields().find(|field| field.is_result()) == part.field();
            if is_first_result && !format.is_unsolvable_alone && format.says_unsolvable(rest) {
                said.is_unsolvable = true;
                return Ok(());
            }
            let expected = |what: &str| format!("expected {what}, found {}", quoted(line));
            rest = match part {
                Part::Text(text) if text.starts_with(char::is_whitespace) && !is_apart => {
                    return Err(expected(&format!("a blank before {}", quoted(rest))));
                }
                Part::Text(text) => {
                    after_words(rest, text).ok_or_else(|| expected(&quoted(text.trim())))?
                }
                Part::Field(Field::Moves) => {
                    let moves = before_words(rest, following)
                        .ok_or_else(|| expected(&quoted(following.trim())))?;
                    if moves.is_empty() && !format.no_moves.is_empty() {
                        return Err(expected(&format!("moves or {}", quoted(format.no_moves))));
                    }
                    said.moves = if has_same_words(moves, format.no_moves) { "" } else { moves };
                    return Ok(());
                }
                Part::Field(Field::Colour) => {
                    let ends = |c: char| c.is_whitespace() || following.starts_with(c);
                    let (word, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
                    said.colour = format.definition.notation.value(0, word);
                    said.colour.ok_or_else(|| expected("a colour"))?;
                    after
                }
                Part::Field(Field::Distance) => {
                    let (distance, after) =
                        split_number(rest).ok_or_else(|| expected("a whole number"))?;
                    said.distance = Some(distance);
                    after
                }
                Part::Field(_) => match split_number(rest) {
                    Some((number, after)) if number == said.number as f64 => after,
                    _ => return Err(expected(&format!("the case's number, {}", said.number))),
                },
            };
        }
        if !rest.is_empty() {
            return Err(format!(
                "expected the end of the line before {}",
                quoted(rest.trim_start())
            ));
        }
        Ok(())
    }
}

/// The whole number that a text begins with, and what follows it.
fn split_number(text: &str) -> Option<(f64, &str)> {
    let after =
        text.strip_prefix('-').unwrap_or(text).trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = &text[..text.len() - after.len()];
    is_whole_number(digits).then_some((digits.parse().ok()?, after))
}

/// Strips `words` from the start of `text`, ignoring letter case. Wherever `words` has a space,
/// `text` must have a space too, or end.
fn after_words<'t>(mut text: &'t str, words: &str) -> Option<&'t str> {
    for spaced in words.trim_start().split_inclusive(char::is_whitespace) {
        let word = spaced.trim_end();
        if word.is_empty() {
            continue;
        }
        let (found, rest) = text.trim_start().split_at_checked(word.len())?;
        let is_apart = word == spaced || rest.is_empty() || rest.starts_with(char::is_whitespace);
        text = (is_apart && found.eq_ignore_ascii_case(word)).then_some(rest)?;
    }
    Some(text)
}

/// Strips `words` from the end of `text`, ignoring letter case.
fn before_words<'t>(mut text: &'t str, words: &str) -> Option<&'t str> {
    for word in words.split_whitespace().rev() {
        text = text.trim_end();
        let (rest, found) = text.split_at_checked(text.len().checked_sub(word.len())?)?;
        text = found.eq_ignore_ascii_case(word).then_some(rest)?;
    }
    Some(text.trim_end())
}
