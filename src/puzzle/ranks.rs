//! The graph of a Rust puzzle on the ranks that it gives its states, for the dense engine.

use super::adapter::{Adapter, unranked};
use super::interface::Puzzle;
use super::keys::rank_of;
use crate::definition::{Cost, State};
use crate::graph::{Expansion, RankedGraph, Ranking};
use crate::support::error::Result;

impl<P: Puzzle> Adapter<'_, P> {
    fn own_ranking(&self) -> &dyn Ranking<P::State> {
        self.ranking().expect("a puzzle keeps the ranking that it had")
    }
}

impl<P: Puzzle> Ranking<State> for Adapter<'_, P> {
    fn size(&self) -> u64 {
        self.own_ranking().size()
    }

    fn rank(&self, state: &State) -> Option<u64> {
        rank_of(self.own_ranking(), &self.unwrap(state))
    }

    fn unrank(&self, rank: u64) -> State {
        self.wrap(&self.own_ranking().unrank(rank))
    }
}

impl<P: Puzzle> RankedGraph for Adapter<'_, P> {
    fn expand(&self, ranks: &[u64], cost: Cost, predecessors: &mut Vec<u64>) -> Result<()> {
        let (puzzle, ranking) = (&*self.puzzle, self.own_ranking());
        let size = ranking.size();
        let expansion = Expansion { is_forward: false, cost, by_orbits: false };
        let mut failure = None;
        for &rank in ranks {
            self.each_own_neighbour(
                puzzle,
                &ranking.unrank(rank),
                expansion,
                |before| match ranking.rank(&before) {
                    Some(rank) if rank < size => predecessors.push(rank),
                    _ => failure = Some(unranked(&before)),
                },
            );
        }
        failure.map_or(Ok(()), Err)
    }

    fn has_successor_in(&self, rank: u64, found: &[u64]) -> bool {
        let ranking = self.own_ranking();
        let is_found = |rank: u64| found[(rank / 64) as usize] >> (rank % 64) & 1 == 1;
        let mut has_one = false;
        self.puzzle.each_successor(&ranking.unrank(rank), &mut |_, next| {
            has_one = has_one || rank_of(ranking, &next).is_some_and(is_found);
        });
        has_one
    }

    fn promised_rank(&self, state: &State) -> Result<u64> {
        self.rank(state).ok_or_else(|| unranked(&self.unwrap(state)))
    }
}
