//! A puzzle as a file or family declares it, and the user's changes to it.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::moves::{Expansion, Metric, NamedMove};
use super::notation::Notation;
use super::picture::Picture;
use super::puzzle::{Definition, Judge, Problem};
use super::rules::{Cell, Rules, State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::quoted;
use crate::support::text::error_at;

pub(crate) const MAX_CELLS: usize = 10_000;
pub(crate) const MAX_ORIENTATIONS: usize = 255;
pub(crate) const MAX_GOALS: usize = 1_000_000;

/// The options that turn a puzzle into another problem about it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Overrides {
    pub(crate) goals: Vec<String>,
    pub(crate) forbidden: Vec<String>,
    pub(crate) moves: Vec<String>,
    pub(crate) metric: Option<Metric>,
}

/// All that it takes to make a puzzle again. A table carries it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Source {
    /// A family with its options, or a file's name.
    pub(crate) spec: String,
    /// The file's text.
    pub(crate) text: Option<String>,
    #[serde(rename = "tweaks")]
    pub(crate) overrides: Overrides,
}

impl Source {
    /// A file's name without its folder and extension.
    pub(crate) fn stem(&self) -> String {
        std::path::Path::new(&self.spec)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    }
}

pub(crate) struct Declaration {
    pub(crate) name: String,
    pub(crate) notation: Notation,
    pub(crate) moves: Vec<NamedMove>,
    /// Pairs of another name and the move that it means.
    pub(crate) aliases: Vec<(String, String)>,
    /// The line on which each move is declared, in a file.
    pub(crate) move_lines: FxHashMap<String, usize>,
    /// Whether each move can also be played backwards.
    pub(crate) inverses: bool,
    pub(crate) metric: Metric,
    pub(crate) goals: Vec<State>,
    pub(crate) forbidden: Vec<State>,
    pub(crate) illegal: Vec<(Cell, Value)>,
    pub(crate) problem: Problem,
    pub(crate) judge: Judge,
    pub(crate) picture: Picture,
}

impl Declaration {
    /// A puzzle with one goal and exactly these moves.
    pub(crate) fn new(notation: Notation, goal: State, moves: Vec<NamedMove>) -> Self {
        Self {
            name: String::new(),
            picture: Picture::suited_to(&notation, None),
            notation,
            moves,
            aliases: Vec::new(),
            move_lines: FxHashMap::default(),
            inverses: false,
            metric: Metric::Quarter,
            goals: vec![goal],
            forbidden: Vec::new(),
            illegal: Vec::new(),
            problem: Problem::Goals,
            judge: Judge::Lines,
        }
    }

    /// For each value, whether every goal has exactly one piece of its kind.
    pub(crate) fn unique_pieces(&self) -> Vec<bool> {
        self.notation.values.unique_pieces(&self.goals)
    }

    pub(crate) fn finish(mut self, origin: Source) -> Result<Definition> {
        let overrides = &origin.overrides;
        self.change_states(overrides)?;
        let (orientations, values) = (self.notation.orientations(), self.notation.values.clone());
        let metric = overrides.metric.unwrap_or(self.metric);
        let expansion = Expansion {
            declared: &self.moves,
            metric,
            inverses: self.inverses,
            orientations: &orientations,
            values: &values,
        };
        let meant = |name: &String| {
            self.aliases
                .iter()
                .find(|(alias, _)| alias == name)
                .map_or(name, |(_, meant)| meant)
                .clone()
        };
        let only: Vec<String> = overrides.moves.iter().map(meant).collect();
        let blame = |(culprit, cause): (Option<String>, String)| match culprit
            .and_then(|name| self.move_lines.get(&name))
        {
            Some(&line) => error_at(&origin.spec, line, "", cause),
            None => Error::Input(format!("{}: {cause}", origin.spec)),
        };
        let unique_pieces = self.unique_pieces();
        for base in &self.moves {
            base.check_cases(&unique_pieces)
                .map_err(|cause| blame((Some(base.name.clone()), cause)))?;
        }
        let (moves, aliases) = expansion.expand(&only).map_err(blame)?;

        let actions = moves.iter().flat_map(|base| base.cases.clone()).collect();
        let mut rules = Rules::new(orientations, values, actions, self.goals);
        rules.forbid(self.forbidden);
        rules.illegal = self.illegal;
        // With pairs, the goal only says which states there are.
        let barred = |goal: &&State| self.problem != Problem::Pairs && !rules.allows(goal);
        if let Some(goal) = rules.goals.iter().find(barred) {
            let goal = quoted(&self.notation.format(goal));
            return Err(Error::Input(format!("{}: the goal {goal} is forbidden", origin.spec)));
        }
        let mut definition = Definition::new(self.name, self.notation, rules, &moves, self.picture);
        definition.add_aliases(aliases.into_iter().chain(self.aliases));
        for state in &definition.rules.forbidden {
            let wrong = |cause| {
                Error::Input(format!(
                    "{}: the forbidden state {}: {cause}",
                    origin.spec,
                    quoted(&definition.format(state))
                ))
            };
            definition.check_pieces(state).map_err(wrong)?;
        }
        // Without spaces, only moves of one letter can be read back, and none may look like a
        // colour.
        let is_label = |which| definition.notation.value(0, definition.move_name(which)).is_some();
        definition.judge = match self.judge {
            Judge::Well | Judge::RotationGame if definition.moves().any(is_label) => Judge::Lines,
            Judge::Well | Judge::RotationGame | Judge::Eight if !definition.has_letter_moves() => {
                Judge::Lines
            }
            judge => judge,
        };
        definition.problem = self.problem;
        definition.origin = origin;
        Ok(definition)
    }

    fn change_states(&mut self, overrides: &Overrides) -> Result<()> {
        let parse = |flag: &str, texts: &[String]| -> Result<Vec<State>> {
            let wrong = |text: &str, cause: String| {
                Error::Input(format!("{flag} {}: {cause}", quoted(text)))
            };
            texts
                .iter()
                .map(|text| self.notation.parse(text).map_err(|cause| wrong(text, cause)))
                .collect()
        };
        self.forbidden.extend(parse("--forbid", &overrides.forbidden)?);
        if !overrides.goals.is_empty() {
            self.goals = parse("--goal", &overrides.goals)?;
            self.problem = Problem::Goals;
            if self.judge != Judge::Eight {
                self.judge = Judge::Lines;
            }
        }
        if matches!(self.problem, Problem::AnyColour(_)) && !self.forbidden.is_empty() {
            return Err(Error::input(
                "boards cannot be forbidden when the goal is any one colour: each colour is \
                 solved on its own",
            ));
        }
        Ok(())
    }
}
