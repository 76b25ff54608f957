//! The oracle for instances that are a start and a target.

use std::sync::{Arc, Mutex, OnceLock};

use dashmap::DashMap;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxBuildHasher;

use super::diameter::{Bounds, Eccentricities};
use super::graph::{Graph, UNREACHED};
use super::sweep::Sweep;
use super::{Case, CaseMap, Cases, Distances, Distribution, Oracle, Visit};
use crate::definition::{Definition, MAX_GOALS, Move, State};
use crate::index::{Count, Reduction, Survey};
use crate::search::{Event, Search};
use crate::support::error::{Error, Result};
use crate::support::memory::MIB;
use crate::support::phrases::{bytes, grouped};
use crate::support::random::Random;
use crate::support::sync::{locked, try_get};
use crate::table::Table;

/// Up to this many states, listing the whole graph is quicker than a search for each target.
const SMALL: u32 = 1 << 20;
/// The most states whose pairs are counted: about a day's work on two cores.
const MAX_STATES: u32 = 20_000_000;
/// The most memory for remembered distances.
const CACHE: u64 = 512 * MIB;

pub(super) struct Pairs {
    definition: Arc<Definition>,
    search: Search,
    states: Count,
    /// The table of the paired puzzle, if the user gave one.
    table: Option<Table<'static, Definition>>,
    graph: OnceLock<Graph>,
    sweep: OnceLock<Sweep>,
    /// The distances to some targets of the graph.
    rows: DashMap<usize, Vec<u32>, FxBuildHasher>,
    /// The table of the last target that is not in the graph.
    last: Mutex<Option<Table<'static, Definition>>>,
}

fn count_states(definition: &Definition) -> Result<Count> {
    Ok(Survey::of(&Reduction::of(&definition.rules)?).count)
}

pub(super) fn outline(definition: &Definition) -> Result<String> {
    let states = count_states(definition)?;
    let pairs = Count { low: states.low.pow(2), high: states.high.pow(2), ..states };
    let memory = (&states.high * (Graph::bytes_per_node(definition) + 128) + Search::overhead())
        .to_u64()
        .unwrap_or(u64::MAX);
    let proof = pairs.proof();
    let method = "pairs: 512 searches at once, one from each symmetry class";
    Ok(format!(
        "states  {states}\npairs   {pairs} ({proof})\nengine  {method}\nmemory  {}",
        bytes(memory)
    ))
}

/// The puzzle whose states are this one's pairs.
pub(super) fn paired(definition: &Definition, search: &Search) -> Result<Definition> {
    refuse_above(definition, &count_states(definition)?, MAX_GOALS as u32)?;
    let graph = Graph::new(definition, search)?;
    definition.paired(&graph.nodes().map(|node| graph.state(node)).collect_vec())
}

fn refuse_above(definition: &Definition, states: &Count, limit: u32) -> Result<()> {
    if states.low <= BigUint::from(limit) {
        return Ok(());
    }
    let (name, limit) = (&definition.name, grouped(limit));
    Err(Error::TooLarge(format!(
        "{name} has {states} states, and all pairs are limited to {limit}; try --goal for one \
         search"
    )))
}

impl Pairs {
    pub(super) fn new(
        definition: &Arc<Definition>,
        search: &Search,
        table: Option<Table<'static, Definition>>,
    ) -> Result<Self> {
        Ok(Self {
            states: count_states(definition)?,
            definition: definition.clone(),
            search: search.clone().memory(search.memory_limit()),
            table,
            graph: OnceLock::new(),
            sweep: OnceLock::new(),
            rows: DashMap::default(),
            last: Mutex::new(None),
        })
    }

    fn graph(&self) -> Result<&Graph> {
        try_get(&self.graph, || {
            refuse_above(&self.definition, &self.states, MAX_STATES)?;
            Graph::new(&self.definition, &self.search)
        })
    }

    fn sweep(&self) -> Result<&Sweep> {
        try_get(&self.sweep, || {
            Ok(Sweep::of(self.graph()?, &self.search, None)?.unwrap_or_default())
        })
    }

    fn case(graph: &Graph, start: usize, target: usize) -> Case {
        Case { start: graph.state(start), target: Some(graph.state(target)) }
    }

    /// The nodes that reach at least this far, in the order of their states.
    fn reaching(&self, distance: u32) -> Result<Vec<usize>> {
        let (graph, sweep) = (self.graph()?, self.sweep()?);
        let nodes = graph.nodes().filter(|&node| sweep.eccentricities[node] >= distance);
        Ok(nodes.sorted_by_cached_key(|&node| graph.state(node)).collect())
    }

    fn distance_in(&self, graph: &Graph, start: usize, target: usize) -> Option<u32> {
        let known = self.rows.get(&target).map(|row| row[start]);
        let distance = known.unwrap_or_else(|| {
            if 4 * (self.rows.len() * graph.len()) as u64 > CACHE.min(self.search.room() / 2) {
                self.rows.clear();
            }
            self.rows.entry(target).or_insert_with(|| graph.predecessors.distances(target))[start]
        });
        (distance != UNREACHED).then_some(distance)
    }
}

impl Oracle for Pairs {
    fn definition(&self) -> &Definition {
        &self.definition
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        let (rules, start) = (&self.definition.rules, &case.start);
        let Some(target) =
            case.target.as_ref().filter(|target| rules.allows(start) && rules.allows(target))
        else {
            return Ok(None);
        };
        if let Some(table) = &self.table {
            if let Some(distance) = table.distance(&State::pair(start, target, &rules.values))? {
                return Ok(Some(distance));
            }
        } else if self.graph.get().is_some() || self.states.high <= BigUint::from(SMALL) {
            let graph = self.graph()?;
            if let Some((start, target)) = graph.node(start).zip(graph.node(target)) {
                return Ok(self.distance_in(graph, start, target));
            }
        }
        // The lock is not held during the search, whose threads may take up other cases.
        let last = || locked(&self.last);
        let share =
            self.search.room() / (rayon::current_num_threads() as u64 + 1) + Search::overhead();
        let kept = last().take().filter(|table| table.puzzle().rules.is_goal(target));
        let search = || {
            self.search
                .auxiliary()
                .silent()
                .memory(share)
                .whole_table(Arc::new(self.definition.towards(vec![target.clone()])))
        };
        let table = kept.map_or_else(search, Ok)?;
        let distance = table.distance(start);
        *last() = Some(table);
        distance
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let Some(distance) = self.distance(case)? else { return Ok(None) };
        let (mut case, mut moves) = (case.clone(), Vec::new());
        for left in (1..=distance).rev() {
            for (which, next) in self.nearer(&case, left)?.into_iter().take(1) {
                moves.push(which);
                case.start = next;
            }
        }
        Ok(Some(moves))
    }

    fn distribution(&self) -> Result<Distribution> {
        self.search.tell(Event::Note(&outline(&self.definition)?));
        let sweep = self.sweep()?;
        if sweep.pairs.is_empty() {
            return Err(Error::input("every state is forbidden"));
        }
        Ok(Distribution::cut(sweep.pairs.clone(), Bounds::of_sweep(sweep), &self.search))
    }

    fn eccentricities(&self) -> Result<Option<Eccentricities>> {
        Ok(Some(Eccentricities::of_sweep(self.graph()?, self.sweep()?)))
    }

    fn each_hardest(&self, distance: u32, _: usize, visit: Visit<'_>) -> Result<()> {
        let graph = self.graph()?;
        for start in self.reaching(distance)? {
            let targets = graph
                .successors()
                .distances(start)
                .into_iter()
                .positions(|other| other == distance);
            for case in targets.map(|target| Self::case(graph, start, target)).sorted() {
                if visit(case)?.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    fn symmetries(&self) -> Result<Vec<CaseMap<'_>>> {
        let graph = self.graph()?;
        let on_cases = |images: Vec<u32>| -> CaseMap<'_> {
            let image = move |state: &State| Some(images[graph.node(state)?] as usize);
            Box::new(move |case| {
                Some(Self::case(graph, image(&case.start)?, image(case.target.as_ref()?)?))
            })
        };
        Ok(graph.automorphisms().map(on_cases).collect())
    }

    fn sample(
        &self,
        distances: Distances,
        count: usize,
        seed: u64,
    ) -> Result<Vec<(u32, Vec<Case>)>> {
        let (graph, mut random) = (self.graph()?, Random::new(seed));
        let greatest = (self.sweep()?.pairs.len() as u32).saturating_sub(1);
        let share = distances.share(count, greatest);
        let level = |distance: u32| {
            let mut starts = self.reaching(distance)?;
            random.shuffle(&mut starts);
            // A few targets from each of many starts, and all of them if that is too few.
            let mut pairs = Vec::new();
            for each in [share.div_ceil(starts.len().clamp(1, 256)), usize::MAX] {
                for &start in &starts {
                    if pairs.len() < share {
                        let mut targets = graph
                            .successors()
                            .distances(start)
                            .into_iter()
                            .positions(|other| other == distance)
                            .collect_vec();
                        random.shuffle(&mut targets);
                        pairs.extend(targets.into_iter().take(each).map(|target| (start, target)));
                        pairs = if each == usize::MAX {
                            pairs.into_iter().unique().collect()
                        } else {
                            pairs
                        };
                    }
                }
            }
            Ok((
                distance,
                pairs
                    .into_iter()
                    .take(share)
                    .map(|(start, target)| Self::case(graph, start, target))
                    .collect(),
            ))
        };
        distances.up_to(greatest)?.map(level).collect()
    }

    fn all(&self) -> Result<(Cases<'_>, u64)> {
        let graph = self.graph()?;
        let states: Arc<[(usize, State)]> =
            graph.nodes().map(|node| (node, graph.state(node))).collect();
        let count = states.len();
        let cases = (0..count).flat_map(move |target| {
            let (states, distances) =
                (states.clone(), graph.predecessors.distances(states[target].0));
            (0..count).map(move |start| {
                let copy = |index: usize| State::from(&states[index].1.0[..]);
                let distance =
                    Some(distances[states[start].0]).filter(|&distance| distance != UNREACHED);
                Ok((Case { start: copy(start), target: Some(copy(target)) }, distance))
            })
        });
        Ok((Box::new(cases), count as u64 * count as u64))
    }
}
