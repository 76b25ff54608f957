//! Reading cases that are boards: each on one line, or drawn on as many as it has rows.

use std::time::Duration;

use itertools::Itertools;

use super::titles::{IF_A_TITLE, Vocabulary, has_one_letter_case};
use crate::definition::{Board, Fault};
use crate::oracle::Case;
use crate::support::error::{Error, Result};
use crate::support::lines::Lines;
use crate::support::phrases::counted;
use crate::support::text::{ZERO_BYTE, tokens};

/// A word longer than this could be a small board that lacks some cells, so it is no title.
const LONGEST_WORD: usize = 13;
/// A line that could be a whole board waits for the next line, which may show it to be only a row.
/// The wait is as good as endless, so that the speed of the input cannot change what it means.
const NEXT_ROW_WAIT: Duration = Duration::from_secs(24 * 60 * 60);

/// A board of the input, which has not been compared with the puzzle yet.
pub(super) struct DrawnCase {
    pub(super) rows: Vec<String>,
    /// The input line number of each row.
    lines: Vec<usize>,
}

impl DrawnCase {
    /// Reads the rows as a case of `board`. `input` is the file name for error messages.
    pub(super) fn read(&self, board: &dyn Board, input: &str) -> Result<Case> {
        board.read(&self.rows).map(Case::new).map_err(|fault| self.error(input, fault))
    }

    pub(super) fn error(&self, input: &str, Fault { row, cause }: Fault) -> Error {
        Error::at_line(input, self.lines[row.min(self.lines.len() - 1)], "", cause)
    }
}

impl Vocabulary for dyn Board + '_ {
    /// Any piece may be labelled with a capital or a digit. Boards of cars also use `o` and `x`.
    fn is_symbol(&self, text: &str) -> bool {
        let is_a_sign = |c: char| c.is_ascii() && (!c.is_lowercase() || "ox".contains(c));
        match text.chars().exactly_one() {
            Ok(c) => is_a_sign(c) || self.has_label(text) && !self.takes_any_letters(),
            Err(_) => self.has_label(text),
        }
    }

    fn could_be_a_case(&self, line: &str, words: &[&str]) -> bool {
        let has_a_board = |word: &&str| {
            word.is_ascii() && word.len() > LONGEST_WORD
                || self.rows_in(word).is_some_and(|rows| self.read(&rows).is_ok())
        };
        let lengths = words.iter().map(|word| word.chars().count()).counts();
        let has_even_rows = lengths.len() == 1 && self.rows_in(line).is_some()
            || lengths.iter().any(|(&length, &rows)| {
                length > 2 && rows + 1 >= words.len().max(4) && rows.abs_diff(length) <= 1
            });
        // A row has a piece of several cells, or an empty cell, or is as long as its neighbours.
        let is_a_row = words[0].chars().tuple_windows().any(|(a, b)| a == b || b == '.')
            || words.len() > 1 && lengths.len() == 1;
        words.iter().any(has_a_board)
            || has_even_rows
            || line.matches('/').count() > 1
            || self.takes_any_letters() && has_one_letter_case(words[0]) && is_a_row
    }
}

/// What a line of the input is.
enum Line {
    Blank,
    Comment,
    Title,
    Rows(Vec<String>),
    Unknown,
}

impl Line {
    fn of(board: &dyn Board, line: &str) -> Self {
        // A spreadsheet may have quoted the line, or added empty fields to it.
        let line = line.trim_end().trim_end_matches([',', ';', '"']);
        let line = line.trim_start_matches(['"', '\'', '\u{feff}']);
        let rows = board.rows_in(line);
        if line.trim().is_empty() {
            Self::Blank
        } else if line.starts_with(';') || is_comment(board, line, rows.is_some()) {
            Self::Comment
        } else if board.is_title(line) {
            Self::Title
        } else {
            rows.map_or(Self::Unknown, Self::Rows)
        }
    }
}

/// Whether a `#` at the start of a line begins a comment, rather than being a wall in a row.
fn is_comment(board: &dyn Board, line: &str, could_be_rows: bool) -> bool {
    let Some(text) = line.strip_prefix("# ") else { return false };
    let labels = tokens(line).filter(|token| token.chars().count() == 1 || board.has_label(token));
    let is_mostly_words = 2 * labels.count() < tokens(line).count();
    let has_prose = tokens(text).any(|word| board.is_prose(word));
    if could_be_rows {
        return is_mostly_words && has_prose;
    }
    is_mostly_words || has_prose || board.rows_in(text).is_some_and(|rows| rows.len() > 1)
}

/// Splits a first row into the rows of a small board written on one line. Returns `None` if it
/// cannot be such a board, or if the next line continues a larger board.
fn as_whole_board(
    board: &dyn Board,
    row: &str,
    lines: &mut Lines<'_>,
) -> Result<Option<Vec<String>>> {
    let Some(rows) = board.as_whole_board(row) else { return Ok(None) };
    lines.has_more_within(NEXT_ROW_WAIT)?;
    let ahead = String::from_utf8_lossy(lines.ahead());
    let next = ahead.split(['\r', '\n']).find(|line| !line.trim().is_empty()).unwrap_or_default();
    let is_a_further_row = matches!(Line::of(board, next), Line::Rows(next)
        if next.len() == 1 && next[0].len() == row.len() && board.as_whole_board(&next[0]).is_none());
    Ok((!is_a_further_row).then_some(rows))
}

/// Explains why a line cannot be read as rows of a board.
fn objection(board: &dyn Board, line: &str) -> String {
    // If a case may be any board, an error about the puzzle's own board size would mislead.
    let longest = tokens(line).max_by_key(|token| token.len()).unwrap_or(line);
    if let Some(Err(fault)) = board.name_of_other(&[longest.to_owned()]) {
        return fault.cause;
    }
    board.parse(line).err().unwrap_or_else(|| "the line has other text beside the board".to_owned())
}

/// Reads the next board, or returns `None` at the end. Pass `titles` only for the first board, to
/// collect the line numbers of the titles above it.
pub(super) fn next_board(
    board: &dyn Board,
    lines: &mut Lines<'_>,
    mut titles: Option<&mut Vec<usize>>,
) -> Result<Option<DrawnCase>> {
    let mut case = DrawnCase { rows: Vec::new(), lines: Vec::new() };
    while lines.advance()? {
        if lines.line.contains('\0') {
            return Err(lines.error(ZERO_BYTE));
        }
        let is_double_spaced = case.lines.windows(2).all(|pair| pair[1] > pair[0] + 1);
        match (Line::of(board, &lines.line), &mut titles) {
            (Line::Rows(mut rows), _)
                if case.rows.is_empty() || rows.len() < board.height(&rows[0]) =>
            {
                let number = lines.number;
                if let ([], [row]) = (&case.rows[..], &rows[..]) {
                    rows = as_whole_board(board, row, lines)?.unwrap_or(rows);
                }
                case.lines.extend(rows.iter().map(|_| number));
                case.rows.extend(rows);
                if case.rows.len() >= board.height(&case.rows[0]) {
                    return Ok(Some(case));
                }
            }
            (Line::Comment, _) => {}
            (Line::Blank, _) if is_double_spaced => {}
            (Line::Rows(_) | Line::Blank, _) => break,
            (Line::Title, Some(titles)) if case.rows.is_empty() => titles.push(lines.number),
            (Line::Title | Line::Unknown, _) => {
                let mut cause = objection(board, &lines.line);
                if case.rows.is_empty() && lines.line.contains(char::is_alphabetic) {
                    cause += &format!("; {IF_A_TITLE}");
                }
                return Err(
                    lines.error(format!("this line is neither a board nor a row of one: {cause}"))
                );
            }
        }
    }
    let Some(&first) = case.lines.first() else { return Ok(None) };
    let cause = format!(
        "the board that starts on line {first} is short: it has {}, and needs {}",
        counted(case.rows.len(), "row"),
        board.height(&case.rows[0])
    );
    Err(Error::at_line(&lines.name, first, "", cause))
}
