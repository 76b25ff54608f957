//! Lists the states that match a question's patterns, if there are few. A *pattern* fixes the
//! values of some cells and leaves the others open.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::space::SearchSpace;
use crate::definition::{Filling, Pattern, State, as_state, in_order, stock_of};
use crate::reduce::{ReducedState, Reduction};

impl SearchSpace<'_> {
    /// Lists, in order, every arrangement that fits a pattern of the question, solvable or not.
    /// Returns `None` if there are no patterns, or if listing takes more than `tries` steps.
    pub(crate) fn counted_arrangements(&self, mut tries: usize) -> Option<Vec<State>> {
        let patterns = Some(&self.question().only).filter(|patterns| !patterns.is_empty())?;
        let mut states = Vec::new();
        for pattern in patterns.iter() {
            match &self.reduction {
                Some(reduction) => {
                    add_fitting(pattern, reduction, &mut tries, &mut states).continue_value()?
                }
                None => states.push(as_state(pattern)?),
            }
        }
        Some(in_order(states))
    }
}

/// Appends the states that fit one pattern. Breaks off once `tries` is used up.
fn add_fitting(
    pattern: &Pattern,
    reduction: &Reduction,
    tries: &mut usize,
    states: &mut Vec<State>,
) -> ControlFlow<()> {
    let Some(choices) = reduction.values_that_fit(pattern) else {
        return ControlFlow::Continue(());
    };
    // The cells with the fewest choices come first, so that others do not use their pieces up.
    let order = (0..choices.len()).sorted_by_key(|&cell| choices[cell].len()).collect_vec();
    let choices = order.iter().map(|&cell| choices[cell].clone()).collect_vec();
    let rules = &reduction.rules;
    let mut state = ReducedState::of(order.iter().map(|_| 0));
    for spare in rules.goals.iter().map(|goal| stock_of(&goal.0, &rules.values)).unique() {
        Filling { choices: choices.clone(), spare, values: &rules.values }.each(|values| {
            if let Some(values) = values {
                for (&cell, &value) in order.iter().zip(values) {
                    state.0[cell] = value;
                }
                states.push(reduction.restore(&state));
            }
            *tries = tries.saturating_sub(1);
            if *tries == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    ControlFlow::Continue(())
}
