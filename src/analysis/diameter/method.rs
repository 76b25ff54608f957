//! Choosing how to find a diameter.
//!
//! The methods, from cheapest to dearest, are:
//!
//! 1. No further search, if the graph looks the same from every state.
//! 2. One search for each orbit under the *relabellings*, the permutations of piece values that map
//!    the graph to itself.
//! 3. A multi-source search from one state of each orbit under all symmetries.
//!
//! If no exact method is in reach, a few searches give bounds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use num_traits::ToPrimitive;

use super::result::Findings;
use super::searches::{Reach, Searches};
use crate::analysis::distribution::Bounds;
use crate::analysis::pairs::{AllPairs, MultiSource, SOURCES_AT_ONCE};
use crate::definition::State;
use crate::graph::{Graph, Ordered};
use crate::group::generators_within;
use crate::index::SearchSpace;
use crate::oracle::{Case, ListedGraph, Oracle};
use crate::plan::Profile;
use crate::reduce::{Keep, SymmetryGroup, symmetry_generators};
use crate::search::Context;
use crate::support::error::{ErrorKind, Result};
use crate::table::GraphTable;

/// An analysis searches from every state if the graph is within all three of these limits. They
/// bound the states, the edges times the levels, and the edges times the bytes of a state.
const CHEAP_STATES: u64 = 10_000;
const CHEAP_MULTI_SOURCE: u64 = 2_000_000;
const CHEAP_LISTING: u64 = 200_000_000;
/// With costs, this many sources count as one level towards `CHEAP_MULTI_SOURCE`.
const SOURCES_FOR_A_PASS: u64 = 16;
/// With orbits smaller than this, one search per orbit costs more than a multi-source search.
const LEAST_RELABELLED_SET: u64 = 128;
/// The approximate number of edges that a thread scans per second, for one batch of sources.
const EDGES_A_SECOND: f64 = 4e8;
/// The largest symmetry group that a multi-source search's estimate counts on.
const SYMMETRIES: usize = 512;
/// The longest time limit. A longer limit could overflow the clock.
const LONGEST: Duration = Duration::from_secs(1 << 31);

/// Returns the bounds on the diameter that follow from a table at almost no cost.
pub(in crate::analysis) fn first_bounds(
    table: &GraphTable<'_>,
    profile: &Profile,
) -> Result<Bounds> {
    let farthest = table.max_distance();
    if looks_the_same_everywhere(table, profile) || table.counts.total() == 0 {
        return Ok(Bounds::exactly(farthest));
    }
    let states = table.counts.total();
    let edges = states.saturating_mul(profile.moves as u64);
    // With costs, each source scans the edges once, and more slowly than a bit-parallel scan does.
    let passes = if table.space.costs.are_unit() {
        table.counts.len() as u64
    } else {
        states / SOURCES_FOR_A_PASS
    };
    let is_cheap = states <= CHEAP_STATES
        && edges * passes <= CHEAP_MULTI_SOURCE
        && edges * table.space.state_bytes() <= CHEAP_LISTING
        && profile.graph.bytes(states) <= table.spare_memory();
    if table.is_complete() && is_cheap {
        let mut context = table.context.helper().silent();
        context.options.symmetry = false;
        context.budget.limit = context.budget.total_with(table.spare_memory());
        return Ok(MultiSource::whole(
            &ListedGraph::new(&table.space, profile, &context)?,
            &context,
        )?
        .diameter());
    }
    Ok(Bounds { low: farthest, high: is_undirected(table).then_some(2 * farthest) })
}

fn has_one_eccentricity(table: &GraphTable<'_>) -> bool {
    table.is_complete() && table.space.goals().len() == 1
}

fn looks_the_same_everywhere(table: &GraphTable<'_>, profile: &Profile) -> bool {
    has_one_eccentricity(table) && profile.relabelled.representatives.len() == 1
}

/// Whether the graph is known to be undirected and connected, so any state links any two others.
fn is_undirected(table: &GraphTable<'_>) -> bool {
    has_one_eccentricity(table) && table.space.is_reversible()
}

/// Finds or bounds the diameter of a table's graph. `known` is the table's [`first_bounds`].
pub(in crate::analysis) fn of_table(
    table: Arc<GraphTable<'_>>,
    profile: &Profile,
    known: Bounds,
    time_limit: Duration,
) -> Result<Findings> {
    if let Some(shortage) = &table.shortage {
        return Err(shortage.clone().into());
    }
    let deadline = Instant::now() + time_limit.min(LONGEST);
    if table.counts.total() == 0 {
        let found = Findings::bounded(known, "no state can be solved, so the graph is empty");
        return Ok(Findings { radius: known, ..found });
    }
    let first = Reach::of(&table)?;
    let states = table.counts.total();
    if looks_the_same_everywhere(&table, profile) {
        let eccentricities = BTreeMap::from([(first.distance, states.into())]);
        let method = "one search: the graph looks the same from every state";
        return Ok(Findings::exact(eccentricities, first.pair(), method));
    }
    let space = table.space.clone();
    let context = table.context.helper_with_checkpoints(None);
    let undirected = is_undirected(&table);
    drop(table);

    let searches = Searches::new(&space, &context, known, undirected, &first);
    if let Some(sources) = relabelled_representatives(&space, profile, &context) {
        return searches.by_relabelled_sets(&sources, profile.relabelled.class_size, deadline);
    }
    // The estimate is rough, but the multi-source search gives up once it sees it would be late.
    let seconds = multi_source_seconds(&space, profile, &context, states, &first);
    if seconds < 2.0 * time_limit.as_secs_f64() + 1.0 {
        let _interner = space.record_interner(&context.budget);
        match ListedGraph::new(&space, profile, &context) {
            Ok(graph) => {
                if let Some(searches) = MultiSource::until(Some(deadline), &graph, &context)? {
                    return Ok(of_multi_source(&graph, &searches, space.graph()));
                }
            }
            Err(error) if error.kind() == ErrorKind::TooLarge => {}
            Err(error) => return Err(error),
        }
    }
    searches.by_far_states(first, deadline)
}

/// Returns one state of each orbit under relabelling, if one search per orbit is the best method.
fn relabelled_representatives(
    space: &SearchSpace<'_>,
    profile: &Profile,
    context: &Context,
) -> Option<Vec<State>> {
    let reduced = space.whole_reduction()?;
    let representatives = &profile.relabelled.representatives;
    // With one-way moves, distances to a state match distances from it only in a single orbit.
    let pays = match representatives.len() {
        0 => false,
        1 => true,
        _ => space.is_reversible() && profile.relabelled.class_size >= LEAST_RELABELLED_SET,
    };
    (pays && context.options.symmetry)
        .then(|| representatives.iter().map(|state| reduced.restore(state)).collect())
}

/// Estimates the seconds that a multi-source search takes. The first search found `states` states.
fn multi_source_seconds(
    space: &SearchSpace<'_>,
    profile: &Profile,
    context: &Context,
    states: u64,
    first: &Reach,
) -> f64 {
    let proven = profile.count.as_ref().and_then(|count| count.low.to_f64());
    let states = proven.unwrap_or(0.0).max(states as f64);
    let symmetries = match space.whole_reduction() {
        _ if !context.options.symmetry => 1,
        Some(reduced) => {
            let generators =
                generators_within(&symmetry_generators(reduced, Keep::Moves), SYMMETRIES);
            SymmetryGroup::generated_by(&generators, reduced, SYMMETRIES)
                .map_or(1, |group| group.order())
        }
        None if !space.has_own_symmetries() => 1,
        None => space.graph().orbit(&first.middle).len(),
    };
    let sources = states / symmetries as f64;
    let mut passes = sources;
    if space.costs.are_unit() {
        passes = (sources / SOURCES_AT_ONCE as f64).max(1.0) * f64::from(first.distance + 1);
    }
    let edges = passes * states * profile.moves as f64;
    edges / EDGES_A_SECOND / context.budget.threads as f64
}

pub(in crate::analysis) fn of_pairs(pairs: &AllPairs) -> Findings {
    of_multi_source(pairs.graph(), &pairs.searches, &*pairs.oracle.puzzle().graph)
}

pub(in crate::analysis) fn of_colours(known: Bounds) -> Findings {
    Findings::bounded(known, "the maximum distance of one colour, which is only a lower bound")
}

fn of_multi_source(graph: &ListedGraph<'_>, searches: &MultiSource, order: &dyn Graph) -> Findings {
    let mut eccentricities = BTreeMap::new();
    for node in graph.nodes() {
        *eccentricities.entry(searches.eccentricities[node]).or_default() += 1;
    }
    let greatest = searches.max_distance();
    let starts = graph.nodes().filter(|&node| searches.eccentricities[node] == greatest);
    let ordered = |node: usize| Ordered::new(graph.state(node), order);
    let start = starts.min_by_key(|&node| ordered(node)).expect("some node is the most eccentric");
    let targets = graph.targets_at(start, greatest).into_iter().map(ordered);
    let farthest = Case::pair(graph.state(start), targets.min().expect("it reaches so far").state);
    Findings {
        diameter: searches.diameter(),
        disconnected: !searches.connected,
        ..Findings::exact(
            eccentricities,
            farthest,
            "a search from each symmetry class, many at once",
        )
    }
}
