//! The states of a graph, numbered in the order in which a search from the goals finds them.

use std::sync::Arc;

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use crate::definition::{Cost, State};
use crate::graph::Key;
use crate::group::Perm;
use crate::index::{SearchSpace, StateKeys};
use crate::reduce::{
    Keep, ReducedState, Reduction, StateSet, Symmetry, solution_symmetry_generators,
};
use crate::support::error::Result;

/// The fewest nodes that one task maps.
const TASK: usize = 1024;

pub(super) enum Nodes<'p> {
    /// A definition's reduced states. They may include forbidden ones, which have no edges.
    Reduced(Arc<Reduction>, StateSet),
    /// The keys of any other graph's states.
    Keys(StateKeys<'p>, IndexSet<Key, FxBuildHasher>),
}

/// A move from one node to another.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) from: u32,
    pub(super) to: u32,
}

#[derive(Default)]
pub(super) struct Edges {
    pub(super) ends: Vec<Edge>,
    /// The cost of each edge. Empty while every cost is 1.
    pub(super) costs: Vec<Cost>,
}

impl Edges {
    fn push(&mut self, edge: Edge, cost: Cost) {
        if cost != 1 || !self.costs.is_empty() {
            self.costs.resize(self.ends.len(), 1);
            self.costs.push(cost);
        }
        self.ends.push(edge);
    }
}

impl<'p> Nodes<'p> {
    /// Lists the states that can reach a goal, and their edges. With `through_forbidden`, it lists
    /// every state that could reach a goal if no state were forbidden. Returns `None` as soon as
    /// `may_hold` refuses the number of nodes.
    pub(super) fn explore(
        space: &SearchSpace<'p>,
        through_forbidden: bool,
        may_hold: impl Fn(usize) -> bool,
    ) -> Result<Option<(Self, Edges)>> {
        let mut explored = match space.whole_reduction() {
            Some(reduced) => Self::explore_reduced(reduced, through_forbidden, may_hold),
            None => Self::explore_own(space, may_hold)?,
        };
        if let Some((_, edges)) = explored.as_mut().filter(|_| space.is_forward) {
            edges.ends.iter_mut().for_each(|edge| *edge = Edge { from: edge.to, to: edge.from });
        }
        Ok(explored)
    }

    fn explore_reduced(
        reduced: &Arc<Reduction>,
        through_forbidden: bool,
        may_hold: impl Fn(usize) -> bool,
    ) -> Option<(Self, Edges)> {
        let rules = &reduced.rules;
        let mut states = StateSet::new(rules.cells());
        for goal in rules.goals.iter() {
            states.insert(goal);
        }
        let neighbours = |state: &ReducedState| {
            let is_allowed = rules.allows(state);
            let mut found = Vec::with_capacity(rules.actions.len());
            for (undo, before) in rules.legal_steps_back(state) {
                let is_edge = is_allowed && rules.allows(&before);
                if is_edge || through_forbidden {
                    found.push((before, is_edge.then_some(undo.cost())));
                }
            }
            found
        };
        let mut edges = Edges::default();
        let is_whole = states.close(rules.actions.len(), may_hold, neighbours, |to, from, cost| {
            if let Some(cost) = cost {
                edges.push(Edge { from, to }, cost);
            }
        });
        is_whole.then(|| (Self::Reduced(reduced.clone(), states), edges))
    }

    fn explore_own(
        space: &SearchSpace<'p>,
        may_hold: impl Fn(usize) -> bool,
    ) -> Result<Option<(Self, Edges)>> {
        let keys = space.keys();
        let key = |state: &State| keys.key(state).expect("a state that reaches a goal has a key");
        let mut states: IndexSet<Key, FxBuildHasher> = space.goals().iter().map(key).collect();
        let mut edges = Edges::default();
        let mut before = Vec::new();
        let mut to = 0;
        while let Some(state) = states.get_index(to as usize).map(|key| keys.state(key)) {
            for &cost in space.costs.all() {
                space.each_predecessor(&state, Some(cost), &mut |other| before.push((other, cost)));
            }
            for (other, cost) in before.drain(..) {
                if space.admits(&other)? {
                    edges.push(Edge { from: states.insert_full(key(&other)).0 as u32, to }, cost);
                }
            }
            if !may_hold(states.len()) {
                return Ok(None);
            }
            to += 1;
        }
        Ok(Some((Self::Keys(keys, states), edges)))
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Reduced(_, states) => states.len(),
            Self::Keys(_, states) => states.len(),
        }
    }

    pub(super) fn is_allowed(&self, node: usize) -> bool {
        match self {
            Self::Reduced(reduced, states) => reduced.rules.allows(&states.state(node)),
            Self::Keys(..) => true,
        }
    }

    pub(super) fn state(&self, node: usize) -> State {
        match self {
            Self::Reduced(reduced, states) => reduced.restore(&states.state(node)),
            Self::Keys(keys, states) => keys.state(&states[node]),
        }
    }

    #[inline]
    pub(super) fn find(&self, state: &State) -> Option<usize> {
        match self {
            Self::Reduced(reduced, states) => states.find(&reduced.reduce(&state.0)?),
            Self::Keys(keys, states) => states.get_index_of(&keys.key(state)?),
        }
    }

    /// Visits each generator of a definition's automorphisms, given as the image of every node. The
    /// generators are the symmetries of the moves and the value permutations in `relabellings`.
    pub(super) fn each_automorphism(&self, relabellings: &[Perm], mut visit: impl FnMut(Vec<u32>)) {
        let Self::Reduced(reduced, states) = self else { return };
        let generators = solution_symmetry_generators(reduced, Keep::Moves);
        for symmetry in Symmetry::all_of(&generators, reduced) {
            if let Some(images) = images(states, |state| symmetry.image(state)) {
                visit(images);
            }
        }
        for relabelling in relabellings {
            let relabelled = |state: &ReducedState| {
                ReducedState::of(state.0.iter().map(|&value| relabelling[usize::from(value)]))
            };
            if let Some(images) = images(states, relabelled) {
                visit(images);
            }
        }
    }
}

/// The image of each node, or `None` if the map leads out of the graph.
fn images(
    states: &StateSet,
    map: impl Fn(&ReducedState) -> ReducedState + Sync,
) -> Option<Vec<u32>> {
    let nodes = (0..states.len()).into_par_iter().with_min_len(TASK);
    nodes.map(|node| Some(states.find(&map(&states.state(node)))? as u32)).collect()
}
