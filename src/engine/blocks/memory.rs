//! The memory that the block engine's index and planes take. Sizes are in bytes.

use super::edges::Edges;
use super::index::{CosetIndex, IndexSize};
use crate::engine::job::{Job, Lack};
use crate::engine::planes::{Fit, PlaneMemory};
use crate::index::{CosetLayout, Encoding};

/// Edges are stored if they take at most an eighth of the available memory.
const STORED_EDGES_DIVISOR: u64 = 8;
/// Each block also has the size of its orbit, and with one bit a state a count of its own.
const BYTES_BESIDE_EDGES: u64 = 3;

/// The memory of a search under one layout and encoding.
#[derive(Clone, Copy)]
pub(super) struct BlockMemory {
    pub(super) encoding: Encoding,
    pub(super) index: IndexSize,
    /// The share of the stored cosets that each plane has room for.
    plane_share: f64,
    block_bytes: u64,
    edges_per_block: u64,
}

impl BlockMemory {
    /// Returns `None` if the layout is ranked, and the puzzle's cosets cannot be ranked.
    pub(super) fn new(
        job: &Job<'_, '_>,
        layout: &CosetLayout,
        encoding: Encoding,
        plane_share: f64,
    ) -> Option<Self> {
        let reduction = job.reduction();
        Some(Self {
            encoding,
            index: IndexSize::new(reduction, layout, encoding == Encoding::OneBit)?,
            plane_share,
            block_bytes: layout.bits() as u64 / 8,
            edges_per_block: Edges::bytes_per_block(&reduction.rules),
        })
    }

    /// The same memory, once the index is built and tells how its blocks divide between the planes.
    pub(super) fn for_index(self, index: &CosetIndex) -> Self {
        Self { plane_share: index.geometry().blocks as f64 / index.blocks() as f64, ..self }
    }

    /// Places the planes of this many stored cosets. Also returns whether their edges are stored,
    /// which they are if they take a small share of the memory, and drive no plane out of it.
    pub(super) fn place(&self, blocks: u64, job: &Job<'_, '_>) -> Result<(bool, Fit), Lack> {
        let context = job.context;
        let of_a_plane = (blocks as f64 * self.plane_share).ceil() as u64;
        let ranking = self.index.bytes(blocks);
        let mut memory =
            PlaneMemory::new(job, self.encoding, (of_a_plane, self.block_bytes), ranking);
        memory.building = self.index.building(blocks);
        let mut with_edges = |bytes: u64| {
            memory.moves = bytes.saturating_add(blocks.saturating_mul(BYTES_BESIDE_EDGES));
            memory.place(context)
        };
        let own_blocks = blocks.div_ceil(context.processes().count() as u64);
        let stored = own_blocks.saturating_mul(self.edges_per_block);
        let may_store = !context.options.computes_index && blocks <= Edges::MOST_STORED_BLOCKS;
        let computed = with_edges(0)?;
        if may_store
            && stored <= context.budget.available() / STORED_EDGES_DIVISOR
            && let Ok(fit) = with_edges(stored)
            && fit.placement.on_disk == computed.placement.on_disk
        {
            return Ok((true, fit));
        }
        Ok((false, computed))
    }
}
