//! The exact number of boards at each distance, without visiting them.
//!
//! A board is at distance k or more when each of its colours is. If `f(S)` counts the sets
//! within `S` that a colour can take at distance k or more, then by inclusion and exclusion the
//! number of such boards is the sum over all `S` of ± the product of each colour's `f(S)`. That is
//! the method of Björklund, Husfeldt and Koivisto, "Set partitioning via inclusion-exclusion"
//! (2009).
//!
//! The cells are split into *high* and *low* cells by their bits in a mask. A *chunk* fixes the
//! high cells of `S`, and gets `f` for every choice of low cells by a subset-sum transform that
//! fits in the cache. Symmetric chunks have equal sums, so only one chunk of each orbit is
//! computed.

use std::num::Wrapping;
use std::sync::Mutex;

use itertools::Itertools;
use rayon::prelude::*;

use super::chunk::{Chunks, Scratch};
use super::slices::Slices;
use crate::index::CellOrder;
use crate::search::Monitor;
use crate::search::{Context, Event};
use crate::storage::CheckpointStore;
use crate::support::cpu::ones;
use crate::support::error::{Conflict, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::sync::locked;

/// The census runs in at most this many stages, and may save a checkpoint after each. Changing the
/// number invalidates existing checkpoints.
const STAGES: usize = 64;
/// How many chunks one task takes.
const TASK: usize = 2;

/// Entry k - 1 is a partial sum of the number of boards at distance k or more. The terms are huge,
/// but the result fits, so wrapping arithmetic is exact.
type Sums = Vec<Wrapping<u128>>;

/// An orbit of `size` symmetric chunks, represented by the least mask of high cells.
struct ChunkClass {
    high: u64,
    size: u128,
}

pub(super) struct Census<'a> {
    chunks: Chunks<'a>,
    classes: Vec<ChunkClass>,
    boards: u128,
}

impl<'a> Census<'a> {
    /// Prepares a census of the boards whose colours have these `sizes`. `boards` is their number.
    pub(super) fn new(slices: &'a Slices, sizes: &[usize], boards: u128, symmetry: bool) -> Self {
        Self {
            chunks: Chunks::new(slices, sizes),
            classes: chunk_classes(&slices.order, symmetry),
            boards,
        }
    }

    /// The number of boards at each distance.
    pub(super) fn run(
        &self,
        store: Option<&CheckpointStore>,
        context: &Context,
    ) -> Result<Vec<u128>> {
        let total = self.classes.len() as u64;
        let sums = context.even_task("census chunks", total, || self.sum_stages(store, context))?;
        let mask = if self.is_narrow() { u64::MAX.into() } else { u128::MAX };
        let at_least = [self.boards].into_iter().chain(sums.iter().map(|sum| sum.0 & mask));
        let counts = at_least.tuple_windows().map(|(these, farther)| {
            these.checked_sub(farther).expect("no more boards are far than are nearly as far")
        });
        Ok(counts.collect())
    }

    /// Whether the number of boards fits in 64 bits, so that 64-bit sums are exact.
    fn is_narrow(&self) -> bool {
        self.boards <= u64::MAX.into()
    }

    fn sum_stages(&self, store: Option<&CheckpointStore>, context: &Context) -> Result<Sums> {
        let mut sums = vec![Wrapping(0); self.chunks.thresholds.into()];
        // `done` holds the number of chunks in each finished stage.
        let mut done = LevelSizes::new();
        if let Some(store) = store {
            done = store.resume(|_, record| self.restore(record, &mut sums, store))?;
        }
        if !done.is_empty() {
            context.emit(Event::Note("resuming the census"));
            context.advance(done.total());
        }
        let mut scratches = Vec::new();
        for _ in 0..rayon::current_num_threads() {
            scratches.push(Mutex::new(self.chunks.scratch()?));
        }
        let sum_classes = |classes: &[ChunkClass]| {
            let scratch = &scratches[rayon::current_thread_index().unwrap_or(0)];
            self.sum_classes(classes, &mut locked(scratch), context)
        };
        for stage in
            self.classes.chunks(self.classes.len().div_ceil(STAGES)).skip(done.len() as usize)
        {
            let tasks = stage.par_chunks(TASK).with_max_len(1);
            let parts: Vec<Sums> = tasks.map(sum_classes).collect::<Result<_>>()?;
            for (sum, more) in parts.into_iter().flat_map(|part| part.into_iter().enumerate()) {
                sums[sum] += more;
            }
            done.push_at(done.len(), stage.len() as u64);
            if let Some(store) = store {
                store.save_if_due(&done, 0, || Ok(self.record(&sums)))?;
            }
        }
        Ok(sums)
    }

    fn sum_classes(
        &self,
        classes: &[ChunkClass],
        scratch: &mut Scratch,
        context: &Context,
    ) -> Result<Sums> {
        context.check_cancelled()?;
        let mut sums = vec![Wrapping(0); self.chunks.thresholds.into()];
        for class in classes {
            let terms = if self.is_narrow() {
                self.chunks.sums::<Wrapping<u64>>(class.high, scratch)
            } else {
                self.chunks.sums::<Wrapping<u128>>(class.high, scratch)
            };
            for (sum, term) in sums.iter_mut().zip(terms) {
                *sum += Wrapping(term) * Wrapping(class.size);
            }
        }
        context.advance(classes.len() as u64);
        Ok(sums)
    }

    /// Builds a checkpoint's record: the number of chunk orbits, then the sums so far.
    fn record(&self, sums: &Sums) -> Vec<u64> {
        [&[self.classes.len() as u64], bytemuck::cast_slice(sums)].concat()
    }

    fn restore(&self, record: &[u64], sums: &mut Sums, store: &CheckpointStore) -> Result<()> {
        let words: &mut [u64] = bytemuck::cast_slice_mut(sums);
        match record.split_first() {
            Some((&chunks, saved))
                if chunks == self.classes.len() as u64 && saved.len() == words.len() =>
            {
                words.copy_from_slice(saved);
                Ok(())
            }
            _ => {
                Err(store.conflict(Conflict::OtherMethod("a census with other symmetries".into())))
            }
        }
    }
}

fn chunk_classes(order: &CellOrder, symmetry: bool) -> Vec<ChunkClass> {
    let mut symmetries = order.high_symmetries();
    if !symmetry {
        symmetries.truncate(1);
    }
    let highs = (0..1_u64 << (order.bits() - order.low)).into_par_iter();
    highs.filter_map(|high| class_if_least(high, &symmetries)).collect()
}

fn class_if_least(high: u64, symmetries: &[Vec<usize>]) -> Option<ChunkClass> {
    let images = symmetries.iter().map(|perm| ones(high).map(|bit| 1 << perm[bit]).sum::<u64>());
    let class = images.sorted_unstable().dedup().collect_vec();
    (class[0] == high).then_some(ChunkClass { high, size: class.len() as u128 })
}
