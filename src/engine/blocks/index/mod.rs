//! The coset index, which groups the states into the cosets of a subgroup of the relabellings.
//!
//! A *relabelling* is a renaming of pieces that commutes with every *action*, which is one
//! permutation that a move can make. So if an action takes the representative `s` of one coset to
//! `m·t`, where `t` represents another, it takes every `h·s` to `hm·t`. The whole coset goes to one
//! coset, and each group element `h` is multiplied by the *edge label* `m`. `docs/how-it-works.md`
//! works through an example with four pancakes.
//!
//! With symmetries, only one coset of each [orbit](coset_orbits) is stored.

mod choice;
mod coset_orbits;
mod cosets;
mod edges;
mod group;
mod layout;
mod moves;
mod numbering;
mod order;
mod symmetric_choice;

pub(crate) use group::{Conjugation, Subgroup};
pub(crate) use layout::{MAX_SYMMETRIES, VECTOR_LANE};
pub(crate) use numbering::{CosetIndex, Inflow};
pub(crate) use symmetric_choice::SymmetricChoice;
