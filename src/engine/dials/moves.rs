//! Moves on the ranks of a dial index. Unranking is cheap, so the moves are played on states.

use std::ops::Range;

use super::index::DialIndex;
use crate::definition::{Action, Values};
use crate::graph::Ranking;
use crate::index::{Links, RankDistances, RankMoves, ReducedIndex};
use crate::reduce::{ReducedRules, ReducedState};

struct DialMoves<'a> {
    index: &'a DialIndex,
    actions: Vec<Action>,
    undos: Vec<Action>,
    values: Values,
}

impl ReducedIndex for DialIndex {
    fn bytes(&self) -> u64 {
        0
    }

    fn moves(&self, rules: &ReducedRules, _: u64) -> Option<Box<dyn RankMoves + '_>> {
        Some(Box::new(DialMoves {
            index: self,
            actions: rules.actions.clone(),
            undos: rules.undos.clone(),
            values: rules.values.clone(),
        }))
    }
}

impl DialMoves<'_> {
    #[inline]
    fn rank_after(&self, action: &Action, state: &ReducedState) -> Option<u64> {
        self.index.rank(&action.play(state, &self.values)?)
    }
}

impl RankMoves for DialMoves<'_> {
    fn link(&self, ranks: Range<u64>, distances: &RankDistances, links: &Links<'_>) {
        for rank in ranks {
            let Some(is_nearer) = distances.nearer_than(rank) else { continue };
            let state = self.index.unrank(rank);
            for (number, action) in (0..).zip(&self.actions) {
                if let Some(parent) =
                    self.rank_after(action, &state).filter(|&next| is_nearer(next))
                {
                    links.add(parent, number);
                    break;
                }
            }
        }
    }

    fn before(&self, rank: u64, action: u32) -> u64 {
        let undo = &self.undos[action as usize];
        self.rank_after(undo, &self.index.unrank(rank)).expect("the action leads here")
    }
}
