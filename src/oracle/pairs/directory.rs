//! The node of a state in one step, for a puzzle of so few cells that a list can have every way to
//! fill them.

use super::graph::ListedGraph;
use crate::definition::{Definition, State};

/// The most entries, and the most for each node.
const MAX_ENTRIES: usize = 1 << 18;
const ENTRIES_OF_A_NODE: usize = 8;
const NO_NODE: u32 = u32::MAX;

pub(super) struct Directory {
    radix: usize,
    /// By the number that has a state's values as its digits.
    nodes: Vec<u32>,
}

impl Directory {
    /// That of the graph's nodes that are not forbidden. `None` if it would be too large.
    pub(super) fn of(graph: &ListedGraph<'_>, definition: &Definition) -> Option<Self> {
        let radix = definition.rules.values.count();
        let entries = radix.checked_pow(definition.rules.cells() as u32)?;
        if entries > MAX_ENTRIES.min(ENTRIES_OF_A_NODE * graph.len()) {
            return None;
        }
        let mut directory = Self { radix, nodes: vec![NO_NODE; entries] };
        for node in graph.nodes() {
            let number = directory.number(&graph.state(node));
            directory.nodes[number] = node as u32;
        }
        Some(directory)
    }

    #[inline]
    fn number(&self, state: &State) -> usize {
        state.values().iter().fold(0, |number, &value| number * self.radix + usize::from(value))
    }

    #[inline]
    pub(super) fn node(&self, state: &State) -> Option<usize> {
        let node = self.nodes[self.number(state)];
        (node != NO_NODE).then_some(node as usize)
    }
}
