//! Permutation groups. Nothing here knows a puzzle.

mod automorphism;
mod chain;

pub(crate) use automorphism::{Tuple, automorphisms};
pub(crate) use chain::{Group, Partition, Perm, compose, identity, invert};
