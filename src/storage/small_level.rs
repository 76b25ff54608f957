//! Adding a level of few states to the planes, a rank at a time.
//!
//! A state gets only the bit of its distance mod 3, and no frontier bit. The last of a run of small
//! levels must therefore be marked as the frontier before anything else reads the planes.

use super::geometry::LINE_WORDS;
use super::level_planes::LevelPlanes;
use crate::support::cpu::prefetch;
use crate::support::error::Result;

/// A small level that is being made.
pub(crate) struct SmallLevel<'a> {
    /// The plane of the level's distance mod 3. `others` are the other two planes.
    own: &'a mut [u64],
    others: [&'a [u64]; 2],
    /// The ranks that may not be entered, sorted.
    forbidden: &'a [u64],
    /// The ranks that the level has so far.
    pub(crate) ranks: Vec<u64>,
}

impl SmallLevel<'_> {
    /// Starts to fetch what [`lacks`](Self::lacks) reads.
    #[inline(always)]
    pub(crate) fn prefetch(&self, rank: u64) {
        self.prefetch_own(rank);
        self.others.iter().for_each(|plane| prefetch(&plane[(rank / 64) as usize]));
    }

    /// Starts to fetch what [`add`](Self::add) writes.
    #[inline(always)]
    pub(crate) fn prefetch_own(&self, rank: u64) {
        prefetch(&self.own[(rank / 64) as usize]);
    }

    /// Whether a rank may be added: it is not forbidden, and has not been found.
    #[inline(always)]
    pub(crate) fn lacks(&self, rank: u64) -> bool {
        let word = (rank / 64) as usize;
        let found = self.own[word] | self.others[0][word] | self.others[1][word];
        (found >> (rank % 64) & 1 == 0)
            & (self.forbidden.is_empty() || self.forbidden.binary_search(&rank).is_err())
    }

    /// Adds a rank that no earlier level has, and returns whether it was new to this level too.
    #[inline(always)]
    pub(crate) fn add(&mut self, rank: u64) -> bool {
        let word = &mut self.own[(rank / 64) as usize];
        let is_new = *word >> (rank % 64) & 1 == 0;
        if is_new {
            *word |= 1 << (rank % 64);
            self.ranks.push(rank);
        }
        is_new
    }
}

impl LevelPlanes {
    /// Whether this process has all planes in its memory, which small levels require.
    pub(crate) fn are_in_local_memory(&self) -> bool {
        self.processes.count() == 1 && !self.planes.placement.on_disk
    }

    /// Adds the level that `fill` makes, and returns its ranks.
    pub(crate) fn add_small_level(
        &mut self,
        distance: u32,
        forbidden: &[u64],
        fill: impl FnOnce(&mut SmallLevel<'_>) -> Result<()>,
    ) -> Result<Vec<u64>> {
        let geometry = self.geometry();
        let roles = self.roles(distance);
        let (planes, changed) = self.planes.whole_mut();
        let [previous, own, following] = planes
            .get_disjoint_mut([roles.source, roles.written[0], roles.written[1]])
            .expect("a plane has one role")
            .map(|plane| &mut plane[..]);
        let ranks = Vec::new();
        let mut level = SmallLevel { own, others: [previous, following], forbidden, ranks };
        fill(&mut level)?;
        let ranks = level.ranks;
        if !ranks.is_empty() {
            self.distance = distance;
        }

        for &digit in &roles.written[2..] {
            for &rank in &ranks {
                planes[digit][(rank / 64) as usize] |= 1 << (rank % 64);
            }
        }
        let written: u64 = roles.written.iter().map(|plane| 1 << plane).sum();
        let block_bits = 64 * geometry.block_words as u64;
        let is_everywhere = ranks.len() > changed.len();
        for &rank in &ranks {
            let block = quotient(rank, block_bits) as usize;
            self.found[block] += 1;
            if !is_everywhere {
                changed[block / geometry.segment_blocks] |= written;
            }
        }
        if is_everywhere {
            changed.iter_mut().for_each(|planes| *planes |= written);
        }
        Ok(ranks)
    }

    /// Marks the small level at `distance`, which has these ranks, as the frontier.
    pub(crate) fn mark_frontier(&mut self, distance: u32, ranks: &[u64]) {
        let block_words = self.geometry().block_words;
        let roles = self.roles(distance);
        let segment_blocks = self.geometry().segment_blocks;
        let (planes, changed) = self.planes.whole_mut();
        let [own, following] = planes
            .get_disjoint_mut([roles.written[0], roles.written[1]])
            .expect("a plane has one role")
            .map(|plane| &mut plane[..]);
        self.distance = distance;
        self.lines.fill(0);
        for &rank in ranks {
            let word = (rank / 64) as usize;
            let block = word / block_words;
            let line = word % block_words / LINE_WORDS;
            if self.lines[block] >> line & 1 == 0 {
                // The line's earlier states of this plane leave the frontier.
                let first = block * block_words;
                for other in
                    first + line * LINE_WORDS..first + block_words.min((line + 1) * LINE_WORDS)
                {
                    following[other] &= !own[other];
                }
                self.lines[block] |= 1 << line;
                changed[block / segment_blocks] |= 1 << roles.written[1];
            }
            following[word] |= 1 << (rank % 64);
        }
    }
}

/// Divides by a shift where possible. Division is slow, and dense blocks are powers of two.
#[inline(always)]
fn quotient(number: u64, divisor: u64) -> u64 {
    if divisor.is_power_of_two() { number >> divisor.trailing_zeros() } else { number / divisor }
}
