//! Passes over all states in a range of distances, for queries that must see every state.

use std::collections::{BTreeMap, BinaryHeap};
use std::ops::RangeInclusive;

use itertools::Itertools;
use rayon::prelude::*;

use super::look_up::GraphTable;
use super::tree::SolutionTree;
use crate::definition::State;
use crate::graph::{Graph, Ordered};
use crate::search::Monitor;
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;

/// Some states of each distance that has any, with that distance, nearest first.
pub(crate) type Sample = Vec<(u32, Vec<State>)>;

/// Keeps the `limit` least of the keys that it is offered.
pub(crate) struct Least<K> {
    keys: BinaryHeap<K>,
    limit: usize,
}

impl<K: Ord> Least<K> {
    pub(crate) fn new(limit: usize) -> Self {
        Self { keys: BinaryHeap::new(), limit }
    }

    pub(crate) fn offer(&mut self, key: K) {
        if self.keys.len() < self.limit {
            self.keys.push(key);
        } else if let Some(mut greatest) = self.keys.peek_mut()
            && key < *greatest
        {
            *greatest = key;
        }
    }

    /// Returns the greatest kept key once `limit` keys are kept. A new key must be less to get in.
    pub(crate) fn bound(&self) -> Option<&K> {
        self.keys.peek().filter(|_| self.keys.len() == self.limit)
    }

    /// Merges several collections, and returns their least keys in order.
    pub(crate) fn of_all(all: Vec<Self>) -> Vec<K> {
        let limit = all.first().map_or(0, |least| least.limit);
        all.into_iter().map(|least| least.keys.into_sorted_vec()).kmerge().take(limit).collect()
    }
}

/// A set of states with distances, which can be scanned in parallel.
pub(crate) trait Scan {
    fn graph(&self) -> &dyn Graph;

    /// Folds the states at these distances in parallel, and returns the partial tallies. Each tally
    /// starts as `empty()`, and `add` adds one state to it.
    fn fold<T: Send>(
        &self,
        distances: RangeInclusive<u32>,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, State, u32) + Sync,
    ) -> Result<Vec<T>>;

    /// Finds the first `limit` states at these distances that come `after` a given one. States are
    /// ordered by their distances, and then as the graph orders them.
    fn first_after(
        &self,
        distances: RangeInclusive<u32>,
        after: Option<(State, u32)>,
        limit: usize,
    ) -> Result<Vec<(State, u32)>> {
        let graph = self.graph();
        let after = after.map(|(state, distance)| (distance, Ordered::new(state, graph)));
        let offer = |least: &mut Least<_>, state, distance| {
            let key = (distance, Ordered::new(state, graph));
            if after.as_ref().is_none_or(|after| key > *after) {
                least.offer(key);
            }
        };
        let first = Least::of_all(self.fold(distances, || Least::new(limit), offer)?);
        Ok(first.into_iter().map(|(distance, key)| (key.state, distance)).collect())
    }

    /// Draws up to `per_level` states at each of these distances, uniformly by a seed.
    fn even_sample(
        &self,
        distances: RangeInclusive<u32>,
        per_level: usize,
        seed: u64,
    ) -> Result<Sample> {
        let graph = self.graph();
        let offer = |levels: &mut BTreeMap<u32, Least<_>>, state, distance| {
            let level = levels.entry(distance).or_insert_with(|| Least::new(per_level));
            level.offer((graph.hash(&state, seed), Ordered::new(state, graph)));
        };
        let mut tallies = self.fold(distances, BTreeMap::new, offer)?;
        let mut sample = Vec::new();
        for distance in tallies.iter().flat_map(BTreeMap::keys).copied().sorted().dedup() {
            let own = tallies.iter_mut().filter_map(|levels| levels.remove(&distance)).collect();
            let states = Least::of_all(own).into_iter().map(|(_, key)| key.state);
            sample.push((distance, states.collect()));
        }
        Ok(sample)
    }
}

impl Scan for GraphTable<'_> {
    fn graph(&self) -> &dyn Graph {
        self.space.graph()
    }
    fn fold<T: Send>(
        &self,
        distances: RangeInclusive<u32>,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, State, u32) + Sync,
    ) -> Result<Vec<T>> {
        let Some(levels) = self.levels.listed() else {
            return SolutionTree::of(self)?.fold(&distances, empty, add);
        };
        self.context.install(|| {
            let threads = rayon::current_num_threads();
            let tallies = (0..threads).into_par_iter().map(|thread| {
                let mut tally = empty();
                for list in (thread..levels.lists()).step_by(threads) {
                    self.context.check_cancelled()?;
                    levels.each_in(list, &distances, &mut |state, distance| {
                        add(&mut tally, state, distance)
                    })?;
                }
                Ok(tally)
            });
            tallies.collect()
        })
    }
}

/// Lists all states at distance `first` or more, by distance and then in the graph's order.
/// `counts` has the size of each level. Each pass over the states finds up to `at_once` of them.
pub(crate) fn in_passes<'a>(
    states: &'a impl Scan,
    counts: &'a LevelSizes,
    first: u32,
    at_once: usize,
) -> impl Iterator<Item = Result<(State, u32)>> + 'a {
    let mut left = counts.total_within(first..=u32::MAX);
    let mut last: Option<(State, u32)> = None;
    let passes = std::iter::from_fn(move || {
        if left == 0 {
            return None;
        }
        // The last state's level may be exhausted, so the later levels alone must fill the pass.
        let nearest = last.as_ref().map_or(first, |(_, distance)| *distance);
        let mut farthest = nearest;
        let mut wanted = at_once as u64;
        for &(distance, size) in counts.within(nearest + 1..=u32::MAX) {
            farthest = distance;
            wanted = wanted.saturating_sub(size);
            if wanted == 0 {
                break;
            }
        }
        let found = states.first_after(nearest..=farthest, last.take(), at_once);
        last = found.as_ref().ok().and_then(|found| found.last().cloned());
        left = found
            .as_ref()
            .ok()
            .filter(|_| last.is_some())
            .map_or(0, |found| left.saturating_sub(found.len() as u64));
        Some(found)
    });
    passes.flatten_ok()
}
