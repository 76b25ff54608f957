//! Carrying out the plan of one search, and checking what it found against what was proven.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::search_plan::{Profile, SearchPlan};
use crate::engine::{Finished, Job, Levels};
use crate::index::SearchSpace;
use crate::search::{Context, Event, LevelCounts};
use crate::storage::Checkpoints;
use crate::support::count::StateCount;
use crate::support::error::Result;
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::counted;
use crate::support::shortage::{Remedy, Shortage};

/// If a better engine would need this many times the memory limit, then the engine that ran out of
/// memory is likelier to finish with less, and the user is not sent to the better one.
const FAR_MORE_MEMORY: u64 = 1_000;

/// The results of a search, with the `SearchSpace` that it ran on.
pub(crate) struct Searched<'p> {
    pub(crate) space: SearchSpace<'p>,
    pub(crate) context: Context,
    pub(crate) profile: Profile,
    /// The sizes of the levels, of which there is at least one.
    pub(crate) counts: LevelCounts,
    pub(crate) levels: Box<dyn Levels + 'p>,
    /// Why memory ended the search, if it did.
    pub(crate) shortage: Option<Shortage>,
    pub(crate) checkpoints: Checkpoints,
}

impl<'p> SearchPlan<'p> {
    pub(crate) fn run(self) -> Result<Searched<'p>> {
        let mut context = if self.is_shared() { self.context } else { self.context.alone() };
        let Self { wanted, space, profile, mut engine, mut planned_budget, .. } = self;
        context.emit(Event::Note(&engine.estimate.to_string()));
        if let Some(limit) = context.tighter_limit() {
            if engine.grows_on_demand {
                context.budget.limit = limit.bytes / 8 * 7;
                planned_budget.limit = context.budget.limit;
            } else if engine.estimate.memory > limit.bytes {
                return Err(Shortage::of_system_limit(engine.estimate.memory, limit).into());
            }
        }
        let job = Job {
            wanted,
            is_total_exact: profile.count.as_ref().is_some_and(StateCount::is_exact),
            space: &space,
            context: &context.with_budget(planned_budget),
            state_bounds: None,
            total: profile.count.as_ref().and_then(|count| count.high.to_u64()),
            moves: profile.moves,
        };
        let remedies = std::mem::take(&mut engine.remedies);
        let Finished { counts, levels, store } = context.install(|| engine.launch(&job))?;

        let LevelCounts { counts: ref sizes, out_of_memory, .. } = counts;
        if sizes.is_empty() {
            assert!(out_of_memory, "the goals are level 0");
            return Err(context.budget.exhausted("at distance 0").into());
        }
        if let Some(count) = &profile.count {
            let found = BigUint::from(sizes.total());
            let is_whole = !out_of_memory && context.options.max_distance.is_none();
            assert!(found <= count.high, "a search finds no more states than were proven");
            assert!(
                !(is_whole && count.is_exact()) || found == count.high,
                "a search finds every state"
            );
        }
        let can_go_to_disk = space.graph().check_can_be_stored().is_ok();
        let shortage =
            out_of_memory.then(|| shortage_after(sizes, remedies, can_go_to_disk, &context));
        let checkpoints = Checkpoints::of(store);
        Ok(Searched { space, context, profile, counts, levels, shortage, checkpoints })
    }
}

/// Builds the shortage for a search that ran out of memory after these levels. `remedies` are the
/// changes that would have let a better engine fit.
fn shortage_after(
    counts: &LevelSizes,
    mut remedies: Vec<Remedy>,
    can_go_to_disk: bool,
    context: &Context,
) -> Shortage {
    let mut shortage =
        context.budget.exhausted(&format!("after {}", counted(counts.len(), "level")));
    let better_engine_needs = remedies.iter().find_map(|remedy| match *remedy {
        Remedy::Memory(bytes) => Some(bytes.unwrap_or(0)),
        _ => None,
    });
    match better_engine_needs {
        Some(bytes) if bytes / FAR_MORE_MEMORY > context.budget.limit => {
            remedies.retain(|remedy| !matches!(remedy, Remedy::Memory(_) | Remedy::WorkDir(_)));
        }
        Some(_) => shortage.remedies.clear(),
        None => {}
    }
    shortage.remedies.extend(remedies);
    let mut shortage = shortage.without_a_partial_result();
    let names_a_folder = shortage.remedies.iter().any(|way| matches!(way, Remedy::WorkDir(_)));
    if can_go_to_disk && context.work_dir().is_none() && !names_a_folder {
        shortage.remedies.push(Remedy::AnyWorkDir);
    }
    shortage.or(Remedy::MaxDistance(counts.len() - 1))
}
