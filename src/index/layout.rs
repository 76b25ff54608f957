//! The metadata that tells how a stored file numbers its states.

use serde::{Deserialize, Serialize};

use super::cell_sets::CellOrder;
use crate::definition::Cell;
use crate::group::Perm;

/// The version of the order in which a [`Layout`] numbers states. Files of format 1 have version 1.
///
/// To change that order, raise the version, and keep the old order for files that name the old one.
pub(crate) const INDEX_VERSION: u32 = 1;

/// The choices that an engine made, and that the meaning of its stored data depends on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "index", rename_all = "lowercase")]
pub(crate) enum Layout {
    /// Bit planes by the dense engine's ranks, or by those of a Rust puzzle's own ranking.
    Dense,
    /// Bit planes by the block engine's ranks.
    Blocks {
        #[serde(rename = "recipe")]
        layout: CosetLayout,
    },
    /// Bit planes by the dial engine's ranks.
    Dials { digits: DialLayout },
    /// The key of every state, sorted. Only table files have this layout.
    List,
    /// The key of the least state of each orbit, under the group that these symmetries generate.
    Sparse { symmetries: Vec<Perm> },
    /// A graph's own keys: those of all states, or of the least state of each orbit.
    Packed {
        #[serde(rename = "classes")]
        by_orbits: bool,
    },
    /// The census's sums over chunks of cell sets: over all chunks, or over one of each orbit.
    Census {
        order: CellOrder,
        #[serde(rename = "classes")]
        by_orbits: bool,
    },
}

impl Layout {
    /// The name of the engine or method that stores its data in this layout.
    pub(crate) fn method(&self) -> &'static str {
        match self {
            Self::Dense => "dense",
            Self::Blocks { .. } => "blocks",
            Self::Dials { .. } => "dials",
            Self::List | Self::Sparse { .. } | Self::Packed { .. } => "sparse",
            Self::Census { .. } => "census",
        }
    }
}

/// The block engine's two groups, each given by generators that permute the reduced values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CosetLayout {
    /// Generators of the subgroup whose cosets are each stored as one block of bits.
    pub(crate) block: Vec<Perm>,
    /// Generators of the smaller subgroup that fills one *lane*: the bits that one vector shuffle
    /// moves together. Each generator normalises the group of the generators before it, and has
    /// prime order modulo that group.
    #[serde(rename = "word")]
    pub(crate) lane: Vec<Perm>,
    /// Generators of the symmetries between cosets, as permutations of (cell, value) pairs. They
    /// normalise both subgroups, and the group of the first three lane generators, which fills a
    /// byte.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) symmetries: Vec<Perm>,
}

/// Which cell each digit of the dial engine's ranks stands for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DialLayout {
    /// The reduced cells, from the lowest digit up.
    pub(crate) cells: Vec<Cell>,
    /// How many of the digits choose a bit within a block. The others choose the block.
    pub(crate) low: usize,
}

/// A state with the number that the index gave it when a file was written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct IndexCheck {
    /// The state's rank, or the words of the engine's key for it.
    pub(crate) rank: Vec<u64>,
    /// The graph's own key for the state.
    pub(crate) state: Vec<u64>,
}
