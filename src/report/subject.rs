//! What a report is about.

use itertools::Itertools;

use crate::definition::{Definition, DrawingStyle, Metric, Problem};
use crate::puzzle::Puzzle;
use crate::support::phrases::escaped;

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub(super) name: String,
    /// The flags that changed the puzzle, as they would be typed.
    pub(super) options: String,
    /// What an instance is: `state` or `pair`.
    pub(super) unit: &'static str,
    /// What a distance counts: `move`, `step` or `jump`.
    pub(super) move_unit: &'static str,
    /// If distances are counted forwards: from `the start`, or from `a goal`.
    pub(super) origin: Option<&'static str>,
    /// The name of its folder: `pancake-11`, or a file's stem.
    pub(super) folder: String,
}

impl Subject {
    pub(super) fn of(puzzle: &impl Puzzle) -> Self {
        let name = escaped(&puzzle.title()).into_owned();
        let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let origin = if puzzle.start().is_some() { "the start" } else { "a goal" };
        let mut subject = Self {
            folder: words.join("-"),
            name,
            options: String::new(),
            unit: "state",
            move_unit: "move",
            origin: puzzle.is_forward().then_some(origin),
        };
        if let Some((definition, _)) = Definition::behind(puzzle) {
            subject.options = definition.overrides().to_string();
            if definition.problem == Problem::Pairs {
                subject.unit = "pair";
            }
            if definition.metric == Metric::Step {
                let has_pegs = definition.picture.style == DrawingStyle::Holes;
                subject.move_unit = if has_pegs { "jump" } else { "step" };
            }
            if definition.source.text.is_some() {
                subject.folder = definition.source.stem();
            }
        }
        // Such a name would mean another folder.
        if subject.folder.chars().all(|c| c == '.') {
            subject.folder = "puzzle".into();
        }
        subject
    }

    /// Its name, and its options if it has any.
    pub(super) fn title(&self) -> String {
        format!("{} {}", self.name, self.options).trim_end().to_owned()
    }
}
