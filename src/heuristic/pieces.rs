//! A state as the location of each piece, which is the form that pattern databases and IDA* work on.
//!
//! Pieces that look alike are told apart in the order of their cells, and a piece whose orientation
//! does not show is given one. Neither choice changes a distance.

use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;

use super::ranking::{MAX_CELLS, MAX_COLUMNS, Place};
use crate::definition::{Condition, Value};
use crate::reduce::{ReducedRules, ReducedState, Reduction};

/// A cell of a piece's orbit with an orientation, as `cell * orientations + orientation`.
pub(crate) type Location = u16;

/// Puzzles with more pieces, or with more pairs of an action and a location, are left to
/// bidirectional search.
const MAX_PIECES: usize = 256;
const MAX_MOVED: usize = 1 << 18;

pub(crate) struct Piece {
    /// The values that the piece shows in its orientations.
    pub(super) kind: Range<Value>,
    /// Whether no other piece looks the same.
    pub(super) is_unique: bool,
    /// The cells of the piece's orbit, and the number of orientations that each has.
    pub(super) cells: Range<usize>,
    pub(super) orientations: usize,
    /// Where the piece's orbit begins in [`Pieces::moved`].
    pub(crate) offset: usize,
    /// For each location, a bit set of the actions that the piece allows from there. It is empty if
    /// the piece never blocks an action.
    allowed: Vec<u64>,
}

impl Piece {
    pub(crate) fn locations(&self) -> Range<Location> {
        0..(self.cells.len() * self.orientations) as Location
    }

    pub(super) fn location(&self, cell: usize, orientation: usize) -> Location {
        ((cell - self.cells.start) * self.orientations + orientation) as Location
    }

    pub(super) fn cell(&self, location: Location) -> usize {
        self.cells.start + usize::from(location) / self.orientations
    }

    pub(super) fn orientation(&self, location: Location) -> usize {
        usize::from(location) % self.orientations
    }

    pub(super) fn value(&self, location: Location) -> Value {
        self.kind.start + (self.orientation(location) % self.kind.len()) as Value
    }

    pub(super) fn place(&self, location: Location) -> Place {
        Place::new(location, self.orientations)
    }

    /// Whether a condition is known to fail, if this piece is at `location`. A condition that
    /// asks for a unique piece `is_for_unique`, and concerns that piece alone.
    fn breaks(&self, rule: &Condition, is_for_unique: bool, location: Location) -> bool {
        let is_here = self.cell(location) == usize::from(rule.cell);
        let is_shown = self.value(location) == rule.value;
        if rule.holds && is_for_unique {
            return self.kind.contains(&rule.value) && !(is_here && is_shown);
        }
        is_here && is_shown != rule.holds
    }
}

/// The pieces of one instance, and what each action does to them.
pub(crate) struct Pieces {
    pub(crate) reduction: Arc<Reduction>,
    /// The pieces in the order of their kinds, and so orbit by orbit.
    pub(crate) list: Vec<Piece>,
    /// The pieces that can block an action.
    pub(crate) blockers: Vec<usize>,
    /// For each action, the location that it makes of each of the `locations` of all orbits.
    moved: Vec<Location>,
    locations: usize,
    /// The number of words in a bit set of actions.
    pub(crate) action_words: usize,
}

impl Pieces {
    /// Lists the pieces of `state`. Returns `None` if the puzzle is too large for pattern databases.
    pub(crate) fn of(reduction: &Arc<Reduction>, state: &ReducedState) -> Option<Self> {
        let rules = &reduction.rules;
        let mut list = Vec::new();
        let mut locations = 0;
        for orbit in reduction.orbits() {
            let orientations = usize::from(rules.orientations[orbit.cells.start]);
            if orbit.cells.len() > MAX_CELLS || orbit.cells.len() * orientations > MAX_COLUMNS {
                return None;
            }
            let values = state.0[orbit.cells.clone()].iter().sorted();
            let kinds = values.map(|&value| rules.values.kind(value)).collect_vec();
            list.extend(kinds.iter().map(|kind| Piece {
                kind: kind.clone(),
                is_unique: kinds.iter().filter(|&other| other == kind).count() == 1,
                cells: orbit.cells.clone(),
                orientations,
                offset: locations,
                allowed: Vec::new(),
            }));
            locations += orbit.cells.len() * orientations;
        }
        if list.len() > MAX_PIECES || !(1..=MAX_MOVED).contains(&(locations * rules.actions.len()))
        {
            return None;
        }
        let mut pieces = Self {
            reduction: reduction.clone(),
            moved: moved_locations(rules, &list),
            list,
            blockers: Vec::new(),
            locations,
            action_words: rules.actions.len().div_ceil(64),
        };
        pieces.find_blocked_actions(rules);
        Some(pieces)
    }

    fn find_blocked_actions(&mut self, rules: &ReducedRules) {
        let words = self.action_words;
        for (action, own) in rules.actions.iter().enumerate() {
            for rule in own.conditions() {
                let is_for_unique = self.unique_piece(rule.value).is_some();
                let in_orbit = |piece: &&mut Piece| piece.cells.contains(&rule.cell.into());
                for piece in self.list.iter_mut().filter(in_orbit) {
                    for location in piece.locations() {
                        if piece.breaks(rule, is_for_unique, location) {
                            piece.allowed.resize(piece.locations().len() * words, u64::MAX);
                            piece.allowed[usize::from(location) * words + action / 64] &=
                                !(1 << (action % 64));
                        }
                    }
                }
            }
        }
        self.blockers = self.list.iter().positions(|piece| !piece.allowed.is_empty()).collect();
    }

    pub(crate) fn rules(&self) -> &ReducedRules {
        &self.reduction.rules
    }

    /// The piece that shows this value, if there is exactly one of its kind.
    pub(super) fn unique_piece(&self, value: Value) -> Option<usize> {
        self.list.iter().position(|piece| piece.is_unique && piece.kind.contains(&value))
    }

    /// The location that `action` makes of each location. Index it from a piece's `offset`.
    #[inline(always)]
    pub(crate) fn moved(&self, action: usize) -> &[Location] {
        &self.moved[action * self.locations..][..self.locations]
    }

    /// One word of the bit set of actions that `piece` allows from `location`.
    #[inline(always)]
    pub(crate) fn allowed(&self, piece: usize, location: Location, word: usize) -> u64 {
        let place = usize::from(location) * self.action_words + word;
        self.list[piece].allowed.get(place).copied().unwrap_or(u64::MAX)
    }

    pub(crate) fn allows(&self, piece: usize, location: Location, action: usize) -> bool {
        self.allowed(piece, location, action / 64) >> (action % 64) & 1 == 1
    }

    /// The location of each piece after `action`.
    #[inline(always)]
    pub(crate) fn after(
        &self,
        action: usize,
        locations: &[Location],
    ) -> impl Iterator<Item = Location> {
        let moved = self.moved(action);
        self.list.iter().zip(locations).map(|(piece, &own)| moved[piece.offset + usize::from(own)])
    }

    /// The location of each piece, or `None` if the state has other pieces.
    pub(crate) fn locate(&self, state: &ReducedState) -> Option<Vec<Location>> {
        let values = &self.rules().values;
        let cells = state.0.iter().enumerate().sorted_by_key(|&(_, &value)| values.upright(value));
        let locations = self.list.iter().zip(cells).map(|(piece, (cell, &value))| {
            let orientation = values.orientation(value).into();
            piece.kind.contains(&value).then(|| piece.location(cell, orientation))
        });
        locations.collect()
    }

    pub(crate) fn state(&self, locations: &[Location]) -> ReducedState {
        let mut state = ReducedState::of(self.list.iter().map(|_| 0));
        for (piece, &location) in self.list.iter().zip(locations) {
            state.0[piece.cell(location)] = piece.value(location);
        }
        state
    }

    /// The goals that have these pieces.
    pub(super) fn goals(&self) -> impl Iterator<Item = Vec<Location>> {
        self.rules().goals.iter().filter_map(|goal| self.locate(goal))
    }

    /// The first value of each piece's kind, which identifies the pieces in a file.
    pub(super) fn kinds(&self) -> Vec<Value> {
        self.list.iter().map(|piece| piece.kind.start).collect()
    }
}

fn moved_locations(rules: &ReducedRules, pieces: &[Piece]) -> Vec<Location> {
    let mut moved = Vec::new();
    for action in &rules.actions {
        let departures = action.departures(rules.cells());
        for piece in pieces.iter().dedup_by(|one, other| one.offset == other.offset) {
            moved.extend(piece.locations().map(|location| {
                let step = departures[piece.cell(location)];
                let orientation = piece.orientation(location) + usize::from(step.twist);
                piece.location(step.to.into(), orientation % piece.orientations)
            }));
        }
    }
    moved
}
