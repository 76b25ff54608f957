//! The *listed graph*: a puzzle's states and moves as adjacency lists, for repeated searches.

use std::sync::Arc;

use itertools::Itertools;

use super::nodes::{Edges, Nodes};
use crate::definition::State;
use crate::graph::Graph;
use crate::group::{Partition, Perm};
use crate::index::SearchSpace;
use crate::plan::Profile;
use crate::search::Context;
use crate::search::Monitor;
use crate::support::adjacency::Lists;
use crate::support::budget::Reservation;
use crate::support::error::Result;
use crate::support::shortage::Remedy;

pub(crate) struct ListedGraph<'p> {
    graph: Arc<dyn Graph + 'p>,
    states: Nodes<'p>,
    pub(crate) predecessors: Lists,
    /// `None` if moves are reversible, so that the successors equal the predecessors.
    successors: Option<Lists>,
    relabellings: Vec<Perm>,
    has_own_symmetries: bool,
    _memory: Reservation,
}

impl<'p> ListedGraph<'p> {
    /// Lists the states that can reach a goal. For a question about pairs, it lists every state
    /// that could reach a goal if no state were forbidden.
    pub(crate) fn new(
        space: &SearchSpace<'p>,
        profile: &Profile,
        context: &Context,
    ) -> Result<Self> {
        let is_of_pairs = space.question().has_pairs();
        let most = profile.graph.max_nodes(&context.budget);
        let explored = Nodes::explore(space, is_of_pairs, |nodes| {
            nodes as u64 <= most && context.check_cancelled().is_ok()
        })?;
        context.check_cancelled()?;
        let Some((states, Edges { ends, costs })) = explored else {
            let when = format!("while the graph of {} was listed", space.graph().title());
            return Err(context.budget.exhausted(&when).or(Remedy::OneGoal).into());
        };
        let mut successors = None;
        if !space.is_reversible() {
            successors = Some(Lists::new(
                states.len(),
                ends.iter().map(|edge| (edge.from, edge.to)),
                &costs,
            ));
        }
        Ok(Self {
            graph: space.puzzle.graph.clone(),
            _memory: context.budget.record(profile.graph.bytes(states.len() as u64)),
            predecessors: Lists::new(
                states.len(),
                ends.iter().map(|edge| (edge.to, edge.from)),
                &costs,
            ),
            successors,
            states,
            relabellings: profile.relabelled.generators.clone(),
            has_own_symmetries: space.has_own_symmetries(),
        })
    }

    pub(crate) fn len(&self) -> usize {
        self.states.len()
    }

    /// The nodes that are not forbidden.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&node| self.states.is_allowed(node))
    }

    pub(crate) fn state(&self, node: usize) -> State {
        self.states.state(node)
    }

    #[inline]
    pub(crate) fn node(&self, state: &State) -> Option<usize> {
        self.states.find(state)
    }

    pub(crate) fn successors(&self) -> &Lists {
        self.successors.as_ref().unwrap_or(&self.predecessors)
    }

    /// The nodes at this distance from `start`.
    pub(crate) fn targets_at(&self, start: usize, distance: u32) -> Vec<usize> {
        self.successors()
            .distances(start)
            .into_iter()
            .positions(|other| other == distance)
            .collect()
    }

    /// Visits each generator of a definition's automorphisms, given as the image of every node.
    pub(crate) fn each_automorphism(&self, visit: impl FnMut(Vec<u32>)) {
        self.states.each_automorphism(&self.relabellings, visit);
    }

    /// For each node, the least node of its orbit under the graph's symmetries.
    pub(crate) fn orbits(&self) -> Vec<u32> {
        let mut orbits = Partition::new(self.len());
        self.each_automorphism(|images| {
            for (node, image) in images.into_iter().enumerate() {
                orbits.join(node, image as usize);
            }
        });
        if matches!(self.states, Nodes::Keys(..)) && self.has_own_symmetries {
            for node in 0..self.len() {
                self.graph.each_symmetric(&self.state(node), &mut |image| {
                    if let Some(image) = self.node(&image) {
                        orbits.join(node, image);
                    }
                });
            }
        }
        (0..self.len()).map(|node| orbits.least(node) as u32).collect()
    }
}
