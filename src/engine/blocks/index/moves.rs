//! Moves on the ranks of a coset index. A move is an edge to a coset and one group multiplication.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::group::Subgroup;
use crate::definition::{Action, Values};
use crate::index::{Links, RankDistances, RankMoves};
use crate::reduce::{ReducedRules, StateSet};

/// Where an action takes the states of a coset.
#[derive(Clone, Copy)]
struct Edge {
    action: u32,
    block: u32,
    /// The edge label's number in the group at first, and later the number of the label's row.
    row: u16,
}

/// The edges of every coset, in one direction.
struct Edges {
    starts: Vec<usize>,
    edges: Vec<Edge>,
}

pub(super) struct CosetMoves<'a> {
    group: &'a Subgroup,
    forwards: Edges,
    backwards: Edges,
    block_bits: u64,
    /// The row of each edge label in use.
    rows: Vec<u16>,
}

impl<'a> CosetMoves<'a> {
    /// Builds the move tables, or returns `None` if they do not fit in `memory` bytes.
    pub(super) fn new(
        blocks: &StateSet,
        group: &'a Subgroup,
        rules: &ReducedRules,
        memory: u64,
    ) -> Option<Self> {
        let most_edges = memory as usize / size_of::<Edge>() / 4;
        let mut forwards = Edges::of(&rules.actions, blocks, group, &rules.values, most_edges)?;
        let mut backwards = Edges::of(&rules.undos, blocks, group, &rules.values, most_edges)?;

        let mut is_used = vec![false; group.order()];
        for edge in forwards.edges.iter().chain(&backwards.edges) {
            is_used[usize::from(edge.row)] = true;
        }
        let edge_labels = is_used.into_iter().positions(|used| used).collect_vec();
        if (edge_labels.len() * group.lanes() * size_of::<u16>()) as u64 > memory / 4 {
            return None;
        }
        for edge in forwards.edges.iter_mut().chain(&mut backwards.edges) {
            edge.row = edge_labels.partition_point(|&other| other < edge.row.into()) as u16;
        }
        let rows = edge_labels.par_iter().flat_map_iter(|&number| group.row(number)).collect();
        Some(Self { group, forwards, backwards, block_bits: group.block_bits() as u64, rows })
    }

    /// Returns the rank that `edge` leads to from `bit` of its coset's block.
    #[inline(always)]
    fn follow(&self, edge: &Edge, bit: usize) -> u64 {
        let row = &self.rows[usize::from(edge.row) * self.group.lanes()..];
        u64::from(edge.block) * self.block_bits + u64::from(self.group.times(bit as u16, row))
    }
}

impl RankMoves for CosetMoves<'_> {
    fn link(&self, ranks: Range<u64>, distances: &RankDistances, links: &Links<'_>) {
        for block in ranks.start / self.block_bits..ranks.end.div_ceil(self.block_bits) {
            let first = block * self.block_bits;
            let edges = self.forwards.of_block(block as usize);
            for rank in ranks.start.max(first)..ranks.end.min(first + self.block_bits) {
                let Some(is_nearer) = distances.nearer_than(rank) else { continue };
                for edge in edges {
                    let parent = self.follow(edge, (rank - first) as usize);
                    if is_nearer(parent) {
                        links.add(parent, edge.action);
                        break;
                    }
                }
            }
        }
    }

    fn before(&self, rank: u64, action: u32) -> u64 {
        let edges = self.backwards.of_block((rank / self.block_bits) as usize);
        let place = edges.binary_search_by_key(&action, |edge| edge.action);
        self.follow(
            &edges[place.expect("the action leads here")],
            (rank % self.block_bits) as usize,
        )
    }
}

impl Edges {
    /// Returns the edges that leave a coset, sorted by action.
    #[inline(always)]
    fn of_block(&self, block: usize) -> &[Edge] {
        &self.edges[self.starts[block]..self.starts[block + 1]]
    }

    /// Lists the edges, except those into cosets that reach no goal. Returns `None` past `most`.
    fn of(
        actions: &[Action],
        blocks: &StateSet,
        group: &Subgroup,
        values: &Values,
        most: usize,
    ) -> Option<Self> {
        let mut all = Self { starts: vec![0], edges: Vec::new() };
        for block in 0..blocks.len() {
            let representative = blocks.state(block);
            for (action, played) in (0..).zip(actions) {
                let Some(next) = played.play(&representative, values) else { continue };
                let (other, edge_label) = group.cosets.split(&next);
                if let Some(block) = blocks.find(&other) {
                    all.edges.push(Edge { action, block: block as u32, row: edge_label as u16 });
                }
            }
            all.starts.push(all.edges.len());
            if all.edges.len() + all.starts.len() > most {
                return None;
            }
        }
        Some(all)
    }
}
