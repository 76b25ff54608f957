//! One instance of a puzzle.

use serde::{Deserialize, Serialize};

use crate::definition::{Definition, QuestionKind, State};
use crate::support::error::{Error, Result};

/// One instance: a state to solve, or a start and a target.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Case<S = State> {
    /// The state that the moves are played from.
    pub start: S,
    /// The state that the moves must reach, if the puzzle's instances are pairs.
    pub target: Option<S>,
}

impl<S> Case<S> {
    /// The instance of solving this state.
    pub fn new(start: S) -> Self {
        Self { start, target: None }
    }

    /// The instance of getting from one state to another.
    pub fn pair(start: S, target: S) -> Self {
        Self { start, target: Some(target) }
    }

    /// Returns the start, or an error if the instance has a target.
    pub(crate) fn lone_start(&self) -> Result<&S> {
        match self.target {
            None => Ok(&self.start),
            Some(_) => Err(Error::input(
                "the instance has a target, but this puzzle's instances are not pairs",
            )),
        }
    }

    pub(crate) fn map<T>(&self, convert: impl Fn(&S) -> T) -> Case<T> {
        Case { start: convert(&self.start), target: self.target.as_ref().map(convert) }
    }

    /// Returns a copy of the instance with another start.
    pub(crate) fn moved_to(&self, start: S) -> Self
    where
        S: Clone,
    {
        Self { start, target: self.target.clone() }
    }
}

impl Case {
    /// Whether `state` solves the instance: it is the target if there is one, and else a goal.
    pub(crate) fn is_solved_by(&self, state: &State, is_goal: impl Fn(&State) -> bool) -> bool {
        self.target.as_ref().map_or_else(|| is_goal(state), |target| state == target)
    }
    /// Makes the instance for a `start` that was scrambled from `origin`.
    pub(crate) fn of_scramble(definition: &Definition, start: State, origin: &State) -> Self {
        // The moves may have turned the corner that tells each face's colour.
        let start = definition.recoloured(start);
        Self {
            start,
            target: (definition.question_kind == QuestionKind::Pairs).then(|| origin.clone()),
        }
    }

    /// Returns the target, or an error if the instance has none.
    pub(crate) fn target_in(&self, definition: &Definition) -> Result<&State> {
        let lacking =
            || Error::Input(format!("an instance of {} needs a target", definition.name()));
        self.target.as_ref().ok_or_else(lacking)
    }
}

impl Definition {
    /// Returns the instance that `moves` make from the goal. The moves are read as by
    /// [`apply`](Self::apply). If a board's goal is a condition, they are played from the start.
    pub fn scrambled(&self, moves: &str) -> Result<Case> {
        let origin = self.scrambled_from()?;
        Ok(Case::of_scramble(self, self.apply(moves, Some(&origin))?, &origin))
    }

    /// The separator between a start and its target on one line.
    pub(crate) fn between_states(&self) -> &'static str {
        if self.notation.joined { " " } else { " | " }
    }
}
