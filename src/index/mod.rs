//! Numbering states: ranks, blocks and keys.

mod block_layout;
mod blocks;
mod keys;
mod packed;
mod ranker;

pub(crate) use block_layout::{BlockGroup, BlockLayout, MAX_BITS, VECTOR_WORD};
pub(crate) use blocks::BlockIndex;
pub(crate) use keys::{Key, Keys};
pub(crate) use packed::{ByteMap, PackedMoves, Packing, Word};
pub(crate) use ranker::MultisetRanker;

pub(crate) use crate::group::Partition;
pub(crate) use crate::reduce::count::{Count, HOPELESS_BITS, Survey, multinomial};
pub(crate) use crate::reduce::reduction::Reduction;
pub(crate) use crate::reduce::state_set::StateSet;
pub(crate) use crate::reduce::symmetry::{
    Keep, Symmetries, Symmetry, SymmetryGroup, cell_symmetries,
};
