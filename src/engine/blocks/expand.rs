//! Making a level of the block engine: each coset pulls in the frontiers of the cosets that have a
//! move to it, and a kernel permutes their bits on the way.

use super::index::{Conjugation, CosetIndex, Inflow, VECTOR_LANE};
use super::kernel::{Shuffler, SourceBlock};
use crate::engine::planes::{
    BlockSource, Candidates, Frontier, LevelStep, PlaneEngine, expand_small_by_ranks,
    small_frontier_of_blocks,
};
use crate::graph::Ranking;
use crate::reduce::ReducedRules;
use crate::search::{Kernel, Monitor, NextLevel};
use crate::storage::{Geometry, LINE_WORDS, MAX_BLOCK_BITS, SmallLevel};
use crate::support::cpu::ones;
use crate::support::error::Result;

/// The most lanes in a block under symmetry, which is used only with vector lanes.
const MAX_LANES: usize = MAX_BLOCK_BITS / VECTOR_LANE;
const LANES_OF_A_LINE: usize = 64 * LINE_WORDS / VECTOR_LANE;

pub(crate) struct BlockEngine<'a> {
    index: &'a CosetIndex,
    rules: &'a ReducedRules,
    /// The conjugation table of each symmetry except the identity.
    conjugations: Vec<&'a Conjugation>,
    shuffler: Shuffler,
}

impl<'a> BlockEngine<'a> {
    /// Creates an engine that uses `kernel`, or else the fastest kernel that this processor has.
    pub(crate) fn new(
        index: &'a CosetIndex,
        rules: &'a ReducedRules,
        kernel: Option<Kernel>,
    ) -> Result<Self> {
        let conjugations: Vec<&Conjugation> = index.conjugations().collect();
        let shuffler = Shuffler::new(&index.group, &conjugations, kernel)?;
        Ok(Self { index, rules, conjugations, shuffler })
    }

    pub(crate) fn geometry(&self) -> Geometry {
        let group = &self.index.group;
        Geometry::new(self.index.blocks(), group.block_bits() / 64, group.order())
    }

    /// The kernels that this processor has, but that gave a wrong result and are not used.
    pub(crate) fn faulty_kernels(&self) -> &[Kernel] {
        self.shuffler.faulty_kernels()
    }

    /// Writes to `targets` where the first bit of each lane in `lines` goes, when the inflow's
    /// symmetry and then its edge label are applied.
    #[inline]
    fn compose(&self, inflow: &Inflow<'_>, lines: u128, targets: &mut [u16; MAX_LANES]) {
        let conjugated = &self.conjugations[inflow.symmetry - 1].lane_targets;
        let group = &self.index.group;
        if lines.count_ones() as usize * LANES_OF_A_LINE * 4 > 3 * conjugated.len() {
            // Where most lines are wanted, choosing among them costs more than it saves.
            for (target, &bit) in targets.iter_mut().zip(conjugated) {
                *target = group.times(bit, inflow.row);
            }
            return;
        }
        for first in ones(lines).map(|line| line * LANES_OF_A_LINE) {
            for lane in first..conjugated.len().min(first + LANES_OF_A_LINE) {
                targets[lane] = group.times(conjugated[lane], inflow.row);
            }
        }
    }
}

impl BlockSource for BlockEngine<'_> {
    fn sources(&self, block: usize) -> impl Iterator<Item = usize> {
        self.index.inflows(block).map(|inflow| inflow.source)
    }

    fn reaches(&self, block: usize, frontier_lines: &[u128]) -> bool {
        self.sources(block).any(|source| frontier_lines[source] != 0)
    }

    fn fill(&self, block: usize, frontier: &Frontier<'_>, candidates: &mut Candidates) {
        let live = self.index.inflows(block).filter(|inflow| frontier.lines[inflow.source] != 0);
        let mut live = live.map(|inflow| (frontier.block(inflow.source), inflow)).peekable();
        let mut composed = None;
        while let Some((words, inflow)) = live.next() {
            let lines = frontier.lines[inflow.source];
            let mut targets = inflow.row;
            if inflow.symmetry != 0 {
                let composed = composed.get_or_insert([0; MAX_LANES]);
                self.compose(&inflow, lines, composed);
                targets = &composed[..targets.len()];
            }
            let upcoming = live.peek().map_or(words, |(next, _)| next);
            let source = SourceBlock { words, lines, targets, upcoming };
            self.shuffler.scatter(&source, inflow.symmetry, candidates);
        }
    }
}

impl PlaneEngine for BlockEngine<'_> {
    fn extend(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        step.extend(next.distance, 0..self.geometry().segments(), self, monitor)
    }

    fn small_frontier_limit(&self) -> u64 {
        small_frontier_of_blocks(self.index.blocks(), self.rules.actions.len())
    }

    fn extend_small_frontier(
        &mut self,
        frontier: &[u64],
        _: bool,
        level: &mut SmallLevel<'_>,
    ) -> Result<()> {
        expand_small_by_ranks(frontier, level, |ranks, before| {
            for &rank in ranks {
                for state in self.rules.legal_predecessors(&self.index.unrank(rank)) {
                    self.index.push_ranks_of_orbit(&state, before);
                }
            }
            Ok(())
        })
    }
}
