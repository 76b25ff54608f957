//! The sparse engine: a concurrent map from each node found to its distance.
//!
//! Time: a hash look-up for each state and move. Memory: some tens of bytes for each state, or
//! with symmetry for each class of states.

mod graph;
mod map;
mod saving;

pub(crate) use graph::{ClassGraph, NodeGraph, PuzzleGraph};
pub(crate) use map::{SparseEngine, bytes_per_node};
