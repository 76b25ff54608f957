//! The distance of one colour, for every set of cells that it can lie in.
//!
//! A set is a mask, and a slice lists the sets of one size in the order of their masks. The bits
//! are in an order that suits the census: its high cells are whole orbits of the symmetries.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;

use crate::definition::{Definition, State, Value};
use crate::index::{Partition, cell_symmetries};
use crate::search::{Event, Search};
use crate::support::cpu::ones;
use crate::support::error::{Error, Result};
use crate::support::phrases::{bytes, grouped};
use crate::support::sync::try_get;

/// The distance of a set that can never fill the goal's cells.
pub(super) const NEVER: u8 = u8::MAX;
/// Entries past the end of a slice, so that the census can read whole vectors.
pub(super) const PADDING: usize = 128;
/// The most low cells: a chunk of the census then fits the second-level cache.
const LOW_CELLS: usize = 16;
/// The memory to allow for a set: its distance, its search, and its place in a list of far sets.
pub(super) const BYTES_PER_SET: u64 = 12;

pub(super) fn binomial(n: usize, k: usize) -> u64 {
    static TABLE: OnceLock<[[u64; 65]; 65]> = OnceLock::new();
    let pascal = || {
        let mut table = [[0; 65]; 65];
        for n in 0..65 {
            table[n][0] = 1;
            (1..=n).for_each(|k| table[n][k] = table[n - 1][k - 1] + table[n - 1][k]);
        }
        table
    };
    TABLE.get_or_init(pascal)[n][k]
}

/// A set's position among those of its size.
pub(super) fn position(set: u64) -> usize {
    ones(set).zip(1..).map(|(bit, nth)| binomial(bit, nth)).sum::<u64>() as usize
}

/// The sets of `size` among `bits` bits, in order, from the one at `first`.
pub(super) fn sets(bits: usize, size: usize, first: usize) -> impl Iterator<Item = u64> {
    let count = binomial(bits, size) as usize;
    let mut rest = first.min(count.saturating_sub(1)) as u64;
    let start = (1..=size).rev().fold(0_u64, |set, nth| {
        let bit = (0..bits).rfind(|&bit| binomial(bit, nth) <= rest).unwrap_or(0);
        rest -= binomial(bit, nth);
        set | 1 << bit
    });
    // The next number with as many ones.
    let next = |&set: &u64| {
        let carried = set.wrapping_add(set & set.wrapping_neg());
        Some(carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros())?)
    };
    std::iter::successors(Some(start), next).take(count.saturating_sub(first))
}

pub(super) struct Slices {
    definition: Arc<Definition>,
    goal_cells: Vec<usize>,
    search: Search,
    /// The cell of each bit.
    cells: Vec<usize>,
    /// How many bits are low.
    pub(super) low: usize,
    /// The symmetries of the board, on cells.
    pub(super) symmetries: Vec<Vec<u16>>,
    by_size: Vec<OnceLock<Vec<u8>>>,
}

impl Slices {
    pub(super) fn new(definition: &Arc<Definition>, goal_cells: &[usize], search: &Search) -> Self {
        let size = definition.rules.cells();
        let symmetries = cell_symmetries(&definition.rules, goal_cells, 256);
        let mut orbits = Partition::new(size);
        symmetries
            .iter()
            .flat_map(|perm| perm.iter().enumerate())
            .for_each(|(cell, &image)| orbits.join(cell, image.into()));
        let wanted = size.saturating_sub(LOW_CELLS);
        let mut high: Vec<usize> = Vec::new();
        for orbit in
            orbits.classes().into_iter().sorted_by_key(|orbit| std::cmp::Reverse(orbit.len()))
        {
            if high.len() < wanted && high.len() + orbit.len() <= wanted + 2 {
                high.extend(orbit);
            }
        }
        let cells =
            (0..size).filter(|cell| !high.contains(cell)).chain(high.iter().copied()).collect();
        Self {
            definition: definition.clone(),
            goal_cells: goal_cells.to_vec(),
            search: Search { whole_distances: true, ..search.auxiliary() },
            cells,
            low: size - high.len().max(wanted),
            symmetries,
            by_size: (0..=size).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(super) fn bits(&self) -> usize {
        self.cells.len()
    }

    /// The set of the cells that hold `colour`.
    pub(super) fn set_of(&self, board: &State, colour: Value) -> u64 {
        self.cells.iter().positions(|&cell| board.0[cell] == colour).map(|bit| 1 << bit).sum()
    }

    /// The board with these colours in these sets, and colour 0 elsewhere.
    pub(super) fn board(&self, sets: impl IntoIterator<Item = (Value, u64)>) -> State {
        let mut board = State::zeroed(self.cells.len());
        let cells = &mut board.0[..];
        for (colour, set) in sets {
            ones(set).for_each(|bit| cells[self.cells[bit]] = colour);
        }
        board
    }

    /// The symmetries that keep the high bits, as the image of each, counted from the lowest.
    pub(super) fn high_symmetries(&self) -> Vec<Vec<usize>> {
        let high = &self.cells[self.low..];
        let on_high = |perm: &Vec<u16>| {
            high.iter()
                .map(|&cell| high.iter().position(|&other| other == usize::from(perm[cell])))
                .collect()
        };
        self.symmetries.iter().filter_map(on_high).unique().collect()
    }

    /// The distances of all sets of `size` cells, and then [`PADDING`].
    pub(super) fn slice(&self, size: usize) -> Result<&[u8]> {
        try_get(&self.by_size[size], || self.build(size)).map(Vec::as_slice)
    }

    fn build(&self, size: usize) -> Result<Vec<u8>> {
        let count = binomial(self.bits(), size);
        if count.saturating_mul(BYTES_PER_SET) > self.search.room() || count > i32::MAX as u64 {
            let (states, need) = (
                grouped(count),
                bytes(count.saturating_mul(BYTES_PER_SET).saturating_add(Search::overhead())),
            );
            return Err(Error::TooLarge(format!(
                "one colour has {states} states, which need {need}; try a larger --memory"
            )));
        }
        let mut distances = vec![NEVER; count as usize + PADDING];
        if size < self.goal_cells.len() {
            return Ok(distances);
        }
        self.search.tell(Event::Note("first, the distances of one colour"));
        let table = self
            .search
            .whole_table(Arc::new(self.definition.one_colour(&self.goal_cells, size)?))?;
        if table.max_distance() >= u32::from(NEVER) {
            return Err(Error::TooLarge(format!(
                "one colour takes up to {} moves, and the census is limited to 254",
                table.max_distance()
            )));
        }
        const CHUNK: usize = 1 << 14;
        distances[..count as usize].par_chunks_mut(CHUNK).enumerate().try_for_each(
            |(chunk, distances)| {
                for (distance, set) in
                    distances.iter_mut().zip(sets(self.bits(), size, chunk * CHUNK))
                {
                    *distance = table
                        .distance(&self.board([(1, set)]))?
                        .map_or(NEVER, |distance| distance as u8);
                }
                Ok(())
            },
        )?;
        Ok(distances)
    }

    pub(super) fn distance(&self, set: u64) -> Result<u8> {
        Ok(self.slice(set.count_ones() as usize)?[position(set)])
    }

    /// The greatest distance of a set of one of these sizes.
    pub(super) fn max_distance(&self, sizes: &[usize]) -> Result<u8> {
        let of_size = |&size: &usize| {
            Ok(self.slice(size)?.iter().map(|distance| distance.wrapping_add(1)).max().unwrap_or(0))
        };
        sizes.iter().unique().map(of_size).fold_ok(0, u8::max).map(|above| above.saturating_sub(1))
    }
}
