//! Listing a table's states, in orders that do not depend on the engine that made it.

use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Builder;

use super::Table;
use crate::definition::Puzzle;
use crate::support::error::Result;
use crate::support::random::Random;

/// How many states a sample is drawn from, over all levels and in each.
const POOL: usize = 1 << 16;
const LEVEL_POOL: usize = 2048;

impl<P: Puzzle> Table<'_, P> {
    /// The first `limit` states at the greatest distance, in their own order.
    pub fn hardest(&self, limit: usize) -> Result<Vec<P::State>> {
        self.least_of_last_level(limit, Some)
    }

    /// Visits the states at the greatest distance in order, expecting to be stopped after `wanted`.
    ///
    /// Each thread holds about `held` states at most. More take another pass over the level.
    pub(crate) fn each_hardest(
        &self,
        wanted: usize,
        held: usize,
        mut visit: impl FnMut(P::State) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let most = held.clamp(1 << 10, 1 << 22);
        let (mut after, mut pass): (Option<P::State>, _) = (None, wanted.clamp(1, most));
        loop {
            let later = |state| {
                Some(state).filter(|state| after.as_ref().is_none_or(|after| state > after))
            };
            let states = self.least_of_last_level(pass, later)?;
            after = states.get(pass - 1).cloned();
            for state in states {
                if visit(state)?.is_break() {
                    return Ok(());
                }
            }
            if after.is_none() {
                return Ok(());
            }
            pass = most.min(pass * 64);
        }
    }

    /// The `limit` least keys of the last level's states, in order.
    fn least_of_last_level<K: Ord + Send>(
        &self,
        limit: usize,
        key: impl Fn(P::State) -> Option<K> + Sync,
    ) -> Result<Vec<K>> {
        let (levels, threads) = (&self.outcome.levels, rayon::current_num_threads());
        let least = |thread: usize| -> Result<Vec<K>> {
            let mut heap = BinaryHeap::new();
            for part in (thread..levels.parts()).step_by(threads) {
                levels.last_level(part, &mut |state| match key(state) {
                    Some(key) if heap.len() < limit => heap.push(key),
                    Some(key) => heap
                        .peek_mut()
                        .filter(|most| key < **most)
                        .into_iter()
                        .zip([key])
                        .for_each(|(mut most, key)| *most = key),
                    None => {}
                })?;
            }
            Ok(heap.into_sorted_vec())
        };
        let lists: Vec<Vec<K>> = (0..threads).into_par_iter().map(least).collect::<Result<_>>()?;
        Ok(lists.into_iter().kmerge().take(limit).collect())
    }

    /// Every state with its distance, each after the next state of its [solution](Self::solve).
    ///
    /// It walks the tree of solutions depth first, so it holds only a few states for each level.
    pub fn states(&self) -> impl Iterator<Item = Result<(P::State, u32)>> + '_ {
        let mut pending: Vec<(P::State, u32)> =
            self.goals.iter().sorted().rev().map(|goal| (goal.clone(), 0)).collect();
        std::iter::from_fn(move || {
            let (state, distance) = pending.pop()?;
            let mut visit = || {
                for farther in self.farther(&state, distance)?.into_iter().rev() {
                    if self
                        .steps_to(&farther, distance)
                        .next()
                        .transpose()?
                        .is_some_and(|step| step.1 == state)
                    {
                        pending.push((farther, distance + 1));
                    }
                }
                Ok(())
            };
            Some(visit().map(|()| (state, distance)))
        })
    }

    /// The predecessors of a state at `distance` that are one farther, in order.
    fn farther(&self, state: &P::State, distance: u32) -> Result<Vec<P::State>> {
        let before =
            self.puzzle.predecessors(state).into_iter().filter(|_| distance < self.max_distance());
        let keep =
            |before| self.is_at(&before, distance + 1).map(|at| at.then_some(before)).transpose();
        before.sorted_unstable().dedup().filter_map(keep).collect()
    }

    /// Up to `per_level` different states at each distance, the same for the same seed.
    ///
    /// They are drawn from a beam that runs out from the goals and one that runs in from the
    /// hardest states, so the draw is varied but not uniform.
    pub fn sample(&self, per_level: usize, seed: u64) -> Result<Vec<Vec<P::State>>> {
        let width = per_level.max((POOL / self.counts().len()).min(LEVEL_POOL));
        let mut random = Random::new(seed);
        let mut narrowed = |states: Vec<P::State>| {
            let mut states = states.into_iter().sorted_unstable().dedup().collect_vec();
            random.shuffle(&mut states);
            states.truncate(width);
            states
        };
        let mut pools = vec![narrowed(self.puzzle.goals())];
        for distance in 0..self.max_distance() {
            let farther =
                pools[distance as usize].par_iter().map(|state| self.farther(state, distance));
            pools.push(narrowed(farther.collect::<Result<Vec<_>>>()?.concat()));
        }
        let shuffled =
            |state: P::State| Some((Xxh3Builder::new().with_seed(seed).hash_one(&state), state));
        let mut inward = self
            .least_of_last_level(width, shuffled)?
            .into_iter()
            .map(|(_, state)| state)
            .collect_vec();
        for (distance, pool) in pools.iter_mut().enumerate().rev() {
            pool.append(&mut inward);
            *pool = narrowed(std::mem::take(pool));
            if let Some(nearer) = (distance as u32).checked_sub(1) {
                let steps = pool
                    .par_iter()
                    .flat_map_iter(|state| self.steps_to(state, nearer).map_ok(|step| step.1));
                inward = narrowed(steps.collect::<Result<_>>()?);
            }
            pool.truncate(per_level);
        }
        Ok(pools)
    }
}
