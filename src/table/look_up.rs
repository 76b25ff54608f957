//! Looking up a state's distance, and finding its solution.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::descent::{Descent, Room, ShortestSteps, Step};
use crate::definition::{Move, State};
use crate::engine::Levels;
use crate::index::SearchSpace;
use crate::reduce::StateBounds;
use crate::search::Context;
use crate::storage::Checkpoints;
use crate::support::budget::Reservation;
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::shortage::Shortage;

/// The distance of every state that a search found. The public `Table` wraps this type, and
/// documents the methods that they share.
pub(crate) struct GraphTable<'p> {
    pub(crate) space: SearchSpace<'p>,
    pub(crate) context: Context,
    /// The number of states at each distance. There is at least one level.
    pub(crate) counts: LevelSizes,
    pub(super) levels: Box<dyn Levels + 'p>,
    pub(super) _memory_of_levels: Reservation,
    /// If the table lacks far states, the distance up to which it is complete.
    pub(crate) stopped_at: Option<u32>,
    /// Why memory ended the search early, if it did.
    pub(crate) shortage: Option<Shortage>,
    /// The state-count bounds of an incomplete table's rules, which prove some states unsolvable.
    pub(super) state_bounds: Option<StateBounds>,
    pub(crate) checkpoints: Checkpoints,
    /// The result of the first search, if the table covers only the states that a start reaches.
    pub(super) explored: Option<Explored>,
    /// The file that the table was opened from.
    pub(super) path: Option<PathBuf>,
}

/// What the search from a start has found, besides the goals.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Explored {
    /// The number of states that the start reaches, solvable or not.
    pub(super) reachable: u64,
}

/// What a table knows of a state's distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Distance {
    /// The state's shortest solution has this many moves, or costs this much.
    Exactly(u32),
    /// The search stopped at this distance, and had not found the state. The state is farther, or
    /// else unsolvable for a reason that only a longer search could show.
    Beyond(u32),
    /// The state reaches no goal.
    Unsolvable,
    /// The table covers only the states that a start reaches, and lacks this state. Either the
    /// start does not reach the state, or the state reaches no goal.
    Unreached,
}

impl Distance {
    /// Turns any distance greater than `limit` into `Beyond(limit)`.
    pub(crate) fn within(self, limit: Option<u32>) -> Self {
        match (self, limit) {
            (Self::Exactly(own) | Self::Beyond(own), Some(limit)) if own > limit => {
                Self::Beyond(limit)
            }
            _ => self,
        }
    }
}

impl<'p> GraphTable<'p> {
    /// Makes a complete table that has no file and no checkpoints.
    pub(super) fn of_levels(
        space: SearchSpace<'p>,
        context: Context,
        counts: LevelSizes,
        levels: Box<dyn Levels + 'p>,
    ) -> Self {
        Self {
            _memory_of_levels: context.budget.record(levels.bytes()),
            space,
            context,
            counts,
            levels,
            stopped_at: None,
            shortage: None,
            state_bounds: None,
            checkpoints: Checkpoints::default(),
            explored: None,
            path: None,
        }
    }

    pub(crate) fn max_distance(&self) -> u32 {
        self.counts.len() - 1
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.stopped_at.is_none()
    }

    /// How many of the states that the start reaches have no solution, if that is known.
    pub(crate) fn unsolvable(&self) -> Option<u64> {
        let Explored { reachable } = self.explored?;
        if self.is_complete() {
            return Some(reachable - self.counts.total());
        }
        self.space.is_reversible().then_some(0)
    }

    /// The memory that is left for lists, samples and answers.
    pub(crate) fn spare_memory(&self) -> u64 {
        self.context.budget.spare()
    }

    pub(crate) fn contains(&self, state: &State) -> Result<bool> {
        Ok(self.levels.look_up(state)?.is_some())
    }

    /// Whether one look-up gives a distance. Otherwise it takes a whole solution to find one.
    pub(crate) fn has_whole_distances(&self) -> bool {
        self.levels.has_whole_distances()
    }

    pub(crate) fn distance(&self, state: &State) -> Result<Option<u32>> {
        if self.has_whole_distances() {
            return self.levels.look_up(state);
        }
        let mut moves = 0;
        Ok(self.descend(state, &mut |_, _| moves += 1)?.then_some(moves))
    }

    /// Finds a distance by one look-up, given the distance of a `neighbour` of the state.
    pub(crate) fn distance_near(&self, state: &State, neighbour: u32) -> Result<Option<u32>> {
        let stored = self.levels.look_up(state)?;
        if self.has_whole_distances() {
            return Ok(stored);
        }
        Ok(stored.and_then(|stored| (neighbour.saturating_sub(1)..).find(|own| own % 3 == stored)))
    }

    pub(crate) fn locate(&self, state: &State) -> Result<Distance> {
        Ok(match self.distance(state)? {
            Some(distance) => Distance::Exactly(distance),
            None if self.stopped_at.is_some() && self.is_ruled_out(state) => Distance::Unsolvable,
            None => self.distance_of_missing(),
        })
    }

    /// Returns the answer for a state that the table lacks, without examining the state.
    pub(crate) fn distance_of_missing(&self) -> Distance {
        match self.stopped_at {
            Some(limit) => Distance::Beyond(limit),
            None if self.explored.is_some() => Distance::Unreached,
            None => Distance::Unsolvable,
        }
    }

    /// Whether the structure of the rules proves that a state has no solution.
    fn is_ruled_out(&self, state: &State) -> bool {
        let Some(reduction) = self.space.whole_reduction() else { return false };
        let Some(state) = reduction.reduce(&state.0) else { return true };
        self.state_bounds
            .as_ref()
            .is_some_and(|state_bounds| state_bounds.rules_out(&state, reduction))
    }

    pub(crate) fn solve(&self, state: &State) -> Result<Option<Vec<Move>>> {
        let mut moves = Vec::new();
        let is_found = self.descend(state, &mut |played, _| moves.push(played))?;
        if self.space.is_forward {
            moves.reverse();
        }
        Ok(is_found.then_some(moves))
    }

    /// Returns the state that the solution of `state` is played from: a start or a goal if the
    /// table counts forwards, and otherwise `state` itself.
    pub(crate) fn origin(&self, state: &State) -> Result<State> {
        let mut origin = state.clone();
        if self.space.is_forward {
            self.descend(state, &mut |_, next| origin.clone_from(next))?;
        }
        Ok(origin)
    }

    /// Walks from a state to level 0 along its first solution, and visits each move with the state
    /// at its other end. In a table that counts forwards, each move is walked backwards. Returns
    /// false if the table lacks the state.
    pub(crate) fn descend(
        &self,
        state: &State,
        visit: &mut dyn FnMut(Move, &State),
    ) -> Result<bool> {
        // The look-up may give only the distance mod 3.
        let Some(mut distance) = self.levels.look_up(state)? else { return Ok(false) };
        if !self.space.costs.are_unit() {
            let steps = self.descent().first(state, distance)?;
            for Step { played, next, .. } in steps.ok_or_else(|| self.no_way_down(state))? {
                visit(played, &next);
            }
            return Ok(true);
        }
        let mut state = state.clone();
        let mut moves = 0;
        while distance != 0 || !self.space.is_goal(&state) {
            distance = distance.checked_sub(1).unwrap_or(2);
            match self.first_step_to(&state, distance)? {
                Some((played, next)) if moves < self.max_distance() => {
                    visit(played, &next);
                    state = next;
                    moves += 1;
                }
                _ => return Err(self.no_way_down(&state)),
            }
        }
        Ok(true)
    }

    /// Finds the first move from `state` to a state at `distance`, which is one less than its own.
    pub(super) fn first_step_to(
        &self,
        state: &State,
        distance: u32,
    ) -> Result<Option<(Move, State)>> {
        let mut first = Ok(None);
        self.space.each_step(state, &mut |played, _, next| {
            if matches!(first, Ok(None)) && next != *state {
                first =
                    self.levels.is_at(&next, distance).map(|is_at| is_at.then_some((played, next)));
            }
        });
        first
    }

    pub(crate) fn descent(&self) -> Descent<'_> {
        let room = Room::new(self.spare_memory(), self.space.state_bytes(), &self.context);
        Descent { shortest_steps: self, has_zero_cost_moves: self.space.costs.has_zero(), room }
    }

    fn no_way_down(&self, state: &State) -> Error {
        match &self.path {
            Some(path) => {
                Error::damaged(path, "the table is damaged: its distances lead to no goal")
            }
            None => Error::Input(format!(
                "no successor of {} is nearer a goal, so `predecessors` and `successors` disagree",
                self.space.graph().debug_text(state)
            )),
        }
    }
}

impl ShortestSteps for GraphTable<'_> {
    fn is_end(&self, state: &State) -> bool {
        self.space.is_goal(state)
    }

    fn steps_down(&self, state: &State, distance: u32) -> Result<Vec<Step>> {
        Step::all_down(&self.space, state, distance, |next, left| self.levels.is_at(next, left))
    }
}
