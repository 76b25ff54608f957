//! The picture that a [`Puzzle`](crate::Puzzle) gives of a state.

use serde::{Deserialize, Serialize};

/// Rows of tiles, from the top. Rows may differ in length.
///
/// ```
/// use antipodes::{Grid, Tile};
///
/// let jugs = [3, 0, 5];
/// let grid = Grid::new([jugs.map(|litres| Tile::new(litres).coloured(2))]);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grid {
    pub(crate) rows: Vec<Vec<Tile>>,
}

impl Grid {
    /// A grid of these rows.
    pub fn new<R: IntoIterator<Item = Tile>>(rows: impl IntoIterator<Item = R>) -> Self {
        Self { rows: rows.into_iter().map(Vec::from_iter).collect() }
    }

    pub(crate) fn tiles(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }
}

/// One place of a [`Grid`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tile {
    /// The tile's text, or `None` for a gap.
    pub(crate) label: Option<String>,
    pub(crate) colour: Option<usize>,
}

impl Tile {
    /// A plain tile with a short label, which may be empty.
    pub fn new(label: impl ToString) -> Self {
        Self { label: Some(label.to_string()), colour: None }
    }

    /// A place where nothing is drawn.
    pub fn gap() -> Self {
        Self { label: None, colour: None }
    }

    /// Returns this tile in a colour. From 0, the colours are green, red, blue, yellow, pink, sky
    /// blue, orange and white, and then they repeat.
    #[must_use]
    pub fn coloured(self, colour: usize) -> Self {
        Self { colour: Some(colour), ..self }
    }
}
