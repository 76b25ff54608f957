//! The distances of many states at once.
//!
//! Most tables keep only each distance's remainder by 3, so one look-up follows a whole solution.
//! For enough states it is quicker to search again, and keep whole distances for that while.

use rayon::prelude::*;

use super::look_up::Table;
use crate::engine::Monitor;
use crate::puzzle::Puzzle;
use crate::search::{Method, SearchPlan};
use crate::support::error::{Error, Result};

/// How many states one task looks up.
const TASK: usize = 1 << 10;
/// Fewer steps of solutions than this take less time than planning a search.
const FEW_STEPS: u64 = 1 << 14;
/// About how many states a search finds in the time of one such step: on an engine that moves whole
/// words of them, and on any other.
const STATES_A_STEP_IN_WORDS: u64 = 200;
const STATES_A_STEP: u64 = 2;

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// The [`distance`](Self::distance) of each of `count` states, on all threads. It is far quicker
    /// than asking for each. It may fill the search's memory limit while it runs, and so may each
    /// call that runs beside it.
    ///
    /// ```
    /// use antipodes::{Definition, Search};
    ///
    /// let pancakes = Definition::open("pancake:3")?;
    /// let stacks = ["1 2 3", "1 3 2"];
    /// let table = Search::new().run(&pancakes)?;
    /// assert_eq!(table.distances(2, |row| pancakes.parse(stacks[row]))?, [Some(0), Some(3)]);
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Among others, the first error of `state_at`.
    pub fn distances(
        &self,
        count: usize,
        state_at: impl Fn(usize) -> Result<P::State> + Sync,
    ) -> Result<Vec<Option<u32>>> {
        self.context.install(|| {
            let whole = self.with_whole_distances_for(count)?;
            let table = whole.as_ref().unwrap_or(self);
            let mut distances = vec![None; count];
            let tasks = distances.par_chunks_mut(TASK).enumerate().map(|(task, own)| {
                for (row, distance) in (task * TASK..).zip(own) {
                    self.context.check_cancelled()?;
                    *distance = table.distance(&state_at(row)?)?;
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

    /// The same table with whole distances, if so many look-ups pay for it and it fits the memory.
    fn with_whole_distances_for(&self, look_ups: usize) -> Result<Option<Self>> {
        let states: u64 = self.counts.iter().sum();
        let steps = (look_ups as u64).saturating_mul(self.max_distance().into());
        if self.has_whole_distances()
            || !self.is_complete()
            || steps < FEW_STEPS.max(states / STATES_A_STEP_IN_WORDS)
        {
            return Ok(None);
        }
        let mut context = self.context.helper().silent();
        context.options.whole_distances = true;
        context.hold(self.bytes());
        let searched = SearchPlan::of(self.space.puzzle.clone(), context).and_then(|plan| {
            let moves_words = matches!(plan.estimate.method, Method::Blocks | Method::Dials);
            let pays = moves_words || steps >= states / STATES_A_STEP;
            pays.then(|| Self::whole(plan)).transpose()
        });
        match searched {
            Err(Error::Shortage(_)) => Ok(None),
            other => other,
        }
    }
}
