//! Orbits of cosets under symmetries. One coset of each orbit is stored, and stands for the others.
//!
//! A symmetry `s` that normalises the subgroup takes the state `h·r` to `φ(h)·s(r)`, where `φ` is
//! conjugation by `s`. So `s` takes a whole coset to a whole coset, and keeps every distance. A
//! coset that some symmetries fix is still stored whole, and its orbit is smaller.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::group::{Conjugation, Subgroup};
use crate::definition::{Values, state_bytes};
use crate::group::{Perm, invert};
use crate::reduce::{ReducedRules, ReducedState, Reduction, StateSet, Symmetry};
use crate::support::cpu::ones;

/// The memory for the states that one parallel step makes.
const STEP_BYTES: u64 = 1 << 20;

struct CosetSymmetry {
    map: Symmetry,
    /// The number of the inverse symmetry.
    inverse: usize,
    conjugation: Conjugation,
}

/// The stored coset of an orbit, and the symmetry that takes it to a given coset of that orbit.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) block: u32,
    pub(super) symmetry: u8,
}

pub(super) struct CosetOrbits {
    /// All symmetries in use, with the identity first.
    symmetries: Vec<CosetSymmetry>,
    /// The representatives of the cosets that are not stored, and the origin of each.
    pub(super) others: StateSet,
    origins: Vec<Origin>,
    /// For each stored coset, a bit set of symmetries: one that leads to each coset of its orbit.
    images: Vec<u64>,
}

impl CosetOrbits {
    /// Creates an empty set of orbits under the symmetries in `members`.
    pub(super) fn new(members: &[Perm], group: &Subgroup, reduction: &Reduction) -> Option<Self> {
        let mut symmetries = Vec::new();
        for (map, member) in Symmetry::all_of(members, reduction).into_iter().zip(members) {
            let undo = invert(member);
            symmetries.push(CosetSymmetry {
                conjugation: group.conjugation(&map.renaming(&group.cosets.group)?),
                inverse: members.iter().position(|other| *other == undo)?,
                map,
            });
        }
        let others = StateSet::new(reduction.rules.cells());
        Some(Self { symmetries, others, origins: Vec::new(), images: Vec::new() })
    }

    /// Finds the orbits that can reach a goal, and returns the stored cosets: the first coset met
    /// in each orbit. Returns `None` once `may_hold` refuses the number of stored cosets.
    pub(super) fn find(
        &mut self,
        rules: &ReducedRules,
        group: &Subgroup,
        may_hold: impl Fn(usize) -> bool,
    ) -> Option<StateSet> {
        let representative = |state: &ReducedState| group.cosets.split(state, &rules.values).0;
        let widest = self.symmetries.len().max(rules.actions.len()) as u64;
        let step = (STEP_BYTES / widest / state_bytes(rules.cells())).max(1) as usize;
        let mut stored = StateSet::new(rules.cells());
        let mut goals = rules.goals.chunks(step);
        let mut expanded = 0;
        while may_hold(stored.len()) && self.others.len() <= i32::MAX as usize {
            let met: Vec<ReducedState> = if let Some(goals) = goals.next() {
                goals.iter().map(representative).collect()
            } else if expanded < stored.len() {
                let blocks = expanded..stored.len().min(expanded + step);
                expanded = blocks.end;
                let lists = blocks.into_par_iter().flat_map_iter(|block| {
                    let state = stored.state(block);
                    rules
                        .legal_predecessors(&state)
                        .map(|before| representative(&before))
                        .collect_vec()
                });
                lists.filter(|met| self.origin(met, &stored).is_none()).collect()
            } else {
                return Some(stored);
            };
            for some in met.chunks(step) {
                let unknown = some.par_iter().filter(|met| self.origin(met, &stored).is_none());
                let orbits: Vec<Vec<ReducedState>> = unknown
                    .map(|met| self.all_images(met).map(|image| representative(&image)).collect())
                    .collect();
                for orbit in orbits {
                    self.add(&orbit, &mut stored);
                }
            }
        }
        None
    }

    /// Adds an orbit unless it is known. `orbit` has one coset representative for each symmetry.
    fn add(&mut self, orbit: &[ReducedState], stored: &mut StateSet) {
        if self.origin(&orbit[0], stored).is_some() {
            return;
        }
        let block = stored.insert(&orbit[0]) as u32;
        let mut images = 1;
        for (symmetry, image) in (0..).zip(orbit) {
            if *image != orbit[0] && self.others.insert(image) == self.origins.len() {
                self.origins.push(Origin { block, symmetry });
                images |= 1 << symmetry;
            }
        }
        self.images.push(images);
    }

    /// Renumbers the stored cosets. `order` maps new numbers to old, and `new_numbers` old to new.
    pub(super) fn renumber(&mut self, order: &[u32], new_numbers: &[u32]) {
        self.images = order.iter().map(|&old| self.images[old as usize]).collect();
        for origin in &mut self.origins {
            origin.block = new_numbers[origin.block as usize];
        }
    }

    /// Returns the origin of the coset with this representative, if the coset can reach a goal.
    #[inline]
    pub(super) fn origin(
        &self,
        representative: &ReducedState,
        stored: &StateSet,
    ) -> Option<Origin> {
        match self.others.find(representative) {
            Some(other) => Some(self.origins[other]),
            None => Some(Origin { block: stored.find(representative)? as u32, symmetry: 0 }),
        }
    }

    pub(super) fn image(&self, state: &ReducedState, symmetry: u8) -> ReducedState {
        self.symmetries[usize::from(symmetry)].map.image(state)
    }

    /// Returns the state that `symmetry` takes to `state`.
    pub(super) fn original(&self, state: &ReducedState, symmetry: u8) -> ReducedState {
        self.symmetries[self.symmetries[usize::from(symmetry)].inverse].map.image(state)
    }

    pub(super) fn all_images<'a>(
        &'a self,
        state: &'a ReducedState,
    ) -> impl Iterator<Item = ReducedState> + 'a {
        self.symmetries.iter().map(move |symmetry| symmetry.map.image(state))
    }

    /// Returns the states that a stored state stands for: its image in each coset of the orbit.
    pub(super) fn states_of<'a>(
        &'a self,
        state: &'a ReducedState,
        block: usize,
    ) -> impl Iterator<Item = ReducedState> + 'a {
        ones(self.images[block]).map(move |symmetry| self.symmetries[symmetry].map.image(state))
    }

    /// Whether a symmetry other than the identity takes a stored coset to itself.
    pub(super) fn is_fixed(&self, block: usize) -> bool {
        (self.images[block].count_ones() as usize) < self.symmetries.len()
    }

    /// The size of each stored coset's orbit.
    pub(super) fn sizes(&self) -> Vec<u8> {
        self.images.iter().map(|images| images.count_ones() as u8).collect()
    }

    pub(super) fn conjugations(&self) -> impl Iterator<Item = &Conjugation> {
        self.symmetries.iter().map(|symmetry| &symmetry.conjugation)
    }

    /// Appends the records of the cosets that are not stored to the records of the `stored` cosets.
    /// A record covers 64 ranks with `record_words` words, each of which has one bit per rank.
    pub(super) fn add_symmetric_records(
        &self,
        words: &mut Vec<u64>,
        record_words: usize,
        stored: &StateSet,
        group: &Subgroup,
        values: &Values,
    ) {
        let block_words = group.block_bits() / 64 * record_words;
        let words_of =
            |block: usize| -> Range<usize> { block * block_words..(block + 1) * block_words };
        words.resize((stored.len() + self.others.len()) * block_words, 0);
        let (known, others) = words.split_at_mut(stored.len() * block_words);
        others.par_chunks_mut(block_words).zip(&self.origins).for_each(|(target, origin)| {
            let symmetry = &self.symmetries[usize::from(origin.symmetry)];
            let image = symmetry.map.image(&stored.state(origin.block as usize));
            let row = group.row(group.cosets.split(&image, values).1);
            for (index, &word) in known[words_of(origin.block as usize)].iter().enumerate() {
                for bit in ones(word).map(|bit| 64 * (index / record_words) + bit) {
                    let to = usize::from(
                        group.times(group.conjugated(bit, &symmetry.conjugation), &row),
                    );
                    target[to / 64 * record_words + index % record_words] |= 1 << (to % 64);
                }
            }
        });
    }
}
