//! Boards whose pieces are not moved by actions: sliding blocks, cars, and Sokoban's crates.
//!
//! A block that slides along any path is not a fixed permutation of cells, so a [`Board`] generates
//! its own moves. A state lists the place of each piece, and pieces that look alike are sorted by
//! place. A definition holds its board in its [`GeneratedMoves`](super::GeneratedMoves).

mod block_text;
mod blocks;
mod drawing;
mod floor;
mod game;
mod game_board;
mod interface;
mod kinds;
mod pegs;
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
pub(crate) use game::{CarRules, Game, MAX_KINDS, Piece};
pub(crate) use interface::Board;
pub(super) use interface::all_goals;
pub(super) use kinds::read_shape;
pub(super) use pegs::{HOLE_LABELS, PegBoard, PegGrid, usual_goals};
pub(super) use rush_hour::rush_hour;
pub(crate) use scenery::{Ground, Look, Scenery};
pub(super) use sokoban::{SOKOBAN_LETTERS, SOKOBAN_SIGNS, Sokoban};
