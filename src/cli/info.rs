//! `info` and `list`

use clap::Args;
use itertools::Itertools;

use super::options::PuzzleOptions;
use super::output::{coloured, print};
use crate::analysis::outline;
use crate::definition::catalog::families;
use crate::definition::{Judge, Problem};
use crate::report::terminal::board;
use crate::search::Search;
use crate::support::error::Result;
use crate::support::phrases::{counted, excerpt};

/// The most cells of a goal that is drawn.
const DRAWN: usize = 400;

/// Describe a puzzle: its moves, its number of states, and what a search would take
#[derive(Args)]
#[command(
    after_help = "Examples:\n  antipodes info sliding:4x4\n  antipodes info cube333-corners --moves R,U"
)]
pub(super) struct Info {
    /// A family such as pancake:11, or a .toml or .tws file
    puzzle: String,

    /// Plan a search that stops after the level at this distance
    #[arg(long, value_name = "N")]
    max_distance: Option<u32>,

    #[command(flatten)]
    options: PuzzleOptions,
}

impl Info {
    pub(super) fn run(&self) -> Result<()> {
        let (definition, search) = self.options.start(&self.puzzle, true)?;
        let plan = outline(&definition, &Search { max_distance: self.max_distance, ..search })?;
        let (rules, first) = (&definition.rules, &definition.rules.goals[0]);
        let example = excerpt(&definition.format(first), 400);
        let goal = match (&definition.problem, rules.goals.len()) {
            (Problem::Pairs, _) => format!(
                "any state: an instance is a start and a target, each written like {example}"
            ),
            (Problem::AnyColour(cells), _) => format!(
                "any one colour in cells {}\npieces  {example}",
                cells.iter().map(|cell| cell + 1).join(" ")
            ),
            (Problem::Goals, 1) => example,
            (Problem::Goals, goals) => format!("{example} and {}", counted(goals - 1, "other")),
        };
        let judge = match definition.judge {
            Judge::Lines => "an instance a line; print its moves on one line, or `unsolvable`",
            Judge::Lock => "a count, then a start and a target for each case; print each distance",
            Judge::Well => "boards; print the colour that ends in the centre, then a line of moves",
            Judge::RotationGame => {
                "boards, then 0; print the first shortest moves or `No moves needed`, then the \
                 colour"
            }
            Judge::Eight => "a board a line; print the blank's moves as letters, or `unsolvable`",
        };
        let moves =
            excerpt(&definition.moves().map(|which| definition.move_name(which)).join(" "), 400);
        let one_way = if rules.is_reversible() { "" } else { " (some are one-way)" };
        let (name, count) = (excerpt(&definition.name, 200), definition.moves().len());
        print(format_args!(
            "puzzle  {name}\ngoal    {goal}\nmoves   {count}{one_way}: {moves}\njudge   {judge}\n{plan}\n"
        ))?;
        if rules.cells() > DRAWN {
            return Ok(());
        }
        print(format_args!(
            "\n{}\n",
            board(&definition, first, coloured())
                .iter()
                .map(|line| format!("  {}", line.trim_end()))
                .join("\n")
        ))
    }
}

pub(super) fn list() -> Result<()> {
    let width = families().map(|family| family.example.len()).max().unwrap_or(0);
    let lines =
        families().map(|family| format!("{:width$}  {}\n", family.example, family.about)).join("");
    print(format_args!(
        "{lines}\nChange the sizes at will; options may be left out. A .toml or .tws file works wherever a name does.\n"
    ))
}
