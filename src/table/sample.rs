//! Seeded samples of each level.

use std::ops::RangeInclusive;

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;

use crate::definition::State;
use crate::graph::{Graph, Ordered};

use super::descent::ShortestSteps;
use super::look_up::GraphTable;
use super::scan::{Sample, Scan};
use crate::search::{Event, Monitor};
use crate::support::error::Result;
use crate::support::random::Random;

/// The size of the pool that a sample is drawn from: over all levels, and for each level.
const POOL: usize = 1 << 16;
const LEVEL_POOL: usize = 2048;
/// The most memory that the pool takes. Large states therefore get a smaller pool.
const POOL_BYTES: u64 = 16 << 20;

/// How many states one parallel step expands.
const STEP: usize = 256;

/// A random beam, which keeps at most `width` of the states that it is given.
struct Beam<'a> {
    graph: &'a dyn Graph,
    width: usize,
    random: Random,
}

impl Beam<'_> {
    fn narrow(&mut self, states: Vec<State>) -> Vec<State> {
        let mut states = self.graph.sorted(states);
        self.random.shuffle(&mut states);
        states.truncate(self.width);
        states.shrink_to_fit();
        states
    }
}

impl GraphTable<'_> {
    /// Draws `per_level` states at each of these distances, as the public `Table::sample` documents. A
    /// level may get fewer than it could, if the levels have `enough` states together.
    pub(crate) fn sample(
        &self,
        distances: RangeInclusive<u32>,
        per_level: usize,
        enough: usize,
        seed: u64,
    ) -> Result<Sample> {
        if !self.space.costs.are_unit() {
            return self.even_sample(distances, per_level, seed);
        }
        let mut sample = self.sample_by_beams(per_level, seed)?;
        sample.retain(|(distance, _)| distances.contains(distance));
        let is_short = |(distance, states): &(u32, Vec<State>)| {
            (states.len() as u64) < self.counts.at(*distance).min(per_level as u64)
        };
        let has_enough =
            |sample: &Sample| sample.iter().map(|(_, own)| own.len()).sum::<usize>() >= enough;
        if has_enough(&sample) {
            return Ok(sample);
        }
        // The beams miss most states that have no farther neighbour. Those are looked for beside the
        // known states first, and only a pass is sure to find them all.
        for (distance, states) in sample.iter_mut().filter(|level| is_short(level)) {
            let known = std::mem::take(states);
            *states = self.context.install(|| self.with_siblings(known, *distance, per_level))?;
        }
        let short = sample.iter().filter(|level| is_short(level)).map(|&(distance, _)| distance);
        if let Some((first, last)) = short.minmax().into_option()
            && !has_enough(&sample)
        {
            let note = "to find enough states for the sample, all states are visited once";
            self.context.emit(Event::Note(note));
            for (distance, states) in self.even_sample(first..=last, per_level, seed)? {
                sample[(distance - distances.start()) as usize].1 = states;
            }
        }
        Ok(sample)
    }

    /// Extends some `states` at one distance to at most `wanted`, by going a move nearer and a move back.
    fn with_siblings(
        &self,
        states: Vec<State>,
        distance: u32,
        wanted: usize,
    ) -> Result<Vec<State>> {
        let mut found = IndexSet::<State>::from_iter(states);
        let mut done = 0;
        while found.len() < wanted
            && let Some(state) = found.get_index(done)
        {
            let nearer = self.states_nearer(state, distance)?;
            let siblings =
                self.around(&nearer, |state| self.states_farther(state, distance - 1))?;
            found.extend(self.space.graph().sorted(siblings));
            done += 1;
        }
        Ok(found.into_iter().take(wanted).collect())
    }

    /// Draws up to `per_level` states at every distance, without a pass over all states.
    fn sample_by_beams(&self, per_level: usize, seed: u64) -> Result<Sample> {
        let width = self.beam_width(per_level);
        let graph = self.space.graph();
        let mut beam = Beam { graph, width, random: Random::new(seed) };
        self.context.install(|| {
            let mut pools = vec![beam.narrow(self.space.goals().to_vec())];
            for distance in 0..self.max_distance() {
                let farther = self.around(&pools[distance as usize], |state| {
                    self.states_farther(state, distance)
                })?;
                pools.push(beam.narrow(farther));
            }

            let hardest = self.least_of_last_level(
                width,
                |state| Some((graph.hash(&state, seed), Ordered::new(state, graph))),
                |_| None,
            )?;
            let mut inward: Vec<State> = hardest.into_iter().map(|(_, key)| key.state).collect();
            for (distance, pool) in pools.iter_mut().enumerate().rev() {
                pool.append(&mut inward);
                *pool = beam.narrow(std::mem::take(pool));
                if let Some(nearer) = (distance as u32).checked_sub(1) {
                    inward = beam
                        .narrow(self.around(pool, |state| self.states_nearer(state, nearer + 1))?);
                }
                pool.truncate(per_level);
            }
            Ok((0..).zip(pools).collect())
        })
    }

    /// Lists the next state of each move that begins a shortest solution of `state`.
    fn states_nearer(&self, state: &State, distance: u32) -> Result<Vec<State>> {
        Ok(self.steps_down(state, distance)?.into_iter().map(|step| step.next).collect())
    }

    fn beam_width(&self, per_level: usize) -> usize {
        let pool = POOL.min((POOL_BYTES / self.space.state_bytes()) as usize);
        per_level.max((pool / self.counts.rows().len()).min(LEVEL_POOL)).max(1)
    }

    /// Estimates the memory of a sample. `moves` is the most moves that a state has.
    pub(crate) fn sample_memory(&self, per_level: usize, moves: usize) -> u64 {
        let width = self.beam_width(per_level) as u64;
        let sizes = self.counts.filled().iter().map(|&(_, size)| size);
        let pools = sizes.clone().map(|size| size.min(width));
        let widest = pools.clone().max().unwrap_or(0);
        let neighbours = (widest * moves as u64).max(self.counts.at(0));
        let sampled: u64 = sizes.map(|size| size.min(per_level as u64)).sum();
        // Each thread finds a beam of the hardest states. A judge makes cases of the sample, which
        // are twice as large, and holds those twice.
        let beams = 2 * (self.context.budget.threads as u64 + 1) * widest;
        (pools.sum::<u64>() + (beams + neighbours * 3 / 2).max(4 * sampled))
            * self.space.state_bytes()
    }

    /// The `neighbours` of all these states.
    fn around(
        &self,
        states: &[State],
        neighbours: impl Fn(&State) -> Result<Vec<State>> + Sync + Send,
    ) -> Result<Vec<State>> {
        self.context.check_cancelled()?;
        let mut all = Vec::new();
        for some in states.chunks(STEP) {
            let lists: Vec<Vec<State>> = some.par_iter().map(&neighbours).collect::<Result<_>>()?;
            all.extend(lists.into_iter().flatten());
        }
        Ok(all)
    }
}
