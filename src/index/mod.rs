//! The types that all engines share to number the states of one search.
//!
//! A [`SearchSpace`] says where a search begins and which way it goes. Each engine then numbers its
//! states by an *index* of its own, and the traits here let a table use any of them.
//!
//! Tables and checkpoints hold those numbers, so their order is part of the file formats. A file
//! names the [`INDEX_VERSION`], its [`Layout`] and a few [`IndexCheck`]s, which show any change.

mod bit_shuffle;
mod by_cost;
mod cell_sets;
mod fields;
mod fingerprint;
mod fitting;
mod images;
mod keys;
mod layout;
mod listed_moves;
mod of_states;
mod packed;
mod packed_state;
mod rank_moves;
mod space;

pub(crate) use by_cost::ByCost;
pub(crate) use cell_sets::{CellOrder, binomial, set_rank, sets};
pub(crate) use fingerprint::Numbering;
pub(crate) use images::{Images, Lanes, flipped, least_of};
pub(crate) use keys::Keys;
pub(crate) use layout::{CosetLayout, DialLayout, Encoding, INDEX_VERSION, IndexCheck, Layout};
pub(crate) use listed_moves::ListedMoves;
pub(crate) use of_states::{StateIndex, StateKeys, index_of_states};
pub(crate) use packed::{ByteFacts, ByteMap, BytePacking, PackedBars, PackedMoves};
pub(crate) use packed_state::{PackedState, UNROLLED};
pub(crate) use rank_moves::{ChildActions, Links, RankDistances, RankMoves, ReducedIndex};
pub(crate) use space::{Aim, SearchSpace};
