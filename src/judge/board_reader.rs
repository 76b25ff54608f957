//! Reading cases that are boards: each on one line, or drawn on as many as it has rows.

use crate::definition::{Board, Fault};
use crate::support::error::{Error, Result};
use crate::support::phrases::counted;
use crate::support::text::{Lines, ZERO_BYTE};

/// A board of the input, which has not been compared with the puzzle yet.
pub(super) struct DrawnCase {
    pub(super) rows: Vec<String>,
    /// The line of each row.
    lines: Vec<usize>,
}

impl DrawnCase {
    pub(super) fn error(&self, input: &str, Fault { row, cause }: Fault) -> Error {
        Error::at_line(input, self.lines[row.min(self.lines.len() - 1)], "", cause)
    }
}

/// Whether a line that has no row is words. A mistyped board has no two letters in a row that are
/// small and differ, or if it has, no space.
fn has_words(line: &str) -> bool {
    let letters: Vec<char> = line.chars().collect();
    let is_prose = |run: &[char]| {
        run.iter().all(|&c| c.is_alphabetic() && !c.is_uppercase() && !"ox".contains(c))
    };
    letters.windows(2).any(|run| is_prose(run) && run[0] != run[1])
        && (line.trim().contains(' ')
            || letters.iter().all(|c| c.is_alphabetic() || ",;_\t".contains(*c)))
}

/// Whether words only happen to be as many as a row has cells: most are no labels of the board.
fn is_prose(board: &dyn Board, rows: &[String], line: &str) -> bool {
    let words: Vec<&str> = rows.iter().flat_map(|row| row.split(' ')).collect();
    has_words(line)
        && 2 * words.iter().filter(|word| board.has_label(word)).count() < words.len()
        && rows.len() == 1
}

/// The next board, or `None` at the end. Lines of words above it are added to the `titles`, or
/// refused if there are none.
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
        // A spreadsheet may have quoted it, or given it empty fields.
        let line = lines
            .line
            .trim_end()
            .trim_end_matches([',', ';', '"'])
            .trim_start_matches(['"', '\'', '\u{feff}']);
        let is_a_comment =
            line.starts_with(';') || line.starts_with('#') && line.contains(' ') && has_words(line);
        match board.rows_in(line) {
            Some(rows) if !line.starts_with(';') && !is_prose(board, &rows, line) => {
                case.lines.extend(rows.iter().map(|_| lines.number));
                case.rows.extend(rows);
                if case.rows.len() >= board.height(&case.rows[0]) {
                    return Ok(Some(case));
                }
            }
            _ if line.trim().is_empty() || is_a_comment => {}
            _ if case.rows.is_empty() && has_words(line) && line.contains(": ") => {}
            _ => match &mut titles {
                Some(titles) if case.rows.is_empty() && has_words(line) => {
                    titles.push(lines.number)
                }
                _ => {
                    let cause = board.parse(line).err().unwrap_or_default();
                    return Err(
                        lines.error(format!("this is no board, and no row of one: {cause}"))
                    );
                }
            },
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
