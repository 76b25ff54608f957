//! Numbering cosets by their [ranks](super::ranker). A bit array says which ranks are stored, so this
//! takes two bits for each coset of all arrangements, and a byte more under symmetry.

use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};

use itertools::Itertools;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::layout::MAX_SYMMETRIES;
use super::order::RoundRobin;
use super::ranker::CosetRanker;
use super::symmetries::Found;
use super::walk::{MayHold, Walk};
use crate::reduce::ReducedState;
use crate::storage::Sides;
use crate::support::cpu::ones;

/// The origin of a coset that reaches no goal.
const UNREACHED: u8 = u8::MAX;
/// Each thread expands this many cosets before the walk asks whether it may go on.
const COSETS_OF_A_STEP: usize = 1 << 14;

/// A set of ranks, which finds each member's place in the set, and the member at each place.
struct RankSet {
    /// For every 64 ranks: a bit for each that is a member, and the number of lower members.
    words: Vec<(u64, usize)>,
    len: usize,
}

impl RankSet {
    fn new(words: impl Iterator<Item = u64>) -> Self {
        let mut len = 0;
        let counted = words.map(|word| {
            len += word.count_ones() as usize;
            (word, len - word.count_ones() as usize)
        });
        Self { words: counted.collect(), len }
    }

    #[inline]
    fn place_of(&self, rank: u64) -> Option<usize> {
        let (word, lower) = self.words[(rank / 64) as usize];
        let bit = 1 << (rank % 64);
        (word & bit != 0).then(|| lower + (word & (bit - 1)).count_ones() as usize)
    }

    fn rank_at(&self, place: usize) -> u64 {
        let index = self.words.partition_point(|&(_, lower)| lower <= place) - 1;
        let (word, lower) = self.words[index];
        (64 * index + ones(word).nth(place - lower).expect("a member has this place")) as u64
    }
}

pub(super) struct RankedCosets {
    ranker: CosetRanker,
    /// The stored cosets. With one bit a state, there is a set for each parity of the distance.
    sides: Vec<RankSet>,
    /// Under symmetry, for each rank, the first symmetry that takes a stored coset there.
    origins: Vec<u8>,
    processes: usize,
    /// The representatives of the stored cosets that a symmetry other than the identity fixes.
    pub(super) fixed: Vec<ReducedState>,
}

impl RankedCosets {
    /// The memory that this many `ranks` take, in this many `sides`.
    pub(super) fn bytes_for(ranks: u64, sides: usize, has_symmetries: bool) -> u64 {
        (ranks / 4 * sides as u64).saturating_add(if has_symmetries { ranks } else { 0 })
    }

    pub(super) fn bytes(&self) -> u64 {
        Self::bytes_for(self.ranker.size(), self.sides.len(), !self.origins.is_empty())
    }

    /// Numbers the cosets of all arrangements, for a puzzle that is known to reach them all.
    pub(super) fn all(ranker: CosetRanker, processes: usize) -> Self {
        let left = (0..ranker.size()).step_by(64).map(|first| ranker.size() - first);
        let all = RankSet::new(left.map(|left| u64::MAX >> 64_u64.saturating_sub(left)));
        Self { ranker, sides: vec![all], origins: Vec::new(), processes, fixed: Vec::new() }
    }

    /// Finds the cosets that can reach a goal, by a parallel breadth-first search. The coset of least
    /// rank in each orbit is stored. Returns `None` once `may_hold` refuses their number.
    pub(super) fn reached(
        ranker: CosetRanker,
        sides: usize,
        walk: Walk<'_>,
        may_hold: MayHold<'_>,
    ) -> Option<Self> {
        let search = CosetSearch::new(&ranker, sides, walk);
        let goals = walk.rules.goals.par_iter();
        let mut level: Vec<NewCoset> = goals.filter_map(|goal| search.visit(goal, 0)).collect();
        let mut fixed = Vec::new();
        let mut found = level.len();
        let mut side = 0;
        while !level.is_empty() {
            side = (side + 1) % sides;
            let mut next = Vec::new();
            for some in level.chunks(COSETS_OF_A_STEP * rayon::current_num_threads()) {
                if !may_hold(found + next.len()) {
                    return None;
                }
                next.par_extend(some.par_iter().flat_map_iter(|coset| {
                    let state = ranker.unrank(coset.rank);
                    let before = walk.rules.legal_predecessors(&state);
                    before.filter_map(|before| search.visit(&before, side)).collect_vec()
                }));
            }
            fixed
                .extend(level.iter().filter(|own| own.is_fixed).map(|own| ranker.unrank(own.rank)));
            found += next.len();
            level = next;
        }
        let CosetSearch { stored, origins, .. } = search;
        let as_set =
            |words: Vec<AtomicU64>| RankSet::new(words.into_iter().map(AtomicU64::into_inner));
        Some(Self {
            sides: stored.into_iter().map(as_set).collect(),
            origins: origins.into_iter().map(AtomicU8::into_inner).collect(),
            ranker,
            processes: walk.processes,
            fixed,
        })
    }

    /// The number of stored cosets.
    pub(super) fn blocks(&self) -> usize {
        self.sides.iter().map(|side| side.len).sum()
    }

    /// The blocks of each parity, if the cosets were numbered by parity.
    pub(super) fn sides(&self) -> Option<Sides> {
        let [even, odd] = &self.sides[..] else { return None };
        Some([0..even.len, even.len..even.len + odd.len])
    }

    fn shares(&self, side: &RankSet) -> RoundRobin {
        RoundRobin { cosets: side.len, processes: self.processes }
    }

    #[inline]
    pub(super) fn find(&self, representative: &ReducedState) -> Option<Found> {
        let rank = self.ranker.rank(representative)?;
        if let Some(&symmetry @ 1..) = self.origins.get(rank as usize) {
            return (symmetry != UNREACHED).then_some(Found::Image(symmetry));
        }
        let mut first = 0;
        for side in &self.sides {
            if let Some(nth) = side.place_of(rank) {
                return Some(Found::Stored(first + self.shares(side).place_of(nth)));
            }
            first += side.len;
        }
        None
    }

    pub(super) fn representative(&self, block: usize) -> ReducedState {
        let (side, place) = match block.checked_sub(self.sides[0].len) {
            Some(place) => (&self.sides[1], place),
            None => (&self.sides[0], block),
        };
        self.ranker.unrank(side.rank_at(self.shares(side).nth_at(place)))
    }
}

/// A stored coset that the search has just found.
struct NewCoset {
    rank: u64,
    is_fixed: bool,
}

/// The marks that all threads of the search for cosets share.
struct CosetSearch<'a> {
    ranker: &'a CosetRanker,
    walk: Walk<'a>,
    quotients: Vec<Vec<u8>>,
    stored: Vec<Vec<AtomicU64>>,
    origins: Vec<AtomicU8>,
}

impl<'a> CosetSearch<'a> {
    fn new(ranker: &'a CosetRanker, sides: usize, walk: Walk<'a>) -> Self {
        let ranks = ranker.size() as usize;
        let no_ranks = |_| (0..ranks.div_ceil(64)).map(|_| AtomicU64::new(0)).collect();
        let origins = (0..if walk.symmetries.are_used() { ranks } else { 0 }).into_par_iter();
        Self {
            ranker,
            walk,
            quotients: walk.symmetries.quotients(),
            stored: (0..sides).map(no_ranks).collect(),
            origins: origins.map(|_| AtomicU8::new(UNREACHED)).collect(),
        }
    }

    fn rank_of(&self, state: &ReducedState) -> u64 {
        let rank = self.ranker.rank(&self.walk.cosets.representative(state));
        rank.expect("moves and symmetries keep the pieces")
    }

    /// Marks the orbit of a state's coset, and returns its stored coset if no thread has found it yet.
    fn visit(&self, state: &ReducedState, side: usize) -> Option<NewCoset> {
        let mut coset = NewCoset { rank: self.rank_of(state), is_fixed: false };
        if let Some(origin) = self.origins.get(coset.rank as usize) {
            if origin.load(Relaxed) != UNREACHED {
                return None;
            }
            let images = self.walk.symmetries.all_images(state).map(|image| self.rank_of(&image));
            let images: SmallVec<[u64; MAX_SYMMETRIES]> = images.collect();
            let least = images.iter().position_min().expect("the identity is a symmetry");
            // Keeping the least symmetry makes the result the same whichever coset is met first.
            for (&image, &symmetry) in images.iter().zip(&self.quotients[least]) {
                self.origins[image as usize].fetch_min(symmetry, Relaxed);
            }
            coset = NewCoset { rank: images[least], is_fixed: images[1..].contains(&images[0]) };
        }
        let (word, bit) = (&self.stored[side][(coset.rank / 64) as usize], 1 << (coset.rank % 64));
        (word.load(Relaxed) & bit == 0 && word.fetch_or(bit, Relaxed) & bit == 0).then_some(coset)
    }
}
