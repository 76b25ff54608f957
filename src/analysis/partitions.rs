//! Finding boards at a given distance: ways to cover the cells with a far set for each colour.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::slices::{Slices, sets};
use crate::support::cpu::ones;
use crate::support::error::Result;
use crate::support::random::Random;

/// A set with its distance.
type Far = (u64, u8);
/// The sets that are still possible, for each size, and how many of that size are still needed.
type Options = Vec<(Vec<Far>, usize)>;

/// The covers whose nearest set is at exactly one distance.
pub(super) struct Partitions {
    all_cells: u64,
    distance: u8,
    options: Options,
}

impl Partitions {
    pub(super) fn new(slices: &Slices, sizes: &[usize], distance: u8) -> Result<Self> {
        let far = |(alike, &size): (usize, &usize)| {
            let all = sets(slices.bits(), size, 0).zip(slices.slice(size)?.iter().copied());
            // The nearest first, since one of them must be in every cover.
            Ok((
                all.filter(|&(_, other)| other >= distance)
                    .sorted_by_key(|&(_, other)| other)
                    .collect(),
                alike,
            ))
        };
        let options = sizes.iter().sorted().dedup_with_count().map(far).collect::<Result<_>>()?;
        Ok(Self { all_cells: u64::MAX >> (64 - slices.bits()), distance, options })
    }

    /// Visits each cover once, as sets in the order of their sizes. `visit` is also told whether
    /// it is the first with its opening set. With `firsts_only`, it sees no others.
    pub(super) fn each<B>(
        &self,
        firsts_only: bool,
        mut visit: impl FnMut(&[u64], bool) -> ControlFlow<B>,
    ) -> Option<B> {
        branches(&self.options, self.all_cells).find_map(|(size, opening)| {
            let mut first = true;
            let found =
                self.extend(
                    &self.options,
                    size,
                    opening,
                    &mut Vec::new(),
                    &mut |cover| match visit(cover, std::mem::take(&mut first)) {
                        ControlFlow::Continue(()) if firsts_only => ControlFlow::Break(None),
                        flow => flow.map_break(Some),
                    },
                );
            found.break_value().flatten()
        })
    }

    /// A cover with a random set at the distance, if that set is in any.
    pub(super) fn random(&self, random: &mut Random) -> Option<Vec<u64>> {
        let size = random.below(self.options.len());
        let far = &self.options[size].0;
        let &opening =
            random.pick(&far[..far.partition_point(|&(_, distance)| distance == self.distance)])?;
        let mut options = narrowed(&self.options, size, opening.0);
        options.iter_mut().for_each(|(far, _)| random.shuffle(far));
        self.complete(&options, &mut vec![opening], &mut |cover| ControlFlow::Break(cover.to_vec()))
            .break_value()
    }

    fn extend<B>(
        &self,
        options: &Options,
        size: usize,
        set: Far,
        chosen: &mut Vec<Far>,
        visit: &mut dyn FnMut(&[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        chosen.push(set);
        let flow = self.complete(&narrowed(options, size, set.0), chosen, visit);
        chosen.pop();
        flow
    }

    fn complete<B>(
        &self,
        options: &Options,
        chosen: &mut Vec<Far>,
        visit: &mut dyn FnMut(&[u64]) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let free = chosen.iter().fold(self.all_cells, |free, set| free & !set.0);
        if free != 0 {
            return branches(options, free)
                .try_for_each(|(size, set)| self.extend(options, size, set, chosen, visit));
        }
        if chosen.iter().all(|set| set.1 != self.distance) {
            return ControlFlow::Continue(());
        }
        visit(&chosen.iter().map(|set| set.0).sorted_by_key(|set| set.count_ones()).collect_vec())
    }
}

/// What is still possible once `set`, of the size at this index, is taken.
fn narrowed(options: &Options, size: usize, set: u64) -> Options {
    let narrow = |(index, (far, needed)): (usize, &(Vec<Far>, usize))| match needed
        - usize::from(index == size)
    {
        0 => (Vec::new(), 0),
        needed => (far.iter().copied().filter(|other| other.0 & set == 0).collect(), needed),
    };
    options.iter().enumerate().map(narrow).collect()
}

/// The sets that could cover the free cell that the fewest can, each with the index of its size.
fn branches(options: &Options, free: u64) -> impl Iterator<Item = (usize, Far)> + '_ {
    let mut covers = [0_usize; 64];
    options
        .iter()
        .flat_map(|(far, _)| far)
        .flat_map(|set| ones(set.0))
        .for_each(|bit| covers[bit] += 1);
    let rarest = ones(free).min_by_key(|&bit| covers[bit]).unwrap_or(0);
    let all = options
        .iter()
        .enumerate()
        .flat_map(|(size, (far, _))| far.iter().map(move |&set| (size, set)));
    all.filter(move |(_, set)| set.0 >> rarest & 1 == 1)
}
