//! Splits a state into its coset's representative and a group element. The cosets are the orbits of
//! the subgroup on the states.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::definition::{Value, Values};
use crate::group::{Group, Perm};
use crate::reduce::ReducedState;

/// An entry for each value. Most puzzles need no allocation.
type PerValue<T> = SmallVec<[T; 64]>;

pub(super) struct Cosets {
    pub(super) group: Group,
    /// For each value, whether some group element changes it.
    is_moved: Vec<bool>,
}

impl Cosets {
    /// Creates the orbits of the group with these generators, on `degree` values.
    pub(super) fn new(generators: &[Perm], degree: usize) -> Self {
        let is_moved = (0..degree)
            .map(|value| generators.iter().any(|perm| usize::from(perm[value]) != value))
            .collect();
        Self { group: Group::generated_by(degree, generators.iter().cloned()), is_moved }
    }

    pub(super) fn moves(&self, value: Value) -> bool {
        self.is_moved[usize::from(value)]
    }

    /// Returns the representative of the coset of `state`, and the number of the group element that
    /// takes the representative to `state`.
    ///
    /// The representative is the state of the coset that has the chain's first base piece in the
    /// earliest possible cell, with ties broken by the second base piece, and so on. Each
    /// stabiliser of the chain chooses freely where its own base goes and leaves earlier bases
    /// alone. So a greedy choice from each transversal finds the same state from anywhere in the
    /// coset, and the choices are the digits of the group element's number.
    pub(super) fn split(&self, state: &ReducedState, values: &Values) -> (ReducedState, usize) {
        let places = self.places(state, values);
        let places = &places[..];
        let mut member: PerValue<u16> = (0..values.count() as u16).collect();
        let mut spare = member.clone();
        let mut member = &mut member[..];
        let mut spare = &mut spare[..];
        let mut number = 0;
        for stabiliser in self.group.chain() {
            let place = |&value: &u16| places[usize::from(member[usize::from(value)])];
            let digit = stabiliser.orbit.iter().map(place).position_min();
            let digit = digit.expect("an orbit holds its base");
            number = number * stabiliser.orbit.len() + digit;
            for (product, &value) in spare.iter_mut().zip(&stabiliser.transversal[digit]) {
                *product = member[usize::from(value)];
            }
            std::mem::swap(&mut member, &mut spare);
        }
        let inverse = spare;
        for (value, &image) in member.iter().enumerate() {
            inverse[usize::from(image)] = value as u16;
        }
        (ReducedState::of(state.0.iter().map(|&value| inverse[usize::from(value)])), number)
    }

    /// Returns a sort key for each moved value: its piece's cell, then the twist
    /// that gives the value.
    #[inline]
    fn places(&self, state: &ReducedState, values: &Values) -> PerValue<u32> {
        let mut places: PerValue<u32> = SmallVec::from_elem(0, values.count());
        let slots = &mut places[..];
        for (cell, &value) in (0_u32..).zip(&state.0) {
            if self.moves(value) {
                for twist in 0..values.kind(value).len() as u16 {
                    slots[usize::from(values.twisted(value, twist))] =
                        cell << 16 | u32::from(twist);
                }
            }
        }
        places
    }
}
