//! The list of blocks, and for each the blocks that its states can move to.

use itertools::Itertools;
use rayon::prelude::*;

use super::group::BlockGroup;
use super::layout::BlockLayout;
use super::moves::BlockMoves;
use crate::definition::{Value, Values};
use crate::index::rank_moves::{RankMoves, ReducedIndex};
use crate::puzzle::Ranking;
use crate::reduce::{ReducedRules, ReducedState, StateSet};

/// How many consecutive blocks are dealt to a process at a time.
const DEALT_TOGETHER: usize = 256;

/// A search goes backwards, from the *source* block's states to their predecessors in the
/// *target* block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct BlockEdge {
    target: u32,
    source: u32,
    multiplier: u16,
}

pub(crate) struct BlockIndex {
    pub(crate) group: BlockGroup,
    values: Values,
    /// The representative of each block.
    blocks: StateSet,
    /// Where each target block's edges start in `sources` and `rows`.
    starts: Vec<u32>,
    sources: Vec<u32>,
    /// Which row of `lane_targets` each edge uses.
    rows: Vec<u16>,
    /// For each multiplier in use, a row with the bit that each lane's first bit goes to.
    lane_targets: Vec<u16>,
}

impl BlockIndex {
    /// Finds the blocks that can reach a goal, and orders them for so many processes.
    ///
    /// `None` once `may_hold` refuses their number.
    pub(crate) fn new(
        rules: &ReducedRules,
        layout: &BlockLayout,
        processes: usize,
        may_hold: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let group = BlockGroup::new(layout, rules.values.count());
        let (found, mut edges) = find_blocks(rules, &group, may_hold)?;

        let order = dealt(&sorted_by_fixed_pieces(&found, &group, &rules.values), processes);
        let blocks = found.reordered(&order);
        drop(found);
        renumber(&mut edges, &order);

        let mut is_used = vec![false; group.order()];
        for edge in &edges {
            is_used[usize::from(edge.multiplier)] = true;
        }
        let multipliers = is_used.into_iter().positions(|used| used).collect_vec();
        let row =
            |edge: &BlockEdge| multipliers.partition_point(|&other| other < edge.multiplier.into());
        let start = |block: u32| edges.partition_point(|edge| edge.target < block) as u32;
        let lane_targets =
            multipliers.par_iter().flat_map_iter(|&number| group.lane_targets(number));
        Some(Self {
            starts: (0..=blocks.len() as u32).map(start).collect(),
            sources: edges.iter().map(|edge| edge.source).collect(),
            rows: edges.iter().map(|edge| row(edge) as u16).collect(),
            lane_targets: lane_targets.collect(),
            group,
            values: rules.values.clone(),
            blocks,
        })
    }

    /// The most blocks whose edges 32 bits can number.
    pub(crate) fn max_blocks(rules: &ReducedRules) -> u64 {
        u64::from(u32::MAX) / (rules.actions.len() as u64 + 1)
    }

    /// About the memory that the index keeps for each block.
    pub(crate) fn bytes_per_block(rules: &ReducedRules) -> u64 {
        // With conditions, the goal may have only half of the moves that other states have.
        let at_goal = rules.legal_predecessors(&rules.goals[0]).count();
        let edges = if rules.is_group() { at_goal } else { 2 * at_goal };
        (EDGE_BYTES * edges + representative_bytes(rules.cells())) as u64
    }

    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The memory that the index holds.
    pub(crate) fn bytes(&self) -> u64 {
        let blocks = self.blocks() * representative_bytes(self.blocks.cells_of(0).len());
        (blocks + self.sources.len() * EDGE_BYTES + size_of_val(&self.lane_targets[..])) as u64
    }

    /// The sources of `block`, each with the bit that each of its lanes goes to.
    #[inline]
    pub(crate) fn sources(&self, block: usize) -> impl Iterator<Item = (usize, &[u16])> {
        let edges = self.starts[block] as usize..self.starts[block + 1] as usize;
        let lanes = self.group.lanes();
        let sources = self.sources[edges.clone()].iter().zip(&self.rows[edges]);
        sources.map(move |(&source, &row)| {
            (source as usize, &self.lane_targets[usize::from(row) * lanes..][..lanes])
        })
    }
}

/// A source and a row.
const EDGE_BYTES: usize = 6;

/// Its cells, its entry in the hash table, and its start.
fn representative_bytes(cells: usize) -> usize {
    2 * cells + 16
}

/// The representatives that can reach a goal, in the order found, and the edges among them.
fn find_blocks(
    rules: &ReducedRules,
    group: &BlockGroup,
    may_hold: impl Fn(usize) -> bool,
) -> Option<(StateSet, Vec<BlockEdge>)> {
    let mut found = StateSet::new(rules.cells());
    for goal in rules.goals.iter() {
        found.insert(&group.split(goal, &rules.values).0);
    }
    let mut edges = Vec::new();
    let finished = found.close(
        rules.actions.len(),
        |blocks| blocks as u64 <= BlockIndex::max_blocks(rules) && may_hold(blocks),
        |state| {
            rules
                .legal_predecessors(state)
                .map(|before| group.split(&before, &rules.values))
                .collect()
        },
        |source, target, number| {
            edges.push(BlockEdge { target, source, multiplier: number as u16 })
        },
    );
    finished.then_some((found, edges))
}

/// The blocks' numbers, sorted by where the pieces that the group leaves alone are, and then the
/// others. A run of blocks then has its sources in a few runs: long reads on disk, and long
/// messages between processes.
fn sorted_by_fixed_pieces(blocks: &StateSet, group: &BlockGroup, values: &Values) -> Vec<u32> {
    // One allocation goes back to the system afterwards, where one for each key would not.
    let length = (2 * blocks.cells_of(0).len()).max(1);
    let mut keys: Vec<Value> = vec![0; length * blocks.len()];
    keys.par_chunks_mut(length).enumerate().for_each(|(id, key)| {
        let cells = blocks.cells_of(id);
        let by_piece = (0..cells.len())
            .sorted_by_key(|&cell| (group.moves(cells[cell]), values.upright(cells[cell])));
        for (entry, cell) in key.as_chunks_mut().0.iter_mut().zip(by_piece) {
            *entry = [cell as Value, cells[cell]];
        }
    });
    let mut order: Vec<u32> = (0..blocks.len() as u32).collect();
    order.par_sort_unstable_by_key(|&id| &keys[id as usize * length..][..length]);
    order
}

/// Deals runs of blocks into a shard for each process, one after the other, so that each has its
/// share of every level.
fn dealt(order: &[u32], processes: usize) -> Vec<u32> {
    let shard = |process| order.chunks(DEALT_TOGETHER).skip(process).step_by(processes).flatten();
    (0..processes).flat_map(shard).copied().collect()
}

/// Gives the edges the numbers that their blocks have in `order`, and sorts them by target.
fn renumber(edges: &mut Vec<BlockEdge>, order: &[u32]) {
    let mut new_numbers = vec![0; order.len()];
    for (new, &old) in (0..).zip(order) {
        new_numbers[old as usize] = new;
    }
    for edge in edges.iter_mut() {
        edge.target = new_numbers[edge.target as usize];
        edge.source = new_numbers[edge.source as usize];
    }
    edges.par_sort_unstable();
    edges.dedup();
}

impl ReducedIndex for BlockIndex {
    fn bytes(&self) -> u64 {
        self.bytes()
    }

    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        Some(Box::new(BlockMoves::new(&self.blocks, &self.group, rules, memory)?))
    }
}

impl Ranking<ReducedState> for BlockIndex {
    fn size(&self) -> u64 {
        self.blocks() as u64 * self.group.block_bits() as u64
    }

    fn rank(&self, state: &ReducedState) -> Option<u64> {
        let (representative, member) = self.group.split(state, &self.values);
        let block = self.blocks.find(&representative)?;
        Some(block as u64 * self.group.block_bits() as u64 + self.group.bit(member) as u64)
    }

    fn unrank(&self, rank: u64) -> ReducedState {
        let bits = self.group.block_bits() as u64;
        self.group.relabelled(self.blocks.cells_of((rank / bits) as usize), (rank % bits) as usize)
    }
}
