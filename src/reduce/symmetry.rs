//! Symmetries in a form that is quick to apply to states.
//!
//! A *fact* is a cell with a value in it. A symmetry is a permutation of facts that takes all facts
//! of a cell to the facts of a single cell. Symmetries include rotations, reflections and
//! *relabellings*, which permute the pieces' names.

use std::cmp::Ordering;

use super::reduction::{ReducedState, Reduction};
use crate::definition::{Cell, CellValues, Value};
use crate::group::{Group, Perm, conjugate, identity, is_permutation, members_of};

/// Every fact of reduced rules, numbered by cell and then by value.
pub(super) struct Facts(Vec<(Cell, Value)>);

impl Facts {
    /// Symmetries are not sought if the rules have more pairs of a cell and a value than this.
    const MAX: usize = 8192;

    /// Lists the facts. Returns `None` if there are more than [`Self::MAX`].
    pub(super) fn of(reduction: &Reduction) -> Option<Self> {
        let mut facts = Vec::new();
        for cell in 0..reduction.rules.cells() {
            let values = reduction.orbit_of(cell).values.clone();
            facts.extend(values.map(|value| (cell as Cell, value)));
            if facts.len() > Self::MAX {
                return None;
            }
        }
        Some(Self(facts))
    }

    pub(super) fn all(&self) -> &[(Cell, Value)] {
        &self.0
    }

    /// The facts of each cell in turn.
    pub(super) fn by_cell(&self) -> impl Iterator<Item = &[(Cell, Value)]> {
        self.0.chunk_by(|a, b| a.0 == b.0)
    }

    pub(super) fn number(&self, cell: Cell, value: Value) -> u32 {
        self.0.binary_search(&(cell, value)).expect("a cell holds the values of its orbit") as u32
    }
}

/// Where one cell of an image comes from.
struct CellSource {
    cell: usize,
    /// The first value of the source cell. `images` has the image of each value from there on.
    first: Value,
    images: Vec<Value>,
}

impl CellSource {
    /// Whether applying `before` and then this map equals applying this map and then `after`.
    fn intertwines(&self, before: &[Value], after: &[Value]) -> bool {
        let relabelled = &before[usize::from(self.first)..];
        self.images.iter().zip(relabelled).all(|(&image, &value)| {
            self.images[usize::from(value - self.first)] == after[usize::from(image)]
        })
    }
}

pub(crate) struct Symmetry {
    /// The source of each cell of the image.
    sources: Vec<CellSource>,
}

impl Symmetry {
    /// Builds a symmetry from each permutation of the reduction's facts.
    pub(crate) fn all_of(perms: &[Perm], reduction: &Reduction) -> Vec<Self> {
        if perms.is_empty() {
            return Vec::new();
        }
        let facts = Facts::of(reduction).expect("symmetries were found among these facts");
        perms.iter().map(|perm| Self::new(perm, &facts)).collect()
    }

    fn new(perm: &Perm, facts: &Facts) -> Self {
        let mut by_target = Vec::new();
        let mut images = perm.iter().map(|&fact| facts.0[usize::from(fact)]);
        for own in facts.by_cell() {
            let (cell, first) = own[0];
            let (targets, images): (Vec<Cell>, Vec<Value>) =
                images.by_ref().take(own.len()).unzip();
            assert!(targets.iter().all(|&to| to == targets[0]), "a symmetry takes cells to cells");
            by_target.push((targets[0], CellSource { cell: cell.into(), first, images }));
        }
        by_target.sort_by_key(|&(target, _)| target);
        Self { sources: by_target.into_iter().map(|(_, source)| source).collect() }
    }

    #[inline]
    fn cells<'a>(&'a self, state: &'a [Value]) -> impl Iterator<Item = Value> + 'a {
        let sources = self.sources.iter();
        sources.map(|source| source.images[usize::from(state[source.cell] - source.first)])
    }

    /// The value in one `cell` of a state's image, given the value in each cell of the state.
    #[inline(always)]
    pub(crate) fn image_in(&self, cell: usize, value_in: impl Fn(usize) -> Value) -> Value {
        let source = &self.sources[cell];
        source.images[usize::from(value_in(source.cell) - source.first)]
    }

    pub(crate) fn image(&self, state: &ReducedState) -> ReducedState {
        ReducedState::of(self.cells(&state.0))
    }

    /// Returns a permutation of values that conjugates the `relabellings` as this symmetry does:
    /// the image of a relabelled state is the state's image, relabelled by the conjugate. Returns
    /// `None` if the symmetry does not map the group of relabellings to itself in this way.
    pub(crate) fn renaming(&self, relabellings: &Group) -> Option<Perm> {
        // The cells of an orbit differ only by twists, which commute with every relabelling.
        let mut renaming = identity(relabellings.degree());
        for CellSource { first, images, .. } in &self.sources {
            renaming[usize::from(*first)..][..images.len()].copy_from_slice(images);
        }
        if !is_permutation(&renaming, relabellings.degree()) {
            return None;
        }
        let is_conjugated = |relabelling: &Perm| {
            let conjugate = conjugate(relabelling, &renaming);
            self.sources.iter().all(|source| source.intertwines(relabelling, &conjugate))
        };
        let conjugates_all = relabellings.generators().iter().all(is_conjugated);
        (conjugates_all && relabellings.is_normalised_by(&renaming)).then_some(renaming)
    }

    /// Where a cell's value goes, and what it becomes.
    pub(crate) fn fact(&self, cell: Cell, value: Value) -> (Cell, Value) {
        let to = self.sources.iter().position(|source| source.cell == usize::from(cell));
        let to = to.expect("a symmetry permutes the cells");
        let CellSource { first, images, .. } = &self.sources[to];
        (to as Cell, images[usize::from(value - first)])
    }
}

/// A group of symmetries, stored as a list of its members.
#[derive(Default)]
pub(crate) struct SymmetryGroup {
    /// All members but the identity.
    pub(crate) others: Vec<Symmetry>,
}

impl SymmetryGroup {
    /// Generates a group from permutations of facts. The generators may come from a file, so this
    /// returns `None` if one is not such a permutation, or if the group exceeds `limit` members.
    pub(crate) fn generated_by(
        generators: &[Perm],
        reduction: &Reduction,
        limit: usize,
    ) -> Option<Self> {
        if generators.is_empty() {
            return Some(Self::default());
        }
        let degree = Facts::of(reduction)?.0.len();
        if !generators.iter().all(|generator| is_permutation(generator, degree)) {
            return None;
        }
        let members = members_of(generators, degree, limit)?;
        Some(Self { others: Symmetry::all_of(&members[1..], reduction) })
    }

    pub(crate) fn order(&self) -> usize {
        self.others.len() + 1
    }

    /// Returns the least state in the orbit of `state`, and the size of that orbit.
    pub(crate) fn canonical(&self, state: &ReducedState) -> (ReducedState, u64) {
        let mut least = ReducedState(CellValues::from_slice(&state.0));
        // The number of members that give the least image is the order of the state's stabiliser.
        let mut ties = 1;
        for symmetry in &self.others {
            match symmetry.cells(&state.0).cmp(least.0.iter().copied()) {
                Ordering::Less => {
                    least = symmetry.image(state);
                    ties = 1;
                }
                Ordering::Equal => ties += 1,
                Ordering::Greater => {}
            }
        }
        debug_assert!(
            self.order().is_multiple_of(ties),
            "a stabiliser's order divides the group's"
        );
        (least, (self.order() / ties) as u64)
    }
}
