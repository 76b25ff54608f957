//! The exact number of boards at each distance, without visiting them.
//!
//! A board is at distance k or more when each of its colours is. If `f(S)` counts the sets
//! within `S` that a colour can take at distance k or more, then by inclusion and exclusion the
//! number of such boards is the sum over all `S` of ± the product of each colour's `f(S)`.
//!
//! A *chunk* fixes the high cells of `S`, and gets `f` for all low ones by a subset-sum
//! transform in the cache. Symmetric chunks have equal sums, so one of each class is done.

use std::num::Wrapping;
use std::ops::{Add, Mul, Sub};
use std::sync::Arc;

use itertools::Itertools;
use num_traits::{AsPrimitive, ToPrimitive, Zero};
use rayon::prelude::*;

use super::slices::{BYTES_PER_SET, PADDING, Slices, binomial, position, sets};
use crate::error::{Error, Result};
use crate::index::{Count, multinomial};
use crate::puzzle::Definition;
use crate::search::{Event, Job, Journal, Search};
use crate::support::cpu::{ones, vectorized};
use crate::support::words::bytes;

/// The work doubles with each cell: 40 take about an hour on two cores.
const MAX_CELLS: usize = 40;
/// A checkpoint can be made this many times.
const STAGES: usize = 64;

/// `f` for the 8 subsets of the three lowest cells.
type Vector = [u32; 8];

/// The number of cells of each colour.
pub(super) fn colour_sizes(definition: &Definition) -> Vec<usize> {
    let pieces = &definition.mechanism.goals[0].0;
    (0..definition.mechanism.values.count())
        .map(|colour| pieces.iter().filter(|&&piece| usize::from(piece) == colour).count())
        .collect()
}

pub(super) fn outline(definition: &Definition) -> String {
    let sizes = colour_sizes(definition);
    let boards = Count::exactly(multinomial(sizes.iter().copied()));
    let sets = sizes
        .iter()
        .unique()
        .fold(0_u64, |sum, &size| sum.saturating_add(binomial(definition.mechanism.cells(), size)));
    let memory = bytes(sets.saturating_mul(BYTES_PER_SET).saturating_add(Search::overhead()));
    let method = "census: one search for a single colour, then inclusion and exclusion";
    format!("states  {boards} (exact)\nengine  {method}\nmemory  up to {memory}")
}

/// The number of boards at each distance, with the journal to discard once they are reported.
pub(super) fn census(
    definition: &Definition,
    slices: &Slices,
    search: &Search,
) -> Result<(Vec<u128>, Option<Arc<Journal>>)> {
    let sizes = colour_sizes(definition);
    let boards =
        multinomial(sizes.iter().copied()).to_u128().filter(|_| slices.bits() <= MAX_CELLS);
    let boards = boards.ok_or_else(|| {
        Error::TooLarge(format!("the census is limited to {MAX_CELLS} cells and 2^128 boards"))
    })?;
    let job = Job {
        puzzle: definition.name.clone(),
        fingerprint: definition.fingerprint(),
        method: format!("census, low cells: {}", slices.low),
    };
    let journal =
        Journal::open(&Search { work_dir: search.work_dir.clone(), ..search.auxiliary() }, job)?;

    let colours = sizes
        .iter()
        .sorted()
        .dedup_with_count()
        .map(|(alike, &size)| Colour::new(slices, size, alike));
    let census = Census {
        colours: colours.collect::<Result<_>>()?,
        bits: slices.bits(),
        low: slices.low,
        beyond: slices.max_distance(&sizes)? + 1,
    };
    let chunks = chunk_classes(slices, search.symmetry);
    let stages = chunks.chunks(chunks.len().div_ceil(STAGES));

    // Entry k - 1 is the number of boards at distance k or more.
    let mut sums = vec![Wrapping(0_u128); census.beyond.into()];
    let mut done: Vec<u64> = Vec::new();
    search.tell(Event::Started { unit: "census chunks", total: Some(chunks.len() as u64) });
    if let Some(journal) = &journal {
        let restore = |_: &[u64], record: &[u64]| {
            let (&total, saved) = record.split_first().unwrap_or((&0, &[]));
            if total != chunks.len() as u64 || saved.len() != 2 * sums.len() {
                return Err(Error::input(
                    "this census was begun with another --no-symmetry; resume it with the same options",
                ));
            }
            bytemuck::cast_slice_mut(&mut sums).copy_from_slice(saved);
            Ok(())
        };
        done = journal.resume(restore)?.unwrap_or_default();
        if !done.is_empty() {
            search.tell(Event::Note("resuming the census"));
        }
        search.tell(Event::Advanced(done.iter().sum()));
    }
    for stage in stages.skip(done.len()) {
        let parts = stage.par_iter().map_init(
            || census.scratch(),
            |scratch, &(high, images)| {
                // The terms are huge, but the result fits, so arithmetic that wraps is exact.
                let sums = if boards <= u64::MAX.into() {
                    census.chunk::<u64>(high, scratch)
                } else {
                    census.chunk::<u128>(high, scratch)
                };
                search.tell(Event::Advanced(1));
                sums.into_iter().map(|sum| Wrapping(sum) * Wrapping(images)).collect_vec()
            },
        );
        for part in parts.collect::<Vec<_>>() {
            sums.iter_mut().zip(part).for_each(|(sum, more)| *sum += more);
        }
        done.push(stage.len() as u64);
        if let Some(journal) = journal.as_ref().filter(|journal| journal.is_due(0)) {
            journal.checkpoint(&done, 0, || {
                Ok([&[chunks.len() as u64], bytemuck::cast_slice(&sums)].concat())
            })?;
        }
    }
    search.tell(Event::Finished);

    let modulus = if boards <= u64::MAX.into() { u64::MAX.into() } else { u128::MAX };
    let at_least = [boards].into_iter().chain(sums.iter().map(|sum| sum.0 & modulus));
    Ok((at_least.tuple_windows().map(|(these, farther)| these - farther).collect(), journal))
}

/// The least high part of each symmetry class, with the size of the class.
fn chunk_classes(slices: &Slices, symmetry: bool) -> Vec<(u64, u128)> {
    let symmetries = slices.high_symmetries();
    let class = |high: u64| {
        let images = symmetries.iter().take(if symmetry { usize::MAX } else { 1 });
        let images = images
            .map(|perm| ones(high).map(|bit| 1 << perm[bit]).sum::<u64>())
            .sorted_unstable()
            .dedup()
            .collect_vec();
        (images[0] == high).then_some((high, images.len() as u128))
    };
    (0..1_u64 << (slices.bits() - slices.low)).into_par_iter().filter_map(class).collect()
}

/// The colours that have one number of cells.
struct Colour<'a> {
    size: usize,
    alike: usize,
    distances: &'a [u8],
    /// For each number of low cells, their sets in order.
    low_sets: Vec<Vec<u16>>,
}

impl<'a> Colour<'a> {
    fn new(slices: &'a Slices, size: usize, alike: usize) -> Result<Self> {
        let low_sets = (0..=size)
            .map(|count| sets(slices.low, count, 0).map(|set| set as u16).collect())
            .collect();
        Ok(Self { size, alike, distances: slices.slice(size)?, low_sets })
    }

    /// For each number of low cells, where the sets that share a part of `high` start.
    fn rows(&self, high: u64, low: usize) -> Vec<Vec<usize>> {
        let mut rows = vec![Vec::new(); self.size + 1];
        for part in std::iter::successors(Some(high), |part| Some(part.checked_sub(1)? & high)) {
            if let Some(rest) =
                self.size.checked_sub(part.count_ones() as usize).filter(|&rest| rest <= low)
            {
                rows[rest].push(position(part << low | ((1 << rest) - 1)));
            }
        }
        rows
    }

    /// Makes `f` count the sets at `threshold` or farther within each subset of the chunk.
    #[inline(always)]
    fn count_subsets(&self, rows: &[Vec<usize>], threshold: u8, f: &mut [Vector]) {
        const SUPERSETS: [Vector; 8] = {
            let (mut masks, mut index) = ([[0; 8]; 8], 0);
            while index < 64 {
                masks[index / 8][index % 8] =
                    if (index / 8) & !(index % 8) == 0 { u32::MAX } else { 0 };
                index += 1;
            }
            masks
        };
        f.fill([0; 8]);
        for (low_sets, rows) in self.low_sets.iter().zip(rows) {
            for (tile, low_sets) in low_sets.chunks(PADDING).enumerate() {
                // A byte can count this many rows.
                for rows in rows.chunks(255) {
                    let mut counts = [0_u8; PADDING];
                    for row in rows {
                        let distances = &self.distances[row + tile * PADDING..][..PADDING];
                        (0..PADDING).for_each(|index| {
                            counts[index] =
                                counts[index].wrapping_add((distances[index] >= threshold).into())
                        });
                    }
                    for (&set, &count) in low_sets.iter().zip(&counts) {
                        let (into, mask) =
                            (&mut f[usize::from(set / 8)], &SUPERSETS[usize::from(set % 8)]);
                        *into = add(*into, mask.map(|mask| mask & u32::from(count)));
                    }
                }
            }
        }
        let mut span = 1;
        while span < f.len() {
            span *= if 8 * span <= f.len() {
                sum_over_bits::<8>(f, span)
            } else {
                sum_over_bits::<2>(f, span)
            };
        }
    }
}

#[inline(always)]
fn add(a: Vector, b: Vector) -> Vector {
    std::array::from_fn(|lane| a[lane].wrapping_add(b[lane]))
}

/// The steps of the subset-sum transform for the bits from `span` up to `N` times that.
#[inline(always)]
fn sum_over_bits<const N: usize>(f: &mut [Vector], span: usize) -> usize {
    for group in f.chunks_exact_mut(N * span) {
        for offset in 0..span {
            let mut values: [Vector; N] = std::array::from_fn(|index| group[index * span + offset]);
            for bit in (0..N.ilog2()).map(|bit| 1 << bit) {
                for index in 0..N {
                    if index & bit != 0 {
                        values[index] = add(values[index], values[index ^ bit]);
                    }
                }
            }
            (1..N).for_each(|index| group[index * span + offset] = values[index]);
        }
    }
    N
}

struct Census<'a> {
    colours: Vec<Colour<'a>>,
    bits: usize,
    low: usize,
    /// One more than the greatest distance of a colour.
    beyond: u8,
}

impl Census<'_> {
    /// Room for each colour's `f`.
    fn scratch(&self) -> Vec<Vec<Vector>> {
        vec![vec![[0; 8]; (1_usize << self.low).div_ceil(8)]; self.colours.len()]
    }

    /// The chunk's share of the boards at distance 1 or more, 2 or more, and so on.
    fn chunk<T: Copy + Into<u128> + 'static>(
        &self,
        high: u64,
        scratch: &mut [Vec<Vector>],
    ) -> Vec<u128>
    where
        u32: AsPrimitive<T>,
        Wrapping<T>: Zero
            + Add<Output = Wrapping<T>>
            + Sub<Output = Wrapping<T>>
            + Mul<Output = Wrapping<T>>,
    {
        let rows = self.colours.iter().map(|colour| colour.rows(high, self.low)).collect_vec();
        let mut sums = Vec::new();
        for threshold in 1..=self.beyond {
            let sum = vectorized(
                #[inline(always)]
                || {
                    for ((colour, rows), f) in self.colours.iter().zip(&rows).zip(&mut *scratch) {
                        colour.count_subsets(rows, threshold, f);
                    }
                    self.signed_sum::<T>(scratch)
                },
            );
            let negative = (self.bits + high.count_ones() as usize) % 2 == 1;
            sums.push(if negative { Wrapping::zero() - sum } else { sum }.0.into());
        }
        sums
    }

    /// The sum of the products of the colours' `f`, less for the subsets with an odd number of cells.
    #[inline(always)]
    fn signed_sum<T: Copy + 'static>(&self, fs: &[Vec<Vector>]) -> Wrapping<T>
    where
        u32: AsPrimitive<T>,
        Wrapping<T>: Zero
            + Add<Output = Wrapping<T>>
            + Sub<Output = Wrapping<T>>
            + Mul<Output = Wrapping<T>>,
    {
        const TILE: usize = 64;
        let subsets = 1 << self.low;
        // By the parity of the tile's number, a sum for each place in a tile.
        let mut sums = [[Wrapping::<T>::zero(); TILE]; 2];
        let mut products = [Wrapping::<T>::zero(); TILE];
        for (tile, first) in (0..subsets).step_by(TILE).enumerate() {
            for (index, (colour, f)) in self.colours.iter().zip(fs).enumerate() {
                let counts = f.as_flattened()[first..subsets]
                    .iter()
                    .map(|&count| Wrapping::<T>(count.as_()));
                let pairs = products.iter_mut().zip(counts);
                match (index, colour.alike) {
                    (0, 4) => pairs.for_each(|(product, f)| *product = (f * f) * (f * f)),
                    (0, alike) => pairs.for_each(|(product, f)| {
                        *product = (1..alike).fold(f, |power, _| power * f)
                    }),
                    (_, alike) => pairs.for_each(|(product, f)| {
                        *product = (0..alike).fold(*product, |power, _| power * f)
                    }),
                }
            }
            let sums = &mut sums[tile.count_ones() as usize % 2];
            (0..TILE).for_each(|place| sums[place] = sums[place] + products[place]);
        }
        (0..TILE).fold(Wrapping::zero(), |total, place| {
            let even = place.count_ones() as usize % 2;
            total + sums[even][place] - sums[1 - even][place]
        })
    }
}
