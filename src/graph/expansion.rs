//! What a search asks of a graph when it expands a batch of keys.

use crate::definition::Cost;

/// Which neighbours of some states a search wants.
#[derive(Clone, Copy)]
pub(crate) struct Expansion {
    /// Whether the search wants successors rather than predecessors.
    pub(crate) is_forward: bool,
    /// Only moves of this cost are played.
    pub(crate) cost: Cost,
    /// Whether each neighbour is replaced by the least state of its orbit under the symmetries.
    pub(crate) by_orbits: bool,
}
