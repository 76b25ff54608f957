//! The `apply` command.

use antipodes::Result;
use clap::Args;

use super::options::OverrideOptions;
use super::output::{print, tell_notes};

/// Play some moves from the puzzle's start or goal, and print the result
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes apply cube333 \"R U R' U'\"
  antipodes apply pancake:5 F2 F5 --start \"3 1 2 5 4\"")]
pub(super) struct Apply {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The moves, in one argument or in several
    #[arg(value_name = "MOVES", required = true)]
    sequence: Vec<String>,

    #[command(flatten)]
    overrides: OverrideOptions,
}

impl Apply {
    pub(super) fn run(mut self) -> Result<()> {
        // Here `--start` is only the state to play from, so it does not change the puzzle.
        let start = self.overrides.start.take();
        let definition = self.overrides.open(&self.puzzle)?;
        tell_notes(&definition);
        let start = start.map(|text| definition.parse(&text)).transpose()?;
        let state = definition.apply(&self.sequence.join(" "), start.as_ref())?;
        print(definition.format(&state) + "\n")
    }
}
