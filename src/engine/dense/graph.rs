//! A puzzle as the dense engine sees it.

use super::frontier_list::NewNodes;
use super::visited::Visited;
use crate::storage::SmallLevel;
use crate::support::error::Result;

/// The moves of a puzzle, played on the ranks of its states.
pub(crate) trait DenseGraph: Sync {
    /// A state in the form that moves are played on. With symmetry, it stands for its class.
    type Node: Copy + Send + Sync;

    /// Appends the nodes of these ranks. Of a symmetry class, only the first rank has one.
    fn append_nodes(&self, ranks: &[u64], nodes: &mut Vec<Self::Node>);

    /// Adds the predecessors of these nodes, by the moves of one cost, to the visited set. Those
    /// that it lacked go to `new`.
    fn push(
        &self,
        nodes: &[Self::Node],
        cost: u8,
        visited: Visited<'_>,
        new: &mut NewNodes<'_, Self::Node>,
    ) -> Result<()>;

    /// The same for those of these nodes that have a successor in `found`.
    fn pull(
        &self,
        nodes: Vec<Self::Node>,
        found: &[u64],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, Self::Node>,
    );

    /// As [`PlaneEngine::extend_small_frontier`](crate::engine::planes::PlaneEngine::extend_small_frontier), by the moves of
    /// one cost.
    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        cost: u8,
        is_own: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()>;
}

#[inline(always)]
pub(super) fn contains(bits: &[u64], rank: u64) -> bool {
    bits[(rank / 64) as usize] >> (rank % 64) & 1 == 1
}
