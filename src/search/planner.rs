//! Choosing an engine and a place for its levels, or refusing, before any work is done.
//!
//! In order of speed the engines are blocks, dials, dense and sparse. The planner takes the fastest that
//! suits the puzzle. If its planes do not fit, the sparse engine gets a try, as long as the states
//! might turn out to be few.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::context::Context;
use super::dial_plan::DialPlan;
use super::estimate::{Estimate, Method};
use super::footprint::{BlockFootprint, Fit, Lack, PlaneFootprint, SparseFootprint, least_planes};
use super::options::{Engine, Options};
use crate::group::generators_within;
use crate::index::{
    BlockIndex, BlockLayout, BytePacking, DialIndex, DialLayout, Layout, MAX_SYMMETRIES,
    MultisetRanker, PairRanker, Reduced, Space, SymmetricChoice, VECTOR_LANE,
};
use crate::puzzle::{Costs, Puzzle};
use crate::reduce::{HOPELESS_BITS, Keep, Reduction, Survey, symmetry_generators};
use crate::storage::Placement;
use crate::support::count::{StateCount, saturated};
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{bytes, grouped};
use crate::support::shortage::{Remedy, Resource, Shortage};

/// A hash entry costs about as much memory as this many ranks.
const RANKS_PER_ENTRY: u32 = 200;
/// The most bytes of the dense engine's move tables.
const MAX_MOVE_TABLES: u64 = 64 * MIB;
/// The ranker of more ranks than this could itself pass a small limit, so their planes are refused
/// before it is built.
const MANY_RANKS: u64 = 1 << 36;
/// Small blocks cost about as much to list as their states cost to search. They are still worth
/// it if they are this few, or if they have this many states and all levels are wanted.
const FEW_BLOCKS: u32 = 1 << 18;
const WORTHWHILE_BLOCK: usize = 16;
/// The number of states within a distance is bounded only up to this distance.
const DEEP: u32 = 200;
/// The dial engine pays for every arrangement, so there may be only so many for each state.
const NUMBERS_OF_A_STATE: u32 = 16;

const RESUMING: &str = "its checkpoint was begun so";

/// An engine, with what it needs from the plan.
pub(super) enum Choice {
    /// With the layout of the checkpoint that it will resume, if there is one.
    Sparse(Option<Layout>),
    /// Without a ranker for a Rust puzzle, which has its own.
    Dense(Option<MultisetRanker>, Placement),
    Blocks(BlockLayout),
    Dials(Box<DialPlan>, Placement),
    /// The sparse engine, in case the states are few; and if they are not, the dense one.
    SparseThenDense(MultisetRanker, Placement),
}

/// Whether a search of all levels is refused if its states cannot fit the sparse engine.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Finish {
    AllLevels,
    ThoseThatFit,
}

pub(super) struct Decision {
    pub(super) choice: Choice,
    pub(super) estimate: Estimate,
    /// If this is a second choice: what would have let the first one fit.
    pub(super) remedies: Vec<Remedy>,
}

/// What kind of puzzle is being planned.
pub(super) enum Subject<'a> {
    Definition {
        reduction: &'a Reduction,
        survey: &'a Survey,
    },
    /// One that is searched by its own methods: a Rust puzzle, a board, or a definition that is
    /// confined to what its start reaches.
    Rust {
        ranks: Option<u64>,
    },
}

pub(super) struct Planner<'a> {
    context: &'a Context,
    title: String,
    pub(super) subject: Subject<'a>,
    goals: usize,
    /// The most moves of a state. For a Rust puzzle, the most that a sample had.
    moves: usize,
    costs: &'a Costs,
    nodes: SparseFootprint,
    pub(super) whole_distances: bool,
}

impl<'a> Planner<'a> {
    /// A definition comes with its survey.
    pub(super) fn new<'p, P: Puzzle + 'p>(
        space: &'a Space<'p, P>,
        survey: Option<&'a Survey>,
        moves: usize,
        context: &'a Context,
    ) -> Self {
        let subject = match space.whole_reduction().zip(survey) {
            Some((Reduced { reduction, .. }, survey)) => Subject::Definition { reduction, survey },
            None => Subject::Rust { ranks: space.own_ranks() },
        };
        Self {
            context,
            title: space.puzzle.title(),
            subject,
            goals: space.goals().len(),
            moves,
            costs: &space.costs,
            nodes: SparseFootprint::of(space),
            // Remainders lead to a goal only if every move can be undone, and costs 1.
            whole_distances: context.options.whole_distances
                || !space.is_reversible()
                || !space.costs.are_unit(),
        }
    }

    /// `saved` is the layout of the checkpoint that is to be resumed, if there is one.
    pub(super) fn decide(&self, saved: Option<Layout>) -> Result<Decision> {
        let asked = self.context.options.engine;
        if let Some(layout) = saved
            && (asked == Engine::Auto || asked.to_string() == layout.method())
            && let Some(decision) = self.resuming(layout)
        {
            return decision;
        }
        match asked {
            Engine::Auto => self.fastest(),
            Engine::Sparse => self.sparse("asked for", Finish::ThoseThatFit),
            Engine::Dense => self.dense("asked for"),
            Engine::Dials => self.dials_asked_for(None),
            Engine::Blocks => {
                self.blocks(self.block_layout().map_err(|cause| self.unsuited("block", cause))?)
            }
        }
    }

    /// `None` if the layout is of no use, which opening the work folder will then report.
    fn resuming(&self, layout: Layout) -> Option<Result<Decision>> {
        let reason = RESUMING;
        match (layout, &self.subject) {
            (Layout::Dense, _) => Some(self.dense(reason)),
            (Layout::Blocks { layout }, Subject::Definition { reduction, .. }) => {
                layout.fits(reduction).then(|| self.blocks(layout))
            }
            (Layout::Dials { digits }, Subject::Definition { reduction, .. }) => {
                digits.fits(reduction).then(|| self.dials_asked_for(Some(digits)))
            }
            (layout @ (Layout::Sparse { .. } | Layout::Packed { .. }), _) => {
                Some(self.resuming_sparse(layout, reason))
            }
            _ => None,
        }
    }

    /// A search is not held on the sparse engine if it might outgrow the memory there, and a faster
    /// engine now fits. Opening the work folder then reports the conflict.
    fn resuming_sparse(&self, layout: Layout, reason: &str) -> Result<Decision> {
        let decision = self.sparse(reason, Finish::ThoseThatFit)?;
        if self.context.options.engine == Engine::Auto
            && decision.estimate.memory == self.context.budget.limit
            && let Ok(faster) = self.fastest()
            && faster.estimate.method != Method::Sparse
        {
            return Ok(faster);
        }
        Ok(Decision { choice: Choice::Sparse(Some(layout)), ..decision })
    }

    fn fastest(&self) -> Result<Decision> {
        let max_distance = self.context.options.max_distance;
        let Some(count) = self.count() else {
            return self.sparse("it has no ranking", Finish::AllLevels);
        };
        if max_distance.is_some_and(|distance| self.within(distance) * RANKS_PER_ENTRY < count.high)
        {
            return self.sparse("few states are within the maximum distance", Finish::AllLevels);
        }
        // Far beyond any disk, there is no need to lay blocks out.
        if count.low.bits() > HOPELESS_BITS && max_distance.is_none() {
            return Err(self.hopeless(&count));
        }
        match self.fastest_with_planes(&count) {
            Err(Error::Shortage(shortage)) => self.instead_of_planes(*shortage),
            Err(Error::Unsuited { cause, .. }) => self.sparse(cause, Finish::AllLevels),
            decision => self.with_sparse_trial(decision?, &count),
        }
    }

    /// Moves that cannot be undone may reach very few of the arrangements, as pegs do, and no
    /// survey can tell. Finding out costs a small part of what large planes would.
    fn with_sparse_trial(&self, decision: Decision, count: &StateCount) -> Result<Decision> {
        let Subject::Definition { reduction, .. } = self.subject else { return Ok(decision) };
        let is_in_doubt = self.may_reach_few(reduction, count);
        match decision.choice {
            // On disk, other moves would read all earlier levels for each new one.
            Choice::Dense(..)
                if is_in_doubt
                    && reduction.rules.is_graded()
                    && self.context.work_dir().is_some() =>
            {
                self.sparse("one-way moves may reach few states", Finish::AllLevels)
            }
            Choice::Dense(Some(ranker), placement) if is_in_doubt => {
                let reason = "one-way moves may reach few states; else it goes on as dense".into();
                let estimate = Estimate { method: Method::Sparse, reason, ..decision.estimate };
                Ok(Decision {
                    choice: Choice::SparseThenDense(ranker, placement),
                    estimate,
                    ..decision
                })
            }
            _ => Ok(decision),
        }
    }

    fn may_reach_few(&self, reduction: &Reduction, count: &StateCount) -> bool {
        count.high >= self.context.options.tuning.trial_from.into()
            && &count.low * RANKS_PER_ENTRY < count.high
            && !reduction.rules.is_reversible()
    }

    /// The block, the dial or the dense engine.
    fn fastest_with_planes(&self, count: &StateCount) -> Result<Decision> {
        let layout = self.block_layout();
        if !layout.as_ref().is_ok_and(BlockLayout::has_vector_lanes)
            && let Some(decision) = self.dials_if_they_pay(count)
        {
            return Ok(decision);
        }
        let layout = match (layout, &self.subject) {
            (Ok(layout), _) => layout,
            // The dense engine's objection would hide why there are no blocks.
            (Err(cause), Subject::Definition { survey, .. })
                if !survey.relabellings().is_known() =>
            {
                return self.dense_if_compact(count).map_err(|error| match error {
                    Error::Unsuited { .. } => self.unsuited("block", cause),
                    other => other,
                });
            }
            (Err(_), _) => return self.dense_if_compact(count),
        };
        let states = layout.states();
        if states >= VECTOR_LANE && layout.bits() <= 2 * states {
            return self.blocks(layout);
        }
        let is_worthwhile = count.high <= BigUint::from(states) * FEW_BLOCKS
            || states >= WORTHWHILE_BLOCK && self.context.options.max_distance.is_none();
        match self.dense_if_compact(count) {
            Err(Error::Unsuited { .. }) if is_worthwhile => self.blocks(layout),
            dense => dense,
        }
    }

    fn dense_if_compact(&self, count: &StateCount) -> Result<Decision> {
        let Subject::Definition { survey, .. } = self.subject else {
            return self.dense("it has a ranking");
        };
        if survey.arrangements > &count.high * RANKS_PER_ENTRY {
            return Err(
                self.unsuited("dense", "few of the arrangements of its pieces can be reached")
            );
        }
        self.dense("its states have a compact ranking, and too few relabellings for blocks")
    }

    fn instead_of_planes(&self, shortage: Shortage) -> Result<Decision> {
        let reason = match self.context.work_dir() {
            Some(_) => "bit arrays would not fit",
            None => "bit arrays would not fit; it stops at the memory limit",
        };
        match self.sparse(reason, Finish::AllLevels) {
            // So many states that they need the disk are far better off in planes.
            Ok(decision) if !decision.estimate.on_disk => {
                Ok(Decision { remedies: shortage.remedies, ..decision })
            }
            _ => Err(shortage.into()),
        }
    }

    /// What is known of the number of states.
    fn count(&self) -> Option<StateCount> {
        match self.subject {
            Subject::Definition { survey, .. } => Some(survey.count.clone()),
            Subject::Rust { ranks } => ranks.map(|ranks| StateCount::up_to(ranks.into())),
        }
    }

    /// A bound on the number of states within a distance.
    fn within(&self, distance: u32) -> BigUint {
        let moves = BigUint::from(self.moves.max(2));
        let depth = distance.checked_div(self.costs.least()).unwrap_or(DEEP);
        (moves.pow(depth.min(DEEP) + 1) - 1_u8) / (moves - 1_u8) * self.goals
    }

    fn sparse(&self, reason: &str, finish: Finish) -> Result<Decision> {
        let Context { budget, options, .. } = self.context;
        let count = self.count();
        let mut least = BigUint::ZERO;
        if let Some(count) = &count
            && finish == Finish::AllLevels
            && options.max_distance.is_none()
            && !count.obstructed
        {
            least.clone_from(&count.low);
        }
        let on_disk = self.nodes.place(&least, budget).map_err(|lack| self.too_large(lack))?;
        let bounds = [
            count.as_ref().map(|count| count.high.clone()),
            options.max_distance.map(|distance| self.within(distance)),
        ];
        let most = bounds.into_iter().flatten().min().unwrap_or_else(|| u64::MAX.into());
        let memory = self.nodes.memory(&most, budget).min(budget.limit);
        let disk = budget.disk.min(self.nodes.disk(&most)).unwrap_or(0);
        let estimate = Estimate {
            states: count,
            disk,
            on_disk,
            ..Estimate::new(Method::Sparse, reason, memory)
        };
        Ok(Decision { choice: Choice::Sparse(None), estimate, remedies: Vec::new() })
    }

    fn dense(&self, reason: &str) -> Result<Decision> {
        let (reduction, survey) = match self.subject {
            Subject::Rust { ranks: None } => {
                return Err(self.unsuited("dense", "it has no ranking"));
            }
            Subject::Rust { ranks: Some(ranks) } => return self.dense_with(None, ranks, 0, reason),
            Subject::Definition { reduction, survey } => (reduction, survey),
        };
        let unranked = || self.unsuited("dense", "its states are too wide or too many to rank");
        let packing = BytePacking::of(reduction).ok_or_else(unranked)?;
        let tables = packing.move_table_bytes(reduction.rules.actions.len());
        let ranks = survey.arrangements.to_u64().ok_or_else(unranked)?;
        if ranks > MultisetRanker::MAX_SIZE || tables > MAX_MOVE_TABLES {
            return Err(unranked());
        }
        if ranks > MANY_RANKS {
            self.dense_with(None, ranks, tables + MultisetRanker::MAX_BYTES, reason)?;
        }
        let ranker = MultisetRanker::new(reduction).ok_or_else(unranked)?;
        let tables = tables + ranker.bytes() + PairRanker::BYTES;
        self.dense_with(Some(ranker), ranks, tables, reason)
    }

    fn dense_with(
        &self,
        ranker: Option<MultisetRanker>,
        ranks: u64,
        tables: u64,
        reason: &str,
    ) -> Result<Decision> {
        // Processes do not share this engine.
        let budget = self.context.alone().budget;
        let footprint = PlaneFootprint::dense(ranks, tables, self.whole_distances);
        let fit = footprint.place(&budget).map_err(|lack| self.too_large(lack))?;
        Ok(self.with_planes(Choice::Dense(ranker, fit.placement), Method::Dense, reason, fit))
    }

    /// `None` also if they do not fit: another engine then says what is lacking.
    fn dials_if_they_pay(&self, count: &StateCount) -> Option<Decision> {
        let Subject::Definition { reduction, survey } = self.subject else { return None };
        let Context { budget, options, .. } = self.context;
        if count.high < options.tuning.dials_from.into()
            || survey.arrangements > &count.high * NUMBERS_OF_A_STATE
            || self.may_reach_few(reduction, count)
        {
            return None;
        }
        let plan =
            DialPlan::if_it_pays(self.dial_layout().ok()?, reduction, survey, budget.beside(0))?;
        self.dials(plan, "its moves shift whole words of states").ok()
    }

    /// With the layout of a checkpoint, if one is `saved`.
    fn dials_asked_for(&self, saved: Option<DialLayout>) -> Result<Decision> {
        let unsuited = |cause| self.unsuited("dial", cause);
        let reason = if saved.is_some() { RESUMING } else { "asked for" };
        let layout = saved.map_or_else(|| self.dial_layout(), Ok).map_err(unsuited)?;
        let Subject::Definition { reduction, .. } = self.subject else {
            unreachable!("only a definition has a dial layout")
        };
        let index = DialIndex::new(reduction, layout);
        let plan = DialPlan::new(index, &reduction.rules, self.context.budget.beside(0));
        self.dials(plan.map_err(unsuited)?, reason)
    }

    fn dial_layout(&self) -> std::result::Result<DialLayout, &'static str> {
        let Subject::Definition { reduction, .. } = self.subject else {
            return Err("it is not a `Definition`");
        };
        if !self.costs.are_unit() {
            return Err("its moves have costs");
        }
        let layout = DialLayout::choose(reduction, self.context.options.tuning.block_states);
        layout.ok_or("its cells have too many values together")
    }

    fn dials(&self, plan: DialPlan, reason: &str) -> Result<Decision> {
        let footprint = plan.footprint(self.whole_distances);
        let fit = footprint.place(&self.context.budget).map_err(|lack| self.too_large(lack))?;
        Ok(self.with_planes(
            Choice::Dials(Box::new(plan), fit.placement),
            Method::Dials,
            reason,
            fit,
        ))
    }

    fn block_layout(&self) -> std::result::Result<BlockLayout, &'static str> {
        let Subject::Definition { reduction, survey } = self.subject else {
            return Err("it is not a `Definition`");
        };
        let group = survey.relabellings();
        if !self.costs.are_unit() {
            Err("its moves have costs")
        } else if !group.is_known() {
            Err("its group is too large to work out")
        } else if group.chain().is_empty() {
            Err("a block is made of the relabellings of distinct pieces, and its moves make none")
        } else {
            let plain =
                BlockLayout::choose(group, reduction, self.context.options.tuning.block_states);
            Ok(self.with_symmetries(&plain, reduction, survey).unwrap_or(plain))
        }
    }

    /// A layout with symmetries between its blocks, if one is quicker than the `plain` one.
    fn with_symmetries(
        &self,
        plain: &BlockLayout,
        reduction: &Reduction,
        survey: &Survey,
    ) -> Option<BlockLayout> {
        let Options { symmetry, tuning, .. } = &self.context.options;
        let work = saturated(&(&survey.count.high * reduction.rules.actions.len()));
        let relabellings = survey.relabellings();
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
        choice
            .best(&generators)
            .filter(|layout| tuning.block_symmetry_from == 0 || choice.pays(layout, plain))
    }

    fn blocks(&self, layout: BlockLayout) -> Result<Decision> {
        let Subject::Definition { reduction, survey } = self.subject else {
            unreachable!("only a definition has a block layout")
        };
        let footprint = BlockFootprint::new(&reduction.rules, &layout, self.whole_distances);
        let share = layout.stored_share(reduction);
        let blocks = |states: &BigUint| {
            stored_blocks(
                saturated(&Integer::div_ceil(states, &footprint.block_states.into())),
                share,
            )
        };
        let most = BlockIndex::max_blocks(&reduction.rules);
        if blocks(&survey.count.low) > most {
            return Err(self.past_limit(&format!(
                "{} for their distances, and more than the limit of {} blocks",
                bytes(least_planes(&survey.count)),
                grouped(most)
            )));
        }
        // Where only bounds are known, the index is built until it is whole or too large.
        let place = |states| footprint.of(blocks(states)).place(&self.context.budget);
        let fit = place(&survey.count.high).or_else(|_| place(&survey.count.low));
        let fit = fit.map_err(|lack| self.too_large(lack))?;
        let mut reason = format!(
            "relabellings of its distinct pieces make blocks of {} states",
            grouped(footprint.block_states)
        );
        if let order @ 2.. = layout.symmetry_order() {
            reason += &format!(", with {order} symmetries between them");
        }
        Ok(self.with_planes(Choice::Blocks(layout), Method::Blocks, &reason, fit))
    }

    fn with_planes(&self, choice: Choice, method: Method, reason: &str, fit: Fit) -> Decision {
        let estimate = Estimate {
            states: self.count(),
            disk: fit.disk,
            on_disk: fit.placement.on_disk,
            ..Estimate::new(method, reason, fit.memory)
        };
        Decision { choice, estimate, remedies: Vec::new() }
    }

    fn unsuited(&self, engine: &'static str, cause: &'static str) -> Error {
        Error::Unsuited { engine, puzzle: self.title.clone(), cause }
    }

    /// How a refusal begins.
    fn states_need(&self) -> String {
        match self.count() {
            Some(count) => format!("{} is too large: its {count} states need", self.title),
            None => format!("a search of {} needs", self.title),
        }
    }

    fn hopeless(&self, count: &StateCount) -> Error {
        let planes = least_planes(count);
        let shortage = Shortage::of_memory(&self.states_need(), planes, self.context.budget.limit);
        self.refusal(shortage.beyond_any_machine())
    }

    fn past_limit(&self, need: &str) -> Error {
        self.refusal(Shortage::past_limit(format!("{} {need}", self.states_need())))
    }

    fn too_large(&self, lack: Lack) -> Error {
        let limit = self.context.budget.limit;
        self.refusal(match lack {
            Lack::Memory { needed, disk_instead } => {
                let mut shortage = Shortage::of_memory(&self.states_need(), needed, limit);
                shortage.remedies.extend(disk_instead.map(Remedy::WorkDir));
                shortage
            }
            Lack::Disk { needed, free } => {
                let folder = self.context.work_dir().expect("only a work folder lacks disk");
                Shortage::of_disk(&self.states_need(), needed, &folder.display().to_string(), free)
            }
        })
    }

    /// The error, with the ways to ask for less.
    fn refusal(&self, mut shortage: Shortage) -> Error {
        let Context { budget, options, .. } = self.context;
        let fits =
            |&distance: &u32| self.nodes.memory(&self.within(distance), budget) <= budget.limit;
        let is_only_overhead = shortage.resource == Resource::Memory && budget.data() < MIB;
        if !is_only_overhead && matches!(options.engine, Engine::Auto | Engine::Sparse) {
            shortage.remedies.extend((1..DEEP).take_while(fits).last().map(Remedy::MaxDistance));
        }
        if !is_only_overhead && matches!(self.subject, Subject::Definition { .. }) {
            shortage.remedies.push(Remedy::FewerMoves);
        }
        shortage.states = self.count();
        shortage.into()
    }
}

/// How many of all blocks to plan for, if a sample has this share stored. It misses the few that
/// some symmetry fixes, which are about a square root of all, and may itself be a little off.
fn stored_blocks(all: u64, share: f64) -> u64 {
    if share == 1.0 {
        return all;
    }
    let typical = (all as f64 * share) as u64;
    let sampling_error = typical / 64;
    (typical + sampling_error + 2 * all.isqrt()).min(all)
}
