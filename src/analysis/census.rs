//! The exact number of boards at each distance, without visiting them.
//!
//! A board is at distance k or more when each of its colours is. If `f(S)` counts the sets
//! within `S` that a colour can take at distance k or more, then by inclusion and exclusion the
//! number of such boards is the sum over all `S` of ± the product of each colour's `f(S)`.
//!
//! A *chunk* fixes the high cells of `S`, and gets `f` for all low ones by a subset-sum
//! transform in the cache. Symmetric chunks have equal sums, so one of each class is done.

use std::num::Wrapping;
use std::sync::Arc;

use itertools::Itertools;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::chunk::Chunks;
use super::slices::{BYTES_PER_SET, Slices, binomial};
use crate::definition::Definition;
use crate::index::{Count, multinomial};
use crate::search::{Event, Job, Journal, Search};
use crate::support::cpu::ones;
use crate::support::error::{Error, Result};
use crate::support::phrases::bytes;

/// The work doubles with each cell: 40 take about an hour on two cores.
const MAX_CELLS: usize = 40;
/// A checkpoint can be made this many times.
const STAGES: usize = 64;

/// The number of cells of each colour.
pub(super) fn colour_sizes(definition: &Definition) -> Vec<usize> {
    let pieces = &definition.rules.goals[0].0;
    (0..definition.rules.values.count())
        .map(|colour| pieces.iter().filter(|&&piece| usize::from(piece) == colour).count())
        .collect()
}

pub(super) fn outline(definition: &Definition) -> String {
    let sizes = colour_sizes(definition);
    let boards = Count::exactly(multinomial(sizes.iter().copied()));
    let sets = sizes
        .iter()
        .unique()
        .fold(0_u64, |sum, &size| sum.saturating_add(binomial(definition.rules.cells(), size)));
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

    let census = Chunks::new(slices, &sizes)?;
    let narrow = boards <= u64::MAX.into();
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
                    "this census was begun with another --no-symmetry; resume it with the same \
                     options",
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
        let part = |chunks: &[(u64, u128)]| {
            let mut scratch = census.scratch()?;
            // The terms are huge, but the result fits, so arithmetic that wraps is exact.
            let sums =
                if narrow { Chunks::sums::<Wrapping<u64>> } else { Chunks::sums::<Wrapping<u128>> };
            let weighted = |&(high, images): &(u64, u128)| {
                sums(&census, high, &mut scratch)
                    .into_iter()
                    .map(move |sum| Wrapping(sum) * Wrapping(images))
            };
            let parts: Vec<Vec<_>> = chunks.iter().map(weighted).map(Iterator::collect).collect();
            search.tell(Event::Advanced(chunks.len() as u64));
            Ok(parts)
        };
        for part in
            stage.par_chunks(4).with_max_len(1).map(part).collect::<Result<Vec<_>>>()?.concat()
        {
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

    let modulus = if narrow { u64::MAX.into() } else { u128::MAX };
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
