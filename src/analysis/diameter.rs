//! Eccentricities, the radius and the diameter: exact where that is in reach, else as bounds.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Case;
use super::graph::Graph;
use super::sweep::Sweep;
use crate::definition::{Definition, Problem, State};
use crate::index::{Keep, Symmetries};
use crate::search::{Event, Plan, Search};
use crate::support::error::{Error, Result};

/// `analyze` searches from every state if states, levels and moves multiply to at most this.
const CHEAP: u64 = 2_000_000;
/// About how many edges a thread passes in a second, for a batch of 512 sources.
const EDGES_A_SECOND: f64 = 4e8;
/// The search for better bounds ends after this many rounds that found none.
const PATIENCE: usize = 8;

/// Proven bounds on a distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) low: u32,
    pub(crate) high: Option<u32>,
}

impl Bounds {
    pub(super) fn exactly(value: u32) -> Self {
        Self { low: value, high: Some(value) }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.high == Some(self.low)
    }

    /// A graph in which some state cannot reach another has no finite diameter.
    pub(super) fn of_sweep(sweep: &Sweep) -> Self {
        let farthest = (sweep.pairs.len() as u32).saturating_sub(1);
        Self { low: farthest, high: sweep.connected.then_some(farthest) }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.high {
            Some(high) if high == self.low => write!(f, "{high}"),
            Some(high) => write!(f, "from {} to {high} (bounds)", self.low),
            None => write!(f, "at least {} (a bound)", self.low),
        }
    }
}

/// The diameter of a small graph with these level sizes.
pub(super) fn if_cheap(
    definition: &Definition,
    counts: &[u64],
    search: &Search,
) -> Result<Option<Bounds>> {
    let states: u64 = counts.iter().sum();
    if states > 10_000 || states * (counts.len() * definition.moves().len()) as u64 > CHEAP {
        return Ok(None);
    }
    // The answer must not depend on the memory limit, and this little always fits.
    let search = search.auxiliary().silent().symmetry(false).memory(u64::MAX);
    Ok(Sweep::of(&Graph::new(definition, &search)?, &search, None)?.as_ref().map(Bounds::of_sweep))
}

/// A state's eccentricity is its distance to the farthest state that it can reach.
pub(crate) struct Eccentricities {
    /// How many states have each. Empty if only bounds are known.
    pub(crate) counts: BTreeMap<u32, u128>,
    pub(crate) radius: Bounds,
    pub(crate) diameter: Bounds,
    /// A start and a target that are `diameter.low` apart.
    pub(crate) farthest: Option<Case>,
    /// Whether some state is known not to reach another.
    pub(crate) disconnected: bool,
    pub(crate) method: &'static str,
}

impl Eccentricities {
    /// `known` are the bounds on the diameter that the puzzle's distribution gave.
    pub(crate) fn of(
        definition: &Definition,
        search: &Search,
        known: Bounds,
        time_limit: Duration,
    ) -> Result<Self> {
        let deadline = Instant::now() + time_limit.min(Duration::from_secs(1 << 31));
        if matches!(definition.problem, Problem::AnyColour(_)) {
            let (radius, method) = (
                Bounds { low: 0, high: None },
                "the maximum distance of one colour, which gives no more than this bound",
            );
            return Ok(Self {
                counts: BTreeMap::new(),
                radius,
                diameter: known,
                farthest: None,
                disconnected: false,
                method,
            });
        }
        let search = Search { work_dir: search.work_dir.clone(), ..search.auxiliary() };
        let plan = Plan::new(definition, &search)?;
        let states = plan.count().high.to_f64().unwrap_or(f64::MAX);
        let reversible = plan.pieces.rules.is_reversible();

        // With one-way moves, distances to a state are those from it only if all states are alike.
        let shapes = plan
            .survey
            .shapes()
            .filter(|(shapes, _)| search.symmetry && (reversible || shapes.len() == 1));
        let shapes = shapes.and_then(|(shapes, each)| {
            Some((shapes, each.to_u128().filter(|&each| each >= 128 || shapes.len() == 1)?))
        });
        let probe =
            Probe::new(definition, &search, known, reversible && definition.rules.goals.len() == 1);
        if let Some((shapes, each)) = shapes {
            let sources = shapes.iter().map(|shape| plan.pieces.restore(shape)).collect_vec();
            return probe.by_shapes(&sources, each, deadline);
        }

        let symmetries = if search.symmetry {
            Symmetries::of(&plan.pieces, Keep::Moves).group(512).order()
        } else {
            1
        };
        let passes = (states / symmetries as f64 / 512.0).max(1.0) * f64::from(known.low + 1);
        let seconds = passes * states * definition.moves().len() as f64
            / EDGES_A_SECOND
            / rayon::current_num_threads() as f64;
        if seconds < 2.0 * time_limit.as_secs_f64() + 1.0
            || plan.count().exact().is_none() && states < 1e7
        {
            match Graph::new(definition, &search) {
                Ok(graph) => {
                    if let Some(sweep) = Sweep::of(&graph, &search, Some(deadline))? {
                        return Ok(Self::of_sweep(&graph, &sweep));
                    }
                }
                Err(Error::TooLarge(_)) => {}
                Err(error) => return Err(error),
            }
        }
        probe.by_far_states(deadline)
    }

    /// For a graph that looks the same from each of its `states`.
    pub(super) fn all_equal(eccentricity: u32, states: u64, farthest: Case) -> Self {
        Self {
            counts: BTreeMap::from([(eccentricity, states.into())]),
            radius: Bounds::exactly(eccentricity),
            diameter: Bounds::exactly(eccentricity),
            farthest: Some(farthest),
            disconnected: false,
            method: "one search: the graph looks the same from every state",
        }
    }

    pub(super) fn of_sweep(graph: &Graph, sweep: &Sweep) -> Self {
        let eccentricity = |&node: &usize| sweep.eccentricities[node];
        let counts = graph
            .nodes()
            .counts_by(|node| eccentricity(&node))
            .into_iter()
            .map(|(value, count)| (value, count as u128));
        let counts: BTreeMap<u32, u128> = counts.collect();
        let diameter = Bounds::of_sweep(sweep);
        let least =
            |nodes: &mut dyn Iterator<Item = usize>| nodes.min_by_key(|&node| graph.state(node));
        let farthest = least(&mut graph.nodes().filter(|node| eccentricity(node) == diameter.low))
            .and_then(|start| {
                let target = least(
                    &mut graph
                        .successors()
                        .distances(start)
                        .into_iter()
                        .positions(|other| other == diameter.low),
                )?;
                Some(Case { start: graph.state(start), target: Some(graph.state(target)) })
            });
        let radius = Bounds::exactly(counts.keys().next().copied().unwrap_or(0));
        Self {
            counts,
            radius,
            diameter,
            farthest,
            disconnected: !sweep.connected,
            method: "a search from each symmetry class, many at once",
        }
    }
}

/// Whole searches towards single states, and the bounds that they give.
struct Probe<'a> {
    definition: &'a Definition,
    search: &'a Search,
    /// Whether any two states are joined through any third.
    undirected: bool,
    found: Eccentricities,
    searches: usize,
}

impl<'a> Probe<'a> {
    fn new(
        definition: &'a Definition,
        search: &'a Search,
        known: Bounds,
        undirected: bool,
    ) -> Self {
        let (counts, radius, method) = (
            BTreeMap::new(),
            Bounds { low: 0, high: None },
            "searches from far and central states",
        );
        let found = Eccentricities {
            counts,
            radius,
            diameter: Bounds { low: 0, ..known },
            farthest: None,
            disconnected: false,
            method,
        };
        Self { definition, search, undirected, found, searches: 0 }
    }

    /// Searches towards `target`. Returns its eccentricity, a farthest state, and the state half
    /// way.
    fn towards(&mut self, target: &State) -> Result<(u32, State, State)> {
        // A folder for each, so that an interrupted one is not taken for another puzzle.
        self.searches += 1;
        let work_dir = self
            .search
            .work_dir
            .as_ref()
            .map(|folder| folder.join(format!("search-{}", self.searches)));
        let search = Search { work_dir, ..self.search.clone().silent() };
        let table = search.whole_table(Arc::new(self.definition.towards(vec![target.clone()])))?;
        table.discard_work();
        let (distance, start) = (table.max_distance(), table.hardest(1)?.swap_remove(0));
        let moves = table.solve(&start)?.unwrap_or_default();
        let half = moves[..moves.len() / 2]
            .iter()
            .try_fold(start.clone(), |state, &which| self.definition.play(&state, which));

        drop(table);
        search.work_dir.iter().for_each(|folder| drop(std::fs::remove_dir(folder)));

        let Eccentricities { radius, diameter, farthest, .. } = &mut self.found;
        if distance > diameter.low || farthest.is_none() {
            (diameter.low, *farthest) =
                (distance, Some(Case { start: start.clone(), target: Some(target.clone()) }));
        }
        if self.undirected {
            *radius = Bounds {
                low: diameter.low.div_ceil(2),
                high: radius.high.into_iter().chain([distance]).min(),
            };
            diameter.high = diameter.high.into_iter().chain([2 * distance]).min();
        }
        self.search.tell(Event::Advanced(1));
        Ok((distance, start, half.unwrap_or_else(|| target.clone())))
    }

    /// Exact by one search for each shape, which has `each` states, unless time runs out.
    fn by_shapes(
        mut self,
        shapes: &[State],
        each: u128,
        deadline: Instant,
    ) -> Result<Eccentricities> {
        self.search.tell(Event::Started { unit: "searches", total: Some(shapes.len() as u64) });
        let mut counts = BTreeMap::new();
        for shape in shapes {
            if counts.is_empty() || Instant::now() < deadline {
                *counts.entry(self.towards(shape)?.0).or_default() += each;
            }
        }
        self.search.tell(Event::Finished);
        if counts.values().sum::<u128>() < each * shapes.len() as u128 {
            return Ok(self.found);
        }
        let (radius, diameter) = (
            Bounds::exactly(counts.keys().next().copied().unwrap_or(0)),
            Bounds::exactly(self.found.diameter.low),
        );
        let method = "a search from each class of relabelled states";
        Ok(Eccentricities { counts, radius, diameter, method, ..self.found })
    }

    /// A far state raises the lower bound, and a central one lowers the upper.
    fn by_far_states(mut self, deadline: Instant) -> Result<Eccentricities> {
        self.search.tell(Event::Started { unit: "searches", total: None });
        let rules = &self.definition.rules;
        let mut sources: Vec<State> =
            rules.goals.iter().filter(|goal| rules.allows(goal)).take(1).cloned().collect();
        let (mut next, mut idle) = (0, 0);
        while next < sources.len() && (next == 0 || idle < PATIENCE && Instant::now() < deadline) {
            let before = (self.found.diameter, self.found.radius);
            let (_, far, half) = self.towards(&sources[next].clone())?;
            // With one-way moves, only states that reach a goal are part of the graph, and these
            // do.
            sources = sources.into_iter().chain([far, half]).unique().collect();
            idle = if before == (self.found.diameter, self.found.radius) { idle + 1 } else { 0 };
            next += 1;
        }
        self.search.tell(Event::Finished);
        Ok(self.found)
    }
}
