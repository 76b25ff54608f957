//! A table of which only the states that fit some patterns are counted.
//!
//! If few arrangements of the pieces fit, each is looked up. Otherwise every query scans the table.

use std::ops::RangeInclusive;
use std::sync::Arc;

use itertools::{Either, Itertools};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::goals::{reserve_sample, sampled_levels};
use super::listing::{
    CaseMap, Cases, Known, Listing, PASS_MARGIN, SampledLevel, Solved, Source, Visit, Within,
};
use crate::definition::State;
use crate::graph::Graph;
use crate::index::SearchSpace;
use crate::oracle::{Case, Oracle};
use crate::search::Context;
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::table::{GraphTable, Scan, in_passes};

/// A list of arrangements takes about this many times their memory while it is made.
const LIST_GROWTH: u64 = 8;

pub(super) struct Only<'p> {
    pub(super) table: Arc<GraphTable<'p>>,
    /// The states that are counted, with their distances, if they are few.
    listed: Option<Vec<(State, u32)>>,
    /// The number of counted states at each distance. The last number is not 0.
    pub(super) counts: LevelSizes,
}

/// Refuses patterns that can be seen to fit no state, before any search.
pub(super) fn check_patterns(space: &SearchSpace<'_>, context: &Context) -> Result<()> {
    const TRIES: usize = 1 << 10;
    match space.counted_arrangements(TRIES.min(context.options.tuning.most_fitting)) {
        Some(states) if states.is_empty() => Err(Error::Input(format!(
            "{}: the pattern fits no state: no move brings its pieces there",
            space.graph().title()
        ))),
        _ => Ok(()),
    }
}

impl<'p> Only<'p> {
    pub(super) fn new(table: GraphTable<'p>) -> Result<Self> {
        let fitting = table.spare_memory() / LIST_GROWTH / table.space.state_bytes();
        let tries = table.context.options.tuning.most_fitting.min(fitting as usize);
        let mut listed = None;
        if let Some(states) = table.space.counted_arrangements(tries) {
            let solved = states.into_par_iter().filter_map(|state| {
                Some(table.distance(&state).transpose()?.map(|distance| (state, distance)))
            });
            listed = Some(table.context.install(|| solved.collect())?);
        }
        let mut only = Self { table: Arc::new(table), listed, counts: LevelSizes::new() };
        let tallies = only.fold(0..=u32::MAX, FxHashMap::default, |counts, _, distance| {
            *counts.entry(distance).or_default() += 1;
        })?;
        only.counts = LevelSizes::summed(tallies.into_iter().flatten());
        if only.counts.is_empty() {
            let found =
                if only.table.is_complete() { "can be solved" } else { "the search has found" };
            let name = only.graph().title();
            return Err(Error::Input(format!("{name}: the pattern fits no state that {found}")));
        }
        Ok(only)
    }

    fn is_counted(&self, state: &State) -> bool {
        self.table.space.question().counts(state)
    }

    fn max_distance(&self) -> u32 {
        self.counts.len() - 1
    }
}

impl Scan for Only<'_> {
    fn graph(&self) -> &dyn Graph {
        self.table.space.graph()
    }
    fn fold<T: Send>(
        &self,
        distances: RangeInclusive<u32>,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, State, u32) + Sync,
    ) -> Result<Vec<T>> {
        let Some(listed) = &self.listed else {
            return self.table.fold(distances, empty, |tally, state, distance| {
                if self.is_counted(&state) {
                    add(tally, state, distance);
                }
            });
        };
        let mut tally = empty();
        for (state, distance) in listed.iter().filter(|(_, own)| distances.contains(own)) {
            add(&mut tally, state.clone(), *distance);
        }
        Ok(vec![tally])
    }
}

impl Solved for Only<'_> {
    fn oracle(&self) -> &dyn Oracle {
        &*self.table
    }
}

impl Listing for Only<'_> {
    fn each_hardest(&self, distance: u32, wanted: usize, visit: Visit<'_>) -> Result<()> {
        let at_once = wanted.saturating_mul(PASS_MARGIN).min(self.table.longest_pass());
        for entry in in_passes(self, &self.counts, distance, at_once) {
            if visit(Case::new(entry?.0))?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn own_orbit(&self, state: &State) -> Vec<State> {
        self.table.own_orbit(state).into_iter().filter(|other| self.is_counted(other)).collect()
    }

    fn symmetries(&self) -> Vec<CaseMap<'_>> {
        self.table.symmetries()
    }
}

impl Source for Only<'_> {
    fn stopped_at(&self) -> Option<u32> {
        self.table.stopped_at
    }

    fn sample(&self, distances: Within, count: usize, seed: u64) -> Result<Vec<SampledLevel>> {
        let wanted = distances.up_to(self.max_distance())?;
        let share = distances.share(count, self.counts.rows());
        let _memory = reserve_sample(&self.table, share)?;
        Ok(sampled_levels(self.even_sample(wanted, share, seed)?))
    }

    fn all(&self) -> Result<Cases<'_>> {
        let states = match &self.listed {
            Some(listed) => Either::Left(listed.iter().cloned().map(Ok)),
            None => {
                Either::Right(self.table.states().filter_ok(|(state, _)| self.is_counted(state)))
            }
        };
        let stream = states
            .map_ok(|(state, distance)| Known { case: Case::new(state), distance: Some(distance) });
        Ok(Cases { stream: Box::new(stream), count: self.counts.total() })
    }
}
