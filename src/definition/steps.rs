//! Several goals of a twisty puzzle that show different stickers, such as the cross of each colour.
//!
//! Each goal is a *step*: the solved puzzle with some stickers hidden. A state shows each piece as the
//! steps do if they all show it alike, and otherwise in its own colours. Each step has its own *view*
//! of such a state, and the state is solved if some view is that step's goal.

use std::ops::ControlFlow;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::state::{State, Value};
use super::sticker_mask::colours_at;

/// The cells that a piece's stickers are in, each with what it shows.
pub(super) type Placement = Vec<(usize, Value)>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Steps {
    /// The cells of each place that a piece can be in.
    pub(super) places: Vec<Vec<usize>>,
    pub(super) goals: Vec<State>,
    /// What each step shows of a sticker, by the bit set of its piece's colours and its own colour.
    /// The pieces that all steps show alike are left out.
    pub(super) shown: Vec<FxHashMap<(u64, Value), Value>>,
}

impl Steps {
    /// What each step sees of a state.
    pub(crate) fn views(&self, state: &State) -> impl Iterator<Item = State> {
        self.shown.iter().map(|shown| {
            let mut view = state.clone();
            for place in &self.places {
                let piece = colours_at(place, state);
                for &cell in place {
                    view.0[cell] = *shown.get(&(piece, state.0[cell])).unwrap_or(&state.0[cell]);
                }
            }
            view
        })
    }

    pub(super) fn is_solved(&self, state: &State) -> bool {
        self.views(state).zip(&self.goals).any(|(view, goal)| view == *goal)
    }

    pub(crate) fn goals(&self) -> &[State] {
        &self.goals
    }

    /// Visits each state that one step takes for solved. `kinds` has each kind of piece with its
    /// number of copies and its placements.
    pub(super) fn each_solved(
        &self,
        step: usize,
        kinds: &[(usize, Vec<Placement>)],
        visit: &mut dyn FnMut(&State) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let fits = |placement: &Placement| {
            let piece = placement.iter().fold(0, |colours, (_, value)| colours | 1 << value);
            placement.iter().all(|&(cell, value)| {
                *self.shown[step].get(&(piece, value)).unwrap_or(&value) == self.goals[step].0[cell]
            })
        };
        let choices = self.places.iter().map(|place| {
            let all = kinds
                .iter()
                .enumerate()
                .flat_map(|(kind, own)| own.1.iter().map(move |p| (kind, p)));
            all.filter(|(_, own)| place.contains(&own[0].0) && fits(own)).collect_vec()
        });
        let mut copies = kinds.iter().map(|kind| kind.0).collect_vec();
        fill(&choices.collect_vec(), &mut copies, &mut self.goals[step].clone(), visit)
    }
}

/// Fills each place in turn with one of its `choices`, for as long as there are `copies` of that kind.
fn fill(
    choices: &[Vec<(usize, &Placement)>],
    copies: &mut [usize],
    state: &mut State,
    visit: &mut dyn FnMut(&State) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let Some((own, later)) = choices.split_first() else { return visit(state) };
    for &(kind, placement) in own {
        if copies[kind] > 0 {
            copies[kind] -= 1;
            placement.iter().for_each(|&(cell, value)| state.0[cell] = value);
            fill(later, copies, state, visit)?;
            copies[kind] += 1;
        }
    }
    ControlFlow::Continue(())
}
