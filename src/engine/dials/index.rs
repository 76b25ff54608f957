//! Ranks as numbers in a mixed radix.

use std::ops::Range;

use crate::definition::{Cell, Value};
use crate::graph::Ranking;
use crate::index::DialLayout;
use crate::reduce::{ReducedState, Reduction};

/// The bits in a cache line. A block is a whole number of lines.
pub(super) const LINE_BITS: usize = 512;

#[derive(Clone)]
pub(super) struct Digit {
    /// The values of the digit's cell. The first value is the digit 0.
    pub(super) values: Range<Value>,
    pub(super) is_low: bool,
    /// The place value: within the bit number for a low digit, or the block
    /// number for a high digit.
    pub(super) weight: u32,
}

impl Digit {
    /// Returns what `value` in this digit adds to the bit number or the block number.
    #[inline]
    pub(super) fn worth(&self, value: Value) -> u32 {
        u32::from(value - self.values.start) * self.weight
    }

    /// Reads the cell's value from a bit number if the digit is low, or else from a block number.
    #[inline]
    pub(super) fn value_in(&self, number: u32) -> Value {
        self.values.start + (number / self.weight % self.values.len() as u32) as Value
    }
}

#[derive(Clone)]
pub(crate) struct DialIndex {
    pub(crate) layout: DialLayout,
    /// The digit of each cell.
    digits: Vec<Digit>,
    pub(crate) block_states: usize,
    pub(crate) blocks: usize,
}

impl DialIndex {
    /// Builds the index. The layout must fit the reduction.
    pub(crate) fn new(reduction: &Reduction, layout: DialLayout) -> Self {
        let digit = |cell| Digit {
            values: reduction.orbit_of(cell).values.clone(),
            is_low: false,
            weight: 0,
        };
        let mut digits: Vec<Digit> = (0..layout.cells.len()).map(digit).collect();
        let mut block_states = 1;
        let mut blocks = 1;
        for (place, &cell) in layout.cells.iter().enumerate() {
            let digit = &mut digits[usize::from(cell)];
            digit.is_low = place < layout.low;
            let product = if digit.is_low { &mut block_states } else { &mut blocks };
            digit.weight = *product as u32;
            *product *= digit.values.len();
        }
        Self { layout, digits, block_states, blocks }
    }

    pub(crate) fn block_bits(&self) -> usize {
        self.block_states.next_multiple_of(LINE_BITS)
    }

    /// The most values of a digit within a block.
    pub(crate) fn widest_low_digit(&self) -> usize {
        let low = self.digits.iter().filter(|digit| digit.is_low);
        low.map(|digit| digit.values.len()).max().unwrap_or(1)
    }

    pub(super) fn digit(&self, cell: Cell) -> &Digit {
        &self.digits[usize::from(cell)]
    }

    /// The cells of the low digits, from the lowest digit up.
    pub(super) fn low_cells(&self) -> &[Cell] {
        &self.layout.cells[..self.layout.low]
    }
}

impl Ranking<ReducedState> for DialIndex {
    fn size(&self) -> u64 {
        self.blocks as u64 * self.block_bits() as u64
    }

    fn rank(&self, state: &ReducedState) -> Option<u64> {
        let block_bits = self.block_bits() as u64;
        let terms = self.digits.iter().zip(&state.0).map(|(digit, &value)| {
            u64::from(digit.worth(value)) * if digit.is_low { 1 } else { block_bits }
        });
        Some(terms.sum())
    }

    fn unrank(&self, rank: u64) -> ReducedState {
        let block = (rank / self.block_bits() as u64) as u32;
        let bit = (rank % self.block_bits() as u64) as u32;
        ReducedState::of(
            self.digits.iter().map(|digit| digit.value_in(if digit.is_low { bit } else { block })),
        )
    }
}
