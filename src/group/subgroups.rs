//! Subgroups that are small enough to list.
//!
//! A *series* is a list of generators, called *steps*. Each step normalises the group that the
//! earlier steps generate, and has prime order modulo that group. So each step multiplies the
//! group's order by a prime.

use indexmap::IndexSet;
use num_integer::Integer;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::chain::Group;
use super::permutation::{Perm, compose, conjugate, identity};
use crate::support::random::Random;

/// How many random members are tried for a step that is known to exist.
const TRIES_FOR_A_CERTAIN_STEP: usize = 50_000;
/// How many random members are tried for a step that may not exist. If none fits, the series is
/// begun again, with `RESTARTS` attempts in all.
const TRIES_FOR_A_STEP: usize = 400;
const RESTARTS: usize = 8;

/// All products of the generators, the identity first. `None` if there are more than `limit`.
pub(crate) fn members_of(generators: &[Perm], degree: usize, limit: usize) -> Option<Vec<Perm>> {
    let mut members: IndexSet<Perm, FxBuildHasher> = IndexSet::from_iter([identity(degree)]);
    let mut next = 0;
    while next < members.len() {
        for generator in generators {
            members.insert(compose(generator, &members[next]));
        }
        if members.len() > limit {
            return None;
        }
        next += 1;
    }
    Some(members.into_iter().collect())
}

/// Takes the generators in order, skipping any that would grow the group past `limit` members.
pub(crate) fn generators_within(generators: &[Perm], limit: usize) -> Vec<Perm> {
    let mut chosen = Vec::new();
    for generator in generators {
        chosen.push(generator.clone());
        if members_of(&chosen, generator.len(), limit).is_none() {
            chosen.pop();
        }
    }
    chosen
}

/// The members of a series' group, with the cosets of each step's subgroup side by side.
pub(crate) fn series_members(series: &[Perm], degree: usize) -> Vec<Perm> {
    let mut members = vec![identity(degree)];
    for generator in series {
        let subgroup = members.clone();
        let mut power = generator.clone();
        while !subgroup.contains(&power) {
            members.extend(subgroup.iter().map(|member| compose(member, &power)));
            power = compose(&power, generator);
        }
    }
    members
}

/// Returns a series whose prefixes generate each of these nested 2-groups, smallest first.
pub(crate) fn series_through(groups: &[&Group]) -> Vec<Perm> {
    let mut series: Vec<Perm> = Vec::new();
    for group in groups {
        while 1 << series.len() < group.small_order() {
            let members = series_members(&series, group.degree()).into_iter().collect();
            let step = (0..group.small_order())
                .filter_map(|number| power_of_prime_order(&group.member(number), &members, 2))
                .find(|step| normalises(step, &series, &members));
            series.push(step.expect("in a 2-group, a proper subgroup is not its own normaliser"));
        }
    }
    series
}

/// The series of a subgroup with `order` members, if a seeded search finds one.
///
/// If `order` is a prime power that divides the group's order, Sylow's theorems guarantee a next
/// step for every partial series. For other orders a series can get stuck, and the subgroup may not
/// exist.
pub(crate) fn solvable_subgroup(group: &Group, order: usize) -> Option<Vec<Perm>> {
    let mut random = Random::new(order as u64);
    if is_prime_power(order) {
        return random_series(group, order, TRIES_FOR_A_CERTAIN_STEP, &mut random);
    }
    (0..RESTARTS).find_map(|_| random_series(group, order, TRIES_FOR_A_STEP, &mut random))
}

fn random_series(
    group: &Group,
    order: usize,
    tries: usize,
    random: &mut Random,
) -> Option<Vec<Perm>> {
    let mut series: Vec<Perm> = Vec::new();
    let mut members = FxHashSet::from_iter([identity(group.degree())]);
    while members.len() < order {
        let index = order / members.len();
        let step = (0..tries)
            .filter_map(|_| power_of_prime_order(&group.random(random), &members, index))
            .find(|step| normalises(step, &series, &members))?;
        series.push(step);
        members = series_members(&series, group.degree()).into_iter().collect();
    }
    Some(series)
}

/// Whether conjugating by `element` keeps the group that has these generators and members.
fn normalises(element: &[u16], generators: &[Perm], members: &FxHashSet<Perm>) -> bool {
    generators.iter().all(|old| members.contains(&conjugate(old, element)))
}

/// A power of `element` whose order modulo `members` is a prime that divides `index`.
fn power_of_prime_order(element: &Perm, members: &FxHashSet<Perm>, index: usize) -> Option<Perm> {
    let mut powers_outside = Vec::new();
    let mut power = element.clone();
    while !members.contains(&power) {
        let next = compose(&power, element);
        powers_outside.push(power);
        power = next;
    }
    let order = powers_outside.len() + 1;
    let prime = least_prime_factor(order.gcd(&index))?;
    Some(powers_outside.swap_remove(order / prime - 1))
}

fn least_prime_factor(number: usize) -> Option<usize> {
    (2..=number).find(|&factor| number.is_multiple_of(factor))
}

fn is_prime_power(number: usize) -> bool {
    least_prime_factor(number).is_none_or(|prime| prime.pow(number.ilog(prime)) == number)
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn eight_points_have_a_subgroup_of_128_in_seven_steps() {
        let cycle = vec![1, 2, 3, 4, 5, 6, 7, 0];
        let group = Group::generated_by(8, [cycle, vec![1, 0, 2, 3, 4, 5, 6, 7]]);
        let series = solvable_subgroup(&group, 128).unwrap();
        assert_eq!(series.len(), 7);
        let listed = series_members(&series, 8).into_iter().sorted().collect_vec();
        let closed = members_of(&series, 8, 128).unwrap().into_iter().sorted().collect_vec();
        assert_eq!(listed, closed);
    }

    #[test]
    fn the_even_permutations_of_four_points_have_no_subgroup_of_six() {
        let generators = [vec![1, 2, 0, 3], vec![0, 2, 3, 1]];
        let group = Group::generated_by(4, generators.clone());
        assert_eq!(solvable_subgroup(&group, 6), None);
        assert_eq!(generators_within(&generators, 11), generators[..1]);
    }
}
