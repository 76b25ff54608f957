//! Seeded samples of each level.

use std::hash::BuildHasher;

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Builder;

use super::look_up::Table;
use crate::engine::Monitor;
use crate::puzzle::Puzzle;
use crate::support::error::Result;
use crate::support::random::Random;

/// How many states a sample is drawn from, over all levels and in each.
const POOL: usize = 1 << 16;
const LEVEL_POOL: usize = 2048;

/// Keeps a few of the states that it is given, at random.
struct Beam {
    width: usize,
    random: Random,
}

impl Beam {
    fn narrow<S: Ord>(&mut self, mut states: Vec<S>) -> Vec<S> {
        states.sort_unstable();
        states.dedup();
        self.random.shuffle(&mut states);
        states.truncate(self.width);
        states
    }
}

impl<P: Puzzle> Table<'_, P> {
    /// Up to `per_level` different states at each distance, the same for the same seed.
    ///
    /// They are drawn from a beam that runs out from the goals and one that runs in from the
    /// hardest states, so the draw is varied but not uniform.
    pub fn sample(&self, per_level: usize, seed: u64) -> Result<Vec<Vec<P::State>>> {
        let width = per_level.max((POOL / self.counts.len()).min(LEVEL_POOL));
        let mut beam = Beam { width, random: Random::new(seed) };
        self.context.install(|| {
            let mut pools = vec![beam.narrow(self.goals.iter().cloned().collect())];
            for distance in 0..self.max_distance() {
                let farther = self.around(&pools[distance as usize], |state| {
                    self.states_farther(state, distance)
                })?;
                pools.push(beam.narrow(farther));
            }

            let hasher = Xxh3Builder::new().with_seed(seed);
            let hardest =
                self.least_of_last_level(width, |state| Some((hasher.hash_one(&state), state)))?;
            let mut inward: Vec<P::State> = hardest.into_iter().map(|(_, state)| state).collect();
            for (distance, pool) in pools.iter_mut().enumerate().rev() {
                pool.append(&mut inward);
                *pool = beam.narrow(std::mem::take(pool));
                if let Some(nearer) = (distance as u32).checked_sub(1) {
                    inward =
                        beam.narrow(self.around(pool, |state| self.states_nearer(state, nearer))?);
                }
                pool.truncate(per_level);
            }
            Ok(pools)
        })
    }

    /// The `neighbours` of all these states.
    fn around(
        &self,
        states: &[P::State],
        neighbours: impl Fn(&P::State) -> Result<Vec<P::State>> + Sync + Send,
    ) -> Result<Vec<P::State>> {
        self.context.check_cancelled()?;
        let lists: Vec<Vec<P::State>> = states.par_iter().map(neighbours).collect::<Result<_>>()?;
        Ok(lists.into_iter().flatten().collect())
    }
}
