//! The `diameter` command.

use std::path::PathBuf;
use std::time::Duration;

use antipodes::{DiameterReport, KeepTable, PuzzleFolder, Result};
use clap::Args;

use super::choices::seconds;
use super::options::PuzzleOptions;
use super::output::{message, print};

/// Find every state's eccentricity, the radius and the diameter, or proven bounds
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes diameter lock
  antipodes diameter hanoi:12,pegs=4 --time-limit 30")]
pub(super) struct Diameter {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// The folder for the reports; the puzzle gets a folder inside it
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,

    /// Print only bounds if the exact answer would take longer than this
    #[arg(long, value_name = "SECONDS")]
    #[arg(default_value = "600", value_parser = seconds)]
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
        let plan = search.keep_table(KeepTable::Always).plan(&definition)?;
        let place = PuzzleFolder::for_diameter(&self.out, &definition)?;
        let found = plan.diameter(self.time_limit)?;
        let report = DiameterReport::new(&definition, &found);
        let folder = place.write_diameter(&report)?;
        if !quiet {
            message(format_args!("The report is in {}.", folder.display()));
        }
        if self.json { print(report.json() + "\n") } else { print(report) }
    }
}
