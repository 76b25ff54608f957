//! The coset index, which groups the states into the cosets of a subgroup of the relabellings.
//!
//! A *relabelling* is a renaming of pieces that commutes with every *action*, which is one
//! permutation that a move can make. So if an action takes the representative `s` of one coset to
//! `m·t`, where `t` represents another, it takes every `h·s` to `hm·t`. The whole coset goes to one
//! coset, and each group element `h` is multiplied by the *edge label* `m`. `docs/how-it-works.md`
//! works through an example with four pancakes.
//!
//! With [`symmetries`], only one coset of each orbit is stored. The stored cosets get their numbers
//! from a [`list`] or, if they are many, from a [ranking](ranked).

mod choice;
mod cosets;
mod group;
mod layout;
mod list;
mod moves;
mod numbering;
mod order;
mod ranked;
mod ranker;
mod size;
mod symmetric_choice;
mod symmetries;
mod walk;

pub(crate) use group::{Conjugation, Subgroup};
pub(crate) use layout::{MAX_SYMMETRIES, VECTOR_LANE};
pub(crate) use numbering::{CosetIndex, IndexSettings};
pub(crate) use size::IndexSize;
pub(crate) use symmetric_choice::{FEWEST_SAMPLES, SymmetricChoice};
