//! The table of a puzzle that has a start: two searches.
//!
//! The first explores forwards, and so finds the goals that can be reached. The second counts back
//! from those. No move leads out of what the start reaches, so distances there are
//! those of the whole puzzle. If moves cannot be undone, the second search must be kept inside.

use std::sync::Arc;

use super::look_up::{Explored, Table};
use crate::engine::{Levels, Monitor};
use crate::index::{ListedMoves, OnlyDistance, Region, Space};
use crate::puzzle::Puzzle;
use crate::search::{Context, SearchPlan, Traits};
use crate::storage::Checkpoints;
use crate::support::error::{Error, Result};
use crate::support::phrases::{counted, grouped};
use crate::support::shortage::Shortage;

/// A list of states that is sorted and shared takes this many times their memory for a moment.
const LIST_GROWTH: u64 = 3;

/// The levels of a search from the starts.
struct Reached<'p, S> {
    levels: Box<dyn Levels<S> + 'p>,
    /// Where a state tells its level, no other has to be read.
    only_distance: Option<OnlyDistance<'p, S>>,
}

impl<S> Region<S> for Reached<'_, S> {
    fn contains(&self, state: &S) -> Result<bool> {
        match &self.only_distance {
            Some(distance_of) => self.levels.is_at(state, distance_of(state)),
            None => Ok(self.levels.look_up(state)?.is_some()),
        }
    }
}

/// The levels of a puzzle whose start reaches no goal.
struct NoLevels;

impl<S> Levels<S> for NoLevels {
    fn look_up(&self, _: &S) -> Result<Option<u32>> {
        Ok(None)
    }

    fn has_whole_distances(&self) -> bool {
        true
    }

    fn parts(&self) -> usize {
        0
    }

    fn last_level(&self, _: usize, _: &mut dyn FnMut(S)) -> Result<()> {
        Ok(())
    }

    fn bytes(&self) -> u64 {
        0
    }
}

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// From the table of what the starts reach, makes the plan of the second search in `context`.
    pub(super) fn plan_back(
        self,
        traits: Traits<P::State>,
        mut context: Context,
    ) -> Result<SecondSearch<'p, P>> {
        if let Some(shortage) = self.shortage {
            return Err(unexplored(shortage, &self.counts));
        }
        let explored = Explored { reachable: self.counts.iter().sum() };
        let (goals, are_all) = self.goals_reached()?;
        context.hold(goals.len() as u64 * self.space.state_bytes());
        let mut space = self.space.back_from(goals, are_all)?;
        let checkpoints = self.checkpoints().with_their_folder();
        if space.goals().len() == 0 {
            let table = Self::of_levels(space, context, vec![0], Box::new(NoLevels));
            let table = Self { explored: Some(explored), checkpoints, ..table };
            return Ok(SecondSearch::Needless(Box::new(table), Box::new(traits)));
        }
        if space.lacks_predecessors() {
            space = self.with_listed_moves(space, traits.moves, &mut context)?;
        } else if !space.is_reversible() {
            context.hold(self.bytes());
            let only_distance = self.space.only_distance();
            space = space.confined_to(Arc::new(Reached { levels: self.levels, only_distance }));
        }
        Ok(SecondSearch::Planned(Box::new(SearchPlan::new(space, context)?), explored, checkpoints))
    }

    /// The puzzle's goals that are in the table, and whether they are all of a list.
    fn goals_reached(&self) -> Result<(Vec<P::State>, bool)> {
        let listed = self.puzzle().goals();
        let mut reached = Vec::new();
        for goal in &listed {
            if self.contains(goal)? {
                reached.push(goal.clone());
            }
        }
        if !listed.is_empty() {
            let are_all = reached.len() == listed.len();
            return Ok((reached, are_all));
        }

        let goal_bytes = LIST_GROWTH * self.space.state_bytes();
        let fitting = self.spare_memory() / goal_bytes;
        let mut count = 0;
        self.each_state(|state, _| {
            if self.puzzle().is_goal(&state) {
                count += 1;
                reached.extend((count <= fitting).then_some(state));
            }
        })?;
        let job_needs = format!("the {} that the start reaches need", counted(count, "goal"));
        self.check_spare_memory(&job_needs, count * goal_bytes)?;
        Ok((reached, false))
    }

    /// Solutions and listings go from state to state both ways.
    pub(super) fn list_moves_if_lacking(&mut self, moves: usize) -> Result<()> {
        if self.space.lacks_predecessors() {
            let mut context = self.context.clone();
            self.space = self.with_listed_moves(self.space.clone(), moves, &mut context)?;
            self.context = context;
        }
        Ok(())
    }

    /// The space with the moves among this table's states, each of which has up to so many.
    fn with_listed_moves(
        &self,
        space: Space<'p, P>,
        moves: usize,
        context: &mut Context,
    ) -> Result<Space<'p, P>> {
        let count: u64 = self.counts.iter().sum();
        if count > ListedMoves::<P::State>::MAX_STATES {
            let most = grouped(ListedMoves::<P::State>::MAX_STATES);
            let cause = format!("one-way moves from a start are limited to {most} states");
            return Err(Shortage::past_limit(cause).into());
        }
        let bytes = count * ListedMoves::<P::State>::bytes_per_state(moves);
        self.check_spare_memory("playing the moves backwards needs", bytes)?;
        context.hold(bytes);
        let mut states = Vec::with_capacity(count as usize);
        self.each_state(|state, _| states.push(state))?;
        let listed = self.context.install(|| Ok(ListedMoves::new(self.puzzle(), states)))?;
        self.context.check_cancelled()?;
        Ok(space.with_moves(listed))
    }
}

/// What follows the search from the starts.
pub(super) enum SecondSearch<'p, P: Puzzle> {
    /// With what the first one found, and its files.
    Planned(Box<SearchPlan<'p, P>>, Explored, Checkpoints),
    /// No goal can be reached, so this table is empty.
    Needless(Box<Table<'p, P>>, Box<Traits<P::State>>),
}

/// No distance is known until all that the start reaches is, so there is no result in part.
fn unexplored(shortage: Shortage, counts: &[u64]) -> Error {
    let states = counted(counts.iter().sum::<u64>(), "state");
    shortage
        .without_a_partial_result()
        .with_more(&format!(" from the start, which reaches more than {states}"))
        .into()
}
