//! Chooses a layout: the largest coset whose block fits the cache, with the widest lane.
//!
//! The choice starts from the group of all relabellings. While the group is too large, or has no
//! useful lane group, it is replaced by the stabiliser of some pieces.
//!
//! A checkpoint of format 1 holds only a hash of its layout, and is read by making this choice
//! again. A better choice can stand beside this one, but must not replace it.

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::layout::{VECTOR_LANE, lane_bits};
use crate::definition::Value;
use crate::group::{Group, SetOrbit, solvable_subgroup};
use crate::index::CosetLayout;
use crate::reduce::Reduction;
use crate::storage::MAX_BLOCK_BITS;

/// The lane group orders to try, best first. 128 gets the vector kernels. The next four fill most
/// of a lane of 32 bits. 16 wastes no bit, so it comes before 25 and 24, which waste a quarter.
/// Smaller orders follow, largest first.
const LANE_ORDERS: [usize; 8] = [VECTOR_LANE, 32, 30, 28, 27, 16, 25, 24];
/// A coset of at least this many states is made smaller rather than given lanes of under 8 states.
const WORTH_FULL_BYTES: usize = 64;
/// A stabiliser is skipped if its cosets are this many times smaller than the limit.
const TOO_SMALL: usize = 64;
/// A set's stabiliser is computed only if the set has at most this many images.
const MAX_IMAGES: usize = 60_000;

impl CosetLayout {
    /// Chooses a layout whose cosets have at most `largest` states.
    pub(crate) fn choose(relabellings: &Group, reduction: &Reduction, largest: usize) -> Self {
        let mut group = relabellings.clone();
        loop {
            if let Some(layout) = with_lanes(&group, largest) {
                return layout;
            }
            group = proper_subgroup(&group, reduction, largest / TOO_SMALL);
        }
    }
}

/// Returns a layout with `group` as its subgroup, if `group` is small enough and has a lane group.
fn with_lanes(group: &Group, largest: usize) -> Option<CosetLayout> {
    let order = group.order().to_usize().filter(|&order| order <= largest)?;
    for lane_order in LANE_ORDERS.into_iter().chain((1..24).rev()) {
        if order.is_multiple_of(lane_order)
            && order / lane_order * lane_bits(lane_order) <= MAX_BLOCK_BITS
            && (lane_order >= 8 || order < WORTH_FULL_BYTES)
            && let Some(lane) = solvable_subgroup(group, lane_order)
        {
            return Some(CosetLayout {
                block: group.generators().to_vec(),
                lane,
                symmetries: Vec::new(),
                is_ranked: false,
            });
        }
    }
    None
}

/// Returns a stabiliser of at least `smallest` elements that can still fill vector lanes, if one is
/// easy to find. Otherwise returns the stabiliser of the first piece that the group moves.
fn proper_subgroup(group: &Group, reduction: &Reduction, smallest: usize) -> Group {
    let values = 0..reduction.rules.values.count() as Value;
    let is_moved =
        |&value: &Value| group.generators().iter().any(|perm| perm[usize::from(value)] != value);
    let moved = values.filter(is_moved).collect_vec();
    let order = group.order();
    if has_vector_lanes(&order) {
        for set in sets_to_keep(&moved, reduction) {
            let Some(orbit) = SetOrbit::of(&set, group, MAX_IMAGES) else { continue };
            let rest = &order / orbit.len();
            if orbit.len() > 1 && has_vector_lanes(&rest) && rest >= smallest.into() {
                return orbit.stabiliser(group);
            }
        }
    }
    let orbit = SetOrbit::of(&moved[..1], group, usize::MAX).expect("there is no limit");
    orbit.stabiliser(group)
}

/// By Sylow's theorems, a group has a subgroup of order 128 exactly if 128 divides its order.
fn has_vector_lanes(order: &num_bigint::BigUint) -> bool {
    order.trailing_zeros() >= Some(VECTOR_LANE.ilog2().into())
}

/// Sets of values whose stabilisers are worth trying: one piece upright, one piece however it is
/// turned, two pieces together, and all pieces of an orbit upright.
fn sets_to_keep(moved: &[Value], reduction: &Reduction) -> Vec<Vec<Value>> {
    let values = &reduction.rules.values;
    let upright =
        moved.iter().copied().filter(|&value| values.orientation(value) == 0).collect_vec();
    let mut sets = Vec::new();
    sets.extend(upright.iter().map(|&piece| vec![piece]));
    sets.extend(upright.iter().map(|&piece| values.kind(piece).collect()));
    for pair in upright.windows(2) {
        sets.push(values.kind(pair[0]).chain(values.kind(pair[1])).collect());
    }
    for orbit in reduction.orbits() {
        sets.push(upright.iter().copied().filter(|piece| orbit.values.contains(piece)).collect());
    }
    sets
}
