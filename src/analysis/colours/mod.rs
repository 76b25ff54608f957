//! Analysis of puzzles whose goal is to fill given cells with any one colour.
//!
//! A *board* is a state of such a puzzle. Moves act on each colour independently, so a board's
//! distance is the least of its colours' distances, and the table of one colour solves every board.
//! The cells that a colour occupies are its *set*, kept as a bit mask.

mod census;
mod chunk;
mod covers;
mod far_sets;
mod listing;
mod sample;
mod slices;
mod subset_sums;

pub(super) use listing::Boards;
