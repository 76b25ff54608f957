//! `diameter`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::options::{PuzzleOptions, seconds};
use super::output::print;
use crate::analysis::{Eccentricities, oracle};
use crate::report::terminal::DiameterSummary;
use crate::report::{Report, csv, folder_name, json};
use crate::support::error::Result;
use crate::support::files::FileSet;

/// Find every state's eccentricity, the radius and the diameter, or proven bounds
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes diameter lock
  antipodes diameter hanoi:12,pegs=4 --time-limit 30")]
pub(super) struct Diameter {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// The folder that gets the puzzle's folder of reports
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,

    /// Settle for bounds if the exact answer would take longer than this
    #[arg(long, visible_alias = "timeout", value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    time_limit: Duration,

    /// Print the results as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Diameter {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        let (definition, search) = self.options.start(&self.puzzle, quiet)?;
        let mut batch = FileSet::new(&self.out.join(folder_name(&definition)))?;
        let oracle = oracle(&definition, &search, None)?;
        let mut distribution = oracle.distribution()?;
        oracle.discard_work();
        let known = oracle.eccentricities()?;
        // Its table is no longer needed, and the searches to come need the room.
        drop(oracle);
        let found = known.map_or_else(
            || Eccentricities::of(&definition, &search, distribution.diameter, self.time_limit),
            Ok,
        )?;

        distribution.diameter = found.diameter;
        let report = Report { definition, distribution, hardest: Vec::new() };
        csv::eccentricity(&mut batch, &found)?;
        csv::summary(&mut batch, &report)?;
        batch.commit()?;
        if self.json {
            print(format_args!("{:#}\n", json::diameter(&report, &found)))
        } else {
            print(DiameterSummary(&report, &found))
        }
    }
}
