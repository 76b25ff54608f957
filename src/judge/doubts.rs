//! Lines that have two readings.
//!
//! The reader skips comments and titles, and joins lines into one state. Where a line could instead
//! be a case of its own, that would lose the case in silence, so the line is refused.

use itertools::Itertools;

use crate::definition::{Definition, DrawingStyle, Problem, Value};
use crate::support::phrases::{counted, excerpt, quoted};
use crate::support::text::{in_ascii_form, is_separator, tokens};

/// What programs write for a value that is missing.
const MISSING: [&str; 6] = ["na", "n/a", "nan", "nil", "none", "null"];

/// Tells what else a line of a puzzle's input could mean. An error is the cause for refusing it.
#[derive(Clone, Copy)]
pub(super) struct Doubts<'a>(pub(super) &'a Definition);

impl Doubts<'_> {
    /// The line up to its comment, unless that could be a case with a spreadsheet's error in it.
    pub(super) fn uncommented(self, line: &str) -> Result<&str, String> {
        let Some((data, comment)) = line.split_once('#') else { return Ok(line) };
        let text = comment.trim_start_matches('#');
        if text.is_empty() || text.starts_with(char::is_whitespace) {
            return Ok(data);
        }
        let (word, rest) = text.split_once(is_separator).unwrap_or((text, ""));
        let is_error_value = word == word.to_uppercase()
            && word.starts_with(char::is_alphabetic)
            && (word.contains('/') || word.ends_with(['!', '?']));
        let is_switched_off =
            self.cells_in(text).is_some_and(|cells| cells.is_multiple_of(self.case_cells()));
        let goes_on_as_a_case =
            self.cells_in(rest).is_some_and(|cells| cells > 0 && cells + 1 >= self.cells());
        if is_error_value || goes_on_as_a_case && !is_switched_off {
            return Err(format!(
                "{} is no label, and the line could be a case; for a comment, put a space after \
                 the `#`",
                quoted(&line[data.len()..line.len() - text.len() + word.len()])
            ));
        }
        Ok(data)
    }

    /// Whether a line above all data is prose: it starts with a word that no state could, and has
    /// not the shape of a case.
    pub(super) fn is_title(self, line: &str) -> bool {
        let words = tokens(line).collect_vec();
        let is_missing = |word: &&str| MISSING.contains(&word.to_lowercase().as_str());
        if !words.first().is_some_and(|first| self.is_prose(first)) || words.iter().all(is_missing)
        {
            return false;
        }
        let has_state = words.iter().chain([&line]).any(|text| self.0.notation.parse(text).is_ok());
        let labels = words.iter().filter(|word| self.is_label(word)).count();
        !has_state && 2 * labels <= words.len() && !self.is_shaped_like_a_case(line)
    }

    /// Whether a line has a word for each cell of a case, or a letter for each, some being labels.
    pub(super) fn is_shaped_like_a_case(self, line: &str) -> bool {
        let words = tokens(line).collect_vec();
        let letters = words.iter().flat_map(|word| word.split_inclusive(|_| true)).collect_vec();
        let has_label = |parts: &[&str]| parts.iter().any(|part| self.is_label(part));
        [self.cells(), self.case_cells()].into_iter().any(|cells| {
            words.len() == cells
                || words.len().abs_diff(cells) == 1 && has_label(&words)
                || letters.len() == cells && has_label(&letters)
        })
    }

    /// Whether at least two letters of a word, and half of it, are no labels.
    fn is_prose(self, word: &str) -> bool {
        let is_strange = |c: &char| c.is_alphabetic() && !self.is_label(&c.to_string());
        let strange = word.chars().filter(is_strange).count();
        strange >= 2 && 2 * strange >= word.chars().count() && !self.is_label(word)
    }

    /// Refuses a token of `line` that has so many `cells`, which are no whole states, if it could
    /// be a code of its own. `begins_a_state` unless earlier cells are waiting for it.
    pub(super) fn check_part(
        self,
        token: &str,
        line: &str,
        cells: usize,
        begins_a_state: bool,
    ) -> Result<(), String> {
        let Definition { notation, picture, judge_format, .. } = self.0;
        let has_wheels = picture.style == DrawingStyle::Wheels || judge_format.counts_pairs();
        if has_wheels && notation.joined && cells > 1 {
            return Err(format!(
                "the code {} has {cells} digits, but the lock has {}",
                quoted(token),
                counted(self.cells(), "wheel")
            ));
        }
        let is_a_number_alone = || cells > 1 || tokens(line).nth(1).is_none();
        if begins_a_state && is_a_number_alone() && self.has_lost_zeros(token, line) {
            return Err(format!(
                "{} could begin a state, or be one that has lost its leading zeros; write each \
                 state's {} cells on one line",
                quoted(token),
                self.cells()
            ));
        }
        Ok(())
    }

    /// Whether a spreadsheet could have made this number of a state, and it is no row of the board.
    fn has_lost_zeros(self, token: &str, line: &str) -> bool {
        let picture = &self.0.picture;
        let digits = in_ascii_form(token);
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit())
            && (digits == "0" || !digits.starts_with('0'));
        let first_row = picture.rows.first().map(|row| row.iter().flatten().count());
        let is_a_row = picture.rows.len() > 1 && first_row == self.cells_in(line);
        is_number
            && !is_a_row
            && self.is_label("0")
            && self.0.notation.can_be_joined()
            && self.0.parse(&format!("{digits:0>width$}", width = self.cells())).is_ok()
    }

    /// The cause for a line that is no state, if it is a list of moves instead.
    pub(super) fn as_moves(self, line: &str) -> Option<String> {
        // A cuber also turns the faces that this puzzle's moves leave still.
        let is_move = |word: &str| {
            word.contains(char::is_alphabetic)
                && (self.0.find_move(word).is_some()
                    || !self.0.has_letter_moves()
                        && self.is_label(word.trim_end_matches(['2', '\''])))
        };
        let has_own_move = tokens(line).any(|word| self.0.find_move(word).is_some());
        let is_whole = self.cells_in(line).is_some_and(|cells| cells.is_multiple_of(self.cells()));
        (has_own_move && !is_whole && tokens(line).all(is_move)).then(|| {
            let example = &self.0.rules.goals[0];
            format!(
                "this is a list of moves, but a case is the state that they make, written like {}",
                excerpt(&self.0.format(example), 100)
            )
        })
    }

    fn is_label(self, text: &str) -> bool {
        let notation = &self.0.notation;
        let mut first_cell = 0;
        notation.sets.iter().any(|set| {
            first_cell += set.cells;
            notation.value(first_cell - set.cells, text).is_some()
        })
    }

    /// The number of cells that a text gives, if it is all labels.
    fn cells_in(self, text: &str) -> Option<usize> {
        let mut cells: Vec<Value> = Vec::new();
        for token in tokens(text) {
            self.0.notation.read_token(token, &mut cells).ok()?;
        }
        Some(cells.len())
    }

    fn cells(self) -> usize {
        self.0.notation.cells()
    }

    fn case_cells(self) -> usize {
        if self.0.problem == Problem::Pairs { 2 * self.cells() } else { self.cells() }
    }
}
