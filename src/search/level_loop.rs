//! The level loop, which every engine runs under.
//!
//! There is a level for each total cost, so with costs some may be empty. The search is over once
//! no move can lead from a level that has states to one that is yet to be made.

use super::context::Context;
use super::events::Event;
use super::expand::{Expand, Expanded, Monitor, NextLevel, Resume, SourceLevel};
use crate::definition::{Cost, Costs};
use crate::storage::CheckpointStore;
use crate::support::error::Result;
use crate::support::level_sizes::{LONGEST_LISTED_GAP, LevelSizes};
use crate::support::phrases::grouped;
use crate::support::shortage::Shortage;

/// The greatest distance that a search can reach. Two such distances still add up within 32 bits.
pub(crate) const MAX_DISTANCE: u32 = 2_000_000_000;

/// The result of the level loop.
pub(crate) struct LevelCounts {
    /// The size of each level, up to the last that has states.
    pub(crate) counts: LevelSizes,
    /// The distance of the last level made, or `None` if the search is known to be complete.
    pub(crate) stopped_at: Option<u32>,
    /// Whether the search ended because the next level did not fit in memory.
    pub(crate) out_of_memory: bool,
}

/// The progress of a search: the sizes of the levels that its engine has made.
pub(crate) struct LevelLoop {
    costs: Costs,
    /// The size of each level. `found` is their sum.
    counts: LevelSizes,
    found: u64,
}

impl LevelLoop {
    /// A loop that continues after levels of these sizes.
    pub(crate) fn new(costs: &Costs, counts: LevelSizes) -> Self {
        Self { costs: costs.clone(), found: counts.total(), counts }
    }

    pub(crate) fn next_distance(&self) -> u32 {
        self.counts.len()
    }

    /// The non-empty levels from which a move of this cost leads to a level yet to be made.
    fn open_levels(&self, cost: Cost) -> &[(u32, u64)] {
        self.counts.within(self.next_distance().saturating_sub(cost)..=u32::MAX)
    }

    /// Each pair of a non-empty level and a move cost that leads to a level yet to be made.
    pub(crate) fn open_sources(&self) -> Vec<SourceLevel> {
        let sources = self.costs.positive().iter().flat_map(|&cost| {
            self.open_levels(cost).iter().map(move |&(distance, _)| SourceLevel { distance, cost })
        });
        sources.collect()
    }

    /// The mean size of the levels from which a move can lead to a level yet to be made, and the
    /// factor by which those levels have grown with the last one.
    pub(crate) fn frontier_and_growth(&self) -> (u64, f64) {
        let open = self.open_levels(self.costs.greatest()).len();
        let sizes = || self.counts.filled().iter().rev().map(|&(_, size)| size);
        let states: u64 = sizes().take(open).sum();
        let earlier: u64 = sizes().skip(1).take(open).sum();
        (states.div_ceil(open.max(1) as u64), states as f64 / earlier.max(1) as f64)
    }

    /// The number of states so far, and the factor by which it has grown with each unit of distance
    /// over the last quarter of the levels.
    pub(crate) fn total_and_growth(&self) -> (f64, f64) {
        let radius = self.next_distance().saturating_sub(1);
        let span = radius.div_ceil(4).max(self.costs.greatest()).min(radius);
        let earlier = self.counts.total_within(0..=radius - span).max(1);
        let total = self.found.max(1) as f64;
        (total, (total / earlier as f64).powf(1.0 / f64::from(span.max(1))))
    }

    pub(crate) fn is_over(&self) -> bool {
        !self.counts.is_empty() && self.open_levels(self.costs.greatest()).is_empty()
    }

    /// Passes over the levels that no move leads to, but not past the level at `limit`.
    pub(crate) fn skip_empty_levels(&mut self, limit: u32) {
        let nearest = |&cost: &Cost| Some(self.open_levels(cost).first()?.0 + cost);
        if let Some(distance) = self.costs.positive().iter().filter_map(nearest).min() {
            self.counts.resize(distance.min(limit));
        }
    }

    /// Makes the next level, in as many rounds as it takes.
    pub(crate) fn step(
        &mut self,
        engine: &mut (impl Expand + ?Sized),
        monitor: &dyn Monitor,
    ) -> Result<Expanded> {
        let distance = self.next_distance();
        if distance > MAX_DISTANCE {
            let cause = format!("distances are limited to {}", grouped(MAX_DISTANCE));
            return Err(Shortage::past_limit(cause).into());
        }
        let mut sources = self.positive_cost_sources(distance);
        let mut frontier = sources.iter().map(|source| self.counts.at(source.distance)).sum();
        let mut count = 0;
        while frontier > 0 || (distance == 0 && count == 0) {
            monitor.check_cancelled()?;
            let next =
                NextLevel { distance, sources: &sources, frontier, found: self.found + count };
            let Expanded::States(added) = engine.expand(next, monitor)? else {
                return Ok(Expanded::NoRoom);
            };
            count += added;
            if added == 0 || !self.costs.has_zero() {
                break;
            }
            sources = vec![SourceLevel { distance, cost: 0 }];
            frontier = added;
        }
        self.counts.push_at(distance, count);
        self.found += count;
        Ok(Expanded::States(count))
    }

    /// The non-empty levels from which a positive-cost move leads to the level at `distance`.
    fn positive_cost_sources(&self, distance: u32) -> Vec<SourceLevel> {
        let sources =
            self.costs.positive().iter().filter_map(|&cost| {
                Some(SourceLevel { distance: distance.checked_sub(cost)?, cost })
            });
        sources.filter(|source| self.counts.at(source.distance) > 0).collect()
    }

    /// Makes levels until the search is over, a level does not fit, or the options say stop. After
    /// each non-empty level, calls `after_level` with the sizes so far and their sum.
    fn run<E: Expand + ?Sized>(
        mut self,
        engine: &mut E,
        context: &Context,
        mut after_level: impl FnMut(&mut E, &LevelSizes, u64) -> Result<()>,
    ) -> Result<LevelCounts> {
        let limit = context.options.max_distance.unwrap_or(u32::MAX - 1);
        let mut out_of_memory = false;
        let max_states = context.options.max_states.unwrap_or(u64::MAX);
        while !self.is_over()
            && !out_of_memory
            && self.next_distance() <= limit
            && self.found <= max_states
            && context.options.max_forecast.is_none_or(|most| forecast(&self.counts) <= most)
        {
            let first_unreported = self.counts.filled().last().map_or(0, |&(last, _)| last + 1);
            self.skip_empty_levels(limit);
            let distance = self.next_distance();
            match self.step(engine, context)? {
                Expanded::NoRoom => out_of_memory = true,
                Expanded::States(0) => {}
                Expanded::States(count) => {
                    after_level(engine, &self.counts, self.found)?;
                    if distance - first_unreported <= LONGEST_LISTED_GAP {
                        for distance in first_unreported..distance {
                            context.emit(Event::Level { distance, count: 0 });
                        }
                    }
                    context.emit(Event::Level { distance, count });
                }
            }
        }
        let stopped_at = if self.is_over() { None } else { self.next_distance().checked_sub(1) };
        self.counts.resize(self.counts.filled().last().map_or(0, |&(last, _)| last + 1));
        Ok(LevelCounts { counts: self.counts, stopped_at, out_of_memory })
    }
}

/// The size of the next level, if it grows by the last level's factor, rounded down.
pub(crate) fn forecast(counts: &LevelSizes) -> u64 {
    match *counts.filled() {
        [.., (_, before), (_, last)] => last.saturating_mul(last / before),
        _ => 0,
    }
}

/// Makes all levels that the memory and the options allow.
pub(crate) fn run_levels(
    engine: &mut dyn Expand,
    costs: &Costs,
    context: &Context,
) -> Result<LevelCounts> {
    LevelLoop::new(costs, LevelSizes::new()).run(engine, context, |_, _, _| Ok(()))
}

/// Like [`run_levels`], but resumes from the newest checkpoint in `store`, and saves new ones.
pub(crate) fn run_saved_levels(
    engine: &mut dyn Resume,
    costs: &Costs,
    store: Option<&CheckpointStore>,
    context: &Context,
) -> Result<LevelCounts> {
    let Some(store) = store else { return run_levels(engine, costs, context) };
    let counts = store.resume(|counts, record| engine.restore(store, counts.len() - 1, record))?;
    if !counts.is_empty() {
        context.emit(Event::Note(&format!("resuming after level {}", counts.len() - 1)));
        context.emit(Event::Resumed { counts: counts.list() });
        context.advance(counts.total());
    }
    LevelLoop::new(costs, counts).run(engine, context, |engine, counts, found| {
        if context.processes().all(engine.is_worth_saving(found))
            && store.save_if_due(counts, engine.unsaved_bytes(), || engine.save(store))?
        {
            engine.mark_saved();
            context.emit(Event::Saved { distance: counts.len() - 1 });
        }
        Ok(())
    })
}
