//! Making a level of the dial engine: each block pulls in the frontiers of the blocks that feed it,
//! through shifts under masks.

use std::ops::Range;

use rayon::prelude::*;

use super::index::DialIndex;
use super::shifts::{Line, Shift, Shifts};
use super::transfers::Transfers;
use crate::engine::planes::{
    BlockSource, Candidates, Frontier, FrontierLines, KnownBlock, LevelStep, PlaneEngine,
    expand_small_by_ranks, small_frontier_of_blocks,
};
use crate::graph::Ranking;
use crate::reduce::ReducedRules;
use crate::search::{Monitor, NextLevel};
use crate::storage::{Geometry, LINE_WORDS, SmallLevel};
use crate::support::cpu::{ones, prefetch, vectorized};
use crate::support::error::Result;

pub(crate) struct DialEngine<'a> {
    index: &'a DialIndex,
    rules: &'a ReducedRules,
    shifts: &'a [Shifts],
    /// For each block from `first_block` on that this process owns, its source blocks, each with an
    /// index into `shifts`.
    sources: Vec<Box<[(u32, u32)]>>,
    first_block: usize,
}

impl<'a> DialEngine<'a> {
    pub(crate) fn new(
        index: &'a DialIndex,
        transfers: &'a Transfers,
        rules: &'a ReducedRules,
        own_blocks: Range<usize>,
    ) -> Self {
        assert!(rules.barred.is_empty(), "no mask keeps barred patterns out");
        let first_block = own_blocks.start;
        let blocks = (first_block as u32..own_blocks.end as u32).into_par_iter();
        let sources = blocks.map(|block| transfers.sources(block, index).collect()).collect();
        Self { index, rules, shifts: &transfers.shifts, sources, first_block }
    }

    /// The most memory that an engine for this many `blocks` takes, including its transfers.
    pub(crate) fn bytes(blocks: usize, transfers: &Transfers) -> u64 {
        const LIST_BYTES: usize = 32;
        let of_a_block = LIST_BYTES + transfers.most_sources() * size_of::<(u32, u32)>();
        transfers.bytes() + blocks as u64 * of_a_block as u64
    }

    pub(crate) fn geometry(index: &DialIndex) -> Geometry {
        Geometry::new(index.blocks, index.block_bits() / 64, index.block_states)
    }

    /// Lists the blocks that can add states to `block`, each with its shifts. A block is skipped if
    /// the cache lines that those shifts read hold no frontier state.
    #[inline(always)]
    fn live<'s>(
        &'s self,
        block: usize,
        lines: FrontierLines<'s>,
    ) -> impl Iterator<Item = (usize, &'s Shifts)> {
        let sources = self.sources[block - self.first_block].iter();
        let sources =
            sources.map(|&(source, number)| (source as usize, &self.shifts[number as usize]));
        sources.filter(move |&(source, shifts)| lines[source] & shifts.reads != 0)
    }
}

impl BlockSource for DialEngine<'_> {
    fn each_source(&self, block: usize, visit: impl FnMut(usize)) {
        let sources = self.sources[block - self.first_block].iter();
        sources.map(|&(source, _)| source as usize).for_each(visit);
    }

    fn reaches(&self, block: usize, frontier_lines: FrontierLines<'_>) -> bool {
        self.live(block, frontier_lines).next().is_some()
    }

    fn fill(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        _: KnownBlock<'_>,
        candidates: &mut Candidates,
    ) -> bool {
        if !self.reaches(block, frontier.lines) {
            return false;
        }
        // The lines are scattered, so the processor would not prefetch them by itself.
        for (source, shifts) in self.live(block, frontier.lines) {
            let words = frontier.block(source);
            ones(frontier.lines[source] & shifts.reads)
                .for_each(|line| prefetch(&words[line * LINE_WORDS]));
        }
        for (source, shifts) in self.live(block, frontier.lines) {
            let words = frontier.block(source);
            vectorized(
                #[inline(always)]
                || transfer(shifts, words, frontier.lines[source], candidates),
            );
        }
        true
    }
}

/// ORs into `candidates` what the shifts take from these `lines` of the source, and maybe more.
#[inline(always)]
fn transfer(all: &Shifts, source: &[u64], lines: u128, candidates: &mut Candidates) {
    let targets: &mut [[u64; LINE_WORDS]] = candidates.0.as_chunks_mut().0;
    let mut spare = [0; LINE_WORDS + 1];
    for line in all.lines.iter().filter(|line| line.reads & lines != 0) {
        let mut gained = targets[line.number];
        for &Shift { word, mask, .. } in &all.shifts[line.aligned.clone()] {
            let words = window(source, word.into(), &mut spare);
            let Line(mask) = &all.masks[mask as usize];
            for index in 0..LINE_WORDS {
                gained[index] |= words[index] & mask[index];
            }
        }
        for &Shift { word, bit, mask } in &all.shifts[line.unaligned.clone()] {
            let words = window(source, word.into(), &mut spare);
            let Line(mask) = &all.masks[mask as usize];
            for index in 0..LINE_WORDS {
                gained[index] |=
                    (words[index] >> bit | words[index + 1] << (64 - bit)) & mask[index];
            }
        }
        targets[line.number] = gained;
    }
}

/// The consecutive words that one shift reads: a cache line's worth, and one more.
type Window = [u64; LINE_WORDS + 1];

/// Returns the window that starts at word `first`. A window that reaches outside the block is built
/// in `spare`, and no mask selects its words from outside.
#[inline(always)]
fn window<'a>(block: &'a [u64], first: isize, spare: &'a mut Window) -> &'a Window {
    if let Some(words) = block.get(first as usize..).and_then(<[u64]>::first_chunk) {
        return words;
    }
    for (word, place) in spare.iter_mut().zip(first..) {
        *word = block[place.clamp(0, block.len() as isize - 1) as usize];
    }
    spare
}

impl PlaneEngine for DialEngine<'_> {
    fn extend(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        step.extend(next.distance, 0..Self::geometry(self.index).segments(), self, monitor)
    }

    fn small_frontier_limit(&self) -> u64 {
        small_frontier_of_blocks(self.index.blocks, self.rules.actions.len())
    }

    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        _: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()> {
        expand_small_by_ranks(frontier, level, |ranks, before| {
            for &rank in ranks {
                let state = self.index.unrank(rank);
                before.extend(
                    self.rules
                        .legal_predecessors(&state)
                        .filter_map(|state| self.index.rank(&state)),
                );
            }
            Ok(())
        })
    }
}
