//! A puzzle of cells and pieces, ready to search.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::declaration::{MAX_GOALS, Source};
use super::moves::NamedMove;
use super::notation::{CellSet, Notation};
use super::picture::{DrawingStyle, Picture};
use super::rules::{Rules, State, Value};
use super::{Puzzle, Structure};
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, grouped, quoted};
use crate::support::text::narrowed;

/// What an instance of the puzzle asks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Problem {
    /// From a state to the nearest goal.
    Goals,
    /// From a start to a target, both among the states that can reach the goal.
    Pairs,
    /// From a board to any one colour in these cells. The goal only lists the pieces.
    AnyColour(Vec<usize>),
}

/// The format of a solver's input and output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Judge {
    /// A state a line; the moves, separated by spaces.
    Lines,
    /// A count and pairs of states; the distance.
    Lock,
    /// Boards; the colour, then the moves.
    Well,
    /// Boards ended by `0`; the first shortest solution, then the colour.
    RotationGame,
    /// A board a line; the moves as letters.
    Eight,
}

/// A move of a [`Definition`], which knows its [name](Definition::move_name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(usize);

/// A puzzle from the catalog or from a definition file.
///
/// The engines can see its structure, so it searches as fast as it does in the program.
///
/// ```
/// use antipodes::{Definition, Search};
///
/// let pancakes = Definition::load("pancake:7")?;
/// let table = Search::new().run(&pancakes)?;
/// assert_eq!(table.max_distance(), 8);
///
/// let stack = pancakes.parse("2 3 1 4 5 6 7")?;
/// let flips = table.solve(&stack)?.expect("every stack can be sorted");
/// let names: Vec<&str> = flips.iter().map(|&flip| pancakes.move_name(flip)).collect();
/// assert_eq!(names, ["F2", "F3"]);
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) notation: Notation,
    pub(crate) rules: Rules,
    pub(crate) problem: Problem,
    pub(crate) judge: Judge,
    pub(crate) picture: Picture,
    pub(crate) origin: Source,
    /// Each move's name and its cases among the rules's actions, sorted by name.
    moves: Vec<(String, Range<usize>)>,
    by_name: FxHashMap<String, Move>,
    /// The pieces of each goal, sorted, without repeats.
    inventories: Vec<State>,
}

impl Definition {
    /// The rules's actions must be the cases of `moves`, in order.
    pub(super) fn new(
        name: String,
        notation: Notation,
        rules: Rules,
        moves: &[NamedMove],
        picture: Picture,
    ) -> Self {
        let mut end = 0;
        let ranges = moves.iter().map(|base| {
            end += base.cases.len();
            (base.name.clone(), end - base.cases.len()..end)
        });
        Self {
            name,
            inventories: inventories(&rules),
            notation,
            rules,
            problem: Problem::Goals,
            judge: Judge::Lines,
            picture,
            origin: Source::default(),
            moves: ranges.collect(),
            by_name: moves
                .iter()
                .enumerate()
                .map(|(index, base)| (base.name.clone(), Move(index)))
                .collect(),
        }
    }

    pub(super) fn add_aliases(&mut self, aliases: impl Iterator<Item = (String, String)>) {
        for (alias, name) in aliases {
            if let Some(&meant) = self.by_name.get(&name) {
                self.by_name.entry(alias).or_insert(meant);
            }
        }
    }

    /// Reads a state, written as the puzzle's goal is.
    ///
    /// # Errors
    ///
    /// If a label is unknown, or the pieces are not those of a goal.
    pub fn parse(&self, text: &str) -> Result<State> {
        let state =
            self.notation.parse(text).and_then(|state| self.check_pieces(&state).map(|()| state));
        state.map_err(|cause| Error::Input(format!("{}: {cause}", quoted(text))))
    }

    /// Writes a state as [`parse`](Self::parse) reads it.
    pub fn format(&self, state: &State) -> String {
        self.notation.format(state)
    }

    /// The name of one of this puzzle's moves.
    pub fn move_name(&self, which: Move) -> &str {
        &self.moves[which.0].0
    }

    pub(crate) fn moves(&self) -> impl ExactSizeIterator<Item = Move> + use<> {
        (0..self.moves.len()).map(Move)
    }

    /// The move with this name, in another letter case too if that can mean only one.
    pub(crate) fn find_move(&self, name: &str) -> Option<Move> {
        self.by_name.get(name).copied().or_else(|| {
            let name: String = name.chars().map(narrowed).collect();
            let alike = self.by_name.iter().filter(|(other, _)| other.eq_ignore_ascii_case(&name));
            alike.map(|(_, &which)| which).exactly_one().ok()
        })
    }

    pub(crate) fn has_letter_moves(&self) -> bool {
        self.moves.iter().all(|(name, _)| name.chars().count() == 1)
    }

    /// The state after a move, if it is legal.
    pub(crate) fn play(&self, state: &State, which: Move) -> Option<State> {
        let cases = &self.rules.actions[self.moves[which.0].1.clone()];
        cases.iter().find_map(|case| self.rules.play(case, state))
    }

    /// The colour that fills the cells of an any-colour goal.
    pub(crate) fn filling_colour(&self, state: &State) -> Option<Value> {
        let Problem::AnyColour(cells) = &self.problem else { return None };
        cells.iter().map(|&cell| state.0[cell]).all_equal_value().ok()
    }

    /// Refuses a state whose pieces cannot be an instance of this puzzle.
    pub(crate) fn check_pieces(&self, state: &State) -> std::result::Result<(), String> {
        let values = &self.rules.values;
        if usize::from(values.kind(0).end) == values.count() {
            return Ok(());
        }
        let pieces = inventory(&self.rules, state);
        let tally =
            |pieces: &State, kind: Value| pieces.0.iter().filter(|&&other| other == kind).count();
        if let Problem::AnyColour(cells) = &self.problem {
            let colours = 0..values.count() as Value;
            if colours.clone().any(|colour| tally(&pieces, colour) >= cells.len()) {
                return Ok(());
            }
            let mut counts = colours.map(|colour| {
                format!("{} of colour {}", tally(&pieces, colour), self.notation.label(colour))
            });
            return Err(format!(
                "no colour has {} cells: the board has {}",
                cells.len(),
                counts.join(", ")
            ));
        }
        if self.inventories.contains(&pieces) {
            return Ok(());
        }
        let goal = &self.inventories[0];
        // A `?` in an instance is only what was read for another label.
        let differing = pieces
            .0
            .iter()
            .chain(&goal.0)
            .copied()
            .filter(|&kind| tally(&pieces, kind) != tally(goal, kind));
        let kind =
            differing.min_by_key(|&kind| self.notation.label(kind) == "?").unwrap_or_default();
        let (label, times) =
            (quoted(self.notation.label(kind)), counted(tally(&pieces, kind), "time"));
        Err(format!("{label} appears {times}, but the goal has {} of it", tally(goal, kind)))
    }

    /// A hash of all that its results depend on.
    pub(crate) fn fingerprint(&self) -> String {
        match &self.problem {
            Problem::AnyColour(cells) => {
                format!("{} in {}", self.rules.fingerprint(), cells.iter().join(" "))
            }
            _ => self.rules.fingerprint(),
        }
    }

    /// The same moves, with other goals and no other problem.
    pub(crate) fn towards(&self, goals: Vec<State>) -> Self {
        self.asking(self.rules.with_goals(goals))
    }

    fn asking(&self, rules: Rules) -> Self {
        let inventories = inventories(&rules);
        Self { rules, inventories, problem: Problem::Goals, judge: Judge::Lines, ..self.clone() }
    }

    /// The puzzle that tells `count` pieces, written `1`, from the rest, and is solved when
    /// they fill `cells`. Value 1 is that colour, and value 0 the rest.
    pub(crate) fn one_colour(&self, cells: &[usize], count: usize) -> Result<Self> {
        let size = self.notation.cells();
        let others = (0..size).filter(|cell| !cells.contains(cell));
        let goal = |more: Vec<usize>| {
            State::of((0..size).map(|cell| (cells.contains(&cell) || more.contains(&cell)).into()))
        };
        let goals: Vec<State> =
            others.combinations(count - cells.len()).take(MAX_GOALS + 1).map(goal).collect();
        if goals.len() > MAX_GOALS {
            let most = grouped(MAX_GOALS);
            return Err(Error::TooLarge(format!(
                "a colour of {count} cells has more than the limit of {most} goals"
            )));
        }
        let notation = Notation::new(vec![CellSet::plain(size, 0..2).called("colour")])
            .map_err(Error::Input)?;
        let rules = Rules::new(
            notation.orientations(),
            notation.values.clone(),
            self.rules.actions.clone(),
            goals,
        );
        let picture = Picture { look: DrawingStyle::Lights, ..self.picture.clone() };
        Ok(Self { notation, picture, ..self.asking(rules) })
    }

    /// The puzzle whose state is a start and then a target, both among `states`, and is solved
    /// when moving the start has made the two equal.
    pub(crate) fn paired(&self, states: &[State]) -> Result<Self> {
        let Rules { values, actions, forbidden, illegal, .. } = &self.rules;
        let sets = self.notation.sets.iter().chain(&self.notation.sets).cloned().collect();
        let mut notation = Notation::new(sets).map_err(Error::Input)?;
        notation.joined = self.notation.joined;
        let pair = |start: &State, target: &State| State::pair(start, target, values);
        let goals = states.iter().map(|state| pair(state, state)).collect();
        let mut rules =
            Rules::new(notation.orientations(), notation.values.clone(), actions.clone(), goals);
        rules.forbid(
            forbidden
                .iter()
                .cartesian_product(states)
                .map(|(start, target)| pair(start, target))
                .collect(),
        );
        rules.illegal.clone_from(illegal);
        Ok(Self { notation, ..self.asking(rules) })
    }
}

/// The kinds of a state's pieces, sorted.
fn inventory(rules: &Rules, state: &State) -> State {
    State::of(state.0.iter().map(|&value| rules.values.kind(value).start).sorted_unstable())
}

fn inventories(rules: &Rules) -> Vec<State> {
    rules.goals.iter().map(|goal| inventory(rules, goal)).unique().collect()
}

impl Puzzle for Definition {
    type State = State;
    type Move = Move;

    fn goals(&self) -> Vec<State> {
        self.rules.goals.clone()
    }

    /// In the alphabetical order of the moves' names.
    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        self.moves().filter_map(|which| Some((which, self.play(state, which)?))).collect()
    }

    fn predecessors(&self, state: &State) -> Vec<State> {
        self.rules.predecessors(state).collect()
    }

    fn structure(&self) -> Option<Structure<'_, State>> {
        Some(Structure::of(self))
    }
}
