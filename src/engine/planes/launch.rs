//! Running an engine that keeps bit planes, from its goals to its finished levels.

use std::sync::Arc;

use super::expand::{OnPlanes, PlaneEngine};
use super::last_levels::{ListedTail, LoneLevel};
use super::levels::RankedLevels;
use super::step::LevelStep;
use crate::engine::backend::Finished;
use crate::engine::job::{Job, Wanted};
use crate::engine::levels::Levels;
use crate::graph::Ranking;
use crate::index::{Encoding, Layout, StateIndex};
use crate::reduce::ReducedState;
use crate::search::LevelCounts;
use crate::storage::{
    CheckpointStore, Geometry, LastLevels, LevelPlanes, Placement, PlaneShape, Sides,
};
use crate::support::error::Result;

/// The level after a small frontier is held as a list. That list grows with each move that is
/// played, so a frontier is small only up to this many moves.
const MOST_MOVES_OF_A_SMALL_FRONTIER: u64 = 1 << 18;

/// Planes of at least this many words are mapped in advance, unless the search is to stop early.
const WORDS_WORTH_TOUCHING: usize = 1 << 23;

/// What a search in bit planes starts from.
pub(crate) struct PlaneStart {
    pub(crate) layout: Layout,
    pub(crate) geometry: Geometry,
    /// The blocks of each plane, if the planes have different blocks.
    pub(crate) sides: Option<Sides>,
    pub(crate) placement: Placement,
    /// The ranks of the goals.
    pub(crate) goals: Vec<u64>,
    /// The ranks that may not be entered.
    pub(crate) forbidden: Vec<u64>,
    /// How many symmetric blocks each stored block stands for. Empty if that is always 1.
    pub(crate) weights: Vec<u8>,
    pub(crate) store: Option<Arc<CheckpointStore>>,
}

/// A finished search in bit planes, before its index is attached.
pub(crate) struct Searched {
    pub(crate) counts: LevelCounts,
    pub(crate) kept: Kept,
    pub(crate) layout: Layout,
    pub(crate) store: Option<Arc<CheckpointStore>>,
}

/// What a finished search keeps of its levels.
pub(crate) enum Kept {
    Planes(Box<LevelPlanes>),
    Lists(LastLevels),
}

impl PlaneStart {
    /// Opens the work folder and ranks the goals, for an index of the job's reduced states.
    /// `version_1_method` is the line by which a checkpoint of format 1 names the layout.
    pub(crate) fn of_rules(
        job: &Job<'_, '_>,
        index: &dyn Ranking<ReducedState>,
        layout: Layout,
        version_1_method: String,
        (geometry, placement): (Geometry, Placement),
    ) -> Result<Self> {
        let reduction = job.reduction();
        let store = job.open_store(&layout, version_1_method, &|state| {
            Some(vec![index.rank(&reduction.reduce(&state.0)?)?])
        })?;
        let rules = &reduction.rules;
        let goals =
            rules.goals.iter().map(|goal| index.rank(goal).expect("an index has the goals"));
        // A forbidden state that has no rank could not be reached anyway.
        let forbidden = rules.forbidden.iter().filter_map(|state| index.rank(state));
        Ok(Self {
            layout,
            geometry,
            sides: None,
            placement,
            goals: goals.collect(),
            forbidden: forbidden.collect(),
            weights: Vec::new(),
            store,
        })
    }

    /// Makes all levels with an engine whose moves all cost 1.
    pub(crate) fn run(self, job: &Job<'_, '_>, engine: impl PlaneEngine) -> Result<Searched> {
        let (layout, store) = (self.layout.clone(), self.store.clone());
        let mut engine = self.with_planes(job, engine)?;
        let counts = job.run_levels(&mut engine, store.as_deref())?;
        let kept = if layout.encoding() != Encoding::Distances && job.wanted == Wanted::Counts {
            let mut lists = std::mem::take(&mut engine.step.last_levels);
            drop(engine);
            lists.send_to_root(job.context.processes());
            Kept::Lists(lists)
        } else {
            let mut planes = engine.into_planes();
            planes.finish_search(store.as_ref())?;
            Kept::Planes(Box::new(planes))
        };
        Ok(Searched { counts, kept, layout, store })
    }

    /// Allocates the planes for an engine.
    pub(crate) fn with_planes<E: PlaneEngine>(
        self,
        job: &Job<'_, '_>,
        engine: E,
    ) -> Result<OnPlanes<E>> {
        let Self { layout, geometry, sides, placement, goals, forbidden, weights, store } = self;
        let processes = job.context.processes();
        let max_distance = job.context.options.max_distance;
        let shape = PlaneShape {
            geometry,
            sides: sides.unwrap_or([0..geometry.blocks, 0..geometry.blocks]),
            encoding: layout.encoding(),
            whole_distances: job.needs_whole_distances(),
        };
        let mut planes = LevelPlanes::new(shape, placement, processes.clone(), store)?;
        if job.is_total_exact && max_distance.is_none() && geometry.words() >= WORDS_WORTH_TOUCHING
        {
            planes.touch_all();
        }
        let mut step = LevelStep::new(planes, forbidden, weights);
        // The root gets all lists in the end, and needs half of their memory to solve instances. Longer
        // lists than a sixth of a plane would slow the search down.
        let listed = (placement.lists / 2).min(8 * geometry.words() as u64 / 6);
        step.last_levels = LastLevels::within(listed / processes.count() as u64);
        let has_lone_level =
            job.wanted == Wanted::LastLevel && layout.encoding() != Encoding::Distances;
        step.lone_level = max_distance.filter(|_| has_lone_level);
        let most = MOST_MOVES_OF_A_SMALL_FRONTIER / job.moves.max(1) as u64;
        let own_limit = engine.small_frontier_limit().min(most);
        Ok(OnPlanes {
            small_frontier_limit: job
                .context
                .options
                .tuning
                .small_frontier_limit
                .unwrap_or(own_limit),
            unmarked: None,
            engine,
            step,
            most_states: job.total.unwrap_or(u64::MAX),
            goals,
            memory_limit: job.context.budget.limit,
        })
    }
}

impl Searched {
    pub(crate) fn with_index<'p>(self, index: Box<dyn StateIndex + 'p>) -> Finished<'p> {
        let Self { counts, kept, layout, store } = self;
        let last_distance = counts.counts.len().saturating_sub(1);
        let levels: Box<dyn Levels> = match kept {
            Kept::Planes(planes) if planes.encoding() == Encoding::Distances => {
                Box::new(RankedLevels { planes: *planes, index, layout })
            }
            Kept::Planes(planes) => Box::new(LoneLevel { planes: *planes, index, last_distance }),
            Kept::Lists(lists) => Box::new(ListedTail { lists, index, last_distance }),
        };
        Finished { counts, levels, store }
    }
}
