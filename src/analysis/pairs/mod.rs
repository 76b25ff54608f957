//! Counting the instances that are a start and a target, by searches from many states at once.

mod listing;
mod multi_source;

pub(super) use listing::AllPairs;
pub(super) use multi_source::{MultiSource, SOURCES_AT_ONCE};
