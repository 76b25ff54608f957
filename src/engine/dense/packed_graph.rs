//! A definition for the dense engine: moves, symmetries and ranks all by table, on packed states.
//!
//! With symmetry, only one state of each orbit is expanded, and each new state is added with all of
//! its images. So the planes still hold, and count, every state.

use super::frontier_list::NewNodes;
use super::graph::{DenseGraph, contains};
use super::pair_ranker::PairRanker;
use super::ranker::MultisetRanker;
use super::visited::Visited;
use crate::definition::Cost;
use crate::index::{ByCost, ByteMap, Images, PackedBars, PackedMoves, PackedState};
use crate::reduce::{ReducedRules, SymmetryGroup};
use crate::storage::SmallLevel;
use crate::support::cpu::{keep, vectorized};
use crate::support::error::Result;

/// How many states of a small frontier are expanded at a time.
const SMALL_FRONTIER_STEP: usize = 64;
/// How many ranks have their words of the visited set prefetched at once.
const CANDIDATES_AT_ONCE: usize = 256;
const IMAGES_AT_ONCE: usize = 512;

pub(crate) struct PackedGraph<'a, W> {
    ranker: &'a MultisetRanker,
    pairs: PairRanker<'a>,
    forwards: PackedMoves<W>,
    backwards: ByCost<PackedMoves<W>>,
    bars: PackedBars<W>,
    /// `images` applies several symmetries at once. `symmetries` has a map for
    /// each but the identity.
    images: Images<W>,
    symmetries: Vec<ByteMap<W>>,
    /// One state of each orbit in the last small level, kept so that it need not be unranked.
    small_level: Vec<W>,
}

/// Scratch lists that are reused from one batch of states to the next.
struct Room<W> {
    images: Vec<W>,
    ranks: Vec<u64>,
    lacking: Vec<(u64, W)>,
}

impl<W> Room<W> {
    fn new() -> Self {
        Self {
            images: Vec::new(),
            lacking: Vec::new(),
            ranks: Vec::with_capacity(2 * IMAGES_AT_ONCE),
        }
    }
}

impl<'a, W: PackedState> PackedGraph<'a, W> {
    pub(crate) fn new(
        rules: &ReducedRules,
        ranker: &'a MultisetRanker,
        group: &SymmetryGroup,
    ) -> Self {
        let packing = &ranker.packing;
        let symmetries = group
            .others
            .iter()
            .map(|symmetry| ByteMap::new(packing, |cell, value| symmetry.fact(cell, value)));
        Self {
            ranker,
            pairs: PairRanker::new(ranker),
            forwards: PackedMoves::new(packing, rules, &rules.actions),
            backwards: ByCost::new(&rules.undos, |undos| PackedMoves::new(packing, rules, undos)),
            bars: PackedBars::new(packing, rules),
            images: Images::new(packing, group),
            symmetries: symmetries.collect(),
            small_level: Vec::new(),
        }
    }

    /// Unranks `ranks`, and keeps only the states that have the least rank in their orbits.
    #[inline(always)]
    fn representatives(&self, ranks: &[u64]) -> Vec<W> {
        let mut states: Vec<W> = self.ranker.unrank_packed(ranks);
        if !self.symmetries.is_empty() {
            self.images.keep_first_of_orbits(&mut states);
        }
        states
    }

    #[inline(always)]
    fn drop_barred<T: Copy>(&self, items: &mut Vec<T>, state_of: impl Fn(T) -> W) {
        if !self.bars.are_none() {
            keep(items, |item| self.bars.allow(state_of(item)));
        }
    }

    /// Replaces `ranks` by the ranks of `states`, and prefetches their words of the visited set.
    #[inline(always)]
    fn locate(&self, states: &[W], ranks: &mut Vec<u64>, visited: Visited<'_>) {
        self.pairs.rank_all(states, ranks, move |rank| visited.prefetch(rank));
    }

    /// Adds the orbits of `states` to the visited set, and gives `new` a state of each new orbit.
    #[inline(always)]
    fn add_orbits(
        &self,
        states: &[W],
        visited: Visited<'_>,
        room: &mut Room<W>,
        new: &mut NewNodes<'_, W>,
    ) {
        for some in states.chunks(IMAGES_AT_ONCE.div_ceil(self.images.order())) {
            self.images.all_of(some, &mut room.images);
            self.locate(&room.images, &mut room.ranks, visited);
            visited.add_orbits(some, &room.ranks, new.next_few());
        }
    }

    /// Adds the orbits of `states` like `add_orbits`, but first drops visited
    /// and forbidden states.
    #[inline(always)]
    fn add_lacking(
        &self,
        states: &mut Vec<W>,
        visited: Visited<'_>,
        room: &mut Room<W>,
        new: &mut NewNodes<'_, W>,
    ) {
        self.drop_barred(states, |state| state);
        self.locate(states, &mut room.ranks, visited);
        if self.symmetries.is_empty() {
            return visited.add_lacking(states, &room.ranks, new.next_few());
        }
        room.lacking.clear();
        visited.select_lacking(states, &room.ranks, &mut room.lacking);
        // Adding a whole orbit is costly, so first check whether another thread has added it.
        let neighbours = visited.neighbours();
        keep(&mut room.lacking, |(rank, _)| neighbours.lacks(rank));
        states.clear();
        states.extend(room.lacking.iter().map(|&(_, state)| state));
        self.add_orbits(states, visited, room, new);
    }

    #[inline(always)]
    fn push_by(
        &self,
        backwards: &PackedMoves<W>,
        states: &[W],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, W>,
    ) {
        let mut before = Vec::with_capacity(2 * CANDIDATES_AT_ONCE);
        let mut room = Room::new();
        if let Some(maps) = backwards.unconditional() {
            // A single map is injective, so a chunk of its results seldom has an orbit twice.
            for map in maps {
                for some in states.chunks(CANDIDATES_AT_ONCE) {
                    before.clear();
                    map.apply_all(some, &mut before);
                    self.add_lacking(&mut before, visited, &mut room, new);
                }
            }
            return;
        }
        let mut unplayed = states;
        while !unplayed.is_empty() {
            before.clear();
            while before.len() < CANDIDATES_AT_ONCE
                && let Some(&state) = unplayed.split_off_first()
            {
                backwards.each(state, |state| before.push(state));
            }
            self.add_lacking(&mut before, visited, &mut room, new);
        }
    }

    /// Returns the states that have a successor in `found`.
    #[inline(always)]
    fn leading_to(&self, mut states: Vec<W>, found: &[u64]) -> Vec<W> {
        let Some(maps) = self.forwards.unconditional() else {
            keep(&mut states, |state| {
                self.forwards.any(state, |next| contains(found, self.pairs.rank(next)))
            });
            return states;
        };
        // Each action is tried on all remaining states, since a loop per state would exit
        // unpredictably. Every state is written to `leading[count]` without a branch, so
        // `leading` has a spare slot.
        let mut leading = vec![W::zero(); states.len() + 1];
        let mut count = 0;
        let mut next = Vec::new();
        let mut ranks = Vec::new();
        let mut are_found = Vec::new();
        for map in maps {
            if states.is_empty() {
                break;
            }
            next.clear();
            map.apply_all(&states, &mut next);
            self.pairs.rank_all(&next, &mut ranks, |_| ());
            // All bits are tested first, so that no memory read waits for the one before.
            are_found.clear();
            are_found.extend(ranks.iter().map(|&rank| contains(found, rank)));
            let mut are_found = are_found.iter();
            keep(&mut states, |state| {
                let leads = are_found.next() == Some(&true);
                leading[count] = state;
                count += usize::from(leads);
                !leads
            });
        }
        leading.truncate(count);
        leading
    }
}

impl<W: PackedState> DenseGraph for PackedGraph<'_, W> {
    type Node = W;

    fn append_nodes(&self, ranks: &[u64], nodes: &mut Vec<W>) {
        vectorized(
            #[inline(always)]
            || nodes.extend(self.representatives(ranks)),
        );
    }

    fn push(
        &self,
        states: &[W],
        cost: Cost,
        visited: Visited<'_>,
        new: &mut NewNodes<'_, W>,
    ) -> Result<()> {
        if let Some(backwards) = self.backwards.get(cost) {
            vectorized(
                #[inline(always)]
                || self.push_by(backwards, states, visited, new),
            );
        }
        Ok(())
    }

    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        cost: Cost,
        is_own: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()> {
        let Some(backwards) = self.backwards.get(cost) else { return Ok(()) };
        let mut states = std::mem::take(&mut self.small_level);
        if !is_own {
            states = self.representatives(frontier);
        }
        let mut made = Vec::with_capacity(2 * states.len());
        let mut before = Vec::with_capacity(4 * SMALL_FRONTIER_STEP);
        let mut images = Vec::with_capacity(SMALL_FRONTIER_STEP);
        let others = self.symmetries.len();
        level.ranks.reserve(2 * frontier.len());
        // Each inner loop prefetches the words that the next loop needs.
        for some in states.chunks(SMALL_FRONTIER_STEP) {
            before.clear();
            for &state in some {
                backwards.each(state, |state| {
                    let rank = self.pairs.rank(state);
                    level.prefetch(rank);
                    before.push((rank, state));
                });
            }
            keep(&mut before, |(rank, _)| level.lacks(rank));
            self.drop_barred(&mut before, |(_, state)| state);
            images.clear();
            for &(_, state) in &before {
                for symmetry in &self.symmetries {
                    let rank = self.pairs.rank(symmetry.apply(state));
                    level.prefetch_own(rank);
                    images.push(rank);
                }
            }
            for (index, &(rank, state)) in before.iter().enumerate() {
                if level.add(rank) {
                    made.push(state);
                    images[index * others..][..others]
                        .iter()
                        .for_each(|&image| _ = level.add(image));
                }
            }
        }
        self.small_level = made;
        Ok(())
    }

    fn pull(
        &self,
        mut states: Vec<W>,
        found: &[u64],
        visited: Visited<'_>,
        new: &mut NewNodes<'_, W>,
    ) {
        vectorized(
            #[inline(always)]
            || {
                self.drop_barred(&mut states, |state| state);
                self.add_orbits(&self.leading_to(states, found), visited, &mut Room::new(), new);
            },
        );
    }
}
