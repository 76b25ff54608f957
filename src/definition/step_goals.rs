//! Making some [steps](super::steps) the goal of a twisty puzzle.

use std::ops::ControlFlow;
use std::sync::Arc;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::declaration::{Declaration, most_goals};
use super::inventory::Inventory;
use super::puzzle::{Definition, QuestionKind};
use super::source::Overrides;
use super::state::State;
use super::steps::{Placement, Steps};
use super::sticker_mask::colours_at;
use crate::support::error::{Error, Result};

impl Declaration {
    /// Decides which stickers a state shows, once the user's goals are set.
    pub(super) fn show_stickers_as_goals(&mut self, overrides: &Overrides) -> Result<()> {
        let are_steps = self.goals.iter().all(|goal| self.stickers.is_a_step(goal));
        if are_steps
            && self.goals.len() > 1
            && self.start.is_none()
            && !overrides.has_original_reading()
        {
            self.set_steps(self.goals.clone());
            return Ok(());
        }
        let mut values = self.goals.iter().flat_map(State::values);
        let hides = self.stickers.has_stickers() && values.any(|&own| self.stickers.hides(own));
        let differ = || Inventory::of_goals(&self.goals, &self.notation.values).len() > 1;
        if hides && differ() && !overrides.has_original_reading() {
            return Err(Error::input(
                "goals with `?` may show different colours only if each is the solved puzzle with \
                 some stickers hidden",
            ));
        }
        self.stickers.show_as(&self.goals);
        Ok(())
    }

    /// Refuses the options that need a list of the solved states, if the steps have no such list.
    pub(super) fn check_suits_steps(&self) -> Result<()> {
        let needs_a_list = self.start.is_some() || self.forward || self.forbids_states();
        if needs_a_list && matches!(self.question_kind, QuestionKind::AnyStep(_)) {
            return Err(Error::input(
                "with a start, forbidden states or counting forwards, ask for one step at a time",
            ));
        }
        Ok(())
    }

    /// Makes the goal any of these steps. The solved states are listed if they are few enough.
    pub(super) fn set_steps(&mut self, goals: Vec<State>) {
        let goals = goals.into_iter().unique().collect_vec();
        let (places, whole) = (self.stickers.places.clone(), &self.stickers.solved);
        let mut solved = goals[0].clone();
        let mut shown = vec![FxHashMap::default(); goals.len()];
        for place in &places {
            if place.iter().all(|&cell| goals.iter().map(|goal| goal.0[cell]).all_equal()) {
                continue;
            }
            for &cell in place {
                solved.0[cell] = whole.0[cell];
                for (shown, goal) in shown.iter_mut().zip(&goals) {
                    shown.insert((colours_at(place, whole), whole.0[cell]), goal.0[cell]);
                }
            }
        }
        self.stickers.show_as(std::slice::from_ref(&solved));
        let steps = Steps { places, goals, shown };
        (self.goals, self.question_kind) = match self.solved_states(&steps, &solved) {
            Some(states) => (states, QuestionKind::Goals),
            None => (vec![solved.clone()], QuestionKind::AnyStep(Arc::new(steps))),
        };
        self.solved = Some(solved);
    }

    /// Lists the states that some step takes for solved. Returns `None` if they are too many, or if
    /// all pieces of an orbit are told apart, since moves then reach only some of those states.
    fn solved_states(&self, steps: &Steps, solved: &State) -> Option<Vec<State>> {
        if let [goal] = &steps.goals[..] {
            return Some(vec![goal.clone()]);
        }
        let pieces = steps.places.iter().map(|place| self.placements(place, solved));
        let kinds = pieces.sorted().dedup_with_count().collect_vec();
        let orbits = kinds.iter().into_group_map_by(|(_, placements)| placements[0][0].0);
        if orbits.values().any(|kinds| kinds.len() > 1 && kinds.iter().all(|kind| kind.0 == 1)) {
            return None;
        }
        let mut left = most_goals(solved.0.len());
        let mut count = |_: &State| {
            left.checked_sub(1).map_or(ControlFlow::Break(()), |fewer| {
                left = fewer;
                ControlFlow::Continue(())
            })
        };
        let mut all = 0..steps.goals.len();
        all.clone()
            .try_for_each(|step| steps.each_solved(step, &kinds, &mut count))
            .continue_value()?;
        let mut states = Vec::new();
        let mut keep = |state: &State| {
            states.push(state.clone());
            ControlFlow::Continue(())
        };
        all.try_for_each(|step| steps.each_solved(step, &kinds, &mut keep)).continue_value()?;
        Some(states)
    }

    /// Every placement that moves can give the piece which `solved` has in `place`, in order.
    fn placements(&self, place: &[usize], solved: &State) -> Vec<Placement> {
        let actions = self.moves.iter().flat_map(|named| &named.branches);
        let departures = actions.map(|action| action.departures(solved.0.len())).collect_vec();
        let home: Placement = place.iter().map(|&cell| (cell, solved.0[cell])).sorted().collect();
        let mut placements = IndexSet::from([home]);
        let mut done = 0;
        while let Some(placement) = placements.get_index(done).cloned() {
            placements.extend(departures.iter().map(|steps| {
                let moved = placement.iter().map(|&(cell, value)| (steps[cell].to.into(), value));
                moved.sorted().collect_vec()
            }));
            done += 1;
        }
        placements.into_iter().sorted().collect()
    }
}

impl Definition {
    /// A puzzle for each step, if the goal is any of several steps whose solved states are not listed.
    pub(crate) fn steps(&self) -> Vec<Self> {
        let QuestionKind::AnyStep(steps) = &self.question_kind else { return Vec::new() };
        steps.goals.iter().map(|goal| self.towards(goal.clone())).collect()
    }
}
