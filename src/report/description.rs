//! A definition, described before any search.

use itertools::Itertools;

use super::drawing::Sketch;
use super::terms::Terms;
use crate::definition::Definition;
use crate::support::phrases::excerpt;

impl Definition {
    /// Describes the puzzle in lines: its name, rules, start, goal, moves and contest format.
    pub fn description(&self) -> String {
        let terms = Terms::of_definition(self);
        let lines = [
            ("puzzle", Some(excerpt(self.name(), 200))),
            ("rules", terms.rules),
            ("start", terms.start),
            ("goal", Some(terms.goal)),
            ("pieces", terms.pieces),
            ("forbid", terms.forbidden),
            ("only", terms.only),
            ("moves", Some(terms.moves)),
            ("", terms.legend),
            ("metric", Some(terms.metric)),
            ("costs", terms.costs),
            ("judge", Some(self.judge_format.description())),
        ];
        lines.into_iter().filter_map(|(key, text)| Some(format!("{key:8}{}", text?))).join("\n")
    }

    /// Draws the start, or else the first goal, for a terminal. Returns `None` if it is too large.
    pub fn goal_picture(&self, coloured: bool) -> Option<String> {
        Some(Sketch::of_definition(self, &self.rules.goals[0])?.text("  ", coloured))
    }
}
