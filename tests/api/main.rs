//! The library, as a Rust user has it. `tests/library.rs` has what version 0.1 promised.

mod common;

mod definitions;
mod judging;
mod rust_puzzles;
mod stored;
