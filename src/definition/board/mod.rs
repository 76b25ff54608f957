//! Boards whose pieces are not moved by actions: sliding blocks, cars, and Sokoban's crates.
//!
//! A block that goes along any path is no fixed rearrangement of cells, so a [`Board`] plays its
//! own moves. Its state is the place of each piece, with pieces that look alike in the order of
//! their places. A definition holds it in a [`BoardPlay`], and is then searched as a Rust puzzle
//! is.

mod block_text;
mod blocks;
mod drawing;
mod floor;
mod interface;
mod kinds;
mod pegs;
mod play;
mod positions;
mod rush_hour;
mod scenery;
mod sokoban;
mod wanted;

#[cfg(test)]
mod tests;

pub(super) use blocks::SlidingBlocks;
pub(super) use drawing::Drawing;
pub(crate) use drawing::Fault;
pub(crate) use floor::{Place, column_name};
pub(crate) use interface::Board;
pub(super) use interface::all_goals;
pub(super) use pegs::{HOLE_LABELS, PegBoard, PegGrid, usual_goals};
pub(crate) use play::BoardPlay;
pub(super) use rush_hour::rush_hour;
pub(crate) use scenery::{Ground, Look, Scenery};
pub(super) use sokoban::{SOKOBAN_LETTERS, SOKOBAN_SIGNS, Sokoban};
