//! A puzzle as the dense engine sees it.

use super::frontier_list::NewNodes;
use super::visited::Visited;
use crate::engine::on_planes::extend_thin_by_ranks;
use crate::index::Space;
use crate::puzzle::{Puzzle, Ranking};
use crate::storage::ThinLevel;
use crate::support::error::{Error, Result};

pub(crate) trait RankedGraph: Sync {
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

    /// As [`PlaneEngine::extend_thin`](crate::engine::PlaneEngine::extend_thin), by the moves of
    /// one cost.
    fn extend_thin(
        &mut self,
        frontier: &[u64],
        cost: u8,
        is_own: bool,
        level: &mut ThinLevel<'_>,
    ) -> Result<()>;
}

#[inline(always)]
pub(super) fn contains(bits: &[u64], rank: u64) -> bool {
    bits[(rank / 64) as usize] >> (rank % 64) & 1 == 1
}

/// A Rust puzzle with its own ranking.
pub(crate) struct RankedPuzzle<'a, 'p, P: Puzzle> {
    space: &'a Space<'p, P>,
    ranking: &'a dyn Ranking<P::State>,
    size: u64,
}

impl<'a, 'p, P: Puzzle + 'p> RankedPuzzle<'a, 'p, P> {
    pub(crate) fn new(space: &'a Space<'p, P>) -> Self {
        let ranking =
            space.puzzle.ranking().expect("only a puzzle with a ranking gets this engine");
        Self { space, ranking, size: ranking.size() }
    }

    fn rank(&self, state: &P::State) -> Option<u64> {
        self.ranking.rank(state).filter(|&rank| rank < self.size)
    }

    fn each_predecessor(&self, ranks: &[u64], cost: u8, mut visit: impl FnMut(u64)) -> Result<()> {
        let mut failure = None;
        for &rank in ranks {
            let state = self.ranking.unrank(rank);
            self.space.each_predecessor_at_cost(&state, cost, &mut |before| match self
                .promised_rank(&before)
            {
                Ok(rank) => visit(rank),
                Err(error) => failure = Some(error),
            });
        }
        failure.map_or(Ok(()), Err)
    }

    /// The rank of a state that can reach a goal, which the ranking has promised to cover.
    pub(crate) fn promised_rank(&self, state: &P::State) -> Result<u64> {
        self.rank(state).ok_or_else(|| Error::Inconsistent {
            method: "ranking",
            evidence: format!(
                "{state:?} can reach a goal, but has no rank below the ranking's size"
            ),
        })
    }
}

impl<'p, P: Puzzle + 'p> RankedGraph for RankedPuzzle<'_, 'p, P> {
    type Node = u64;

    fn append_nodes(&self, ranks: &[u64], nodes: &mut Vec<u64>) {
        nodes.extend(ranks);
    }

    fn push(
        &self,
        ranks: &[u64],
        cost: u8,
        visited: Visited<'_>,
        new: &mut NewNodes<'_, u64>,
    ) -> Result<()> {
        self.each_predecessor(ranks, cost, |rank| {
            if visited.lacks(rank) {
                visited.add(rank);
                new.next_few().push((rank, rank));
            }
        })
    }

    fn extend_thin(
        &mut self,
        frontier: &[u64],
        cost: u8,
        _: bool,
        level: &mut ThinLevel<'_>,
    ) -> Result<()> {
        extend_thin_by_ranks(frontier, level, |ranks, before| {
            self.each_predecessor(ranks, cost, |rank| before.push(rank))
        })
    }

    fn pull(
        &self,
        ranks: Vec<u64>,
        found: &[u64],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, u64>,
    ) {
        for rank in ranks {
            let mut is_next = false;
            self.space.puzzle.each_successor(&self.ranking.unrank(rank), &mut |_, after| {
                is_next = is_next || self.rank(&after).is_some_and(|rank| contains(found, rank));
            });
            if is_next {
                visited.add(rank);
                new.next_few().push((rank, rank));
            }
        }
    }
}
