//! The hardest instances of a search that has kept no table of distances.
//!
//! Such a search leaves lists of its last levels, which give the hardest instances and the first moves
//! of their solutions. The rest of each solution comes from the methods for single instances, if they
//! are quick. Otherwise a [`ball`] around the instances finds the next moves, with the help of one
//! earlier level, for which the search is repeated. Each further ball needs a shorter search.

mod ball;
mod listing;
mod paths;
mod solving;

pub(super) use listing::WithoutTable;
