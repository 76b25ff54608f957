//! The block index: states grouped into the orbits of a group of relabellings.
//!
//! A relabelling commutes with every action. So if an action takes the representative `s` of one
//! block to `m·t`, where `t` represents another, it takes every `h·s` to `hm·t`: the whole block
//! goes to one block, and its members are all multiplied by the *multiplier* `m`.
//! `docs/architecture.md` works this by hand for four pancakes.
//!
//! With symmetries, only one block of each [class](coset_orbits) is stored.

mod choice;
mod coset_orbits;
mod edges;
mod group;
mod layout;
mod moves;
mod numbering;
mod orbits;
mod order;
mod symmetric_choice;

pub(crate) use group::{Conjugation, Subgroup};
pub(crate) use layout::{MAX_SYMMETRIES, VECTOR_LANE};
pub(crate) use numbering::{CosetIndex, Inflow};
pub(crate) use symmetric_choice::SymmetricChoice;
