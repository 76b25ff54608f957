//! States of any width, packed tightly for a hash map or a sorted list.

use smallvec::SmallVec;

use super::fields::Field;
use crate::graph::Key;
use crate::reduce::{ReducedState, Reduction};

/// Packs the reduced states of one puzzle into keys, with a bit field for each cell.
pub(crate) struct Keys {
    fields: Vec<Field>,
    words: usize,
}

impl Keys {
    pub(crate) fn of(reduction: &Reduction) -> Self {
        let fields = Field::lay_out(reduction, u64::BITS, 1);
        Self { words: Field::units(&fields), fields }
    }

    pub(crate) fn words(&self) -> usize {
        self.words
    }

    #[inline]
    pub(crate) fn key(&self, state: &ReducedState) -> Key {
        let mut key: Key = SmallVec::from_elem(0, self.words);
        let words = &mut key[..];
        // Keep the current word in a register, since reading it back from memory would stall.
        let mut word = 0;
        for (field, &value) in self.fields.iter().zip(&state.0[..]) {
            word = if field.shift == 0 { 0 } else { word } | field.bits(value);
            words[field.unit] = word;
        }
        key
    }

    pub(crate) fn state(&self, key: &[u64]) -> ReducedState {
        ReducedState::of(self.fields.iter().map(|field| field.value(key[field.unit])))
    }
}
