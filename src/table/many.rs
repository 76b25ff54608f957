//! The distances of many states at once.
//!
//! Most tables keep only each distance mod 3, so one look-up follows a whole solution. For enough
//! states it is quicker to search again, and to keep whole distances while they are looked up.

use rayon::prelude::*;

use super::look_up::GraphTable;
use crate::definition::State;
use crate::plan::SearchPlan;
use crate::search::Monitor;
use crate::support::error::{Error, Result};

/// How many states one task looks up.
const TASK: usize = 1 << 10;
/// Following solutions for fewer steps than this takes less time than planning a search.
const FEW_STEPS: u64 = 1 << 14;
/// The slowest and the fastest engine find about this many states in the time of one solution step.
const FEWEST_STATES_A_STEP: u64 = 2;
const MOST_STATES_A_STEP: u64 = 200;

impl GraphTable<'_> {
    /// Looks up `count` states on all threads. `state_at` gives each by its number, or `None` for
    /// one that is known not to be in the table.
    pub(crate) fn distances(
        &self,
        count: usize,
        state_at: &(dyn Fn(usize) -> Result<Option<State>> + Sync),
    ) -> Result<Vec<Option<u32>>> {
        self.context.install(|| {
            let whole = self.with_whole_distances_for(count)?;
            let table = whole.as_ref().unwrap_or(self);
            let mut distances = vec![None; count];
            let tasks = distances.par_chunks_mut(TASK).enumerate().map(|(task, own)| {
                for (row, distance) in (task * TASK..).zip(own) {
                    self.context.check_cancelled()?;
                    *distance = state_at(row)?.map_or(Ok(None), |state| table.distance(&state))?;
                }
                self.context.advance(TASK.min(count - task * TASK) as u64);
                Ok(())
            });
            let failure = self
                .context
                .even_task("states", count as u64, || tasks.find_map_first(Result::err));
            failure.map_or(Ok(distances), Err)
        })
    }

    /// Searches again to get whole distances, if `look_ups` justify the time and the search fits.
    fn with_whole_distances_for(&self, look_ups: usize) -> Result<Option<Self>> {
        let states: u64 = self.counts.iter().sum();
        let steps = (look_ups as u64).saturating_mul(self.max_distance().into());
        if self.has_whole_distances()
            || !self.is_complete()
            || steps < FEW_STEPS.max(states / MOST_STATES_A_STEP)
        {
            return Ok(None);
        }
        let mut context = self.context.helper().silent();
        context.options.whole_distances = true;
        let searched = SearchPlan::of(self.space.puzzle.clone(), context).and_then(|plan| {
            let pays = steps >= states / plan.engine.speed.max(FEWEST_STATES_A_STEP);
            pays.then(|| Self::whole(plan)).transpose()
        });
        match searched {
            Err(Error::Shortage(_)) => Ok(None),
            other => other,
        }
    }
}
