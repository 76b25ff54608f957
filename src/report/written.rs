//! An instance with its solution, as text.

use serde::{Deserialize, Serialize};

/// The most characters that a page shows of a name or a state.
pub(super) const TEXT: usize = 1_000;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Written {
    pub(super) instance: String,
    pub(super) start: String,
    pub(super) target: Option<String>,
    pub(super) distance: u32,
    /// The number of moves in the solution.
    pub(super) length: usize,
    /// The moves, as the puzzle's contest writes them.
    pub(super) solution: String,
    /// The name of each move. Only a level of a game, or an instance that the reader can step through,
    /// has these names.
    pub(super) moves: Vec<String>,
    /// For stepping through the solution: the state before the first move and after each, if the page
    /// has room for them. If moves have costs, the cost so far at the same points.
    pub(super) states: Vec<String>,
    pub(super) costs: Vec<u32>,
    pub(super) class_size: Option<usize>,
    pub(super) solution_count: Option<String>,
    /// The number of positions in the component of a game's level.
    pub(super) component_size: Option<u64>,
}
