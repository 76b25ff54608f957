//! One instance of a puzzle.

use crate::definition::{Definition, State};
use crate::puzzle::Puzzle;
use crate::support::error::{Error, Result};

/// One instance: a state to solve, or a start and a target.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Case<S = State> {
    /// The state that the moves are played from.
    pub start: S,
    /// The state that they must reach, where the puzzle's instances are pairs.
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

    /// The instance as reports write it. For a definition, that is how `solve` reads it.
    pub fn text<P: Puzzle<State = S>>(&self, puzzle: &P) -> String {
        let start = puzzle.state_text(&self.start);
        let Some(target) = &self.target else { return start };
        let between =
            Definition::behind(puzzle).map_or(" | ", |(definition, _)| between_states(definition));
        format!("{start}{between}{}", puzzle.state_text(target))
    }

    /// The start, for a puzzle whose instances are not pairs.
    pub(super) fn lone_start(&self) -> Result<&S> {
        match self.target {
            None => Ok(&self.start),
            Some(_) => Err(Error::input(
                "the instance has a target, but this puzzle's instances are not pairs",
            )),
        }
    }

    pub(super) fn map<T>(&self, convert: impl Fn(&S) -> T) -> Case<T> {
        Case { start: convert(&self.start), target: self.target.as_ref().map(convert) }
    }

    /// The same instance, once its start has been moved to this state.
    pub(super) fn moved_to(&self, start: S) -> Self
    where
        S: Clone,
    {
        Self { start, target: self.target.clone() }
    }
}

impl Case {
    /// Whether `state`, reached from the start, solves the instance.
    pub(crate) fn is_solved_by(&self, definition: &Definition, state: &State) -> bool {
        match &self.target {
            Some(target) => state == target,
            None => definition.is_goal(state),
        }
    }

    /// Appends its [`text`](Self::text), without allocating.
    pub(crate) fn write(&self, definition: &Definition, out: &mut Vec<u8>) {
        definition.write(&self.start.0, out);
        if let Some(target) = &self.target {
            out.extend_from_slice(between_states(definition).as_bytes());
            definition.write(&target.0, out);
        }
    }
}

fn between_states(definition: &Definition) -> &'static str {
    if definition.notation.joined { " " } else { " | " }
}
