//! Finding boards at a given distance.
//!
//! A board at distance d is an exact *cover* of the cells, with one set for each colour. No set is
//! nearer than d, and at least one is exactly at d. The search branches on the cell that the fewest
//! sets can cover, as in Knuth's Algorithm X. The first set chosen is the cover's *opening set*.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::slices::Slices;
use crate::support::cpu::ones;
use crate::support::random::Random;

/// A set whose distance is at least the distance sought.
#[derive(Clone, Copy)]
struct FarSet {
    cells: u64,
    distance: u8,
}

/// A group of colours that have the same number of cells.
struct Pool {
    /// The sets that these colours can still take.
    sets: Vec<FarSet>,
    /// The number of colours in the pool that have no set yet.
    needed: usize,
}

/// One choice in the search: a set, and the index of its pool.
#[derive(Clone, Copy)]
struct Branch {
    pool: usize,
    set: FarSet,
}

/// A callback that receives a cover, as sets in order of size.
type Visit<'a, B> = &'a mut dyn FnMut(&[u64]) -> ControlFlow<B>;

/// The covers whose nearest set is at exactly `distance`.
pub(super) struct Covers {
    all_cells: u64,
    distance: u8,
    pools: Vec<Pool>,
}

impl Covers {
    /// Prepares to find the covers at `distance` for colours of these `sizes`.
    pub(super) fn new(slices: &Slices, sizes: &[usize], distance: u8) -> Self {
        let mut pools = Vec::new();
        for (needed, &size) in sizes.iter().sorted().dedup_with_count() {
            let all = slices.entries(size).map(|(cells, distance)| FarSet { cells, distance });
            let mut sets = all.filter(|set| set.distance >= distance).collect_vec();
            // The nearest sets come first, since every cover needs a set at exactly `distance`.
            sets.sort_unstable_by_key(|set| (set.distance, set.cells));
            pools.push(Pool { sets, needed });
        }
        Self { all_cells: u64::MAX >> (64 - slices.order.bits()), distance, pools }
    }

    /// Visits each cover once, and tells whether it is the first with its opening set.
    pub(super) fn each<B>(
        &self,
        mut visit: impl FnMut(&[u64], bool) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        for opening in branches(&self.pools, self.all_cells) {
            let mut is_first = true;
            self.extend(&self.pools, opening, &mut Vec::new(), &mut |cover| {
                visit(cover, std::mem::take(&mut is_first))
            })?;
        }
        ControlFlow::Continue(())
    }

    /// The first cover with each opening set, in the order in which [`Self::each`] visits them.
    pub(super) fn firsts(&self) -> impl Iterator<Item = Vec<u64>> + '_ {
        branches(&self.pools, self.all_cells).filter_map(|opening| {
            let found = self.extend(&self.pools, opening, &mut Vec::new(), &mut |cover| {
                ControlFlow::Break(cover.to_vec())
            });
            found.break_value()
        })
    }

    /// Picks a random set at exactly `distance`, and returns a cover that contains it, if any does.
    pub(super) fn random(&self, random: &mut Random) -> Option<Vec<u64>> {
        let pool = random.below(self.pools.len());
        let sets = &self.pools[pool].sets;
        let nearest = sets.partition_point(|set| set.distance == self.distance);
        let set = *random.pick(&sets[..nearest])?;
        let mut pools = after(&self.pools, Branch { pool, set });
        for pool in &mut pools {
            random.shuffle(&mut pool.sets);
        }
        self.complete(&pools, &mut vec![set], &mut |cover| ControlFlow::Break(cover.to_vec()))
            .break_value()
    }

    fn extend<B>(
        &self,
        pools: &[Pool],
        branch: Branch,
        chosen: &mut Vec<FarSet>,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        chosen.push(branch.set);
        let flow = self.complete(&after(pools, branch), chosen, visit);
        chosen.pop();
        flow
    }

    fn complete<B>(
        &self,
        pools: &[Pool],
        chosen: &mut Vec<FarSet>,
        visit: Visit<'_, B>,
    ) -> ControlFlow<B> {
        let free = chosen.iter().fold(self.all_cells, |free, set| free & !set.cells);
        if free != 0 {
            return branches(pools, free)
                .try_for_each(|branch| self.extend(pools, branch, chosen, visit));
        }
        if chosen.iter().all(|set| set.distance != self.distance) {
            return ControlFlow::Continue(());
        }
        visit(
            &chosen
                .iter()
                .map(|set| set.cells)
                .sorted_by_key(|cells| cells.count_ones())
                .collect_vec(),
        )
    }
}

/// Returns the pools that remain once the branch `taken` is chosen.
fn after(pools: &[Pool], taken: Branch) -> Vec<Pool> {
    let mut narrowed = Vec::new();
    for (index, pool) in pools.iter().enumerate() {
        let needed = pool.needed - usize::from(index == taken.pool);
        let mut sets = Vec::new();
        if needed > 0 {
            sets.extend(pool.sets.iter().filter(|set| set.cells & taken.set.cells == 0));
        }
        narrowed.push(Pool { sets, needed });
    }
    narrowed
}

/// Picks the uncovered cell that lies in the fewest sets, and returns a branch for each such set.
fn branches(pools: &[Pool], free: u64) -> impl Iterator<Item = Branch> + '_ {
    let mut covering = [0_usize; 64];
    for set in pools.iter().flat_map(|pool| &pool.sets) {
        for bit in ones(set.cells) {
            covering[bit] += 1;
        }
    }
    let rarest = ones(free).min_by_key(|&bit| covering[bit]).expect("some cell is free");
    let all = pools
        .iter()
        .enumerate()
        .flat_map(|(pool, Pool { sets, .. })| sets.iter().map(move |&set| Branch { pool, set }));
    all.filter(move |branch| branch.set.cells >> rarest & 1 == 1)
}
