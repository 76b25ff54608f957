//! The `graph` command.

use std::io::IsTerminal;

use antipodes::Result;
use clap::Args;

use super::choices::GraphFormat;
use super::options::PuzzleOptions;
use super::output::stream;

/// Print the edges of a puzzle's graph, for networkx or Graphviz
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes graph pancake:6 > edges.csv
  antipodes graph hanoi:3 --format dot | neato -Tsvg > hanoi.svg")]
pub(super) struct Graph {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// How to write the edges
    #[arg(long, default_value = "csv", ignore_case = true)]
    format: GraphFormat,

    /// Only the states up to this distance from a goal, or from the start if there is one
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Graph {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        let watched = std::io::stderr().is_terminal();
        let (definition, mut search) = self.options.start(&self.puzzle, quiet || !watched)?;
        if let Some(distance) = self.max_distance {
            search = search.max_distance(distance);
        }
        stream(|out| search.write_graph(&definition, self.format.into(), out))
    }
}
