//! Choosing the layout of a job's cosets, for each encoding.

use num_bigint::BigUint;
use num_integer::Integer;

use super::index::{FEWEST_SAMPLES, MAX_SYMMETRIES, SymmetricChoice};
use super::memory::BlockMemory;
use crate::engine::job::Job;
use crate::group::{Group, generators_within};
use crate::index::{CosetLayout, Encoding};
use crate::reduce::{HOPELESS_BITS, Keep, symmetry_generators};
use crate::search::Options;
use crate::support::count::saturated;
use crate::support::error::Result;

pub(super) const NAME: &str = "block";

/// The plan must not have too little room for the cosets that are stored. So a larger puzzle takes a
/// larger sample of them, and a few standard errors are added to the sample's mean.
const STATES_OF_A_SAMPLE: u64 = 1 << 22;
const MOST_SAMPLES: u64 = 512;
const STANDARD_ERRORS: f64 = 3.0;

/// One way to search a job with the block engine.
#[derive(Clone)]
pub(super) struct Way {
    pub(super) layout: CosetLayout,
    pub(super) memory: BlockMemory,
    /// The share of the cosets that are stored, which symmetries make less than 1.
    stored_share: f64,
}

impl Way {
    /// Takes a layout as it is. Returns `None` if it is ranked, and the cosets cannot be ranked.
    pub(super) fn new(job: &Job<'_, '_>, layout: CosetLayout, encoding: Encoding) -> Option<Self> {
        let (reduction, state_bounds) = job.rules()?;
        let plane_share = match encoding {
            Encoding::OneBit => state_bounds.parity(reduction).map_or(0.5, |own| own.larger_share),
            _ => 1.0,
        };
        let memory = BlockMemory::new(job, &layout, encoding, plane_share)?;
        let samples = saturated(&state_bounds.count.low) / STATES_OF_A_SAMPLE;
        let (share, error) =
            layout.stored_share(reduction, samples.clamp(FEWEST_SAMPLES, MOST_SAMPLES));
        Some(Self { stored_share: (share + STANDARD_ERRORS * error).min(1.0), layout, memory })
    }

    /// Chooses how to search with an encoding, given the `usual` layout. Returns `None` if the puzzle
    /// does not allow the encoding.
    pub(super) fn choose(
        job: &Job<'_, '_>,
        usual: &CosetLayout,
        encoding: Encoding,
    ) -> Option<Self> {
        let (reduction, state_bounds) = job.rules()?;
        let options = &job.context.options;
        let states = &state_bounds.count.low;
        let ranked = |layout: CosetLayout| {
            let block_bytes = layout.bits() as u64 / 8;
            let way = Self::new(job, CosetLayout { is_ranked: true, ..layout }, encoding)?;
            way.memory.index.is_compact(way.blocks(states), block_bytes).then_some(way)
        };
        if encoding == Encoding::OneBit {
            // A coset of these relabellings has states of only one parity.
            let group = state_bounds.parity(reduction)?.even_relabellings;
            let plain = CosetLayout::choose(&group, reduction, options.tuning.block_states);
            return ranked(with_symmetries(job, &group, &plain).unwrap_or(plain));
        }
        let are_many = states / usual.states() >= options.tuning.ranked_from.into();
        let way = (are_many || options.computes_index).then(|| ranked(usual.clone())).flatten();
        way.or_else(|| Self::new(job, usual.clone(), encoding))
    }

    /// Estimates how many cosets of this many states are stored. The sample that gave the stored
    /// share misses the cosets that some symmetry fixes, which number about the square root of all.
    pub(super) fn blocks(&self, states: &BigUint) -> u64 {
        let all = saturated(&Integer::div_ceil(states, &self.layout.states().into()));
        if self.stored_share == 1.0 {
            return all;
        }
        let typical = (all as f64 * self.stored_share) as u64;
        let sampling_error = typical / 64;
        (typical + sampling_error + 2 * all.isqrt()).min(all)
    }
}

/// Chooses the cosets, without regard to symmetries between them.
pub(super) fn plain_layout(job: &Job<'_, '_>) -> Result<CosetLayout> {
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

/// Returns the quickest layout: the `plain` one, or one with symmetries between its cosets.
pub(super) fn usual_layout(job: &Job<'_, '_>, plain: CosetLayout) -> CosetLayout {
    let symmetric =
        job.rules().and_then(|(_, bounds)| with_symmetries(job, bounds.relabellings(), &plain));
    symmetric.unwrap_or(plain)
}

/// Returns a layout with symmetries between cosets of these `relabellings`, if one is quicker than
/// the `plain` layout.
fn with_symmetries(
    job: &Job<'_, '_>,
    relabellings: &Group,
    plain: &CosetLayout,
) -> Option<CosetLayout> {
    let (reduction, state_bounds) = job.rules()?;
    let Options { symmetry, tuning, .. } = &job.context.options;
    let work = saturated(&(&state_bounds.count.high * reduction.rules.actions.len()));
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
