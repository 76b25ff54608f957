//! Making levels in bit planes: the goals, small frontiers, and checkpoints.
//!
//! A *small frontier* has so few states that one thread expands it, a rank at a time.

use super::step::LevelStep;
use crate::index::Encoding;
use crate::search::{Expand, Expanded, Monitor, NextLevel, Resume};
use crate::storage::{CheckpointStore, LevelPlanes, SmallLevel};
use crate::support::error::Result;

/// How many ranks of a small frontier are expanded at a time.
const SMALL_FRONTIER_STEP: usize = 256;
/// Waking the threads costs about as much as ranking the results of this many moves, and passing
/// over this many idle blocks as expanding one state.
const MOVES_FOR_THE_POOL: usize = 64;
const BLOCKS_FOR_A_STATE: usize = 64;

/// A level is listed if the lists could hold this many times the level before it.
const LIKELY_GROWTH: u64 = 4;

/// An engine that keeps its levels in planes.
pub(crate) trait PlaneEngine {
    /// Adds the level at the next distance, which is never 0, by calling [`LevelStep::extend`].
    fn extend(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()>;

    /// The largest frontier that is faster to expand on one thread, a rank at a time.
    fn small_frontier_limit(&self) -> u64;

    /// Adds the predecessors of a small frontier to the level. `is_own` is true if the previous
    /// call of this method made the frontier.
    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        is_own: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()>;
}

/// The small-frontier limit of an engine that moves whole blocks, and so has to unrank the states
/// of a small frontier.
pub(crate) fn small_frontier_of_blocks(blocks: usize, actions: usize) -> u64 {
    (MOVES_FOR_THE_POOL / actions.max(1) + blocks / BLOCKS_FOR_A_STATE) as u64
}

/// Expands a frontier a few ranks at a time, and adds the new `predecessors` to the level.
pub(crate) fn expand_small_by_ranks(
    frontier: &[u64],
    level: &mut SmallLevel<'_>,
    predecessors: impl Fn(&[u64], &mut Vec<u64>) -> Result<()>,
) -> Result<()> {
    let mut before = Vec::new();
    for ranks in frontier.chunks(SMALL_FRONTIER_STEP) {
        before.clear();
        predecessors(ranks, &mut before)?;
        for &rank in &before {
            if level.lacks(rank) {
                level.add(rank);
            }
        }
    }
    Ok(())
}

/// A [`PlaneEngine`] with its planes, which the level loop can run.
pub(crate) struct OnPlanes<E> {
    pub(crate) engine: E,
    pub(crate) step: LevelStep,
    /// The ranks of the goals.
    pub(crate) goals: Vec<u64>,
    pub(crate) memory_limit: u64,
    /// A frontier of up to this many states is small.
    pub(crate) small_frontier_limit: u64,
    /// The last level, if a small frontier led to it and it is not yet marked as the frontier.
    pub(crate) unmarked: Option<Unmarked>,
    /// The most states that the search can find.
    pub(super) most_states: u64,
}

pub(crate) struct Unmarked {
    distance: u32,
    ranks: Vec<u64>,
}

impl<E> OnPlanes<E> {
    /// Returns the planes, and frees the engine and the frontier cache.
    pub(crate) fn into_planes(mut self) -> LevelPlanes {
        self.mark_frontier();
        self.step.planes
    }

    fn mark_frontier(&mut self) {
        if let Some(Unmarked { distance, ranks }) = self.unmarked.take() {
            self.step.planes.mark_frontier(distance, &ranks);
        }
    }
}

impl<E: PlaneEngine> OnPlanes<E> {
    /// This process's share of this many states.
    fn own_share(&self, states: u64) -> u64 {
        states / self.step.planes.processes().count() as u64
    }

    /// Makes the level after a small frontier, and returns its size. The work is proportional to
    /// the two levels, since no thread is woken and no idle block is read.
    fn expand_small_frontier(&mut self, distance: u32) -> Result<u64> {
        let mut listed = Vec::new();
        if self.unmarked.is_none() {
            for segment in 0..self.step.planes.geometry().segments() {
                self.step.planes.each_frontier_rank(segment, |ranks| {
                    listed.extend(ranks);
                    Ok(())
                })?;
            }
        }
        let frontier = self.unmarked.as_ref().map_or(&listed, |last| &last.ranks);
        let ranks = self.step.add_small_level(distance, |level| {
            self.engine.extend_small_frontier(frontier, self.unmarked.is_some(), level)
        })?;
        let count = self.step.states_of(&ranks);
        if count > 0 {
            self.unmarked = Some(Unmarked { distance, ranks });
        }
        Ok(count)
    }
}

impl<E: PlaneEngine> Expand for OnPlanes<E> {
    fn expand(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<Expanded> {
        let has_room = self.step.planes.make_room_for(next.distance)?;
        if !self.step.planes.processes().all(has_room) {
            return Ok(Expanded::NoRoom);
        }
        if next.distance > 0
            && next.frontier <= self.small_frontier_limit
            && self.step.planes.are_in_local_memory()
            && self.step.planes.encoding() == Encoding::Distances
        {
            let count = self.expand_small_frontier(next.distance)?;
            monitor.advance(count);
            return Ok(Expanded::States(count));
        }
        self.mark_frontier();
        let unfound = self.most_states - next.found;
        let expected = unfound.min(next.frontier.saturating_mul(LIKELY_GROWTH));
        self.step.new_list = self.step.last_levels.begin(self.own_share(expected));
        if next.distance == 0 {
            self.step.seed(&mut self.goals, monitor)?;
        } else {
            self.engine.extend(&mut self.step, next, monitor)?;
        }
        Ok(Expanded::States(self.step.finish(next.distance, monitor)))
    }
}

// The planes write to the store through their own slots.
impl<E: PlaneEngine> Resume for OnPlanes<E> {
    // A checkpoint has no lists. So once they can hold all further levels, a run that resumes
    // should make those levels again. A search for one lone level is never resumed.
    fn is_worth_saving(&self, found: u64) -> bool {
        let unfound = self.own_share(self.most_states - found);
        self.step.lone_level.is_none() && !self.step.last_levels.could_hold(unfound)
    }

    fn unsaved_bytes(&self) -> u64 {
        self.step.planes.unsaved_bytes()
    }

    fn save(&mut self, _: &CheckpointStore) -> Result<Vec<u64>> {
        self.mark_frontier();
        self.step.planes.save()
    }

    fn mark_saved(&mut self) {
        self.step.planes.mark_saved();
    }

    fn restore(&mut self, _: &CheckpointStore, distance: u32, record: &[u64]) -> Result<()> {
        self.step.planes.restore(distance, record, self.memory_limit)
    }
}
