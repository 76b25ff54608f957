//! Carrying out a search's plan: building the index, starting the engine, and keeping its levels.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::context::Context;
use super::events::Event;
use super::footprint::{BlockFootprint, visited_size};
use super::level_loop::{LevelCounts, run_saved_levels};
use super::planner::Choice;
use super::search_plan::{SearchPlan, Traits};
use super::version_1;
use crate::engine::{
    BlockEngine, ClassGraph, DenseEngine, LevelStep, Levels, Monitor, NodeGraph, OnPlanes,
    PackedGraph, PlaneEngine, PuzzleGraph, RankedGraph, RankedLevels, RankedPuzzle, Resume,
    SparseEngine,
};
use crate::group::{Perm, generators_within};
use crate::index::{
    BlockIndex, BlockLayout, INDEX_VERSION, Layout, MultisetRanker, OwnRanking, PackedState,
    Reduced, Space, StateRanking,
};
use crate::puzzle::{Puzzle, Ranking};
use crate::reduce::{
    Keep, ReducedRules, ReducedState, Reduction, SymmetryGroup, symmetry_generators,
};
use crate::storage::{
    CheckpointStore, Checkpoints, Geometry, Job, LevelPlanes, Placement, StoredIndex,
};
use crate::support::error::{Conflict, Error, Result};
use crate::support::phrases::counted;
use crate::support::shortage::{Remedy, Shortage};

/// The largest symmetry groups worth using: past these, comparing images costs more than it saves.
const DENSE_SYMMETRIES: usize = 48;
const SPARSE_SYMMETRIES: usize = 240;

/// What a search found, with the puzzle that it searched.
pub(crate) struct Explored<'p, P: Puzzle> {
    pub(crate) space: Space<'p, P>,
    pub(crate) context: Context,
    pub(crate) traits: Traits<P::State>,
    /// The size of each level. There is at least one.
    pub(crate) counts: Vec<u64>,
    pub(crate) levels: Box<dyn Levels<P::State> + 'p>,
    /// Why memory ended the search, if it did.
    pub(crate) shortage: Option<Shortage>,
    pub(crate) checkpoints: Checkpoints,
}

/// What an engine leaves behind.
struct Finished<'p, S> {
    counts: LevelCounts,
    levels: Box<dyn Levels<S> + 'p>,
    store: Option<Arc<CheckpointStore>>,
}

impl<'p, P: Puzzle + 'p> SearchPlan<'p, P> {
    pub(crate) fn run(self) -> Result<Explored<'p, P>> {
        let Self { space, context, estimate, traits, choice, whole_distances, remedies } = self;
        context.emit(Event::Note(&estimate.to_string()));
        // Only blocks are shared among processes.
        let mut context =
            if matches!(choice, Choice::Blocks(_)) { context } else { context.alone() };
        if let Some(limit) = context.tighter_limit() {
            if matches!(choice, Choice::Sparse(_)) {
                context.budget.limit = limit.bytes / 8 * 7;
            } else if estimate.memory > limit.bytes {
                return Err(Shortage::of_system_limit(estimate.memory, limit).into());
            }
        }
        let total = traits.count.as_ref().and_then(|count| count.high.to_u64());
        let run = Run { space: &space, context: &context, total, whole_distances };
        let Finished { counts, levels, store } = context.install(|| match choice {
            Choice::Sparse(saved) => run.sparse(saved),
            Choice::Dense(Some(ranker), placement) => run.dense(ranker, placement),
            Choice::Dense(None, placement) => run.dense_by_own_ranking(placement),
            Choice::Blocks(layout) => run.blocks(layout),
        })?;

        let LevelCounts { counts, out_of_memory } = counts;
        assert!(!counts.is_empty(), "the goals are level 0");
        if let Some(count) = &traits.count {
            let found = num_bigint::BigUint::from(counts.iter().sum::<u64>());
            let is_whole = !out_of_memory && context.options.max_distance.is_none();
            assert!(found <= count.high, "a search finds no more states than were proven");
            assert!(
                !(is_whole && count.is_exact()) || found == count.high,
                "a search finds every state"
            );
        }
        let shortage = out_of_memory.then(|| shortage_after(&counts, remedies, &context));
        Ok(Explored {
            space,
            context,
            traits,
            counts,
            levels,
            shortage,
            checkpoints: Checkpoints(store),
        })
    }
}

/// Why the search ended after these levels. `remedies` would have let a better engine fit.
fn shortage_after(counts: &[u64], remedies: Vec<Remedy>, context: &Context) -> Shortage {
    let when = format!("after {}", counted(counts.len(), "level"));
    let mut shortage = Shortage::out_of_memory(context.budget.limit, &when);
    if remedies.iter().any(|remedy| matches!(remedy, Remedy::Memory(_))) {
        shortage.remedies.clear();
    }
    shortage
        .remedies
        .extend(remedies.into_iter().filter(|remedy| !matches!(remedy, Remedy::MaxDistance(_))));
    shortage.or(Remedy::MaxDistance(counts.len() as u32 - 1))
}

/// A search about to start.
struct Run<'a, 'p, P: Puzzle> {
    space: &'a Space<'p, P>,
    context: &'a Context,
    /// The most states that it can find.
    total: Option<u64>,
    whole_distances: bool,
}

/// What an engine that keeps planes starts from.
struct PlaneStart {
    geometry: Geometry,
    placement: Placement,
    goals: Vec<u64>,
    forbidden: Vec<u64>,
    store: Option<Arc<CheckpointStore>>,
}

impl<'p, P: Puzzle + 'p> Run<'_, 'p, P> {
    fn reduced(&self) -> &Reduced<P::State> {
        self.space.reduced.as_ref().expect("only a definition gets this index")
    }

    /// Opens the work folder, if there is one, for an index that numbers states by `rank`.
    fn open_store(
        &self,
        layout: &Layout,
        version_1_method: String,
        rank: impl Fn(&P::State) -> Option<Vec<u64>>,
    ) -> Result<Option<Arc<CheckpointStore>>> {
        if self.context.work_dir().is_none() {
            return Ok(None);
        }
        let probes = self.space.probes(self.context.options.max_distance, &rank)?;
        let job = Job {
            puzzle: self.space.puzzle.title(),
            fingerprint: self.space.fingerprint()?,
            index: StoredIndex::Described {
                index_version: INDEX_VERSION,
                layout: layout.clone(),
                probes,
            },
        };
        let agrees_with = |probes: &[_]| self.space.agrees_with(probes, &rank);
        self.context.open_store(job, version_1_method, &agrees_with).map(Some)
    }

    fn levels(
        &self,
        engine: &mut impl Resume,
        store: Option<&CheckpointStore>,
    ) -> Result<LevelCounts> {
        let is_whole = self.context.options.max_distance.is_none();
        let total = if is_whole { self.total } else { None };
        let subject = format!("{}{}", self.context.subject_prefix, self.space.puzzle.title());
        self.context.emit(Event::Search { of: &subject });
        self.context.task("states", total, || run_saved_levels(engine, store, self.context))
    }

    /// Generators of a group of at most `limit` symmetries, if they are worth finding.
    fn symmetries(&self, reduction: &Reduction, limit: usize) -> Vec<Perm> {
        let options = &self.context.options;
        let is_small = self.total.is_some_and(|total| total < options.tuning.symmetry_from);
        if !options.symmetry || is_small {
            return Vec::new();
        }
        generators_within(&symmetry_generators(reduction, Keep::Goals), limit)
    }

    fn sparse(&self, saved: Option<Layout>) -> Result<Finished<'p, P::State>> {
        let Some(reduced) = &self.space.reduced else {
            let classes = match saved {
                Some(Layout::Packed { classes }) => classes,
                _ => self.context.options.symmetry && self.space.has_own_goals(),
            };
            let graph = PuzzleGraph { space: self.space.clone(), classes };
            return self.sparse_on(graph, &Layout::Packed { classes }, String::new());
        };
        let symmetries = match saved {
            Some(Layout::Sparse { symmetries }) => symmetries,
            _ => self.symmetries(&reduced.reduction, SPARSE_SYMMETRIES),
        };
        let Some(group) =
            SymmetryGroup::generated_by(&symmetries, &reduced.reduction, usize::from(u16::MAX))
        else {
            let folder = self.context.work_dir().expect("symmetries that were found make a group");
            return Err(Error::WorkDir { folder: folder.clone(), conflict: Conflict::Newer });
        };
        let method = version_1::sparse_method(group.order());
        self.sparse_on(
            ClassGraph::new(reduced.clone(), group),
            &Layout::Sparse { symmetries },
            method,
        )
    }

    fn sparse_on(
        &self,
        graph: impl NodeGraph<State = P::State> + 'p,
        layout: &Layout,
        version_1_method: String,
    ) -> Result<Finished<'p, P::State>> {
        let store = self.open_store(layout, version_1_method, |state| {
            let mut words = vec![0; graph.node_words()];
            graph.pack(&graph.node(state)?, &mut words);
            Some(words)
        })?;
        let budget = &self.context.budget;
        let mut engine = SparseEngine::new(graph, budget.data(), budget.limit);
        let counts = self.levels(&mut engine, store.as_deref())?;
        Ok(Finished { counts, levels: Box::new(engine), store })
    }

    fn dense(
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

    fn dense_by_own_ranking(&self, placement: Placement) -> Result<Finished<'p, P::State>> {
        let ranking = OwnRanking(self.space.puzzle.clone());
        let store = self
            .open_store(&Layout::Dense, String::new(), |state| Some(vec![ranking.rank(state)?]))?;
        let graph = RankedPuzzle::new(&*self.space.puzzle);
        let start = PlaneStart {
            geometry: Geometry::of_ranks(ranking.size()),
            placement,
            goals: self
                .space
                .goals()
                .map(|goal| graph.promised_rank(&goal))
                .collect::<Result<_>>()?,
            forbidden: Vec::new(),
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
        let size = visited_size(ranks, start.placement, &self.context.budget);
        self.on_planes(DenseEngine::new(graph, ranks, size)?, start)
    }

    fn blocks(&self, block_layout: BlockLayout) -> Result<Finished<'p, P::State>> {
        let reduced = self.reduced();
        let rules = &reduced.reduction.rules;
        let footprint = BlockFootprint::new(rules, &block_layout, self.whole_distances);
        let index = self.block_index(rules, &block_layout, &footprint)?;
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
        let (counts, planes) = self.on_planes(engine, start)?;
        Ok(ranked(counts, planes, reduced.ranking(index), layout, store))
    }

    /// Builds the index as far as it fits, which is all of it if the plan knew the count.
    fn block_index(
        &self,
        rules: &ReducedRules,
        layout: &BlockLayout,
        footprint: &BlockFootprint,
    ) -> Result<BlockIndex> {
        let Context { budget, .. } = self.context;
        let may_hold = |blocks: usize| {
            self.context.check_cancelled().is_ok()
                && footprint.of(blocks as u64).place(budget).is_ok()
        };
        let index = BlockIndex::new(rules, layout, self.context.processes().count(), may_hold);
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
        let PlaneStart { geometry, placement, goals, forbidden, store } = start;
        let processes = self.context.processes().clone();
        let planes =
            LevelPlanes::new(geometry, placement, self.whole_distances, processes, store.clone())?;
        let step = LevelStep::new(planes, forbidden);
        let mut engine = OnPlanes {
            thin_limit: self
                .context
                .options
                .tuning
                .thin_limit
                .unwrap_or_else(|| engine.thin_limit()),
            thin_frontier: Vec::new(),
            engine,
            step,
            goals,
            memory_limit: self.context.budget.limit,
        };
        let counts = self.levels(&mut engine, store.as_deref())?;
        let mut planes = engine.into_planes();
        planes.finish_search(store.as_ref())?;
        Ok((counts, planes))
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
