//! `solve`

use std::io::IsTerminal;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;

use super::options::{PuzzleOptions, TableOption};
use super::output::{failed, message, stream};
use crate::analysis::Case;
use crate::judge::{Answer, CaseReader, Format};
use crate::support::error::Result;
use crate::support::text::Lines;

/// How many cases are read before any is answered, and how many one task answers.
const BATCH: usize = 1 << 14;
const CHUNK: usize = 256;

/// Solve instances optimally, in the puzzle's judge format
#[derive(Args)]
#[command(after_help = "Examples:
  echo 1234 2144 | antipodes solve lock
  antipodes solve magic-well boards.txt --table well.table")]
pub(super) struct Solve {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// The instances [default: standard input]
    file: Option<PathBuf>,

    /// What to print for each instance
    #[arg(long, default_value = "judge", ignore_case = true)]
    answer: Answer,

    #[command(flatten)]
    table: TableOption,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Solve {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        // A judge or a script that runs this once for each case does not want a log each time.
        let watched = std::io::stderr().is_terminal();
        let (definition, search) = self.options.start(&self.puzzle, quiet || !watched)?;
        let lines = match self.file.as_deref().filter(|path| path.as_os_str() != "-") {
            Some(path) => Lines::open(path)?,
            None => {
                if !quiet && std::io::stdin().is_terminal() {
                    message("Type the instances, and then end the input (Ctrl-D).");
                }
                Lines::new("standard input", std::io::stdin().lock())?
            }
        };
        let mut reader = CaseReader::new(&definition, lines);
        let mut cases = reader.read(BATCH)?;
        for line in &reader.titles {
            message(format_args!("note: line {line} was taken for a title"));
        }
        let (oracle, format) =
            (self.table.oracle(&definition, &search)?, Format::new(&definition, self.answer));
        let answer = |cases: &[Case]| {
            let mut text = String::new();
            cases.iter().try_for_each(|case| format.write(&*oracle, case, &mut text)).map(|()| text)
        };
        stream(|out| {
            while !cases.is_empty() {
                // The first case makes the oracle build what it needs, once and on all threads.
                let mut texts = vec![answer(&cases[..1])?];
                texts.extend(cases[1..].par_chunks(CHUNK).map(answer).collect::<Result<Vec<_>>>()?);
                texts.iter().try_for_each(|text| out.write_all(text.as_bytes())).map_err(failed)?;
                cases = reader.read(BATCH)?;
            }
            Ok(())
        })
    }
}
