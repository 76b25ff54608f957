//! The list of stored cosets, each with the cosets that its states can move to.

use itertools::{Itertools, izip};
use rayon::prelude::*;

use super::coset_orbits::{CosetOrbits, Origin};
use super::edges::{CosetEdge, CosetGraph, GraphBuilder};
use super::group::{Conjugation, Subgroup};
use super::moves::CosetMoves;
use crate::definition::{Value, Values};
use crate::graph::Ranking;
use crate::index::CosetLayout;
use crate::index::{RankMoves, ReducedIndex};
use crate::reduce::{ReducedRules, ReducedState, Reduction, StateSet};

/// The bytes of a stored edge: its source, its row number and its symmetry.
const EDGE_BYTES: usize = 7;

pub(crate) struct CosetIndex {
    pub(crate) group: Subgroup,
    values: Values,
    /// The representative of each stored coset.
    blocks: StateSet,
    /// The orbits of cosets under symmetry, or `None` if every coset is stored.
    orbits: Option<CosetOrbits>,
    /// Where each target coset's edges start in `sources`, `row_numbers` and `symmetries`.
    starts: Vec<u32>,
    sources: Vec<u32>,
    row_numbers: Vec<u16>,
    symmetries: Vec<u8>,
    /// The row of each edge label in use.
    rows: Vec<u16>,
}

/// A stored coset that some action leads to, and how its bits map back along that action.
pub(crate) struct Inflow<'a> {
    pub(crate) source: usize,
    /// The source's bits are conjugated by this symmetry, and then multiplied as `row` says.
    pub(crate) symmetry: usize,
    pub(crate) row: &'a [u16],
}

impl CosetIndex {
    /// Finds the cosets that can reach a goal, and orders them for this many `processes`.
    ///
    /// Returns `None` once `may_hold` refuses the number of stored cosets.
    pub(crate) fn new(
        reduction: &Reduction,
        layout: &CosetLayout,
        processes: usize,
        may_hold: impl Fn(usize) -> bool,
    ) -> Option<Self> {
        let rules = &reduction.rules;
        let group = Subgroup::new(layout, rules.values.count());
        let may_hold = &|blocks| blocks as u64 <= Self::max_blocks(rules) && may_hold(blocks);
        let builder = GraphBuilder { rules, group: &group, processes, may_hold };
        let mut orbits = None;
        let CosetGraph { blocks, mut edges } = match layout.all_symmetries() {
            Some(members) => {
                builder.of_orbits(orbits.insert(CosetOrbits::new(&members, &group, reduction)?))
            }
            None => builder.of_blocks(),
        }?;
        edges.par_sort_unstable();
        edges.dedup();

        let mut is_used = vec![false; group.order()];
        for edge in &edges {
            is_used[usize::from(edge.edge_label)] = true;
        }
        let edge_labels = is_used.into_iter().positions(|used| used).collect_vec();
        let row_number =
            |edge: &CosetEdge| edge_labels.partition_point(|&other| other < edge.edge_label.into());
        let start = |block: u32| edges.partition_point(|edge| edge.target < block) as u32;
        let mut rows = vec![0; edge_labels.len() * group.lanes()];
        let pairs = rows.par_chunks_mut(group.lanes()).zip(&edge_labels);
        pairs.for_each(|(row, &number)| row.copy_from_slice(&group.row(number)));
        Some(Self {
            starts: (0..=blocks.len() as u32).map(start).collect(),
            sources: edges.iter().map(|edge| edge.source).collect(),
            row_numbers: edges.par_iter().map(|edge| row_number(edge) as u16).collect(),
            symmetries: edges.iter().map(|edge| edge.symmetry).collect(),
            rows,
            group,
            values: rules.values.clone(),
            blocks,
            orbits,
        })
    }

    /// The most cosets that can be stored, so that their edges can be numbered in 32 bits.
    pub(crate) fn max_blocks(rules: &ReducedRules) -> u64 {
        u64::from(u32::MAX) / (rules.actions.len() as u64 + 1)
    }

    /// Estimates the memory that the index keeps for each stored coset.
    pub(crate) fn bytes_per_block(rules: &ReducedRules, layout: &CosetLayout) -> u64 {
        // With conditions, the goal may have only half of the moves that other states have.
        let at_goal = rules.legal_predecessors(&rules.goals[0]).count();
        let edges = if rules.is_group() { at_goal } else { 2 * at_goal };
        let others = (layout.symmetry_order() - 1) * other_block_bytes(rules.cells());
        (EDGE_BYTES * edges + representative_bytes(rules.cells()) + others) as u64
    }

    /// The number of stored cosets.
    pub(crate) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    fn other_blocks(&self) -> usize {
        self.orbits.as_ref().map_or(0, |orbits| orbits.others.len())
    }

    /// The memory that the index holds.
    pub(crate) fn bytes(&self) -> u64 {
        let cells = self.blocks.cells_of(0).len();
        let blocks = self.blocks() * representative_bytes(cells)
            + self.other_blocks() * other_block_bytes(cells);
        (blocks + self.sources.len() * EDGE_BYTES + size_of_val(&self.rows[..])) as u64
    }

    /// The size of each stored coset's orbit. The list is empty if every coset is stored.
    pub(crate) fn orbit_sizes(&self) -> Vec<u8> {
        self.orbits.as_ref().map(CosetOrbits::sizes).unwrap_or_default()
    }

    /// The conjugation table of each symmetry except the identity, which is symmetry 0.
    pub(crate) fn conjugations(&self) -> impl Iterator<Item = &Conjugation> {
        self.orbits.iter().flat_map(CosetOrbits::conjugations).skip(1)
    }

    #[inline]
    pub(crate) fn inflows(&self, block: usize) -> impl Iterator<Item = Inflow<'_>> {
        let edges = self.starts[block] as usize..self.starts[block + 1] as usize;
        let lanes = self.group.lanes();
        izip!(
            &self.sources[edges.clone()],
            &self.row_numbers[edges.clone()],
            &self.symmetries[edges]
        )
        .map(move |(&source, &number, &symmetry)| Inflow {
            source: source as usize,
            symmetry: symmetry.into(),
            row: &self.rows[usize::from(number) * lanes..][..lanes],
        })
    }

    /// Appends the rank of the state, and of each of its images that lies in the same stored coset.
    pub(crate) fn push_ranks_of_orbit(&self, state: &ReducedState, ranks: &mut Vec<u64>) {
        let rank = self.rank(state).expect("an index has each block's predecessors");
        let block = self.block_of(rank);
        let Some(orbits) = self.orbits.as_ref().filter(|orbits| orbits.is_fixed(block)) else {
            return ranks.push(rank);
        };
        for image in orbits.all_images(state) {
            let (representative, member) = self.group.cosets.split(&image, &self.values);
            if representative.0[..] == *self.blocks.cells_of(block) {
                ranks.push(self.rank_in(block, member));
            }
        }
    }

    fn block_of(&self, rank: u64) -> usize {
        (rank / self.group.block_bits() as u64) as usize
    }

    fn rank_in(&self, block: usize, member: usize) -> u64 {
        block as u64 * self.group.block_bits() as u64 + self.group.bit(member) as u64
    }
}

/// The memory of a stored coset: its representative, its hash table entry and its
/// place in `starts`.
fn representative_bytes(cells: usize) -> usize {
    2 * cells + 16
}

/// The memory of a coset that is not stored, including its origin.
fn other_block_bytes(cells: usize) -> usize {
    representative_bytes(cells) + size_of::<u32>()
}

impl ReducedIndex for CosetIndex {
    fn bytes(&self) -> u64 {
        self.bytes()
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(&ReducedState)) {
        let state = self.unrank(rank);
        match &self.orbits {
            Some(orbits) => {
                orbits.states_of(&state, self.block_of(rank)).for_each(|image| visit(&image))
            }
            None => visit(&state),
        }
    }

    fn value_at(&self, rank: u64, cell: usize) -> Option<Value> {
        let bit = (rank % self.group.block_bits() as u64) as usize;
        let original = self.blocks.cells_of(self.block_of(rank))[cell];
        self.orbits.is_none().then(|| self.group.member_at(bit)(original))
    }

    fn size_without_symmetry(&self) -> u64 {
        (self.blocks() + self.other_blocks()) as u64 * self.group.block_bits() as u64
    }

    fn rank_without_symmetry(&self, state: &ReducedState) -> Option<u64> {
        let (representative, member) = self.group.cosets.split(state, &self.values);
        let other = || Some(self.blocks() + self.orbits.as_ref()?.others.find(&representative)?);
        Some(self.rank_in(self.blocks.find(&representative).or_else(other)?, member))
    }

    fn add_symmetric_records(&self, words: &mut Vec<u64>, record_words: usize) {
        if let Some(orbits) = &self.orbits {
            orbits.add_symmetric_records(
                words,
                record_words,
                &self.blocks,
                &self.group,
                &self.values,
            );
        }
    }

    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        let Some(CosetOrbits { others, .. }) = &self.orbits else {
            return Some(Box::new(CosetMoves::new(&self.blocks, &self.group, rules, memory)?));
        };
        let rest = memory.checked_sub(self.bytes())?;
        let mut all = self.blocks.clone();
        for other in 0..others.len() {
            all.insert(&others.state(other));
        }
        Some(Box::new(CosetMoves::new(&all, &self.group, rules, rest)?))
    }
}

/// A state of a coset that is not stored has the rank of one of its images.
impl Ranking<ReducedState> for CosetIndex {
    fn size(&self) -> u64 {
        self.blocks() as u64 * self.group.block_bits() as u64
    }

    fn rank(&self, state: &ReducedState) -> Option<u64> {
        let (representative, mut member) = self.group.cosets.split(state, &self.values);
        let Some(orbits) = &self.orbits else {
            return Some(self.rank_in(self.blocks.find(&representative)?, member));
        };
        let Origin { block, symmetry } = orbits.origin(&representative, &self.blocks)?;
        if symmetry != 0 {
            member = self.group.cosets.split(&orbits.original(state, symmetry), &self.values).1;
        }
        Some(self.rank_in(block as usize, member))
    }

    fn unrank(&self, rank: u64) -> ReducedState {
        let bit = (rank % self.group.block_bits() as u64) as usize;
        self.group.relabelled(self.blocks.cells_of(self.block_of(rank)), bit)
    }
}
