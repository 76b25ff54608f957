//! The `validate` command.

use std::path::PathBuf;

use antipodes::{Input, Judge, Result, Search};
use clap::Args;

use super::FAULT_FOUND;
use super::options::OverrideOptions;
use super::output::{counted, message};
use super::protocol::{KATTIS_ACCEPTED, KATTIS_REJECTED};

/// Check that a test input follows the puzzle's judge format exactly
#[derive(Args)]
#[command(after_help = "Exit codes: 0 valid, 1 not valid; with --kattis, 42 and 43.

Example:
  antipodes validate rotation-game 01.in")]
pub(super) struct Validate {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The input [default: standard input]
    file: Option<PathBuf>,

    /// Follow the protocol of a Kattis input validator
    #[arg(long)]
    kattis: bool,

    #[command(flatten)]
    overrides: OverrideOptions,
}

impl Validate {
    pub(super) fn run(&self) -> Result<u8> {
        let definition = self.overrides.open(&self.puzzle)?;
        let input = self.file.as_ref().map_or_else(|| Ok(Input::standard()), Input::file)?;
        match Judge::new(&definition, &Search::new()).validate(input) {
            Ok(cases) => {
                message(format_args!("ok {}", counted(cases, "case")));
                Ok(if self.kattis { KATTIS_ACCEPTED } else { 0 })
            }
            Err(fault) => {
                message(format_args!("error: {fault}"));
                Ok(if self.kattis { KATTIS_REJECTED } else { FAULT_FOUND })
            }
        }
    }
}
