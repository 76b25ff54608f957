//! Puzzles whose rules are code that the library cannot call at will, such as a Python function.
//!
//! The caller plays the moves of each state once, and tells an [`Explorer`] the results. The explorer
//! lists them all as an [`ExploredPuzzle`], which is then searched like any other puzzle.

mod explorer;
mod graph;
mod moves;
mod presentation;
mod puzzle;
mod rows;

#[cfg(test)]
mod tests;

pub use explorer::{Explorer, FoundMove, Objective};
pub use puzzle::ExploredPuzzle;
pub use rows::RowSet;
