//! Orientations of the whole puzzle, for puzzles whose moves leave some pieces in place.
//!
//! A 2x2x2 cube is turned by R, U and F, so one corner never moves, and tells each face's colour. A
//! cube that is held another way has a different corner there. The same moves solve that cube and
//! the cube whose colours are renamed to suit the corner.

use super::action::Action;
use super::state::{State, Value};
use crate::group::{Partition, Perm};

/// The ways to hold the whole puzzle. The default has one way, and changes no state.
#[derive(Clone, Debug, Default)]
pub(super) struct PuzzleOrientations {
    /// How each rotation of the whole puzzle permutes the colours. The identity comes first.
    recolourings: Vec<Perm>,
    /// For each cell, the colours that moves can bring there from the goal.
    colours: Vec<Vec<Value>>,
}

impl PuzzleOrientations {
    pub(super) fn new<'a>(
        recolourings: Vec<Perm>,
        goal: &State,
        actions: impl Iterator<Item = &'a Action>,
    ) -> Self {
        let mut orbits = Partition::new(goal.0.len());
        for step in actions.flat_map(Action::steps) {
            orbits.join(step.from.into(), step.to.into());
        }
        let mut colours = vec![Vec::new(); goal.0.len()];
        for orbit in orbits.classes() {
            for &cell in &orbit {
                colours[cell] = orbit.iter().map(|&other| goal.0[other]).collect();
            }
        }
        Self { recolourings, colours }
    }

    pub(super) fn has_several(&self) -> bool {
        self.recolourings.len() > 1
    }

    /// Recolours `state` to suit its unmoved pieces. If no recolouring fits, `state` is unchanged.
    pub(super) fn recoloured(&self, state: State) -> State {
        for recolouring in &self.recolourings {
            let image = state.0.iter().map(|&colour| recolouring[usize::from(colour)]);
            if image.clone().zip(&self.colours).all(|(colour, own)| own.contains(&colour)) {
                return State::of(image);
            }
        }
        state
    }
}
