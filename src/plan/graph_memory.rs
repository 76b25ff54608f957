//! The memory of a graph that has every edge listed, for searches from many states at once.

use num_bigint::BigUint;

use crate::support::budget::Budget;
use crate::support::count::saturated;

/// The memory estimate for a graph whose edges are all listed.
#[derive(Clone, Copy)]
pub(crate) struct GraphMemory {
    /// The bytes per node while the graph is built, which is when it takes the most.
    node: u64,
    moves: u64,
}

impl GraphMemory {
    /// Estimates for nodes whose state takes `state_bytes`, and that have up to `moves` moves.
    pub(super) fn new(state_bytes: usize, moves: usize) -> Self {
        // A growing list has half as much room again. An edge is a pair in such a list, and then
        // an entry in two more. A node has its place in a hash table, and in some lists of numbers.
        Self { node: (3 * state_bytes / 2 + 16 * moves + 32) as u64, moves: moves as u64 }
    }

    pub(crate) fn bytes(&self, nodes: u64) -> u64 {
        nodes.saturating_mul(self.node)
    }

    /// The most nodes that fit the budget, and whose edges 32 bits can number.
    pub(crate) fn max_nodes(&self, budget: &Budget) -> u64 {
        (budget.available() / self.node).min(u64::from(u32::MAX) / (self.moves + 1))
    }

    /// The memory of the whole process with this many nodes, each with two sets of `sources` bits.
    pub(super) fn total(&self, nodes: &BigUint, sources: usize, budget: &Budget) -> u64 {
        budget.total_with(saturated(&(nodes * (self.node + 2 * sources as u64 / 8))))
    }
}
