//! Numbering cosets by a list of their representatives. This suits any puzzle, but takes tens of
//! bytes for each coset, stored or not.

use itertools::Itertools;
use rayon::prelude::*;

use super::cosets::Cosets;
use super::order::stored_order;
use super::symmetries::{CosetSymmetries, Found};
use super::walk::{MayHold, Walk};
use crate::definition::state_bytes;
use crate::reduce::{ReducedState, StateSet};

/// The memory for the states that each thread makes in one parallel step.
const STEP_BYTES: u64 = 1 << 19;

pub(super) struct CosetList {
    /// The representatives of the stored cosets, and those of the other cosets.
    pub(super) stored: StateSet,
    pub(super) others: StateSet,
    /// For each of the `others`, the symmetry that takes a stored coset to it.
    symmetries: Vec<u8>,
    /// The representatives of the stored cosets that a symmetry other than the identity fixes.
    pub(super) fixed: Vec<ReducedState>,
}

impl CosetList {
    /// The most cosets that a list can have.
    pub(super) const LIMIT: u64 = i32::MAX as u64;

    pub(super) fn empty(cells: usize) -> Self {
        let [stored, others] = [(); 2].map(|()| StateSet::new(cells));
        Self { stored, others, symmetries: Vec::new(), fixed: Vec::new() }
    }

    /// The memory of each coset in a list: its representative and its entry in a hash table.
    pub(super) fn bytes_per_coset(cells: usize) -> u64 {
        2 * cells as u64 + 16
    }

    /// Lists the cosets that can reach a goal. The first coset that is met in each orbit is stored.
    /// Returns `None` once `may_hold` refuses their number.
    pub(super) fn new(walk: Walk<'_>, may_hold: MayHold<'_>) -> Option<Self> {
        let Walk { rules, cosets, symmetries, processes } = walk;
        let mut list = Self::empty(rules.cells());
        let widest = symmetries.order().max(rules.actions.len()) as u64;
        let step = (STEP_BYTES / widest / state_bytes(rules.cells())).max(1) as usize
            * rayon::current_num_threads();
        let mut goals = rules.goals.chunks(step);
        let mut expanded = 0;
        while may_hold(list.stored.len()) && list.cosets() <= Self::LIMIT {
            let met: Vec<ReducedState> = if let Some(goals) = goals.next() {
                goals.iter().map(|goal| cosets.representative(goal)).collect()
            } else if expanded < list.stored.len() {
                let blocks = expanded..list.stored.len().min(expanded + step);
                expanded = blocks.end;
                let unknown = blocks.into_par_iter().flat_map_iter(|block| {
                    let state = list.stored.state(block);
                    let before = rules.legal_predecessors(&state);
                    let met = before.map(|before| cosets.representative(&before));
                    met.filter(|met| list.find(met).is_none()).collect_vec()
                });
                unknown.collect()
            } else {
                list.stored = list.stored.reordered(&stored_order(&list.stored, cosets, processes));
                return Some(list);
            };
            met.chunks(step).for_each(|some| list.add(some, cosets, symmetries));
        }
        None
    }

    /// Stores each of these representatives, unless it is in the orbit of an earlier one.
    pub(super) fn add(
        &mut self,
        met: &[ReducedState],
        cosets: &Cosets,
        symmetries: &CosetSymmetries,
    ) {
        if !symmetries.are_used() {
            self.stored.insert_all(met);
            return;
        }
        let unknown = met.par_iter().filter(|met| self.find(met).is_none());
        let orbits: Vec<_> = unknown.map(|met| symmetries.orbit(met, cosets)).collect();
        let mut stored = Vec::new();
        let mut others = Vec::new();
        for orbit in orbits.iter().unique_by(|&orbit| orbit.iter().map(|(_, image)| image).min()) {
            stored.push(orbit[0].1.clone());
            self.fixed.extend((orbit.len() < symmetries.order()).then(|| orbit[0].1.clone()));
            for (symmetry, image) in &orbit[1..] {
                self.symmetries.push(*symmetry);
                others.push(image.clone());
            }
        }
        self.stored.insert_all(&stored);
        self.others.insert_all(&others);
    }

    /// The number of cosets, stored or not.
    pub(super) fn cosets(&self) -> u64 {
        (self.stored.len() + self.others.len()) as u64
    }

    #[inline]
    pub(super) fn find(&self, representative: &ReducedState) -> Option<Found> {
        let other = || Some(Found::Image(self.symmetries[self.others.find(representative)?]));
        self.stored.find(representative).map(Found::Stored).or_else(other)
    }
}
