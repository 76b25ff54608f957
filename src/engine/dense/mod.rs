//! The dense engine, which expands one state at a time and finds its bit by its rank.
//!
//! A level is first gathered in the *visited set*, a bit array of all states found, and then copied
//! to the planes. Early levels *push*: each frontier state marks its predecessors. Late levels
//! *pull*: each unvisited state looks for a successor in the frontier. A level that is small enough
//! is also listed, and the next level is pushed from that list. If the visited set does not fit in
//! memory, the frontier is pushed once for each part of the set.
//!
//! Time: one rank is computed for each state and move. Memory: the planes, and one more bit a rank.

mod backend;
mod frontier_list;
mod graph;
mod own_ranks;
mod packed_graph;
mod pair_ranker;
mod plain;
mod rank_moves;
mod ranker;
mod visited;
mod with_costs;

pub(super) use backend::Dense;
#[cfg(test)]
pub(super) use {pair_ranker::PairRanker, ranker::MultisetRanker};
