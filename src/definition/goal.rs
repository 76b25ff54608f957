//! The goal of a puzzle that has a start. The goal may be a condition, since a
//! search only tests it.

use std::sync::Arc;

use super::pattern::Pattern;
use super::state::{State, Value, in_order};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    /// Any of these states, which are sorted.
    Listed(Arc<Vec<State>>),
    /// Any state that fits one of these patterns.
    Patterns(Vec<Pattern>),
    /// Any state that the puzzle's board accepts as solved.
    OfBoard,
}

impl Goal {
    pub(super) fn listed(states: Vec<State>) -> Self {
        Self::Listed(Arc::new(in_order(states)))
    }

    /// The goal of fitting any of `patterns`. It is a list of states if they leave no cell open.
    pub(super) fn of_patterns(mut patterns: Vec<Pattern>) -> Self {
        if patterns.iter().flatten().all(Option::is_some) {
            let states = patterns.into_iter().map(|whole| State::of(whole.into_iter().flatten()));
            return Self::listed(states.collect());
        }
        patterns.sort_unstable();
        patterns.dedup();
        Self::Patterns(patterns)
    }

    /// A hash that identifies the goal. Stored files contain it.
    pub(super) fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let mut add =
            |value: Option<Value>| _ = hasher.update(&value.unwrap_or(Value::MAX).to_le_bytes());
        match self {
            Self::Listed(states) => {
                states.iter().flat_map(State::values).for_each(|&value| add(Some(value)))
            }
            Self::Patterns(patterns) => patterns.iter().flatten().copied().for_each(add),
            Self::OfBoard => {}
        }
        hasher.finalize().to_hex().to_string()
    }
}
