//! The dense index: a perfect rank of packed states, by one table look-up for each byte.
//!
//! The index is a decision diagram with a layer for each byte. A node records which of an orbit's
//! pieces the bytes so far have used, with the twist sum and the parity if the moves preserve
//! them. A state is a path from the root to the sink, and its rank is the number of paths that
//! branch off before its own.

use std::ops::Range;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::graph::Ranking;
use crate::index::{ByteFacts, BytePacking};
use crate::index::{PackedState, UNROLLED};
use crate::reduce::{Invariants, ReducedState, Reduction, Tally};

/// A table entry has the next node's number in this many low bits, and a count of paths above them.
pub(super) const NODE_BITS: u32 = 16;
const NO_PATH: u64 = u64::MAX;
/// The most paths over the last two bytes that are listed.
const MAX_TAILS: u64 = 1 << 20;

#[derive(Clone, Copy)]
struct Edge {
    /// How many paths leave the node by earlier edges.
    offset: u64,
    next: u32,
    byte: u8,
}

#[derive(Default)]
struct Node {
    /// How many paths lead from this node to the sink.
    paths: u64,
    edges: Vec<Edge>,
    /// The reciprocal of the paths per edge, if all edges have equally many, and otherwise 0.
    edges_per_path: f64,
    /// For a node near the sink, the remaining bytes of each path to the sink, in rank order.
    tails: Vec<u16>,
}

impl Node {
    /// The edge that the path of this number takes.
    #[inline(always)]
    fn edge_of(&self, path: u64) -> Edge {
        if self.edges_per_path == 0.0 {
            return self.edges[self.edges.partition_point(|edge| edge.offset <= path) - 1];
        }
        // There are fewer than 2^48 paths, so adding 0.5 outweighs any rounding error.
        self.edges[((path as i64 as f64 + 0.5) * self.edges_per_path) as u32 as usize]
    }
}

pub(crate) struct MultisetRanker {
    pub(crate) packing: BytePacking,
    bytes: usize,
    /// All nodes, layer after layer, from the root to the sink.
    nodes: Vec<Node>,
    layer_starts: Vec<usize>,
    /// The entry of each node for each content of its byte.
    table: Vec<[u64; 256]>,
}

impl MultisetRanker {
    /// The most ranks: 2^48 is far more than any machine's disks hold.
    pub(crate) const MAX_SIZE: u64 = NO_PATH >> NODE_BITS;

    /// A rough upper bound on a ranker's memory: its table, and as much again for its edges.
    pub(crate) const MAX_BYTES: u64 = (2 * size_of::<[u64; 256]>() as u64) << NODE_BITS;

    /// Builds the ranker, or returns `None` if the states are too wide or too many.
    pub(crate) fn new(reduction: &Reduction) -> Option<Self> {
        let packing = BytePacking::of(reduction)?;
        let invariants = Invariants::of(reduction);
        let size: num_bigint::BigUint = invariants.iter().map(Invariants::arrangements).product();
        if size > Self::MAX_SIZE.into() {
            return None;
        }
        let (mut nodes, layer_starts) = layers(&packing, reduction, &invariants)?;
        count_paths(&mut nodes);
        list_tails(&mut nodes, &layer_starts);
        assert_eq!(size, nodes[0].paths.into(), "each arrangement is one path");
        Some(Self { bytes: packing.bytes(), packing, table: table_of(&nodes), nodes, layer_starts })
    }

    /// The memory that the index holds.
    pub(crate) fn bytes(&self) -> u64 {
        let lists = |node: &Node| size_of_val(&node.edges[..]) + size_of_val(&node.tails[..]);
        (size_of_val(&self.table[..]) + self.nodes.iter().map(lists).sum::<usize>()) as u64
    }

    /// Narrows `branch` by one byte, towards the state of this `rank`.
    #[inline(always)]
    fn narrowed<'a, W: PackedState>(&'a self, branch: Branch<'a, W>, rank: u64) -> Branch<'a, W> {
        let edge = branch.node.edge_of(rank - branch.first);
        Branch {
            node: &self.nodes[edge.next as usize],
            first: branch.first + edge.offset,
            head: branch.head | W::placed(edge.byte.into(), branch.head_bytes),
            head_bytes: branch.head_bytes + 1,
        }
    }

    fn root<W: PackedState>(&self) -> Branch<'_, W> {
        Branch { node: &self.nodes[0], first: 0, head: W::zero(), head_bytes: 0 }
    }

    #[inline(always)]
    pub(super) fn packed_state<W: PackedState>(&self, rank: u64) -> W {
        let mut branch = self.root();
        while branch.node.tails.is_empty() {
            branch = self.narrowed(branch, rank);
        }
        branch.state(rank)
    }

    /// Returns the packed states of these ranks. Sorted ranks are the quickest.
    #[inline(always)]
    pub(crate) fn unrank_packed<W: PackedState>(&self, ranks: &[u64]) -> Vec<W> {
        let mut states = vec![W::zero(); ranks.len()];
        let mut parent = self.root();
        let mut branch = Branch { first: self.size(), ..parent };
        for (state, &rank) in states.iter_mut().zip(ranks) {
            if !branch.contains(rank) {
                branch = if parent.contains(rank) { parent } else { self.root() };
                while branch.node.tails.is_empty() {
                    parent = branch;
                    branch = self.narrowed(parent, rank);
                }
            }
            *state = branch.state(rank);
        }
        states
    }

    pub(super) fn table(&self) -> &[[u64; 256]] {
        &self.table
    }

    /// The nodes that read the byte at `index`. Past the last byte, that is the sink.
    pub(super) fn layer(&self, index: usize) -> Range<usize> {
        let sink = self.nodes.len() - 1;
        match self.layer_starts.get(index) {
            Some(&start) => start..self.layer_starts.get(index + 1).copied().unwrap_or(sink),
            None => sink..sink + 1,
        }
    }

    /// Returns each path of two bytes from `node`: the bytes, and their combined table entry.
    pub(super) fn pairs_from(&self, node: usize) -> impl Iterator<Item = (u16, u64)> {
        self.nodes[node].edges.iter().flat_map(|first| {
            self.nodes[first.next as usize].edges.iter().map(|second| {
                let pair = u16::from_le_bytes([first.byte, second.byte]);
                (pair, (first.offset + second.offset) << NODE_BITS | u64::from(second.next))
            })
        })
    }

    /// The rank of a packed state that is known to have one.
    #[inline(always)]
    pub(super) fn rank_packed<W: PackedState>(&self, state: W) -> u64 {
        let mut rank = 0;
        let mut node = 0;
        for index in 0..if W::BYTES == UNROLLED { UNROLLED } else { self.bytes } {
            let entry = self.table[node][state.byte(index)];
            debug_assert_ne!(entry, NO_PATH, "moves and symmetries keep the invariants");
            rank += entry >> NODE_BITS;
            node = usize::from(entry as u16);
        }
        rank
    }
}

/// Returns the nodes with their edges and the start of each layer, or `None` for too many nodes.
fn layers(
    packing: &BytePacking,
    reduction: &Reduction,
    invariants: &[Invariants<'_>],
) -> Option<(Vec<Node>, Vec<usize>)> {
    let mut nodes = Vec::new();
    let mut layer_starts = Vec::new();
    let mut layer: IndexSet<Tally, FxBuildHasher> = IndexSet::from_iter([Tally::default()]);
    for index in 0..packing.bytes() {
        let contents = packing.contents(index);
        layer_starts.push(nodes.len());
        let next_start = nodes.len() + layer.len();
        for tally in std::mem::take(&mut layer) {
            let mut edges = Vec::new();
            for (byte, facts) in (0..=u8::MAX).zip(&contents) {
                if let Some(facts) = facts
                    && let Some(after) = tally_after(&tally, facts, reduction, invariants)
                {
                    let next = (next_start + layer.insert_full(after).0) as u32;
                    edges.push(Edge { offset: 0, next, byte });
                }
            }
            nodes.push(Node { edges, ..Node::default() });
            if next_start + layer.len() >= 1 << NODE_BITS {
                return None;
            }
        }
    }
    assert_eq!(layer.len(), 1, "all paths end in the sink");
    // Bytes past the last are 0, and leave the rank as it is.
    let edges = vec![Edge { offset: 0, next: nodes.len() as u32, byte: 0 }];
    nodes.push(Node { paths: 1, edges, tails: vec![0], ..Node::default() });
    Some((nodes, layer_starts))
}

/// The tally after the cells of one byte, or `None` if they break an invariant.
fn tally_after(
    before: &Tally,
    facts: &ByteFacts,
    reduction: &Reduction,
    invariants: &[Invariants<'_>],
) -> Option<Tally> {
    let orbits = reduction.orbits();
    let mut tally = before.clone();
    for &(cell, value) in facts {
        let orbit = orbits.partition_point(|orbit| orbit.cells.end <= cell.into());
        tally = invariants[orbit].with(tally, value)?;
        let ends_its_orbit = usize::from(cell) + 1 == orbits[orbit].cells.end;
        if ends_its_orbit && !invariants[orbit].is_a_goals(&std::mem::take(&mut tally)) {
            return None;
        }
    }
    Some(tally)
}

/// From the sink upwards: drops the edges that lead nowhere, and gives the rest their offsets.
fn count_paths(nodes: &mut [Node]) {
    for id in (0..nodes.len() - 1).rev() {
        let mut node = std::mem::take(&mut nodes[id]);
        node.edges.retain(|edge| nodes[edge.next as usize].paths > 0);
        for edge in &mut node.edges {
            edge.offset = node.paths;
            node.paths += nodes[edge.next as usize].paths;
        }
        if let Ok(each) =
            node.edges.iter().map(|edge| nodes[edge.next as usize].paths).all_equal_value()
        {
            node.edges_per_path = 1.0 / each as f64;
        }
        nodes[id] = node;
    }
}

/// Lists the paths of the last layer, and of the one before if they are few enough.
fn list_tails(nodes: &mut [Node], layer_starts: &[usize]) {
    let paths_from = |start: usize| nodes[start..].iter().map(|node| node.paths).sum::<u64>();
    let first = match *layer_starts {
        [.., before_last, _] if paths_from(before_last) <= MAX_TAILS => before_last,
        [.., last] => last,
        [] => unreachable!("a state has at least one byte"),
    };
    for id in (first..nodes.len() - 1).rev() {
        let mut tails = Vec::new();
        for edge in &nodes[id].edges {
            let rests = nodes[edge.next as usize].tails.iter();
            tails.extend(rests.map(|rest| rest << 8 | u16::from(edge.byte)));
        }
        nodes[id].tails = tails;
    }
}

fn table_of(nodes: &[Node]) -> Vec<[u64; 256]> {
    let mut table = vec![[NO_PATH; 256]; nodes.len()];
    for (entries, node) in table.iter_mut().zip(nodes) {
        for edge in &node.edges {
            entries[usize::from(edge.byte)] = edge.offset << NODE_BITS | u64::from(edge.next);
        }
    }
    table
}

/// The consecutive ranks of the states that share their first bytes.
#[derive(Clone, Copy)]
struct Branch<'a, W> {
    node: &'a Node,
    first: u64,
    /// The leading bytes that the branch's states share. `head_bytes` counts them.
    head: W,
    head_bytes: usize,
}

impl<W: PackedState> Branch<'_, W> {
    #[inline(always)]
    fn contains(&self, rank: u64) -> bool {
        rank.wrapping_sub(self.first) < self.node.paths
    }

    /// Returns the state of this `rank`. The branch's node must have tails.
    #[inline(always)]
    fn state(&self, rank: u64) -> W {
        self.head | W::placed(self.node.tails[(rank - self.first) as usize], self.head_bytes)
    }
}

impl Ranking<ReducedState> for MultisetRanker {
    fn size(&self) -> u64 {
        self.nodes[0].paths
    }

    fn rank(&self, state: &ReducedState) -> Option<u64> {
        let mut rank = 0;
        let mut node = 0;
        for &byte in &self.packing.pack(state)[..self.bytes] {
            let entry = self.table[node][usize::from(byte)];
            if entry == NO_PATH {
                return None;
            }
            rank += entry >> NODE_BITS;
            node = usize::from(entry as u16);
        }
        Some(rank)
    }

    fn unrank(&self, rank: u64) -> ReducedState {
        assert!(rank < self.size(), "only a state's rank is unranked");
        self.packing.unpack(self.packed_state::<u128>(rank))
    }
}
