//! Other states that are exactly as far from the goal as a given state: its symmetric images, and its
//! inverse. Looking those up too gets several bounds from one database.

use itertools::Itertools;

use super::pieces::{Location, Pieces};
use super::ranking::Place;
use crate::definition::Cell;
use crate::group::generators_within;
use crate::reduce::{Keep, Symmetry, SymmetryGroup, symmetry_generators};

/// The most symmetries that are used. A puzzle with more gets a subgroup.
const MAX_SYMMETRIES: usize = 120;

/// Where one piece of an image comes from.
#[derive(Clone)]
pub(super) struct Source {
    pub(super) piece: usize,
    /// For each location of that piece, the place of the piece of the image.
    pub(super) places: Vec<Place>,
}

/// A symmetry, as a way to read the pieces of a state's image from the state.
pub(super) struct View {
    pub(super) sources: Vec<Source>,
}

impl View {
    /// The identity, followed by the symmetries that keep the goals if they are `wanted`.
    pub(super) fn all(pieces: &Pieces, wanted: bool) -> Vec<Self> {
        let identity = pieces.list.iter().enumerate().map(|(number, piece)| Source {
            piece: number,
            places: piece.locations().map(|location| piece.place(location)).collect(),
        });
        let mut views = vec![Self { sources: identity.collect() }];
        if wanted {
            let generators = symmetry_generators(&pieces.reduction, Keep::Goals);
            let generators = generators_within(&generators, MAX_SYMMETRIES);
            let group = SymmetryGroup::generated_by(&generators, &pieces.reduction, MAX_SYMMETRIES);
            let symmetries = group.expect("the generators were chosen to fit").others;
            views.extend(symmetries.iter().filter_map(|symmetry| Self::of(symmetry, pieces)));
        }
        views
    }

    /// Returns `None` unless the symmetry takes each of the pieces to one of them, wherever it is.
    fn of(symmetry: &Symmetry, pieces: &Pieces) -> Option<Self> {
        let mut sources: Vec<Option<Source>> = vec![None; pieces.list.len()];
        for (number, piece) in pieces.list.iter().enumerate() {
            let facts =
                piece.locations().map(|at| symmetry.fact(piece.cell(at) as u16, piece.value(at)));
            let facts = facts.collect_vec();
            let mut images = pieces.list.iter().zip(&mut sources);
            let (image, source) = images.find(|(image, source)| {
                source.is_none() && facts.iter().all(|(_, value)| image.kind.contains(value))
            })?;
            let places = facts.iter().map(|&(cell, value)| {
                image.place(image.location(cell.into(), (value - image.kind.start).into()))
            });
            *source = Some(Source { piece: number, places: places.collect() });
        }
        Some(Self { sources: sources.into_iter().collect::<Option<_>>()? })
    }
}

/// Takes a state to its inverse: the state that its solution makes of the goal.
pub(crate) struct Inverter {
    /// For each piece and each of its locations, the piece of the inverse that this places, and where.
    images: Vec<Vec<(usize, Location)>>,
    /// Each piece's location in the goal, and the piece that the goal has in each cell.
    homes: Vec<Location>,
    owners: Vec<usize>,
}

impl Inverter {
    /// Returns `None` unless the states form a group, in which each move has an inverse of its cost.
    pub(super) fn of(pieces: &Pieces, homes: &[Location]) -> Option<Self> {
        let rules = pieces.rules();
        let is_group = rules.is_group() && rules.forbidden.is_empty() && rules.goals.len() == 1;
        let mut list = pieces.list.iter();
        let are_distinct =
            list.all(|piece| piece.is_unique && piece.kind.len() == piece.orientations);
        if !(is_group && are_distinct && rules.is_reversible()) {
            return None;
        }
        let mut owners = vec![0; homes.len()];
        for (number, piece) in pieces.list.iter().enumerate() {
            owners[piece.cell(homes[number])] = number;
        }
        // If a piece has gone to another's home with some twist, that other piece of the inverse has
        // gone to the first one's home with the opposite twist.
        let images = pieces.list.iter().zip(homes).map(|(piece, &home)| {
            let images = piece.locations().map(|location| {
                let other = owners[piece.cell(location)];
                let upright = piece.orientation(homes[other]) + piece.orientation(home);
                let orientation = upright + piece.orientations - piece.orientation(location);
                (other, piece.location(piece.cell(home), orientation % piece.orientations))
            });
            images.collect()
        });
        Some(Self { images: images.collect(), homes: homes.to_vec(), owners })
    }

    /// Appends the location of each piece of a state's inverse to `record`.
    #[inline(always)]
    pub(crate) fn append_inverse(&self, state: &[Location], record: &mut Vec<Location>) {
        let first = record.len();
        record.resize(first + self.images.len(), 0);
        let inverse = &mut record[first..];
        for (images, &location) in self.images.iter().zip(state) {
            let (piece, image) = images[usize::from(location)];
            inverse[piece] = image;
        }
    }

    /// Playing an action on a state renames and twists the pieces of its inverse, but moves none.
    /// Returns the piece that becomes piece `number`, and the new location for each old one.
    pub(super) fn effect_of(
        &self,
        action: usize,
        number: usize,
        pieces: &Pieces,
    ) -> (usize, Vec<Location>) {
        let piece = &pieces.list[number];
        let arrival =
            pieces.rules().actions[action].arrival(piece.cell(self.homes[number]) as Cell);
        let before = self.owners[usize::from(arrival.from)];
        let turn = piece.orientation(self.homes[number]) + 2 * piece.orientations
            - piece.orientation(self.homes[before])
            - usize::from(arrival.twist);
        let turned = |at| {
            piece.location(piece.cell(at), (piece.orientation(at) + turn) % piece.orientations)
        };
        (before, piece.locations().map(turned).collect())
    }
}
