//! The group whose members are the bits of a block, and the subgroup that fills one word.
//!
//! The block group is a subgroup of the relabellings that is small enough for the cache. The
//! word group is built from it by steps of prime index. With seven steps of index 2, multiplying
//! a word by a member is one byte shuffle and three masked swaps.

use itertools::Itertools;
use num_integer::Integer;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::definition::{State, Value, Values};
use crate::group::{Group, Perm, compose, identity, invert};
use crate::reduce::reduction::Reduction;
use crate::reduce::state_set::StateSet;
use crate::support::random::Random;

/// The bits of a word that the vector kernels take.
pub(crate) const VECTOR_WORD: usize = 128;
/// The bits of the widest word that is shuffled through byte tables.
const TABLE_WORD: usize = 32;
/// The most bits of a block.
pub(crate) const MAX_BITS: usize = 1 << 16;
/// The most images of a set whose stabiliser is sought.
const MAX_IMAGES: usize = 60_000;

/// Generators that fix the layout of a block. A table stores them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct BlockLayout {
    block: Vec<Perm>,
    /// Each normalises the group of those before it, and has prime order over it.
    word: Vec<Perm>,
}

impl BlockLayout {
    /// A recipe for blocks of at most `largest` states.
    pub(crate) fn within(relabellings: &Group, pieces: &Reduction, largest: usize) -> Self {
        let mut group = relabellings.clone();
        loop {
            if let Some(order) = group.order().to_usize().filter(|&order| order <= largest) {
                let sizes =
                    [VECTOR_WORD, 32, 30, 28, 27, 16, 25, 24].into_iter().chain((1..24).rev());
                let fitting = sizes.filter(|size| {
                    order % size == 0 && order / size * word_bits(*size) <= MAX_BITS
                });
                if let Some(word) = fitting
                    .filter(|&size| size >= order.min(8) || order < 64)
                    .find_map(|size| word_generators(&group, size))
                {
                    return Self { block: group.generators().to_vec(), word };
                }
            }
            group = shrink(&group, pieces, largest / 64);
        }
    }

    /// The number of states in a block, and of bits that they take.
    pub(crate) fn block_size(&self) -> (usize, usize) {
        let order = |generators: &[Perm]| {
            let degree = generators.first().map_or(0, Vec::len);
            Group::generated_by(degree, generators.iter().cloned())
                .order()
                .to_usize()
                .unwrap_or(usize::MAX)
        };
        let (block, word) = (order(&self.block), order(&self.word));
        (block, (block / word).saturating_mul(word_bits(word)).next_multiple_of(VECTOR_WORD))
    }

    /// Whether a recipe from a file can be used with this many values.
    pub(crate) fn fits(&self, values: usize) -> bool {
        let is_perm = |perm: &Perm| perm.iter().sorted().copied().eq(0..values as u16);
        self.block.iter().chain(&self.word).all(is_perm)
            && {
                let group = Group::generated_by(values, self.block.iter().cloned());
                group.order() <= MAX_BITS.into()
                    && self.word.iter().all(|generator| group.contains(generator))
            }
            && self.block_size().1 <= MAX_BITS
    }
}

/// The width of a word that holds `states`.
fn word_bits(states: usize) -> usize {
    if states > TABLE_WORD { VECTOR_WORD } else { states.next_power_of_two().max(8) }
}

/// A proper subgroup: one of at least `smallest` members that can still fill vector words, if
/// one is easy to find.
fn shrink(group: &Group, pieces: &Reduction, smallest: usize) -> Group {
    let values = &pieces.rules.values;
    let moved =
        |value: &Value| group.generators().iter().any(|perm| perm[usize::from(*value)] != *value);
    let moved: Vec<Value> = (0..values.count() as Value).filter(moved).collect();
    let upright: Vec<Value> =
        moved.iter().copied().filter(|&value| values.orientation(value) == 0).collect();

    let unique_pieces = upright.iter().map(|&value| vec![value]);
    let whole = upright.iter().map(|&value| values.kind(value).collect_vec());
    let pairs = upright
        .iter()
        .zip(&upright[1..])
        .map(|(&a, &b)| values.kind(a).chain(values.kind(b)).collect_vec());
    let untwisted = pieces.orbits.iter().map(|orbit| {
        upright.iter().copied().filter(|value| orbit.values.contains(value)).collect_vec()
    });
    let order = group.order();
    let keeps_vectors = |images: &Images| {
        let rest = &order / images.sets.len();
        images.sets.len() > 1
            && rest.trailing_zeros() >= Some(VECTOR_WORD.ilog2().into())
            && rest >= smallest.into()
    };
    let candidates = unique_pieces
        .chain(whole)
        .chain(pairs)
        .chain(untwisted)
        .filter(|_| order.trailing_zeros() >= Some(7));
    let best = candidates.filter_map(|set| Images::of(&set, group, MAX_IMAGES)).find(keeps_vectors);
    let images = best.or_else(|| Images::of(&moved[..1], group, usize::MAX));
    images.map_or_else(|| Group::trivial(group.degree()), |images| images.stabiliser(group))
}

/// The images of a set of points under a group.
struct Images {
    sets: StateSet,
    /// `(from, to, generator)`, in order of `from`.
    edges: Vec<(u32, u32, usize)>,
}

impl Images {
    fn of(set: &[Value], group: &Group, limit: usize) -> Option<Self> {
        let image = |perm: &Perm, set: &State| {
            State::of(set.0.iter().map(|&point| perm[usize::from(point)]).sorted_unstable())
        };
        let mut sets = StateSet::new(set.len());
        sets.insert(set);
        let mut edges = Vec::new();
        let images =
            |set: &State| group.generators().iter().map(|perm| image(perm, set)).zip(0..).collect();
        sets.close(limit, images, |from, to, generator| edges.push((from, to, generator)))
            .then_some(Self { sets, edges })
    }

    /// The members that keep the set, from Schreier's generators.
    fn stabiliser(&self, group: &Group) -> Group {
        let order = group.order() / self.sets.len();
        let mut stabiliser = Group::trivial(group.degree());
        let mut movers = vec![identity(group.degree())];
        for &(from, to, generator) in &self.edges {
            let product = compose(&group.generators()[generator], &movers[from as usize]);
            match movers.get(to as usize) {
                None => movers.push(product),
                Some(mover) => {
                    stabiliser.add(compose(&invert(mover), &product));
                    if stabiliser.order() == order {
                        break;
                    }
                }
            }
        }
        stabiliser
    }
}

/// Generators of a subgroup with `size` members, if a seeded search finds one.
///
/// For a power of a prime, Sylow's theorems promise that every step can be made.
fn word_generators(group: &Group, size: usize) -> Option<Vec<Perm>> {
    let mut random = Random::new(size as u64);
    let prime_power = (2..=size).filter(|&n| size.is_multiple_of(n) && is_prime(n)).count() <= 1;
    let (attempts, tries) = if prime_power { (1, 50_000) } else { (8, 400) };
    (0..attempts).find_map(|_| {
        let mut generators: Vec<Perm> = Vec::new();
        let mut members = FxHashSet::from_iter([identity(group.degree())]);
        while members.len() < size {
            let next = (0..tries).find_map(|_| {
                let step = prime_step(group.random(&mut random), &members, size / members.len())?;
                let back = invert(&step);
                let normalises =
                    |old: &Perm| members.contains(&compose(&step, &compose(old, &back)));
                generators.iter().all(normalises).then_some(step)
            })?;
            generators.push(next);
            members = word_members(&generators, group.degree()).into_iter().collect();
        }
        Some(generators)
    })
}

fn is_prime(number: usize) -> bool {
    number > 1 && (2..number).all(|divisor| !number.is_multiple_of(divisor))
}

/// A power of `element` whose order over `members` is a prime that divides `room`.
fn prime_step(element: Perm, members: &FxHashSet<Perm>, room: usize) -> Option<Perm> {
    let powers =
        std::iter::successors(Some(element.clone()), |power| Some(compose(power, &element)));
    let mut outside: Vec<Perm> = powers.take_while(|power| !members.contains(power)).collect();
    let order = outside.len() + 1;
    let shared = order.gcd(&room);
    let prime = (2..=shared).find(|prime| shared.is_multiple_of(*prime))?;
    Some(outside.swap_remove(order / prime - 1))
}

/// The members of the word group, with the cosets of each step's subgroup side by side.
fn word_members(generators: &[Perm], degree: usize) -> Vec<Perm> {
    generators.iter().fold(vec![identity(degree)], |smaller, generator| {
        let powers =
            std::iter::successors(Some(generator.clone()), |power| Some(compose(power, generator)));
        let outside = powers.take_while(|power| !smaller.contains(power));
        let cosets =
            outside.flat_map(|power| smaller.iter().map(move |member| compose(member, &power)));
        smaller.iter().cloned().chain(cosets).collect()
    })
}

/// The block group, with a bit for each member: `word[bit % width]` after `cosets[bit / width]`.
pub(crate) struct BlockGroup {
    group: Group,
    word: Vec<Perm>,
    cosets: Vec<Perm>,
    /// The bit of each member, by its number in `group`.
    bits: Vec<u16>,
    moved: Vec<bool>,
}

impl BlockGroup {
    pub(crate) fn new(recipe: &BlockLayout, degree: usize) -> Self {
        let group = Group::generated_by(degree, recipe.block.iter().cloned());
        let word = word_members(&recipe.word, degree);
        let width = word_bits(word.len());
        let mut bits = vec![None; group.order().to_usize().unwrap_or(0)];
        let mut cosets: Vec<Perm> = Vec::new();
        let mut queue = std::collections::VecDeque::from([identity(degree)]);
        while let Some(coset) = queue.pop_front() {
            if bits[group.number_of_product(&word[0], &coset)].is_none() {
                for (offset, member) in word.iter().enumerate() {
                    bits[group.number_of_product(member, &coset)] =
                        Some((cosets.len() * width + offset) as u16);
                }
                queue.extend(recipe.block.iter().map(|generator| compose(&coset, generator)));
                cosets.push(coset);
            }
        }
        let moved = (0..degree)
            .map(|point| recipe.block.iter().any(|perm| usize::from(perm[point]) != point))
            .collect();
        Self { group, word, cosets, bits: bits.into_iter().flatten().collect(), moved }
    }

    /// The number of states in a block.
    pub(crate) fn order(&self) -> usize {
        self.bits.len()
    }

    pub(crate) fn word_bits(&self) -> usize {
        word_bits(self.word.len())
    }

    pub(crate) fn words(&self) -> usize {
        self.cosets.len()
    }

    pub(crate) fn block_bits(&self) -> usize {
        (self.words() * self.word_bits()).next_multiple_of(VECTOR_WORD)
    }

    pub(crate) fn moves(&self, value: Value) -> bool {
        self.moved[usize::from(value)]
    }

    /// The state that stands for the block of `state`, and the number of the member that
    /// relabels it to `state`. It has each base piece in turn as early as the group allows.
    pub(crate) fn split(&self, state: &State, values: &Values) -> (State, usize) {
        type Points<T> = SmallVec<[T; 64]>;
        let mut places: Points<u32> = SmallVec::from_elem(0, values.count());
        let places = &mut places[..];
        for (cell, &value) in state.0.iter().enumerate().filter(|&(_, &value)| self.moves(value)) {
            for twist in 0..values.kind(value).len() as u16 {
                places[usize::from(values.twisted(value, twist))] =
                    (cell as u32) << 16 | u32::from(twist);
            }
        }
        let mut member: Points<u16> = (0..values.count() as u16).collect();
        let mut spare = member.clone();
        let (mut member, mut spare) = (&mut member[..], &mut spare[..]);
        let mut number = 0;
        for level in self.group.levels() {
            let place = |&point: &u16| places[usize::from(member[usize::from(point)])];
            let digit = level.orbit.iter().map(place).position_min().unwrap_or(0);
            number = number * level.orbit.len() + digit;
            for (product, &point) in spare.iter_mut().zip(&level.movers[digit]) {
                *product = member[usize::from(point)];
            }
            std::mem::swap(&mut member, &mut spare);
        }
        for (point, &image) in member.iter().enumerate() {
            spare[usize::from(image)] = point as u16;
        }
        (State::of(state.0.iter().map(|&value| spare[usize::from(value)])), number)
    }

    pub(crate) fn bit(&self, number: usize) -> usize {
        self.bits[number].into()
    }

    /// The state at `bit` of the block that `standing` stands for.
    pub(crate) fn relabelled(&self, standing: &[Value], bit: usize) -> State {
        // A bit between words has no state, and only a damaged table can ask for it.
        let member = &self.word[bit % self.word_bits() % self.word.len()];
        let coset = &self.cosets[bit / self.word_bits() % self.words()];
        State::of(standing.iter().map(|&value| member[usize::from(coset[usize::from(value)])]))
    }

    /// Where multiplying by the member with this number takes the first bit of each word.
    pub(crate) fn word_targets(&self, number: usize) -> impl Iterator<Item = u16> + '_ {
        let factor = self.group.member(number);
        self.cosets.iter().map(move |coset| self.bits[self.group.number_of_product(coset, &factor)])
    }

    /// For each place that a word's first bit can go to in a word, where all its bits go.
    pub(crate) fn word_shuffles(&self) -> Vec<Vec<u8>> {
        let product =
            |member, factor| self.bits[self.group.number_of_product(member, factor)] as u8;
        self.word
            .iter()
            .map(|factor| self.word.iter().map(|member| product(member, factor)).collect())
            .collect()
    }
}
