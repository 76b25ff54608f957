//! One chunk of the [census](super::census): its term for every *threshold* (minimum distance).
//!
//! For each colour, the chunk's [far sets](super::far_sets) are counted by their low cells, and
//! those counts are [summed over subsets](super::subset_sums) to make `f`. The term is the signed
//! sum of the products of the colours' `f`.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};

use itertools::{Itertools, izip};
use num_traits::{AsPrimitive, Zero};

use super::far_sets::{AT_ONCE, FarSets};
use super::slices::Slices;
use super::subset_sums::{Vector, sum_over_subsets};
use crate::support::buffer::Buffer;
use crate::support::cpu::vectorized;
use crate::support::error::Result;

/// The number of subsets whose products are computed together.
const TILE: usize = 256;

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

/// A group of colours that have the same number of cells.
struct Colour<'a> {
    /// The number of colours in the group.
    alike: usize,
    sets: FarSets<'a>,
}

pub(super) struct Chunks<'a> {
    colours: Vec<Colour<'a>>,
    bits: usize,
    low: usize,
    /// The greatest threshold: one more than the greatest distance of a colour.
    pub(super) thresholds: u8,
}

/// One thread's buffers for each colour's counts and `f`, aligned for vectors.
pub(super) struct Scratch {
    counts: Vec<Buffer>,
    fs: Buffer,
}

impl<'a> Chunks<'a> {
    pub(super) fn new(slices: &'a Slices, sizes: &[usize]) -> Self {
        let low = slices.order.low;
        let mut colours = Vec::new();
        for (alike, &size) in sizes.iter().sorted().dedup_with_count() {
            colours.push(Colour { alike, sets: FarSets::new(slices.slice(size), size, low) });
        }
        Self { colours, bits: slices.order.bits(), low, thresholds: slices.max_distance + 1 }
    }

    pub(super) fn scratch(&self) -> Result<Scratch> {
        let counts =
            self.colours.iter().map(|colour| Buffer::zeroed(AT_ONCE * colour.sets.length() / 2));
        let fs = Buffer::zeroed(self.subsets() * self.colours.len() / 2)?;
        Ok(Scratch { counts: counts.collect::<Result<_>>()?, fs })
    }

    /// The length of an `f`: one entry for each subset of the low cells, but at least one tile.
    fn subsets(&self) -> usize {
        TILE.max(1 << self.low)
    }

    /// The chunk's share of the boards at distance 1 or more, 2 or more, and so on.
    pub(super) fn sums<T: Modular>(&self, high: u64, scratch: &mut Scratch) -> Vec<u128> {
        let rows = self.colours.iter().map(|colour| colour.sets.rows(high)).collect_vec();
        let fs: &mut [u32] = bytemuck::cast_slice_mut(&mut scratch.fs);
        let mut sums = vec![0; self.thresholds.into()];
        for (threshold, total) in (1..=self.thresholds).zip(&mut sums) {
            let step = usize::from(threshold - 1) % AT_ONCE;
            for (Colour { sets, .. }, rows, counts, f) in
                izip!(&self.colours, &rows, &mut scratch.counts, fs.chunks_mut(self.subsets()))
            {
                let counts: &mut [u32] = bytemuck::cast_slice_mut(counts);
                if step == 0 {
                    sets.count(rows, threshold, counts);
                }
                let vectors: &mut [Vector] = &mut f.as_chunks_mut().0[..sets.places.len()];
                sum_over_subsets(&counts[step * sets.length()..], &sets.places, vectors);
                f[1 << self.low..].fill(0);
                if f[(1 << self.low) - 1] == 0 {
                    // No set is this far, so none is farther, and all later products are 0.
                    return sums;
                }
            }
            let sum: T = self.signed_sum(fs);
            let negative = (self.bits + high.count_ones() as usize) % 2 == 1;
            *total = if negative { T::zero() - sum } else { sum }.widened();
        }
        sums
    }

    /// The sum of the products of the colours' `f`, negated for subsets of an odd number of cells.
    fn signed_sum<T: Modular>(&self, fs: &[u32]) -> T {
        // With a fixed exponent, a product never leaves the registers.
        match self.colours[..] {
            [Colour { alike: 3, .. }] => signed_sum_of_powers::<T, 3>(fs),
            [Colour { alike: 4, .. }] => signed_sum_of_powers::<T, 4>(fs),
            _ => vectorized(
                #[inline(always)]
                || self.signed_sum_of_products(fs),
            ),
        }
    }

    #[inline(always)]
    fn signed_sum_of_products<T: Modular>(&self, fs: &[u32]) -> T {
        // There is a sum for each place in a tile, kept apart by the parity of the tile's number.
        let mut sums = [[T::zero(); TILE]; 2];
        for tile in 0..self.subsets() / TILE {
            let mut products = [T::from_count(1); TILE];
            for (colour, f) in self.colours.iter().zip(fs.chunks(self.subsets())) {
                for _ in 0..colour.alike {
                    for (product, &count) in products.iter_mut().zip(&f[tile * TILE..][..TILE]) {
                        *product = *product * T::from_count(count);
                    }
                }
            }
            for (sum, &product) in sums[parity(tile)].iter_mut().zip(&products) {
                *sum = *sum + product;
            }
        }
        signed(|place| sums[0][place] - sums[1][place], TILE)
    }
}

#[inline(always)]
fn parity(subset: usize) -> usize {
    subset.count_ones() as usize % 2
}

/// Sums `term` over `0..subsets`, negating it for subsets with an odd number of cells.
#[inline(always)]
fn signed<T: Modular>(term: impl Fn(usize) -> T, subsets: usize) -> T {
    (0..subsets).fold(T::zero(), |sum, subset| match parity(subset) {
        0 => sum + term(subset),
        _ => sum - term(subset),
    })
}

/// Computes the signed sum when all colours have the same size. `EXPONENT` must be 3 or 4.
fn signed_sum_of_powers<T: Modular, const EXPONENT: usize>(f: &[u32]) -> T {
    let power = |count: u32| {
        let base = T::from_count(count);
        let square = base * base;
        if EXPONENT == 3 { square * base } else { square * square }
    };
    vectorized(
        #[inline(always)]
        || {
            // Each word holds the counts of two subsets, and the second subset has one more cell.
            let tiles: &[[u64; TILE / 2]] = bytemuck::cast_slice(f).as_chunks().0;
            let mut sums = [[T::zero(); TILE / 2]; 2];
            for (number, tile) in tiles.iter().enumerate() {
                for (sum, &pair) in sums[parity(number)].iter_mut().zip(tile) {
                    *sum = *sum + power(pair as u32) - power((pair >> u32::BITS) as u32);
                }
            }
            signed(|place| sums[0][place] - sums[1][place], TILE / 2)
        },
    )
}
