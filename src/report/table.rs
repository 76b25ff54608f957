//! A table as text.

use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::path::Path;

use super::csv::Rows;
use crate::engine::Monitor;
use crate::puzzle::Puzzle;
use crate::support::error::{OUTPUT, Result};
use crate::support::phrases::{bytes, counted, excerpt};
use crate::table::{Table, TableFile};

impl<P: Puzzle> Table<'_, P> {
    /// Writes every state with its distance as CSV, in the order of [`states`](Self::states).
    pub fn write_csv(&self, out: &mut dyn Write) -> Result<()> {
        let mut rows = Rows::new(out, Path::new(OUTPUT), &["state", "distance"])?;
        for entry in self.states() {
            self.context.check_cancelled()?;
            let (state, distance) = entry?;
            rows.push([self.puzzle().state_text(&state), distance.to_string()])?;
        }
        rows.finish()
    }
}

/// One line, with its puzzle, its number of states and its size.
impl Display for TableFile {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let states: u64 = self.counts().iter().sum();
        write!(
            f,
            "{}: {}, {}, maximum distance {}, {} ({:.2} bits a state)",
            self.path().display(),
            excerpt(self.puzzle_name(), 200),
            counted(states, "state"),
            self.counts().len() - 1,
            bytes(self.bytes()),
            8.0 * self.bytes() as f64 / states as f64,
        )
    }
}
