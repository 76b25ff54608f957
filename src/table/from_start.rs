//! The table of a puzzle that has a start, which takes two searches.
//!
//! The first search explores forwards, and so finds the goals that can be reached. The second
//! counts back from those goals. No move leads out of the region that the start reaches, so
//! distances there are the same as in the whole puzzle. If moves cannot be undone, the second
//! search must be kept inside that region.

use std::sync::Arc;

use super::look_up::{Explored, GraphTable};
use crate::definition::State;
use crate::engine::Levels;
use crate::index::{ListedMoves, SearchSpace};
use crate::plan::Profile;
use crate::search::{Context, Monitor};
use crate::storage::Checkpoints;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::{counted, grouped};
use crate::support::shortage::Shortage;

/// Sorting and sharing a list of states briefly takes this many times their memory.
const LIST_GROWTH: u64 = 3;

/// What the search from the starts hands to the search that follows it.
pub(super) struct SecondSearch<'p> {
    /// What the second search runs on. It has no goals if the starts reach none.
    pub(super) space: SearchSpace<'p>,
    pub(super) explored: Explored,
    /// The files of the first search.
    pub(super) checkpoints: Checkpoints,
}

/// The levels of a puzzle whose start reaches no goal.
struct NoLevels;

impl Levels for NoLevels {
    fn look_up(&self, _: &State) -> Result<Option<u32>> {
        Ok(None)
    }

    fn parts(&self) -> usize {
        0
    }

    fn last_level(&self, _: usize, _: Option<&State>, _: &mut dyn FnMut(State)) -> Result<()> {
        Ok(())
    }

    fn bytes(&self) -> u64 {
        0
    }
}

impl<'p> GraphTable<'p> {
    /// The table of a puzzle whose start reaches no goal.
    pub(super) fn without_states(space: SearchSpace<'p>, context: Context) -> Self {
        Self::of_levels(space, context, LevelSizes::from_iter([0]), Box::new(NoLevels))
    }

    /// Consumes the table of the states that the starts reach, and prepares the second search.
    pub(super) fn prepare_second_search(
        self,
        profile: &Profile,
        context: &Context,
    ) -> Result<SecondSearch<'p>> {
        let explored = Explored { reachable: self.counts.total() };
        // No distance is known until exploration is complete, so there is no partial result.
        if let Some(shortage) = self.shortage {
            let states = counted(explored.reachable, "state");
            let more = format!(" from the start, which reaches more than {states}");
            return Err(shortage.without_a_partial_result().with_more(&more).into());
        }
        let (goals, are_all) = self.goals_reached()?;
        let mut space = self.space.back_from(goals, are_all)?;
        space.keep(context.budget.record(space.goals().len() as u64 * space.state_bytes()));
        let checkpoints = self.checkpoints.clone().with_their_folder();
        if space.goals().is_empty() {
            // There is nothing to search.
        } else if space.lacks_predecessors() {
            self.list_moves(&mut space, profile.moves, &context.budget)?;
            space.keep(space.record_interner(&context.budget));
        } else if !space.is_reversible() {
            space.keep(context.budget.record(self.levels.bytes()));
            // If a state determines its own distance, only that level has to be read.
            let only_distance = self.space.only_distance();
            let levels = self.levels;
            space.confine_to(Arc::new(move |state| match &only_distance {
                Some(distance_of) => levels.is_at(state, distance_of(state)),
                None => Ok(levels.look_up(state)?.is_some()),
            }));
        }
        Ok(SecondSearch { space, explored, checkpoints })
    }

    /// Returns the goals that are in the table, and whether the question lists goals and all of
    /// them were reached.
    fn goals_reached(&self) -> Result<(Vec<State>, bool)> {
        let question = self.space.question();
        let mut reached = Vec::new();
        for goal in question.goals.iter() {
            if self.contains(goal)? {
                reached.push(goal.clone());
            }
        }
        if !question.goals.is_empty() {
            let are_all = reached.len() == question.goals.len();
            return Ok((reached, are_all));
        }

        let goal_bytes = LIST_GROWTH * self.space.state_bytes();
        let fitting = self.spare_memory() / goal_bytes;
        let mut count = 0;
        self.each_state(|state, _| {
            if (question.is_goal)(&state) {
                count += 1;
                reached.extend((count <= fitting).then_some(state));
            }
        })?;
        let job_needs = format!("the {} that the start reaches need", counted(count, "goal"));
        self.context.budget.check(count * goal_bytes, &job_needs)?;
        Ok((reached, false))
    }

    /// Lists the moves if the graph cannot play them backwards, since solutions and listings follow
    /// moves in both directions. `moves` is the most moves that a state has.
    pub(super) fn list_moves_if_lacking(&mut self, moves: usize) -> Result<()> {
        if self.space.lacks_predecessors() {
            let mut space = self.space.clone();
            self.list_moves(&mut space, moves, &self.context.budget)?;
            self.space = space;
        }
        Ok(())
    }

    /// Gives `space` the moves among this table's states, and counts their memory against `budget`.
    fn list_moves(&self, space: &mut SearchSpace<'p>, moves: usize, budget: &Budget) -> Result<()> {
        let graph = self.space.graph();
        let count = self.counts.total();
        if count.saturating_mul(moves.max(1) as u64) > ListedMoves::LIMIT {
            let most = grouped(ListedMoves::LIMIT);
            let cause = format!("a puzzle with a start is limited to {most} one-way moves in all");
            return Err(Shortage::past_limit(cause).into());
        }
        let bytes = count * ListedMoves::bytes_per_state(graph, moves);
        self.context.budget.check(bytes, "playing the moves backwards needs")?;
        space.keep(budget.record(bytes));
        let mut keys = Vec::with_capacity(count as usize * graph.key_words());
        self.each_state(|state, _| {
            keys.extend(graph.key(&state).expect("a found state has a key"))
        })?;
        let listed = self.context.install(|| Ok(ListedMoves::new(graph, keys)))?;
        space.listed_moves = Some(Arc::new(listed));
        self.context.check_cancelled()
    }
}
