//! A puzzle's states and moves as lists of numbers, for searches from very many states.

use itertools::Itertools;

use super::nodes::Nodes;
use crate::definition::Problem;
use crate::engine::Monitor;
use crate::group::{Partition, Perm};
use crate::index::Space;
use crate::puzzle::{Handle, Puzzle};
use crate::search::{Context, GraphFootprint, Traits};
use crate::support::error::Result;
use crate::support::shortage::{Remedy, Shortage};

/// The distance of a state that cannot be reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// A list of nodes for each node, in compressed sparse rows.
pub(super) struct Lists {
    starts: Vec<u32>,
    nodes: Vec<u32>,
}

impl Lists {
    /// From pairs of a node and an entry of its list, by a counting sort.
    fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        // Until the entries are dealt, a node's start is kept one place too far on.
        let mut starts = vec![0_u32; count + 2];
        for (node, _) in pairs.clone() {
            starts[node as usize + 2] += 1;
        }
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut nodes = vec![0; starts[count + 1] as usize];
        for (node, entry) in pairs {
            let next = &mut starts[node as usize + 1];
            nodes[*next as usize] = entry;
            *next += 1;
        }
        starts.pop();
        Self { starts, nodes }
    }

    #[inline(always)]
    pub(super) fn of(&self, node: usize) -> &[u32] {
        &self.nodes[self.starts[node] as usize..self.starts[node + 1] as usize]
    }

    /// The number of steps along the lists from `source` to each node.
    pub(super) fn distances(&self, source: usize) -> Vec<u32> {
        let mut distances = vec![UNREACHED; self.starts.len() - 1];
        distances[source] = 0;
        let mut queue = vec![source as u32];
        let mut next = 0;
        while let Some(&node) = queue.get(next) {
            let distance = distances[node as usize] + 1;
            for &other in self.of(node as usize) {
                if distances[other as usize] == UNREACHED {
                    distances[other as usize] = distance;
                    queue.push(other);
                }
            }
            next += 1;
        }
        distances
    }
}

pub(in crate::analysis) struct Graph<'p, P: Puzzle> {
    puzzle: Handle<'p, P>,
    states: Nodes<P::State>,
    pub(super) predecessors: Lists,
    /// `None` where they are the predecessors.
    successors: Option<Lists>,
    relabellings: Vec<Perm>,
    has_own_symmetries: bool,
    pub(super) footprint: GraphFootprint,
}

impl<'p, P: Puzzle + 'p> Graph<'p, P> {
    /// The states that can reach a goal; for pairs, all that could if none were forbidden.
    pub(in crate::analysis) fn new(
        space: &Space<'p, P>,
        traits: &Traits<P::State>,
        context: &Context,
    ) -> Result<Self> {
        let is_of_pairs =
            space.definition().is_some_and(|definition| definition.problem == Problem::Pairs);
        let most = traits.graph.max_nodes(&context.budget);
        let explored = Nodes::explore(space, is_of_pairs, |nodes| {
            nodes as u64 <= most && context.check_cancelled().is_ok()
        })?;
        context.check_cancelled()?;
        let Some((states, edges)) = explored else {
            let when = format!("while the graph of {} was listed", space.puzzle.title());
            return Err(Shortage::out_of_memory(context.budget.limit, &when)
                .or(Remedy::OneGoal)
                .into());
        };
        let mut successors = None;
        if !space.is_reversible() {
            successors =
                Some(Lists::new(states.len(), edges.iter().map(|edge| (edge.from, edge.to))));
        }
        Ok(Self {
            puzzle: space.puzzle.clone(),
            predecessors: Lists::new(states.len(), edges.iter().map(|edge| (edge.to, edge.from))),
            successors,
            states,
            relabellings: traits.relabelled.generators.clone(),
            has_own_symmetries: space.has_own_symmetries(),
            footprint: traits.graph,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    /// At most the memory that it holds.
    pub(super) fn bytes(&self) -> u64 {
        self.footprint.bytes(self.len() as u64)
    }

    /// The nodes that are not forbidden.
    pub(in crate::analysis) fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&node| self.states.is_allowed(node))
    }

    pub(in crate::analysis) fn state(&self, node: usize) -> P::State {
        self.states.state(node)
    }

    #[inline]
    pub(super) fn node(&self, state: &P::State) -> Option<usize> {
        self.states.find(state)
    }

    /// The nodes that it takes so many moves to reach from `start`.
    pub(in crate::analysis) fn targets_at(&self, start: usize, distance: u32) -> Vec<usize> {
        let successors = self.successors.as_ref().unwrap_or(&self.predecessors);
        successors.distances(start).into_iter().positions(|other| other == distance).collect()
    }

    /// Visits generators of a definition's automorphisms, as the image of each node.
    pub(super) fn each_automorphism(&self, visit: impl FnMut(Vec<u32>)) {
        self.states.each_automorphism(&self.relabellings, visit);
    }

    /// The least node of each node's symmetry class.
    pub(super) fn classes(&self) -> Vec<u32> {
        let mut classes = Partition::new(self.len());
        self.each_automorphism(|images| {
            for (node, image) in images.into_iter().enumerate() {
                classes.join(node, image as usize);
            }
        });
        if let Nodes::Own(states) = &self.states
            && self.has_own_symmetries
        {
            for (node, state) in states.iter().enumerate() {
                self.puzzle.each_symmetric(state, &mut |image| {
                    if let Some(image) = self.node(&image) {
                        classes.join(node, image);
                    }
                });
            }
        }
        (0..self.len()).map(|node| classes.least(node) as u32).collect()
    }
}
