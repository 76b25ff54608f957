//! A direct look-up from state to node, for puzzles with few enough ways to fill the cells.

use super::graph::ListedGraph;
use crate::definition::{Definition, State};

/// A directory is limited both in total entries and in entries per node.
const MAX_ENTRIES: usize = 1 << 18;
const ENTRIES_OF_A_NODE: usize = 8;
const NO_NODE: u32 = u32::MAX;

pub(super) struct Directory {
    radix: usize,
    /// The node of each state, indexed by reading the state's values as digits in base `radix`.
    nodes: Vec<u32>,
}

impl Directory {
    /// Builds the directory of the nodes that are not forbidden, or `None` if it is too large.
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
