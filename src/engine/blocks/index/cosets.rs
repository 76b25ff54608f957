//! Splits a state into its coset's representative and a group element. The cosets are the orbits of
//! the subgroup on the states.

use smallvec::SmallVec;

use crate::definition::{CellValues, Value, Values};
use crate::group::{Group, Perm};
use crate::reduce::ReducedState;

/// Where a value is in a state: its piece's cell in the high half, and in the low half the twist
/// that turns what the cell holds into that value.
type Place = u32;
/// The place of a value whose piece the state lacks.
const NOWHERE: Place = Place::MAX;

/// One stabiliser of the group's chain, as it acts on the places of the values.
struct Choice {
    orbit: Vec<u16>,
    /// The values that the stabiliser moves.
    support: Vec<u16>,
    /// For each element of the transversal in turn, the image of each value of the `support`.
    images: Vec<u16>,
}

pub(super) struct Cosets {
    pub(super) group: Group,
    pub(super) values: Values,
    /// For each value, whether some group element changes it.
    is_moved: Vec<bool>,
    /// The upright value of each piece that the group moves.
    moved_pieces: Vec<Value>,
    choices: Vec<Choice>,
}

impl Cosets {
    /// Creates the orbits of the group that these permutations of the `values` generate.
    pub(super) fn new(generators: &[Perm], values: &Values) -> Self {
        let degree = values.count();
        let group = Group::generated_by(degree, generators.iter().cloned());
        let mut is_moved = vec![false; degree];
        let mut choices = Vec::new();
        for stabiliser in group.chain().iter().rev() {
            for member in &stabiliser.transversal {
                for (value, &image) in member.iter().enumerate() {
                    is_moved[value] |= usize::from(image) != value;
                }
            }
            let support: Vec<u16> =
                (0..degree as u16).filter(|&own| is_moved[own as usize]).collect();
            let members = stabiliser.transversal.iter();
            let images = members.flat_map(|member| support.iter().map(|&own| member[own as usize]));
            choices.push(Choice {
                orbit: stabiliser.orbit.clone(),
                images: images.collect(),
                support,
            });
        }
        choices.reverse();
        let moved_pieces = (0..degree as Value)
            .filter(|&value| is_moved[usize::from(value)] && values.upright(value) == value)
            .collect();
        Self { group, values: values.clone(), is_moved, moved_pieces, choices }
    }

    pub(super) fn moves(&self, value: Value) -> bool {
        self.is_moved[usize::from(value)]
    }

    pub(super) fn representative(&self, state: &ReducedState) -> ReducedState {
        self.split(state).0
    }

    /// Returns the representative of the coset of `state`, and the number of the group element that
    /// takes the representative to `state`.
    ///
    /// The representative is the state of the coset that has the chain's first base piece in the
    /// earliest possible cell, with ties broken by the second base piece, and so on. Each
    /// stabiliser of the chain chooses freely where its own base goes and leaves earlier bases
    /// alone. So a greedy choice from each transversal finds the same state from anywhere in the
    /// coset, and the choices are the digits of the group element's number.
    ///
    /// A state that lacks one of the group's pieces is in no coset, and is returned as it is.
    pub(super) fn split(&self, state: &ReducedState) -> (ReducedState, usize) {
        let degree = self.values.count();
        let mut buffer: SmallVec<[Place; 128]> = SmallVec::from_elem(NOWHERE, 2 * degree);
        let (places, chosen) = buffer.split_at_mut(degree);
        self.find_places(state, places);
        let mut cells = CellValues::from_slice(&state.0);
        if self.moved_pieces.iter().any(|&piece| places[usize::from(piece)] == NOWHERE) {
            return (ReducedState(cells), 0);
        }
        let mut number = 0;
        for Choice { orbit, support, images } in &self.choices {
            let keys = orbit.iter().zip(0..).map(|(&value, digit): (_, u64)| {
                u64::from(places[usize::from(value)]) << u16::BITS | digit
            });
            let digit = usize::from(keys.fold(u64::MAX, u64::min) as u16);
            number = number * orbit.len() + digit;
            // A transversal begins with the identity.
            if digit == 0 {
                continue;
            }
            let images = &images[digit * support.len()..][..support.len()];
            for (place, &image) in chosen.iter_mut().zip(images) {
                *place = places[usize::from(image)];
            }
            for (&place, &value) in chosen.iter().zip(support) {
                places[usize::from(value)] = place;
            }
        }
        if number == 0 {
            return (ReducedState(cells), 0);
        }
        let written = &mut cells[..];
        for &piece in &self.moved_pieces {
            let place = places[usize::from(piece)];
            written[(place >> u16::BITS) as usize] = match place as u16 {
                0 => piece,
                twist => self.values.kind(piece).end - twist,
            };
        }
        (ReducedState(cells), number)
    }

    #[inline]
    fn find_places(&self, state: &ReducedState, places: &mut [Place]) {
        for (cell, &value) in (0..).zip(&state.0[..]) {
            let kind = self.values.kind(value);
            let twisted = (value..kind.end).chain(kind.start..value);
            for (other, twist) in twisted.zip(0..) {
                places[usize::from(other)] = cell << u16::BITS | twist;
            }
        }
    }
}
