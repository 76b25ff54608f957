//! Detecting ambiguous input lines.
//!
//! The reader skips comments and titles, and joins lines into one state. Where a line could instead
//! be a case of its own, that would lose the case in silence, so the line is refused.

use std::ops::Range;

use itertools::Itertools;

use super::titles::{Vocabulary, has_one_letter_case};
use crate::definition::{Definition, DrawingStyle, QuestionKind, Value};
use crate::support::phrases::{counted, excerpt, quoted};
use crate::support::text::{in_ascii_form, is_separator, tokens};

/// What spreadsheets write after a `#` for a missing value, in English and a few other languages.
const ERROR_VALUES: [&str; 14] = [
    "n/a", "div/0!", "value!", "ref!", "name?", "num!", "null!", "nv", "wert!", "bezug!", "zahl!",
    "n/d", "n/b", "valeur!",
];
/// What stands between the fields of a spreadsheet's row.
const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// A title may by chance have as many words as a state of up to this many cells.
const FEW_CELLS: usize = 8;

/// Checks a puzzle's input lines for ambiguity. An error says why the line is refused.
#[derive(Clone, Copy)]
pub(super) struct Doubts<'a>(pub(super) &'a Definition);

impl Doubts<'_> {
    /// Strips a line's comment. Fails if the line could be a case with a spreadsheet error in it.
    pub(super) fn uncommented(self, line: &str) -> Result<&str, String> {
        let Some((data, comment)) = line.split_once('#') else { return Ok(line) };
        let text = comment.trim_start_matches('#');
        let follows_a_case = self.is_whole_cases(data);
        if text.is_empty() || text.starts_with(' ') || follows_a_case || self.is_whole_cases(text) {
            return Ok(data);
        }
        let (word, rest) = text.split_once(is_separator).unwrap_or((text, ""));
        let is_a_field = text[word.len()..].starts_with(DELIMITERS);
        let is_error_value = ERROR_VALUES.contains(&word.to_lowercase().as_str())
            || is_a_field && rest.starts_with('#');
        let least_cells = if is_a_field { self.cells() - 1 } else { self.case_cells() - 1 };
        if is_error_value || self.cells_in(rest).is_some_and(|cells| cells >= least_cells.max(1)) {
            return Err(format!(
                "{} is not a piece of this puzzle, but the line looks like a case; for a comment, put a space after \
                 the `#`",
                quoted(&line[data.len()..line.len() - text.len() + word.len()])
            ));
        }
        Ok(data)
    }

    /// Whether a line has about one word or letter for each cell of a state or case.
    pub(super) fn is_shaped_like_a_case(self, line: &str) -> bool {
        let words = tokens(line).collect_vec();
        let labels = words.iter().filter(|word| self.is_label(word)).count();
        // If labels are written joined, a few words that include no label cannot be a state.
        let could_be_labels = labels > 0 || !self.0.notation.joined || self.cells() > FEW_CELLS;
        let has_a_word_each = |cells: usize| {
            words.len() == cells && could_be_labels
                || words.len().abs_diff(cells) == 1 && labels > 1
        };
        let is_about_a_state = |letters: usize| letters.abs_diff(self.cells()) <= self.cells() / 8;
        let is_a_code = |word: &&str| {
            is_about_a_state(word.chars().count())
                && (has_one_letter_case(word)
                    || word.split_inclusive(|_| true).any(|letter| self.is_label(letter)))
        };
        let lengths = words.iter().map(|word| word.chars().count());
        let are_rows = words.len() > 2
            && lengths.clone().dropping_back(1).all_equal()
            && is_about_a_state(lengths.sum());
        has_a_word_each(self.cells())
            || has_a_word_each(self.case_cells())
            || words.iter().all(is_a_code)
            || are_rows
    }

    /// Whether states are the codes of a lock, which nobody writes in parts.
    fn has_codes(self) -> bool {
        let Definition { notation, picture, judge_format, .. } = self.0;
        notation.joined && (picture.style == DrawingStyle::Wheels || judge_format.has_targets())
    }

    /// Refuses a token that gives these `cells` of a state, if that is part of a lock's code.
    pub(super) fn check_token(self, token: &str, cells: Range<usize>) -> Result<(), String> {
        if cells.len() == 1 || !self.has_codes() {
            return Ok(());
        }
        if !cells.len().is_multiple_of(self.cells()) {
            return Err(format!(
                "the code {} has {} digits, but the lock has {}",
                quoted(token),
                cells.len(),
                counted(self.cells(), "wheel")
            ));
        }
        if cells.start > 0 {
            return Err(format!("the code before {} is short", quoted(token)));
        }
        Ok(())
    }

    /// Refuses a line that gives only these `cells` of a state, if a spreadsheet could have made it
    /// of whole states by dropping their leading zeros.
    pub(super) fn check_part(self, line: &str, cells: Range<usize>) -> Result<(), String> {
        let could_be_a_case = tokens(line).count() * self.cells() <= self.case_cells()
            && tokens(line).all(|token| self.has_lost_zeros(token));
        if could_be_a_case && !self.is_a_row(cells) {
            return Err(format!(
                "this could be part of a state, or a case that has lost its leading zeros; write \
                 each state's {} cells on one line",
                self.cells()
            ));
        }
        Ok(())
    }

    fn has_lost_zeros(self, token: &str) -> bool {
        let digits = in_ascii_form(token);
        digits.bytes().all(|byte| byte.is_ascii_digit())
            && (digits == "0" || !digits.starts_with('0'))
            && self.is_label("0")
            && self.0.notation.can_be_joined()
            && self.0.parse(&format!("{digits:0>width$}", width = self.cells())).is_ok()
    }

    /// Whether these cells, in reading order, are one row of the board.
    fn is_a_row(self, cells: Range<usize>) -> bool {
        let mut end = 0;
        self.0.picture.rows.iter().any(|row| {
            let start = end;
            end += row.iter().flatten().count();
            cells == (start..end)
        })
    }

    fn is_whole_cases(self, text: &str) -> bool {
        self.cells_in(text)
            .is_some_and(|cells| cells > 0 && cells.is_multiple_of(self.case_cells()))
    }

    /// Returns an error message if the line is a list of moves rather than a state.
    pub(super) fn as_moves(self, line: &str) -> Option<String> {
        // A cuber's scramble may also turn faces that this puzzle has no moves for.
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
                "this is a list of moves, but a state is expected, such as {}",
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
        if self.0.question_kind == QuestionKind::Pairs { 2 * self.cells() } else { self.cells() }
    }
}

impl Vocabulary for Doubts<'_> {
    fn is_symbol(&self, text: &str) -> bool {
        self.is_label(text)
    }

    fn could_be_a_case(&self, line: &str, words: &[&str]) -> bool {
        let notation = &self.0.notation;
        let mut labels = notation.sets.iter().flat_map(|set| &set.labels);
        // Where the labels are capitals, a word of other capitals may have the wrong colours.
        let is_in_other_capitals = words[0].bytes().all(|byte| byte.is_ascii_uppercase())
            && labels.any(|label| label.text.contains(char::is_uppercase));
        words.iter().chain([&line]).any(|text| notation.parse(text).is_ok())
            || is_in_other_capitals
            || self.is_shaped_like_a_case(line)
    }
}

/// Whether the first and the last field of a spreadsheet row are empty.
#[derive(Clone, Copy, Default)]
pub(super) struct EmptyFields {
    pub(super) first: bool,
    pub(super) last: bool,
}

impl EmptyFields {
    /// A list in brackets is not a spreadsheet row, and a leading tab only indents.
    pub(super) fn of(line: &str) -> Self {
        if line.contains(['[', ']', '(', ')']) {
            return Self::default();
        }
        let fields = line.trim_matches([' ', '"']);
        Self { first: fields.starts_with([',', ';']), last: fields.ends_with(DELIMITERS) }
    }
}
