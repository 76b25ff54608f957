//! What a walk over the cosets needs. The walk finds the cosets that can reach a goal.

use super::cosets::Cosets;
use super::symmetries::CosetSymmetries;
use crate::reduce::ReducedRules;

#[derive(Clone, Copy)]
pub(super) struct Walk<'a> {
    pub(super) rules: &'a ReducedRules,
    pub(super) cosets: &'a Cosets,
    pub(super) symmetries: &'a CosetSymmetries,
    /// The number of processes that the cosets are ordered for.
    pub(super) processes: usize,
}

/// Tells whether a walk may go on, once it has found this many cosets to store.
pub(crate) type MayHold<'a> = &'a dyn Fn(usize) -> bool;
