//! Solving one instance by bidirectional search.
//!
//! One half-search runs from the instance and one from the goals, each on the sparse engine. The
//! half-search that is cheaper to extend gets the next level. A half-search's *radius* is the
//! distance up to which it holds every state. If the radii are *f* and *g*, then every solution of
//! length up to *f* + *g* + 1 has a *crossing*: a move from one half-search into the other. So:
//!
//! - Without costs, the first state that the half-searches share lies on a shortest path.
//! - With costs, a cheaper path may use a crossing, and one scan of the crossings finds it.
//! - When neither half-search can grow, the scan proves one more move, since it stores no level.
//!
//! If the goal is a condition, only the instance's half-search runs, until it reaches a goal.

mod goal_search;
mod goal_searches;
mod half_search;
mod search;
mod shortest_paths;

pub(super) use goal_search::GoalSearch;
pub(super) use goal_searches::GoalSearches;
pub(super) use search::{BidirectionalSearch, Ending};
pub(super) use shortest_paths::ShortestPaths;
