//! Moves on the ranks of the dense index: unpack, look up each byte, and rank again.

use super::packed::{PackedMoves, PackedState};
use super::rank_moves::{Neighbour, Neighbours, RankMoves, ReducedIndex};
use super::ranker::MultisetRanker;
use crate::reduce::ReducedRules;

struct DenseMoves<'a, W> {
    ranker: &'a MultisetRanker,
    forwards: PackedMoves<W>,
    backwards: PackedMoves<W>,
}

impl ReducedIndex for MultisetRanker {
    fn bytes(&self) -> u64 {
        self.bytes()
    }

    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        if self.packing.move_table_bytes(rules.actions.len()) > memory {
            return None;
        }
        Some(match self.packing.bytes() {
            ..=4 => Box::new(DenseMoves::<u32>::new(self, rules)),
            5..=8 => Box::new(DenseMoves::<u64>::new(self, rules)),
            _ => Box::new(DenseMoves::<u128>::new(self, rules)),
        })
    }
}

impl<'a, W: PackedState> DenseMoves<'a, W> {
    fn new(ranker: &'a MultisetRanker, rules: &ReducedRules) -> Self {
        Self {
            ranker,
            forwards: PackedMoves::new(&ranker.packing, rules, &rules.actions),
            backwards: PackedMoves::new(&ranker.packing, rules, &rules.undos),
        }
    }

    /// Adds where the actions before `end` take a rank.
    fn follow(&self, moves: &PackedMoves<W>, rank: u64, end: u32, found: &mut Neighbours) {
        moves.any_numbered(self.ranker.packed_state(rank), |action, next| {
            if action < end {
                found.push(Neighbour { action, rank: self.ranker.rank_packed(next) });
            }
            action + 1 >= end
        });
    }
}

impl<W: PackedState> RankMoves for DenseMoves<'_, W> {
    fn predecessors(&self, rank: u64, found: &mut Neighbours) {
        self.follow(&self.backwards, rank, u32::MAX, found);
    }

    fn earlier_successors(&self, rank: u64, action: u32, found: &mut Neighbours) {
        self.follow(&self.forwards, rank, action, found);
    }
}
