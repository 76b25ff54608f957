//! The dense engine: a state at a time, by rank.
//!
//! A level is gathered in the *ball*, a bit array of all states found, before the planes take it.
//! Early levels push from the frontier; late ones ask each unseen state whether it leads to the
//! frontier. If the ball does not fit in memory, the frontier is pushed once for each part of it.
//!
//! Time: a rank for each state and move. Memory: the planes, and one more bit for each rank.

use rayon::prelude::*;
use std::ops::Range;

use super::ball::{Ball, Balls};
use super::planes::{Geometry, Planes};
use super::start::Grow;
use crate::definition::{Puzzle, Ranking};
use crate::support::cpu::ones;
use crate::support::error::{Error, Result};
use crate::support::memory::Buffer;

/// A ball of up to this many words lives in the cache, where threads that shared it would keep
/// taking its lines from each other.
const CACHED: usize = 1 << 20;
/// How many ranks one task pulls for.
const PULLED: u64 = 4096;

/// A puzzle as the dense engine sees it.
pub(super) trait RankedGraph: Sync {
    /// Adds the predecessors of these ranks to the ball.
    fn push(&self, ranks: &[u64], ball: Ball<'_>) -> Result<()>;

    /// Adds to the ball those of these ranks that have a successor in `found`.
    fn pull(&self, ranks: &[u64], found: &[u64], ball: Ball<'_>) -> Result<()>;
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
    /// The ball, or a copy of it for each thread.
    copies: Vec<Buffer>,
    /// The segments that the ball holds.
    loaded: Range<usize>,
    /// The sizes of the last level and of all, as far as this process has seen them.
    frontier: u64,
    found: u64,
}

impl<G: RankedGraph> Dense<G> {
    pub(super) fn new(graph: G, ranks: u64, window: usize, spare_words: usize) -> Result<Self> {
        let words = Geometry::of_ranks(ranks).words_of(0..window).len();
        let threads = rayon::current_num_threads();
        let copies =
            if words <= CACHED && (threads - 1) * words <= spare_words { threads } else { 1 };
        let copies = (0..copies).map(|_| Buffer::zeroed(words)).collect::<Result<_>>()?;
        Ok(Self { graph, ranks, window, copies, loaded: 0..0, frontier: 0, found: 0 })
    }

    fn grow_window(
        &mut self,
        planes: &mut Planes,
        distance: u32,
        segments: Range<usize>,
    ) -> Result<()> {
        let geometry = planes.geometry;
        let words = geometry.words_of(segments.clone());
        if std::mem::replace(&mut self.loaded, segments.clone()) != segments {
            for copy in &mut self.copies {
                let parts = copy[..words.len()].par_chunks_mut(geometry.segment_words());
                parts
                    .zip(segments.clone())
                    .try_for_each(|(part, segment)| planes.seen(segment, part))?;
            }
        }
        let balls = Balls::new(&mut self.copies, words.clone(), geometry.words);

        // An unseen state needs only one successor in the frontier, and most soon find it.
        let late = self.ranks - self.found < self.frontier + self.frontier / 2;
        match planes.current().filter(|_| late && words.len() == planes.words()) {
            Some(found) => (0..self.ranks.div_ceil(PULLED)).into_par_iter().try_for_each_init(
                Vec::new,
                |unseen, chunk| {
                    let (ball, end) = (balls.own(), self.ranks.min((chunk + 1) * PULLED));
                    unseen.clear();
                    for first in (chunk * PULLED..end).step_by(64) {
                        unseen.extend(
                            ones(ball.lacking(first))
                                .map(|bit| first + bit as u64)
                                .filter(|&rank| rank < end),
                        );
                    }
                    self.graph.pull(unseen, found, ball)
                },
            )?,
            None => (0..geometry.segments()).into_par_iter().try_for_each(|segment| {
                let mut pushed = Ok(());
                planes.frontier(segment, |ranks| {
                    if pushed.is_ok() {
                        pushed = self.graph.push(ranks, balls.own());
                    }
                })?;
                pushed
            })?,
        }
        planes.grow(distance, segments, &balls)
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
    fn push(&self, ranks: &[u64], ball: Ball<'_>) -> Result<()> {
        let mut before =
            ranks.iter().flat_map(|&rank| self.puzzle.predecessors(&self.ranking.unrank(rank)));
        before.try_for_each(|state| self.rank(&state).map(|rank| ball.add(rank)))
    }

    fn pull(&self, ranks: &[u64], found: &[u64], ball: Ball<'_>) -> Result<()> {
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
