//! The block engine: each block pulls its sources' frontiers through a kernel.
//!
//! Time: a few cycles for each 128 states and move, in lines that hold frontier states.
//! Memory: the planes, and a few bytes for each block and move.

use super::kernel::{Shuffler, Source};
use super::planes::{Feed, Frontier, Planes, Reached};
use super::start::Grow;
use crate::index::BlockIndex;
use crate::support::error::Result;

pub(super) struct Blocks<'a> {
    pub(super) index: &'a BlockIndex,
    pub(super) shuffler: Shuffler,
}

impl Feed for Blocks<'_> {
    fn sources(&self, block: usize) -> impl Iterator<Item = usize> {
        self.index.sources(block).map(|(source, _)| source)
    }

    fn reaches(&self, block: usize, lines: &[u128]) -> bool {
        self.sources(block).any(|source| lines[source] != 0)
    }

    fn fill(&self, block: usize, frontier: &Frontier<'_>, reached: &mut Reached) {
        let live = self.index.sources(block).filter(|&(source, _)| frontier.lines[source] != 0);
        let mut live = live
            .map(|(source, targets)| (frontier.block(source), frontier.lines[source], targets))
            .peekable();
        while let Some((words, lines, targets)) = live.next() {
            let upcoming = live.peek().map_or(words, |next| next.0);
            self.shuffler.spread(&Source { words, lines, targets, upcoming }, reached);
        }
    }
}

impl Grow for Blocks<'_> {
    fn grow(&mut self, planes: &mut Planes, distance: u32) -> Result<u64> {
        planes.grow(distance, 0..planes.geometry.segments(), self)?;
        Ok(planes.finish(distance))
    }
}
