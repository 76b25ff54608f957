//! A puzzle as the dense engine sees it.

use super::frontier_list::NewNodes;
use super::visited::Visited;
use crate::definition::Cost;
use crate::storage::SmallLevel;
use crate::support::error::Result;

/// The moves of a puzzle, played on the ranks of its states.
pub(crate) trait DenseGraph: Sync {
    /// A state in the form that moves are played on. With symmetry, a node stands for its orbit.
    type Node: Copy + Send + Sync;

    /// Appends the nodes of these ranks. With symmetry, only the least rank of an orbit has a node.
    fn append_nodes(&self, ranks: &[u64], nodes: &mut Vec<Self::Node>);

    /// Adds the predecessors of `nodes`, by the moves of one cost, to the visited set. Predecessors
    /// that were unvisited also go to `new`.
    fn push(
        &self,
        nodes: &[Self::Node],
        cost: Cost,
        visited: Visited<'_>,
        new: &mut NewNodes<'_, Self::Node>,
    ) -> Result<()>;

    /// Adds each of `nodes` that has a successor in `found` to the visited set and to `new`.
    fn pull(
        &self,
        nodes: Vec<Self::Node>,
        found: &[u64],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, Self::Node>,
    );

    /// Adds a small frontier's predecessors by the moves of one cost. For the other arguments, see
    /// [`PlaneEngine`](crate::engine::planes::PlaneEngine::extend_small_frontier).
    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        cost: Cost,
        is_own: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()>;
}

#[inline(always)]
pub(super) fn contains(bits: &[u64], rank: u64) -> bool {
    bits[(rank / 64) as usize] >> (rank % 64) & 1 == 1
}
