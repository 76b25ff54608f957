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

/// While a successor waits to be added, its copies take the room of this many states.
const ROOM_OF_A_SUCCESSOR: usize = 8;
/// The most states that are expanded between two checks for cancellation.
const MOST_AT_ONCE: usize = 1 << 16;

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

    /// The room for states that is sure to let this many `centres` grow by one move.
    pub(super) fn least_room(reduction: &Reduction, centres: usize) -> usize {
        centres + (centres + ROOM_OF_A_SUCCESSOR) * reduction.rules.actions.len()
    }

    /// Grows a ball from its `centres` by up to `most_moves` moves, in the room of `most_states`. That
    /// must be at least the [least room](Self::least_room).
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
        let moves = rules.actions.len();
        'layers: while layers.len() <= most_moves as usize {
            let mut left = layers[layers.len() - 1].clone();
            let first_new = states.len();
            while !left.is_empty() {
                monitor.check_cancelled()?;
                let fitting = (most_states - states.len()) / (ROOM_OF_A_SUCCESSOR * moves);
                let end = left.end.min(left.start + fitting.min(MOST_AT_ONCE));
                if fitting == 0
                    || !states.expand(left.start..end, moves, |_| true, successors, |_, _, ()| {})
                {
                    break 'layers;
                }
                left.start = end;
            }
            layers.push(first_new..states.len());
        }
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
