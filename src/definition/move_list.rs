//! The names of a definition's moves, and which actions each stands for.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::moves::{Alias, NamedMove};
use crate::support::text::in_ascii_form;

/// A move of a [`Definition`](super::Definition), which knows its
/// [name](super::Definition::move_name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Move(pub(crate) usize);

#[derive(Clone, Debug)]
pub(super) struct MoveList {
    /// Sorted.
    pub(super) names: Vec<String>,
    /// Each move's branches among the actions of the rules.
    pub(super) branches: Vec<Range<usize>>,
    by_name: FxHashMap<String, Move>,
}

impl MoveList {
    /// For rules whose actions are the branches of `moves`, in order.
    pub(super) fn new(moves: &[NamedMove], aliases: Vec<Alias>) -> Self {
        assert!(moves.is_sorted_by_key(|named| &named.name), "solutions go by the order of names");
        let mut list =
            Self { names: Vec::new(), branches: Vec::new(), by_name: FxHashMap::default() };
        let mut first = 0;
        for (index, named) in moves.iter().enumerate() {
            list.names.push(named.name.clone());
            list.branches.push(first..first + named.branches.len());
            list.by_name.insert(named.name.clone(), Move(index));
            first += named.branches.len();
        }
        for Alias { name, meaning } in aliases {
            if let Some(&meant) = list.by_name.get(&meaning) {
                list.by_name.entry(name).or_insert(meant);
            }
        }
        list
    }

    /// The move with this name, in another letter case too if that can mean only one.
    pub(super) fn find(&self, name: &str) -> Option<Move> {
        if let Some(&exact) = self.by_name.get(name) {
            return Some(exact);
        }
        let name = in_ascii_form(name);
        let alike = self.by_name.iter().filter(|(other, _)| other.eq_ignore_ascii_case(&name));
        alike.map(|(_, &which)| which).exactly_one().ok()
    }
}
