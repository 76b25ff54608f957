//! Numbering states: ranks, blocks and keys.
//!
//! Tables and checkpoints hold these numbers, so their order is part of the formats. A file names
//! the [`INDEX_VERSION`], its [`Layout`] and a few [`Probe`]s, which together show any drift.

mod blocks;
mod cell_sets;
mod dense_moves;
mod fields;
mod keys;
mod layout;
mod packed;
mod rank_moves;
mod ranker;
mod space;

#[cfg(test)]
mod tests;

pub(crate) use blocks::{BlockGroup, BlockIndex, BlockLayout, MAX_BLOCK_BITS, VECTOR_LANE};
pub(crate) use cell_sets::{CellOrder, binomial, set_rank, sets};
pub(crate) use keys::{Key, Keys};
pub(crate) use layout::{INDEX_VERSION, Layout, Probe};
pub(crate) use packed::{ByteMap, BytePacking, PackedMoves, PackedState};
pub(crate) use rank_moves::{ChildActions, RankDistances, RankMoves};
pub(crate) use ranker::MultisetRanker;
pub(crate) use space::{
    OwnRanking, Reduced, Space, StateIndex, StateKeys, StateRanking, bytes_of_state,
};
