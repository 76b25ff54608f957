//! Permutation groups. Nothing in this module depends on puzzles.

mod automorphism;
mod chain;
mod normalised;
mod partition;
mod permutation;
mod stabiliser;
mod subgroups;

pub(crate) use automorphism::{Tuple, automorphisms};
pub(crate) use chain::Group;
pub(crate) use normalised::NormalisedSearch;
pub(crate) use partition::Partition;
pub(crate) use permutation::{Perm, compose, conjugate, identity, invert, is_odd, is_permutation};
pub(crate) use stabiliser::SetOrbit;
pub(crate) use subgroups::{
    generators_within, members_of, series_members, series_through, solvable_subgroup,
};
