//! What a solver says of one case.

use super::format::Format;
use crate::definition::{JudgeFormat, Value};

#[derive(Clone, Copy)]
pub(super) enum Claim<'a> {
    Unsolvable,
    Number(f64),
    /// A solution, with its final colour and its length or cost if the answer states them.
    Moves {
        moves: &'a str,
        colour: Option<Value>,
        length: Option<f64>,
    },
}

/// A claim, with the text that it was read from.
pub(super) struct Reply<'a> {
    pub(super) claim: Claim<'a>,
    pub(super) text: &'a str,
}

impl Format<'_> {
    pub(super) fn says_unsolvable(&self, text: &str) -> bool {
        has_same_words(text, self.unsolvable)
    }

    /// Whether `distance` is a `-1` that means unsolvable. A format with its own word refuses it.
    pub(super) fn takes_minus_one(&self, distance: &str) -> bool {
        distance == "-1" && self.unsolvable == JudgeFormat::UNSOLVABLE
    }
}

/// Whether two texts are equal, ignoring letter case and the amount of space between words.
pub(super) fn has_same_words(text: &str, expected: &str) -> bool {
    let [mut found, mut wanted] = [text, expected].map(str::split_whitespace);
    wanted.all(|word| found.next().is_some_and(|own| own.eq_ignore_ascii_case(word)))
        && found.next().is_none()
}

/// Whether a token is an integer as judges want it: an optional minus, and no leading zeros.
#[inline]
pub(super) fn is_whole_number(token: &str) -> bool {
    let digits = token.strip_prefix('-').unwrap_or(token);
    token == "0" || !digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}
