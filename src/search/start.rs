//! Carrying out a plan: building the index, starting the engine, and keeping what it found.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::blocks::Blocks;
use super::dense::{Dense, RankedGraph, UserGraph};
use super::journal::{Job, Journal};
use super::kernel::Shuffler;
use super::level_loop::{Expand, run_levels};
use super::levels::{Levels, Ranked, Reduced};
use super::options::{Engine, Event, Search};
use super::packed_graph::PackedGraph;
use super::plan::{Method, Needs, Plan};
use super::planes::{Geometry, Housing, Planes};
use super::sparse::{Graph, Keyed, Plain, Sparse};
use crate::definition::{Definition, Puzzle, Ranking, State, Structure};
use crate::index::{
    BlockIndex, BlockLayout, Keep, Keys, MultisetRanker, Reduction, Symmetries, SymmetryGroup, Word,
};
use crate::support::error::{Error, Result};

/// The largest symmetry groups worth using: past these, comparing images costs more than it saves.
const DENSE_SYMMETRIES: usize = 48;
const SPARSE_SYMMETRIES: usize = 240;

/// What a search found.
pub(crate) struct Outcome<'p, S> {
    pub(crate) counts: Vec<u64>,
    pub(crate) levels: Box<dyn Levels<S> + 'p>,
    /// Why the sparse engine stopped before the end, if memory made it.
    pub(crate) shortage: Option<Error>,
    pub(crate) journal: Option<Arc<Journal>>,
}

/// An engine that keeps its levels in planes.
pub(super) trait Grow {
    /// Adds the level at `distance`, which is not 0, and returns its size.
    fn grow(&mut self, planes: &mut Planes, distance: u32) -> Result<u64>;

    /// Learns the sizes of levels that it did not make.
    fn resume(&mut self, _counts: &[u64]) {}
}

struct OnPlanes<G> {
    engine: G,
    planes: Planes,
    goals: Vec<u64>,
}

impl<G: Grow> Expand for OnPlanes<G> {
    fn expand(&mut self, distance: u32) -> Result<u64> {
        if distance > 0 {
            return self.engine.grow(&mut self.planes, distance);
        }
        self.planes.seed(&mut self.goals).inspect(|&count| self.engine.resume(&[count]))
    }

    fn unsaved_bytes(&self) -> u64 {
        self.planes.unsaved_bytes()
    }

    fn save(&mut self, _: &Journal) -> Result<Vec<u64>> {
        self.planes.save()
    }

    fn saved(&mut self) {
        self.planes.saved();
    }

    fn restore(&mut self, journal: &Journal, counts: &[u64], record: &[u64]) -> Result<()> {
        self.engine.resume(counts);
        self.planes.restore(journal, counts, record)
    }
}

impl Search {
    /// Searches any puzzle.
    pub(crate) fn explore<'p, P: Puzzle>(&self, puzzle: &'p P) -> Result<Outcome<'p, P::State>> {
        if let Some(structure) = puzzle.structure() {
            return self.follow(Plan::new(structure.definition, self)?, structure);
        }
        if self.work_dir.is_some() {
            return Err(Error::input("only a `Definition` can use a work folder"));
        }
        let run = Run { search: self, journal: None, total: None };
        let unfit = |engine: &str, why: &str| {
            Err(Error::Input(format!("the {engine} engine cannot take this puzzle: {why}")))
        };
        let ranking = match (self.engine, puzzle.ranking()) {
            (Engine::Blocks, _) => return unfit("block", "it is not a `Definition`"),
            (Engine::Dense, None) => return unfit("dense", "it has no ranking"),
            (Engine::Sparse, _) | (_, None) => return run.sparse(Plain(puzzle)),
            (_, Some(ranking)) => ranking,
        };
        let housing = match Needs::dense(ranking.size().min(1 << 60), 0, true).house(self) {
            Ok((housing, _)) => housing,
            Err(_) if self.engine == Engine::Auto => return run.sparse(Plain(puzzle)),
            Err(need) => return Err(Error::TooLarge(format!("the dense engine needs {need}"))),
        };
        let graph = || UserGraph { puzzle, ranking };
        let goals = puzzle.goals().iter().map(|goal| graph().rank(goal)).collect::<Result<_>>()?;
        let (counts, planes) = run.dense(graph(), ranking.size(), housing, goals, Vec::new())?;
        Ok(run.outcome(counts, Ranked { planes, ranking: Box::new(graph()), recipe: None }))
    }

    /// Searches a definition by a plan made for it with these settings.
    pub(crate) fn follow<'p, S: 'p>(
        &self,
        plan: Plan,
        structure: Structure<'_, S>,
    ) -> Result<Outcome<'p, S>> {
        let Structure { definition, as_cells, from_cells } = structure;
        let summary = plan.to_string();
        let (pieces, count, method) = plan.into_method()?;
        self.tell(Event::Note(&summary));
        // Only blocks are dealt among ranks.
        let alone = Search { peers: None, ..self.clone() };
        let start = Start { definition, pieces: &pieces, total: count.high.to_u64() };
        let Outcome { counts, levels, shortage, journal } = match method {
            Method::Sparse => start.sparse(&alone),
            Method::Dense(diagram) => start.dense(&alone, diagram),
            Method::Blocks(recipe) => start.blocks(self, recipe),
        }?;
        Ok(Outcome {
            counts,
            levels: Box::new(Reduced { pieces, levels, as_cells, from_cells }),
            shortage,
            journal,
        })
    }
}

/// A definition about to be searched.
struct Start<'a> {
    definition: &'a Definition,
    pieces: &'a Arc<Reduction>,
    total: Option<u64>,
}

impl Start<'_> {
    fn run<'s>(&self, search: &'s Search, method: String) -> Result<Run<'s>> {
        let Definition { name, rules, .. } = self.definition;
        let job = search.work_dir.as_ref().map(|_| Job {
            puzzle: name.clone(),
            fingerprint: rules.fingerprint(),
            method,
        });
        let journal = job.map_or(Ok(None), |job| Journal::open(search, job))?;
        Ok(Run { search, journal, total: self.total.filter(|_| search.max_distance.is_none()) })
    }

    fn symmetries(&self, search: &Search, limit: usize) -> SymmetryGroup {
        if search.symmetry && self.total.is_none_or(|total| total >= search.symmetry_from) {
            Symmetries::of(self.pieces, Keep::Goals).group(limit)
        } else {
            SymmetryGroup::default()
        }
    }

    fn house(&self, needs: &Needs, search: &Search) -> Result<Housing> {
        let advice = "try a larger --memory, or --work-dir";
        let (housing, _) = needs.house(search).map_err(|need| {
            Error::TooLarge(format!(
                "{} is too large: it needs {need}; {advice}",
                self.definition.name
            ))
        })?;
        Ok(housing)
    }

    /// The ranks of the goals, and of the forbidden states.
    fn ranks(&self, ranking: &impl Ranking<State>) -> (Vec<u64>, Vec<u64>) {
        let ranks =
            |states: &[State]| states.iter().filter_map(|state| ranking.rank(state)).collect();
        (ranks(&self.pieces.rules.goals), ranks(&self.pieces.rules.forbidden))
    }

    fn sparse(&self, search: &Search) -> Result<Outcome<'static, State>> {
        let group = self.symmetries(search, SPARSE_SYMMETRIES);
        let run = self.run(search, format!("sparse, symmetries: {}", group.order()))?;
        run.sparse(Keyed { pieces: self.pieces.clone(), keys: Keys::of(self.pieces), group })
    }

    fn dense(&self, search: &Search, diagram: MultisetRanker) -> Result<Outcome<'static, State>> {
        let run = self.run(search, format!("dense, ranks: {}", diagram.size()))?;
        let (counts, planes) = match diagram.packing.bytes() {
            ..=4 => self.dense_in::<u32>(&run, &diagram),
            5..=8 => self.dense_in::<u64>(&run, &diagram),
            _ => self.dense_in::<u128>(&run, &diagram),
        }?;
        Ok(run.outcome(counts, Ranked { planes, ranking: Box::new(diagram), recipe: None }))
    }

    fn dense_in<W: Word>(
        &self,
        run: &Run<'_>,
        diagram: &MultisetRanker,
    ) -> Result<(Vec<u64>, Planes)> {
        let needs = Needs::dense(
            diagram.size(),
            diagram.bytes(),
            run.search.needs_whole_distances(&self.pieces.rules),
        );
        let housing = self.house(&needs, run.search)?;
        // A state's images lie all over the ball, so they need all of it at once.
        let group = self.symmetries(
            run.search,
            if housing.staging < needs.ball { 1 } else { DENSE_SYMMETRIES },
        );
        let (goals, forbidden) = self.ranks(diagram);
        run.dense(
            PackedGraph::<W>::new(&self.pieces.rules, diagram, &group),
            diagram.size(),
            housing,
            goals,
            forbidden,
        )
    }

    fn blocks(&self, search: &Search, recipe: BlockLayout) -> Result<Outcome<'static, State>> {
        let rules = &self.pieces.rules;
        let layout = xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(&recipe).unwrap_or_default());
        let run = self.run(search, format!("blocks, layout: {layout:016x}"))?;
        let ranks = search.peers.as_ref().map_or(1, |peers| peers.size());
        let bits = if search.work_dir.is_some() { 0 } else { 3 * recipe.block_size().1 / ranks };
        let limit = search.room() / (3 * BlockIndex::bytes_per_block(rules)).max(bits as u64 / 8);
        let index = BlockIndex::new(rules, &recipe, limit as usize, ranks).ok_or_else(|| {
            let name = &self.definition.name;
            Error::TooLarge(format!("{name} is too large: its blocks pass the memory limit; try --max-distance, or a larger --memory"))
        })?;

        let geometry =
            Geometry::new(index.blocks(), index.group.block_bits() / 64, index.group.order());
        let index_bytes = index.bytes() + index.blocks() as u64 * Planes::BYTES_PER_BLOCK;
        let needs = Needs {
            plane: index.size() / 8,
            index: index_bytes,
            ball: 0,
            whole_distances: search.needs_whole_distances(rules),
        };
        let (goals, forbidden) = self.ranks(&index);
        let engine =
            Blocks { index: &index, shuffler: Shuffler::new(&index.group, search.kernel)? };
        let (counts, planes) =
            run.on_planes(engine, geometry, self.house(&needs, search)?, goals, forbidden)?;
        Ok(run.outcome(counts, Ranked { planes, ranking: Box::new(index), recipe: Some(recipe) }))
    }
}

/// One pass through the level loop.
struct Run<'a> {
    search: &'a Search,
    journal: Option<Arc<Journal>>,
    total: Option<u64>,
}

impl Run<'_> {
    fn levels(&self, engine: &mut impl Expand, counts: &mut Vec<u64>) -> Result<()> {
        self.search.tell(Event::Started { unit: "states", total: self.total });
        let result = run_levels(engine, self.search, self.journal.as_deref(), counts);
        self.search.tell(Event::Finished);
        result.and_then(|()| {
            if counts.is_empty() { Err(Error::input("the puzzle has no goal")) } else { Ok(()) }
        })
    }

    fn outcome<'p, S>(self, counts: Vec<u64>, levels: impl Levels<S> + 'p) -> Outcome<'p, S> {
        Outcome { counts, levels: Box::new(levels), shortage: None, journal: self.journal }
    }

    fn sparse<'p, G: Graph + 'p>(self, graph: G) -> Result<Outcome<'p, G::State>> {
        let (mut engine, mut counts) = (Sparse::new(graph, self.search), Vec::new());
        match self.levels(&mut engine, &mut counts) {
            Err(error @ Error::TooLarge(_)) if !counts.is_empty() => {
                Ok(Outcome { shortage: Some(error), ..self.outcome(counts, engine) })
            }
            result => result.map(|()| self.outcome(counts, engine)),
        }
    }

    fn dense(
        &self,
        graph: impl RankedGraph,
        ranks: u64,
        housing: Housing,
        goals: Vec<u64>,
        forbidden: Vec<u64>,
    ) -> Result<(Vec<u64>, Planes)> {
        let geometry = Geometry::of_ranks(ranks);
        let spare =
            if housing.on_disk { 0 } else { housing.room.saturating_sub(3 * housing.staging) / 2 };
        let fitting = housing.staging as usize / 8;
        let window = if fitting >= geometry.blocks * geometry.words {
            geometry.segments()
        } else {
            fitting / geometry.segment_words()
        };
        self.on_planes(
            Dense::new(graph, ranks, window.max(1), spare as usize / 8)?,
            geometry,
            housing,
            goals,
            forbidden,
        )
    }

    fn on_planes(
        &self,
        engine: impl Grow,
        geometry: Geometry,
        housing: Housing,
        goals: Vec<u64>,
        forbidden: Vec<u64>,
    ) -> Result<(Vec<u64>, Planes)> {
        let planes = Planes::new(geometry, housing, forbidden, self.search, self.journal.clone())?;
        let (mut engine, mut counts) = (OnPlanes { engine, planes, goals }, Vec::new());
        self.levels(&mut engine, &mut counts)?;
        engine.planes.serve()?;
        Ok((counts, engine.planes))
    }
}
