//! The solutions of an instance whose distance IDA* has found.

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

use super::iteration::{Iteration, Outcome};
use super::walk::Tree;
use crate::definition::{Move, State};
use crate::index::SearchSpace;
use crate::reduce::ReducedState;
use crate::search::Context;
use crate::support::error::Result;
use crate::table::Step;

/// The most states whose answers are remembered.
const MAX_REMEMBERED: usize = 1 << 12;

pub(crate) struct IdaSolutions {
    space: SearchSpace<'static>,
    tree: Tree,
    pub(crate) distance: u32,
    /// The first solution, if that is the one which the search has found.
    pub(crate) first: Option<Vec<Move>>,
    /// Whether a state has a solution within a cost. Solutions often pass through the same states.
    remembered: DashMap<(State, u32), bool, FxBuildHasher>,
}

impl IdaSolutions {
    /// Keeps the result of a search, which has found these `actions` first.
    pub(super) fn new(
        space: SearchSpace<'static>,
        tree: Tree,
        start: &ReducedState,
        distance: u32,
        actions: &[usize],
    ) -> Self {
        let is_first =
            !space.is_forward && !space.costs.has_zero() && space.graph().keeps_order_of_actions();
        let first = is_first.then(|| moves_of(&space, &tree, start, actions));
        // No other search is left to take over, so these searches must not give up.
        let tree = Tree { most_free_states: usize::MAX, ..tree };
        Self { space, tree, distance, first, remembered: DashMap::default() }
    }

    /// Lists the moves that begin a shortest solution of a state at `distance`, by a search for each.
    pub(crate) fn steps_down(
        &self,
        state: &State,
        distance: u32,
        context: &Context,
    ) -> Result<Vec<Step>> {
        Step::all_down(&self.space, state, distance, |next, left| {
            let question = (next.clone(), left);
            if let Some(answer) = self.remembered.get(&question) {
                return Ok(*answer);
            }
            let answer = context.install(|| self.is_within(next, left, context))?;
            if self.remembered.len() < MAX_REMEMBERED {
                self.remembered.insert(question, answer);
            }
            Ok(answer)
        })
    }

    fn is_within(&self, state: &State, bound: u32, context: &Context) -> Result<bool> {
        let state = self.tree.pieces.reduction.reduce(&state.0).expect("moves keep the pieces");
        let Some((root, _)) = self.tree.root(&state)?.filter(|root| root.1 <= bound) else {
            return Ok(false);
        };
        let outcome = context.task_if_long("lookups", 0, |monitor| {
            Iteration::new(&self.tree, u64::MAX, monitor).run(&root, bound)
        });
        Ok(matches!(outcome?, Outcome::Found(_)))
    }
}

/// Names each action by the first move that has the same result and cost.
fn moves_of(
    space: &SearchSpace<'_>,
    tree: &Tree,
    start: &ReducedState,
    actions: &[usize],
) -> Vec<Move> {
    let reduction = &tree.pieces.reduction;
    let mut state = start.clone();
    let mut moves = Vec::new();
    for action in actions.iter().map(|&action| &reduction.rules.actions[action]) {
        let before = reduction.restore(&state);
        state = reduction.rules.play(action, &state).expect("the search plays legal actions");
        let after = reduction.restore(&state);
        let mut first = None;
        space.each_step(&before, &mut |played, cost, next| {
            first = first.or((cost == action.cost() && next == after).then_some(played));
        });
        moves.push(first.expect("each action is part of a move"));
    }
    moves
}
