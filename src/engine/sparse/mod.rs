//! The sparse engine, which keeps keys in hash tables and so takes any graph.
//!
//! Looking each predecessor up in one large table would miss the cache every time. So the threads
//! first [`partition`] a batch of predecessors into shards by their hashes. Then each shard is
//! deduplicated against its own small table. States that can be packed are [`keyed`], and can go to
//! disk. The others are [`interned`] in a concurrent map.

mod backend;
mod choice;
mod hashed_graph;
mod held;
mod interned;
mod key_graph;
mod keyed;
mod look_up;
mod memory;
mod overlap;
mod partition;
mod recalled;
mod reduced_keys;
mod rounds;
mod saving;

pub(crate) use backend::{Sparse, key_graph_of};
pub(crate) use hashed_graph::HashedGraph;
pub(crate) use key_graph::KeyGraph;
pub(crate) use keyed::{KeyedEngine, KeyedSettings, Lookback};
pub(crate) use memory::SparseMemory;
pub(crate) use overlap::Overlap;
