//! Pictures of states: [`Figures`] for a page, and a [`Sketch`] for a terminal.
//!
//! A page draws each kind of piece once, as a *sprite*, and a state is a place for each cell's
//! sprite. A move then changes only a few numbers.

mod board;
mod board_sketch;
mod cells;
mod figures;
mod grid;
mod palette;
mod pieces;
mod sketch;
mod sprite;
mod tiles;

pub(super) use figures::{Figure, MAX_STEPS};
pub(crate) use figures::{Figures, Instance};
pub(crate) use sketch::Sketch;
pub(super) use sprite::Placed;
pub use tiles::{Grid, Tile};
