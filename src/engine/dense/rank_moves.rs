//! Moves on the ranks of the dense index: unpack, look up each byte, and rank again.

use std::ops::Range;

use super::ranker::MultisetRanker;
use crate::index::PackedMoves;
use crate::index::PackedState;
use crate::index::{Links, RankDistances, RankMoves, ReducedIndex};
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
}

impl<W: PackedState> RankMoves for DenseMoves<'_, W> {
    fn link(&self, ranks: Range<u64>, distances: &RankDistances, links: &Links<'_>) {
        for rank in ranks {
            let Some(is_nearer) = distances.nearer_than(rank) else { continue };
            self.forwards.any_numbered(self.ranker.packed_state(rank), |action, next| {
                let parent = self.ranker.rank_packed(next);
                let is_first = is_nearer(parent);
                if is_first {
                    links.add(parent, action);
                }
                is_first
            });
        }
    }

    fn descend(&self, rank: u64, is_nearer: &dyn Fn(u64, u32) -> bool) -> Option<Vec<u32>> {
        let mut state = self.ranker.packed_state(rank);
        let mut actions = Vec::new();
        while self.forwards.any_numbered(state, |action, next| {
            let is_first = is_nearer(self.ranker.rank_packed(next), actions.len() as u32);
            if is_first {
                state = next;
                actions.push(action);
            }
            is_first
        }) {}
        Some(actions)
    }

    fn before(&self, rank: u64, action: u32) -> u64 {
        self.ranker.rank_packed(self.backwards.play(action, self.ranker.packed_state(rank)))
    }
}
