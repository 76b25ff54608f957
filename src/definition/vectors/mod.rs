//! Puzzles whose state is a vector of values, and whose moves rewrite it.
//!
//! A [`Rewrite`] can compare, copy, overwrite and add up cells, so it covers the rules of a PSVN
//! file and the product with a matrix. [`VectorMoves`] plays rewrites on packed keys.

mod declare;
mod key_rule;
mod matcher;
mod matrices;
mod moves;
mod rewrite;

#[cfg(test)]
mod tests;

pub(super) use declare::all_vectors;
pub(super) use matrices::Matrix;
pub(crate) use moves::VectorMoves;
pub(super) use rewrite::{Rewrite, Test, VectorRule, Write};
