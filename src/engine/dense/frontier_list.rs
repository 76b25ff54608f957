//! The frontier as a list, which saves finding it in the planes and unranking it.
//!
//! It is dealt into *piles* of neighbouring ranks. A move changes few of a state's first cells, or
//! changes them alike, so it takes a pile to few parts of the visited set, which stay in the cache.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::support::sync::locked;

/// There are at most so many piles, and more than half as many.
pub(super) const PILES: usize = 256;

/// The nodes that threads find in a level, for as long as they are few enough.
pub(super) struct FrontierList<N> {
    /// Each thread's share of each pile.
    shares: Vec<Mutex<Vec<Vec<N>>>>,
    /// A pile has 2 to this power of ranks.
    pile_shift: u32,
    count: AtomicUsize,
    most: usize,
}

impl<N: Copy> FrontierList<N> {
    /// One for nodes of so many ranks, that takes up to so many bytes.
    pub(super) fn new(ranks: u64, bytes: usize) -> Self {
        let threads = rayon::current_num_threads();
        Self {
            shares: (0..threads).map(|_| Mutex::new(vec![Vec::new(); PILES])).collect(),
            pile_shift: ranks.div_ceil(PILES as u64).next_power_of_two().ilog2(),
            count: AtomicUsize::new(0),
            // A share may be half empty since it has grown, or have room for nodes that did not come.
            most: bytes / size_of::<N>() * 4 / 13,
        }
    }

    /// Gives each share room for a quarter more than it has in the list of the level before.
    pub(super) fn reserve_like(&self, before: &Self) {
        for (own, other) in self.shares.iter().zip(&before.shares) {
            for (pile, earlier) in locked(own).iter_mut().zip(locked(other).iter()) {
                pile.reserve_exact(earlier.len() + earlier.len() / 4);
            }
        }
    }

    /// Adds these nodes, each after its rank.
    pub(super) fn add(&self, new: &[(u64, N)]) {
        if self.count.fetch_add(new.len(), Relaxed) + new.len() > self.most {
            return;
        }
        let thread = rayon::current_thread_index().unwrap_or(0);
        let piles = &mut locked(&self.shares[thread])[..];
        for &(rank, node) in new {
            piles[(rank >> self.pile_shift) as usize].push(node);
        }
    }

    /// Whether it has all nodes that were added.
    pub(super) fn is_complete(&self) -> bool {
        self.count.load(Relaxed) <= self.most
    }

    /// Moves the nodes of a pile to `nodes`.
    pub(super) fn take_pile(&self, pile: usize, nodes: &mut Vec<N>) {
        for share in &self.shares {
            let taken = std::mem::take(&mut locked(share)[pile]);
            nodes.extend(taken);
        }
    }
}
