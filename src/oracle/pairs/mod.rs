//! Instances that are a start and a target, and the listed graph that answers them.

mod directory;
mod graph;
mod look_up;
mod nodes;

pub(crate) use graph::ListedGraph;
pub(crate) use look_up::{PairOracle, SavedPairs};
