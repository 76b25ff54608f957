//! Making a level of the block engine: each coset pulls in the frontiers of the cosets that have a
//! move to it, and a kernel permutes their bits on the way.

use smallvec::SmallVec;

use super::edges::{Edge, Edges};
use super::index::{Conjugation, CosetIndex, VECTOR_LANE};
use super::kernel::{Shuffler, SourceBlock};
use super::rows::Rows;
use crate::engine::planes::{
    BlockSource, Candidates, Frontier, FrontierLines, KnownBlock, LevelStep, PlaneEngine,
    expand_small_by_ranks, small_frontier_of_blocks,
};
use crate::graph::Ranking;
use crate::reduce::ReducedRules;
use crate::search::{Kernel, Monitor, NextLevel};
use crate::storage::{LINE_WORDS, MAX_BLOCK_BITS, SmallLevel, all_lines};
use crate::support::cpu::ones;
use crate::support::error::Result;

/// The most lanes in a block under symmetry, which is used only with vector lanes.
const MAX_LANES: usize = MAX_BLOCK_BITS / VECTOR_LANE;
const LANES_OF_A_LINE: usize = 64 * LINE_WORDS / VECTOR_LANE;

pub(super) struct BlockEngine<'a> {
    index: &'a CosetIndex,
    edges: Edges<'a>,
    rows: Rows<'a>,
    rules: &'a ReducedRules,
    /// The conjugation table of each symmetry except the identity.
    conjugations: Vec<&'a Conjugation>,
    shuffler: Shuffler,
}

impl<'a> BlockEngine<'a> {
    /// Creates an engine that uses `kernel`, or else the fastest kernel that this processor has.
    pub(super) fn new(
        index: &'a CosetIndex,
        edges: Edges<'a>,
        rows: Rows<'a>,
        rules: &'a ReducedRules,
        kernel: Option<Kernel>,
    ) -> Result<Self> {
        let conjugations: Vec<&Conjugation> = index.conjugations().collect();
        let shuffler = Shuffler::new(&index.group, &conjugations, kernel)?;
        Ok(Self { index, edges, rows, rules, conjugations, shuffler })
    }

    /// The kernels that this processor has, but that gave a wrong result and are not used.
    pub(super) fn faulty_kernels(&self) -> &[Kernel] {
        self.shuffler.faulty_kernels()
    }

    /// Writes to `targets` where the first bit of each lane in `lines` goes, when the `symmetry`
    /// and then the `row` are applied.
    #[inline]
    fn compose(&self, symmetry: u8, row: &[u16], lines: u128, targets: &mut [u16; MAX_LANES]) {
        let conjugated = &self.conjugations[usize::from(symmetry) - 1].lane_targets;
        let times_row = self.index.group.times_in_vector_lanes(row);
        if lines.count_ones() as usize * LANES_OF_A_LINE >= conjugated.len() {
            for (target, &bit) in targets.iter_mut().zip(conjugated) {
                *target = times_row(bit);
            }
            return;
        }
        for first in ones(lines).map(|line| line * LANES_OF_A_LINE) {
            for lane in first..conjugated.len().min(first + LANES_OF_A_LINE) {
                targets[lane] = times_row(conjugated[lane]);
            }
        }
    }
}

impl BlockSource for BlockEngine<'_> {
    fn each_source(&self, block: usize, mut visit: impl FnMut(usize)) {
        self.edges.each_of(block, |edge| visit(edge.source));
    }

    fn reaches(&self, block: usize, frontier_lines: FrontierLines<'_>) -> bool {
        let mut lines = 0;
        self.each_source(block, |source| lines |= frontier_lines[source]);
        lines != 0
    }

    fn fill(
        &self,
        block: usize,
        frontier: &Frontier<'_>,
        known: KnownBlock<'_>,
        candidates: &mut Candidates,
    ) -> bool {
        let mut live: SmallVec<[(Edge, &[u64]); 32]> = SmallVec::new();
        self.edges.each_of(block, |edge| {
            if frontier.lines[edge.source] != 0 {
                live.push((edge, frontier.block(edge.source)));
            }
        });
        let (mut row, mut composed) = (Vec::new(), None);
        for (place, &(edge, words)) in live.iter().enumerate() {
            // Where most lines are wanted, choosing among them costs more than it saves.
            let mut lines = frontier.lines[edge.source];
            let is_dense = 4 * LINE_WORDS * lines.count_ones() as usize > 3 * words.len();
            if is_dense {
                lines = all_lines(words.len());
            }
            let mut targets = self.rows.of(edge.label, &mut row);
            if edge.symmetry != 0 {
                let composed = composed.get_or_insert([0; MAX_LANES]);
                self.compose(edge.symmetry, targets, lines, composed);
                targets = &composed[..targets.len()];
            }
            // Memory is kept busy with the next source, and during the last edges with the known states.
            let next = live.get(place + 1).map(|&(_, next)| next).or_else(|| {
                frontier.resident_block(self.edges.first_source(block + 1).filter(|_| is_dense)?)
            });
            let known = known.get(live.len() - 1 - place).filter(|own| is_dense && !own.is_empty());
            let upcoming = [next, known.copied()].map(|own| own.unwrap_or(words));
            let source = SourceBlock { words, lines, targets, upcoming };
            if edge.label == 0 && edge.symmetry == 0 {
                source.copy_to(candidates);
            } else {
                self.shuffler.scatter(&source, edge.symmetry.into(), candidates);
            }
        }
        !live.is_empty()
    }
}

impl PlaneEngine for BlockEngine<'_> {
    fn extend(
        &mut self,
        step: &mut LevelStep,
        next: NextLevel<'_>,
        monitor: &dyn Monitor,
    ) -> Result<()> {
        step.extend(next.distance, 0..self.index.geometry().segments(), self, monitor)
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
