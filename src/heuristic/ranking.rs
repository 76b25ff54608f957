//! Numbering the placements of a pattern's pieces. Database files depend on this order.
//!
//! A placement is a number with one digit for each piece. The digit counts the piece's location
//! among the cells that the earlier pieces leave free. The last few digits are the placement's
//! *column*, and the others are its *row*. An action takes a whole row to a whole row.

/// The most cells of an orbit, since the cells that are taken are the bits of a word.
pub(super) const MAX_CELLS: usize = 64;
/// The most columns. A row of this size stays in the processor's first cache.
pub(super) const MAX_COLUMNS: usize = 1 << 13;

/// A location within an orbit, together with its cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) location: u16,
    pub(super) cell: u16,
}

impl Place {
    pub(super) fn new(location: u16, orientations: usize) -> Self {
        Self { location, cell: location / orientations as u16 }
    }

    /// The same place, counted among the cells that are not `taken`.
    #[inline(always)]
    pub(super) fn among_free(self, taken: u64, orientations: usize) -> Self {
        let skipped = (taken & ((1 << self.cell) - 1)).count_ones() as u16;
        Self { location: self.location - skipped * orientations as u16, cell: self.cell - skipped }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Digit {
    pub(super) radix: usize,
    pub(super) weight: usize,
    pub(super) orientations: usize,
    /// All ones if the piece before this one is of the same orbit, and otherwise 0.
    pub(super) shares_cells: u64,
}

impl Digit {
    /// The digit of a piece that comes after `earlier` pieces of its orbit.
    pub(super) fn new(cells: usize, orientations: usize, earlier: usize) -> Self {
        let shares_cells = if earlier > 0 { u64::MAX } else { 0 };
        Self { radix: (cells - earlier) * orientations, weight: 0, orientations, shares_cells }
    }
}

pub(super) struct Ranking {
    pub(super) digits: Vec<Digit>,
    /// The number of digits that make the row.
    pub(super) row_digits: usize,
    pub(super) rows: usize,
    pub(super) columns: usize,
    /// The distance between rows, which is a multiple of 64.
    pub(super) stride: usize,
}

impl Ranking {
    pub(super) fn new(mut digits: Vec<Digit>) -> Self {
        let mut row_digits = digits.len();
        let mut columns = 1;
        while row_digits > 0 && columns * digits[row_digits - 1].radix <= MAX_COLUMNS {
            row_digits -= 1;
            digits[row_digits].weight = columns;
            columns *= digits[row_digits].radix;
        }
        let stride = columns.next_multiple_of(64);
        let mut rows: usize = 1;
        for digit in digits[..row_digits].iter_mut().rev() {
            digit.weight = rows.saturating_mul(stride);
            rows = rows.saturating_mul(digit.radix);
        }
        Self { digits, row_digits, rows, columns, stride }
    }

    /// The number of entries of a database, which includes the padding of its rows.
    pub(super) fn entries(&self) -> usize {
        self.rows.saturating_mul(self.stride)
    }
}

/// The part of a rank that these digits make, if their pieces are in these places.
#[inline(always)]
pub(super) fn rank(digits: &[Digit], places: impl Iterator<Item = Place>) -> usize {
    let mut taken = 0;
    let mut rank = 0;
    for (digit, place) in digits.iter().zip(places) {
        taken &= digit.shares_cells;
        rank += usize::from(place.among_free(taken, digit.orientations).location) * digit.weight;
        taken |= 1 << place.cell;
    }
    rank
}

/// The places of the pieces of these digits. This undoes [`rank`].
#[inline(always)]
pub(super) fn unrank(digits: &[Digit], rank: usize) -> impl Iterator<Item = Place> {
    let mut taken = 0;
    digits.iter().map(move |digit| {
        taken &= digit.shares_cells;
        let value = rank / digit.weight % digit.radix;
        let free = (0..value / digit.orientations).fold(!taken, |free: u64, _| free & (free - 1));
        let cell = free.trailing_zeros() as usize;
        taken |= 1 << cell;
        let location = cell * digit.orientations + value % digit.orientations;
        Place { location: location as u16, cell: cell as u16 }
    })
}
