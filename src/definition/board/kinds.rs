//! Sliding blocks and their kinds. Blocks of one kind have the same shape and are interchangeable.

use std::ops::{BitOr, BitXor, Range};

use indexmap::IndexMap;
use itertools::Itertools;

use super::drawing::{Drawing, Fault};
use super::floor::{DIRECTIONS, Floor, Place};
use crate::definition::state::Value;
use crate::support::phrases::{is_unprintable, quoted};

pub(super) const EMPTY: &str = ".";
pub(super) const WALL: &str = "#";
/// The label of a goal's cell that may hold anything.
pub(super) const OPEN: &str = "?";

/// A set of places of the floor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Places([u64; 4]);

impl Places {
    pub(super) const MAX: usize = 256;

    pub(super) fn of(numbers: impl IntoIterator<Item = Value>) -> Self {
        let mut places = Self::default();
        numbers.into_iter().for_each(|number| _ = places.insert(number));
        places
    }

    /// Adds a place, and returns whether it was new to the set.
    #[inline]
    pub(super) fn insert(&mut self, number: Value) -> bool {
        let is_new = !self.contains(number);
        self.0[usize::from(number) / 64] |= 1 << (number % 64);
        is_new
    }

    #[inline]
    pub(super) fn contains(self, number: Value) -> bool {
        self.0[usize::from(number) / 64] >> (number % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        (0..4).fold(0, |common, word| common | self.0[word] & other.0[word]) != 0
    }

    pub(super) fn numbers(self) -> impl Iterator<Item = Value> {
        (0..Self::MAX as Value).filter(move |&number| self.contains(number))
    }
}

impl BitOr for Places {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitXor for Places {
    type Output = Self;

    #[inline]
    fn bitxor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] ^ other.0[word]))
    }
}

/// The cells of a drawing that share a label.
pub(super) struct Block {
    pub(super) label: String,
    /// The block's first cell in reading order. A state records this place for the block.
    pub(super) anchor: Place,
    /// The offset of each cell from the anchor.
    pub(super) shape: Vec<Place>,
}

impl Block {
    /// The blocks of a drawing, in the order of their anchors. Errors call a block a `noun`.
    pub(super) fn all_in(drawing: &Drawing, noun: &str) -> Result<Vec<Self>, Fault> {
        let mut by_label: IndexMap<&str, Vec<Place>> = IndexMap::new();
        for (place, label) in drawing.cells() {
            if label.contains(|c| {
                is_unprintable(c) || "/'".contains(c) || c == char::REPLACEMENT_CHARACTER
            }) {
                return Err(Fault::at(place, format!("{} cannot be a label", quoted(label))));
            }
            if ![EMPTY, WALL, OPEN].contains(&label) {
                if label == "_" || label.contains(['.', '#', '?']) {
                    let cause =
                        format!("{} cannot be a label; an empty cell is one `.`", quoted(label));
                    return Err(Fault::at(place, cause));
                }
                by_label.entry(label).or_default().push(place);
            }
        }
        let mut blocks = Vec::new();
        for (label, cells) in by_label {
            if let Some(apart) = first_apart(&cells) {
                let cause = format!(
                    "{noun} {} is in two parts, at {} and at {}",
                    quoted(label),
                    cells[0].name(),
                    apart.name()
                );
                return Err(Fault::at(apart, cause));
            }
            let shape = cells.iter().map(|cell| cell.minus(cells[0])).collect();
            blocks.push(Self { label: label.to_owned(), anchor: cells[0], shape });
        }
        Ok(blocks)
    }
}

/// Reads the shape of one block, from rows such as `x.` and `xx`.
pub(in crate::definition) fn read_shape(rows: &[&str]) -> Result<Vec<Place>, String> {
    let drawing = Drawing::read(rows).map_err(|fault| {
        format!("{}; write a shape's gaps as `.`", fault.cause.replace("the board", "the shape"))
    })?;
    let signs = drawing.cells().map(|(_, label)| label.to_lowercase()).filter(|own| own != EMPTY);
    if !signs.dedup().exactly_one().is_ok_and(|sign| sign.chars().count() == 1 && sign != OPEN) {
        let rule = "draw a shape with one letter, `.` for its gaps and `/` between its rows, as in `x./xx`";
        return Err(rule.to_owned());
    }
    let drawing = drawing.relabelled(|label| if label == EMPTY { EMPTY } else { "x" }.to_owned());
    Ok(Block::all_in(&drawing, "the shape").map_err(|fault| fault.cause)?.remove(0).shape)
}

/// The first cell that is not connected to `cells[0]`. The cells must be sorted.
fn first_apart(cells: &[Place]) -> Option<Place> {
    let mut is_joined = vec![false; cells.len()];
    let mut pending = vec![cells[0]];
    while let Some(cell) = pending.pop() {
        if let Ok(index) = cells.binary_search(&cell)
            && !std::mem::replace(&mut is_joined[index], true)
        {
            pending.extend(DIRECTIONS.map(|direction| cell.plus(direction)));
        }
    }
    is_joined.iter().position(|&is_joined| !is_joined).map(|index| cells[index])
}

/// The first car that lies before the car that it must follow. Each car is one kind and one piece.
pub(super) fn first_out_of_order(kinds: &[Kind], pieces: &[Value]) -> Option<usize> {
    (0..kinds.len()).find(|&car| kinds[car].follows.is_some_and(|own| pieces[own] > pieces[car]))
}

/// A set of blocks that look alike, or a single block that looks like no other.
#[derive(Debug)]
pub(super) struct Kind {
    pub(super) shape: Vec<Place>,
    /// One label for each block. The blocks of a state get the labels in reading order.
    pub(super) labels: Vec<String>,
    /// Whether the kind is a single block that keeps its label.
    pub(super) is_named: bool,
    /// The kind of the car that must lie before this one in their lane, if they keep their order.
    pub(super) follows: Option<usize>,
    /// The range of a state's pieces that holds the blocks of this kind.
    pub(super) pieces: Range<usize>,
    /// For each anchor, the places that a block covers, or `None` if it cannot lie there.
    pub(super) covers: Vec<Option<Places>>,
}

impl Kind {
    /// A kind without blocks yet, which can be anchored where `may_anchor` says.
    pub(super) fn new(shape: &[Place], floor: &Floor, may_anchor: impl Fn(Place) -> bool) -> Self {
        let covered = |&anchor: &Place| {
            let numbers = shape.iter().map(|&offset| floor.number(anchor.plus(offset)));
            numbers.collect::<Option<Vec<Value>>>().filter(|_| may_anchor(anchor)).map(Places::of)
        };
        Self {
            shape: shape.to_vec(),
            labels: Vec::new(),
            is_named: false,
            follows: None,
            pieces: 0..0,
            covers: floor.places.iter().map(covered).collect(),
        }
    }

    #[inline]
    pub(super) fn covered(&self, anchor: Value) -> Option<Places> {
        self.covers[usize::from(anchor)]
    }

    /// The number of places that all blocks of this kind cover together.
    pub(super) fn area(&self) -> usize {
        self.labels.len() * self.shape.len()
    }

    /// The anchors that a block can have.
    pub(super) fn anchors(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.covers.len() as Value).filter(|&anchor| self.covered(anchor).is_some())
    }
}
