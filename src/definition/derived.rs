//! Puzzles that are derived from another, to answer its question by a search towards goals.

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::declaration::MAX_GOALS;
use super::goal::Goal;
use super::inventory::Inventory;
use super::notation::{CellSet, Notation};
use super::pattern::{complete, filled_patterns, spare_pieces};
use super::presentation::{DrawingStyle, JudgeFormat, Picture};
use super::puzzle::{Definition, QuestionKind};
use super::puzzle_orientations::PuzzleOrientations;
use super::rules::Rules;
use super::state::{State, Value};
use crate::support::count::multinomial;
use crate::support::error::{Error, Result};
use crate::support::phrases::grouped;
use crate::support::shortage::{Remedy, Shortage};

impl Definition {
    /// The puzzle whose table answers every instance of this one, as `table build` saves it.
    ///
    /// For most puzzles that is the puzzle itself. Where an instance is a start and a target, a
    /// state of the new puzzle is such a pair. Where the goal is any one colour, the new puzzle
    /// has that colour alone, written `1` among `0`s.
    ///
    /// # Errors
    ///
    /// If the new puzzle would have more than a million goals.
    pub fn table_puzzle(&self) -> Result<Self> {
        match &self.question_kind {
            QuestionKind::Pairs => self.paired(),
            QuestionKind::AnyColour(cells) => self.one_colour(cells, cells.len()),
            _ => Ok(self.clone()),
        }
    }

    /// The puzzle whose single search finds every state of this puzzle's graph. For pairs, the
    /// search also finds the forbidden states, since other states may lie behind them.
    pub(crate) fn graph_puzzle(&self) -> Result<Self> {
        match &self.question_kind {
            QuestionKind::Goals | QuestionKind::Forward { .. } | QuestionKind::AllBoards => {
                Ok(self.clone())
            }
            QuestionKind::AnyStep(_) => Ok(self.with_rules(self.rules.clone())),
            QuestionKind::FromStart(_) => Ok(Self {
                question_kind: QuestionKind::Forward { has_start: true },
                ..self.clone()
            }),
            QuestionKind::Pairs => {
                Ok(self.with_rules(Rules { forbidden: Vec::new(), ..self.rules.clone() }))
            }
            QuestionKind::AnyColour(cells) => {
                Ok(self.with_rules(self.rules.with_goals(self.filled_boards(cells)?)))
            }
        }
    }

    /// Whether a state is a goal for every instance. Pairs have no such state.
    pub(crate) fn has_goal_at(&self, state: &State) -> bool {
        self.question_kind != QuestionKind::Pairs && self.is_goal(state)
    }

    /// The number of positions, solvable or not, if the goal is any one colour.
    pub(crate) fn count_boards(&self) -> Option<BigUint> {
        matches!(self.question_kind, QuestionKind::AnyColour(_))
            .then(|| multinomial(self.colour_sizes()))
    }

    /// Every position in which some colour fills `cells`.
    fn filled_boards(&self, cells: &[usize]) -> Result<Vec<State>> {
        let Self { notation, rules, .. } = self;
        let mut boards = Vec::new();
        for pattern in filled_patterns(notation, cells) {
            if let Ok(spare) = spare_pieces(self.colour_sizes(), &pattern, &rules.values)
                && !complete(notation, &pattern, spare, MAX_GOALS, &mut boards)?
            {
                let most = grouped(MAX_GOALS);
                let cause =
                    format!("{} has more than the limit of {most} solved boards", self.name);
                return Err(Shortage::past_limit(cause).into());
            }
        }
        Ok(boards)
    }

    /// A puzzle with the same moves, whose only goal is `goal`.
    pub(crate) fn towards(&self, goal: State) -> Self {
        self.with_rules(self.rules.with_goals(vec![goal]))
    }

    /// A puzzle with the same moves, whose distances are counted forwards from `origin`.
    pub(crate) fn away_from(&self, origin: State) -> Self {
        Self { question_kind: QuestionKind::Forward { has_start: false }, ..self.towards(origin) }
    }

    /// If the puzzle is all boards of a game, the same puzzle with one of those boards as its start.
    pub(crate) fn with_one_board(&self) -> Option<Self> {
        (self.question_kind == QuestionKind::AllBoards)
            .then(|| Self { question_kind: QuestionKind::FromStart(Goal::OfBoard), ..self.clone() })
    }

    /// This puzzle without its start, if its goals are a list that any engine can take.
    pub(crate) fn without_start(&self) -> Option<Self> {
        let QuestionKind::FromStart(Goal::Listed(goals)) = &self.question_kind else { return None };
        let allowed = goals.iter().filter(|goal| self.rules.allows(goal)).cloned().collect_vec();
        let is_plain = self.own_board().is_none() && !allowed.is_empty();
        is_plain.then(|| self.with_rules(self.rules.with_goals(allowed)))
    }

    fn with_rules(&self, rules: Rules) -> Self {
        Self {
            inventories: Inventory::of_goals(&rules.goals, &rules.values),
            rules,
            question_kind: QuestionKind::Goals,
            solved: None,
            puzzle_orientations: PuzzleOrientations::default(),
            judge_format: JudgeFormat::built_in(JudgeFormat::DEFAULT),
            ..self.clone()
        }
    }

    /// The two-colour puzzle that is solved when a colour with `count` pieces fills `cells`. That
    /// colour has the value and label `1`, and all other pieces have `0`.
    pub(crate) fn one_colour(&self, cells: &[usize], count: usize) -> Result<Self> {
        let size = self.notation.cells();
        let others = (0..size).filter(|cell| !cells.contains(cell));
        let mut goals = Vec::new();
        for spare in others.combinations(count - cells.len()) {
            if goals.len() == MAX_GOALS {
                let most = grouped(MAX_GOALS);
                let cause =
                    format!("a colour of {count} cells has more than the limit of {most} goals");
                return Err(Shortage::past_limit(cause).into());
            }
            let filled = (0..size).map(|cell| cells.contains(&cell) || spare.contains(&cell));
            goals.push(State::of(filled.map(Value::from)));
        }
        let notation = Notation::new(vec![CellSet::plain(size, 0..2).called("colour")])
            .expect("two values are within every limit");
        let actions = self.rules.actions.clone();
        let rules = Rules::new(notation.orientations(), notation.values.clone(), actions, goals);
        let picture = Picture { style: DrawingStyle::Lights, ..self.picture.clone() };
        Ok(Self { notation, picture, ..self.with_rules(rules) })
    }

    /// A state of the paired puzzle: the target's cells follow the start's, with values of their
    /// own.
    pub(crate) fn pair(&self, start: &[Value], target: &[Value]) -> State {
        let shift = self.rules.values.count() as Value;
        State::of(start.iter().copied().chain(target.iter().map(|value| value + shift)))
    }

    /// The puzzle whose state is a start and then a target, and is solved when moving the start
    /// has made the two equal.
    fn paired(&self) -> Result<Self> {
        let targets = self.targets()?;
        let sets = self.notation.sets.iter().chain(&self.notation.sets).cloned().collect();
        let mut notation = Notation::new(sets).map_err(Error::Input)?;
        notation.joined = self.notation.joined;

        let goals = targets.iter().map(|target| self.pair(&target.0, &target.0)).collect();
        let actions = self.rules.actions.clone();
        let mut rules =
            Rules::new(notation.orientations(), notation.values.clone(), actions, goals);
        let forbidden = self.rules.forbidden.iter().cartesian_product(&targets);
        rules.forbid(forbidden.map(|(start, target)| self.pair(&start.0, &target.0)).collect());
        rules.illegal.clone_from(&self.rules.illegal);
        Ok(Self { notation, ..self.with_rules(rules) })
    }

    /// The states of a puzzle of pairs: every allowed state that can reach the goal, even if only
    /// through forbidden states.
    fn targets(&self) -> Result<Vec<State>> {
        let mut states: IndexSet<State, FxBuildHasher> = self.rules.goals.iter().cloned().collect();
        let mut next = 0;
        while let Some(state) = states.get_index(next).cloned() {
            states.extend(self.rules.legal_predecessors(&state));
            next += 1;
            if states.len() > MAX_GOALS {
                let most = grouped(MAX_GOALS);
                let cause = format!(
                    "{} has more than {most} states, the limit for a table of all pairs",
                    self.name
                );
                return Err(Shortage::past_limit(cause).or(Remedy::OneGoal).into());
            }
        }
        let targets = states.into_iter().filter(|state| self.rules.allows(state)).collect_vec();
        if targets.is_empty() {
            return Err(Error::input("every state is forbidden"));
        }
        Ok(targets)
    }
}
