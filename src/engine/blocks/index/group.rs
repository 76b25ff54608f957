//! The subgroup that defines the cosets, with a bit of the block for each group element.

use std::collections::VecDeque;

use super::cosets::Cosets;
use super::layout::{VECTOR_LANE, lane_bits};
use crate::definition::{Value, Values};
use crate::group::{Perm, compose, conjugate, identity, invert, series_members};
use crate::index::CosetLayout;
use crate::reduce::ReducedState;

/// The subgroup, laid out in lanes. The group element at a bit is `lane[bit % width]` after
/// `lane_representatives[bit / width]`, so each lane is a coset of the lane group.
///
/// Multiplication by a group element is therefore determined by the element's *row*: the list of
/// bits to which it takes the first bit of each lane.
pub(crate) struct Subgroup {
    pub(super) cosets: Cosets,
    lane: Vec<Perm>,
    lane_representatives: Vec<Perm>,
    /// The base-2 logarithm of the number of bits in a lane.
    lane_shift: u32,
    /// The bit of each group element, indexed by the element's number.
    bits: Vec<u16>,
    /// The lane shuffles, indexed by where they take the first bit. Each lists
    /// where every bit goes.
    shuffles: Vec<u8>,
    /// For each stabiliser of the group's chain, the row of each element of its transversal.
    factors: Vec<Vec<Vec<u16>>>,
}

/// How conjugation by a symmetry permutes the group elements. It must preserve the lane group.
pub(crate) struct Conjugation {
    /// The bit that the first bit of each lane goes to.
    pub(crate) lane_targets: Vec<u16>,
    /// Where each bit of the first lane goes.
    pub(crate) places: Vec<u8>,
}

impl Subgroup {
    /// Builds a layout's subgroup on these `values`. Lanes are numbered breadth first.
    pub(crate) fn new(layout: &CosetLayout, values: &Values) -> Self {
        let degree = values.count();
        let cosets = Cosets::new(&layout.block, values);
        let group = &cosets.group;
        let lane = series_members(&layout.lane, degree);
        let width = lane_bits(lane.len());
        let mut bits = vec![None; group.small_order()];
        let mut lane_representatives: Vec<Perm> = Vec::new();
        let mut queue = VecDeque::from([identity(degree)]);
        while let Some(coset) = queue.pop_front() {
            if bits[group.number_of_product(&lane[0], &coset)].is_some() {
                continue;
            }
            let numbers = group.numbers_of_products(lane.iter().map(|member| (member, &coset)));
            for (offset, number) in numbers.into_iter().enumerate() {
                bits[number] = Some((lane_representatives.len() * width + offset) as u16);
            }
            queue.extend(layout.block.iter().map(|generator| compose(&coset, generator)));
            lane_representatives.push(coset);
        }
        let bits: Vec<u16> =
            bits.into_iter().map(|bit| bit.expect("the cosets cover the group")).collect();

        let times = |members: &[Perm], edge_label: &Perm| -> Vec<u16> {
            let products = members.iter().map(|member| (member, edge_label));
            group.numbers_of_products(products).into_iter().map(|number| bits[number]).collect()
        };
        let mut shuffles = vec![0; width * width];
        for (shuffle, edge_label) in shuffles.chunks_mut(width).zip(&lane) {
            for (place, bit) in shuffle.iter_mut().zip(times(&lane, edge_label)) {
                *place = bit as u8;
            }
        }
        let row = |edge_label: &Perm| times(&lane_representatives, edge_label);
        let transversals = group.chain().iter().map(|stabiliser| &stabiliser.transversal);
        let factors = transversals.map(|members| members.iter().map(row).collect()).collect();
        Self {
            cosets,
            lane,
            lane_representatives,
            lane_shift: width.ilog2(),
            bits,
            shuffles,
            factors,
        }
    }

    /// The number of states in a coset.
    pub(crate) fn order(&self) -> usize {
        self.bits.len()
    }

    pub(crate) fn lane_bits(&self) -> usize {
        1 << self.lane_shift
    }

    pub(crate) fn lanes(&self) -> usize {
        self.lane_representatives.len()
    }

    pub(crate) fn block_bits(&self) -> usize {
        (self.lanes() * self.lane_bits()).next_multiple_of(VECTOR_LANE)
    }

    pub(super) fn bit(&self, number: usize) -> usize {
        self.bits[number].into()
    }

    /// Returns the state at `bit` of the coset with this representative. `bit` must not be padding.
    pub(super) fn relabelled(&self, mut representative: ReducedState, bit: usize) -> ReducedState {
        let relabel = self.member_at(bit);
        for value in &mut representative.0[..] {
            *value = relabel(*value);
        }
        representative
    }

    /// Returns the group element at `bit`, as a map of values.
    #[inline(always)]
    pub(super) fn member_at(&self, bit: usize) -> impl Fn(Value) -> Value {
        let member = &self.lane[bit & (self.lane_bits() - 1)];
        let coset = &self.lane_representatives[bit >> self.lane_shift];
        |value| member[usize::from(coset[usize::from(value)])]
    }

    /// Returns where `bit` goes under multiplication by the group element with this `row`.
    #[inline(always)]
    pub(crate) fn times(&self, bit: u16, row: &[u16]) -> u16 {
        self.in_lane_of(row[usize::from(bit >> self.lane_shift)], bit)
    }

    /// Returns a quicker form of [`times`](Self::times) for one `row`. The group must have vector lanes.
    #[inline(always)]
    pub(crate) fn times_in_vector_lanes(&self, row: &[u16]) -> impl Fn(u16) -> u16 {
        const IN_LANE: u16 = VECTOR_LANE as u16 - 1;
        let shuffles: &[[u8; VECTOR_LANE]; VECTOR_LANE] =
            self.shuffles.as_chunks().0.try_into().expect("the group has vector lanes");
        move |bit| {
            let first = row[usize::from(bit) / VECTOR_LANE];
            let place = shuffles[usize::from(first & IN_LANE)][usize::from(bit & IN_LANE)];
            first & !IN_LANE | u16::from(place)
        }
    }

    /// Where a bit goes, if the first bit of its lane goes to `first`.
    #[inline(always)]
    fn in_lane_of(&self, first: u16, bit: u16) -> u16 {
        let in_lane = (1 << self.lane_shift) - 1;
        let place =
            self.shuffles[usize::from((first & in_lane) << self.lane_shift | bit & in_lane)];
        first & !in_lane | u16::from(place)
    }

    /// Returns a group element's row. The digits of `number` pick a factor from each transversal.
    pub(super) fn row(&self, number: usize) -> Vec<u16> {
        let mut row: Vec<u16> =
            (0..self.lanes()).map(|lane| (lane << self.lane_shift) as u16).collect();
        let mut weight = self.order();
        for transversal in &self.factors {
            weight /= transversal.len();
            let digit = number / weight % transversal.len();
            if digit > 0 {
                row.iter_mut().for_each(|bit| *bit = self.times(*bit, &transversal[digit]));
            }
        }
        row
    }

    /// Returns the row of the inverse of the group element at `bit`.
    pub(crate) fn row_of_inverse(&self, bit: u16) -> Vec<u16> {
        let bit = usize::from(bit);
        let member = &self.lane[bit & (self.lane_bits() - 1)];
        let coset = &self.lane_representatives[bit >> self.lane_shift];
        self.row(self.cosets.group.number_of_product(&invert(coset), &invert(member)))
    }

    /// Returns the lane shuffles without padding, indexed by where they take the first bit.
    pub(crate) fn lane_shuffles(&self) -> Vec<Vec<u8>> {
        let shuffles = self.shuffles.chunks(self.lane_bits()).take(self.lane.len());
        shuffles.map(|shuffle| shuffle[..self.lane.len()].to_vec()).collect()
    }

    /// Conjugation by a permutation of values that normalises the group and its lane group.
    pub(super) fn conjugation(&self, by: &[u16]) -> Conjugation {
        let image = |member: &Perm| {
            self.bits[self.cosets.group.number_of_product(&conjugate(member, by), &self.lane[0])]
        };
        Conjugation {
            lane_targets: self.lane_representatives.iter().map(image).collect(),
            places: self.lane.iter().map(|member| image(member) as u8).collect(),
        }
    }

    /// Where a conjugation takes a bit.
    pub(super) fn conjugated(&self, bit: usize, by: &Conjugation) -> u16 {
        let place = by.places[bit & (self.lane_bits() - 1)];
        self.in_lane_of(by.lane_targets[bit >> self.lane_shift], place.into())
    }
}
