//! States of any width, packed tightly for a hash set.

use smallvec::SmallVec;

use crate::definition::{State, Value};
use crate::reduce::reduction::Reduction;

/// A whole state. Up to 128 bits need no allocation.
pub(crate) type Key = SmallVec<[u64; 2]>;

pub(crate) struct Keys {
    /// For each cell: its word, shift, mask and first value. No cell crosses into the next word.
    fields: Vec<(usize, u32, u64, Value)>,
    words: usize,
}

impl Keys {
    pub(crate) fn of(pieces: &Reduction) -> Self {
        let (mut word, mut shift) = (0, 0);
        let fields = (0..pieces.rules.cells()).map(|cell| {
            let values = &pieces.orbit_of(cell).values;
            let width = values.len().next_power_of_two().ilog2().max(1);
            if shift + width > u64::BITS {
                (word, shift) = (word + 1, 0);
            }
            shift += width;
            (word, shift - width, (1 << width) - 1, values.start)
        });
        Self { fields: fields.collect(), words: word + 1 }
    }

    pub(crate) fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub(crate) fn key(&self, state: &State) -> Key {
        let mut key: Key = SmallVec::from_elem(0, self.words);
        let words = &mut key[..];
        for (&(word, shift, _, first), &value) in self.fields.iter().zip(&state.0) {
            words[word] |= u64::from(value - first) << shift;
        }
        key
    }

    pub(crate) fn state(&self, key: &[u64]) -> State {
        State::of(
            self.fields
                .iter()
                .map(|&(word, shift, mask, first)| first + (key[word] >> shift & mask) as Value),
        )
    }
}
