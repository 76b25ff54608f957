//! Ranges in the name of a family, as in `topspin:8..10,k=3..5`.

use std::ops::RangeInclusive;

use itertools::Itertools;

use super::readers;
use crate::support::error::{Error, Result};
use crate::support::phrases::{excerpt, grouped};

/// The most puzzles that one name may stand for.
const MAX_MEMBERS: u128 = 1_000;

/// A name, split at its first range.
struct Split<'a> {
    before: &'a str,
    first: &'a str,
    last: &'a str,
    after: &'a str,
}

impl<'a> Split<'a> {
    /// Dots make a range only between digits: a Rush Hour board has them too.
    fn of(text: &'a str) -> Option<Self> {
        text.match_indices("..").find_map(|(place, dots)| {
            let left = &text[..place];
            let right = text[place + dots.len()..].trim_start_matches('=');
            let before = left.trim_end_matches(|c: char| c.is_ascii_digit());
            let after = right.trim_start_matches(|c: char| c.is_ascii_digit());
            let first = &left[before.len()..];
            let last = &right[..right.len() - after.len()];
            (!first.is_empty() && !last.is_empty()).then_some(Self { before, first, last, after })
        })
    }

    fn range(&self) -> std::result::Result<RangeInclusive<u32>, String> {
        let Self { first, last, .. } = self;
        let (Ok(low), Ok(high)) = (first.parse(), last.parse()) else {
            return Err(too_many());
        };
        if low > high {
            return Err(format!("the range runs backwards; write it {last}..{first}"));
        }
        Ok(low..=high)
    }
}

fn too_many() -> String {
    format!("the range has more than the limit of {} puzzles", grouped(MAX_MEMBERS))
}

fn without_spaces(spec: &str) -> String {
    spec.split_whitespace().collect()
}

/// Whether `spec` is the name of a family with a range in it.
pub(super) fn has_range(spec: &str) -> bool {
    !readers::has_reader(spec) && Split::of(&without_spaces(spec)).is_some()
}

/// The names that `spec` stands for, one for each combination of numbers from its ranges.
pub(super) fn expanded(spec: &str) -> Result<Vec<String>> {
    let wrong = |cause: String| Error::Input(format!("{}: {cause}", excerpt(spec, 300)));
    let typed = without_spaces(spec);
    let mut beginnings = vec![String::new()];
    let mut rest = typed.as_str();
    while let Some(split) = Split::of(rest) {
        let range = split.range().map_err(wrong)?;
        let numbers = u128::from(range.end() - range.start()) + 1;
        if beginnings.len() as u128 * numbers > MAX_MEMBERS {
            return Err(wrong(too_many()));
        }
        if split.after.starts_with("..") {
            return Err(wrong(
                "write a range with its two ends and no step, as in 4..9".to_owned(),
            ));
        }
        if split.before.ends_with('x') && split.after.starts_with('x') {
            return Err(wrong("each side has a range of its own, as in 2..3x2..3".to_owned()));
        }
        let combinations = beginnings.iter().cartesian_product(range);
        beginnings = combinations
            .map(|(beginning, number)| format!("{beginning}{}{number}", split.before))
            .collect();
        rest = split.after;
    }
    Ok(beginnings.into_iter().map(|beginning| beginning + rest).collect())
}
