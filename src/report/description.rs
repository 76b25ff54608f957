//! A definition, described before any search.

use itertools::Itertools;

use super::drawing::Sketch;
use super::terms::Terms;
use crate::definition::Definition;
use crate::support::phrases::excerpt;

impl Definition {
    /// Lines that give its name, its rules, its start, its goal, its moves and its contest's format.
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

    /// Lines that draw its start, or else its first goal, for a terminal, unless that is too large.
    pub fn goal_picture(&self, coloured: bool) -> Option<String> {
        Some(Sketch::of_definition(self, &self.rules.goals[0])?.text("  ", coloured))
    }
}
