//! Decides when the dense engine suits a job, plans its memory, and starts its search.

use num_traits::ToPrimitive;

use super::graph::DenseGraph;
use super::own_ranks::OwnRanks;
use super::packed_graph::PackedGraph;
use super::pair_ranker::PairRanker;
use super::plain::{DenseEngine, VisitedSize};
use super::ranker::MultisetRanker;
use super::with_costs::DenseWithCosts;
use crate::engine::backend::{Backend, EnginePlan, Finished, StoredRanks};
use crate::engine::job::{Job, RANKS_PER_ENTRY};
use crate::engine::planes::{Fit, Kept, PlaneMemory, PlaneStart, Searched, plane_count};
use crate::engine::sparse::Sparse;
use crate::graph::Ranking;
use crate::index::{
    BytePacking, Encoding, Layout, PackedState, SearchSpace, StateIndex, index_of_states,
};
use crate::reduce::SymmetryGroup;
use crate::search::{Context, Method};
use crate::storage::{Geometry, Placement};
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::memory::MIB;

const NAME: &str = "dense";
/// The engine plays at least this many moves in the time that the sparse engine takes for one.
const LEAST_SPEED: u64 = 4;
/// The dense engine finds this many states while the sparse engine plays one move, however many
/// moves a state has. Most moves lead to visited states, and late levels try few moves.
const STATES_FOR_A_SPARSE_MOVE: u64 = 2;
/// The most bytes of the tables that play the moves.
const MAX_MOVE_TABLES: u64 = 64 * MIB;
/// Above this many ranks, the ranker alone could exceed a small memory limit. So the planes are
/// checked against the budget before the ranker is built.
const MANY_RANKS: u64 = 1 << 36;
/// The most memory of all copies of the visited set, which every level merges. Past this, several
/// threads share each copy.
const MOST_COPIED_BYTES: u64 = 32 * MIB;
/// The largest symmetry group worth using. Past this, comparing images costs more than it saves.
const MAX_SYMMETRIES: usize = 48;

pub(in crate::engine) struct Dense;

impl Backend for Dense {
    fn method(&self) -> Method {
        Method::Dense
    }

    fn offer(&self, job: &Job<'_, '_>) -> Result<Option<EnginePlan>> {
        let Some((reduction, state_bounds)) = job.rules() else {
            return plan_for(job, "it has a ranking").map(Some);
        };
        if state_bounds.arrangements > &state_bounds.count.high * RANKS_PER_ENTRY {
            return Err(job.unsuited(NAME, "the moves reach few of the arrangements of the pieces"));
        }
        let plan = plan_for(job, "the states can be numbered, and are searched one at a time")?;
        if !job.may_reach_few() {
            return Ok(Some(plan));
        }
        // Only graded moves let the sparse engine go to disk without reading all earlier levels.
        if reduction.rules.is_graded() && job.context.work_dir().is_some() {
            return Sparse::plan_all_levels(job, "one-way moves may reach few states").map(Some);
        }
        // A trial with the sparse engine gets two bits a rank, a small part of what
        // large planes cost.
        let memory = state_bounds.arrangements.to_u64().expect("the arrangements have ranks") / 4;
        Ok(Some(Sparse::on_trial(memory, plan)))
    }

    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan> {
        plan_for(job, Job::reason_for(saved.as_ref()))
    }

    fn reopen<'p>(
        &self,
        space: &SearchSpace<'p>,
        _: &StoredRanks<'_>,
        _: &Budget,
    ) -> Result<Option<Box<dyn StateIndex + 'p>>> {
        Ok(match &space.reduction {
            Some(reduction) => {
                MultisetRanker::new(reduction).map(|ranker| index_of_states(reduction, ranker))
            }
            None if space.ranked().is_some() => {
                Some(Box::new(OwnRanks(space.puzzle.graph.clone())))
            }
            None => None,
        })
    }

    fn layout_of_format_1(&self, _: &Job<'_, '_>, _: &str) -> Option<Layout> {
        Some(Layout::Dense)
    }
}

fn plan_for(job: &Job<'_, '_>, reason: &str) -> Result<EnginePlan> {
    let speed = LEAST_SPEED.max(STATES_FOR_A_SPARSE_MOVE * job.moves as u64);
    let Some((reduction, state_bounds)) = job.rules() else {
        let ranked = job.space.ranked().ok_or_else(|| job.unsuited(NAME, "it has no ranking"))?;
        let fit = place(job, ranked.size(), 0)?;
        let estimate = fit.estimate(job, Method::Dense, reason);
        return Ok(EnginePlan::new(estimate, speed, move |job| {
            search_own_ranks(job, fit.placement)
        }));
    };
    let unranked = || job.unsuited(NAME, "its states are too wide or too many to rank");
    let packing = BytePacking::of(reduction).ok_or_else(unranked)?;
    let tables = packing.move_table_bytes(reduction.rules.actions.len());
    let ranks = state_bounds.arrangements.to_u64().ok_or_else(unranked)?;
    if ranks > MultisetRanker::MAX_SIZE || tables > MAX_MOVE_TABLES {
        return Err(unranked());
    }
    if ranks > MANY_RANKS {
        place(job, ranks, tables + MultisetRanker::MAX_BYTES)?;
    }
    let ranker = MultisetRanker::new(reduction).ok_or_else(unranked)?;
    let fit = place(job, ranks, tables + ranker.bytes() + PairRanker::BYTES)?;
    let estimate = fit.estimate(job, Method::Dense, reason);
    Ok(EnginePlan::new(estimate, speed, move |job| search_rules(job, ranker, fit.placement)))
}

/// Places the planes of this many ranks, beside `tables` of this size for the ranker and the moves.
fn place(job: &Job<'_, '_>, ranks: u64, tables: u64) -> Result<Fit> {
    // Sizes past this bound saturate, and are refused all the same.
    let geometry = Geometry::of_ranks(ranks.min(1 << 60));
    let mut memory = PlaneMemory::new(job, Encoding::Distances, geometry.shape(), tables);
    memory.visited = memory.plane;
    // The processes of a cluster do not share this engine.
    let fit = memory.place(&job.context.alone());
    fit.map_err(|lack| job.too_large(lack))
}

fn search_rules<'p>(
    job: &Job<'_, 'p>,
    ranker: MultisetRanker,
    placement: Placement,
) -> Result<Finished<'p>> {
    let version_1_method = format!("dense, ranks: {}", ranker.size());
    let shape = (Geometry::of_ranks(ranker.size()), placement);
    let start = PlaneStart::of_rules(job, &ranker, Layout::Dense, version_1_method, shape)?;
    let searched = match ranker.packing.bytes() {
        ..=4 => search_packed::<u32>(job, &ranker, start),
        5..=8 => search_packed::<u64>(job, &ranker, start),
        _ => search_packed::<u128>(job, &ranker, start),
    }?;
    Ok(searched.with_index(index_of_states(job.reduction(), ranker)))
}

/// Searches rules whose states fit the integer type `W`.
fn search_packed<W: PackedState>(
    job: &Job<'_, '_>,
    ranker: &MultisetRanker,
    start: PlaneStart,
) -> Result<Searched> {
    let reduction = job.reduction();
    // A state's images lie all over the visited set, so symmetries need all of it at once.
    let is_whole = start.placement.frontier_cache >= 8 * start.geometry.words() as u64;
    let generators = if is_whole { job.symmetries(MAX_SYMMETRIES) } else { Vec::new() };
    let group = SymmetryGroup::generated_by(&generators, reduction, MAX_SYMMETRIES);
    let group = group.expect("the generators were chosen to fit");
    search(job, PackedGraph::<W>::new(&reduction.rules, ranker, &group), ranker.size(), start)
}

fn search_own_ranks<'p>(job: &Job<'_, 'p>, placement: Placement) -> Result<Finished<'p>> {
    let ranked = job.space.ranked().expect("the plan has found a ranking");
    let store =
        job.open_store(&Layout::Dense, String::new(), &|state| Some(vec![ranked.rank(state)?]))?;
    let goals = job.space.goals().iter().map(|goal| ranked.promised_rank(goal));
    let start = PlaneStart {
        layout: Layout::Dense,
        geometry: Geometry::of_ranks(ranked.size()),
        sides: None,
        placement,
        goals: goals.collect::<Result<_>>()?,
        forbidden: Vec::new(),
        weights: Vec::new(),
        store,
    };
    let searched = search(job, ranked, ranked.size(), start)?;
    Ok(searched.with_index(Box::new(OwnRanks(job.space.puzzle.graph.clone()))))
}

fn search(
    job: &Job<'_, '_>,
    graph: impl DenseGraph,
    ranks: u64,
    start: PlaneStart,
) -> Result<Searched> {
    let engine = DenseEngine::new(graph, ranks, visited_size(job, &start))?;
    let costs = &job.space.costs;
    if costs.are_unit() {
        return start.run(job, engine);
    }
    let store = start.store.clone();
    let mut engine = DenseWithCosts::new(start.with_planes(job, engine)?, costs.greatest());
    let counts = job.run_levels(&mut engine, store.as_deref())?;
    let kept = Kept::Planes(Box::new(engine.into_planes()));
    Ok(Searched { counts, kept, layout: Layout::Dense, store })
}

/// Works out how much of the visited set fits in memory, and how many copies of it.
fn visited_size(job: &Job<'_, '_>, start: &PlaneStart) -> VisitedSize {
    let PlaneStart { geometry, placement, .. } = start;
    let Context { budget, options, .. } = job.context;
    let fitting = placement.frontier_cache as usize / 8;
    if fitting < geometry.words() {
        let segments = (fitting / geometry.segment_words()).max(1);
        return VisitedSize { segments, copies: 1, list_bytes: 0 };
    }
    // Half of what the planned planes leave is kept for further planes, in case the search is deep.
    let planned = plane_count(job) * placement.frontier_cache;
    let spare = placement.resident_budget.saturating_sub(planned) / 2;
    let copies = budget.threads.min((MOST_COPIED_BYTES / placement.frontier_cache).max(1) as usize);
    let other_copies = (copies as u64 - 1) * placement.frontier_cache;
    let has_copies = geometry.words() <= options.tuning.cached_words && other_copies <= spare;
    let for_lists = if has_copies { spare - other_copies } else { spare };
    let list_bytes =
        (for_lists / 2).min(4 * placement.frontier_cache).min(options.tuning.most_listed);
    VisitedSize {
        segments: geometry.segments(),
        copies: if has_copies { copies } else { 1 },
        list_bytes: list_bytes as usize,
    }
}
