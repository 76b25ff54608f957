//! A goal of any one colour in given cells.
//!
//! Moves act on each colour alone, so a board's distance is the least of its colours', and the
//! table of one colour solves every board. A colour's cells are a *set*, kept as a bit mask.

mod census;
mod chunk;
mod covers;
mod far_sets;
mod listing;
mod sample;
mod slices;
mod subset_sums;

pub(super) use listing::Boards;
