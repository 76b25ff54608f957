//! The dense engine: a state at a time, by rank.
//!
//! A level is gathered in the *ball*, a bit array of all states found, before the planes take it.
//! Early levels push from the frontier; late ones ask each unseen state whether it leads to the
//! frontier. If the ball does not fit in memory, the frontier is pushed once for each part of it.
//!
//! Time: a rank for each state and move. Memory: the planes, and one more bit for each rank.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use rayon::prelude::*;

use super::planes::{Feed, Frontier, Geometry, Planes, Reached};
use super::start::Grow;
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Ranking};
use crate::support::cpu::{ones, prefetch};
use crate::support::memory::Buffer;

/// A puzzle as the dense engine sees it.
pub(super) trait RankedGraph: Sync {
    /// Adds the predecessors of these ranks to the ball.
    fn push(&self, ranks: &[u64], ball: &Ball<'_>) -> Result<()>;

    /// Adds to the ball those of these ranks that have a successor in `found`.
    fn pull(&self, ranks: &[u64], found: &[u64], ball: &Ball<'_>) -> Result<()>;
}

/// The part of the ball that is in memory. Ranks outside it count as present.
pub(super) struct Ball<'a> {
    /// The first rank.
    start: u64,
    bits: &'a [AtomicU64],
    /// Which blocks have gained a state in this level.
    touched: &'a [AtomicBool],
    /// A block has 2 to this power of words.
    block_shift: u32,
}

impl Ball<'_> {
    #[inline(always)]
    fn word(&self, rank: u64) -> usize {
        (rank.wrapping_sub(self.start) / 64) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, rank: u64) {
        self.bits.get(self.word(rank)).into_iter().for_each(prefetch);
    }

    #[inline(always)]
    pub(super) fn lacks(&self, rank: u64) -> bool {
        self.bits
            .get(self.word(rank))
            .is_some_and(|word| word.load(Relaxed) >> (rank % 64) & 1 == 0)
    }

    #[inline(always)]
    pub(super) fn add(&self, rank: u64) {
        if self.lacks(rank) {
            let word = self.word(rank);
            self.bits[word].fetch_or(1 << (rank % 64), Relaxed);
            // Writing only once keeps the flag's cache line shared between cores.
            let touched = &self.touched[word >> self.block_shift];
            if !touched.load(Relaxed) {
                touched.store(true, Relaxed);
            }
        }
    }

    fn block(&self, block: usize) -> usize {
        block - (self.start >> (6 + self.block_shift)) as usize
    }
}

impl Feed for Ball<'_> {
    fn reaches(&self, block: usize, _: &[u128]) -> bool {
        self.touched[self.block(block)].load(Relaxed)
    }

    fn fill(&self, block: usize, _: &Frontier<'_>, reached: &mut Reached) {
        let words = &self.bits[self.block(block) << self.block_shift..][..1 << self.block_shift];
        reached.0.iter_mut().zip(words).for_each(|(copy, word)| *copy = word.load(Relaxed));
    }
}

#[inline(always)]
pub(super) fn contains(bits: &[u64], rank: u64) -> bool {
    bits[(rank / 64) as usize] >> (rank % 64) & 1 == 1
}

pub(super) struct Dense<G> {
    graph: G,
    ranks: u64,
    /// How many segments of the ball fit in memory.
    window: usize,
    ball: Buffer,
    /// The segments that the ball holds.
    loaded: Range<usize>,
    /// The sizes of the last level and of all, as far as this process has seen them.
    frontier: u64,
    found: u64,
}

impl<G: RankedGraph> Dense<G> {
    pub(super) fn new(graph: G, ranks: u64, window: usize) -> Result<Self> {
        let ball = Buffer::zeroed(Geometry::of_ranks(ranks).words_of(0..window).len())?;
        Ok(Self { graph, ranks, window, ball, loaded: 0..0, frontier: 0, found: 0 })
    }

    fn grow_window(
        &mut self,
        planes: &mut Planes,
        distance: u32,
        segments: Range<usize>,
    ) -> Result<()> {
        let geometry = planes.geometry;
        let words = geometry.words_of(segments.clone());
        if self.loaded != segments {
            let parts = self.ball[..words.len()].par_chunks_mut(geometry.segment_words());
            parts
                .zip(segments.clone())
                .try_for_each(|(part, segment)| planes.seen(segment, part))?;
            self.loaded = segments.clone();
        }
        let touched: Vec<AtomicBool> =
            geometry.blocks_of(segments.clone()).map(|_| AtomicBool::new(false)).collect();
        let (start, block_shift) = (64 * words.start as u64, geometry.words.ilog2());
        let ball = Ball {
            start,
            bits: &self.ball.shared()[..words.len()],
            touched: &touched,
            block_shift,
        };

        // An unseen state needs only one successor in the frontier, and most soon find it.
        let late = self.ranks - self.found < self.frontier + self.frontier / 2;
        match planes.current().filter(|_| late && words.len() == planes.words()) {
            Some(found) => ball.bits.par_chunks(64).enumerate().try_for_each_init(
                Vec::new,
                |unseen, (chunk, words)| {
                    unseen.clear();
                    for (word, first) in words.iter().zip((64 * 64 * chunk as u64..).step_by(64)) {
                        unseen.extend(
                            ones(!word.load(Relaxed))
                                .map(|bit| first + bit as u64)
                                .filter(|&rank| rank < self.ranks),
                        );
                    }
                    self.graph.pull(unseen, found, &ball)
                },
            )?,
            None => (0..geometry.segments()).into_par_iter().try_for_each(|segment| {
                let mut pushed = Ok(());
                planes.frontier(segment, |ranks| {
                    pushed = std::mem::replace(&mut pushed, Ok(()))
                        .and_then(|()| self.graph.push(ranks, &ball))
                })?;
                pushed
            })?,
        }
        planes.grow(distance, segments, &ball)
    }
}

impl<G: RankedGraph> Grow for Dense<G> {
    fn grow(&mut self, planes: &mut Planes, distance: u32) -> Result<u64> {
        let segments = planes.geometry.segments();
        for first in (0..segments).step_by(self.window) {
            self.grow_window(planes, distance, first..segments.min(first + self.window))?;
        }
        self.frontier = planes.finish(distance);
        self.found += self.frontier;
        Ok(self.frontier)
    }

    fn resume(&mut self, counts: &[u64]) {
        (self.frontier, self.found) = (counts.last().copied().unwrap_or(0), counts.iter().sum());
    }
}

/// A puzzle with its own ranking.
pub(super) struct UserGraph<'a, P: Puzzle> {
    pub(super) puzzle: &'a P,
    pub(super) ranking: &'a dyn Ranking<P::State>,
}

impl<P: Puzzle> UserGraph<'_, P> {
    pub(super) fn rank(&self, state: &P::State) -> Result<u64> {
        let rank = self.ranking.rank(state).filter(|&rank| rank < self.ranking.size());
        rank.ok_or_else(|| {
            Error::Input(format!(
                "{state:?} can reach a goal, but has no rank below the ranking's size"
            ))
        })
    }
}

impl<P: Puzzle> RankedGraph for UserGraph<'_, P> {
    fn push(&self, ranks: &[u64], ball: &Ball<'_>) -> Result<()> {
        let mut before =
            ranks.iter().flat_map(|&rank| self.puzzle.predecessors(&self.ranking.unrank(rank)));
        before.try_for_each(|state| self.rank(&state).map(|rank| ball.add(rank)))
    }

    fn pull(&self, ranks: &[u64], found: &[u64], ball: &Ball<'_>) -> Result<()> {
        for &rank in ranks {
            let after = self.puzzle.successors(&self.ranking.unrank(rank));
            if after
                .iter()
                .filter_map(|(_, state)| self.rank(state).ok())
                .any(|next| contains(found, next))
            {
                ball.add(rank);
            }
        }
        Ok(())
    }
}

impl<P: Puzzle> Ranking<P::State> for UserGraph<'_, P> {
    fn size(&self) -> u64 {
        self.ranking.size()
    }

    fn rank(&self, state: &P::State) -> Option<u64> {
        self.ranking.rank(state)
    }

    fn unrank(&self, rank: u64) -> P::State {
        self.ranking.unrank(rank)
    }
}
