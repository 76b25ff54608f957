//! A definition's goals, and the moves into and out of each state.
//!
//! Outside the crate, these functions are reached through the `Puzzle` trait.

use std::sync::Arc;

use super::costs::Cost;
use super::generated::Generator;
use super::goal::Goal;
use super::move_list::Move;
use super::pattern::fits;
use super::puzzle::{Definition, QuestionKind};
use super::state::State;
use super::vectors::VectorMoves;

impl Definition {
    /// The solved states, in order. The list is empty if the goal is only a condition.
    pub(crate) fn listed_goals(&self) -> Arc<Vec<State>> {
        match &self.question_kind {
            QuestionKind::FromStart(Goal::Listed(goals)) => goals.clone(),
            QuestionKind::FromStart(_)
            | QuestionKind::AnyStep(_)
            | QuestionKind::AllBoards
            | QuestionKind::Forward { has_start: true } => Arc::default(),
            _ => self.rules.goals.clone(),
        }
    }

    pub(crate) fn is_goal(&self, state: &State) -> bool {
        match &self.question_kind {
            QuestionKind::AnyColour(_) => self.filling_colour(state).is_some(),
            QuestionKind::AnyStep(steps) => steps.is_solved(state),
            QuestionKind::FromStart(Goal::Listed(goals)) => goals.binary_search(state).is_ok(),
            QuestionKind::FromStart(Goal::Patterns(patterns)) => {
                patterns.iter().any(|pattern| fits(pattern, &state.0))
            }
            QuestionKind::FromStart(Goal::OfBoard) | QuestionKind::AllBoards => {
                self.own_board().is_some_and(|board| board.is_goal(&state.0))
            }
            QuestionKind::Goals | QuestionKind::Pairs | QuestionKind::Forward { .. } => {
                self.rules.is_goal(&state.0)
            }
        }
    }

    pub(crate) fn is_forward(&self) -> bool {
        matches!(self.question_kind, QuestionKind::Forward { .. })
    }

    pub(crate) fn is_reversible(&self) -> bool {
        self.generated
            .as_ref()
            .map_or_else(|| self.rules.is_reversible(), |own| own.is_reversible())
    }

    /// Each legal move with its result, in the alphabetical order of the moves' names.
    pub(crate) fn successors(&self, state: &State) -> Vec<(Move, State)> {
        let mut successors = Vec::new();
        self.each_successor(state, &mut |which, next| successors.push((which, next)));
        successors
    }

    pub(crate) fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, State)) {
        if let Some(generated) = &self.generated {
            return generated.each_successor(state, &self.rules, visit);
        }
        for which in self.moves() {
            if let Some(next) = self.play(state, which) {
                visit(which, next);
            }
        }
    }

    pub(crate) fn each_predecessor(&self, state: &State, visit: &mut dyn FnMut(State)) {
        match &self.generated {
            Some(generated) => generated.each_predecessor(state, None, &self.rules, visit),
            None => self.rules.predecessors(state).for_each(visit),
        }
    }

    pub(crate) fn each_predecessor_at_cost(
        &self,
        state: &State,
        cost: Cost,
        visit: &mut dyn FnMut(State),
    ) {
        if let Some(generated) = &self.generated {
            return generated.each_predecessor(state, Some(cost), &self.rules, visit);
        }
        let undos = self.rules.undos.iter().filter(|undo| undo.cost() == cost);
        undos.filter_map(|undo| self.rules.play(undo, state)).for_each(visit);
    }

    /// The moves of a puzzle of vectors, if they can be played on keys. They can unless some states
    /// are forbidden.
    pub(crate) fn moves_on_keys(&self) -> Option<&VectorMoves> {
        let Generator::Vectors(moves) = &self.generated.as_ref()?.generator else { return None };
        (self.rules.forbidden.is_empty() && self.rules.is_group()).then_some(moves)
    }

    /// What a move costs in a state where it is legal.
    pub(crate) fn cost(&self, state: &State, played: &Move) -> Cost {
        if let Some(generated) = &self.generated {
            return generated.cost(*played);
        }
        let entry = &self.moves.entries[played.0];
        entry.cost.unwrap_or_else(|| {
            let branches = self.rules.actions[entry.branches.clone()].iter();
            let mut playable = branches.filter(|branch| self.rules.play(branch, state).is_some());
            playable.nth(entry.result).expect("only a legal move has a cost").cost()
        })
    }

    /// Visits the symmetric images of a board's state. For other puzzles it visits nothing, since
    /// each search finds the symmetries of the rules itself.
    pub(crate) fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State)) {
        if let Some(generated) = &self.generated {
            generated.each_symmetric(state, visit);
        }
    }
}
