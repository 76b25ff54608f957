//! `generate`

use clap::Args;
use itertools::Itertools;

use super::options::{PuzzleOptions, TableOption};
use super::output::{message, print};
use crate::analysis::{Case, Distances};
use crate::judge::write_input;
use crate::support::error::Result;
use crate::support::phrases::counted;
use crate::support::random::Random;

/// Print a seeded test input, in the puzzle's judge format
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes generate rotation-game --count 10 --distance hardest > 01.in
  antipodes generate lock --count 100 --distance 12 --seed 7")]
pub(super) struct Generate {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// How many instances
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    count: u32,

    /// Their distance [default: spread evenly over all distances]
    #[arg(long, value_name = "D|hardest", value_parser = distances)]
    distance: Option<Distances>,

    /// The same seed gives the same instances
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    #[command(flatten)]
    table: TableOption,

    #[command(flatten)]
    options: PuzzleOptions,
}

fn distances(text: &str) -> std::result::Result<Distances, &'static str> {
    if text.eq_ignore_ascii_case("hardest") {
        return Ok(Distances::Greatest);
    }
    text.parse().map(Distances::Exactly).map_err(|_| "expected a number or `hardest`")
}

impl Generate {
    pub(super) fn run(&self, quiet: bool) -> Result<()> {
        let (definition, search) = self.options.start(&self.puzzle, quiet)?;
        let (oracle, count) = (self.table.oracle(&definition, &search)?, self.count as usize);
        let mut levels =
            oracle.sample(self.distance.unwrap_or(Distances::All), count, self.seed)?;
        Random::new(self.seed).shuffle(&mut levels);
        // A case from each distance in turn.
        let ranked = levels.iter().flat_map(|(distance, cases)| {
            cases.iter().enumerate().map(move |(round, case)| (round, distance, case))
        });
        let chosen =
            ranked.sorted_by_key(|entry| entry.0).take(count).sorted_by_key(|entry| entry.1);
        let different: Vec<&Case> = chosen.map(|entry| entry.2).collect();
        if different.len() < count {
            message(format_args!(
                "note: found only {}, so some repeat",
                counted(different.len(), "different instance")
            ));
        }
        let mut text = String::new();
        write_input(
            &definition,
            different.into_iter().cycle().take(count).collect_vec().into_iter(),
            &mut text,
        );
        print(text)
    }
}
