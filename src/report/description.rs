//! A definition, described before any search.

use itertools::Itertools;

use super::drawing::Sketch;
use super::terminal::LINE;
use crate::definition::{Definition, Problem};
use crate::support::phrases::{counted, excerpt};

impl Definition {
    /// Lines that give its name, its goal, its moves and its contest's format.
    pub fn description(&self) -> String {
        let moves = excerpt(&self.moves().map(|played| self.move_name(played)).join(" "), LINE);
        let one_way = if self.rules.is_reversible() { "" } else { " (some are one-way)" };
        let mut lines = vec![
            format!("puzzle  {}", excerpt(self.name(), 200)),
            format!("goal    {}", self.goal_in_words()),
            format!("moves   {}{one_way}: {moves}", self.moves().len()),
        ];
        if !self.legend.is_empty() {
            lines.push(format!("        {}", self.legend));
        }
        lines.push(format!("judge   {}", self.judge_format.description));
        lines.join("\n")
    }

    /// Lines that draw its first goal for a terminal, unless that is too large.
    pub fn goal_picture(&self, coloured: bool) -> Option<String> {
        Some(Sketch::of(self, &self.rules.goals[0])?.text("  ", coloured))
    }

    fn goal_in_words(&self) -> String {
        let first = excerpt(&self.format(&self.rules.goals[0]), LINE);
        match (&self.problem, self.rules.goals.len()) {
            (Problem::Pairs, _) => {
                format!("any state: an instance is a start and a target, each written like {first}")
            }
            (Problem::AnyColour(cells), _) => {
                format!(
                    "any one colour in cells {}\npieces  {first}",
                    cells.iter().map(|cell| cell + 1).join(" ")
                )
            }
            (Problem::Goals, 1) => first,
            (Problem::Goals, goals) => format!("{first} and {}", counted(goals - 1, "other")),
        }
    }
}
