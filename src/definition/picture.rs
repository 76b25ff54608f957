//! Where a puzzle's cells lie, and what its pieces look like.

use super::notation::{LabelStyle, Notation};

/// The widest row of a board that has no layout of its own.
const ROW: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawingStyle {
    /// Labelled tiles.
    Tiles,
    /// Cells in a few colours.
    Colours,
    /// The stickers of a twisty puzzle, in its usual colours.
    Stickers,
    /// Dials that are on or off.
    Lights,
    /// The wheels of a combination lock.
    Wheels,
    /// Pancakes, the first cell on top.
    Stack,
    /// Discs, smallest first, each cell giving its disc's peg.
    Pegs,
    /// Beads round a ring.
    Ring,
}

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) look: DrawingStyle,
    /// The cell at each place of a grid.
    pub(crate) rows: Vec<Vec<Option<usize>>>,
    /// For a page, each cell's corners, or else its middle alone. Empty if the grid will do.
    pub(crate) shapes: Vec<Vec<Point>>,
    /// What a page draws behind the cells.
    pub(crate) marks: Vec<Decoration>,
}

/// Right and down, in cells of the grid.
pub(crate) type Point = (f64, f64);

#[derive(Clone, Debug)]
pub(crate) enum Decoration {
    Circle(Point, f64),
    Text(Point, &'static str),
}

impl Picture {
    pub(crate) fn new(look: DrawingStyle, rows: Vec<Vec<Option<usize>>>) -> Self {
        Self { look, rows, shapes: Vec::new(), marks: Vec::new() }
    }

    /// The cells in reading order.
    pub(crate) fn grid(look: DrawingStyle, rows: usize, columns: usize) -> Self {
        let row = |row| (0..columns).map(|column| Some(row * columns + column)).collect();
        Self::new(look, (0..rows).map(row).collect())
    }

    /// A look that suits the pieces, on `layout` or else with each set on rows of its own.
    pub(crate) fn suited_to(notation: &Notation, layout: Option<Vec<Vec<Option<usize>>>>) -> Self {
        let sets = &notation.sets;
        let few_colours =
            notation.values.count() <= 8 && notation.values.count() * 2 <= notation.cells();
        let look = match sets.iter().all(|set| set.style == LabelStyle::Dials) {
            true if sets.iter().all(|set| set.orientations == 2) => DrawingStyle::Lights,
            true if layout.is_none() && sets.len() == 1 => DrawingStyle::Wheels,
            false if few_colours && sets.iter().all(|set| set.orientations == 1) => {
                DrawingStyle::Colours
            }
            _ => DrawingStyle::Tiles,
        };
        let rows = layout.unwrap_or_else(|| {
            let cells: Vec<Option<usize>> = (0..notation.cells()).map(Some).collect();
            let set = |cell: &Option<usize>| cell.map(|cell| notation.set_of(cell));
            let by_set = cells.chunk_by(|a, b| set(a) == set(b));
            by_set.flat_map(|set| set.chunks(ROW)).map(<[_]>::to_vec).collect()
        });
        Self::new(look, rows)
    }
}
