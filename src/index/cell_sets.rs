//! Sets of up to 64 cells as bit masks, ranked among the sets of their size.

use std::cmp::Reverse;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::definition::{Rules, State, Value};
use crate::group::{Partition, Perm};
use crate::reduce::cell_symmetries;
use crate::support::cpu::ones;

/// The most low bits in a [`CellOrder`]. The census's *chunk*, the sets that share their high bits,
/// then fits the second-level cache. A checkpoint of format 1 depends on this value.
const LOW_CELLS: usize = 16;
/// How many extra cells may become high bits, to keep an orbit whole.
const SPARE_HIGH_CELLS: usize = 2;
/// The largest group of a board's symmetries that is used.
const MAX_SYMMETRIES: usize = 256;

static PASCAL: [[u64; 65]; 65] = {
    let mut table = [[0; 65]; 65];
    let mut n = 0;
    while n < 65 {
        table[n][0] = 1;
        let mut k = 1;
        while k <= n {
            table[n][k] = table[n - 1][k - 1] + table[n - 1][k];
            k += 1;
        }
        n += 1;
    }
    table
};

pub(crate) fn binomial(n: usize, k: usize) -> u64 {
    PASCAL[n][k]
}

/// The rank of a set among the sets of its size, in the order of their masks.
pub(crate) fn set_rank(set: u64) -> usize {
    ones(set).zip(1..).map(|(bit, nth)| binomial(bit, nth)).sum::<u64>() as usize
}

/// The set of `size` bits that has this rank.
fn unrank(size: usize, mut rank: u64) -> u64 {
    let mut set = 0;
    for nth in (1..=size).rev() {
        let bit = (0..64).rfind(|&bit| binomial(bit, nth) <= rank).expect("0 choose nth is 0");
        rank -= binomial(bit, nth);
        set |= 1 << bit;
    }
    set
}

/// The next larger mask with equally many ones, by Gosper's method. `None` for the empty set.
fn next_set(set: u64) -> Option<u64> {
    let carried = set.wrapping_add(set & set.wrapping_neg());
    Some(carried | ((set ^ carried) >> 2).checked_shr(set.trailing_zeros())?)
}

/// Lists the subsets of `bits` bits that have `size` members, in order, starting at rank `first`.
pub(crate) fn sets(bits: usize, size: usize, first: usize) -> impl Iterator<Item = u64> {
    let left = (binomial(bits, size) as usize).saturating_sub(first);
    std::iter::successors(Some(unrank(size, first as u64)), |&set| next_set(set)).take(left)
}

/// Which cell each bit of a mask stands for, in an order that suits the census: the *high* bits
/// are whole orbits of the board's symmetries, as far as that can be.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct CellOrder {
    cells: Vec<usize>,
    /// The number of low bits. The remaining bits are the high bits.
    pub(crate) low: usize,
    /// A group of the board's symmetries, on cells, with the identity first.
    pub(crate) symmetries: Vec<Perm>,
}

impl CellOrder {
    pub(crate) fn choose(rules: &Rules, goal_cells: &[usize]) -> Self {
        let size = rules.cells();
        let symmetries = cell_symmetries(rules, goal_cells, MAX_SYMMETRIES);
        let mut orbits = Partition::new(size);
        for (cell, &image) in symmetries.iter().flat_map(|perm| perm.iter().enumerate()) {
            orbits.join(cell, image.into());
        }
        let needed = size.saturating_sub(LOW_CELLS);
        let mut high: Vec<usize> = Vec::new();
        for orbit in orbits.classes().into_iter().sorted_by_key(|orbit| Reverse(orbit.len())) {
            if high.len() < needed && high.len() + orbit.len() <= needed + SPARE_HIGH_CELLS {
                high.extend(orbit);
            }
        }
        let mut cells = (0..size).filter(|cell| !high.contains(cell)).collect_vec();
        cells.extend(&high);
        Self { cells, low: size - high.len().max(needed), symmetries }
    }

    pub(crate) fn bits(&self) -> usize {
        self.cells.len()
    }

    /// The set of the cells that hold `colour`.
    pub(crate) fn set_of(&self, board: &State, colour: Value) -> u64 {
        self.cells.iter().positions(|&cell| board.0[cell] == colour).map(|bit| 1 << bit).sum()
    }

    /// The board with these colours in these sets, and colour 0 elsewhere.
    #[inline]
    pub(crate) fn board(&self, sets: impl IntoIterator<Item = (Value, u64)>) -> State {
        let mut board = State::from_values(&[0; 64][..self.cells.len()]);
        let cells = &mut board.0[..];
        for (colour, set) in sets {
            for bit in ones(set) {
                cells[self.cells[bit]] = colour;
            }
        }
        board
    }

    /// The symmetries that map the high bits among themselves, as permutations of those bits. The
    /// lowest high bit has number 0.
    pub(crate) fn high_symmetries(&self) -> Vec<Vec<usize>> {
        let high = &self.cells[self.low..];
        let high_bit = |cell: u16| high.iter().position(|&other| other == usize::from(cell));
        let on_high = |perm: &Perm| high.iter().map(|&cell| high_bit(perm[cell])).collect();
        self.symmetries.iter().filter_map(on_high).unique().collect()
    }
}
