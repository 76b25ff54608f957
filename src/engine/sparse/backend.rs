//! Planning and starting the sparse engine: which jobs it suits, and what resources it needs.

use std::sync::Arc;

use num_bigint::BigUint;

use super::hashed_graph::{Admits, HashedGraph};
use super::interned::InternedEngine;
use super::key_graph::{KeyGraph, OwnKeys};
use super::keyed::{EarlierKeys, KeyedEngine, KeyedSettings, Lookback};
use super::memory::SparseMemory;
use super::reduced_keys::reduced_key_graph;
use crate::engine::backend::{Backend, EnginePlan, Finished};
use crate::engine::job::{Job, RANKS_PER_ENTRY};
use crate::graph::Key;
use crate::group::generators_within;
use crate::index::{Keys, Layout, SearchSpace};
use crate::reduce::{Keep, SymmetryGroup, symmetry_generators};
use crate::search::{Context, Estimate, Event, Method, run_levels};
use crate::storage::CheckpointStore;
use crate::support::error::{Conflict, Error, Result};

/// The largest symmetry group worth using. Past this, comparing images costs more than it saves.
const MAX_SYMMETRIES: usize = 240;
/// The value of [`MAX_SYMMETRIES`] with which checkpoints of format 1 were written.
const SYMMETRIES_OF_FORMAT_1: usize = 240;
/// The bytes beyond its frontier cache that a test gets when it forces the levels onto disk.
#[cfg(test)]
const FORCED_MEMORY: u64 = 1 << 12;

pub(crate) struct Sparse;

impl Backend for Sparse {
    fn method(&self) -> Method {
        Method::Sparse
    }

    fn offer(&self, job: &Job<'_, '_>) -> Result<Option<EnginePlan>> {
        let reason = match (job.count(), job.context.options.max_distance) {
            (None, _) => {
                "the possible states cannot be numbered, so each state that is found is stored"
            }
            (Some(count), Some(distance))
                if job.states_within(distance) * RANKS_PER_ENTRY < count.high =>
            {
                "few states are within the maximum distance"
            }
            _ => return Ok(None),
        };
        Self::plan_all_levels(job, reason).map(Some)
    }

    /// The user gets as many levels as fit, so no number of states is refused.
    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan> {
        plan_for(job, &BigUint::ZERO, Job::reason_for(saved.as_ref()), saved)
    }

    fn layout_of_format_1(&self, job: &Job<'_, '_>, details: &str) -> Option<Layout> {
        let mut symmetries = Vec::new();
        if details != "symmetries: 1" {
            let generators = symmetry_generators(job.rules()?.0, Keep::Goals);
            symmetries = generators_within(&generators, SYMMETRIES_OF_FORMAT_1);
        }
        Some(Layout::Sparse { symmetries })
    }
}

impl Sparse {
    /// Plans a search, or refuses it if its levels provably cannot all fit.
    pub(crate) fn plan_all_levels(job: &Job<'_, '_>, reason: &str) -> Result<EnginePlan> {
        let is_whole = job.context.options.max_distance.is_none();
        let count = job.count().filter(|count| is_whole && !count.obstructed);
        plan_for(job, &count.map(|count| count.low).unwrap_or_default(), reason, None)
    }

    /// Plans to try this engine in this much `memory`, and to start again with the `fallback` if
    /// the states turn out to be too many. The trial leaves the work folder to the fallback.
    pub(in crate::engine) fn on_trial(memory: u64, fallback: EnginePlan) -> EnginePlan {
        let name = fallback.estimate.method;
        let reason = format!(
            "one-way moves may reach few states; if they reach many, the {name} engine takes over"
        );
        let estimate = Estimate { method: Method::Sparse, reason, ..fallback.estimate.clone() };
        EnginePlan::new(estimate, 1, move |job| {
            let mut context = job.context.helper();
            context.options.max_distance = job.context.options.max_distance;
            context.budget.limit = context.budget.limit.min(context.budget.total_with(memory));
            let finished = search(&Job { context: &context, ..*job }, None)?;
            if !finished.counts.out_of_memory {
                return Ok(finished);
            }
            drop(finished);
            let note = format!("the states are many, so the {name} engine starts again");
            context.emit(Event::Note(&note));
            fallback.launch(job)
        })
    }
}

/// The key graph of a search space, with one key for each state and no symmetries.
pub(crate) fn key_graph_of<'p>(space: &SearchSpace<'p>) -> Arc<dyn KeyGraph + 'p> {
    match &space.reduction {
        Some(reduction) => reduced_key_graph(reduction.clone(), SymmetryGroup::default()),
        None => Arc::new(OwnKeys { space: space.clone(), by_orbits: false }),
    }
}

/// Plans a search that must hold at least `least_keys`.
fn plan_for(
    job: &Job<'_, '_>,
    least_keys: &BigUint,
    reason: &str,
    saved: Option<Layout>,
) -> Result<EnginePlan> {
    let Context { budget, options, .. } = job.context;
    let memory = SparseMemory::of(job.space);
    let on_disk = memory.needs_disk(least_keys, budget).map_err(|lack| job.too_large(lack))?;
    let states = job.count();
    let bounds = [
        states.as_ref().map(|count| count.high.clone()),
        options.max_distance.map(|distance| job.states_within(distance)),
    ];
    let most_keys = bounds.into_iter().flatten().min().unwrap_or_else(|| u64::MAX.into());
    let estimate = Estimate {
        states,
        disk: budget.disk.min(memory.disk(&most_keys)).unwrap_or(0),
        on_disk,
        ..Estimate::new(Method::Sparse, reason, memory.total(&most_keys, budget).min(budget.limit))
    };
    let mut plan = EnginePlan::new(estimate, 1, |job| search(job, saved));
    plan.grows_on_demand = true;
    Ok(plan)
}

/// Runs the search. `saved` is the layout of the checkpoint to resume, if there is one.
fn search<'p>(job: &Job<'_, 'p>, saved: Option<Layout>) -> Result<Finished<'p>> {
    let space = job.space;
    if space.reduction.is_some() {
        return search_reduction(job, saved);
    }
    let by_orbits = match saved {
        Some(Layout::Packed { by_orbits }) => by_orbits,
        _ => job.context.options.symmetry && space.has_own_symmetries(),
    };
    let keys = OwnKeys { space: space.clone(), by_orbits };
    if space.graph().interner().is_some() && space.listed_moves.is_none() {
        let mut engine = InternedEngine::new(keys, job);
        let counts = job.announced(|| run_levels(&mut engine, &space.costs, job.context))?;
        return Ok(Finished { counts, levels: Box::new(engine), store: None });
    }
    let store = job.open_store(&Layout::Packed { by_orbits }, String::new(), &|state| {
        Some(keys.key(state)?.to_vec())
    })?;
    let earlier_keys = EarlierKeys { words: keys.words(), key: &|key| Key::from_slice(key) };
    search_keys(job, Arc::new(keys), earlier_keys, store)
}

fn search_reduction<'p>(job: &Job<'_, 'p>, saved: Option<Layout>) -> Result<Finished<'p>> {
    let reduction = job.reduction();
    let symmetries = match saved {
        Some(Layout::Sparse { symmetries }) => symmetries,
        _ => job.symmetries(MAX_SYMMETRIES),
    };
    let Some(group) = SymmetryGroup::generated_by(&symmetries, reduction, u16::MAX.into()) else {
        let folder = job.context.work_dir().expect("symmetries that were found make a group");
        return Err(Error::WorkDir { folder: folder.clone(), conflict: Conflict::Newer });
    };
    // Index checks use the keys of formats 1 and 2, so that they serve every format.
    let earlier = Keys::of(reduction);
    let version_1_method = format!("sparse, symmetries: {}", group.order());
    let store = job.open_store(&Layout::Sparse { symmetries }, version_1_method, &|state| {
        Some(earlier.key(&group.canonical(&reduction.reduce(&state.0)?).0).to_vec())
    })?;
    let graph = reduced_key_graph(reduction.clone(), group);
    let key = |old: &[u64]| {
        graph.key(&reduction.restore(&earlier.state(old))).expect("a reduced state has a key")
    };
    search_keys(job, graph.clone(), EarlierKeys { words: earlier.words(), key: &key }, store)
}

fn search_keys<'p>(
    job: &Job<'_, 'p>,
    graph: Arc<dyn KeyGraph + 'p>,
    earlier_keys: EarlierKeys<'_>,
    store: Option<Arc<CheckpointStore>>,
) -> Result<Finished<'p>> {
    let Job { space, context, .. } = *job;
    // An orbit is admitted whole or not at all.
    let admits = |key: &[u64]| space.admits(&graph.state(key));
    let goals = space.goals().iter().flat_map(|goal| graph.key(goal).expect("a goal has a key"));
    let memory = context.budget.spare_beside(graph.bytes());
    #[cfg(test)]
    let memory = context.forced_frontier_cache().map_or(memory, |bytes| FORCED_MEMORY + bytes);
    let settings = KeyedSettings {
        graph: HashedGraph {
            keys: graph.clone(),
            admits: space.is_confined().then_some(&admits as Admits<'_>),
            moves: (job.moves / space.costs.all().len()).max(1),
        },
        goals: goals.collect(),
        costs: space.costs.clone(),
        lookback: Lookback::of(space),
        memory,
        small_frontier_limit: context.options.tuning.small_frontier_limit,
        earlier_keys: Some(earlier_keys),
    };
    let mut engine = KeyedEngine::new(settings, store.clone());
    let counts = job.run_levels(&mut engine, store.as_deref())?;
    Ok(Finished { counts, levels: Box::new(engine.into_table(graph.clone())?), store })
}
