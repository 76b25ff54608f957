//! Cells, the values that they hold, and states.

use std::hash::Hash;
use std::ops::Range;

use smallvec::SmallVec;

/// A place for a piece, counted from 0.
pub(crate) type Cell = u16;

/// What a cell holds: a kind of piece in one orientation. Pieces of one kind look alike.
pub(crate) type Value = u16;

/// A value for each cell. Up to 32 cells need no allocation.
pub(crate) type CellValues = SmallVec<[Value; 32]>;

/// The memory of a state with this many cells, including its heap allocation.
pub(crate) fn state_bytes(cells: usize) -> u64 {
    let is_inline = cells <= CellValues::new().inline_size();
    let on_heap = if is_inline { 0 } else { size_of::<Value>() * cells + ALLOCATION_OVERHEAD };
    (size_of::<CellValues>() + on_heap) as u64
}

/// Sorts `states` and removes repeats.
pub(crate) fn in_order<S: Ord>(mut states: Vec<S>) -> Vec<S> {
    states.sort_unstable();
    states.dedup();
    states
}

/// What an allocator adds to each block, on average.
const ALLOCATION_OVERHEAD: usize = 16;

/// A type of state. A definition's own states and its reduced states have different types, so that
/// neither can be passed in place of the other.
pub(crate) trait Arrangement: Clone + Ord + Hash + Send + Sync {
    fn new(values: CellValues) -> Self;

    fn cells(&self) -> &[Value];
}

/// A state of a [`Definition`](super::Definition). The definition reads and writes its text form.
///
/// Get one from [`Definition::parse`](super::Definition::parse) or
/// [`Definition::state`](super::Definition::state). A definition may panic on a state that is not
/// one of its own.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub(crate) CellValues);

impl State {
    /// A number for each cell, which stands for its piece and that piece's orientation.
    ///
    /// In a puzzle with one set of cells and no orientations, the number is the label's index.
    pub fn values(&self) -> &[u16] {
        &self.0
    }

    pub(crate) fn of(values: impl IntoIterator<Item = Value>) -> Self {
        Self(values.into_iter().collect())
    }

    #[inline]
    pub(crate) fn from_values(values: &[Value]) -> Self {
        Self(SmallVec::from_slice(values))
    }
}

impl Arrangement for State {
    #[inline]
    fn new(values: CellValues) -> Self {
        Self(values)
    }

    #[inline]
    fn cells(&self) -> &[Value] {
        &self.0
    }
}

/// Groups values into kinds. The orientations of a kind are consecutive values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values {
    /// The kind of each value.
    kinds: Vec<Range<Value>>,
}

impl Values {
    /// Adds a kind with this many orientations, and returns its first value.
    pub(crate) fn add_kind(&mut self, orientations: u16) -> Value {
        let first = self.kinds.len() as Value;
        self.kinds.extend((0..orientations).map(|_| first..first + orientations));
        first
    }

    pub(crate) fn count(&self) -> usize {
        self.kinds.len()
    }

    /// All orientations of the piece that `value` is one orientation of.
    #[inline]
    pub(crate) fn kind(&self, value: Value) -> Range<Value> {
        self.kinds[usize::from(value)].clone()
    }

    /// The same piece in orientation 0.
    #[inline]
    pub(crate) fn upright(&self, value: Value) -> Value {
        self.kind(value).start
    }

    pub(crate) fn orientation(&self, value: Value) -> u16 {
        value - self.upright(value)
    }

    #[inline]
    pub(crate) fn twisted(&self, value: Value, twist: u16) -> Value {
        if twist == 0 {
            return value;
        }
        let Range { start, end } = self.kind(value);
        start + (value - start + twist) % (end - start)
    }

    /// For each value, whether each of the states has exactly one piece of its kind.
    pub(crate) fn unique_pieces(&self, states: &[impl Arrangement]) -> Vec<bool> {
        let mut unique = vec![true; self.count()];
        for state in states {
            let mut counts = vec![0_u16; self.count()];
            for &value in state.cells() {
                counts[usize::from(self.upright(value))] += 1;
            }
            for (unique, kind) in unique.iter_mut().zip(&self.kinds) {
                *unique &= counts[usize::from(kind.start)] == 1;
            }
        }
        unique
    }
}
