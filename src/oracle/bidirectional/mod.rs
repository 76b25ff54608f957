//! Solving one instance by bidirectional search.
//!
//! One half-search runs from the instance and one from the goals, each on the sparse engine. The half
//! that is cheaper to extend gets the next level. If the two have all states within *f* and *g*, then
//! every path of length up to *f* + *g* + 1 has a move from a state of one to a state of the other. So:
//!
//! - Without costs, the first state that they share lies on a shortest path.
//! - With costs, a cheaper path may cross between them by a move, and one pass over those moves finds it.
//! - When neither half can grow, that same pass proves one more move, since it stores nothing.
//!
//! Where the goal is a condition there is no second half, and the first runs until it meets a goal.

mod answer;
mod goal_search;
mod goal_searches;
mod half_search;
mod search;
mod shortest_paths;

pub(super) use answer::{Finding, InstanceOracle};
pub(super) use goal_search::GoalSearch;
pub(super) use goal_searches::GoalSearches;
pub(super) use search::{BidirectionalSearch, Ending};
