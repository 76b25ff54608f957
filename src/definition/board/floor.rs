//! The floor of a board, which is the set of places where a piece can stand, and its symmetries.

use crate::definition::state::Value;

/// The most rows and columns of a board.
pub(super) const MAX_SIDE: usize = 100;

/// A row and a column, counted from 0 at the top left. Places sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Place {
    pub(crate) row: i32,
    pub(crate) column: i32,
}

/// Down, left, right and up. The opposite of direction `i` is direction `3 - i`.
pub(super) const DIRECTIONS: [Place; 4] = [
    Place { row: 1, column: 0 },
    Place { row: 0, column: -1 },
    Place { row: 0, column: 1 },
    Place { row: -1, column: 0 },
];

impl Place {
    pub(super) fn at(row: usize, column: usize) -> Self {
        Self { row: row as i32, column: column as i32 }
    }

    pub(crate) fn plus(self, offset: Self) -> Self {
        Self { row: self.row + offset.row, column: self.column + offset.column }
    }

    pub(super) fn minus(self, other: Self) -> Self {
        Self { row: self.row - other.row, column: self.column - other.column }
    }

    /// The place's name as on a chessboard, but with row 1 at the top: `b3`.
    pub(super) fn name(self) -> String {
        format!("{}{}", column_name(self.column as usize), self.row + 1)
    }
}

/// Columns are named `a` to `z`, then `aa`, `ab` and so on.
pub(crate) fn column_name(column: usize) -> String {
    let last = char::from(b'a' + (column % 26) as u8);
    if column < 26 { last.to_string() } else { format!("{}{last}", column_name(column / 26 - 1)) }
}

/// A rotation or reflection of a rectangle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Isometry {
    transposes: bool,
    flips_rows: bool,
    flips_columns: bool,
}

/// The places where a piece can stand, numbered in reading order. A piece's value is such a number.
#[derive(Clone, Debug)]
pub(super) struct Floor {
    pub(super) rows: usize,
    pub(super) columns: usize,
    pub(super) places: Vec<Place>,
    /// The number of each place of the rectangle, or `None` if the place is not floor.
    numbers: Vec<Option<Value>>,
    /// For each place, its neighbour in each of the [`DIRECTIONS`].
    neighbours: Vec<[Option<Value>; 4]>,
}

impl Floor {
    pub(super) fn new(rows: usize, columns: usize, has: impl Fn(Place) -> bool) -> Self {
        let mut floor =
            Self { rows, columns, places: Vec::new(), numbers: Vec::new(), neighbours: Vec::new() };
        for place in (0..rows * columns).map(|index| Place::at(index / columns, index % columns)) {
            floor.numbers.push(has(place).then_some(floor.places.len() as Value));
            floor.places.extend(has(place).then_some(place));
        }
        let around =
            |place: &Place| DIRECTIONS.map(|direction| floor.number(place.plus(direction)));
        floor.neighbours = floor.places.iter().map(around).collect();
        floor
    }

    pub(super) fn number(&self, place: Place) -> Option<Value> {
        let row = usize::try_from(place.row).ok().filter(|&row| row < self.rows)?;
        let column = usize::try_from(place.column).ok().filter(|&column| column < self.columns)?;
        self.numbers[row * self.columns + column]
    }

    pub(super) fn place(&self, number: Value) -> Place {
        self.places[usize::from(number)]
    }

    #[inline]
    pub(super) fn next(&self, number: Value, direction: usize) -> Option<Value> {
        self.neighbours[usize::from(number)][direction]
    }

    /// The image of a place under an isometry of the floor's bounding box, from `first` to `last`.
    fn image(&self, isometry: Isometry, place: Place, [first, last]: [Place; 2]) -> Place {
        let mut offset = place.minus(first);
        if isometry.flips_rows {
            offset.row = last.row - place.row;
        }
        if isometry.flips_columns {
            offset.column = last.column - place.column;
        }
        if isometry.transposes {
            offset = Place { row: offset.column, column: offset.row };
        }
        first.plus(offset)
    }

    /// The isometries that preserve the floor, except the identity. Each lists every place's image.
    pub(super) fn symmetries(&self) -> Vec<Vec<Value>> {
        let (Some(top), Some(bottom)) = (self.places.first(), self.places.last()) else {
            return Vec::new();
        };
        let columns = self.places.iter().map(|place| place.column);
        let corners = [
            Place { row: top.row, column: columns.clone().fold(top.column, i32::min) },
            Place { row: bottom.row, column: columns.fold(top.column, i32::max) },
        ];
        let mut symmetries = Vec::new();
        for bits in 1..8 {
            let isometry = Isometry {
                transposes: bits & 4 != 0,
                flips_rows: bits & 2 != 0,
                flips_columns: bits & 1 != 0,
            };
            let images = self.places.iter().map(|&place| self.image(isometry, place, corners));
            symmetries.extend(images.map(|image| self.number(image)).collect::<Option<Vec<_>>>());
        }
        symmetries
    }
}
