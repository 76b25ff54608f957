//! The relabellings of pieces that moves can bring about.
//!
//! A piece is *free* if it has no look-alike and no rule names it. Renaming or twisting free
//! pieces commutes with every action. A state's *shape* is the state with its free pieces made
//! alike, and the states of one shape that reach a goal differ by the members of one group.

use itertools::Itertools;

use crate::definition::{Rules, State, Value};
use crate::group::{Group, Perm, identity};
use crate::reduce::reduction::Reduction;
use crate::reduce::state_set::StateSet;

/// How many cells the walk over shapes may visit: a few tenths of a second.
const BUDGET: usize = 60_000_000;

pub(crate) struct Relabelling {
    /// Permutations of values.
    pub(crate) group: Group,
    /// What each value is in a shape.
    blurred: Vec<Value>,
    free: Vec<bool>,
    shapes: StateSet,
    /// A state of each shape.
    samples: Vec<State>,
    work: usize,
}

impl Relabelling {
    pub(crate) fn new(pieces: &Reduction) -> Self {
        let Rules { values, goals, .. } = &pieces.rules;
        let mut free = values.unique_pieces(goals);
        for value in pieces.rules.constrained().flat_map(|(_, value)| values.kind(value)) {
            free[usize::from(value)] = false;
        }

        let mut blurred = identity(values.count());
        for orbit in &pieces.orbits {
            let movable = orbit.values.clone().filter(|&value| free[usize::from(value)]);
            for alike in movable.into_group_map_by(|&value| values.kind(value).len()).values() {
                alike.iter().for_each(|&value| blurred[usize::from(value)] = alike[0]);
            }
        }
        let (group, shapes) = (Group::trivial(values.count()), StateSet::new(pieces.rules.cells()));
        Self { group, blurred, free, shapes, samples: Vec::new(), work: 0 }
    }

    /// Whether any relabelling at all is possible.
    pub(crate) fn is_possible(&self) -> bool {
        self.blurred.iter().enumerate().any(|(value, &blurred)| value != usize::from(blurred))
    }

    pub(crate) fn samples(&self) -> &[State] {
        &self.samples
    }

    /// Whether `state` is among those that [`explore`](Self::explore) has accounted for.
    pub(crate) fn covers(&self, rules: &Rules, state: &State) -> bool {
        let shape = self.shapes.find(&self.shape(state).0);
        shape.is_some_and(|id| self.group.contains(&self.between(rules, &self.samples[id], state)))
    }

    /// Walks the shapes that reach `goal`, adding the relabelling that each loop makes.
    ///
    /// Returns false if there are more than `limit`, or too many to walk at once.
    pub(crate) fn explore(&mut self, rules: &Rules, goal: &State, limit: usize) -> bool {
        let mut next = self.samples.len();
        if self.shapes.insert(&self.shape(goal).0) == next {
            self.samples.push(goal.clone());
        }
        while let Some(sample) = self.samples.get(next).cloned() {
            self.work += rules.actions.len();
            for state in rules.legal_predecessors(&sample) {
                self.work += rules.cells() + 16;
                let id = self.shapes.insert(&self.shape(&state).0);
                match self.samples.get(id) {
                    None => self.samples.push(state),
                    Some(known) if *known == state => {}
                    Some(known) => self.group.add(self.between(rules, known, &state)),
                }
            }
            next += 1;
            if self.work > BUDGET || self.samples.len() > limit || !self.group.is_known() {
                return false;
            }
        }
        true
    }

    fn shape(&self, state: &State) -> State {
        State::of(state.0.iter().map(|&value| self.blurred[usize::from(value)]))
    }

    /// The relabelling that turns one state into another of the same shape.
    fn between(&self, rules: &Rules, from: &State, to: &State) -> Perm {
        let values = &rules.values;
        let mut relabel = identity(values.count());
        for (&from, &to) in
            from.0.iter().zip(&to.0).filter(|&(&from, _)| self.free[usize::from(from)])
        {
            for twist in 0..values.kind(from).len() as u16 {
                relabel[usize::from(values.twisted(from, twist))] = values.twisted(to, twist);
            }
        }
        relabel
    }
}
