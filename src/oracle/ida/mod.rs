//! Solving one instance by IDA*, which needs no memory for the states that it visits.
//!
//! IDA* makes a depth-first search for a solution whose cost is within a *bound*. It prunes each node
//! whose cost so far, plus a lower bound on the rest, exceeds that bound. If there is no solution,
//! the next *iteration* has a greater bound. See Korf, "Depth-first iterative-deepening" (1985).
//!
//! | file | job |
//! | --- | --- |
//! | [`pruning`] | skipping sequences of moves that other sequences replace |
//! | [`walk`] | the depth-first search of one thread |
//! | [`iteration`] | sharing one iteration among the threads |
//! | [`search`] | the iterations of one instance, and when larger databases are built |
//! | [`solutions`] | the solutions of an instance whose distance is known |

mod iteration;
mod pruning;
mod search;
mod solutions;
mod walk;

#[cfg(test)]
mod tests;

pub(super) use search::{IdaSearch, IdaSolver, Progress};
pub(super) use solutions::IdaSolutions;
