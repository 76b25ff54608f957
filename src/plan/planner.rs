//! Choosing an engine for a search, or refusing the search, before any work is done.
//!
//! A checkpoint is resumed by the engine that began it, and an engine that the user names is used.
//! Otherwise the planner takes the first offer that one of the [`BACKENDS`] makes. If that engine
//! does not fit, the sparse engine gets a try, as long as the states might turn out to be few.

use crate::engine::{
    BACKENDS, EnginePlan, Job, Sparse, SparseMemory, Wanted, backend_named, least_planes,
};
use crate::index::{Encoding, Layout};
use crate::reduce::HOPELESS_BITS;
use crate::search::{Context, Engine};
use crate::storage::StoredIndex;
use crate::support::error::{Conflict, Error, Result};
use crate::support::memory::MIB;
use crate::support::shortage::{Remedy, Resource, Shortage};

/// Plans a job on the engine that the user has named, or else on the fastest that fits.
pub(super) fn choose_engine(job: &Job<'_, '_>) -> Result<EnginePlan> {
    let plan = match backend_named(&job.context.options.engine.to_string()) {
        Some(backend) => backend.plan(job, None),
        None => fastest(job),
    };
    plan.map_err(|error| with_ways_to_ask_for_less(error, job))
}

/// Plans a job on the engine of a layout that an earlier search has chosen.
pub(super) fn plan_with_layout(job: &Job<'_, '_>, layout: Layout) -> Result<EnginePlan> {
    let backend = backend_named(layout.method()).expect("a search's layout has an engine");
    backend.plan(job, Some(layout)).map_err(|error| with_ways_to_ask_for_less(error, job))
}

/// Plans to resume the search in the work folder. Returns `None` if the folder has no search that
/// can be resumed. Opening the folder later reports any mismatch.
pub(super) fn resume(job: &Job<'_, '_>) -> Result<Option<EnginePlan>> {
    let Some(layout) = saved_layout(job)? else { return Ok(None) };
    let asked = job.context.options.engine;
    let is_wanted = asked == Engine::Auto || asked.to_string() == layout.method();
    if !is_wanted || backend_named(layout.method()).is_none() {
        return Ok(None);
    }
    if let Some(folder) = job.context.work_dir()
        && job.wanted == Wanted::Table
        && layout.encoding() != Encoding::Distances
    {
        return Err(Error::WorkDir { folder: folder.clone(), conflict: Conflict::NoDistances });
    }
    let plan = plan_with_layout(job, layout)?;
    // Do not resume on an engine that the search might outgrow, if another engine now fits.
    let may_outgrow = plan.grows_on_demand && plan.estimate.memory == job.context.budget.limit;
    if asked == Engine::Auto
        && may_outgrow
        && fastest(job).is_ok_and(|faster| faster.estimate.method != plan.estimate.method)
    {
        return Ok(None);
    }
    Ok(Some(plan))
}

/// The layout of the search that the work folder holds for this job's puzzle, if there is one.
fn saved_layout(job: &Job<'_, '_>) -> Result<Option<Layout>> {
    if job.context.work_dir().is_none() {
        return Ok(None);
    }
    Ok(job.context.saved_job(&job.space.fingerprint()?).and_then(|saved| match saved.index {
        StoredIndex::Described { layout, .. } => Some(layout),
        StoredIndex::Version1 { method } => {
            let (name, details) = method.split_once(", ")?;
            backend_named(name)?.layout_of_format_1(job, details)
        }
    }))
}

fn fastest(job: &Job<'_, '_>) -> Result<EnginePlan> {
    let Context { budget, options, .. } = job.context;
    // If the states are far beyond any disk, asking the engines would only waste time.
    if let Some(count) = job.count()
        && count.low.bits() > HOPELESS_BITS
        && options.max_distance.is_none()
    {
        let shortage = Shortage::of_memory(&job.states_need(), least_planes(&count), budget.limit);
        return Err(shortage.beyond_any_machine().into());
    }
    let mut first_objection = None;
    for backend in BACKENDS {
        match backend.offer(job) {
            Ok(Some(plan)) => return Ok(plan),
            Ok(None) => {}
            Err(Error::Unsuited { cause, .. }) => first_objection = first_objection.or(Some(cause)),
            Err(Error::Shortage(shortage)) => return sparse_instead(job, *shortage),
            Err(error) => return Err(error),
        }
    }
    Sparse::plan_all_levels(job, first_objection.unwrap_or("the states are kept in hash tables"))
}

/// Plans the sparse engine for a job whose first choice ran into this shortage.
fn sparse_instead(job: &Job<'_, '_>, shortage: Shortage) -> Result<EnginePlan> {
    let reason = match job.context.work_dir() {
        Some(_) => "there is no room for all possible states",
        None => "there is no room for all possible states, so the search stops at the memory limit",
    };
    match Sparse::plan_all_levels(job, reason) {
        // A search that needs the disk runs far better on bit planes, so accept only one in memory.
        Ok(mut plan) if !plan.estimate.on_disk => {
            plan.remedies = advised(shortage, job).remedies;
            Ok(plan)
        }
        _ => Err(shortage.into()),
    }
}

fn with_ways_to_ask_for_less(error: Error, job: &Job<'_, '_>) -> Error {
    match error {
        Error::Shortage(shortage) => advised(*shortage, job).into(),
        other => other,
    }
}

/// Adds the number of states to a shortage, and the smaller questions that could be answered.
fn advised(mut shortage: Shortage, job: &Job<'_, '_>) -> Shortage {
    let Context { budget, options, .. } = job.context;
    shortage.states = job.count();
    // If the program alone fills the memory limit, no smaller question would fit either.
    if shortage.resource == Resource::Memory && budget.available() < MIB {
        return shortage;
    }
    if matches!(options.engine, Engine::Auto | Engine::Sparse) {
        let memory = SparseMemory::of(job.space);
        let fits =
            |&distance: &u32| memory.total(&job.states_within(distance), budget) <= budget.limit;
        shortage.remedies.extend((1..Job::DEEP).take_while(fits).last().map(Remedy::MaxDistance));
    }
    shortage.remedies.extend(job.rules().map(|_| Remedy::FewerMoves));
    shortage
}
