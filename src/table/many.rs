//! The distances of many states at once.
//!
//! Most tables keep only each distance mod 3, so one look-up follows a whole solution. For enough
//! states it is quicker to search again, and to keep whole distances. The states may come in one call
//! or in many, as they do from a training loop.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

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

/// A caller who has asked before is expected to ask for this many times as much again.
const EXPECTED_REPEATS: u64 = 16;

/// Gives a state by its number, or `None` for one that is known not to be in the table.
type StateAt<'a> = &'a (dyn Fn(usize) -> Result<Option<State>> + Sync);

/// Looks up this many states on all threads.
pub(crate) type BatchLookUp<'p> =
    Box<dyn Fn(usize, StateAt<'_>) -> Result<Vec<Option<u32>>> + Send + Sync + 'p>;

/// A second table with whole distances, which is made for a caller who looks up many states.
#[derive(Default)]
struct WholeDistances<'p> {
    /// The steps of all solutions that the look-ups have followed.
    steps_so_far: AtomicU64,
    /// The second table, or `None` if it did not fit.
    table: OnceLock<Option<GraphTable<'p>>>,
}

impl<'p> GraphTable<'p> {
    /// Returns a function for looking up batches of states, which keeps any table that it makes.
    pub(crate) fn batch_look_up(self: Arc<Self>) -> BatchLookUp<'p> {
        let whole = WholeDistances::default();
        Box::new(move |count, state_at| self.distances(&whole, count, state_at))
    }

    fn distances(
        &self,
        whole: &WholeDistances<'p>,
        count: usize,
        state_at: StateAt<'_>,
    ) -> Result<Vec<Option<u32>>> {
        self.context.install(|| {
            let table = self.with_whole_distances_for(whole, count)?.unwrap_or(self);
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

    /// Returns a table with whole distances, once the `look_ups` so far justify the time of a second
    /// search, and if that search fits.
    fn with_whole_distances_for<'a>(
        &self,
        WholeDistances { steps_so_far, table }: &'a WholeDistances<'p>,
        look_ups: usize,
    ) -> Result<Option<&'a Self>> {
        if let Some(searched) = table.get() {
            return Ok(searched.as_ref());
        }
        let states = self.counts.total();
        let own_steps = (look_ups as u64).saturating_mul(self.max_distance().into());
        let steps = own_steps + EXPECTED_REPEATS * steps_so_far.fetch_add(own_steps, Relaxed);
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
        let searched = match searched {
            Ok(None) => return Ok(None),
            Err(Error::Shortage(_)) => None,
            searched => searched?,
        };
        Ok(table.get_or_init(|| searched).as_ref())
    }
}
