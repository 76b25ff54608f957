//! The two groups that decide which bit a state gets.
//!
//! The *subgroup* defines the cosets. It is a group of relabellings, small enough for a block to
//! fit the cache. The *lane group* lies within the subgroup, and its elements fill one *lane*: the
//! bits that a kernel shuffles at once. The lane group is built in steps of prime index. With seven
//! steps of index 2, multiplying a lane by an element is one byte shuffle and three masked swaps.

use crate::group::{Group, Perm, is_permutation, members_of};
use crate::index::CosetLayout;
use crate::reduce::{Reduction, SymmetryGroup};
use crate::storage::MAX_BLOCK_BITS;

/// The bits of a lane that the vector kernels take.
pub(crate) const VECTOR_LANE: usize = 128;
/// The bits of the widest lane that is shuffled through byte tables.
const TABLE_LANE: usize = 32;
/// The most symmetries between cosets, so that a set of symmetries fits one word.
pub(crate) const MAX_SYMMETRIES: usize = 64;

impl CosetLayout {
    /// The number of states in a coset.
    pub(crate) fn states(&self) -> usize {
        order(&self.block)
    }

    /// The number of bits in a block, including padding.
    pub(crate) fn bits(&self) -> usize {
        let lane = order(&self.lane);
        (self.states() / lane).saturating_mul(lane_bits(lane)).next_multiple_of(VECTOR_LANE)
    }

    pub(crate) fn has_vector_lanes(&self) -> bool {
        order(&self.lane) == VECTOR_LANE
    }

    /// The number of symmetries between cosets, including the identity.
    pub(crate) fn symmetry_order(&self) -> usize {
        order(&self.symmetries)
    }

    /// Returns all symmetries, with the identity first, or `None` if the layout has no symmetry.
    pub(super) fn all_symmetries(&self) -> Option<Vec<Perm>> {
        members_of(&self.symmetries, self.symmetries.first()?.len(), MAX_SYMMETRIES)
    }

    /// Whether a layout from a file can be used with this reduction.
    pub(crate) fn fits(&self, reduction: &Reduction) -> bool {
        let values = reduction.rules.values.count();
        if !self.block.iter().chain(&self.lane).all(|perm| is_permutation(perm, values)) {
            return false;
        }
        let group = Group::generated_by(values, self.block.iter().cloned());
        group.order() <= MAX_BLOCK_BITS.into()
            && self.lane.iter().all(|generator| group.contains(generator))
            && self.bits() <= MAX_BLOCK_BITS
            && (self.symmetries.is_empty() || self.has_vector_lanes())
            && SymmetryGroup::generated_by(&self.symmetries, reduction, MAX_SYMMETRIES).is_some()
    }
}

fn order(generators: &[Perm]) -> usize {
    let degree = generators.first().map_or(0, Vec::len);
    Group::generated_by(degree, generators.iter().cloned()).small_order()
}

/// The width of a lane that holds `states`.
pub(super) fn lane_bits(states: usize) -> usize {
    if states > TABLE_LANE { VECTOR_LANE } else { states.next_power_of_two().max(8) }
}
