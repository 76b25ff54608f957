//! The metadata that tells how a stored file numbers its states.

use serde::{Deserialize, Serialize};

use super::cell_sets::CellOrder;
use crate::definition::Cell;
use crate::group::Perm;

/// The newest [version](Layout::version) of a layout.
///
/// To change the order in which a layout numbers states, raise the version, and keep the old order
/// for files that name the old one.
pub(crate) const INDEX_VERSION: u32 = 2;

/// What the bit planes of a search keep of each state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Encoding {
    /// Three planes hold the distance mod 3, and more planes the whole distance if that is needed.
    #[default]
    Distances,
    /// One plane holds the states at even distances, and another the states at odd distances.
    TwoBits,
    /// The same two planes, for a bipartite graph. Each plane has only the ranks of its own parity.
    OneBit,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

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
        #[serde(default, skip_serializing_if = "is_default")]
        encoding: Encoding,
    },
    /// Bit planes by the dial engine's ranks.
    Dials {
        digits: DialLayout,
        #[serde(default, skip_serializing_if = "is_default")]
        encoding: Encoding,
    },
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
    /// The counts of a game's boards so far, whose jobs are divided into this many groups.
    Sets { groups: usize },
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
            Self::Sets { .. } => "sets",
        }
    }

    pub(crate) fn encoding(&self) -> Encoding {
        match self {
            Self::Blocks { encoding, .. } | Self::Dials { encoding, .. } => *encoding,
            _ => Encoding::Distances,
        }
    }

    /// The version that a file with this layout names. Version 2 has added ranked cosets, and the
    /// encodings without distances. A program that knows only version 1 refuses such a file.
    pub(crate) fn version(&self) -> u32 {
        let is_ranked = matches!(self, Self::Blocks { layout, .. } if layout.is_ranked);
        if is_ranked || self.encoding() != Encoding::Distances { 2 } else { 1 }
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
    /// Whether a coset's number is computed from its representative, or else looked up in a list.
    #[serde(rename = "ranked", default, skip_serializing_if = "is_default")]
    pub(crate) is_ranked: bool,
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
