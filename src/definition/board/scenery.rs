//! What a picture of a board shows, whether in a terminal or on a page.

use super::floor::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ground {
    Outside,
    Wall,
    Floor,
    /// Floor that a goal needs covered.
    Target,
}

/// One way that a piece can look.
#[derive(Clone, Debug)]
pub(crate) enum Look {
    Block {
        /// The offset of each cell from the block's first cell.
        shape: Vec<Place>,
        /// The block's label. It is empty for a block that looks like others.
        label: String,
        /// Whether a goal names the block.
        is_wanted: bool,
    },
    Crate {
        is_on_target: bool,
    },
    Player,
    /// A wall that is in different places on different boards of a game.
    Wall,
}

/// The parts of a board's picture that are the same for every state.
pub(crate) struct Scenery {
    pub(crate) ground: Vec<Vec<Ground>>,
    pub(crate) looks: Vec<Look>,
    /// The rows that have an exit at the right edge.
    pub(crate) exits: Vec<i32>,
    /// Whether moves name places, so that rows and columns need their names.
    pub(crate) has_coordinates: bool,
}
