//! Splitting a solver's output into one reply per case. An error says why the output is malformed.

use itertools::Itertools;

use super::format::{Format, NUMBER};
use super::reply::{Claim, Reply, is_whole_number};
use super::template_replies::AnswerReader;
use crate::analysis::Known;
use crate::definition::{Accept, Field, Part};
use crate::support::phrases::{counted, quoted};
use crate::support::text::{ZERO_BYTE, decode};

/// A solver's bytes as text.
pub(super) fn output_text(output: &[u8]) -> Result<String, String> {
    let text = decode(output);
    let line_at = |offset: usize| text[..offset].matches('\n').count() + 1;
    if let Some(offset) = text.find('\0') {
        return Err(format!("line {} of the output is not text, as {ZERO_BYTE}", line_at(offset)));
    }
    if let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        return Err(format!("line {} of the output is not UTF-8", line_at(offset)));
    }
    Ok(text)
}

impl Format<'_> {
    /// Whether an answer is this field, on a line, and nothing else.
    fn is_only(&self, field: Field) -> bool {
        self.template.filled_lines() == [[Part::Field(field)]]
    }

    /// Whether the answer to a solved state is an empty line.
    fn has_empty_answers(&self) -> bool {
        self.no_moves.is_empty() && self.is_only(Field::Moves)
    }

    /// Whether at least two of these cases have an answer that is no empty line.
    pub(super) fn has_two_visible_answers(&self, cases: &[Known]) -> bool {
        let has_empty_answers = self.has_empty_answers();
        cases.iter().filter(|known| !has_empty_answers || !self.is_solved(known)).nth(1).is_some()
    }

    /// One reply for each of the cases.
    pub(super) fn replies<'t>(
        &self,
        text: &'t str,
        cases: &[Known],
        accept: Accept,
    ) -> Result<Vec<Reply<'t>>, String> {
        let expected = cases.len();
        // Each reader goes on to one reply more than is expected, to show that there is one.
        let mut replies = Vec::with_capacity(expected + 1);
        let is_one_word =
            !self.unsolvable.contains(char::is_whitespace) && !self.unsolvable.contains(NUMBER);
        if self.is_only(Field::Distance) && is_one_word {
            for token in text.split_whitespace().take(expected + 1) {
                replies.push(self.number(token)?);
            }
        } else if self.has_empty_answers() && !self.unsolvable.contains(NUMBER) {
            let solved = cases.iter().map(|known| self.is_solved(known)).collect_vec();
            replies.extend(
                lines_of_moves(text, &solved, accept)
                    .into_iter()
                    .map(|line| self.line_of_moves(line)),
            );
        } else {
            let mut reader = AnswerReader::new(self, text);
            while replies.len() < expected && reader.next_line().is_some() {
                replies.push(reader.answer(replies.len() + 1)?);
            }
            replies.extend(reader.next_line().map(|text| Reply { claim: Claim::Unsolvable, text }));
        }
        if let Some(extra) = replies.get(expected) {
            let answers = counted(expected, "answer");
            return Err(format!("extra output after {answers}: {}", quoted(extra.text)));
        }
        if replies.len() < expected {
            return Err(format!(
                "the output has {} for {}",
                counted(replies.len(), "answer"),
                counted(expected, "case")
            ));
        }
        Ok(replies)
    }

    /// Whether a case's solution has no moves.
    fn is_solved(&self, Known { case, distance }: &Known) -> bool {
        *distance == Some(0)
            && (!self.definition.costs.has_zero()
                || case.is_solved_by(&case.start, |state| self.definition.is_goal(state)))
    }

    #[inline]
    fn number<'t>(&self, text: &'t str) -> Result<Reply<'t>, String> {
        let is_bound = self.answer.is_a_bound();
        let claim = if is_whole_number(text)
            && let Ok(number) = text.parse::<u32>()
        {
            Claim::Number(number.into())
        } else if self.says_unsolvable(text) || self.takes_minus_one(text) && !is_bound {
            Claim::Unsolvable
        } else {
            match text.parse::<f64>() {
                Ok(number) if is_whole_number(text) || is_bound && !number.is_nan() => {
                    Claim::Number(number)
                }
                _ => return Err(format!("expected a whole number, found {}", quoted(text))),
            }
        };
        Ok(Reply { claim, text })
    }

    fn line_of_moves<'t>(&self, text: &'t str) -> Reply<'t> {
        let moves = Claim::Moves { moves: text, colour: None, length: None };
        Reply { claim: if self.says_unsolvable(text) { Claim::Unsolvable } else { moves }, text }
    }
}

/// Returns the line of each reply. A case that is already `solved` is answered by an empty line.
fn lines_of_moves<'t>(text: &'t str, solved: &[bool], accept: Accept) -> Vec<&'t str> {
    if text.lines().count() > solved.len()
        && let Some(replies) = spaced_out(text, solved)
    {
        return replies;
    }
    // If any solution is accepted, a solved case may be answered with moves that return to a goal.
    let filled = text.lines().map(str::trim).filter(|line| !line.is_empty());
    if accept == Accept::Any && filled.clone().count() == solved.len() {
        return filled.collect();
    }
    let mut lines = text.lines().map(str::trim);
    let mut replies = lines.by_ref().take(solved.len()).collect_vec();
    replies.extend(lines.find(|line| !line.is_empty()));
    // Empty lines at the end of a file cannot be seen, and editors drop them.
    while solved.get(replies.len()) == Some(&true) {
        replies.push("");
    }
    replies
}

/// Returns the line of each reply in an output with extra empty lines. Returns `None` unless each
/// solved case has an empty line in its place, and each other case has a line with words.
fn spaced_out<'t>(text: &'t str, solved: &[bool]) -> Option<Vec<&'t str>> {
    let mut lines = text.lines().map(str::trim);
    let mut replies = Vec::new();
    for &is_solved in solved {
        let line = if is_solved {
            Some(lines.next().unwrap_or_default()).filter(|line| line.is_empty())?
        } else {
            lines.find(|line| !line.is_empty())?
        };
        replies.push(line);
    }
    lines.all(str::is_empty).then_some(replies)
}
