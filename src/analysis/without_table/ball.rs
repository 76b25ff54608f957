//! A *ball*: all states within some number of moves from a few states that are equally far from the goals.
//!
//! Say that those states are at distance `d`, and that the ball has radius `r`. A state that `r` moves
//! reach is on a shortest solution exactly if it is at distance `d - r`. The level at that
//! distance therefore picks out the outermost states of the shortest solutions. Undoing moves from
//! those states finds the rest of the solutions within the ball.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use crate::definition::State;
use crate::reduce::{ReducedState, Reduction, StateSet};
use crate::search::Monitor;
use crate::support::error::Result;

pub(super) struct Ball<'a> {
    reduction: &'a Reduction,
    states: StateSet,
    /// The numbers of the states that take 0, 1, 2, … moves to reach.
    layers: Vec<Range<usize>>,
    /// For each state, whether a shortest solution leads through it.
    is_on_solution: Vec<bool>,
}

impl<'a> Ball<'a> {
    /// The most memory of each state in a ball, whose lists may just have doubled.
    pub(super) fn bytes_per_state(reduction: &Reduction) -> u64 {
        4 * reduction.rules.cells() as u64 + 16
    }

    /// Grows a ball from its `centres`, as far as `most_states` allow, but by 1 to `most_moves` moves.
    pub(super) fn new<'s>(
        reduction: &'a Reduction,
        centres: impl Iterator<Item = &'s State>,
        most_states: usize,
        most_moves: u32,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let rules = &reduction.rules;
        let mut states = StateSet::new(rules.cells());
        for centre in centres {
            states.insert(&reduction.reduce(&centre.0).expect("a solvable state can be reduced"));
        }
        let centres = 0..states.len();
        let mut layers = vec![centres];
        let successors = |state: &ReducedState| {
            rules
                .actions
                .iter()
                .filter_map(|action| Some((rules.play(action, state)?, ())))
                .collect()
        };
        while layers.len() <= most_moves as usize {
            let last = layers[layers.len() - 1].clone();
            let may_hold = |count| {
                (layers.len() == 1 || count <= most_states) && monitor.check_cancelled().is_ok()
            };
            if !states.expand(
                last.clone(),
                rules.actions.len(),
                may_hold,
                successors,
                |_, _, ()| {},
            ) {
                break;
            }
            layers.push(last.end..states.len());
        }
        monitor.check_cancelled()?;
        Ok(Self { reduction, states, layers, is_on_solution: Vec::new() })
    }

    pub(super) fn radius(&self) -> u32 {
        self.layers.len() as u32 - 1
    }

    pub(super) fn bytes(&self) -> u64 {
        self.states.len() as u64 * Self::bytes_per_state(self.reduction)
    }

    /// Finds the states on shortest solutions. `is_near_enough` tells whether a state of the outermost
    /// layer is as many moves nearer the goals as the radius.
    pub(super) fn find_solutions(
        &mut self,
        is_near_enough: impl Fn(&State) -> Result<bool> + Sync,
    ) -> Result<()> {
        let Self { reduction, states, layers, .. } = &*self;
        let (outermost, inner) = layers.split_last().expect("a ball has its centres");
        let tested = outermost.clone().into_par_iter().filter_map(|id| {
            is_near_enough(&reduction.restore(&states.state(id)))
                .map(|is| is.then_some(id))
                .transpose()
        });
        let mut on_solutions: Vec<usize> = tested.collect::<Result<_>>()?;
        let mut is_on_solution = vec![false; states.len()];
        on_solutions.iter().for_each(|&id| is_on_solution[id] = true);
        for layer in inner.iter().rev() {
            let before = on_solutions.iter().flat_map(|&id| {
                reduction
                    .rules
                    .predecessors(&states.state(id))
                    .filter_map(|own| states.find(&own))
                    .collect_vec()
            });
            let is_new = |id: &usize| {
                layer.contains(id) && !std::mem::replace(&mut is_on_solution[*id], true)
            };
            on_solutions = before.filter(is_new).collect();
        }
        self.is_on_solution = is_on_solution;
        Ok(())
    }

    /// Whether a shortest solution reaches a state after this many moves.
    pub(super) fn is_reached_after(&self, state: &State, moves: u32) -> bool {
        let id = self.reduction.reduce(&state.0).and_then(|state| self.states.find(&state));
        let layer = self.layers.get(moves as usize);
        id.zip(layer).is_some_and(|(id, layer)| layer.contains(&id) && self.is_on_solution[id])
    }
}
