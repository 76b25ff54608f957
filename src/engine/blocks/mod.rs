//! The block engine, which moves a whole coset of states at a time.
//!
//! The [`index`] splits the states into the cosets of a subgroup, and stores each coset as one
//! *block* of bits. A move takes a coset to a coset, and permutes its bits in a fixed way. So
//! [`expand`] makes a level by having a vector [`kernel`] shuffle blocks. `docs/how-it-works.md`
//! has a worked example.
//!
//! Time: a few cycles for each 128 states and move, in the cache lines that hold frontier states.
//! Memory: the bit planes, and a few bytes for each coset. Where there is room, the [`edges`] between
//! cosets are stored too, at 8 bytes for each coset and move.

mod backend;
mod choice;
mod edges;
mod expand;
mod index;
mod kernel;
mod launch;
mod memory;
mod rows;

pub(super) use backend::Blocks;
#[cfg(test)]
pub(crate) use index::{CosetIndex, IndexSettings};
