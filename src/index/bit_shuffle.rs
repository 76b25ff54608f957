//! Permutes the bits of a packed state by a few masked rotations. Unlike table look-ups, rotations
//! work on a whole vector of states at once.

use std::collections::BTreeMap;

use super::packed_state::PackedState;

/// More rotations than this are slower than a table, on vectors of 256 bits.
const MOST_ROTATIONS: usize = 14;

/// The bits that move equally far.
#[derive(Clone, Copy)]
struct Rotation<W> {
    bits: W,
    left: u32,
}

impl<W: PackedState> Rotation<W> {
    #[inline(always)]
    fn apply(self, state: W) -> W {
        (state & self.bits).rotate_left(self.left)
    }
}

pub(super) struct BitShuffle<W>(Vec<Rotation<W>>);

impl<W: PackedState> BitShuffle<W> {
    /// Builds a shuffle from each bit's source and target. Returns `None` if a table is quicker.
    pub(super) fn new(ways: impl IntoIterator<Item = (u32, u32)>) -> Option<Self> {
        let mut by_distance = BTreeMap::new();
        for (from, to) in ways {
            let left = to.wrapping_sub(from) % (u8::BITS * W::BYTES as u32);
            let bits = by_distance.entry(left).or_insert(W::zero());
            *bits = *bits | W::one() << from as usize;
        }
        let is_quicker = W::WORDS == 1 && by_distance.len() <= MOST_ROTATIONS;
        let rotations = by_distance.into_iter().map(|(left, bits)| Rotation { bits, left });
        is_quicker.then(|| Self(rotations.collect()))
    }

    /// Appends the image of each state.
    #[inline(always)]
    pub(super) fn apply_all(&self, states: &[W], images: &mut Vec<W>) {
        let first = images.len();
        images.resize(first + states.len(), W::zero());
        // Two rotations in a pass halve the loads and stores.
        for pair in self.0.chunks(2) {
            let own = images[first..].iter_mut().zip(states);
            match *pair {
                [one, other] => own.for_each(|(image, &state)| {
                    *image = *image | one.apply(state) | other.apply(state)
                }),
                _ => own.for_each(|(image, &state)| *image = *image | pair[0].apply(state)),
            }
        }
    }
}
