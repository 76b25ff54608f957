//! The moves of numbered states, listed in memory.

use std::ops::Range;

use indexmap::IndexSet;

use crate::definition::{Cost, State};

/// The [`State`] that stands for a state's number. States then have the order of their numbers.
pub(super) fn state_of(number: u32) -> State {
    State::from_values(&[(number >> u16::BITS) as u16, number as u16])
}

pub(super) fn number_of(state: &State) -> u32 {
    u32::from(state.0[0]) << u16::BITS | u32::from(state.0[1])
}

/// A move is known by its place in these lists.
#[derive(Default)]
pub(super) struct FoundMoves {
    /// For each state, the places of its moves.
    pub(super) spans: Vec<Range<u32>>,
    /// The state that each move leads to.
    pub(super) targets: Vec<u32>,
    /// The place of each move's name among the `all_names`.
    pub(super) names: Vec<u32>,
    /// The cost of each move. The list is empty while every cost is 1.
    pub(super) costs: Vec<Cost>,
    pub(super) all_names: IndexSet<String>,
}

impl FoundMoves {
    pub(super) fn push(&mut self, name: u32, cost: Cost, target: u32) {
        if cost != 1 || !self.costs.is_empty() {
            self.costs.resize(self.targets.len(), 1);
            self.costs.push(cost);
        }
        self.names.push(name);
        self.targets.push(target);
    }

    pub(super) fn of(&self, state: u32) -> Range<usize> {
        let Range { start, end } = self.spans[state as usize];
        start as usize..end as usize
    }

    pub(super) fn cost(&self, played: usize) -> Cost {
        self.costs.get(played).copied().unwrap_or(1)
    }

    pub(super) fn name(&self, played: usize) -> &str {
        &self.all_names[self.names[played] as usize]
    }
}
