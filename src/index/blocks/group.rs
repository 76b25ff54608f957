//! The block group, with a bit for each member.

use std::collections::VecDeque;

use itertools::Itertools;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::layout::{BlockLayout, VECTOR_LANE, lane_bits};
use crate::definition::{CellValues, Value, Values};
use crate::group::{Group, Perm, compose, identity, series_members};
use crate::reduce::ReducedState;

/// An entry for each value. Most puzzles need no allocation.
type PerValue<T> = SmallVec<[T; 64]>;

/// The member at a bit is `lane[bit % width]` after `cosets[bit / width]`: each lane is a coset
/// of the lane group.
pub(crate) struct BlockGroup {
    group: Group,
    lane: Vec<Perm>,
    cosets: Vec<Perm>,
    /// The bit of each member, by its number in `group`.
    bits: Vec<u16>,
    /// For each value, whether some member changes it.
    is_moved: Vec<bool>,
}

impl BlockGroup {
    /// The group of a layout, on `degree` values. Cosets are numbered breadth first.
    pub(crate) fn new(layout: &BlockLayout, degree: usize) -> Self {
        let group = Group::generated_by(degree, layout.block.iter().cloned());
        let lane = series_members(&layout.lane, degree);
        let width = lane_bits(lane.len());
        let mut bits = vec![None; group.order().to_usize().expect("a block group is small")];
        let mut cosets: Vec<Perm> = Vec::new();
        let mut queue = VecDeque::from([identity(degree)]);
        while let Some(coset) = queue.pop_front() {
            if bits[group.number_of_product(&lane[0], &coset)].is_some() {
                continue;
            }
            for (offset, member) in lane.iter().enumerate() {
                let bit = cosets.len() * width + offset;
                bits[group.number_of_product(member, &coset)] = Some(bit as u16);
            }
            queue.extend(layout.block.iter().map(|generator| compose(&coset, generator)));
            cosets.push(coset);
        }
        let bits = bits.into_iter().map(|bit| bit.expect("the cosets cover the group")).collect();
        let is_moved = (0..degree)
            .map(|value| layout.block.iter().any(|perm| usize::from(perm[value]) != value))
            .collect();
        Self { group, lane, cosets, bits, is_moved }
    }

    /// The number of states in a block.
    pub(crate) fn order(&self) -> usize {
        self.bits.len()
    }

    pub(crate) fn lane_bits(&self) -> usize {
        lane_bits(self.lane.len())
    }

    pub(crate) fn lanes(&self) -> usize {
        self.cosets.len()
    }

    pub(crate) fn block_bits(&self) -> usize {
        (self.lanes() * self.lane_bits()).next_multiple_of(VECTOR_LANE)
    }

    pub(super) fn moves(&self, value: Value) -> bool {
        self.is_moved[usize::from(value)]
    }

    /// The representative of the block of `state`, and the number of the member that relabels it
    /// to `state`.
    ///
    /// The representative is the relabelling that has the chain's first base piece in the earliest
    /// cell that it can; then, of those, the second; and so on. Each stabiliser of the chain
    /// chooses freely where its own base goes and leaves earlier bases alone. So a greedy choice
    /// from each transversal finds the same state from anywhere in the block, and the choices are
    /// the digits of the member's number.
    pub(super) fn split(&self, state: &ReducedState, values: &Values) -> (ReducedState, usize) {
        let places = self.places(state, values);
        let places = &places[..];
        let mut member: PerValue<u16> = (0..values.count() as u16).collect();
        let mut spare = member.clone();
        let mut member = &mut member[..];
        let mut spare = &mut spare[..];
        let mut number = 0;
        for stabiliser in self.group.chain() {
            let place = |&value: &u16| places[usize::from(member[usize::from(value)])];
            let digit = stabiliser.orbit.iter().map(place).position_min();
            let digit = digit.expect("an orbit holds its base");
            number = number * stabiliser.orbit.len() + digit;
            for (product, &value) in spare.iter_mut().zip(&stabiliser.transversal[digit]) {
                *product = member[usize::from(value)];
            }
            std::mem::swap(&mut member, &mut spare);
        }
        let inverse = spare;
        for (value, &image) in member.iter().enumerate() {
            inverse[usize::from(image)] = value as u16;
        }
        (ReducedState::of(state.0.iter().map(|&value| inverse[usize::from(value)])), number)
    }

    /// For each moved value: the cell that its piece is in, above the twist that makes that value.
    #[inline]
    fn places(&self, state: &ReducedState, values: &Values) -> PerValue<u32> {
        let mut places: PerValue<u32> = SmallVec::from_elem(0, values.count());
        let slots = &mut places[..];
        for (cell, &value) in (0_u32..).zip(&state.0) {
            if self.moves(value) {
                for twist in 0..values.kind(value).len() as u16 {
                    slots[usize::from(values.twisted(value, twist))] =
                        cell << 16 | u32::from(twist);
                }
            }
        }
        places
    }

    pub(super) fn bit(&self, number: usize) -> usize {
        self.bits[number].into()
    }

    /// The state at `bit` of the block with this representative. The bit must not be padding.
    pub(super) fn relabelled(&self, representative: &[Value], bit: usize) -> ReducedState {
        let width = self.lane_bits();
        let member = &self.lane[bit & (width - 1)];
        let coset = &self.cosets[bit >> width.ilog2()];
        let mut values = CellValues::from_slice(representative);
        for value in &mut values[..] {
            *value = member[usize::from(coset[usize::from(*value)])];
        }
        ReducedState(values)
    }

    /// Where multiplying by the member with this number takes the first bit of each lane.
    pub(super) fn lane_targets(&self, number: usize) -> impl Iterator<Item = u16> + '_ {
        let multiplier = self.group.member(number);
        let cosets = self.cosets.iter();
        cosets.map(move |coset| self.bits[self.group.number_of_product(coset, &multiplier)])
    }

    /// For each place that a lane's first bit can go to in a lane, where all its bits go.
    pub(crate) fn lane_shuffles(&self) -> Vec<Vec<u8>> {
        let mut shuffles = Vec::new();
        for multiplier in &self.lane {
            let product =
                |member| self.bits[self.group.number_of_product(member, multiplier)] as u8;
            shuffles.push(self.lane.iter().map(|member| product(member)).collect());
        }
        shuffles
    }
}
