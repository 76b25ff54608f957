//! Cells as bit fields, in bytes or in words.

use crate::definition::Value;
use crate::reduce::Reduction;

/// The bit field of one cell. A field lies within one *unit*, which is a byte or a word.
#[derive(Clone, Copy)]
pub(super) struct Field {
    /// The index of the byte or word that holds the field.
    pub(super) unit: usize,
    pub(super) shift: u32,
    pub(super) width: u32,
    /// The cell's first value, and its number of values.
    pub(super) first: Value,
    pub(super) count: Value,
}

impl Field {
    /// Lays out a field of at least `least_width` bits for each cell in turn. A field that does not
    /// fit in the rest of a unit starts the next unit.
    pub(super) fn lay_out(reduction: &Reduction, unit_bits: u32, least_width: u32) -> Vec<Self> {
        let mut fields = Vec::new();
        let mut unit = 0;
        let mut shift = 0;
        for orbit in reduction.orbits() {
            let count = orbit.values.len();
            let width = count.next_power_of_two().ilog2().max(least_width);
            for _ in orbit.cells.clone() {
                if shift + width > unit_bits {
                    unit += 1;
                    shift = 0;
                }
                fields.push(Self {
                    unit,
                    shift,
                    width,
                    first: orbit.values.start,
                    count: count as Value,
                });
                shift += width;
            }
        }
        fields
    }

    /// How many units these fields take: at least one.
    pub(super) fn units(fields: &[Self]) -> usize {
        fields.last().map_or(1, |field| field.unit + 1)
    }

    /// The bits that a value has in the field's unit.
    #[inline]
    pub(super) fn bits(&self, value: Value) -> u64 {
        u64::from(value - self.first) << self.shift
    }

    /// The value that the field has in this unit.
    #[inline]
    pub(super) fn value(&self, unit: u64) -> Value {
        self.first + (unit >> self.shift & ((1 << self.width) - 1)) as Value
    }
}
