//! The dense engine on the ranks that a Rust puzzle gives its own states.

use std::sync::Arc;

use super::frontier_list::NewNodes;
use super::graph::DenseGraph;
use super::visited::Visited;
use crate::definition::{Cost, State};
use crate::engine::planes::expand_small_by_ranks;
use crate::graph::{Graph, RankedGraph, Ranking};
use crate::index::StateIndex;
use crate::storage::SmallLevel;
use crate::support::error::Result;

/// How many ranks are expanded in one call, so that their predecessors stay in the cache.
const BATCH: usize = 256;

/// An index for a table that uses the graph's own ranking.
pub(super) struct OwnRanks<'p>(pub(super) Arc<dyn Graph + 'p>);

impl OwnRanks<'_> {
    fn ranked(&self) -> &dyn RankedGraph {
        self.0.ranked().expect("only a graph with a ranking gets this index")
    }
}

impl Ranking<State> for OwnRanks<'_> {
    fn size(&self) -> u64 {
        self.ranked().size()
    }

    fn rank(&self, state: &State) -> Option<u64> {
        self.ranked().rank(state)
    }

    fn unrank(&self, rank: u64) -> State {
        self.ranked().unrank(rank)
    }
}

impl StateIndex for OwnRanks<'_> {}

impl DenseGraph for &dyn RankedGraph {
    type Node = u64;

    fn append_nodes(&self, ranks: &[u64], nodes: &mut Vec<u64>) {
        nodes.extend(ranks);
    }

    fn push(
        &self,
        ranks: &[u64],
        cost: Cost,
        visited: Visited<'_>,
        new: &mut NewNodes<'_, u64>,
    ) -> Result<()> {
        let mut before = Vec::new();
        for batch in ranks.chunks(BATCH) {
            self.expand(batch, cost, &mut before)?;
            for rank in before.drain(..).filter(|&rank| visited.lacks(rank)) {
                visited.add(rank);
                new.next_few().push((rank, rank));
            }
        }
        Ok(())
    }

    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        cost: Cost,
        _: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()> {
        expand_small_by_ranks(frontier, level, |ranks, before| self.expand(ranks, cost, before))
    }

    fn pull(
        &self,
        ranks: Vec<u64>,
        found: &[u64],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, u64>,
    ) {
        for rank in ranks.into_iter().filter(|&rank| self.has_successor_in(rank, found)) {
            visited.add(rank);
            new.next_few().push((rank, rank));
        }
    }
}
