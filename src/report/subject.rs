//! What a report is about.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::definition::{Definition, DrawingStyle, Metric, Parameters};
use crate::support::phrases::{counted, escaped, excerpt, grouped};

/// The longest name, state or solution that is printed whole.
pub(super) const LINE: usize = 400;

/// A state's text on one line, with `/` between its rows.
pub(super) fn in_one_line(state: &str) -> String {
    excerpt(&state.replace('\n', "/"), LINE)
}

/// What a distance counts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Measure {
    /// The number of moves, with the word for one: `move`, `step` or `jump`.
    Moves(String),
    Pushes,
    Cost,
}

impl Measure {
    /// A distance in words that follow "takes".
    pub(super) fn amount(&self, distance: u32) -> String {
        match self {
            Self::Moves(unit) => counted(distance, unit),
            Self::Pushes if distance == 1 => "1 push".to_owned(),
            Self::Pushes => format!("{} pushes", grouped(distance)),
            Self::Cost => format!("{} of cost", counted(distance, "unit")),
        }
    }

    /// Words that follow "A distance is".
    pub(super) fn least(&self) -> String {
        match self {
            Self::Moves(unit) => format!("the fewest {unit}s"),
            Self::Pushes => "the fewest pushes".to_owned(),
            Self::Cost => "the least total cost of moves".to_owned(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Subject {
    pub(super) name: String,
    /// A heading for the puzzle's page, if its name is only a code.
    pub(super) heading: Option<String>,
    /// The flags that changed the puzzle, as they would be typed.
    pub(super) options: String,
    /// What an instance is: `state` or `pair`.
    pub(super) unit: String,
    /// The puzzle's family, unless its name tells that.
    pub(super) family: Option<Parameters>,
    /// Whether the puzzle is all boards of a game.
    pub(super) is_game: bool,
    pub(super) measure: Measure,
    /// Where distances are counted from, if they are counted forwards: `the start` or `a goal`.
    pub(super) origin: Option<String>,
    /// The name of the puzzle's folder, such as `pancake-11` or a file's stem.
    pub(super) folder: String,
    /// A hash that tells the puzzle, with the options that change it, from every other.
    pub(super) question: String,
}

impl Subject {
    /// The subject of a puzzle that has only a title. `question` is its hash.
    pub(crate) fn new(
        title: &str,
        question: String,
        has_costs: bool,
        origin: Option<&'static str>,
    ) -> Self {
        let name = escaped(title).into_owned();
        let mut words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        Self {
            folder: folder_name(words.join("-")),
            question,
            name,
            options: String::new(),
            unit: "state".to_owned(),
            family: None,
            is_game: false,
            heading: None,
            measure: if has_costs { Measure::Cost } else { Measure::Moves("move".to_owned()) },
            origin: origin.map(str::to_owned),
        }
    }

    pub(crate) fn in_family(self, family: Option<Parameters>) -> Self {
        Self { family, ..self }
    }

    /// The words for where distances are counted from, if they are counted forwards.
    pub(crate) fn origin_of(is_forward: bool, has_start: bool) -> Option<&'static str> {
        is_forward.then_some(if has_start { "the start" } else { "a goal" })
    }

    pub(super) fn of_definition(definition: &Definition) -> Self {
        let origin = Self::origin_of(definition.is_forward(), definition.start_state().is_some());
        let has_costs = !definition.costs.are_unit();
        let mut subject =
            Self::new(definition.name(), definition.question_hash(), has_costs, origin)
                .in_family(definition.family.clone());
        subject.options = definition.overrides().to_string();
        subject.heading.clone_from(&definition.heading);
        subject.is_game = definition.game().is_some();
        if definition.has_pairs() {
            subject.unit = "pair".to_owned();
        }
        if definition.metric == Metric::Step && !has_costs {
            let has_pegs = definition.picture.style == DrawingStyle::Holes;
            subject.measure = Measure::Moves(if has_pegs { "jump" } else { "step" }.to_owned());
        } else if definition.metric == Metric::Push && definition.has_own_costs() {
            subject.measure = Measure::Pushes;
        }
        // The members of a family that code makes may all come from files of one name.
        if definition.source.text.is_some() && definition.overrides().family.is_none() {
            subject.folder = folder_name(definition.source.stem());
        }
        subject
    }

    /// The puzzle's name, followed by its options if it has any.
    pub(super) fn title(&self) -> String {
        format!("{} {}", self.name, self.options).trim_end().to_owned()
    }
}

/// A name that is empty or only dots would mean another folder, so it is replaced.
fn folder_name(name: String) -> String {
    if name.chars().all(|c| c == '.') { "puzzle".into() } else { name }
}
