//! The library, as a Rust user has it.

mod common;

mod definitions;
mod fingerprints;
mod judging;
mod one_way;
mod rust_puzzles;
mod stored;
