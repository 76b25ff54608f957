//! A seeded search for subgroups that are normalised by a given *outer* group of permutations.
//!
//! A subgroup grows by one element at a time, together with that element's conjugates under the
//! outer group. The conjugates of a random element generate nearly the whole group, so the elements
//! come from a walk instead. Each step replaces the current element by a power of its commutator
//! with an outer element or with a generator of the subgroup. The involution among the powers of
//! two involutions' commutator commutes with both (John Bray, "An improved method for generating
//! the centralizer of an involution", 2000). So the walk tends towards elements that have few
//! conjugates, and that fit the subgroup found so far.

use itertools::Itertools;

use super::chain::Group;
use super::permutation::{Perm, compose, conjugate, identity, invert, order_of, power};
use crate::support::random::Random;

/// The walk starts again from a random member after this many steps.
const LONGEST_WALK: usize = 8;
/// The prime orders to draw from for the next element. A repeated prime is drawn more often.
const PRIMES: [u64; 4] = [2, 2, 3, 5];

pub(crate) struct NormalisedSearch<'a> {
    /// The group to search in, which must have fewer than 2^64 members.
    group: &'a Group,
    /// Every member of the outer group, which normalises `group`.
    outer: &'a [Perm],
    random: Random,
    walker: Perm,
    steps_left: usize,
}

impl<'a> NormalisedSearch<'a> {
    pub(crate) fn new(group: &'a Group, outer: &'a [Perm], seed: u64) -> Self {
        let walker = identity(group.degree());
        Self { group, outer, random: Random::new(seed), walker, steps_left: 0 }
    }

    /// Grows `known` to a normalised subgroup with `order` members, which must be a power of 2.
    /// Returns `None` if `tries` elements in a row fail to enlarge the subgroup.
    pub(crate) fn two_group(&mut self, known: &Group, order: usize, tries: usize) -> Option<Group> {
        let mut known = known.clone();
        while known.small_order() < order {
            known = (0..tries).find_map(|_| self.larger_two_group(&known, order))?;
        }
        Some(known)
    }

    fn larger_two_group(&mut self, known: &Group, limit: usize) -> Option<Group> {
        self.step(known, 2)?;
        // Most elements fail this test of orders, which is far quicker than building a chain.
        let suits = |other: &[u16]| order_of(&compose(other, &self.walker)).is_power_of_two();
        if !known.generators().iter().all(|generator| suits(generator))
            || !self.outer.iter().all(|by| suits(&conjugate(&self.walker, by)))
        {
            return None;
        }
        let conjugates = self.conjugates();
        known.joined(&conjugates, limit).filter(|larger| larger.small_order().is_power_of_two())
    }

    /// Grows `known` to a normalised subgroup of at most `limit` members, in up to `tries` steps.
    pub(crate) fn enlarged(&mut self, known: &Group, limit: usize, tries: usize) -> Group {
        let mut known = known.clone();
        for _ in 0..tries {
            if 2 * known.small_order() > limit.min(self.group.small_order()) {
                break;
            }
            let prime = PRIMES[self.random.below(PRIMES.len())];
            if self.step(&known, prime).is_some()
                && let Some(larger) = known.joined(&self.conjugates(), limit)
            {
                known = larger;
            }
        }
        known
    }

    /// Walks to an element of order `prime` modulo `known`. Returns `None` if this step finds none.
    fn step(&mut self, known: &Group, prime: u64) -> Option<()> {
        let element = if self.steps_left == 0 {
            self.steps_left = LONGEST_WALK;
            self.group.random(&mut self.random)
        } else {
            let partners = [self.outer, known.generators()][self.random.below(2)];
            let partner = self.random.pick(partners)?;
            compose(&invert(&self.walker), &conjugate(&self.walker, partner))
        };
        self.steps_left -= 1;
        let mut other_factors = order_of(&element);
        while other_factors.is_multiple_of(prime) {
            other_factors /= prime;
        }
        let powers = std::iter::successors(Some(power(&element, other_factors)), |last| {
            Some(power(last, prime))
        });
        self.walker = powers.take_while(|power| !known.contains(power)).last()?;
        Some(())
    }

    fn conjugates(&self) -> Vec<Perm> {
        self.outer.iter().map(|by| conjugate(&self.walker, by)).unique().collect()
    }
}

#[test]
fn a_mirror_of_twelve_points_keeps_a_lane_group_and_a_large_group_above_it() {
    let turn = (1..12).chain([0]).collect();
    let swap = [1, 0].into_iter().chain(2..12).collect();
    let all = Group::generated_by(12, [turn, swap]);
    let outer = [identity(12), (0..12).rev().collect()];
    let mut search = NormalisedSearch::new(&all, &outer, 0);
    let lane = search.two_group(&Group::trivial(12), 128, 3_000).unwrap();
    let block = search.enlarged(&lane, 1 << 16, 600);
    assert_eq!(lane.small_order(), 128);
    assert!((1_000..=1 << 16).contains(&block.small_order()));
    assert!(lane.generators().iter().all(|generator| block.contains(generator)));
    assert!(lane.is_normalised_by(&outer[1]) && block.is_normalised_by(&outer[1]));
}
