//! Carrying out a plan, and making a table of its levels.

use rayon::prelude::*;

use super::from_start::SecondSearch;
use super::look_up::{Explored, GraphTable};
use crate::definition::State;
use crate::index::Aim;
use crate::plan::{GraphPlan, Profile, SearchPlan, Searched, Work};
use crate::support::error::{Error, Result};

/// How many of the farthest states of a Rust puzzle are tested after its search.
const FARTHEST_CHECKED: usize = 16;

impl<'p> GraphPlan<'p> {
    /// Carries out a plan that is one search. If memory runs out, the table has the finished levels.
    pub(crate) fn table(self) -> Result<GraphTable<'p>> {
        let planned = self.with_table()?;
        match planned.work {
            Work::Search(plan) => Ok(GraphTable::search(*plan)?.0),
            Work::Pairs(_) | Work::Census(_) | Work::Game(_) => Err(Error::Input(format!(
                "{} has no table of its own; make the table of its `table_puzzle`",
                planned.puzzle.graph.title()
            ))),
        }
    }
}

impl<'p> GraphTable<'p> {
    /// Carries out a plan, including the second search that a puzzle with a start needs. Returns
    /// the table and the plan's profile.
    pub(crate) fn search(mut plan: SearchPlan<'p>) -> Result<(Self, Profile)> {
        let following = plan.following.take();
        let (mut table, profile) = Self::search_once(plan)?;
        let Some(context) = following else {
            table.list_moves_if_lacking(profile.moves)?;
            let reachable = table.space.graph().reached_states();
            let has_start = table.space.question().start_to_solve().is_some();
            table.explored =
                reachable.filter(|_| has_start).map(|reachable| Explored { reachable });
            return Ok((table, profile));
        };
        let SecondSearch { space, explored, checkpoints } =
            table.prepare_second_search(&profile, &context)?;
        let (mut table, profile) = if space.goals().is_empty() {
            (Self::without_states(space, context), profile)
        } else {
            Self::search_once(SearchPlan::new(space, context)?)?
        };
        table.explored = Some(explored);
        table.checkpoints.add(checkpoints);
        Ok((table, profile))
    }

    /// Wraps the levels of a search, as if they were complete.
    pub(crate) fn of_search(searched: Searched<'p>) -> (Self, Profile) {
        let Searched { space, context, profile, counts, levels, checkpoints, .. } = searched;
        (Self { checkpoints, ..Self::of_levels(space, context, counts.counts, levels) }, profile)
    }

    fn search_once(plan: SearchPlan<'p>) -> Result<(Self, Profile)> {
        let mut searched = plan.run()?;
        let (stopped_at, shortage) = (searched.counts.stopped_at, searched.shortage.take());
        let (mut table, mut profile) = Self::of_search(searched);
        if let Some(limit) = stopped_at
            && table.context.install(|| table.has_level_after(limit))?
        {
            table.stopped_at = stopped_at;
            table.shortage = shortage;
            table.state_bounds = profile.state_bounds.take();
        }
        let mut sample = std::mem::take(&mut profile.sample);
        let space = &table.space;
        if !sample.is_empty() && space.is_plain() && space.aim == Aim::Own && table.is_complete() {
            sample.extend(table.hardest(FARTHEST_CHECKED)?);
            space.graph().check_after_search(&sample, &|state| table.contains(state))?;
        }
        Ok((table, profile))
    }

    /// Carries out a plan, and fails if memory runs out.
    pub(crate) fn whole(plan: SearchPlan<'p>) -> Result<Self> {
        Self::search(plan)?.0.unless_short()
    }

    /// Returns the table, or its shortage as an error if memory cut the search short.
    pub(crate) fn unless_short(mut self) -> Result<Self> {
        match self.shortage.take() {
            Some(shortage) => Err(shortage.into()),
            None => Ok(self),
        }
    }

    /// Whether there are states past `distance`, which is where the search stopped. Such a state
    /// would be a predecessor of a state in one of the last levels.
    fn has_level_after(&self, distance: u32) -> Result<bool> {
        let open = (distance + 1).saturating_sub(self.space.costs.greatest())..=distance;
        let listed = self.levels.listed().filter(|_| !self.space.costs.are_unit());
        let parts = listed.map_or(self.levels.parts(), |levels| levels.lists());
        let answers = (0..parts).into_par_iter().map(|part| {
            let mut leads_out = Ok(false);
            let mut try_state = |state: State| {
                if matches!(leads_out, Ok(false)) {
                    leads_out = self.has_missing_predecessor(&state);
                }
            };
            match listed {
                Some(levels) => levels.each_in(part, &open, &mut |state, _| try_state(state))?,
                None => self.levels.last_level(part, None, &mut try_state)?,
            }
            leads_out
        });
        answers.find_any(|leads_out| !matches!(leads_out, Ok(false))).unwrap_or(Ok(false))
    }

    fn has_missing_predecessor(&self, state: &State) -> Result<bool> {
        let mut predecessors = Vec::new();
        self.space.each_predecessor(state, None, &mut |before| predecessors.push(before));
        for before in &predecessors {
            if !self.contains(before)? && self.space.admits(before)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
