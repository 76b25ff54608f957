//! A puzzle's states and moves as lists of numbers, for searches from very many states.

use rayon::prelude::*;

use crate::definition::{Definition, Problem, State};
use crate::index::{Keep, Partition, Reduction, StateSet, Survey, Symmetries};
use crate::search::Search;
use crate::support::error::{Error, Result};
use crate::support::phrases::bytes;

/// The distance of a state that cannot be reached.
pub(super) const UNREACHED: u32 = u32::MAX;

/// A list of nodes for each node.
pub(super) struct Lists {
    starts: Vec<u32>,
    nodes: Vec<u32>,
}

impl Lists {
    /// From pairs of a node and an entry of its list.
    fn new(count: usize, pairs: impl Iterator<Item = (u32, u32)> + Clone) -> Self {
        let mut starts = vec![0_u32; count + 2];
        pairs.clone().for_each(|(node, _)| starts[node as usize + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut nodes = vec![0; starts[count + 1] as usize];
        for (node, entry) in pairs {
            nodes[starts[node as usize + 1] as usize] = entry;
            starts[node as usize + 1] += 1;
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
        let (mut queue, mut next) = (vec![source as u32], 0);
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

pub(super) struct Graph {
    pub(super) pieces: Reduction,
    /// Reduced states. For pairs they include forbidden ones, which have no edges.
    states: StateSet,
    pub(super) predecessors: Lists,
    /// `None` where they are the predecessors.
    successors: Option<Lists>,
    pub(super) bytes_per_node: u64,
}

impl Graph {
    /// The bytes that a node takes while the graph is built, and at most afterwards.
    pub(super) fn bytes_per_node(definition: &Definition) -> u64 {
        (3 * definition.rules.cells() + 16 * definition.moves().len() + 32) as u64
    }

    /// The states that can reach a goal; for pairs, all that could if none were forbidden.
    pub(super) fn new(definition: &Definition, search: &Search) -> Result<Self> {
        let pieces = Reduction::of(&definition.rules)?;
        let rules = &pieces.rules;
        let mut states = StateSet::new(rules.cells());
        for goal in &rules.goals {
            states.insert(&goal.0);
        }
        let before = |state: &State| {
            let open = rules.allows(state);
            let all = rules
                .legal_predecessors(state)
                .map(|before| (open && rules.allows(&before), before));
            all.filter(|&(usable, _)| usable || definition.problem == Problem::Pairs)
                .map(|(usable, before)| (before, usable))
                .collect()
        };
        let mut edges: Vec<(u32, u32)> = Vec::new();
        let limit = (search.room() / Self::bytes_per_node(definition))
            .min(u64::from(u32::MAX) / (definition.moves().len() as u64 + 1));
        if !states.close(limit as usize, before, |state, before, usable| {
            edges.extend(usable.then_some((state, before)))
        }) {
            let (name, limit) = (&definition.name, bytes(search.memory_limit()));
            return Err(Error::TooLarge(format!(
                "the graph of {name} needs more than the memory limit of {limit}; try --goal, or \
                 a larger --memory"
            )));
        }
        let predecessors = Lists::new(states.len(), edges.iter().copied());
        let reversed = edges.iter().map(|&(state, before)| (before, state));
        let successors = (!rules.is_reversible()).then(|| Lists::new(states.len(), reversed));
        Ok(Self {
            pieces,
            states,
            predecessors,
            successors,
            bytes_per_node: Self::bytes_per_node(definition),
        })
    }

    pub(super) fn len(&self) -> usize {
        self.states.len()
    }

    pub(super) fn successors(&self) -> &Lists {
        self.successors.as_ref().unwrap_or(&self.predecessors)
    }

    /// The nodes that are not forbidden.
    pub(super) fn nodes(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&node| self.pieces.rules.allows(&self.states.state(node)))
    }

    pub(super) fn state(&self, node: usize) -> State {
        self.pieces.restore(&self.states.state(node))
    }

    #[inline]
    pub(super) fn node(&self, state: &State) -> Option<usize> {
        self.states.find(&self.pieces.reduce(state)?.0)
    }

    /// Generators of automorphisms of the graph, as the image of each node.
    pub(super) fn automorphisms(&self) -> impl Iterator<Item = Vec<u32>> + '_ {
        type Map = Box<dyn Fn(&State) -> State + Sync>;
        let symmetries = Symmetries::of(&self.pieces, Keep::Moves).generators().into_iter();
        let mut maps: Vec<Map> = symmetries
            .map(|symmetry| Box::new(move |state: &State| symmetry.image(state)) as Map)
            .collect();
        if self.pieces.rules.forbidden.is_empty() {
            for perm in Survey::of(&self.pieces).relabellings().to_vec() {
                maps.push(Box::new(move |state| {
                    State::of(state.0.iter().map(|&value| perm[usize::from(value)]))
                }));
            }
        }
        // A symmetry of the moves may lead to states outside this graph.
        maps.into_iter().filter_map(|map| {
            let image = |node| Some(self.states.find(&map(&self.states.state(node)).0)? as u32);
            (0..self.len()).into_par_iter().with_min_len(1024).map(image).collect()
        })
    }

    /// The least node of each node's symmetry class.
    pub(super) fn classes(&self, symmetry: bool) -> Vec<u32> {
        let mut classes = Partition::new(self.len());
        for images in symmetry.then(|| self.automorphisms()).into_iter().flatten() {
            images.iter().enumerate().for_each(|(node, &image)| classes.join(node, image as usize));
        }
        (0..self.len()).map(|node| classes.least(node) as u32).collect()
    }
}
