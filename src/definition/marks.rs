//! Reading a state in which `?` stands for a cell, or `a:?` for an orientation, that is left open.

use itertools::Itertools;

use super::notation::{LabelStyle, Notation};
use super::pattern::Pattern;
use super::state::Value;

/// The most patterns that open orientations may stand for.
const MAX_PATTERNS: usize = 1_000;
/// Stands for an open cell while parsing. No notation has this value.
const OPEN: Value = Value::MAX;

/// What is written for one cell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mark {
    Piece(Value),
    /// The piece that has this upright value, turned any way.
    Turned(Value),
    Open,
}

impl Mark {
    /// The value of the marked piece, or `None` if the cell is open.
    pub(super) fn value(&self) -> Option<Value> {
        match *self {
            Self::Piece(value) | Self::Turned(value) => Some(value),
            Self::Open => None,
        }
    }
}

/// What a `?` means in a set that has a piece of that name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unnamed {
    IsThatPiece,
    IsOpen,
}

impl Notation {
    /// Reads exactly one state.
    pub(super) fn parse_marks(&self, text: &str, unnamed: Unnamed) -> Result<Vec<Mark>, String> {
        // The two parses differ exactly where an orientation is open.
        let upright = self.also_reading(|set| self.open_texts(set, unnamed, true)).parse(text)?;
        let open = self.also_reading(|set| self.open_texts(set, unnamed, false)).parse(text)?;
        let marks = upright.0.iter().zip(&open.0).map(|(&value, &other)| match value {
            OPEN => Mark::Open,
            _ if other == OPEN && self.values.kind(value).len() > 1 => Mark::Turned(value),
            _ => Mark::Piece(value),
        });
        Ok(marks.collect())
    }

    /// The patterns that some marks stand for: one for each way to turn the pieces with `:?`.
    pub(super) fn each_pattern(&self, marks: &[Mark]) -> impl Iterator<Item = Pattern> + use<> {
        let choices = marks.iter().map(|&mark| match mark {
            Mark::Piece(value) => vec![Some(value)],
            Mark::Turned(value) => self.values.kind(value).map(Some).collect(),
            Mark::Open => vec![None],
        });
        choices.multi_cartesian_product()
    }

    /// Collects [`Self::each_pattern`], and refuses more patterns than a state can
    /// be tested against.
    pub(super) fn patterns_of(&self, marks: &[Mark]) -> Result<Vec<Pattern>, String> {
        let patterns = self.each_pattern(marks).take(MAX_PATTERNS + 1).collect_vec();
        if patterns.len() > MAX_PATTERNS {
            return Err(format!("its pieces with `:?` can lie in more than {MAX_PATTERNS} ways"));
        }
        Ok(patterns)
    }

    /// The texts with a `?` that `set` should read, with their values. `a:?` reads as the upright
    /// piece `a` if `as_upright`, and otherwise as open.
    fn open_texts(&self, set: usize, unnamed: Unnamed, as_upright: bool) -> Vec<(String, Value)> {
        let cell = self.sets[..set].iter().map(|earlier| earlier.cells).sum();
        let mut texts = Vec::new();
        if unnamed == Unnamed::IsOpen || self.unnamed_piece(cell).is_none() {
            texts.push(("?".to_owned(), OPEN));
        }
        if self.sets[set].style != LabelStyle::Dials {
            for value in self.values_of(cell).filter(|&value| self.values.upright(value) == value) {
                texts.push((
                    format!("{}:?", self.label(value)),
                    if as_upright { value } else { OPEN },
                ));
            }
        }
        texts
    }
}
