//! Decides when the block engine suits a job, and plans its search.

use num_bigint::BigUint;

use super::choice::{NAME, Way, plain_layout, usual_layout};
use super::index::{CosetIndex, IndexSettings, IndexSize, VECTOR_LANE};
use super::launch::search;
use crate::engine::backend::{Backend, EnginePlan, StoredRanks};
use crate::engine::job::{Job, Lack};
use crate::engine::planes::{encodings_for, quickest};
use crate::index::{CosetLayout, Encoding, Layout, SearchSpace, StateIndex, index_of_states};
use crate::search::Method;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::phrases::grouped;

const SPEED: u64 = 200;
/// Small cosets take about as long to list as their states take to search. They are still worth it
/// if there are at most `FEW_COSETS`, or if each has `WORTHWHILE_COSET` states and all levels are
/// wanted.
const FEW_COSETS: u32 = 1 << 18;
const WORTHWHILE_COSET: usize = 16;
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
        let layout = usual_layout(job, plain);
        let states = layout.states();
        let pays = if *self == Self::Small {
            state_bounds.count.high <= BigUint::from(states) * FEW_COSETS
                || states >= WORTHWHILE_COSET && job.context.options.max_distance.is_none()
        } else {
            states >= VECTOR_LANE && layout.bits() <= 2 * states
        };
        pays.then(|| plan_with(job, &layout)).transpose()
    }

    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan> {
        let (reduction, _) = job.rules_for(NAME)?;
        if let Some(Layout::Blocks { layout, encoding }) = saved
            && layout.fits(reduction)
            && let Some(way) = Way::new(job, layout, encoding)
        {
            return plan_quickest(job, || std::iter::once(way.clone()));
        }
        plan_with(job, &usual_layout(job, plain_layout(job)?))
    }

    fn reopen<'p>(
        &self,
        space: &SearchSpace<'p>,
        stored: &StoredRanks<'_>,
        budget: &Budget,
    ) -> Result<Option<Box<dyn StateIndex + 'p>>> {
        let (Layout::Blocks { layout, .. }, Some(reduction)) = (stored.layout, &space.reduction)
        else {
            return Ok(None);
        };
        let size = layout.fits(reduction).then(|| IndexSize::new(reduction, layout, false));
        let Some(size) = size.flatten() else { return Ok(None) };
        let blocks = stored.records / (layout.bits() as u64 / 64);
        let _building = budget
            .reserve(size.building(blocks), &format!("opening {} needs", stored.path.display()))?;
        let fits_the_file = |blocks: usize| blocks as u64 <= stored.records;
        let settings = IndexSettings::for_processes(stored.processes);
        let index = CosetIndex::new(reduction, layout, settings, &fits_the_file);
        Ok(index.map(|index| index_of_states(reduction, index)))
    }

    fn layout_of_format_1(&self, job: &Job<'_, '_>, _: &str) -> Option<Layout> {
        let (reduction, state_bounds) = job.rules()?;
        let layout = CosetLayout::choose(state_bounds.relabellings(), reduction, COSET_OF_FORMAT_1);
        Some(Layout::Blocks { layout, encoding: Encoding::Distances })
    }
}

/// Plans a job with the quickest encoding that fits, given its `usual` layout.
fn plan_with(job: &Job<'_, '_>, usual: &CosetLayout) -> Result<EnginePlan> {
    let encodings = encodings_for(job);
    plan_quickest(job, || encodings.iter().filter_map(|&own| Way::choose(job, usual, own)))
}

fn plan_quickest<I: Iterator<Item = Way>>(
    job: &Job<'_, '_>,
    ways: impl Fn() -> I,
) -> Result<EnginePlan> {
    let count = &job.rules_for(NAME)?.1.count;
    let for_states = |states: &BigUint| {
        quickest(ways().map(|way| {
            let blocks = way.blocks(states);
            let (stores_edges, fit) = way.memory.place(blocks, job)?;
            if blocks > way.memory.index.most_blocks() {
                return Err(Lack::Numbers);
            }
            Ok(((way, stores_edges), fit))
        }))
    };
    // If the state count is only bounded, the index is built until it is complete or too large.
    let chosen = match for_states(&count.high) {
        Err(_) if count.low < count.high => for_states(&count.low),
        chosen => chosen,
    };
    let ((Way { layout, memory, .. }, stores_edges), fit) =
        chosen.map_err(|lack| job.too_large(lack))?;
    let coset = grouped(layout.states());
    let mut reason =
        format!("the puzzle has distinct pieces, so {coset} states are searched at a time");
    if let order @ 2.. = layout.symmetry_order() {
        reason += &format!(", with {order} symmetries");
    }
    if !stores_edges {
        reason += "; a computed index";
    }
    let shared_layout = Some(Layout::Blocks { layout: layout.clone(), encoding: memory.encoding });
    let estimate = fit.estimate(job, Method::Blocks, &reason);
    let mut plan = EnginePlan::new(estimate, SPEED, move |job| search(job, layout, memory));
    plan.shared_layout = shared_layout;
    Ok(plan)
}
