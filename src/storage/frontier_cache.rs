//! Blocks of the frontier that are fetched into memory: from disk, or from other processes.

use rayon::prelude::*;

use super::cluster::{Fetch, fetch_from_owners};
use super::level_planes::LevelPlanes;
use crate::support::buffer::Buffer;
use crate::support::error::Result;

#[derive(Default)]
pub(crate) struct FrontierCache {
    /// The cached blocks, in rising order.
    blocks: Vec<usize>,
    /// `None` until some block is fetched.
    buffer: Option<Buffer>,
}

impl FrontierCache {
    /// How many blocks the cache may hold.
    pub(crate) fn capacity(levels: &LevelPlanes) -> usize {
        levels.planes.placement.frontier_cache as usize / 8 / levels.geometry().block_words
    }

    /// The words of a block that has been fetched.
    #[inline]
    pub(crate) fn block(&self, block: usize, block_words: usize) -> &[u64] {
        let place = self.blocks.binary_search(&block).expect("every source is staged");
        let words = self.buffer.as_ref().expect("staged blocks have a buffer");
        &words[place * block_words..][..block_words]
    }

    /// Fetches these blocks of a plane, in as few reads and messages as their order allows.
    ///
    /// All processes must call it together, since each also sends what the others ask for.
    pub(crate) fn fetch(
        &mut self,
        levels: &LevelPlanes,
        plane: usize,
        blocks: Vec<usize>,
    ) -> Result<()> {
        debug_assert!(blocks.is_sorted());
        self.blocks = blocks;
        let geometry = levels.geometry();
        // One segment's sources are fetched together, even if they pass the capacity.
        let needed = self.blocks.len() * geometry.block_words;
        if needed > self.buffer.as_ref().map_or(0, |buffer| buffer.len()) {
            self.buffer = None;
            self.buffer =
                Some(Buffer::zeroed(needed.max(Self::capacity(levels) * geometry.block_words))?);
        }

        let mut own = Vec::new();
        let mut others = Vec::new();
        let mut rest = self.buffer.as_deref_mut().unwrap_or_default();
        let in_one_read =
            |&a: &usize, &b: &usize| a + 1 == b && !b.is_multiple_of(geometry.segment_blocks);
        for run in self.blocks.chunk_by(in_one_read) {
            let first = run[0];
            let words = rest.split_off_mut(..run.len() * geometry.block_words);
            let fetch = Fetch {
                owner: geometry.owner(first / geometry.segment_blocks, levels.processes.count()),
                start: first * geometry.block_words,
                words: words.expect("the buffer holds every block"),
            };
            if fetch.owner == levels.processes.own() { own.push(fetch) } else { others.push(fetch) }
        }
        own.into_par_iter()
            .try_for_each(|fetch| levels.planes.read(plane, fetch.start, fetch.words))?;
        fetch_from_owners(&levels.processes, &levels.planes, plane, others)
    }
}
