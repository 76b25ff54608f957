//! Finding the states of a graph for export, and refusing a graph that has too many edges.

use indexmap::IndexSet;
use itertools::Itertools;
use num_bigint::BigUint;

use crate::definition::Definition;
use crate::plan::SearchPlan;
use crate::search::{Context, Search, forecast};
use crate::support::count::StateCount;
use crate::support::error::{Error, Result};
use crate::support::phrases::grouped;
use crate::support::shortage::{Remedy, Shortage};
use crate::table::GraphTable;

/// The most edges to export: tens of gigabytes of text, and far more than networkx can hold.
const MAX_EDGES: u64 = 500_000_000;
/// If a graph's upper bound exceeds `DOUBTFUL_EXCESS` times the limit, its search gives up at the
/// limit divided by `TRIAL_SHARE`, so that a refusal is quick.
const DOUBTFUL_EXCESS: u64 = 4;
const TRIAL_SHARE: u64 = 16;
/// A level that is forecast at over this many times the limit is not made, if the puzzle is proven
/// to have that many states. Making it could take minutes, and growth does not fall so steeply.
const HOPELESS_EXCESS: u64 = 8;
/// The number of states near the goal that are sampled to estimate the edges per state.
const SAMPLED_STATES: usize = 256;
/// The maximum distance that a refusal suggests. Hardly any graph is too large within it.
const SAFE_DISTANCE: u32 = 3;

/// Searches the definition's `graph_puzzle`, and returns the table of the states to export.
pub(crate) fn table_for_export(
    definition: &Definition,
    search: &Search,
) -> Result<GraphTable<'static>> {
    let limit = EdgeLimit::of(definition);
    let is_whole = search.options.max_distance.is_none();
    if is_whole && let Some(boards) = definition.count_boards() {
        limit.check(&boards, "about")?;
    }
    let mut plan = SearchPlan::of(definition.graph_puzzle()?.into(), Context::new(search));
    let all_states = match &plan {
        Ok(plan) => plan.estimate().states.clone(),
        Err(Error::Shortage(shortage)) => shortage.states.clone(),
        Err(_) => None,
    };
    let states = all_states.clone().filter(|_| is_whole);
    if let Some(states) = states.as_ref().filter(|states| !states.obstructed) {
        limit.check(&states.low, if states.is_exact() { "about" } else { "more than" })?;
    }
    let doubtful = states.filter(|own| own.high > (DOUBTFUL_EXCESS * limit.most_states()).into());
    let most_states = limit.most_states() / if doubtful.is_some() { TRIAL_SHARE } else { 1 };
    let hopeless_level = HOPELESS_EXCESS * limit.most_states();
    let can_grow = all_states.is_some_and(|all| !all.obstructed && all.low > hopeless_level.into());
    if let Ok(plan) = &mut plan {
        plan.context.options.max_states = Some(most_states);
        plan.context.options.max_forecast = can_grow.then_some(hopeless_level);
    }
    let table = GraphTable::whole(plan?)?;
    let found = table.counts.total();
    limit.check(&found.into(), if table.is_complete() { "about" } else { "more than" })?;
    let next_level = forecast(&table.counts);
    let stopped_early = search.options.max_distance > Some(table.max_distance());
    if can_grow && stopped_early && next_level > hopeless_level {
        return Err(limit.refusal(&next_level.into(), "perhaps"));
    }
    match doubtful {
        Some(states) if !table.is_complete() => Err(limit.refusal(&states.high, "up to")),
        _ => Ok(table),
    }
}

/// Tells from a number of states whether their edges are too many.
struct EdgeLimit<'a> {
    definition: &'a Definition,
    /// The edges that leave [`SAMPLED_STATES`] states.
    sampled_edges: u64,
}

impl<'a> EdgeLimit<'a> {
    fn of(definition: &'a Definition) -> Self {
        let mut near = IndexSet::from([definition.rules.goals[0].clone()]);
        let mut edges = 0;
        let mut expanded = 0;
        while let Some(state) = near.get_index(expanded) {
            let successors = definition.successors(state);
            edges += successors.len();
            let others = successors.into_iter().map(|(_, next)| next);
            let new = others.filter(|next| !near.contains(next)).take(SAMPLED_STATES - near.len());
            near.extend(new.collect_vec());
            expanded += 1;
        }
        // Each state but a goal has a move, even if those near this one have few.
        let sampled_edges = (edges * SAMPLED_STATES / expanded).max(SAMPLED_STATES) as u64;
        Self { definition, sampled_edges }
    }

    fn most_states(&self) -> u64 {
        MAX_EDGES * SAMPLED_STATES as u64 / self.sampled_edges
    }

    /// Fails if `states` have too many edges. `roughly` qualifies the number, as in "about".
    fn check(&self, states: &BigUint, roughly: &str) -> Result<()> {
        if *states > self.most_states().into() {
            return Err(self.refusal(states, roughly));
        }
        Ok(())
    }

    fn refusal(&self, states: &BigUint, roughly: &str) -> Error {
        let edges = StateCount::exactly(states * self.sampled_edges / SAMPLED_STATES);
        let mut shortage = Shortage::past_limit(format!(
            "the graph of {} has {roughly} {edges} edges, and the limit is {}",
            self.definition.name(),
            grouped(MAX_EDGES)
        ));
        // With this many boards of colours, even the goals are too many, so no distance would help.
        if self.definition.count_boards().is_none() {
            shortage = shortage.or(Remedy::MaxDistance(SAFE_DISTANCE));
        }
        shortage.into()
    }
}
