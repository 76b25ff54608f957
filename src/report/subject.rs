//! What a report is about.

use itertools::Itertools;

use crate::definition::{Definition, DrawingStyle, Metric, Problem};
use crate::puzzle::{Costs, Puzzle};
use crate::support::phrases::{counted, escaped, grouped};

/// The longest name, state or solution that is printed whole.
pub(super) const LINE: usize = 400;

/// What a distance counts.
#[derive(Clone, Copy, Debug)]
pub(super) enum Measure {
    /// Each is called a `move`, a `step` or a `jump`.
    Moves(&'static str),
    Pushes,
    Cost,
}

impl Measure {
    /// A distance in words that follow "takes".
    pub(super) fn amount(self, distance: u32) -> String {
        match self {
            Self::Moves(unit) => counted(distance, unit),
            Self::Pushes if distance == 1 => "1 push".to_owned(),
            Self::Pushes => format!("{} pushes", grouped(distance)),
            Self::Cost => format!("{} of cost", counted(distance, "unit")),
        }
    }

    /// Words that follow "A distance is".
    pub(super) fn least(self) -> String {
        match self {
            Self::Moves(unit) => format!("the fewest {unit}s"),
            Self::Pushes => "the fewest pushes".to_owned(),
            Self::Cost => "the least total cost of moves".to_owned(),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Subject {
    pub(super) name: String,
    /// The flags that changed the puzzle, as they would be typed.
    pub(super) options: String,
    /// What an instance is: `state` or `pair`.
    pub(super) unit: &'static str,
    pub(super) measure: Measure,
    /// If distances are counted forwards: from `the start`, or from `a goal`.
    pub(super) origin: Option<&'static str>,
    /// The name of its folder: `pancake-11`, or a file's stem.
    pub(super) folder: String,
    /// A hash that tells the puzzle, with the options that change it, from every other.
    pub(super) question: String,
}

/// The code of a Rust puzzle cannot be hashed, so its question is told by its title, by where it
/// starts and ends, and by the states next to there.
fn question_of_rust(puzzle: &impl Puzzle) -> String {
    let mut hasher = blake3::Hasher::new();
    let identity = puzzle.packing().map(|packing| packing.identity());
    hasher.update(
        format!("{} {identity:?} {} {:?}", puzzle.title(), puzzle.is_forward(), puzzle.costs())
            .as_bytes(),
    );
    let mut goals = puzzle.goals();
    goals.sort_unstable();
    let ends = puzzle.start().into_iter().chain(goals).collect_vec();
    let next = ends.first().map(|first| puzzle.successors(first)).unwrap_or_default();
    for state in ends.into_iter().chain(next.into_iter().map(|(_, state)| state).sorted()) {
        hasher.update(puzzle.state_text(&state).as_bytes()).update(b"\n");
    }
    hasher.finalize().to_hex()[..32].to_owned()
}

impl Subject {
    pub(super) fn of(puzzle: &impl Puzzle) -> Self {
        let name = escaped(&puzzle.title()).into_owned();
        let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let origin = if puzzle.start().is_some() { "the start" } else { "a goal" };
        let mut subject = Self {
            folder: words.join("-"),
            question: match Definition::behind(puzzle) {
                Some((definition, _)) => definition.question(),
                None => question_of_rust(puzzle),
            },
            name,
            options: String::new(),
            unit: "state",
            measure: if Costs::of(puzzle.costs()).are_unit() {
                Measure::Moves("move")
            } else {
                Measure::Cost
            },
            origin: puzzle.is_forward().then_some(origin),
        };
        if let Some((definition, _)) = Definition::behind(puzzle) {
            subject.options = definition.overrides().to_string();
            if definition.problem == Problem::Pairs {
                subject.unit = "pair";
            }
            if definition.metric == Metric::Step && definition.costs.are_unit() {
                let has_pegs = definition.picture.style == DrawingStyle::Holes;
                subject.measure = Measure::Moves(if has_pegs { "jump" } else { "step" });
            } else if definition.metric == Metric::Push && definition.has_own_costs() {
                subject.measure = Measure::Pushes;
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
