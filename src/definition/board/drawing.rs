//! A board as it is typed: rows of labels.

use itertools::Itertools;

use super::floor::{MAX_SIDE, Place};
use crate::support::phrases::counted;
use crate::support::text::{in_ascii_form, is_separator};

/// The characters that separate the rows of a board that is written on one line.
pub(super) const ROW_BREAKS: [char; 2] = ['/', '|'];

/// An error in a board, with the row where it occurs, counted from 0.
#[derive(Debug)]
pub(crate) struct Fault {
    pub(crate) row: usize,
    pub(crate) cause: String,
}

impl Fault {
    pub(super) fn at(place: Place, cause: impl Into<String>) -> Self {
        Self::in_row(place.row as usize, cause)
    }

    pub(super) fn in_row(row: usize, cause: impl Into<String>) -> Self {
        Self { row, cause: cause.into() }
    }
}

/// A rectangle of labels.
#[derive(Clone, Debug)]
pub(crate) struct Drawing {
    rows: Vec<Vec<String>>,
}

pub(super) fn is_bracket(c: char) -> bool {
    "[]()".contains(c)
}

/// The labels of a row: its words, or the characters of its only word. Unless the board
/// `has_bracket_labels`, brackets only separate words. They are never part of a longer label.
pub(super) fn labels_of(row: &str, has_bracket_labels: bool) -> Vec<String> {
    let row = in_ascii_form(row);
    let words = row.split(|c| is_separator(c) && !(has_bracket_labels && is_bracket(c)));
    match words.filter(|word| !word.is_empty()).exactly_one() {
        Ok(word) => word.chars().map(String::from).collect(),
        Err(words) => {
            let labels = words.map(|word| match word.trim_matches(is_bracket) {
                "" => word,
                label => label,
            });
            labels.map(str::to_owned).collect()
        }
    }
}

pub(super) fn check_size(rows: usize, columns: usize) -> Result<(), Fault> {
    if rows.max(columns) > MAX_SIDE {
        let cause = format!("a board is limited to {MAX_SIDE} rows and {MAX_SIDE} columns");
        return Err(Fault::in_row(if rows > MAX_SIDE { MAX_SIDE } else { 0 }, cause));
    }
    Ok(())
}

impl Drawing {
    pub(crate) fn read(rows: &[impl AsRef<str>]) -> Result<Self, Fault> {
        check_size(rows.len(), 0)?;
        // Brackets are labels like any other character, unless they enclose the picture.
        let text = rows.iter().map(AsRef::as_ref).join("");
        let text = in_ascii_form(text.trim_matches(|c| is_separator(c) && !is_bracket(c)));
        let is_enclosed = text.starts_with(['[', '(']) && text.ends_with([']', ')']);
        let rows = rows.iter().map(|row| labels_of(row.as_ref(), !is_enclosed)).collect_vec();
        // Take the most common width as right, so that the error names the row that differs.
        let widths = rows.iter().map(Vec::len).counts();
        let Some(width) = rows.iter().rev().map(Vec::len).max_by_key(|width| widths[width]) else {
            return Err(Fault::in_row(0, "the board has no rows"));
        };
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            let cause = format!(
                "the board is ragged: row {} has {}, and another has {width}",
                row + 1,
                counted(rows[row].len(), "cell")
            );
            return Err(Fault::in_row(row, cause));
        }
        check_size(rows.len(), width)?;
        Ok(Self { rows })
    }

    pub(super) fn rows(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn columns(&self) -> usize {
        self.rows[0].len()
    }

    pub(super) fn label(&self, place: Place) -> &str {
        &self.rows[place.row as usize][place.column as usize]
    }

    /// Each place with its label, in reading order.
    pub(super) fn cells(&self) -> impl Iterator<Item = (Place, &str)> {
        self.rows.iter().enumerate().flat_map(|(row, labels)| {
            let labels = labels.iter().enumerate();
            labels.map(move |(column, label)| (Place::at(row, column), label.as_str()))
        })
    }

    pub(super) fn relabelled(mut self, relabel: impl Fn(&str) -> String) -> Self {
        self.rows.iter_mut().flatten().for_each(|label| *label = relabel(label));
        self
    }
}
