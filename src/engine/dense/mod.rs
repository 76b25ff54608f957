//! The dense engine: a state at a time, by rank.
//!
//! A level is gathered in the *visited set*, a bit array of all states found, before the planes
//! take it. Early levels push from the frontier; late ones ask each unvisited state whether it
//! leads to the frontier. A level that is small enough is also listed, and the next is pushed from
//! that list. If the set does not fit in memory, the frontier is pushed once for each part of it.
//!
//! Time: a rank for each state and move. Memory: the planes, and one more bit for each rank.

mod frontier_list;
mod graph;
mod packed_graph;
mod plain;
mod visited;
mod with_costs;

pub(crate) use graph::{RankedGraph, RankedPuzzle};
pub(crate) use packed_graph::PackedGraph;
pub(crate) use plain::{DenseEngine, VisitedSize};
pub(crate) use with_costs::DenseWithCosts;
