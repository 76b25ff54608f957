//! Derives a puzzle's pieces, symmetries and state-count bounds from its rules, without a search.
//!
//! A [`Reduction`] is computed first. The rest of this module, `index/` and the engines work on its
//! reduced rules.

mod invariants;
mod move_group;
mod reduction;
mod relabelling;
mod state_bounds;
mod state_set;
mod stickers;
mod symmetry;
mod symmetry_search;

pub(crate) use invariants::{Invariants, Tally};
pub(crate) use reduction::{ReducedRules, ReducedState, Reduction, StateBound};
pub(crate) use state_bounds::{HOPELESS_BITS, Relabelled, StateBounds};
pub(crate) use state_set::StateSet;
pub(crate) use symmetry::{Symmetry, SymmetryGroup};
pub(crate) use symmetry_search::{
    Keep, cell_symmetries, solution_symmetry_generators, symmetry_generators,
};
