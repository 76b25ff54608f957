//! A rules for the dense engine: moves, symmetries and ranks all by table, on packed states.
//!
//! With symmetry, only the least image of a state is expanded, and each new state brings all of
//! its images with it. So the planes still hold, and count, every state.

use super::ball::Ball;
use super::dense::{RankedGraph, contains};
use crate::definition::Rules;
use crate::index::{ByteMap, MultisetRanker, PackedMoves, SymmetryGroup, Word};
use crate::support::error::Result;

pub(super) struct PackedGraph<'a, W> {
    diagram: &'a MultisetRanker,
    forwards: PackedMoves<W>,
    backwards: PackedMoves<W>,
    /// The symmetries other than the identity.
    symmetries: Vec<ByteMap<W>>,
}

impl<'a, W: Word> PackedGraph<'a, W> {
    pub(super) fn new(rules: &Rules, diagram: &'a MultisetRanker, group: &SymmetryGroup) -> Self {
        let packing = &diagram.packing;
        let symmetries = group
            .others
            .iter()
            .map(|symmetry| ByteMap::new(packing, |cell, value| symmetry.fact(cell, value)));
        Self {
            diagram,
            forwards: PackedMoves::new(packing, rules, &rules.actions),
            backwards: PackedMoves::new(packing, rules, &rules.undos),
            symmetries: symmetries.collect(),
        }
    }

    /// Those of the ranks' states that are the least of their images.
    fn representatives(&self, ranks: &[u64]) -> Vec<W> {
        let mut states: Vec<W> = self.diagram.unrank_packed(ranks);
        for symmetry in &self.symmetries {
            keep(&mut states, |state| symmetry.apply(state) >= state);
        }
        states
    }

    /// Adds the states, with their images.
    fn add_all(&self, states: &[W], ball: Ball<'_>) {
        let mut ranks = Vec::with_capacity(states.len() * (self.symmetries.len() + 1));
        ranks.extend(states.iter().map(|&state| self.locate(state, ball)));
        for symmetry in &self.symmetries {
            ranks.extend(states.iter().map(|&state| self.locate(symmetry.apply(state), ball)));
        }
        ranks.into_iter().for_each(|rank| ball.add(rank));
    }

    /// The state's rank, with its word of the ball on the way to the cache.
    #[inline(always)]
    fn locate(&self, state: W, ball: Ball<'_>) -> u64 {
        let rank = self.diagram.rank_packed(state);
        ball.prefetch(rank);
        rank
    }
}

/// `Vec::retain` without a branch, for tests that a processor cannot predict.
#[inline(always)]
fn keep<T: Copy>(items: &mut Vec<T>, test: impl Fn(T) -> bool) {
    let mut kept = 0;
    for index in 0..items.len() {
        let item = items[index];
        items[kept] = item;
        kept += usize::from(test(item));
    }
    items.truncate(kept);
}

impl<W: Word> RankedGraph for PackedGraph<'_, W> {
    fn push(&self, ranks: &[u64], ball: Ball<'_>) -> Result<()> {
        let mut before: Vec<(u64, W)> = Vec::with_capacity(8 * ranks.len());
        for state in self.representatives(ranks) {
            self.backwards.any(state, |state| {
                before.push((self.locate(state, ball), state));
                false
            });
        }
        keep(&mut before, |(rank, _)| ball.lacks(rank));
        if self.symmetries.is_empty() {
            before.iter().for_each(|&(rank, _)| ball.add(rank));
        } else {
            self.add_all(&before.iter().map(|&(_, state)| state).collect::<Vec<W>>(), ball);
        }
        Ok(())
    }

    fn pull(&self, ranks: &[u64], found: &[u64], ball: Ball<'_>) -> Result<()> {
        let mut states = self.representatives(ranks);
        keep(&mut states, |state| {
            self.forwards.any(state, |next| contains(found, self.diagram.rank_packed(next)))
        });
        self.add_all(&states, ball);
        Ok(())
    }
}
