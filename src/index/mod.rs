//! Numbering states: what the pieces are, how many states there are, ranks, blocks and symmetry.
//!
//! Everything here but [`Pieces`] works on the reduced mechanism that `Pieces` makes.

mod automorphism;
mod blocks;
mod count;
mod diagram;
mod group;
mod keys;
mod move_group;
mod packed;
mod pieces;
mod relabel;
mod state_set;
mod stickers;
mod subgroup;
mod symmetry;

pub(crate) use blocks::BlockIndex;
pub(crate) use count::{Count, HOPELESS_BITS, Survey, multinomial};
pub(crate) use diagram::Diagram;
pub(crate) use group::Partition;
pub(crate) use keys::{Key, Keys};
pub(crate) use packed::{ByteMap, PackedMoves, Packing, Word};
pub(crate) use pieces::Pieces;
pub(crate) use state_set::StateSet;
pub(crate) use subgroup::{BlockGroup, MAX_BITS, Recipe, VECTOR_WORD};
pub(crate) use symmetry::{Keep, Symmetries, Symmetry, SymmetryGroup, cell_symmetries};
