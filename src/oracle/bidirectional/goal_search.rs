//! The shared goal search: the key graphs and the goal half-search that several instances reuse.

use std::sync::Arc;

use super::half_search::HalfSearch;
use crate::engine::{KeyGraph, key_graph_of};
use crate::index::SearchSpace;

pub(super) type Graph = Arc<dyn KeyGraph>;

pub(crate) struct GoalSearch {
    /// The search space, whose steps lead towards the goals.
    pub(crate) space: SearchSpace<'static>,
    /// A search on `upwards` moves away from the goals, and a search on `downwards` towards them.
    pub(super) upwards: Graph,
    pub(super) downwards: Graph,
    /// The half-search from the goals, or `None` if the goal is a condition.
    pub(super) goal_half: Option<HalfSearch>,
}

impl GoalSearch {
    /// Sets up a search towards the listed goals of `space`.
    pub(crate) fn to_goals(space: SearchSpace<'static>) -> Self {
        let mut goal_search = Self::with_graphs(space);
        goal_search.restart_from_goals();
        goal_search
    }

    /// Sets up a search towards the goal condition, for states like the start of `from_start`.
    pub(crate) fn to_condition(from_start: &SearchSpace<'static>) -> Self {
        Self::with_graphs(from_start.reversed())
    }

    fn with_graphs(space: SearchSpace<'static>) -> Self {
        Self {
            upwards: key_graph_of(&space),
            downwards: key_graph_of(&space.reversed()),
            space,
            goal_half: None,
        }
    }

    /// Forgets all levels of the search from the goals, if there is one.
    pub(crate) fn restart(&mut self) {
        if self.goal_half.take().is_some() {
            self.restart_from_goals();
        }
    }

    fn restart_from_goals(&mut self) {
        let goals = self
            .space
            .goals()
            .iter()
            .flat_map(|goal| self.upwards.key(goal).expect("a goal has a key"));
        self.goal_half = Some(self.half(&self.upwards, goals.collect()));
    }

    pub(super) fn half(&self, graph: &Graph, origins: Vec<u64>) -> HalfSearch {
        HalfSearch::new(graph.clone(), origins, &self.space.costs, self.space.graph().most_moves())
    }

    /// The memory that the key graphs and the goal half-search hold.
    pub(crate) fn bytes(&self) -> u64 {
        self.table_bytes() + self.goal_half.as_ref().map_or(0, |half| half.engine.bytes())
    }

    pub(super) fn table_bytes(&self) -> u64 {
        self.upwards.bytes() + self.downwards.bytes()
    }
}
