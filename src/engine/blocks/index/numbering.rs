//! The index itself: the block of each stored coset, and the rank of each state.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::group::{Conjugation, Subgroup};
use super::list::CosetList;
use super::moves::CosetMoves;
use super::ranked::RankedCosets;
use super::ranker::CosetRanker;
use super::symmetries::{CosetSymmetries, Found};
use super::walk::{MayHold, Walk};
use crate::graph::Ranking;
use crate::index::{CosetLayout, RankMoves, ReducedIndex};
use crate::reduce::{ReducedRules, ReducedState, Reduction, StateBound};
use crate::storage::{Geometry, Sides};
use crate::support::cpu::ones;

/// A list is made from ranked cosets this many at a time.
const LISTED_AT_ONCE: usize = 1 << 10;

/// What an index must be told besides its layout.
#[derive(Clone, Copy)]
pub(crate) struct IndexSettings {
    /// The number of processes that the cosets are ordered for.
    pub(crate) processes: usize,
    /// Whether the cosets at even distances come before those at odd distances. The graph must be
    /// bipartite, and the layout ranked.
    pub(crate) is_by_parity: bool,
    /// The number of cosets that can reach a goal, if that is known. It may save looking for them.
    pub(crate) cosets: Option<u64>,
}

impl IndexSettings {
    pub(crate) fn for_processes(processes: usize) -> Self {
        Self { processes, is_by_parity: false, cosets: None }
    }
}

enum Numbering {
    Listed(CosetList),
    /// The list is made only for a walk over all states, which takes far more memory anyway.
    Ranked(RankedCosets, OnceLock<CosetList>),
}

pub(crate) struct CosetIndex {
    pub(crate) group: Subgroup,
    symmetries: CosetSymmetries,
    numbering: Numbering,
    /// For each block that some symmetry fixes, a bit for one symmetry to each coset of its orbit.
    fixed: FxHashMap<usize, u64>,
    cells: usize,
}

/// Where a state is: `symmetry` takes the state at `bit` of `block` to it.
#[derive(Clone, Copy)]
pub(crate) struct Location {
    pub(crate) block: usize,
    pub(crate) bit: usize,
    pub(crate) symmetry: usize,
}

impl CosetIndex {
    /// Finds the cosets that can reach a goal. Returns `None` once `may_hold` refuses the number of
    /// stored cosets, or if the layout does not suit the rules.
    pub(crate) fn new(
        reduction: &Reduction,
        layout: &CosetLayout,
        settings: IndexSettings,
        may_hold: MayHold<'_>,
    ) -> Option<Self> {
        let rules = &reduction.rules;
        let group = Subgroup::new(layout, &rules.values);
        let members = layout.all_symmetries().unwrap_or_default();
        let symmetries = CosetSymmetries::new(members, &group, reduction)?;
        let IndexSettings { processes, is_by_parity, cosets } = settings;
        let walk = Walk { rules, cosets: &group.cosets, symmetries: &symmetries, processes };
        let (fixed, numbering) = if layout.is_ranked {
            let ranker = CosetRanker::new(reduction, &group.cosets)?;
            let is_all = cosets == Some(ranker.size()) && !is_by_parity && !symmetries.are_used();
            let mut ranked = if is_all {
                RankedCosets::all(ranker, processes)
            } else {
                RankedCosets::reached(ranker, 1 + usize::from(is_by_parity), walk, may_hold)?
            };
            (std::mem::take(&mut ranked.fixed), Numbering::Ranked(ranked, OnceLock::new()))
        } else {
            let mut list = CosetList::new(walk, may_hold)?;
            (std::mem::take(&mut list.fixed), Numbering::Listed(list))
        };
        let cells = rules.cells();
        let index = Self { group, symmetries, numbering, fixed: FxHashMap::default(), cells };
        let images = fixed.par_iter().map(|state| {
            let orbit = index.symmetries.orbit(state, &index.group.cosets);
            let block = index.locate(state).expect("a fixed coset is stored").block;
            (block, orbit.iter().map(|(symmetry, _)| 1 << symmetry).sum())
        });
        Some(Self { fixed: images.collect(), ..index })
    }

    /// The number of stored cosets.
    pub(crate) fn blocks(&self) -> usize {
        match &self.numbering {
            Numbering::Listed(list) => list.stored.len(),
            Numbering::Ranked(ranked, _) => ranked.blocks(),
        }
    }

    /// The blocks of each parity, if the cosets were numbered by parity.
    pub(crate) fn sides(&self) -> Option<Sides> {
        match &self.numbering {
            Numbering::Listed(_) => None,
            Numbering::Ranked(ranked, _) => ranked.sides(),
        }
    }

    /// The geometry of each plane.
    pub(crate) fn geometry(&self) -> Geometry {
        let blocks = self.sides().map_or(self.blocks(), |[even, odd]| even.len().max(odd.len()));
        Geometry::new(blocks, self.group.block_bits() / 64, self.group.order())
    }

    pub(crate) fn representative(&self, block: usize) -> ReducedState {
        match &self.numbering {
            Numbering::Listed(list) => list.stored.state(block),
            Numbering::Ranked(ranked, _) => ranked.representative(block),
        }
    }

    #[inline]
    fn find(&self, representative: &ReducedState) -> Option<Found> {
        match &self.numbering {
            Numbering::Listed(list) => list.find(representative),
            Numbering::Ranked(ranked, _) => ranked.find(representative),
        }
    }

    /// Returns where a state is, unless its coset reaches no goal.
    #[inline]
    pub(crate) fn locate(&self, state: &ReducedState) -> Option<Location> {
        let (representative, member) = self.group.cosets.split(state);
        match self.find(&representative)? {
            Found::Stored(block) => {
                Some(Location { block, bit: self.group.bit(member), symmetry: 0 })
            }
            Found::Image(symmetry) => {
                let original = self.locate(&self.symmetries.original(state, symmetry.into()))?;
                Some(Location { symmetry: symmetry.into(), ..original })
            }
        }
    }

    /// A bit for one symmetry that leads to each coset of a block's orbit.
    fn images_of(&self, block: usize) -> u64 {
        self.fixed.get(&block).copied().unwrap_or(u64::MAX >> (64 - self.symmetries.order()))
    }

    /// The size of each stored coset's orbit. The list is empty if every coset is stored.
    pub(crate) fn orbit_sizes(&self) -> Vec<u8> {
        let blocks = if self.symmetries.are_used() { self.blocks() } else { 0 };
        let mut sizes = vec![self.symmetries.order() as u8; blocks];
        for (&block, images) in &self.fixed {
            sizes[block] = images.count_ones() as u8;
        }
        sizes
    }

    /// The conjugation table of each symmetry except the identity, which is symmetry 0.
    pub(crate) fn conjugations(&self) -> impl Iterator<Item = &Conjugation> {
        (1..self.symmetries.order()).map(|symmetry| self.symmetries.conjugation(symmetry))
    }

    /// The bit of the group element that takes the image of a location's representative to the state.
    #[inline]
    pub(crate) fn conjugated_bit(&self, location: Location) -> u16 {
        match location.symmetry {
            0 => location.bit as u16,
            symmetry => self.group.conjugated(location.bit, self.symmetries.conjugation(symmetry)),
        }
    }

    /// Appends the rank of the state, and of each of its images that lies in the same stored coset.
    pub(crate) fn push_ranks_of_orbit(&self, state: &ReducedState, ranks: &mut Vec<u64>) {
        let own = self.locate(state).expect("an index has each block's predecessors");
        if !self.fixed.contains_key(&own.block) {
            return ranks.push(self.rank_at(own.block, own.bit));
        }
        let images = self.symmetries.all_images(state).filter_map(|image| self.locate(&image));
        let stored = images.filter(|image| image.symmetry == 0);
        ranks.extend(stored.map(|image| self.rank_at(image.block, image.bit)));
    }

    fn block_of(&self, rank: u64) -> usize {
        (rank / self.group.block_bits() as u64) as usize
    }

    fn bit_of(&self, rank: u64) -> usize {
        (rank % self.group.block_bits() as u64) as usize
    }

    fn rank_at(&self, block: usize, bit: usize) -> u64 {
        block as u64 * self.group.block_bits() as u64 + bit as u64
    }

    /// The number of cosets that can reach a goal, stored or not.
    fn cosets(&self) -> u64 {
        let order = self.symmetries.order() as u64;
        let lacking = self.fixed.values().map(|images| order - u64::from(images.count_ones()));
        self.blocks() as u64 * order - lacking.sum::<u64>()
    }

    /// The list of all cosets, in which the stored ones have the numbers of their blocks.
    fn list(&self) -> &CosetList {
        let (ranked, list) = match &self.numbering {
            Numbering::Listed(list) => return list,
            Numbering::Ranked(ranked, list) => (ranked, list),
        };
        list.get_or_init(|| {
            let mut list = CosetList::empty(self.cells);
            for first in (0..ranked.blocks()).step_by(LISTED_AT_ONCE) {
                let blocks = first..ranked.blocks().min(first + LISTED_AT_ONCE);
                let some: Vec<_> = blocks.map(|block| ranked.representative(block)).collect();
                list.add(&some, &self.group.cosets, &self.symmetries);
            }
            list
        })
    }
}

impl ReducedIndex for CosetIndex {
    fn bytes(&self) -> u64 {
        match &self.numbering {
            Numbering::Listed(list) => list.cosets() * CosetList::bytes_per_coset(self.cells),
            Numbering::Ranked(ranked, _) => ranked.bytes(),
        }
    }

    fn each_state(&self, rank: u64, visit: &mut dyn FnMut(&ReducedState)) {
        let state = self.unrank(rank);
        visit(&state);
        for symmetry in ones(self.images_of(self.block_of(rank))).skip(1) {
            visit(&self.symmetries.map(symmetry).image(&state));
        }
    }

    fn each_state_up_to(
        &self,
        ranks: &[u64],
        bound: &StateBound<'_>,
        visit: &mut dyn FnMut(&ReducedState),
    ) {
        let mut rest = ranks;
        while let Some(&first) = rest.first() {
            let block = self.block_of(first);
            let run;
            (run, rest) =
                rest.split_at(rest.partition_point(|&rank| rank < self.rank_at(block + 1, 0)));
            let representative = self.representative(block);
            let (cells, images) = (&representative.0[..], self.images_of(block));
            for bit in run.iter().map(|rank| (rank - self.rank_at(block, 0)) as usize) {
                let member = self.group.member_at(bit);
                let value_in = |cell: usize| member(cells[cell]);
                let state = || self.group.relabelled(representative.clone(), bit);
                if !bound.is_passed_by(value_in) {
                    visit(&state());
                }
                for map in ones(images).skip(1).map(|symmetry| self.symmetries.map(symmetry)) {
                    if !bound.is_passed_by(|cell| map.image_in(cell, value_in)) {
                        visit(&map.image(&state()));
                    }
                }
            }
        }
    }

    fn size_without_symmetry(&self) -> u64 {
        self.cosets() * self.group.block_bits() as u64
    }

    fn rank_without_symmetry(&self, state: &ReducedState) -> Option<u64> {
        let CosetList { stored, others, .. } = self.list();
        let (representative, member) = self.group.cosets.split(state);
        let other = || Some(stored.len() + others.find(&representative)?);
        Some(self.rank_at(stored.find(&representative).or_else(other)?, self.group.bit(member)))
    }

    /// A record covers 64 ranks with `record_words` words, each of which has one bit per rank.
    fn add_symmetric_records(&self, words: &mut Vec<u64>, record_words: usize) {
        let Self { group, symmetries, .. } = self;
        let CosetList { stored, others, .. } = self.list();
        let block_words = group.block_bits() / 64 * record_words;
        words.resize((stored.len() + others.len()) * block_words, 0);
        let (known, added) = words.split_at_mut(stored.len() * block_words);
        added.par_chunks_mut(block_words).enumerate().for_each(|(other, target)| {
            let origin = self.locate(&others.state(other)).expect("each listed coset has a block");
            let row = group.row_of_inverse(self.conjugated_bit(origin));
            let conjugation = symmetries.conjugation(origin.symmetry);
            let source = &known[origin.block * block_words..][..block_words];
            for (index, &word) in source.iter().enumerate() {
                for bit in ones(word).map(|bit| 64 * (index / record_words) + bit) {
                    let to = usize::from(group.times(group.conjugated(bit, conjugation), &row));
                    target[to / 64 * record_words + index % record_words] |= 1 << (to % 64);
                }
            }
        });
    }

    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>> {
        // The list may have to be made, and is then copied.
        let rest =
            memory.checked_sub(2 * self.cosets() * CosetList::bytes_per_coset(self.cells))?;
        let CosetList { stored, others, .. } = self.list();
        let mut all = stored.clone();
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
        self.locate(state).map(|own| self.rank_at(own.block, own.bit))
    }

    fn unrank(&self, rank: u64) -> ReducedState {
        self.group.relabelled(self.representative(self.block_of(rank)), self.bit_of(rank))
    }
}
