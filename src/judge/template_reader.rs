//! Reading cases word by word against a format's `case` template. Spacing and empty lines may vary.

use std::collections::VecDeque;

use super::board_reader::next_board;
use super::cell_reader::wrong_count;
use crate::definition::{Definition, Field, Framing, Part, QuestionKind, State};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::lines::Lines;
use crate::support::phrases::{counted, quoted};
use crate::support::text::{ZERO_BYTE, in_ascii_form, tokens};

pub(super) struct TemplateReader<'a> {
    definition: &'a Definition,
    /// The parts of the case template, with spaces in place of its line breaks.
    parts: Vec<Part>,
    /// The rest of the current line.
    words: VecDeque<String>,
    cases_read: u64,
    /// The count that the input began with, and its line.
    count: Option<(u64, usize)>,
}

impl<'a> TemplateReader<'a> {
    pub(super) fn new(definition: &'a Definition, lines: &mut Lines<'_>) -> Result<Self> {
        let parts = match &definition.judge_format.case {
            Some(case) => case.lines.join(&Part::Text(" ".to_owned())),
            None if definition.question_kind == QuestionKind::Pairs => {
                vec![Part::Field(Field::Start), Part::Field(Field::Target)]
            }
            None => vec![Part::Field(Field::Start)],
        };
        let mut reader =
            Self { definition, parts, words: VecDeque::new(), cases_read: 0, count: None };
        if definition.judge_format.framing == Framing::Count && reader.peek(lines)?.is_some() {
            let word = reader.word(lines)?;
            match word.parse() {
                Ok(count) if reader.words.is_empty() => reader.count = Some((count, lines.number)),
                _ => return Err(lines.error("expected the number of cases, alone on its line")),
            }
        }
        Ok(reader)
    }

    /// The next case, or `None` at the end.
    pub(super) fn next(&mut self, lines: &mut Lines<'_>) -> Result<Option<Case>> {
        let case = match self.definition.own_board() {
            Some(board) => next_board(board, lines, None)?
                .map(|drawn| drawn.read(board, &lines.name))
                .transpose()?,
            None if self.is_at_end(lines)? => None,
            None => Some(self.case(lines)?),
        };
        self.cases_read += u64::from(case.is_some());
        match self.count {
            Some((count, line)) if case.is_none() && count != self.cases_read => {
                Err(lines.error_at(line, wrong_count(line, count, self.cases_read)))
            }
            _ => Ok(case),
        }
    }

    fn is_at_end(&mut self, lines: &mut Lines<'_>) -> Result<bool> {
        let framing = &self.definition.judge_format.framing;
        let Some(word) = self.peek(lines)? else { return Ok(true) };
        if !matches!(framing, Framing::EndMark(mark) if mark.eq_ignore_ascii_case(word)) {
            return Ok(false);
        }
        let mark = self.word(lines)?;
        match self.peek(lines)? {
            Some(more) => {
                Err(lines.error(format!("{} follows the end mark {}", quoted(more), quoted(&mark))))
            }
            None => Ok(true),
        }
    }

    fn case(&mut self, lines: &mut Lines<'_>) -> Result<Case> {
        let mut case = Case::new(State::of([]));
        // The text since the last state, in which a number may be part of a word.
        let mut text = String::new();
        for place in 0..self.parts.len() {
            let field = match &self.parts[place] {
                Part::Text(own) => {
                    text += own;
                    continue;
                }
                Part::Field(Field::Number) => {
                    text += &(self.cases_read + 1).to_string();
                    continue;
                }
                Part::Field(field) => *field,
            };
            self.expect(&std::mem::take(&mut text), lines)?;
            let state = self.state(lines)?;
            if field == Field::Target {
                case.target = Some(state);
            } else {
                case.start = state;
            }
        }
        self.expect(&text, lines)?;
        match self.words.front() {
            // If a case could end in the middle of a line, a short one would borrow from the next.
            Some(more) => Err(lines.error(format!(
                "{} follows a whole case: is an earlier line short?",
                quoted(more)
            ))),
            None => Ok(case),
        }
    }

    fn expect(&mut self, text: &str, lines: &mut Lines<'_>) -> Result<()> {
        for expected in tokens(text) {
            let found = self.word(lines)?;
            if !in_ascii_form(&found).eq_ignore_ascii_case(&in_ascii_form(expected)) {
                return Err(lines.error(format!(
                    "expected {}, found {}",
                    quoted(expected),
                    quoted(&found)
                )));
            }
        }
        Ok(())
    }

    fn state(&mut self, lines: &mut Lines<'_>) -> Result<State> {
        let notation = &self.definition.notation;
        let mut cells = Vec::new();
        while cells.len() < notation.cells() {
            let word = self.word(lines)?;
            notation.read_token(&word, &mut cells).map_err(|cause| lines.error(cause))?;
        }
        if cells.len() > notation.cells() {
            let found = counted(cells.len(), "cell");
            return Err(lines.error(format!("found {found}, but a state has {}", notation.cells())));
        }
        self.definition.instance(State::from_values(&cells)).map_err(|cause| lines.error(cause))
    }

    fn word(&mut self, lines: &mut Lines<'_>) -> Result<String> {
        self.peek(lines)?;
        self.words.pop_front().ok_or_else(|| {
            lines.error_at(
                lines.number,
                format!("the input ends within case {}", self.cases_read + 1),
            )
        })
    }

    fn peek(&mut self, lines: &mut Lines<'_>) -> Result<Option<&str>> {
        while self.words.is_empty() && lines.advance()? {
            if lines.line.contains('\0') {
                return Err(lines.error(ZERO_BYTE));
            }
            self.words.extend(tokens(&lines.line).map(str::to_owned));
        }
        Ok(self.words.front().map(String::as_str))
    }
}
