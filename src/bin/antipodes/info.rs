//! The `info` and `list` commands.

use antipodes::{Error, KeepTable, Resource, Result, families};
use clap::Args;

use super::advice::Advisor;
use super::options::PuzzleOptions;
use super::output::{coloured, print};

/// Describe a puzzle: its moves, its number of states, and what a search would take
#[derive(Args)]
#[command(after_help = "Examples:
  antipodes info sliding:4x4
  antipodes info cube333-corners --moves R,U
  antipodes info topspin:8 --toml > mine.toml")]
pub(super) struct Info {
    /// A family such as pancake:11, or a definition file
    puzzle: String,

    /// Plan a search of only the states up to this distance
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,

    /// Print the puzzle as a definition file instead, which you can then edit
    #[arg(long, conflicts_with = "max_distance")]
    toml: bool,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Info {
    pub(super) fn run(&self, advisor: &Advisor) -> Result<()> {
        let (definition, mut search) = self.options.start(&self.puzzle, true)?;
        if self.toml {
            return print(definition.to_toml()?);
        }
        if let Some(distance) = self.max_distance {
            search = search.max_distance(distance);
        }
        let plan = match search.keep_table(KeepTable::IfQuickest).plan(&definition) {
            Ok(plan) => plan.estimate().to_string(),
            Err(refusal) => described_refusal(refusal, advisor)?,
        };
        print(format_args!("{}\n{plan}\n", definition.description()))?;
        match definition.goal_picture(coloured()) {
            Some(picture) => print(format_args!("\n{picture}")),
            None => Ok(()),
        }
    }
}

/// Describes a puzzle that is too large to search. For `info` this is an answer, not an error.
fn described_refusal(refusal: Error, advisor: &Advisor) -> Result<String> {
    let Error::Shortage(shortage) = &refusal else { return Err(refusal) };
    match &shortage.states {
        Some(states) => {
            Ok(format!("states  {}\n{}", states.with_proof(), advisor.explain(&refusal)))
        }
        None if shortage.resource == Resource::Limit => Ok(advisor.explain(&refusal)),
        None => Err(refusal),
    }
}

pub(super) fn list() -> Result<()> {
    let width = families().map(|family| family.example().len()).max().unwrap_or(0);
    for family in families() {
        print(format_args!("{:width$}  {}\n", family.example(), family.about()))?;
    }
    print(
        "\nYou can change the sizes, and leave the options out. A file (.toml, .tws, .def, .ksolve, \
         .json, .gap, .psvn, .xsb, .sok or .txt) can be given in place of a name.\n",
    )
}
