//! The edges between stored cosets, which are either stored too, or computed whenever they are needed.
//!
//! An action takes a block's representative to some state. That state's place in the index gives the
//! *source* block, a symmetry and an *edge label*. A search goes backwards, so the source's bits are
//! conjugated by the symmetry, and then multiplied by the label's inverse.

use std::ops::Range;

use itertools::Itertools;
use rayon::prelude::*;

use super::index::CosetIndex;
use crate::reduce::ReducedRules;
use crate::search::Monitor;
use crate::support::error::Result;

/// The edges of this many blocks are stored together, and are found by one task.
const BLOCKS_OF_A_CHUNK: usize = 256;

/// A block that some action leads to, and how its bits map back along that action.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge<Block = usize> {
    pub(super) source: Block,
    /// The label's bit in a block. The identity has bit 0.
    pub(super) label: u16,
    pub(super) symmetry: u8,
}

/// The edges of consecutive blocks.
#[derive(Default)]
struct Chunk {
    /// Where each block's edges start, and where the last ones end.
    starts: Box<[u32]>,
    edges: Box<[Edge<u32>]>,
}

pub(super) struct Edges<'a> {
    index: &'a CosetIndex,
    rules: &'a ReducedRules,
    /// The stored edges, if there are any. A chunk that has none of this process's blocks is empty.
    chunks: Option<Vec<Chunk>>,
}

impl<'a> Edges<'a> {
    /// Edges can be stored only if the index has at most this many blocks.
    pub(super) const MOST_STORED_BLOCKS: u64 = u32::MAX as u64;

    /// Estimates the memory of each block's stored edges.
    pub(super) fn bytes_per_block(rules: &ReducedRules) -> u64 {
        // With conditions, the goal may have only half of the moves that other states have.
        let at_goal = rules.legal_predecessors(&rules.goals[0]).count();
        let edges = if rules.is_group() { at_goal } else { 2 * at_goal };
        (edges * size_of::<Edge<u32>>() + size_of::<u32>()) as u64
    }

    pub(super) fn computed(index: &'a CosetIndex, rules: &'a ReducedRules) -> Self {
        Self { index, rules, chunks: None }
    }

    /// Finds and stores the edges of the `wanted` blocks, on all threads.
    pub(super) fn stored(
        index: &'a CosetIndex,
        rules: &'a ReducedRules,
        wanted: &[Range<usize>],
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let firsts = (0..index.blocks()).into_par_iter().step_by(BLOCKS_OF_A_CHUNK);
        let chunks = firsts.map(|first| {
            monitor.check_cancelled()?;
            let blocks = first..index.blocks().min(first + BLOCKS_OF_A_CHUNK);
            let is_wanted = wanted.iter().any(|own| own.start < blocks.end && first < own.end);
            Ok(if is_wanted { Chunk::of(blocks, index, rules) } else { Chunk::default() })
        });
        Ok(Self { index, rules, chunks: Some(chunks.collect::<Result<_>>()?) })
    }

    #[inline]
    pub(super) fn each_of(&self, block: usize, mut visit: impl FnMut(Edge)) {
        let Some(chunks) = &self.chunks else {
            return each_computed(block, self.index, self.rules, &mut visit);
        };
        let Chunk { starts, edges } = &chunks[block / BLOCKS_OF_A_CHUNK];
        let place = block % BLOCKS_OF_A_CHUNK;
        for &Edge { source, label, symmetry } in
            &edges[starts[place] as usize..starts[place + 1] as usize]
        {
            visit(Edge { source: source as usize, label, symmetry });
        }
    }

    /// The source of a block's first edge, if that is stored.
    #[inline]
    pub(super) fn first_source(&self, block: usize) -> Option<usize> {
        let Chunk { starts, edges } = self.chunks.as_ref()?.get(block / BLOCKS_OF_A_CHUNK)?;
        Some(edges.get(*starts.get(block % BLOCKS_OF_A_CHUNK)? as usize)?.source as usize)
    }
}

fn each_computed(
    block: usize,
    index: &CosetIndex,
    rules: &ReducedRules,
    visit: &mut dyn FnMut(Edge),
) {
    let representative = index.representative(block);
    for action in &rules.actions {
        let next = action.play(&representative, &rules.values);
        if let Some(place) = next.and_then(|next| index.locate(&next)) {
            let (label, symmetry) = (index.conjugated_bit(place), place.symmetry as u8);
            visit(Edge { source: place.block, label, symmetry });
        }
    }
}

impl Chunk {
    fn of(blocks: Range<usize>, index: &CosetIndex, rules: &ReducedRules) -> Self {
        let mut starts = vec![0];
        let mut edges = Vec::new();
        let mut own = Vec::new();
        for block in blocks {
            each_computed(block, index, rules, &mut |Edge { source, label, symmetry }| {
                own.push(Edge { source: source as u32, label, symmetry });
            });
            own.sort_unstable();
            edges.extend(own.drain(..).dedup());
            starts.push(edges.len() as u32);
        }
        Self { starts: starts[..].into(), edges: edges[..].into() }
    }
}
