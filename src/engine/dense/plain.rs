//! The dense engine with its visited set, and its levels where every move costs 1.

use std::ops::Range;

use rayon::prelude::*;

use super::frontier_list::{FrontierList, NewNodes, RANK_RANGES};
use super::graph::DenseGraph;
use super::visited::VisitedCopies;
use crate::engine::planes::LevelStep;
use crate::engine::planes::PlaneEngine;
use crate::search::{Monitor, NextLevel};
use crate::storage::{Geometry, LevelPlanes, SmallLevel};
use crate::support::buffer::Buffer;
use crate::support::cpu::ones;
use crate::support::error::Result;

/// The number of nodes that one task pushes from, and the number of ranks that one task pulls for.
const PUSHED: usize = 4096;
const PULLED: u64 = 4096;
/// Waking the threads costs about as much as expanding `STATES_FOR_THE_POOL` states on one
/// thread, and writing a block as much as `STATES_FOR_A_BLOCK`. The cap keeps a small
/// frontier's list short.
const STATES_FOR_THE_POOL: u64 = 256;
const STATES_FOR_A_BLOCK: u64 = 160;
const LARGEST_SMALL_FRONTIER: u64 = 1 << 15;

/// How much of the visited set is in memory. The plan decides it.
#[derive(Clone, Copy)]
pub(crate) struct VisitedSize {
    pub(crate) segments: usize,
    /// The number of copies of the visited set, which is at most one for each thread.
    pub(crate) copies: usize,
    /// The most memory for one level's list. Two lists exist at a time.
    pub(crate) list_bytes: usize,
}

pub(crate) struct DenseEngine<G: DenseGraph> {
    pub(super) graph: G,
    ranks: u64,
    /// How many segments of the visited set fit in memory.
    part_segments: usize,
    pub(super) copies: Vec<Buffer>,
    /// The segments that the copies hold.
    loaded: Range<usize>,
    list_bytes: usize,
    /// A node for each orbit of the frontier, if the frontier was listed. A few nodes may belong to
    /// earlier levels, or appear once for each thread.
    listed: Option<FrontierList<G::Node>>,
}

impl<G: DenseGraph> DenseEngine<G> {
    pub(crate) fn new(graph: G, ranks: u64, size: VisitedSize) -> Result<Self> {
        let words = Geometry::of_ranks(ranks).words_of(0..size.segments).len();
        let copies = (0..size.copies).map(|_| Buffer::zeroed(words)).collect::<Result<_>>()?;
        Ok(Self {
            graph,
            ranks,
            part_segments: size.segments,
            copies,
            loaded: 0..0,
            list_bytes: size.list_bytes,
            listed: None,
        })
    }

    /// Returns the ranges of segments of the visited set that are in memory together.
    pub(super) fn parts(&self) -> impl Iterator<Item = Range<usize>> + use<G> {
        let segments = Geometry::of_ranks(self.ranks).segments();
        let length = self.part_segments;
        (0..segments).step_by(length).map(move |first| first..segments.min(first + length))
    }

    /// Loads these segments of the visited set into every copy. Forbidden states count as visited.
    pub(super) fn load(&mut self, step: &LevelStep, segments: Range<usize>) -> Result<()> {
        if self.loaded == segments {
            return Ok(());
        }
        let geometry = step.planes.geometry();
        let words = geometry.words_of(segments.clone());
        for copy in &mut self.copies {
            let own = &mut copy[..words.len()];
            let chunks = own.par_chunks_mut(geometry.segment_words()).zip(segments.clone());
            chunks.try_for_each(|(chunk, segment)| step.planes.copy_found(segment, chunk))?;
            for &rank in step.forbidden() {
                if let Some(word) = own.get_mut(((rank / 64) as usize).wrapping_sub(words.start)) {
                    *word |= 1 << (rank % 64);
                }
            }
        }
        self.loaded = segments;
        Ok(())
    }

    /// Adds the level's states that lie in the loaded segments.
    fn extend_loaded(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        let geometry = step.planes.geometry();
        let is_whole = self.loaded.len() == geometry.segments();
        // An unvisited state needs only one successor in the frontier, and most soon find it.
        let is_late = self.ranks - next.found < next.frontier + next.frontier / 2;
        let visited =
            VisitedCopies::new(&mut self.copies, geometry, self.loaded.clone(), next.frontier);
        let list_bytes = if is_whole { self.list_bytes } else { 0 };
        let new = FrontierList::new(self.ranks, list_bytes);
        let round = Round { graph: &self.graph, visited: &visited, new: &new, monitor };
        match (self.listed.take(), step.planes.whole_frontier_plane()) {
            (Some(listed), _) => round.push_listed(&listed)?,
            (None, Some(found)) if is_late && is_whole => round.pull(self.ranks, found)?,
            (None, _) => round.push_from_planes(&step.planes)?,
        }
        if is_whole && new.is_complete() {
            self.listed = Some(new);
        }
        step.extend(next.distance, self.loaded.clone(), &visited, monitor)
    }
}

impl<G: DenseGraph> PlaneEngine for DenseEngine<G> {
    fn extend(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        for part in self.parts() {
            self.load(step, part)?;
            self.extend_loaded(step, next, monitor)?;
        }
        Ok(())
    }

    fn small_frontier_limit(&self) -> u64 {
        let blocks = Geometry::of_ranks(self.ranks).blocks as u64;
        (STATES_FOR_THE_POOL + STATES_FOR_A_BLOCK * blocks).min(LARGEST_SMALL_FRONTIER)
    }

    // The visited set misses the states found here. The planes drop duplicates, so that is safe.
    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        is_own: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()> {
        self.listed = None;
        self.graph.extend_small_frontier(frontier, 1, is_own, level)
    }
}

/// The ways to visit the predecessors of the frontier, on all threads.
struct Round<'a, G: DenseGraph> {
    graph: &'a G,
    visited: &'a VisitedCopies<'a>,
    new: &'a FrontierList<G::Node>,
    monitor: &'a dyn Monitor,
}

impl<G: DenseGraph> Round<'_, G> {
    fn push(&self, nodes: &[G::Node]) -> Result<()> {
        let mut new = NewNodes::new(Some(self.new));
        for some in nodes.chunks(PUSHED) {
            self.monitor.check_cancelled()?;
            self.graph.push(some, 1, self.visited.own(), &mut new)?;
        }
        Ok(())
    }

    fn push_listed(&self, listed: &FrontierList<G::Node>) -> Result<()> {
        self.new.reserve_like(listed);
        (0..RANK_RANGES).into_par_iter().try_for_each_init(Vec::new, |nodes, rank_range| {
            nodes.clear();
            listed.take_range(rank_range, nodes);
            self.push(nodes)
        })
    }

    fn push_from_planes(&self, planes: &LevelPlanes) -> Result<()> {
        (0..planes.geometry().segments()).into_par_iter().try_for_each(|segment| {
            let mut nodes = Vec::new();
            planes.each_frontier_rank(segment, |ranks| {
                self.graph.append_nodes(ranks, &mut nodes);
                if nodes.len() >= PUSHED / 2 {
                    self.push(&nodes)?;
                    nodes.clear();
                }
                Ok(())
            })?;
            self.push(&nodes)
        })
    }

    /// Visits each unvisited rank below `ranks` that has a successor in `found`.
    fn pull(&self, ranks: u64, found: &[u64]) -> Result<()> {
        // Tasks start in rank order. An orbit is then met at its least rank, and its other ranks
        // are already visited when their turn comes.
        let tasks = (0..ranks.div_ceil(PULLED)).par_bridge();
        tasks.try_for_each_init(Vec::new, |unvisited, task| {
            self.monitor.check_cancelled()?;
            let visited = self.visited.own();
            let end = ranks.min((task + 1) * PULLED);
            unvisited.clear();
            for first in (task * PULLED..end).step_by(64) {
                let lacking = visited.lacking(first) & visited.neighbours().lacking(first);
                let lacking = ones(lacking).map(|bit| first + bit as u64);
                unvisited.extend(lacking.filter(|&rank| rank < end));
            }
            let mut nodes = Vec::new();
            self.graph.append_nodes(unvisited, &mut nodes);
            self.graph.pull(nodes, found, visited, &mut NewNodes::new(Some(self.new)));
            Ok(())
        })
    }
}
