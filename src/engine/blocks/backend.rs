//! Decides when the block engine suits a job, plans its memory, and starts its search.

use num_bigint::BigUint;
use num_integer::Integer;
use xxhash_rust::xxh3::xxh3_64;

use super::expand::BlockEngine;
use super::index::{CosetIndex, MAX_SYMMETRIES, SymmetricChoice, VECTOR_LANE};
use super::memory::{BlockMemory, building_memory};
use crate::engine::backend::{Backend, EnginePlan, Finished, StoredRanks};
use crate::engine::job::Job;
use crate::engine::planes::{PlaneStart, least_planes};
use crate::group::generators_within;
use crate::index::{CosetLayout, Layout, SearchSpace, StateIndex, index_of_states};
use crate::reduce::{HOPELESS_BITS, Keep, symmetry_generators};
use crate::search::{Event, Method, Monitor, Options};
use crate::support::budget::Budget;
use crate::support::count::saturated;
use crate::support::error::Result;
use crate::support::phrases::{bytes, grouped};
use crate::support::shortage::{Remedy, Shortage};

const NAME: &str = "block";
const SPEED: u64 = 200;
/// Small cosets take about as long to list as their states take to search. They are still worth it
/// if there are at most `FEW_COSETS`, or if each has `WORTHWHILE_COSET` states and all levels are
/// wanted.
const FEW_COSETS: u32 = 1 << 18;
const WORTHWHILE_COSET: usize = 16;
/// Listing more cosets than this takes seconds, so the user gets a note first.
const MANY_COSETS: u64 = 1 << 20;
/// The limit on a coset's states that checkpoints of format 1 assume.
const COSET_OF_FORMAT_1: usize = 1 << 16;

/// The block engine. Its speed depends so much on the puzzle's cosets that it makes three offers.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Blocks {
    /// The offer for large cosets, which vector instructions can shuffle.
    WithVectorLanes,
    /// The offer for large cosets that must be shuffled through byte tables.
    WithNarrowLanes,
    /// The offer for cosets that are small, or whose blocks are mostly padding.
    Small,
}

impl Backend for Blocks {
    fn method(&self) -> Method {
        Method::Blocks
    }

    fn offer(&self, job: &Job<'_, '_>) -> Result<Option<EnginePlan>> {
        let Some((_, state_bounds)) = job.rules() else { return Ok(None) };
        let plain = match plain_layout(job) {
            Ok(plain) => plain,
            // Another engine's objection would hide why a puzzle of distinct pieces has no cosets.
            Err(error) if !state_bounds.relabellings().is_known() => return Err(error),
            Err(_) => return Ok(None),
        };
        if *self != Self::Small && plain.has_vector_lanes() != (*self == Self::WithVectorLanes) {
            return Ok(None);
        }
        let layout = with_symmetries(job, &plain).unwrap_or(plain);
        let states = layout.states();
        let pays = if *self == Self::Small {
            state_bounds.count.high <= BigUint::from(states) * FEW_COSETS
                || states >= WORTHWHILE_COSET && job.context.options.max_distance.is_none()
        } else {
            states >= VECTOR_LANE && layout.bits() <= 2 * states
        };
        pays.then(|| plan_with(job, layout)).transpose()
    }

    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan> {
        let (reduction, _) = job.rules_for(NAME)?;
        let layout = match saved {
            Some(Layout::Blocks { layout }) if layout.fits(reduction) => layout,
            _ => {
                let plain = plain_layout(job)?;
                with_symmetries(job, &plain).unwrap_or(plain)
            }
        };
        plan_with(job, layout)
    }

    fn reopen<'p>(
        &self,
        space: &SearchSpace<'p>,
        stored: &StoredRanks<'_>,
        budget: &Budget,
    ) -> Result<Option<Box<dyn StateIndex + 'p>>> {
        let (Layout::Blocks { layout }, Some(reduction)) = (stored.layout, &space.reduction) else {
            return Ok(None);
        };
        if !layout.fits(reduction) {
            return Ok(None);
        }
        let blocks = stored.records / (layout.bits() as u64 / 64);
        let _building = budget.reserve(
            building_memory(&reduction.rules, layout, blocks),
            &format!("the index of {} needs", stored.path.display()),
        )?;
        let fits_the_file = |blocks: usize| blocks as u64 <= stored.records;
        let index = CosetIndex::new(reduction, layout, stored.processes, fits_the_file);
        Ok(index.map(|index| index_of_states(reduction, index)))
    }

    fn layout_of_format_1(&self, job: &Job<'_, '_>, _: &str) -> Option<Layout> {
        let (reduction, state_bounds) = job.rules()?;
        let layout = CosetLayout::choose(state_bounds.relabellings(), reduction, COSET_OF_FORMAT_1);
        Some(Layout::Blocks { layout })
    }
}

/// Chooses the cosets, without regard to symmetries between them.
fn plain_layout(job: &Job<'_, '_>) -> Result<CosetLayout> {
    let (reduction, state_bounds) = job.rules_for(NAME)?;
    let group = state_bounds.relabellings();
    let cause = if !job.space.costs.are_unit() {
        "its moves have costs"
    } else if !group.is_known() {
        "its group is too large to work out"
    } else if group.chain().is_empty() {
        "a block is made of the relabellings of distinct pieces, and its moves make none"
    } else {
        return Ok(CosetLayout::choose(group, reduction, job.context.options.tuning.block_states));
    };
    Err(job.unsuited(NAME, cause))
}

/// Returns a layout with symmetries between its cosets, if one is quicker than the `plain` layout.
fn with_symmetries(job: &Job<'_, '_>, plain: &CosetLayout) -> Option<CosetLayout> {
    let (reduction, state_bounds) = job.rules()?;
    let Options { symmetry, tuning, .. } = &job.context.options;
    let work = saturated(&(&state_bounds.count.high * reduction.rules.actions.len()));
    let relabellings = state_bounds.relabellings();
    if !symmetry
        || !plain.has_vector_lanes()
        || work < tuning.block_symmetry_from
        || relabellings.order().bits() > HOPELESS_BITS
    {
        return None;
    }
    let generators =
        generators_within(&symmetry_generators(reduction, Keep::Goals), MAX_SYMMETRIES);
    let choice = SymmetricChoice {
        relabellings,
        reduction,
        largest: tuning.block_states,
        work,
        least_work: tuning.block_symmetry_from,
    };
    let best = choice.best(&generators);
    best.filter(|layout| tuning.block_symmetry_from == 0 || choice.pays(layout, plain))
}

fn plan_with(job: &Job<'_, '_>, layout: CosetLayout) -> Result<EnginePlan> {
    let (reduction, state_bounds) = job.rules_for(NAME)?;
    let coset = layout.states();
    let share = layout.stored_share(reduction);
    let blocks = |states: &BigUint| {
        stored_cosets(saturated(&Integer::div_ceil(states, &coset.into())), share)
    };
    let most = CosetIndex::max_blocks(&reduction.rules);
    if blocks(&state_bounds.count.low) > most {
        let cause = format!(
            "{} {} for their distances, and more than the limit of {} blocks",
            job.states_need(),
            bytes(least_planes(&state_bounds.count)),
            grouped(most)
        );
        return Err(Shortage::past_limit(cause).into());
    }
    // If the state count is only bounded, the index is built until it is complete or too large.
    let memory = BlockMemory::new(job, &layout);
    let place = |states| memory.of(blocks(states)).place(job.context);
    let fit = place(&state_bounds.count.high).or_else(|_| place(&state_bounds.count.low));
    let fit = fit.map_err(|lack| job.too_large(lack))?;
    let mut reason =
        format!("relabellings of its distinct pieces make blocks of {} states", grouped(coset));
    if let order @ 2.. = layout.symmetry_order() {
        reason += &format!(", with {order} symmetries between them");
    }
    let shared_layout = Some(Layout::Blocks { layout: layout.clone() });
    let estimate = fit.estimate(job, Method::Blocks, &reason);
    let mut plan = EnginePlan::new(estimate, SPEED, |job| search(job, layout));
    plan.shared_layout = shared_layout;
    Ok(plan)
}

/// Estimates how many of `all` cosets are stored, given the stored `share` of a sample. The sample
/// misses the cosets that some symmetry fixes, which number about the square root of `all`.
fn stored_cosets(all: u64, share: f64) -> u64 {
    if share == 1.0 {
        return all;
    }
    let typical = (all as f64 * share) as u64;
    let sampling_error = typical / 64;
    (typical + sampling_error + 2 * all.isqrt()).min(all)
}

fn search<'p>(job: &Job<'_, 'p>, layout: CosetLayout) -> Result<Finished<'p>> {
    let (reduction, context) = (job.reduction(), job.context);
    let memory = BlockMemory::new(job, &layout);
    let index = build_index(job, &layout, &memory)?;
    let engine = BlockEngine::new(&index, &reduction.rules, context.options.kernel)?;
    for kernel in engine.faulty_kernels() {
        let note =
            format!("the {kernel:?} kernel fails its test on this processor, and is not used");
        context.emit(Event::Note(&note));
    }
    let placement = memory.place(&index, context).map_err(|needed| {
        let job_needs =
            format!("with its index, the search of {} needs", job.space.graph().title());
        Shortage::of_memory(&job_needs, needed, context.budget.limit)
    })?;
    let json = serde_json::to_vec(&layout).expect("a layout is plain data");
    let version_1_method = format!("blocks, layout: {:016x}", xxh3_64(&json));
    let shape = (engine.geometry(), placement);
    let start =
        PlaneStart::of_rules(job, &index, Layout::Blocks { layout }, version_1_method, shape)?;
    let searched = PlaneStart { weights: index.orbit_sizes(), ..start }.run(job, engine)?;
    Ok(searched.with_index(index_of_states(reduction, index)))
}

/// Builds the index, or fails once it outgrows the budget. The index always fits if the plan knew
/// the number of states.
fn build_index(
    job: &Job<'_, '_>,
    layout: &CosetLayout,
    memory: &BlockMemory,
) -> Result<CosetIndex> {
    let context = job.context;
    if job.total.is_some_and(|states| states / layout.states() as u64 > MANY_COSETS) {
        context.emit(Event::Note("first, the list of its blocks"));
    }
    let may_hold = |blocks: usize| {
        context.check_cancelled().is_ok() && memory.of(blocks as u64).place(context).is_ok()
    };
    let index = CosetIndex::new(job.reduction(), layout, context.processes().count(), may_hold);
    context.check_cancelled()?;
    index.ok_or_else(|| {
        let when = format!("while the blocks of {} were listed", job.space.graph().title());
        context.budget.exhausted(&when).or(Remedy::FewerMoves).into()
    })
}
