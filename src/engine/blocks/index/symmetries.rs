//! Symmetries between cosets. One coset of each orbit is stored, and stands for the others.
//!
//! A symmetry `s` that normalises the subgroup takes the state `h·r` to `φ(h)·s(r)`, where `φ` is
//! conjugation by `s`. So `s` takes a whole coset to a whole coset, and keeps every distance. A
//! coset that some symmetries fix is still stored whole, and its orbit is smaller.

use itertools::Itertools;

use super::cosets::Cosets;
use super::group::{Conjugation, Subgroup};
use crate::group::{Perm, compose, invert};
use crate::reduce::{ReducedState, Reduction, Symmetry};

struct CosetSymmetry {
    map: Symmetry,
    /// The number of the inverse symmetry.
    inverse: usize,
    conjugation: Conjugation,
}

/// How an index knows a coset.
#[derive(Clone, Copy)]
pub(super) enum Found {
    /// The coset is stored, as this block.
    Stored(usize),
    /// This symmetry takes a stored coset to it.
    Image(u8),
}

/// All symmetries in use, with the identity first. Without symmetry, the list is empty.
#[derive(Default)]
pub(super) struct CosetSymmetries {
    members: Vec<Perm>,
    list: Vec<CosetSymmetry>,
}

impl CosetSymmetries {
    /// Returns `None` unless the `members` are a group that normalises the subgroup.
    pub(super) fn new(members: Vec<Perm>, group: &Subgroup, reduction: &Reduction) -> Option<Self> {
        let mut list = Vec::new();
        for (map, member) in Symmetry::all_of(&members, reduction).into_iter().zip(&members) {
            let undo = invert(member);
            list.push(CosetSymmetry {
                conjugation: group.conjugation(&map.renaming(&group.cosets.group)?),
                inverse: members.iter().position(|other| *other == undo)?,
                map,
            });
        }
        Some(Self { members, list })
    }

    pub(super) fn are_used(&self) -> bool {
        !self.list.is_empty()
    }

    /// The order of the group of symmetries.
    pub(super) fn order(&self) -> usize {
        self.list.len().max(1)
    }

    pub(super) fn map(&self, symmetry: usize) -> &Symmetry {
        &self.list[symmetry].map
    }

    /// Returns the state that `symmetry` takes to `state`.
    pub(super) fn original(&self, state: &ReducedState, symmetry: usize) -> ReducedState {
        self.map(self.list[symmetry].inverse).image(state)
    }

    pub(super) fn all_images<'a>(
        &'a self,
        state: &'a ReducedState,
    ) -> impl Iterator<Item = ReducedState> + 'a {
        self.list.iter().map(move |symmetry| symmetry.map.image(state))
    }

    /// The representative of each coset in the orbit of a state's coset, with the first symmetry that
    /// leads there. The state's own coset comes first.
    pub(super) fn orbit(&self, state: &ReducedState, cosets: &Cosets) -> Vec<(u8, ReducedState)> {
        let images = (0..).zip(self.all_images(state).map(|image| cosets.representative(&image)));
        images.unique_by(|(_, image)| image.clone()).collect()
    }

    pub(super) fn conjugation(&self, symmetry: usize) -> &Conjugation {
        &self.list[symmetry].conjugation
    }

    /// For each symmetry `a` and each symmetry `b`, the symmetry that undoes `a` and then does `b`.
    pub(super) fn quotients(&self) -> Vec<Vec<u8>> {
        let number = |product: Perm| {
            self.members.iter().position(|own| *own == product).expect("symmetries form a group")
        };
        let after = |undone: &CosetSymmetry| {
            let undo = &self.members[undone.inverse];
            self.members.iter().map(|done| number(compose(done, undo)) as u8).collect()
        };
        self.list.iter().map(after).collect()
    }
}
