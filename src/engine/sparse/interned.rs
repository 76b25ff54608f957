//! Making levels of states that cannot be packed, and that the graph interns instead.
//!
//! The interner already finds duplicates, so this engine needs no hash table. It keeps one distance
//! for each interned state, by the state's shard and its *serial*, which numbers it in the shard.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use itertools::Itertools;

use super::key_graph::{KeyGraph, OwnKeys};
use super::partition::SMALL_FRONTIER_MOVES;
use crate::definition::State;
use crate::engine::job::Job;
use crate::engine::levels::{Levels, ListedLevels};
use crate::graph::{ExpansionTask, INTERNER_SHARDS, Interner, place_of_interned, serial_of};
use crate::search::{Expand, Expanded, Monitor, NextLevel, SourceLevel};
use crate::support::error::Result;
use crate::support::memory::resident;
use crate::support::sync::locked;

/// How many keys of the frontier one task expands.
const TASK: usize = 64;
/// A batch has as many predecessors as there are states, so that a cache line of a shard serves
/// several of them. The first batches have this many.
const LEAST_BATCH: u64 = 1 << 12;
/// A batch takes at most one part in this many of the memory.
const BATCH_SHARE: u64 = 8;
/// The process's memory use is measured once in this many shards.
const SHARDS_PER_READING: usize = 128;
/// The distance of a state that is interned, but that this search has not found.
const UNSEEN: u32 = u32::MAX;

/// The memory to allow for each state: its entry in a shard that has just doubled, its distance,
/// and its key in a level.
pub(super) fn bytes_per_interned(interner: &dyn Interner) -> u64 {
    (interner.state_bytes() + 9) * 5 / 2 + 12
}

pub(super) struct InternedEngine<'p> {
    keys: OwnKeys<'p>,
    /// The largest frontier that one thread expands alone.
    small_frontier_limit: u64,
    /// The memory for the interner, the levels and a batch.
    memory: u64,
    /// The process's memory before the search.
    baseline: u64,
    /// For each shard, the distance of each state by its serial.
    distances: Vec<Vec<u32>>,
    /// The number of keys that have a distance.
    found: u64,
    /// The rounds that later rounds may still be made from, with the newest last.
    recent: VecDeque<Round>,
}

/// The keys that one round has added, in several lists.
struct Round {
    distance: u32,
    lists: Vec<Vec<u64>>,
}

impl Round {
    fn len(&self) -> u64 {
        self.lists.iter().map(|list| list.len() as u64).sum()
    }
}

/// Gives a key this distance unless its shard's `distances` have one. Returns whether it was new.
#[inline]
fn mark(distances: &mut Vec<u32>, key: u64, distance: u32) -> bool {
    let serial = serial_of(key);
    if serial >= distances.len() {
        distances.resize(serial + 1, UNSEEN);
    }
    let is_new = distances[serial] == UNSEEN;
    if is_new {
        distances[serial] = distance;
    }
    is_new
}

impl<'p> InternedEngine<'p> {
    pub(super) fn new(keys: OwnKeys<'p>, job: &Job<'_, '_>) -> Self {
        let own_limit = SMALL_FRONTIER_MOVES / job.moves.max(1) as u64;
        Self {
            keys,
            small_frontier_limit: job
                .context
                .options
                .tuning
                .small_frontier_limit
                .unwrap_or(own_limit),
            memory: job.context.budget.available(),
            baseline: resident(),
            distances: vec![Vec::new(); INTERNER_SHARDS],
            found: 0,
            recent: VecDeque::new(),
        }
    }

    fn interner(&self) -> &dyn Interner {
        self.keys.space.graph().interner().expect("only interned keys get this engine")
    }

    fn most_keys(&self) -> u64 {
        self.memory / bytes_per_interned(self.interner())
    }

    /// The bytes that the process has grown by. A state may own memory that its size does not show.
    fn measured_bytes(&self) -> u64 {
        resident().saturating_sub(self.baseline)
    }

    /// Splits the keys of the `sources` into small tasks.
    fn tasks(&self, sources: &[SourceLevel]) -> Vec<ExpansionTask<'_>> {
        let mut tasks = Vec::new();
        for &SourceLevel { distance, cost } in sources {
            let rounds = self.recent.iter().rev().filter(|round| round.distance == distance);
            for round in rounds.take(if cost == 0 { 1 } else { usize::MAX }) {
                let chunks = round.lists.iter().flat_map(|list| list.chunks(TASK));
                tasks.extend(chunks.map(|keys| (keys, self.keys.expansion(cost))));
            }
        }
        tasks
    }

    fn last_lists(&self) -> impl Iterator<Item = &Vec<u64>> {
        let last = self.recent.back().map(|round| round.distance);
        let rounds = self.recent.iter().filter(move |round| Some(round.distance) == last);
        rounds.flat_map(|round| &round.lists)
    }

    fn distance_of(&self, key: u64) -> Option<u32> {
        let distance = self.distances[place_of_interned(key).0].get(serial_of(key));
        distance.copied().filter(|&distance| distance != UNSEEN)
    }

    /// Adds the goals, or the round after a small frontier, on one thread. Returns the round with
    /// its number of states.
    fn expand_alone(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<(Round, u64)> {
        let mut keys = Vec::new();
        if next.sources.is_empty() {
            let goals = self.keys.space.goals().iter();
            keys.extend(goals.flat_map(|goal| self.keys.key(goal).expect("a goal has a key")));
        }
        for (task, expansion) in self.tasks(next.sources) {
            self.keys.space.graph().expand(task, expansion, &mut keys)?;
        }
        keys.retain(|&key| mark(&mut self.distances[place_of_interned(key).0], key, next.distance));
        keys.shrink_to_fit();
        let states = self.keys.count_states(&keys);
        monitor.advance(states);
        Ok((Round { distance: next.distance, lists: vec![keys] }, states))
    }

    /// Adds a round on all threads, in batches. Returns `None` if memory runs out.
    fn expand_by_shards(
        &self,
        distances: &mut [Vec<u32>],
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<Option<(Round, u64)>> {
        let shards = distances.iter_mut().map(|own| Mutex::new((own, Vec::new()))).collect_vec();
        let (found, states) = (AtomicU64::new(self.found), AtomicU64::new(0));
        let is_full = AtomicBool::new(false);
        let is_stopped = || is_full.load(Relaxed) || monitor.check_cancelled().is_err();
        let add = |shard: usize, keys: &[u64]| {
            if shard.is_multiple_of(SHARDS_PER_READING) && self.measured_bytes() > self.memory {
                is_full.store(true, Relaxed);
            }
            let (distances, new) = &mut *locked(&shards[shard]);
            let known = new.len();
            new.extend(keys.iter().filter(|&&key| mark(distances, key, next.distance)));
            found.fetch_add((new.len() - known) as u64, Relaxed);
            states.fetch_add(self.keys.count_states(&new[known..]), Relaxed);
        };
        let mut tasks = &self.tasks(next.sources)[..];
        while !tasks.is_empty() {
            let keys = found.load(Relaxed).max(LEAST_BATCH);
            let each = (self.measured_bytes() / keys).max(2 * self.interner().state_bytes() + 1);
            let batch = keys.min(self.memory / BATCH_SHARE / each) as usize;
            let reported = states.load(Relaxed);
            tasks = &tasks[self.interner().expand_by_shards(tasks, batch, &is_stopped, &add)..];
            monitor.check_cancelled()?;
            monitor.advance(states.load(Relaxed) - reported);
            if is_full.load(Relaxed) || found.load(Relaxed) > self.most_keys() {
                return Ok(None);
            }
        }
        let lists = shards.iter().map(|shard| std::mem::take(&mut locked(shard).1)).collect();
        Ok(Some((Round { distance: next.distance, lists }, states.into_inner())))
    }
}

impl Expand for InternedEngine<'_> {
    fn expand(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<Expanded> {
        // Measuring memory costs too much for each small level, so it is done once in many states.
        let is_due = next.found / SMALL_FRONTIER_MOVES
            != (next.found - next.frontier) / SMALL_FRONTIER_MOVES;
        let made = if self.found > self.most_keys() || is_due && self.measured_bytes() > self.memory
        {
            None
        } else if next.frontier <= self.small_frontier_limit {
            Some(self.expand_alone(next, monitor)?)
        } else {
            let mut distances = std::mem::take(&mut self.distances);
            let made = self.expand_by_shards(&mut distances, next, monitor);
            self.distances = distances;
            made?
        };
        let Some((round, states)) = made else {
            let given_up = self.distances.iter_mut().flatten().filter(|own| **own >= next.distance);
            given_up.for_each(|distance| *distance = UNSEEN);
            self.recent.retain(|round| round.distance < next.distance);
            return Ok(Expanded::NoRoom);
        };
        self.found += round.len();
        if states > 0 {
            let needed = self.keys.space.costs.nearest_needed_after(next.distance);
            self.recent.drain(..self.recent.partition_point(|round| round.distance < needed));
            self.recent.push_back(round);
        }
        Ok(Expanded::States(states))
    }
}

impl Levels for InternedEngine<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        Ok(self.keys.key(state).and_then(|key| self.distance_of(key[0])))
    }

    fn parts(&self) -> usize {
        self.last_lists().count()
    }

    fn last_level(
        &self,
        part: usize,
        _: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        self.keys.each_state(
            self.last_lists().nth(part).expect("each part is a list"),
            None,
            visit,
        );
        Ok(())
    }

    fn listed(&self) -> Option<&dyn ListedLevels> {
        Some(self)
    }

    fn bytes(&self) -> u64 {
        let distances: usize = self.distances.iter().map(|shard| size_of_val(&shard[..])).sum();
        self.interner().bytes()
            + distances as u64
            + 8 * self.recent.iter().map(Round::len).sum::<u64>()
    }
}

impl ListedLevels for InternedEngine<'_> {
    // The interner's safe interface visits its shards only in turn, so all states are one list.
    fn lists(&self) -> usize {
        1
    }

    fn each_in(
        &self,
        _: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()> {
        for key in self.interner().keys().into_iter().flatten() {
            if let Some(distance) = self.distance_of(key).filter(|own| distances.contains(own)) {
                self.keys.each_state(&[key], None, &mut |state| visit(state, distance));
            }
        }
        Ok(())
    }
}
