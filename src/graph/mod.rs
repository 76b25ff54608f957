//! What every search works on: a [`Graph`] of states and moves, and a [`Question`] about it.
//!
//! Each puzzle is compiled once to a graph and a question. Rules and boards are compiled in
//! [`of_definition`], and puzzles written in Rust in `puzzle/`. No code below `puzzle/` is generic
//! over the puzzle.

mod expansion;
mod interface;
mod interner;
mod numbering;
mod of_definition;
mod order;
mod question;

pub(crate) use expansion::Expansion;
pub(crate) use interface::{Graph, Identity, Key, RankedGraph};
pub(crate) use interner::{ExpansionTask, INTERNER_SHARDS, Interner, place_of_interned, serial_of};
pub use numbering::{Packing, Ranking};
pub(crate) use order::Ordered;
pub(crate) use question::{CompiledPuzzle, Instances, Question};
