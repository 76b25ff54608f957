//! A state that can be sorted in the order of its graph.

use std::cmp::Ordering;

use super::interface::Graph;
use crate::definition::State;

/// A state that compares as [`Graph::compare`] says, for heaps and for keys of several parts.
#[derive(Clone)]
pub(crate) struct Ordered<'a> {
    pub(crate) state: State,
    graph: &'a dyn Graph,
}

impl<'a> Ordered<'a> {
    #[inline]
    pub(crate) fn new(state: State, graph: &'a dyn Graph) -> Self {
        Self { state, graph }
    }
}

impl Ord for Ordered<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.graph.compare(&self.state, &other.state)
    }
}

impl PartialOrd for Ordered<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Ordered<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.state == other.state
    }
}

impl Eq for Ordered<'_> {}
