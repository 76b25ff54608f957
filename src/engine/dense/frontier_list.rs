//! The frontier as a list, which saves finding it in the planes and unranking it.
//!
//! The list is partitioned into *rank ranges*. A move changes few of a state's first cells, or
//! changes them alike. So a move takes a rank range to few parts of the visited set, which
//! stay in the cache.

use std::sync::Mutex;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::support::sync::locked;

/// The most rank ranges. A large graph uses more than half of them.
pub(super) const RANK_RANGES: usize = 256;
/// The most memory per listed node, in quarters of a node's size. A share that has just grown has
/// room for twice its nodes, while others still have room for 5/4 of the previous level's nodes.
const QUARTERS_OF_A_NODE: usize = 8 + 5;
/// How many nodes a thread gathers before it adds them to the list.
const GATHERED: usize = 512;

/// The nodes that threads find in a level. The list stops growing at its memory limit.
pub(super) struct FrontierList<N> {
    /// Each thread's share of each rank range.
    shares: Vec<Mutex<Vec<Vec<N>>>>,
    /// The base-2 logarithm of the number of ranks in a rank range.
    range_shift: u32,
    count: AtomicUsize,
    most: usize,
}

impl<N: Copy> FrontierList<N> {
    /// Creates a list of at most `bytes` bytes, for a graph with this many `ranks`.
    pub(super) fn new(ranks: u64, bytes: usize) -> Self {
        let threads = rayon::current_num_threads();
        Self {
            shares: (0..threads).map(|_| Mutex::new(vec![Vec::new(); RANK_RANGES])).collect(),
            range_shift: ranks.div_ceil(RANK_RANGES as u64).next_power_of_two().ilog2(),
            count: AtomicUsize::new(0),
            most: bytes / size_of::<N>() * 4 / QUARTERS_OF_A_NODE,
        }
    }

    /// Gives each share room for a quarter more than it has in the list of the level before.
    pub(super) fn reserve_like(&self, before: &Self) {
        for (own, other) in self.shares.iter().zip(&before.shares) {
            for (rank_range, earlier) in locked(own).iter_mut().zip(locked(other).iter()) {
                rank_range.reserve_exact(earlier.len() + earlier.len() / 4);
            }
        }
    }

    /// Adds these `(rank, node)` pairs, unless the list would exceed its limit.
    fn add(&self, new: &[(u64, N)]) {
        if self.count.fetch_add(new.len(), Relaxed) + new.len() > self.most {
            return;
        }
        let thread = rayon::current_thread_index().unwrap_or(0);
        let rank_ranges = &mut locked(&self.shares[thread])[..];
        for &(rank, node) in new {
            rank_ranges[(rank >> self.range_shift) as usize].push(node);
        }
    }

    /// Whether the list has kept every node that was added.
    pub(super) fn is_complete(&self) -> bool {
        self.count.load(Relaxed) <= self.most
    }

    /// Moves the nodes of a rank range to `nodes`.
    pub(super) fn take_range(&self, rank_range: usize, nodes: &mut Vec<N>) {
        for share in &self.shares {
            let taken = std::mem::take(&mut locked(share)[rank_range]);
            nodes.extend(taken);
        }
    }
}

/// A buffer of the nodes that one task finds. It is flushed to the list, if there is one, when it
/// is full and when it is dropped.
pub(crate) struct NewNodes<'a, N: Copy> {
    gathered: Vec<(u64, N)>,
    list: Option<&'a FrontierList<N>>,
}

impl<'a, N: Copy> NewNodes<'a, N> {
    pub(super) fn new(list: Option<&'a FrontierList<N>>) -> Self {
        Self { gathered: Vec::with_capacity(2 * GATHERED), list }
    }

    /// Returns the buffer to which the caller appends a few `(rank, node)` pairs.
    #[inline(always)]
    pub(super) fn next_few(&mut self) -> &mut Vec<(u64, N)> {
        if self.gathered.len() >= GATHERED {
            self.pass_on();
        }
        &mut self.gathered
    }

    fn pass_on(&mut self) {
        if let Some(list) = self.list {
            list.add(&self.gathered);
        }
        self.gathered.clear();
    }
}

impl<N: Copy> Drop for NewNodes<'_, N> {
    fn drop(&mut self) {
        self.pass_on();
    }
}
