//! Decides when the dial engine suits a job, plans its memory, and starts its search.

use super::expand::DialEngine;
use super::index::DialIndex;
use super::transfers::{ShiftLimits, Transfers};
use crate::engine::backend::{Backend, EnginePlan, StoredRanks};
use crate::engine::job::Job;
use crate::engine::planes::{PlaneMemory, PlaneStart, encodings_for, quickest};
use crate::graph::Ranking;
use crate::index::{DialLayout, Encoding, Layout, SearchSpace, StateIndex, index_of_states};
use crate::reduce::{ReducedRules, StateSet};
use crate::search::Method;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::memory::MIB;

const NAME: &str = "dial";
const SPEED: u64 = 100;
/// Shifts that take more memory than this to work out would not stay in any cache.
const MAX_SHIFT_BYTES: u64 = 100 * MIB;
/// Preparing an offer may use the spare budget divided by this number. The offer may be dropped,
/// and the allocator may then keep its memory.
const OFFER_SHARE: u64 = 8;
/// The engine pays for every rank, so it offers itself only up to this many arrangements of the
/// pieces for each state, and this many ranks for each arrangement.
const ARRANGEMENTS_OF_A_STATE: u32 = 16;
const RANKS_OF_AN_ARRANGEMENT: u32 = 4;
/// The most shifts per cache line and action. At four times this many, the dense engine is as fast.
const SHIFTS_OF_AN_ACTION: usize = 16;
/// A dial with more values than this keeps a line in the frontier for more levels, so it is allowed
/// fewer shifts.
const USUAL_DIAL: usize = 10;
/// If the first levels have fewer states than this on average, later levels leave most of each line
/// empty too, and expanding a state at a time is quicker.
const NARROW_LEVEL: usize = 32;
/// The number of states that are found to test whether the first levels are narrow.
const STATES_TRIED: usize = 1 << 10;

pub(in crate::engine) struct Dials;

impl Backend for Dials {
    fn method(&self) -> Method {
        Method::Dials
    }

    fn offer(&self, job: &Job<'_, '_>) -> Result<Option<EnginePlan>> {
        let Some((index, transfers)) = prepared_if_it_pays(job) else { return Ok(None) };
        // If many ranks are no states, another engine may need less memory.
        let is_compact =
            job.count().is_some_and(|count| count.high * 4_u8 / 3_u8 >= index.size().into());
        let reason = "the cells are like dials, so many states are searched at once";
        match plan_with(job, (index, transfers), encodings_for(job), reason) {
            Err(_) if !is_compact => Ok(None),
            plan => plan.map(Some),
        }
    }

    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan> {
        let (reduction, _) = job.rules_for(NAME)?;
        let reason = Job::reason_for(saved.as_ref());
        let (layout, encodings) = match saved {
            Some(Layout::Dials { digits, encoding }) if digits.fits(reduction) => {
                (digits, vec![encoding])
            }
            _ => (choose_layout(job)?, encodings_for(job)),
        };
        let index = DialIndex::new(reduction, layout);
        let transfers = find_transfers(job, &index, job.context.budget.spare(), usize::MAX)?;
        plan_with(job, (index, transfers), encodings, reason)
    }

    fn reopen<'p>(
        &self,
        space: &SearchSpace<'p>,
        stored: &StoredRanks<'_>,
        _: &Budget,
    ) -> Result<Option<Box<dyn StateIndex + 'p>>> {
        Ok(match (stored.layout, &space.reduction) {
            (Layout::Dials { digits, .. }, Some(reduction)) if digits.fits(reduction) => {
                Some(index_of_states(reduction, DialIndex::new(reduction, digits.clone())))
            }
            _ => None,
        })
    }
}

/// Returns the index and the transfers, if they are likely to be quicker than the dense engine.
fn prepared_if_it_pays(job: &Job<'_, '_>) -> Option<(DialIndex, Transfers)> {
    let (reduction, state_bounds) = job.rules()?;
    if state_bounds.count.high < job.context.options.tuning.dials_from.into()
        || state_bounds.arrangements > &state_bounds.count.high * ARRANGEMENTS_OF_A_STATE
        || job.may_reach_few()
    {
        return None;
    }
    let rules = &reduction.rules;
    let index = DialIndex::new(reduction, choose_layout(job).ok()?);
    if &state_bounds.arrangements * RANKS_OF_AN_ARRANGEMENT < index.size().into()
        || has_narrow_levels(rules)
    {
        return None;
    }
    let most_shifts = SHIFTS_OF_AN_ACTION * rules.actions.len() * USUAL_DIAL
        / index.widest_low_digit().max(USUAL_DIAL);
    let memory = job.context.budget.spare() / OFFER_SHARE;
    let transfers = find_transfers(job, &index, memory, most_shifts).ok()?;
    let goal_block = index.rank(&rules.goals[0])? / index.block_bits() as u64;
    if transfers.shifts_of_a_line(goal_block as u32, &index) > most_shifts {
        return None;
    }
    Some((index, transfers))
}

fn choose_layout(job: &Job<'_, '_>) -> Result<DialLayout> {
    if !job.space.costs.are_unit() {
        return Err(job.unsuited(NAME, "its moves have costs"));
    }
    DialLayout::choose(job.reduction(), job.context.options.tuning.block_states)
        .ok_or_else(|| job.unsuited(NAME, "its cells have too many values together"))
}

/// Works out the shifts, unless they exceed `memory` bytes, or `of_a_line` shifts per line.
fn find_transfers(
    job: &Job<'_, '_>,
    index: &DialIndex,
    memory: u64,
    of_a_line: usize,
) -> Result<Transfers> {
    let rules = &job.reduction().rules;
    if !rules.barred.is_empty() {
        return Err(job.unsuited(NAME, "it forbids a pattern of several cells"));
    }
    Transfers::new(index, rules, ShiftLimits { memory: memory.min(MAX_SHIFT_BYTES), of_a_line })
        .ok_or_else(|| job.unsuited(NAME, "its moves take too many shifts of whole words"))
}

fn plan_with(
    job: &Job<'_, '_>,
    (index, transfers): (DialIndex, Transfers),
    encodings: Vec<Encoding>,
    reason: &str,
) -> Result<EnginePlan> {
    let geometry = DialEngine::geometry(&index);
    let own_blocks = geometry.own_blocks(job.context.processes());
    // All processes plan with the largest shard, so that they choose alike.
    let most_own_segments = geometry.segments().div_ceil(job.context.processes().count());
    let most_own_blocks = geometry.blocks_of(0..most_own_segments).len();
    // A block of dials has states of both parities, so it cannot have one bit a state.
    let encodings = encodings.into_iter().filter(|&encoding| encoding != Encoding::OneBit);
    let fits = encodings.map(|encoding| {
        let mut memory = PlaneMemory::new(job, encoding, geometry.shape(), 0);
        memory.moves = DialEngine::bytes(most_own_blocks, &transfers);
        Ok((encoding, memory.place(job.context)?))
    });
    let (encoding, fit) = quickest(fits).map_err(|lack| job.too_large(lack))?;
    let layout = Layout::Dials { digits: index.layout.clone(), encoding };
    let shared_layout = Some(layout.clone());
    let mut plan = EnginePlan::new(fit.estimate(job, Method::Dials, reason), SPEED, move |job| {
        let reduction = job.reduction();
        let shape = (geometry, fit.placement);
        let start = PlaneStart::of_rules(job, &index, layout, String::new(), shape)?;
        let engine = DialEngine::new(&index, &transfers, &reduction.rules, own_blocks);
        let searched = start.run(job, engine)?;
        Ok(searched.with_index(index_of_states(reduction, index)))
    });
    plan.shared_layout = shared_layout;
    Ok(plan)
}

fn has_narrow_levels(rules: &ReducedRules) -> bool {
    let mut found = StateSet::new(rules.cells());
    found.insert(&rules.goals[0]);
    let mut expanded = 0;
    for _ in 0..STATES_TRIED / NARROW_LEVEL {
        let level = expanded..found.len();
        expanded = level.end;
        for state in level {
            for before in rules.legal_predecessors(&found.state(state)) {
                found.insert(&before);
            }
            if found.len() >= STATES_TRIED {
                return false;
            }
        }
    }
    true
}
