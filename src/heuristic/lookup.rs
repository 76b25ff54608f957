//! Finding the entry of a state in one database, for one symmetric image of the state or of its inverse.
//!
//! A lookup reads a *record*: the location of each piece, followed by the same for the state's
//! inverse if the puzzle has inverses.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::database::Database;
use super::pieces::{Location, Pieces};
use super::ranking::{Digit, rank};
use super::views::{Inverter, Source, View};

/// A *summand* is what a piece adds to a rank if no cell before its own is taken. It is shifted left
/// by this many bits, and has the piece's cell in those bits.
const CELL_BITS: u32 = 16;

/// How one digit of a rank is found after one action.
#[derive(Clone, Copy)]
struct DigitAfter {
    /// The slot of the record that decides the digit.
    slot: u32,
    /// Where the summands for the locations in that slot begin.
    first: u32,
    /// What each taken cell before the piece's own subtracts from the summand.
    per_taken_cell: u64,
    shares_cells: u64,
}

pub(crate) struct Lookup {
    pub(super) database: Arc<Database>,
    digits: Vec<Digit>,
    /// For each digit, the piece of the state, or of its inverse, that the digit is read from.
    sources: Vec<Source>,
    /// Where the locations of those pieces begin in a record.
    first_slot: usize,
    /// The digits after each action in turn. Both lists are empty until the lookup is prepared.
    after: Vec<DigitAfter>,
    summands: Vec<u64>,
}

impl Lookup {
    pub(super) fn new(
        database: &Arc<Database>,
        view: &View,
        is_inverse: bool,
        pieces: &Pieces,
    ) -> Self {
        let pattern = &database.subject.pattern;
        Self {
            database: database.clone(),
            digits: pattern.ranking(pieces).digits,
            sources: pattern.pieces.iter().map(|&own| view.sources[own].clone()).collect(),
            first_slot: if is_inverse { pieces.list.len() } else { 0 },
            after: Vec::new(),
            summands: Vec::new(),
        }
    }

    /// The entry of the state that has this record.
    pub(super) fn entry(&self, record: &[Location]) -> u8 {
        let location = |source: &Source| usize::from(record[self.first_slot + source.piece]);
        let places = self.sources.iter().map(|source| source.places[location(source)]);
        self.database.entries()[rank(&self.digits, places)]
    }

    /// Makes the tables for [`entries_after`](Self::entries_after).
    pub(super) fn prepare(&mut self, pieces: &Pieces, inverter: Option<&Inverter>) {
        let mut lists: FxHashMap<Vec<u64>, usize> = FxHashMap::default();
        for action in 0..pieces.rules().actions.len() {
            for (source, digit) in self.sources.iter().zip(&self.digits) {
                let piece = &pieces.list[source.piece];
                let (before, after) = match inverter.filter(|_| self.first_slot > 0) {
                    Some(inverter) => inverter.effect_of(action, source.piece, pieces),
                    None => {
                        let moved = &pieces.moved(action)[piece.offset..];
                        (source.piece, moved[..piece.locations().len()].to_vec())
                    }
                };
                let weight = (digit.weight as u64) << CELL_BITS;
                let places = after.into_iter().map(|own| source.places[usize::from(own)]);
                let list = places.map(|own| u64::from(own.location) * weight + u64::from(own.cell));
                let first = lists.entry(list.collect()).or_insert_with_key(|list| {
                    self.summands.extend(list);
                    self.summands.len() - list.len()
                });
                self.after.push(DigitAfter {
                    slot: (self.first_slot + before) as u32,
                    first: *first as u32,
                    per_taken_cell: digit.orientations as u64 * weight,
                    shares_cells: digit.shares_cells,
                });
            }
        }
    }

    /// Returns a function that finds the entry of a state after an action, without reading it. The
    /// function computes the same as [`rank`], in half the instructions.
    #[inline(always)]
    pub(crate) fn entries_after<'a>(&'a self) -> impl Fn(usize, &[Location]) -> &'a u8 {
        let (count, after, summands) = (self.digits.len(), &self.after[..], &self.summands[..]);
        let entries = self.database.entries();
        #[inline(always)]
        move |action, record| {
            let (mut sum, mut taken) = (0, 0);
            for digit in &after[action * count..(action + 1) * count] {
                let summand =
                    summands[digit.first as usize + usize::from(record[digit.slot as usize])];
                let cell = 1_u64 << (summand % 64);
                taken &= digit.shares_cells;
                sum +=
                    summand - u64::from((taken & (cell - 1)).count_ones()) * digit.per_taken_cell;
                taken |= cell;
            }
            &entries[(sum >> CELL_BITS) as usize]
        }
    }
}
