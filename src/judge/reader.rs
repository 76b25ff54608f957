//! The cases of an input, as a stream, whichever way they are written.

use std::fmt;
use std::time::Duration;

use super::board_reader::{DrawnCase, next_board};
use super::cell_reader::CellReader;
use super::input::Input;
use super::scramble_reader::Scrambles;
use super::settings::Judge;
use super::template_reader::TemplateReader;
use crate::definition::{Board, Definition, Fault, MAX_FILE, State};
use crate::oracle::Case;
use crate::support::error::Result;
use crate::support::lines::Lines;

/// How long the first batch waits for more cases. A whole piped input has arrived by then, so a
/// mistake in it is reported before any answer.
const FIRST_WAIT: Duration = Duration::from_millis(20);

/// The cases of an input, as a stream, from [`Judge::read`].
pub struct CaseReader<'a> {
    pub(super) definition: &'a Definition,
    pub(super) lines: Lines<'a>,
    titles: Vec<usize>,
    grammar: Grammar<'a>,
    /// The first case, which is read before it is asked for.
    first: Option<Case>,
    /// How long to wait for more input before the cases read so far are answered.
    wait: Duration,
}

enum Grammar<'a> {
    Cells(Box<CellReader<'a>>),
    Template(TemplateReader<'a>),
    Scrambles(Box<Scrambles<'a>>),
    /// The states of a scramble file, which is read whole.
    Listed(std::vec::IntoIter<State>),
    /// Drawn boards. The first is held here until it is asked for, and may be of another puzzle.
    Boards(&'a dyn Board, Option<DrawnCase>),
}

impl<'a> Judge<'a> {
    /// Starts to read an input, as far as its first case.
    pub fn read(&self, input: Input<'a>) -> Result<CaseReader<'a>> {
        let definition = self.definition;
        let format = &definition.judge_format;
        let mut lines = input.into_lines();
        let mut titles = Vec::new();
        let mut first = None;
        let grammar = if definition.takes_scramble_files()
            && lines
                .begins_as(|beginning| definition.is_scramble_file(beginning, self.scrambles))?
        {
            let text = lines.rest(MAX_FILE)?;
            Grammar::Listed(definition.read_scramble_file(&lines.name, &text)?.into_iter())
        } else if self.scrambles {
            let scrambles = Scrambles::new(definition)?;
            first = scrambles.next(&mut lines, Some(&mut titles))?;
            Grammar::Scrambles(Box::new(scrambles))
        } else if !format.is_built_in() && !format.has_plain_cases() {
            Grammar::Template(TemplateReader::new(definition, &mut lines)?)
        } else if let Some(board) = definition.own_board() {
            Grammar::Boards(board, next_board(board, &mut lines, Some(&mut titles))?)
        } else {
            let mut cells = CellReader::new(definition);
            first = cells.next(&mut lines, &mut titles)?;
            Grammar::Cells(Box::new(cells))
        };
        let reader = CaseReader { definition, lines, titles, grammar, first, wait: FIRST_WAIT };
        match reader.titles.first() {
            Some(&line) if !reader.holds_a_case() => Err(reader
                .lines
                .error_at(line, format!("found no state: line {line} is only text"))),
            _ => Ok(reader),
        }
    }
}

impl<'a> CaseReader<'a> {
    /// The numbers of the lines at the top that were taken for a title.
    pub fn titles(&self) -> &[usize] {
        &self.titles
    }

    /// The next `limit` cases, or fewer at the end.
    ///
    /// # Errors
    ///
    /// [`Error::Syntax`](crate::Error::Syntax), with the line and the cause.
    pub fn next_cases(&mut self, limit: usize) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        while cases.len() < limit
            && let Some(case) = self.next_case()?
        {
            cases.push(case);
        }
        Ok(cases)
    }

    /// Replaces `cases` with the next cases that have arrived, up to `limit`. `cases` is left empty
    /// only at the end of the input.
    pub(super) fn refill(&mut self, cases: &mut Vec<Case>, limit: usize) -> Result<()> {
        cases.clear();
        while cases.len() < limit
            && (cases.is_empty() || self.has_more()?)
            && let Some(case) = self.next_case()?
        {
            cases.push(case);
            if let Grammar::Cells(cells) = &mut self.grammar {
                cells.take_plain_cases(&mut self.lines, cases, limit);
            }
        }
        self.wait = Duration::ZERO;
        Ok(())
    }

    /// Whether more input is at hand, or arrives within `wait`.
    #[inline]
    pub(super) fn has_more(&mut self) -> Result<bool> {
        Ok(self.holds_a_case() || self.lines.has_more_within(self.wait)?)
    }

    #[inline]
    fn holds_a_case(&self) -> bool {
        match &self.grammar {
            _ if self.first.is_some() => true,
            Grammar::Cells(cells) => cells.has_case(),
            Grammar::Boards(_, first) => first.is_some(),
            Grammar::Listed(states) => states.len() > 0,
            Grammar::Template(_) | Grammar::Scrambles(_) => false,
        }
    }

    #[inline]
    fn next_case(&mut self) -> Result<Option<Case>> {
        if self.first.is_some() {
            return Ok(self.first.take());
        }
        match &mut self.grammar {
            Grammar::Cells(cells) => cells.next(&mut self.lines, &mut self.titles),
            Grammar::Template(template) => template.next(&mut self.lines),
            Grammar::Scrambles(scrambles) => scrambles.next(&mut self.lines, None),
            Grammar::Listed(states) => Ok(states.next().map(Case::new)),
            Grammar::Boards(..) => {
                let drawn = self.next_drawn()?;
                drawn.map(|(board, case)| case.read(board, &self.lines.name)).transpose()
            }
        }
    }

    /// Whether each case can be read as a puzzle of its own.
    pub(super) fn has_other_boards(&self) -> bool {
        matches!(&self.grammar, Grammar::Boards(board, Some(case)) if board.name_of_other(&case.rows).is_some())
    }

    /// Reads the next case as a puzzle of its own. Requires [`Self::has_other_boards`].
    pub(super) fn next_puzzle(&mut self) -> Result<Option<Definition>> {
        let Some((board, case)) = self.next_drawn()? else { return Ok(None) };
        let fail = |fault| case.error(&self.lines.name, fault);
        let name =
            board.name_of_other(&case.rows).expect("all cases are of one kind").map_err(fail)?;
        let puzzle = self.definition.other_board(&name);
        puzzle.map(Some).map_err(|error| fail(Fault { row: 0, cause: error.to_string() }))
    }

    fn next_drawn(&mut self) -> Result<Option<(&'a dyn Board, DrawnCase)>> {
        let Grammar::Boards(board, first) = &mut self.grammar else {
            unreachable!("only boards are drawn")
        };
        let case = match first.take() {
            Some(case) => Some(case),
            None => next_board(*board, &mut self.lines, None)?,
        };
        Ok(case.map(|case| (*board, case)))
    }
}

impl fmt::Debug for CaseReader<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CaseReader").field(&self.lines.name).finish()
    }
}
