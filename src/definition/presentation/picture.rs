//! Where a puzzle's cells lie, and what its pieces look like.

use crate::definition::notation::{LabelStyle, Notation};

/// The most cells in a row of the picture, if the puzzle has no `layout`.
const ROW: usize = 12;
/// The most colours that a picture tells apart.
const COLOURS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DrawingStyle {
    /// Labelled tiles.
    Tiles,
    /// Cells in a few colours.
    Colours,
    /// The stickers of a twisty puzzle, in its usual colours.
    Stickers,
    /// Cells that are on or off.
    Lights,
    /// The wheels of a combination lock.
    Wheels,
    /// Pancakes, the first cell on top.
    Stack,
    /// Discs, smallest first, each cell giving its disc's peg.
    Pegs,
    /// Beads round a ring.
    Ring,
    /// The holes of peg solitaire. The grid has a column for each half step.
    Holes,
}

#[derive(Clone, Debug)]
pub(crate) struct Picture {
    pub(crate) style: DrawingStyle,
    /// The cell at each place of a grid.
    pub(crate) rows: Vec<Vec<Option<usize>>>,
    /// Each cell's corners on a web page, or only its centre. Empty if the grid is enough.
    pub(crate) outlines: Vec<Vec<Point>>,
    /// The name of each cell, if the names of moves refer to cells.
    pub(crate) names: Vec<String>,
    /// The shapes that a web page draws behind the cells.
    pub(crate) decorations: Vec<Decoration>,
}

/// Coordinates to the right and downwards, in cells of the grid.
pub(crate) type Point = (f64, f64);

#[derive(Clone, Debug)]
pub(crate) enum Decoration {
    Circle(Point, f64),
    Text(Point, &'static str),
}

impl Picture {
    pub(crate) fn new(style: DrawingStyle, rows: Vec<Vec<Option<usize>>>) -> Self {
        Self { style, rows, outlines: Vec::new(), names: Vec::new(), decorations: Vec::new() }
    }

    /// A full rectangle, with the cells in reading order.
    pub(crate) fn grid(style: DrawingStyle, rows: usize, columns: usize) -> Self {
        let row = |row| (0..columns).map(|column| Some(row * columns + column)).collect();
        Self::new(style, (0..rows).map(row).collect())
    }

    /// A picture whose style suits the pieces. Without a `layout`, each set has rows of its own.
    pub(crate) fn suited_to(notation: &Notation, layout: Option<Vec<Vec<Option<usize>>>>) -> Self {
        let style = DrawingStyle::suited_to(notation, layout.is_some());
        Self::new(style, layout.unwrap_or_else(|| rows_by_set(notation)))
    }
}

impl DrawingStyle {
    /// The styles that a definition file can ask for, with their names in the file.
    pub(crate) const LOOKS: &[(&str, Self)] = &[
        ("tiles", Self::Tiles),
        ("colours", Self::Colours),
        ("stickers", Self::Stickers),
        ("lights", Self::Lights),
        ("wheels", Self::Wheels),
        ("stack", Self::Stack),
        ("pegs", Self::Pegs),
        ("ring", Self::Ring),
    ];

    /// Whether this style can draw the pieces. `Pegs` needs a single set of dials, which are cells
    /// whose value changes in place.
    pub(crate) fn can_show(self, notation: &Notation) -> bool {
        let is_one_dial = notation.sets.len() == 1
            && notation.values.kind(0).len() == notation.values.count()
            && notation.values.count() == usize::from(notation.sets[0].orientations);
        self != Self::Pegs || is_one_dial
    }

    fn suited_to(notation: &Notation, has_layout: bool) -> Self {
        let sets = &notation.sets;
        let values = notation.values.count();
        let all_dials = sets.iter().all(|set| set.style == LabelStyle::Dials);
        let few_colours = values <= COLOURS && 2 * values <= notation.cells();
        if all_dials && sets.iter().all(|set| set.orientations == 2) {
            Self::Lights
        } else if all_dials && !has_layout && sets.len() == 1 {
            Self::Wheels
        } else if few_colours && sets.iter().all(|set| set.orientations == 1) {
            Self::Colours
        } else {
            Self::Tiles
        }
    }
}

fn rows_by_set(notation: &Notation) -> Vec<Vec<Option<usize>>> {
    let mut rows = Vec::new();
    let mut first = 0;
    for set in &notation.sets {
        let cells: Vec<Option<usize>> = (first..first + set.cells).map(Some).collect();
        rows.extend(cells.chunks(ROW).map(<[_]>::to_vec));
        first += set.cells;
    }
    rows
}
