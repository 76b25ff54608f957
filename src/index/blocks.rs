//! The block index: states grouped into the orbits of a group of relabellings.
//!
//! A relabelling commutes with every action, so an action takes a whole block to one other block
//! and multiplies all of its members by one factor.

use itertools::Itertools;
use rayon::prelude::*;

use crate::definition::{Ranking, Rules, State, Value, Values};
use crate::index::{BlockGroup, BlockLayout};
use crate::reduce::state_set::StateSet;

pub(crate) struct BlockIndex {
    pub(crate) group: BlockGroup,
    values: Values,
    /// The state that stands for each block.
    blocks: StateSet,
    /// Where each block's entries start in `sources` and `rows`.
    starts: Vec<u32>,
    /// The blocks whose states have predecessors in each block.
    sources: Vec<u32>,
    /// Which row of `targets` each of those entries uses.
    rows: Vec<u16>,
    /// For each factor in use, a row with the bit that each word's first bit goes to.
    targets: Vec<u16>,
}

impl BlockIndex {
    /// Finds the blocks that can reach a goal. `None` if there are more than `limit`.
    ///
    /// Each of `ranks` equal ranges gets blocks from all over, so that it has its share of each
    /// level.
    pub(crate) fn new(
        rules: &Rules,
        recipe: &BlockLayout,
        limit: usize,
        ranks: usize,
    ) -> Option<Self> {
        let values = rules.values.clone();
        let group = BlockGroup::new(recipe, values.count());
        let mut found = StateSet::new(rules.cells());
        for goal in &rules.goals {
            found.insert(&group.split(goal, &values).0.0);
        }
        let mut edges: Vec<(u32, u32, u16)> = Vec::new();
        let before = |state: &State| {
            rules.legal_predecessors(state).map(|state| group.split(&state, &values)).collect()
        };
        let limit = limit.min(Self::max_blocks(rules));
        if !found.close(limit, before, |source, target, factor| {
            edges.push((target, source, factor as u16))
        }) {
            return None;
        }

        // Ordered by where the pieces that the group leaves alone are, a run of blocks has its
        // sources in a few runs: long reads on disk, and long messages between ranks.
        let (blocks, renamed) = found.sorted_by_key(ranks, |State(cells)| {
            let key = |&cell: &usize| (group.moves(cells[cell]), values.kind(cells[cell]).start);
            let places = (0..cells.len()).sorted_by_key(key);
            places.flat_map(move |cell| [cell as Value, cells[cell]])
        });
        drop(found);
        for (target, source, _) in &mut edges {
            (*target, *source) = (renamed[*target as usize], renamed[*source as usize]);
        }
        edges.par_sort_unstable();
        edges.dedup();

        let mut used = vec![false; group.order()];
        edges.iter().for_each(|edge| used[usize::from(edge.2)] = true);
        let factors: Vec<usize> = used.iter().positions(|&used| used).collect();
        let row = |factor: u16| factors.partition_point(|&other| other < factor.into()) as u16;
        let start = |block: usize| edges.partition_point(|edge| (edge.0 as usize) < block) as u32;
        Some(Self {
            starts: (0..=blocks.len()).map(start).collect(),
            sources: edges.iter().map(|edge| edge.1).collect(),
            rows: edges.iter().map(|edge| row(edge.2)).collect(),
            targets: factors
                .par_iter()
                .flat_map_iter(|&factor| group.word_targets(factor))
                .collect(),
            group,
            values,
            blocks,
        })
    }

    /// The most blocks whose entries 32 bits can number.
    pub(crate) fn max_blocks(rules: &Rules) -> usize {
        u32::MAX as usize / (rules.actions.len() + 1)
    }

    /// The memory that the index takes for each block, and as much again while it is built.
    pub(crate) fn bytes_per_block(rules: &Rules) -> u64 {
        // Of the cases of a move, at most one applies.
        let moves = rules.legal_predecessors(&rules.goals[0]).count()
            * if rules.is_group() { 1 } else { 2 };
        (6 * moves + 2 * rules.cells() + 16) as u64
    }

    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    /// The memory that the index holds.
    pub(crate) fn bytes(&self) -> u64 {
        let per_block = 2 * self.blocks.cells_of(0).len() + 16;
        (self.blocks() * per_block + self.sources.len() * 6 + self.targets.len() * 2) as u64
    }

    /// The blocks that lead to `block`, each with the bit that each of its words goes to.
    #[inline]
    pub(crate) fn sources(&self, block: usize) -> impl Iterator<Item = (usize, &[u16])> {
        let entries = self.starts[block] as usize..self.starts[block + 1] as usize;
        let words = self.group.words();
        let row = move |&row: &u16| &self.targets[usize::from(row) * words..][..words];
        self.sources[entries.clone()]
            .iter()
            .map(|&source| source as usize)
            .zip(self.rows[entries].iter().map(row))
    }
}

impl Ranking<State> for BlockIndex {
    fn size(&self) -> u64 {
        self.blocks() as u64 * self.group.block_bits() as u64
    }

    fn rank(&self, state: &State) -> Option<u64> {
        let (standing, member) = self.group.split(state, &self.values);
        let (block, bit) = (self.blocks.find(&standing.0)?, self.group.bit(member));
        Some(block as u64 * self.group.block_bits() as u64 + bit as u64)
    }

    fn unrank(&self, rank: u64) -> State {
        let bits = self.group.block_bits() as u64;
        self.group.relabelled(self.blocks.cells_of((rank / bits) as usize), (rank % bits) as usize)
    }
}
