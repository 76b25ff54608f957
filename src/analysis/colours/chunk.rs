//! One chunk of the [census](super::census): its terms for every threshold, in vectors.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};
use itertools::Itertools;
use num_traits::{AsPrimitive, Zero};

use super::slices::{PADDING, Slices};
use crate::index::{set_rank, sets};
use crate::support::buffer::Buffer;
use crate::support::error::Result;

/// `f` for the 8 subsets of the three lowest cells.
type Vector = [u32; 8];

/// For each subset of the three lowest cells, ones in the lanes of its supersets.
const SUPERSETS: [Vector; 8] = {
    let mut masks = [[0; 8]; 8];
    let mut index = 0;
    while index < 64 {
        masks[index / 8][index % 8] = if (index / 8) & !(index % 8) == 0 { u32::MAX } else { 0 };
        index += 1;
    }
    masks
};

/// Integers that wrap round, and are wide enough for the number of boards.
pub(super) trait Modular:
    Copy + Zero + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    fn from_count(count: u32) -> Self;
    fn widened(self) -> u128;
}

impl<T: Copy + Into<u128> + 'static> Modular for Wrapping<T>
where
    u32: AsPrimitive<T>,
    Self: Zero + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>,
{
    #[inline(always)]
    fn from_count(count: u32) -> Self {
        Self(count.as_())
    }

    fn widened(self) -> u128 {
        self.0.into()
    }
}

pub(super) struct Chunks<'a> {
    colours: Vec<Colour<'a>>,
    bits: usize,
    low: usize,
    /// The greatest threshold: one more than the greatest distance of a colour.
    pub(super) thresholds: u8,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(slices: &'a Slices, sizes: &[usize]) -> Self {
        let low = slices.order.low;
        let mut colours = Vec::new();
        for (alike, &size) in sizes.iter().sorted().dedup_with_count() {
            let low_sets =
                (0..=size).map(|count| sets(low, count, 0).map(|set| set as u16).collect());
            colours.push(Colour {
                alike,
                distances: slices.slice(size),
                low_sets: low_sets.collect(),
            });
        }
        Self { colours, bits: slices.order.bits(), low, thresholds: slices.max_distance + 1 }
    }

    /// Room for each colour's `f`, aligned for vectors.
    pub(super) fn scratch(&self) -> Result<Buffer> {
        Buffer::zeroed(4 * self.vectors() * self.colours.len())
    }

    fn vectors(&self) -> usize {
        (1_usize << self.low).div_ceil(8)
    }

    /// The chunk's share of the boards at distance 1 or more, 2 or more, and so on.
    pub(super) fn sums<T: Modular>(&self, high: u64, scratch: &mut Buffer) -> Vec<u128> {
        let rows = self.colours.iter().map(|colour| colour.rows(high, self.low)).collect_vec();
        let fs: &mut [Vector] = bytemuck::cast_slice_mut(scratch);
        let mut sums = vec![0; self.thresholds.into()];
        for (threshold, total) in (1..=self.thresholds).zip(&mut sums) {
            for ((colour, rows), f) in
                self.colours.iter().zip(&rows).zip(fs.chunks_mut(self.vectors()))
            {
                if !dispatch!(Level::new(), simd => colour.count_sets(simd, rows, threshold, f)) {
                    // No set is this far, so none is farther, and all later products are 0.
                    return sums;
                }
                dispatch!(Level::new(), simd => sum_over_subsets(simd, f));
            }
            let sum: T = dispatch!(Level::new(), _ => self.signed_sum(fs));
            let negative = (self.bits + high.count_ones() as usize) % 2 == 1;
            *total = if negative { T::zero() - sum } else { sum }.widened();
        }
        sums
    }

    /// The sum of the products of the colours' `f`, negated for subsets of an odd number of cells.
    #[inline(always)]
    fn signed_sum<T: Modular>(&self, fs: &[Vector]) -> T {
        const TILE: usize = 256;
        let subsets = 1 << self.low;
        // By the parity of the tile's number, a sum for each place in a tile.
        let mut sums = [[T::zero(); TILE]; 2];
        let mut products = [T::zero(); TILE];
        for (tile, first) in (0..subsets).step_by(TILE).enumerate() {
            for (index, (colour, f)) in
                self.colours.iter().zip(fs.chunks(self.vectors())).enumerate()
            {
                let pairs = products
                    .iter_mut()
                    .zip(f.as_flattened()[first..subsets].iter().map(|&f| T::from_count(f)));
                // With a fixed exponent, the loop is done in vectors.
                match (index, colour.alike) {
                    (0, 3) => pairs.for_each(|(product, f)| *product = f * f * f),
                    (0, 4) => pairs.for_each(|(product, f)| *product = (f * f) * (f * f)),
                    (0, alike) => pairs.for_each(|(product, f)| {
                        *product = (1..alike).fold(f, |power, _| power * f)
                    }),
                    (_, alike) => pairs.for_each(|(product, f)| {
                        *product = (0..alike).fold(*product, |power, _| power * f)
                    }),
                }
            }
            for (sum, &product) in sums[tile.count_ones() as usize % 2].iter_mut().zip(&products) {
                *sum = *sum + product;
            }
        }
        (0..TILE).fold(T::zero(), |total, place| {
            let even = place.count_ones() as usize % 2;
            total + sums[even][place] - sums[1 - even][place]
        })
    }
}

/// The colours that have one number of cells.
struct Colour<'a> {
    /// How many colours they are.
    alike: usize,
    distances: &'a [u8],
    /// For each number of low cells up to the colour's size, their sets in order.
    low_sets: Vec<Vec<u16>>,
}

impl Colour<'_> {
    /// For each number of low cells, where the sets that share a part of `high` start.
    fn rows(&self, high: u64, low: usize) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); self.low_sets.len()];
        let size = self.low_sets.len() - 1;
        // Every subset of `high`, from itself down to the empty one.
        for part in std::iter::successors(Some(high), |part| Some(part.checked_sub(1)? & high)) {
            if let Some(low_cells) = size.checked_sub(part.count_ones() as usize)
                && low_cells <= low
            {
                rows[low_cells].push(set_rank(part << low | ((1 << low_cells) - 1)));
            }
        }
        rows
    }

    /// Counts the chunk's sets at `threshold` or farther by their low cells, with the sums over
    /// the three lowest already taken. Returns false only if there are none.
    #[inline(always)]
    fn count_sets<S: Simd>(
        &self,
        simd: S,
        rows: &[Vec<usize>],
        threshold: u8,
        f: &mut [Vector],
    ) -> bool {
        let mut any = false;
        f.fill([0; 8]);
        for (low_sets, rows) in self.low_sets.iter().zip(rows) {
            for (tile, low_sets) in low_sets.chunks(PADDING).enumerate() {
                // A byte can count this many rows.
                for rows in rows.chunks(255) {
                    let mut counts = [0_u8; PADDING];
                    for row in rows {
                        let distances = &self.distances[row + tile * PADDING..][..PADDING];
                        for index in 0..PADDING {
                            counts[index] =
                                counts[index].wrapping_add((distances[index] >= threshold).into());
                        }
                    }
                    if counts == [0; PADDING] {
                        continue;
                    }
                    any = true;
                    for (&set, &count) in low_sets.iter().zip(&counts.map(u32::from)) {
                        let into = &mut f[usize::from(set / 8)];
                        let gain = u32x8::splat(simd, count)
                            & u32x8::load_array_ref(simd, &SUPERSETS[usize::from(set % 8)]);
                        (u32x8::load_array_ref(simd, into) + gain).store_array(into);
                    }
                }
            }
        }
        any
    }
}

/// Replaces each vector by the sum of those whose index is a subset of its own.
#[inline(always)]
fn sum_over_subsets<S: Simd>(simd: S, f: &mut [Vector]) {
    let mut span = 1;
    while span < f.len() {
        span *= if 8 * span <= f.len() {
            sum_over_bits::<S, 8>(simd, f, span)
        } else {
            sum_over_bits::<S, 2>(simd, f, span)
        };
    }
}

/// The steps for the bits from `span` up to `N` times that.
#[inline(always)]
fn sum_over_bits<S: Simd, const N: usize>(simd: S, f: &mut [Vector], span: usize) -> usize {
    for group in f.chunks_exact_mut(N * span) {
        for offset in 0..span {
            let mut values = [u32x8::splat(simd, 0); N];
            for index in 0..N {
                values[index] = u32x8::load_array_ref(simd, &group[index * span + offset]);
            }
            for bit in 0..N.ilog2() {
                for index in 0..N {
                    if index >> bit & 1 == 1 {
                        values[index] += values[index ^ 1 << bit];
                    }
                }
            }
            for index in 1..N {
                values[index].store_array(&mut group[index * span + offset]);
            }
        }
    }
    N
}
