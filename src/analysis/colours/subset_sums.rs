//! The subset-sum transform: for each set of low cells, the sum of the counts of its subsets.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

/// The sums for the 8 subsets of the three lowest cells.
pub(super) type Vector = [u32; 8];

/// A tile of this many vectors fills half the L1 cache, and does all its own steps while there.
const TILE: usize = 512;

/// Writes the subset sums of `counts` to `sums`. `places` locates the counts for each vector, as in
/// [`FarSets`](super::far_sets::FarSets).
pub(super) fn sum_over_subsets(counts: &[u32], places: &[[u32; 4]], sums: &mut [Vector]) {
    dispatch!(Level::new(), simd => {
        for (tile, places) in sums.chunks_mut(TILE).zip(places.chunks(TILE)) {
            for (vector, &places) in tile.iter_mut().zip(places) {
                sum_over_lowest(simd, counts, places).store_array(vector);
            }
            sum_from(simd, tile, 1);
        }
        sum_from(simd, sums, TILE);
    });
}

/// Applies the transform's steps for the three lowest cells, giving one vector.
#[inline(always)]
fn sum_over_lowest<S: Simd>(simd: S, counts: &[u32], places: [u32; 4]) -> u32x8<S> {
    let [none, one, two, all] = places.map(|place| place as usize);
    // Sets that are larger than the colour have the place 0.
    if one == 0 {
        return u32x8::splat(simd, counts[none]);
    }
    let singles = &counts[one..one + 3];
    let pairs = &counts[two..two + 3];
    u32x8::splat(simd, counts[none])
        + in_supersets::<S, 0b001>(simd, singles[0])
        + in_supersets::<S, 0b010>(simd, singles[1])
        + in_supersets::<S, 0b100>(simd, singles[2])
        + in_supersets::<S, 0b011>(simd, pairs[0])
        + in_supersets::<S, 0b101>(simd, pairs[1])
        + in_supersets::<S, 0b110>(simd, pairs[2])
        + in_supersets::<S, 0b111>(simd, counts[all])
}

/// Puts `count` in the lanes of the supersets of `SET`, and 0 in the other lanes.
#[inline(always)]
fn in_supersets<S: Simd, const SET: usize>(simd: S, count: u32) -> u32x8<S> {
    let mask: Vector = std::array::from_fn(|lane| if SET & !lane == 0 { u32::MAX } else { 0 });
    u32x8::splat(simd, count) & u32x8::load_array_ref(simd, &mask)
}

/// Applies the transform's steps for each bit of a vector's index, from the bit of value `span` up.
#[inline(always)]
fn sum_from<S: Simd>(simd: S, sums: &mut [Vector], mut span: usize) {
    while span < sums.len() {
        span *= match sums.len() / span {
            2 => sum_over_bits::<S, 2>(simd, sums, span),
            4 | 16 => sum_over_bits::<S, 4>(simd, sums, span),
            _ => sum_over_bits::<S, 8>(simd, sums, span),
        };
    }
}

/// Applies the steps for the index bits from `span` to below `N * span`, in registers. Returns `N`.
#[inline(always)]
fn sum_over_bits<S: Simd, const N: usize>(simd: S, sums: &mut [Vector], span: usize) -> usize {
    for group in sums.chunks_exact_mut(N * span) {
        let mut rest = group;
        let parts: [&mut [Vector]; N] =
            std::array::from_fn(|_| rest.split_off_mut(..span).expect("a group has so many parts"));
        #[expect(clippy::needless_range_loop, reason = "the offset is one within each part")]
        for offset in 0..span {
            let mut values = [u32x8::splat(simd, 0); N];
            for index in 0..N {
                values[index] = u32x8::load_array_ref(simd, &parts[index][offset]);
            }
            for bit in 0..N.ilog2() {
                for index in 0..N {
                    if index >> bit & 1 == 1 {
                        values[index] += values[index ^ 1 << bit];
                    }
                }
            }
            for index in 1..N {
                values[index].store_array(&mut parts[index][offset]);
            }
        }
    }
    N
}
