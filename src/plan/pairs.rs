//! The plan for a puzzle whose instances are pairs of a start and a target.

use super::search_plan::Profile;
use crate::definition::Definition;
use crate::graph::CompiledPuzzle;
use crate::index::SearchSpace;
use crate::search::{Context, Estimate, Method};
use crate::support::count::StateCount;
use crate::support::error::Result;
use crate::support::handle::Handle;
use crate::support::phrases::grouped;
use crate::support::shortage::{Remedy, Shortage};

/// The most states whose pairs are counted. This many take about a day on two cores.
const MAX_PAIRED_STATES: u32 = 20_000_000;

/// The plan for all pairs of a puzzle's states, with bounds on the number of states.
pub(crate) struct PairsPlan {
    pub(crate) definition: Handle<'static, Definition>,
    /// The search towards the definition's one listed goal, which finds every state.
    pub(crate) space: SearchSpace<'static>,
    pub(crate) context: Context,
    pub(crate) profile: Profile,
    pub(crate) states: StateCount,
}

impl PairsPlan {
    pub(crate) fn new(definition: &Definition, context: &Context) -> Result<Self> {
        let context = context.alone();
        let definition = Handle::new(Box::new(definition.clone()));
        let space = SearchSpace::new(CompiledPuzzle::of(definition.clone()), &context.budget)?;
        let mut profile = Profile::of(&space, &context)?;
        let states =
            profile.state_bounds.take().expect("a definition has bounds on its states").count;
        Ok(Self { definition, space, context, profile, states })
    }

    /// Estimates the cost of counting all pairs, or refuses. Single pairs can be solved either way.
    pub(crate) fn estimate(&self) -> Result<Estimate> {
        let Self { definition, states, .. } = self;
        let (name, budget, graph) = (definition.name(), &self.context.budget, self.profile.graph);
        let refuse =
            |shortage: Shortage| Err(shortage.or(Remedy::OneGoal).with_states(states).into());
        if states.low > MAX_PAIRED_STATES.into() {
            let most = grouped(MAX_PAIRED_STATES);
            return refuse(Shortage::past_limit(format!(
                "{name} has {states} states, and all pairs are limited to {most}"
            )));
        }
        if states.low > graph.max_nodes(budget).into() {
            let job_needs = format!("the graph of {name} needs");
            let needed = graph.total(&states.low, 0, budget);
            return refuse(Shortage::of_memory(&job_needs, needed, budget.limit));
        }
        let rules = &definition.rules;
        let is_connected = rules.goals.len() == 1 && (rules.is_group() || rules.is_reversible());
        let memory = graph.total(&states.high, 512, budget).min(budget.limit);
        let reason = if self.space.costs.are_unit() {
            "512 searches at once, one from each symmetry class"
        } else {
            "a search by cost from each symmetry class"
        };
        Ok(Estimate {
            states: Some(states.clone()),
            pairs: Some(states.pairs(is_connected)),
            ..Estimate::new(Method::Pairs, reason, memory)
        })
    }
}
