//! Starting the engines that keep planes: building the index, and placing the planes.

use std::sync::Arc;

use super::context::Context;
use super::dial_plan::DialPlan;
use super::events::Event;
use super::footprint::{BlockFootprint, visited_size};
use super::launch::{Finished, Run};
use super::level_loop::LevelCounts;
use super::version_1;
use crate::engine::{
    BlockEngine, DenseEngine, DenseWithCosts, DialEngine, LevelStep, Monitor, OnPlanes,
    PackedGraph, PlaneEngine, RankedGraph, RankedLevels, RankedPuzzle,
};
use crate::index::{
    BlockIndex, BlockLayout, Layout, MultisetRanker, OwnRanking, PackedState, StateRanking,
};
use crate::puzzle::{Puzzle, Ranking};
use crate::reduce::{ReducedRules, ReducedState, SymmetryGroup};
use crate::storage::{CheckpointStore, Geometry, LevelPlanes, Placement};
use crate::support::error::Result;
use crate::support::shortage::{Remedy, Shortage};

/// The largest symmetry group worth using: past this, comparing images costs more than it saves.
const DENSE_SYMMETRIES: usize = 48;
/// The level after a thin one is held as a list, which each move of each state may add to.
const MOST_THIN_MOVES: u64 = 1 << 18;
/// More blocks than this take seconds to list.
const MANY_BLOCKS: u64 = 1 << 20;

/// What an engine that keeps planes starts from.
struct PlaneStart {
    geometry: Geometry,
    placement: Placement,
    goals: Vec<u64>,
    forbidden: Vec<u64>,
    /// How many symmetric blocks each stands for. Empty if that is always 1.
    weights: Vec<u8>,
    store: Option<Arc<CheckpointStore>>,
}

impl<'p, P: Puzzle + 'p> Run<'_, 'p, P> {
    pub(super) fn dense(
        &self,
        ranker: MultisetRanker,
        placement: Placement,
    ) -> Result<Finished<'p, P::State>> {
        let reduced = self.reduced();
        let method = version_1::dense_method(ranker.size());
        let store = self.open_store(&Layout::Dense, method, |state| {
            Some(vec![ranker.rank(&reduced.reduce(state)?)?])
        })?;
        let geometry = Geometry::of_ranks(ranker.size());
        let start =
            plane_start(&reduced.reduction.rules, &ranker, geometry, placement, store.clone());
        let (counts, planes) = match ranker.packing.bytes() {
            ..=4 => self.dense_packed::<u32>(&ranker, start),
            5..=8 => self.dense_packed::<u64>(&ranker, start),
            _ => self.dense_packed::<u128>(&ranker, start),
        }?;
        Ok(ranked(counts, planes, reduced.ranking(ranker), Layout::Dense, store))
    }

    fn dense_packed<W: PackedState>(
        &self,
        ranker: &MultisetRanker,
        start: PlaneStart,
    ) -> Result<(LevelCounts, LevelPlanes)> {
        let reduction = &self.reduced().reduction;
        // A state's images lie all over the visited set, so they need all of it at once.
        let is_whole = start.placement.staging >= 8 * start.geometry.words() as u64;
        let generators =
            if is_whole { self.symmetries(reduction, DENSE_SYMMETRIES) } else { Vec::new() };
        let group = SymmetryGroup::generated_by(&generators, reduction, DENSE_SYMMETRIES);
        let group = group.expect("the generators were chosen to fit");
        self.dense_on(PackedGraph::<W>::new(&reduction.rules, ranker, &group), ranker.size(), start)
    }

    pub(super) fn dense_by_own_ranking(
        &self,
        placement: Placement,
    ) -> Result<Finished<'p, P::State>> {
        let ranking = OwnRanking(self.space.puzzle.clone());
        let store = self
            .open_store(&Layout::Dense, String::new(), |state| Some(vec![ranking.rank(state)?]))?;
        let graph = RankedPuzzle::new(self.space);
        let start = PlaneStart {
            geometry: Geometry::of_ranks(ranking.size()),
            placement,
            goals: self
                .space
                .goals()
                .map(|goal| graph.promised_rank(&goal))
                .collect::<Result<_>>()?,
            forbidden: Vec::new(),
            weights: Vec::new(),
            store: store.clone(),
        };
        let (counts, planes) = self.dense_on(graph, ranking.size(), start)?;
        Ok(ranked(counts, planes, Box::new(ranking), Layout::Dense, store))
    }

    fn dense_on(
        &self,
        graph: impl RankedGraph,
        ranks: u64,
        start: PlaneStart,
    ) -> Result<(LevelCounts, LevelPlanes)> {
        let Context { budget, options, .. } = self.context;
        let size =
            visited_size(ranks, start.placement, budget, self.whole_distances, &options.tuning);
        let engine = DenseEngine::new(graph, ranks, size)?;
        if self.space.costs.are_unit() {
            return self.on_planes(engine, start);
        }
        let store = start.store.clone();
        let mut engine =
            DenseWithCosts::new(self.with_planes(engine, start)?, self.space.costs.greatest());
        Ok((self.levels(&mut engine, store.as_deref())?, engine.into_planes()))
    }

    pub(super) fn dials(
        &self,
        plan: DialPlan,
        placement: Placement,
    ) -> Result<Finished<'p, P::State>> {
        let reduced = self.reduced();
        let rules = &reduced.reduction.rules;
        let layout = plan.layout();
        let DialPlan { index, transfers } = plan;
        let store = self.open_store(&layout, String::new(), |state| {
            Some(vec![index.rank(&reduced.reduce(state)?)?])
        })?;
        let start =
            plane_start(rules, &index, DialEngine::geometry(&index), placement, store.clone());
        let (counts, planes) = self.on_planes(DialEngine::new(&index, &transfers, rules), start)?;
        Ok(ranked(counts, planes, reduced.ranking(index), layout, store))
    }

    pub(super) fn blocks(&self, block_layout: BlockLayout) -> Result<Finished<'p, P::State>> {
        let reduced = self.reduced();
        let rules = &reduced.reduction.rules;
        let footprint = BlockFootprint::new(rules, &block_layout, self.whole_distances);
        let index = self.block_index(&block_layout, &footprint)?;
        let method = version_1::blocks_method(&block_layout);
        let layout = Layout::Blocks { layout: block_layout };
        let store = self.open_store(&layout, method, |state| {
            Some(vec![index.rank(&reduced.reduce(state)?)?])
        })?;

        let engine = BlockEngine::new(&index, rules, self.context.options.kernel)?;
        for kernel in engine.faulty_kernels() {
            let note =
                format!("the {kernel:?} kernel fails its test on this processor, and is not used");
            self.context.emit(Event::Note(&note));
        }
        let placement = footprint.place(&index, &self.context.budget).map_err(|needed| {
            let job_needs =
                format!("with its index, the search of {} needs", self.space.puzzle.title());
            Shortage::of_memory(&job_needs, needed, self.context.budget.limit)
        })?;
        let start = plane_start(rules, &index, engine.geometry(), placement, store.clone());
        let start = PlaneStart { weights: index.class_sizes(), ..start };
        let (counts, planes) = self.on_planes(engine, start)?;
        Ok(ranked(counts, planes, reduced.ranking(index), layout, store))
    }

    /// Builds the index as far as it fits, which is all of it if the plan knew the count.
    fn block_index(&self, layout: &BlockLayout, footprint: &BlockFootprint) -> Result<BlockIndex> {
        let Context { budget, .. } = self.context;
        if self.total.is_some_and(|states| states / footprint.block_states as u64 > MANY_BLOCKS) {
            self.context.emit(Event::Note("first, the list of its blocks"));
        }
        let may_hold = |blocks: usize| {
            self.context.check_cancelled().is_ok()
                && footprint.of(blocks as u64).place(budget).is_ok()
        };
        let index = BlockIndex::new(
            &self.reduced().reduction,
            layout,
            self.context.processes().count(),
            may_hold,
        );
        self.context.check_cancelled()?;
        index.ok_or_else(|| {
            let when = format!("while the blocks of {} were listed", self.space.puzzle.title());
            Shortage::out_of_memory(budget.limit, &when).or(Remedy::FewerMoves).into()
        })
    }

    fn on_planes(
        &self,
        engine: impl PlaneEngine,
        start: PlaneStart,
    ) -> Result<(LevelCounts, LevelPlanes)> {
        let store = start.store.clone();
        let mut engine = self.with_planes(engine, start)?;
        let counts = self.levels(&mut engine, store.as_deref())?;
        let mut planes = engine.into_planes();
        planes.finish_search(store.as_ref())?;
        Ok((counts, planes))
    }

    fn with_planes<E: PlaneEngine>(&self, engine: E, start: PlaneStart) -> Result<OnPlanes<E>> {
        let PlaneStart { geometry, placement, goals, forbidden, weights, store } = start;
        let processes = self.context.processes().clone();
        let planes = LevelPlanes::new(geometry, placement, self.whole_distances, processes, store)?;
        let step = LevelStep::new(planes, forbidden, weights);
        let thin_limit = engine.thin_limit().min(MOST_THIN_MOVES / self.moves.max(1) as u64);
        Ok(OnPlanes {
            thin_limit: self.context.options.tuning.thin_limit.unwrap_or(thin_limit),
            unmarked: None,
            engine,
            step,
            goals,
            memory_limit: self.context.budget.limit,
        })
    }
}

fn plane_start(
    rules: &ReducedRules,
    ranking: &impl Ranking<ReducedState>,
    geometry: Geometry,
    placement: Placement,
    store: Option<Arc<CheckpointStore>>,
) -> PlaneStart {
    let goals = rules.goals.iter().map(|goal| ranking.rank(goal).expect("an index has the goals"));
    // A forbidden state that has no rank could not be reached anyway.
    let forbidden = rules.forbidden.iter().filter_map(|state| ranking.rank(state));
    PlaneStart {
        geometry,
        placement,
        goals: goals.collect(),
        forbidden: forbidden.collect(),
        weights: Vec::new(),
        store,
    }
}

fn ranked<'p, S: 'p>(
    counts: LevelCounts,
    planes: LevelPlanes,
    ranking: StateRanking<'p, S>,
    layout: Layout,
    store: Option<Arc<CheckpointStore>>,
) -> Finished<'p, S> {
    Finished { counts, levels: Box::new(RankedLevels { planes, ranking, layout }), store }
}
