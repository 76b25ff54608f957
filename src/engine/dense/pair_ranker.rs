//! The ranks of a [`MultisetRanker`] in fewer look-ups, for the dense engine's inner loops.
//!
//! The first two bytes of a state lead from the root of the ranker's diagram, so one table covers
//! both. The last two bytes lead to the sink. They hold just the remaining pieces, so they nearly
//! always determine the node that they start from, and one table covers them too. A state of four
//! bytes then takes two look-ups, and neither waits for the other.

use super::ranker::{MultisetRanker, NODE_BITS};
use crate::index::{PackedState, UNROLLED};

/// An entry for each content of two bytes.
type PairTable<T> = Box<[T; PAIRS]>;
const PAIRS: usize = 1 << u16::BITS;

pub(crate) struct PairRanker<'a> {
    ranker: &'a MultisetRanker,
    /// The ranker's entry after the first two bytes, in the order of the ranks.
    heads: PairTable<u64>,
    /// The number of bytes after the first two that are looked up one by one, in `table`.
    middle_bytes: usize,
    table: &'a [[u64; 256]],
    /// What the last two bytes add to a rank. Every entry is 0 if they count as middle bytes.
    tails: PairTable<u16>,
}

impl<'a> PairRanker<'a> {
    /// The memory of a pair ranker, not counting the [`MultisetRanker`] that it borrows.
    pub(crate) const BYTES: u64 = (PAIRS * (size_of::<u64>() + size_of::<u16>())) as u64;

    pub(crate) fn new(ranker: &'a MultisetRanker) -> Self {
        let mut heads = zeroed();
        for (pair, entry) in ranker.pairs_from(0) {
            heads[usize::from(pair.swap_bytes())] = entry;
        }
        let tail_start = ranker.packing.bytes().max(UNROLLED) - 2;
        let (middle_bytes, tails) = match tails_of(ranker, tail_start) {
            Some(tails) => (tail_start - 2, tails),
            None => (tail_start, zeroed()),
        };
        Self { ranker, heads, middle_bytes, table: ranker.table(), tails }
    }

    /// The rank of a packed state that is known to have one.
    #[inline(always)]
    pub(crate) fn rank<W: PackedState>(&self, state: W) -> u64 {
        self.rank_with(state, self.middle_bytes)
    }

    /// Replaces `ranks` by the ranks of `states`, each of which must have one. `announce` gets each
    /// rank as soon as it is known, so that memory can be fetched while the others are computed.
    #[inline(never)]
    pub(crate) fn rank_all<W: PackedState>(
        &self,
        states: &[W],
        ranks: &mut Vec<u64>,
        announce: impl Fn(u64),
    ) {
        let rank = move |state: W, middle_bytes: usize| {
            let rank = self.rank_with(state, middle_bytes);
            announce(rank);
            rank
        };
        ranks.clear();
        // The common lengths get loops of their own, in which the middle is unrolled.
        match self.middle_bytes {
            0 => ranks.extend(states.iter().map(move |&state| rank(state, 0))),
            1 => ranks.extend(states.iter().map(move |&state| rank(state, 1))),
            2 => ranks.extend(states.iter().map(move |&state| rank(state, 2))),
            more => ranks.extend(states.iter().map(move |&state| rank(state, more))),
        }
    }

    #[inline(always)]
    fn rank_with<W: PackedState>(&self, state: W, middle_bytes: usize) -> u64 {
        const NODE: u64 = (1 << NODE_BITS) - 1;
        let mut entry = self.heads[usize::from(state.first_pair().swap_bytes())];
        let mut unread = state >> 16;
        for _ in 0..middle_bytes {
            entry = (entry & !NODE) + self.table[(entry & NODE) as usize][unread.byte(0)];
            unread = unread >> 8;
        }
        let rank = (entry >> NODE_BITS) + u64::from(self.tails[usize::from(unread.first_pair())]);
        debug_assert_eq!(rank, self.ranker.rank_packed(state));
        rank
    }
}

/// Builds the table for the last two bytes. Returns `None` if two nodes reach the sink by the same
/// bytes, as happens where goals have different pieces.
fn tails_of(ranker: &MultisetRanker, first_byte: usize) -> Option<PairTable<u16>> {
    let mut tails = zeroed();
    let mut is_taken = vec![false; PAIRS];
    for node in ranker.layer(first_byte) {
        for (pair, entry) in ranker.pairs_from(node) {
            if std::mem::replace(&mut is_taken[usize::from(pair)], true) {
                return None;
            }
            tails[usize::from(pair)] =
                u16::try_from(entry >> NODE_BITS).expect("two bytes have no more contents");
        }
    }
    Some(tails)
}

fn zeroed<T: Copy + Default + std::fmt::Debug>() -> PairTable<T> {
    vec![T::default(); PAIRS].try_into().expect("it has that length")
}
