//! How a puzzle looks in a report: the [`Presentation`] trait, implemented here for a definition.

use super::drawing::{Figures, Instance, Sketch};
use super::subject::Subject;
use super::terms::Terms;
use crate::definition::{Definition, Move, Notation, State};
use crate::oracle::Case;
use crate::support::error::Result;

/// A callback that returns the state from which some moves are played. Finding that state can take
/// as long as solving, so it is called only for a puzzle that needs the state to name its moves.
pub(crate) type Origin<'a> = &'a dyn Fn() -> Result<State>;

/// Turns the states and moves of a compiled puzzle into words and pictures.
pub(crate) trait Presentation: Sync {
    /// The puzzle's name, its options and its folder.
    fn subject(&self) -> Subject;

    /// The puzzle's rules, goal and moves in words.
    fn terms(&self) -> Terms;

    fn state_text(&self, state: &State) -> String;

    /// The notation of the states, if it is so plain that a CSV file never has to quote one.
    fn plain_notation(&self) -> Option<&Notation> {
        None
    }

    /// An instance on one line.
    fn case_text(&self, case: &Case) -> String {
        let start = self.state_text(&case.start);
        let Some(target) = &case.target else { return start };
        format!("{start}{}{}", self.between_states(), self.state_text(target))
    }

    /// What stands between a start and its target.
    fn between_states(&self) -> &str {
        " | "
    }

    /// What stands between two moves of a solution.
    fn between_moves(&self) -> &str {
        " "
    }

    /// Visits the name of each of some moves, which are played in turn from the `origin`.
    fn each_move_name(
        &self,
        origin: Origin<'_>,
        moves: &[Move],
        visit: &mut dyn FnMut(&str),
    ) -> Result<()>;

    /// For a board without a start: the number of its positions, solvable or not.
    fn positions(&self) -> Option<u64> {
        None
    }

    /// A picture of a state for a terminal, unless there is none or it is too large.
    fn sketch(&self, state: &State) -> Option<Sketch>;

    /// The number of sprites that a page needs to draw a state like this one.
    fn sprites_of(&self, state: &State) -> usize;

    /// The pictures of some instances for a page, with the steps of their solutions.
    fn figures(&self, instances: &[Instance]) -> Figures;
}

impl Presentation for &Definition {
    fn subject(&self) -> Subject {
        Subject::of_definition(self)
    }

    fn terms(&self) -> Terms {
        Terms::of_definition(self)
    }

    fn state_text(&self, state: &State) -> String {
        self.format(state)
    }

    fn plain_notation(&self) -> Option<&Notation> {
        self.own_board().is_none().then_some(&self.notation)
    }

    fn between_states(&self) -> &str {
        Definition::between_states(self)
    }

    fn between_moves(&self) -> &str {
        self.judge_format.between_moves_in_line()
    }

    fn each_move_name(
        &self,
        _: Origin<'_>,
        moves: &[Move],
        visit: &mut dyn FnMut(&str),
    ) -> Result<()> {
        moves.iter().for_each(|&played| visit(self.move_name(played)));
        Ok(())
    }

    fn positions(&self) -> Option<u64> {
        self.count_positions()
    }

    fn sketch(&self, state: &State) -> Option<Sketch> {
        Sketch::of_definition(self, state)
    }

    fn sprites_of(&self, _: &State) -> usize {
        Figures::sprites_of(self)
    }

    fn figures(&self, instances: &[Instance]) -> Figures {
        Figures::of_definition(self, instances)
    }
}

/// The moves of a solution as one text.
pub(super) fn solution_text(
    presentation: &dyn Presentation,
    origin: Origin<'_>,
    moves: &[Move],
) -> Result<String> {
    let mut text = String::new();
    let mut separator = "";
    presentation.each_move_name(origin, moves, &mut |name| {
        text += std::mem::replace(&mut separator, presentation.between_moves());
        text += name;
    })?;
    Ok(text)
}
