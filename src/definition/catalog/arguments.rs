//! The size and options after a family's name.

use std::ops::RangeInclusive;

use crate::definition::Overrides;
use crate::support::phrases::{number_within, quoted, unknown};

pub(super) struct Arguments {
    /// The arguments that have not been taken yet. The size has the key `""`.
    given: Vec<(String, String)>,
    /// The options that the family has asked for.
    known: Vec<&'static str>,
    /// The size or variant, in the letter case that the user typed.
    as_typed: Option<String>,
    /// The user's changes to the puzzle. A board needs them, as it is built for a metric and goals.
    pub(super) overrides: Overrides,
}

impl Arguments {
    pub(super) fn parse(typed: &str, overrides: &Overrides) -> Result<Self, String> {
        let as_typed = typed
            .split(',')
            .find(|part| !part.is_empty() && !part.contains('='))
            .map(str::to_owned);
        let text = typed.to_lowercase();
        let mut given: Vec<(String, String)> = Vec::new();
        for part in text.split(',').filter(|part| !part.is_empty()) {
            let (key, value) = part.split_once('=').unwrap_or(("", part));
            if given.iter().any(|(other, _)| other == key) {
                return Err(format!("{} repeats an earlier argument", quoted(part)));
            }
            given.push((key.to_owned(), value.to_owned()));
        }
        Ok(Self { given, known: Vec::new(), as_typed, overrides: overrides.clone() })
    }

    pub(super) fn take_as_typed(&mut self) -> Option<String> {
        self.take("").and(self.as_typed.take())
    }

    pub(super) fn take(&mut self, key: &'static str) -> Option<String> {
        if !key.is_empty() {
            self.known.push(key);
        }
        let index = self.given.iter().position(|(other, _)| other == key)?;
        Some(self.given.remove(index).1)
    }

    pub(super) fn number(
        &mut self,
        key: &'static str,
        default: usize,
        range: RangeInclusive<usize>,
    ) -> Result<usize, String> {
        number_within(key, &self.take(key).unwrap_or_else(|| default.to_string()), range)
    }

    /// Takes an option whose value must be one of `choices`. The first choice is the default.
    pub(super) fn choice(
        &mut self,
        key: &'static str,
        choices: &[&'static str],
    ) -> Result<&'static str, String> {
        let Some(value) = self.take(key) else { return Ok(choices[0]) };
        let what = if key.is_empty() { "variant".to_owned() } else { format!("value of {key}") };
        choices
            .iter()
            .copied()
            .find(|&choice| choice == value)
            .ok_or_else(|| unknown(&what, &value, choices))
    }

    pub(super) fn size(&mut self, range: RangeInclusive<usize>) -> Result<usize, String> {
        let size = self.take("").or_else(|| self.take("n")).ok_or("this puzzle needs a size")?;
        let hint = if size.contains(['-', '.', '…']) { "; a range is written 4..9" } else { "" };
        number_within("the size", &size, range).map_err(|cause| cause + hint)
    }

    /// Takes a size such as `3x4`.
    pub(super) fn dimensions(
        &mut self,
        range: RangeInclusive<usize>,
    ) -> Result<(usize, usize), String> {
        let size = self.take("").ok_or("this puzzle needs a size")?;
        let (first, second) =
            size.split_once(['x', '×', '*']).ok_or("the size is two numbers with an x between")?;
        Ok((
            number_within("each side", first, range.clone())?,
            number_within("each side", second, range)?,
        ))
    }

    /// Refuses any argument that the family has not taken.
    pub(super) fn finish(&self) -> Result<(), String> {
        match self.given.first() {
            None => Ok(()),
            Some((key, value)) if key.is_empty() => {
                Err(format!("this puzzle takes no size, so leave out {}", quoted(value)))
            }
            Some((key, _)) => Err(unknown("option", key, &self.known)),
        }
    }
}
