//! Counts the *far sets* of a [chunk](super::chunk): the sets at a threshold distance or farther.
//!
//! A set of the chunk consists of a *part*, which is a subset of the chunk's high cells, and some
//! low cells. In a [slice](super::slices), the sets with the same part lie side by side as a *row*.
//! So the counts for all low sets of one size are sums over rows, taken in vectors of bytes.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64, u8x64, u32x16};

use super::slices::PADDING;
use crate::index::{binomial, set_rank};
use crate::support::cpu::prefetch;

/// This many thresholds are counted in one pass, since the rows do not fit in the L2 cache.
pub(super) const AT_ONCE: usize = 4;
/// The number of low sets that are counted together: one cache line of each row.
const TILE: usize = 64;
/// A byte can count this many rows.
const ROWS_OF_A_BYTE: usize = u8::MAX as usize;
/// The counts begin with this many zeros, which stand for sets that are larger than the colour.
const ZEROS: usize = 3;

const _: () = assert!(2 * TILE <= PADDING, "a tile and the one after it lie within a slice");

/// Counts the far sets of `size` cells, where the lowest `low` bits of a mask are the low cells.
pub(super) struct FarSets<'a> {
    distances: &'a [u8],
    size: usize,
    low: usize,
    /// For each number of low cells, the index where those sets' counts start. The end comes last.
    starts: Vec<usize>,
    /// For each subset of the low cells above the lowest three, four indexes into the counts. They
    /// locate the sets that add none, one, two and all of the lowest three cells.
    pub(super) places: Vec<[u32; 4]>,
}

/// For each number of low cells, where each row of a chunk starts in the slice.
pub(super) struct Rows(Vec<Vec<usize>>);

impl<'a> FarSets<'a> {
    pub(super) fn new(distances: &'a [u8], size: usize, low: usize) -> Self {
        let mut starts = vec![ZEROS];
        for cells in 0..=size.min(low) {
            starts.push(starts[cells] + binomial(low, cells) as usize);
        }
        let place = |set: u64| match set.count_ones() as usize {
            cells if cells > size || set >> low != 0 => 0,
            cells => (starts[cells] + set_rank(set)) as u32,
        };
        let uppers = (0..1_u64 << low).step_by(8);
        let places = uppers.map(|upper| [0, 1, 3, 7].map(|lowest| place(upper | lowest))).collect();
        Self { distances, size, low, starts, places }
    }

    /// The number of counts per threshold, with room for the last tile to write past the last set.
    pub(super) fn length(&self) -> usize {
        (self.starts[self.starts.len() - 1] + TILE).next_multiple_of(TILE)
    }

    pub(super) fn rows(&self, high: u64) -> Rows {
        let mut rows = vec![Vec::new(); self.starts.len() - 1];
        // Visit every subset of `high`, from `high` itself down to the empty set.
        for part in std::iter::successors(Some(high), |part| Some(part.checked_sub(1)? & high)) {
            if let Some(low_cells) = self.size.checked_sub(part.count_ones() as usize)
                && low_cells <= self.low
            {
                rows[low_cells].push(set_rank(part << self.low | ((1 << low_cells) - 1)));
            }
        }
        Rows(rows)
    }

    /// Writes the counts for [`AT_ONCE`] consecutive thresholds from `first`, one after the other.
    pub(super) fn count(&self, Rows(rows): &Rows, first: u8, counts: &mut [u32]) {
        let length = self.length();
        let thresholds = std::array::from_fn(|step| first.saturating_add(step as u8));
        dispatch!(Level::new(), simd => {
            for (rows, ends) in rows.iter().zip(self.starts.windows(2)) {
                for offset in (0..ends[1] - ends[0]).step_by(TILE) {
                    for first_row in (0..rows.len().max(1)).step_by(ROWS_OF_A_BYTE) {
                        let batch = &rows[first_row..rows.len().min(first_row + ROWS_OF_A_BYTE)];
                        let tiles = count_tile(simd, &self.distances[offset..], batch, thresholds);
                        for (step, tile) in tiles.into_iter().enumerate() {
                            let sums = &mut counts[step * length + ends[0] + offset..][..TILE];
                            store_widened(simd, tile, sums, first_row > 0);
                        }
                    }
                }
            }
        });
    }
}

/// For each threshold and each place in a tile, counts the rows at that distance or farther.
#[inline(always)]
fn count_tile<S: Simd>(
    simd: S,
    distances: &[u8],
    rows: &[usize],
    thresholds: [u8; AT_ONCE],
) -> [i8x64<S>; AT_ONCE] {
    // Only signed bytes can be compared in one instruction, so the sign bit is flipped.
    let sign = i8x64::splat(simd, i8::MIN);
    let one = i8x64::splat(simd, 1);
    let zero = i8x64::splat(simd, 0);
    let mut tiles = [zero; AT_ONCE];
    let mut below = [zero; AT_ONCE];
    for step in 0..AT_ONCE {
        below[step] = i8x64::splat(simd, (thresholds[step] - 1) as i8) ^ sign;
    }
    for &row in rows {
        let bytes: &[i8] = bytemuck::cast_slice(&distances[row..row + 2 * TILE]);
        prefetch(&bytes[2 * TILE - 1]);
        let signed = i8x64::from_slice(simd, &bytes[..TILE]) ^ sign;
        for step in 0..AT_ONCE {
            tiles[step] += signed.simd_gt(below[step]).select(one, zero);
        }
    }
    tiles
}

/// Writes the counts of a tile to `sums`, or adds them to `sums` if `adds` is true.
#[inline(always)]
fn store_widened<S: Simd>(simd: S, tile: i8x64<S>, sums: &mut [u32], adds: bool) {
    let (low, high) = tile.bitcast::<u8x64<S>>().widen();
    let quarters = [low.widen(), high.widen()];
    let sums: &mut [[u32; 16]] = sums.as_chunks_mut().0;
    for half in 0..2 {
        for (quarter, mut counts) in [quarters[half].0, quarters[half].1].into_iter().enumerate() {
            if adds {
                counts += u32x16::load_array_ref(simd, &sums[2 * half + quarter]);
            }
            counts.store_array(&mut sums[2 * half + quarter]);
        }
    }
}
