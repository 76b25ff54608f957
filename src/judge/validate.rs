//! Checking that a contest's input is laid out as its format says.

use std::io::Cursor;
use std::path::Path;

use itertools::{EitherOrBoth, Itertools};

use super::check::MAX_OUTPUT;
use super::input::Input;
use super::settings::Judge;
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, quoted};
use crate::support::text::read_all;

impl Judge<'_> {
    /// Checks that an input is byte for byte what [`generate`](Self::generate) would write for its
    /// cases, and returns the number of cases. No search is run.
    ///
    /// # Errors
    ///
    /// An input that differs gives [`Error::Syntax`] with the first line that differs.
    pub fn validate(&self, input: Input<'_>) -> Result<usize> {
        let name = input.name;
        let bytes = read_all(Path::new(&name), input.stream, MAX_OUTPUT)?;
        let found = String::from_utf8_lossy(&bytes).into_owned();
        let mut reader = self.read(Input::stream(&name, Cursor::new(bytes)))?;
        let most = self.definition.judge_format.most_cases();
        let cases = reader.next_cases(most + 1)?;
        if !(1..=most).contains(&cases.len()) {
            let cause = format!("an input must have from 1 to {}", counted(most, "case"));
            return Err(reader.lines.error_at(reader.lines.number.max(1), cause));
        }
        let expected = self.format().input(cases.iter());
        let lines = found.split_inclusive('\n').zip_longest(expected.split_inclusive('\n'));
        for (number, pair) in (1..).zip(lines) {
            let cause = match pair {
                EitherOrBoth::Both(found, expected) if found == expected => continue,
                EitherOrBoth::Left(_) => "the input should end before this line".to_owned(),
                EitherOrBoth::Both(_, "\n") | EitherOrBoth::Right("\n") => {
                    "expected an empty line".to_owned()
                }
                EitherOrBoth::Both(found, expected) if found.trim_end() == expected.trim_end() => {
                    "the line must end with a line feed, with no space or carriage return before it"
                        .to_owned()
                }
                EitherOrBoth::Both(_, expected) | EitherOrBoth::Right(expected) => {
                    format!("the line must be exactly {}", quoted(expected.trim_end()))
                }
            };
            return Err(Error::at_line(&name, number, "", cause));
        }
        Ok(cases.len())
    }
}
