//! Numbering states: ranks, blocks, dials and keys.
//!
//! Tables and checkpoints hold these numbers, so their order is part of the formats. A file names
//! the [`INDEX_VERSION`], its [`Layout`] and a few [`Probe`]s, which together show any drift.

mod bit_shuffle;
mod blocks;
mod by_cost;
mod cell_sets;
mod dense_moves;
mod dials;
mod fields;
mod fitting;
mod identity;
mod images;
mod key_graph;
mod keys;
mod layout;
mod listed_moves;
mod of_states;
mod own_graph;
mod packed;
mod packed_state;
mod pair_ranker;
mod rank_moves;
mod ranker;
mod reduced;
mod reduced_keys;
mod space;

#[cfg(test)]
mod tests;

pub(crate) use blocks::{
    BlockGroup, BlockIndex, BlockLayout, Conjugation, Inflow, MAX_BLOCK_BITS, MAX_SYMMETRIES,
    SymmetricChoice, VECTOR_LANE,
};
pub(crate) use by_cost::ByCost;
pub(crate) use cell_sets::{CellOrder, binomial, set_rank, sets};
pub(crate) use dials::{DialIndex, DialLayout, Line, Shift, ShiftLimits, Shifts, Transfers};
pub(crate) use images::Images;
pub(crate) use key_graph::{KeyGraph, KeyMoves};
pub(crate) use keys::{Key, Keys};
pub(crate) use layout::{INDEX_VERSION, Layout, Probe};
pub(crate) use listed_moves::ListedMoves;
pub(crate) use of_states::{OwnRanking, StateIndex, StateKeys, StateRanking};
pub(crate) use own_graph::OwnGraph;
pub(crate) use packed::{ByteMap, BytePacking, PackedBars, PackedMoves};
pub(crate) use packed_state::PackedState;
pub(crate) use pair_ranker::PairRanker;
pub(crate) use rank_moves::{ChildActions, RankDistances, RankMoves};
pub(crate) use ranker::MultisetRanker;
pub(crate) use reduced::Reduced;
pub(crate) use space::{Aim, OnlyDistance, Region, Space, bytes_of_state};
