//! The ways to hold a puzzle whose moves leave some pieces where they are.
//!
//! A 2x2x2 cube is turned by R, U and F, so one corner never moves, and tells each face's colour.
//! A cube that is held otherwise has another corner there. It is solved by the same moves as the
//! cube whose colours are renamed to suit that corner.

use super::action::Action;
use super::state::{State, Value};
use crate::group::{Partition, Perm};

/// By default there is one way, and no state is changed.
#[derive(Clone, Debug, Default)]
pub(super) struct PuzzleOrientations {
    /// What each turn of the whole puzzle does to the colours. The identity comes first.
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

    /// The state in the colours that its unmoved pieces call for, if there are such colours.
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
