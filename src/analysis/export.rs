//! The states of a graph that is to be written out, unless its edges are too many.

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

/// The most edges: some tens of gigabytes of text, and far more than networkx can hold.
const MAX_EDGES: u64 = 500_000_000;
/// A graph whose bound is over this many times the limit is *in doubt*. Its search gives up at one
/// part in so many of the limit, so that a refusal is quick.
const DOUBTFUL_EXCESS: u64 = 4;
const TRIAL_SHARE: u64 = 16;
/// In a puzzle that has the states for it, a level that looks to be this many times the limit is not
/// made. It could take minutes, and growth does not fall so steeply.
const HOPELESS_EXCESS: u64 = 8;
/// How many states near the goal tell how many edges a state has.
const SAMPLED_STATES: usize = 256;
/// So near to a goal, hardly any graph is too large.
const SAFE_DISTANCE: u32 = 3;

/// A table of every state of the graph. It is of the definition's `graph_puzzle`.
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
    let found: u64 = table.counts.iter().sum();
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

    /// `roughly` is the word for how well the states are known.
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
        // So many boards of colours have too many goals to begin from.
        if self.definition.count_boards().is_none() {
            shortage = shortage.or(Remedy::MaxDistance(SAFE_DISTANCE));
        }
        shortage.into()
    }
}
