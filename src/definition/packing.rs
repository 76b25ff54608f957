//! Packing the states of a puzzle with generated moves into words, with a bit field for each cell.

use super::notation::Notation;
use super::state::{State, Value};

/// Where a cell lies in a key. A field holds the cell's *index*: the place of its value among the
/// values that the cell can hold.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellField {
    pub(super) word: usize,
    pub(super) shift: u32,
    /// The field's bits, before they are shifted.
    pub(super) mask: u64,
    /// The value that has index 0, and the number of values.
    first: Value,
    pub(super) size: u16,
}

impl CellField {
    #[inline(always)]
    pub(super) fn index_in(&self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & self.mask
    }
}

/// The fields of all cells. No field is split between two words. Stored files hold such keys.
#[derive(Clone, Debug)]
pub(crate) struct CellPacking {
    pub(super) fields: Vec<CellField>,
}

impl CellPacking {
    pub(super) fn of(notation: &Notation) -> Self {
        let (mut word, mut used) = (0, 0);
        let fields = (0..notation.cells()).map(|cell| {
            let values = notation.values_of(cell);
            let bits = values.len().next_power_of_two().ilog2().max(1);
            if used + bits > u64::BITS {
                (word, used) = (word + 1, 0);
            }
            used += bits;
            let size = values.len() as u16;
            CellField { word, shift: used - bits, mask: (1 << bits) - 1, first: values.start, size }
        });
        Self { fields: fields.collect() }
    }

    pub(crate) fn words(&self) -> usize {
        self.fields.last().map_or(1, |field| field.word + 1)
    }

    /// Writes a state into `key`, whose words must be zero.
    #[inline]
    pub(crate) fn pack(&self, cells: &[Value], key: &mut [u64]) {
        // Keep the current word in a register, since reading it back from memory would stall.
        let mut word = 0;
        for (field, &value) in self.fields.iter().zip(cells) {
            let earlier = if field.shift == 0 { 0 } else { word };
            word = earlier | u64::from(value - field.first) << field.shift;
            key[field.word] = word;
        }
    }

    #[inline]
    pub(crate) fn unpack(&self, key: &[u64]) -> State {
        State::of(self.fields.iter().map(|field| field.first + field.index_in(key) as Value))
    }
}
