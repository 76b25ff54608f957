//! Making levels in the map, and looking them up.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashmap::{DashMap, Entry};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::Xxh3;

use super::graph::NodeGraph;
use crate::engine::traits::{Expand, Expanded, Levels, Monitor, NextLevel};
use crate::support::error::Result;
use crate::support::memory::resident;

/// How many nodes of the frontier one task expands, and the most bytes that they may come to.
const TASK: usize = 512;
const TASK_BYTES: u64 = 1 << 15;
/// Many small shards grow one at a time, so memory never jumps.
const SHARDS: usize = 1024;
/// One task in this many asks the system how much memory the process has.
const TASKS_PER_READING: usize = 16;

/// The memory to allow for each node: its entry, with a distance and a tag, in a shard that has
/// just doubled; and its place in a level.
pub(crate) fn bytes_per_node(node_bytes: u64) -> u64 {
    (node_bytes + 9) * 5 / 2 + node_bytes
}

pub(crate) struct SparseEngine<G: NodeGraph> {
    pub(super) graph: G,
    /// The bytes that the map may take, and the limit of the process, which they are part of.
    pub(super) budget: u64,
    pub(super) memory_limit: u64,
    /// The process's memory before the search.
    baseline: u64,
    pub(super) distances: DashMap<G::Node, u32, FxBuildHasher>,
    pub(super) frontier: Vec<G::Node>,
    pub(super) saved: Saved,
}

/// How much of the map is in the work folder.
#[derive(Default)]
pub(super) struct Saved {
    pub(super) levels: u32,
    pub(super) nodes: usize,
    pub(super) words: u64,
    pub(super) checksum: Xxh3,
}

/// Nodes that are new, and the number of states that they stand for.
struct NewNodes<N> {
    nodes: Vec<N>,
    states: u64,
}

impl<G: NodeGraph> SparseEngine<G> {
    pub(crate) fn new(graph: G, budget: u64, memory_limit: u64) -> Self {
        Self {
            graph,
            budget,
            memory_limit,
            baseline: resident(),
            distances: DashMap::with_hasher_and_shard_amount(FxBuildHasher, SHARDS),
            frontier: Vec::new(),
            saved: Saved::default(),
        }
    }

    /// Adds the node, which stands for so many states, unless it has a distance already.
    fn visit(&self, node: G::Node, states: u64, distance: u32, new: &mut NewNodes<G::Node>) {
        if let Entry::Vacant(entry) = self.distances.entry(node) {
            new.nodes.push(entry.key().clone());
            new.states += states;
            entry.insert(distance);
        }
    }

    fn task_nodes(&self) -> usize {
        ((TASK_BYTES / self.graph.node_bytes().max(1)) as usize).clamp(1, TASK)
    }

    fn goal_level(&self) -> NewNodes<G::Node> {
        let mut new = NewNodes { nodes: Vec::new(), states: 0 };
        self.graph.each_goal(|node, states| self.visit(node, states, 0, &mut new));
        new
    }

    /// The level at `distance`, or `None` if memory runs out or the job is cancelled.
    fn next_level(&self, distance: u32, monitor: &dyn Monitor) -> Option<NewNodes<G::Node>> {
        let spare_nodes = Allowance::new(
            (self.budget / bytes_per_node(self.graph.node_bytes()))
                .saturating_sub(self.distances.len() as u64),
        );
        let tasks =
            self.frontier.par_chunks(self.task_nodes()).enumerate().map(|(index, nodes)| {
                monitor.check_cancelled().ok()?;
                let new = self.expand_nodes(nodes, distance, &spare_nodes)?;
                monitor.advance(new.states);
                let is_swollen = (index + 1).is_multiple_of(TASKS_PER_READING) && self.is_swollen();
                (!is_swollen).then_some(new)
            });
        let parts: Vec<NewNodes<G::Node>> = tasks.collect::<Option<_>>()?;

        let nodes = Vec::with_capacity(parts.iter().map(|part| part.nodes.len()).sum());
        let mut level = NewNodes { nodes, states: 0 };
        for part in parts {
            level.nodes.extend(part.nodes);
            level.states += part.states;
        }
        Some(level)
    }

    /// Visits the predecessors of some of the frontier. `None` if that takes too many nodes.
    fn expand_nodes(
        &self,
        nodes: &[G::Node],
        distance: u32,
        spare_nodes: &Allowance,
    ) -> Option<NewNodes<G::Node>> {
        let mut new = NewNodes { nodes: Vec::new(), states: 0 };
        let mut paid = 0;
        let task_nodes = self.task_nodes();
        for node in nodes {
            self.graph.each_predecessor(node, |before, states| {
                self.visit(before, states, distance, &mut new)
            });
            // Paying for many at a time keeps threads off the counter.
            if new.nodes.len() - paid >= task_nodes {
                spare_nodes.take(new.nodes.len() - paid)?;
                paid = new.nodes.len();
            }
        }
        spare_nodes.take(new.nodes.len() - paid)?;
        new.nodes.shrink_to_fit();
        Some(new)
    }

    /// A Rust puzzle's state may own memory that its size does not show.
    fn is_swollen(&self) -> bool {
        resident().saturating_sub(self.baseline) > self.budget
    }
}

/// A number of things that threads draw on.
struct Allowance {
    limit: u64,
    taken: AtomicU64,
}

impl Allowance {
    fn new(limit: u64) -> Self {
        Self { limit, taken: AtomicU64::new(0) }
    }

    /// `None` if there are not so many left.
    fn take(&self, count: usize) -> Option<()> {
        (self.taken.fetch_add(count as u64, Relaxed) + count as u64 <= self.limit).then_some(())
    }
}

impl<G: NodeGraph> Expand for SparseEngine<G> {
    fn expand(&mut self, next: NextLevel, monitor: &dyn Monitor) -> Result<Expanded> {
        let level = if next.distance == 0 {
            let goals = self.goal_level();
            monitor.advance(goals.states);
            Some(goals)
        } else {
            self.next_level(next.distance, monitor)
        };
        let Some(level) = level else {
            monitor.check_cancelled()?;
            self.distances.retain(|_, distance| *distance < next.distance);
            return Ok(Expanded::NoRoom);
        };
        if level.states > 0 {
            self.frontier = level.nodes;
        }
        Ok(Expanded::States(level.states))
    }
}

impl<G: NodeGraph> Levels<G::State> for SparseEngine<G> {
    fn look_up(&self, state: &G::State) -> Result<Option<u32>> {
        Ok(self.graph.node(state).and_then(|node| Some(*self.distances.get(&node)?)))
    }

    fn has_whole_distances(&self) -> bool {
        true
    }

    fn parts(&self) -> usize {
        self.frontier.len().div_ceil(TASK)
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(G::State)) -> Result<()> {
        for node in self.frontier[part * TASK..].iter().take(TASK) {
            self.graph.states(node).into_iter().for_each(&mut *visit);
        }
        Ok(())
    }

    fn bytes(&self) -> u64 {
        // A table is at most 7/8 full, and has a tag beside each entry.
        let entries = self.distances.capacity() / 7 * 8 * (size_of::<(G::Node, u32)>() + 1);
        let on_heap = self.graph.node_bytes() - size_of::<G::Node>() as u64;
        entries as u64
            + self.distances.len() as u64 * on_heap
            + self.frontier.len() as u64 * self.graph.node_bytes()
    }
}
