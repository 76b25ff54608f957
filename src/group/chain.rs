//! Permutation groups as stabiliser chains, built by the Schreier-Sims method.
//!
//! Let G(b) be the members that fix every point below b. Each member of G(b) is one of a few
//! *transversal* elements, which says where b goes, times a member of G(b + 1). So the order of
//! the group is the product of the transversals' sizes, and a member is a number whose digits
//! are positions in them.
//!
//! The construction is that of Donald Knuth, "Efficient representation of perm groups" (1991),
//! with a list of steps in place of recursion. Stored ranks depend on the order in which it finds
//! the points of each orbit.

use itertools::izip;
use num_bigint::BigUint;
use smallvec::SmallVec;

use super::permutation::{Perm, compose, conjugate, identity, invert};
use crate::support::random::Random;

/// The work limit for building a chain, counted in points mapped: about a quarter of a second.
const BUDGET: usize = 300_000_000;

/// One link of a chain: the members that fix all points below `base`, and their orbit of `base`.
#[derive(Clone)]
pub(crate) struct Stabiliser {
    base: usize,
    pub(crate) orbit: Vec<u16>,
    /// For each point of the orbit, a member that takes the base there.
    pub(crate) transversal: Vec<Perm>,
    /// The inverse of each element of `transversal`.
    inverses: Vec<Perm>,
    /// Each point's position in the orbit.
    positions: Vec<Option<u16>>,
}

impl Stabiliser {
    fn new(base: usize, degree: usize) -> Self {
        let mut stabiliser = Self {
            base,
            orbit: Vec::new(),
            transversal: Vec::new(),
            inverses: Vec::new(),
            positions: vec![None; degree],
        };
        stabiliser.extend(identity(degree));
        stabiliser
    }

    /// Adds the point that `element` takes the base to.
    fn extend(&mut self, element: Perm) {
        let point = element[self.base];
        self.positions[usize::from(point)] = Some(self.orbit.len() as u16);
        self.orbit.push(point);
        self.inverses.push(invert(&element));
        self.transversal.push(element);
    }

    /// A member that takes the base back from where `element` takes it, if there is one.
    fn undoing(&self, element: &[u16]) -> Option<&Perm> {
        let position = self.positions[usize::from(element[self.base])]?;
        Some(&self.inverses[usize::from(position)])
    }
}

/// A permutation group. Its base is all points in order, so the orbits of its chain depend on the
/// group alone, and not on the generators.
#[derive(Clone)]
pub(crate) struct Group {
    degree: usize,
    /// The stabilisers that move their base, in the order of their bases.
    chain: Vec<Stabiliser>,
    /// The generators that were added at each base.
    generators: Vec<Vec<Perm>>,
    /// How much of the [`BUDGET`] is spent.
    work: usize,
    /// The number of permutations stored. `room` is the most that building the chain may store.
    held: usize,
    room: usize,
}

/// The memory of one permutation, including the allocator's overhead.
fn permutation_bytes(degree: usize) -> u64 {
    (size_of::<u16>() * degree + 2 * size_of::<Perm>()) as u64
}

/// A pending step of the construction, for an element that fixes all points below a base.
enum Pending {
    /// Make the element a member.
    Include(usize, Perm),
    /// Check whether the element, a product of members, takes the base to a new point.
    Reach(usize, Perm),
}

impl Group {
    pub(crate) fn trivial(degree: usize) -> Self {
        Self::within(degree, u64::MAX)
    }

    /// Creates a trivial group that stops growing once it takes about `bytes` of memory.
    pub(crate) fn within(degree: usize, bytes: u64) -> Self {
        Self {
            degree,
            chain: Vec::new(),
            generators: vec![Vec::new(); degree + 1],
            work: 0,
            held: 0,
            room: (bytes / permutation_bytes(degree)) as usize,
        }
    }

    /// The approximate memory of the group, in bytes.
    pub(crate) fn bytes(&self) -> u64 {
        self.held as u64 * permutation_bytes(self.degree)
    }

    pub(crate) fn generated_by(degree: usize, generators: impl IntoIterator<Item = Perm>) -> Self {
        let mut group = Self::trivial(degree);
        for generator in generators {
            group.add(generator);
        }
        group
    }

    /// False if the group was too large to work out. Its order is then a lower bound.
    pub(crate) fn is_known(&self) -> bool {
        self.work <= BUDGET
    }

    pub(crate) fn degree(&self) -> usize {
        self.degree
    }

    pub(crate) fn chain(&self) -> &[Stabiliser] {
        &self.chain
    }

    pub(crate) fn generators(&self) -> &[Perm] {
        &self.generators[0]
    }

    pub(crate) fn order(&self) -> BigUint {
        self.chain.iter().map(|stabiliser| BigUint::from(stabiliser.orbit.len())).product()
    }

    /// The group's order, saturating at `usize::MAX`.
    pub(crate) fn small_order(&self) -> usize {
        self.chain.iter().fold(1, |order, stabiliser| stabiliser.orbit.len().saturating_mul(order))
    }

    pub(crate) fn contains(&self, element: &[u16]) -> bool {
        self.sift(element, &mut 0)
    }

    pub(crate) fn is_normalised_by(&self, outer: &[u16]) -> bool {
        self.generators().iter().all(|generator| self.contains(&conjugate(generator, outer)))
    }

    /// Whether `element` is a member. Adds the number of multiplications done to `products`.
    fn sift(&self, element: &[u16], products: &mut usize) -> bool {
        let mut rest = element.to_vec();
        *products += 1;
        for stabiliser in &self.chain {
            if usize::from(rest[stabiliser.base]) == stabiliser.base {
                continue;
            }
            let Some(undo) = stabiliser.undoing(&rest) else { return false };
            for point in &mut rest {
                *point = undo[usize::from(*point)];
            }
            *products += 1;
        }
        rest.iter().enumerate().all(|(point, &image)| point == usize::from(image))
    }

    pub(crate) fn add(&mut self, generator: Perm) {
        self.add_while(generator, |_| true);
    }

    /// The group with more generators, unless it then has more than `limit` members.
    pub(crate) fn joined(&self, generators: &[Perm], limit: usize) -> Option<Self> {
        let fits = |group: &Self| group.small_order() <= limit;
        let mut joined = self.clone();
        for generator in generators {
            joined.add_while(generator.clone(), fits);
        }
        (joined.is_known() && fits(&joined)).then_some(joined)
    }

    /// Adds a generator, but leaves the chain unfinished as soon as `goes_on` returns false.
    fn add_while(&mut self, generator: Perm, goes_on: impl Fn(&Self) -> bool) {
        assert_eq!(generator.len(), self.degree, "a generator permutes the group's points");
        let mut pending = vec![Pending::Include(0, generator)];
        while self.is_known()
            && goes_on(self)
            && let Some(next) = pending.pop()
        {
            let before = pending.len();
            match next {
                Pending::Include(base, element) => self.include(base, element, &mut pending),
                Pending::Reach(base, element) => self.reach(base, element, &mut pending),
            }
            // Storing a permutation costs more than using one, which also bounds memory.
            self.work += (1 + 3 * (pending.len() - before)) * self.degree;
            if self.held + pending.len() > self.room {
                self.work += BUDGET;
            }
        }
    }

    /// The place in the chain of the stabiliser with this base, or where it would go.
    fn find(&self, base: usize) -> Result<usize, usize> {
        self.chain.binary_search_by_key(&base, |stabiliser| stabiliser.base)
    }

    fn include(&mut self, base: usize, element: Perm, pending: &mut Vec<Pending>) {
        let mut products = 0;
        let is_member = self.sift(&element, &mut products);
        self.work += products * self.degree;
        if is_member {
            return;
        }
        match self.find(base) {
            Ok(place) => {
                for known in &self.chain[place].transversal {
                    pending.push(Pending::Reach(base, compose(&element, known)));
                }
            }
            Err(_) => pending.push(Pending::Reach(base, element.clone())),
        }
        self.generators[base].push(element);
        self.held += 1;
    }

    fn reach(&mut self, base: usize, element: Perm, pending: &mut Vec<Pending>) {
        if usize::from(element[base]) == base {
            pending.push(Pending::Include(base + 1, element));
            return;
        }
        let place = match self.find(base) {
            Ok(place) => place,
            Err(place) => {
                self.chain.insert(place, Stabiliser::new(base, self.degree));
                self.held += 4;
                place
            }
        };
        if let Some(undo) = self.chain[place].undoing(&element) {
            // A Schreier generator: it fixes the base too.
            pending.push(Pending::Include(base + 1, compose(undo, &element)));
            return;
        }
        for generator in &self.generators[base] {
            pending.push(Pending::Reach(base, compose(generator, &element)));
        }
        self.chain[place].extend(element);
        self.held += 2;
    }

    /// A uniformly random member.
    pub(crate) fn random(&self, random: &mut Random) -> Perm {
        let mut element = identity(self.degree);
        for Stabiliser { transversal, .. } in &self.chain {
            element = compose(&element, &transversal[random.below(transversal.len())]);
        }
        element
    }

    /// Numbers the product that applies `first` and then `second`. The product must be a member.
    ///
    /// A member is known by where it takes the bases, so only their images are followed.
    pub(crate) fn number_of_product(&self, second: &[u16], first: &[u16]) -> usize {
        let bases = self.chain.iter().map(|stabiliser| stabiliser.base);
        let mut images: SmallVec<[u16; 16]> =
            bases.map(|base| second[usize::from(first[base])]).collect();
        let images = &mut images[..];
        let mut number = 0;
        for (depth, stabiliser) in self.chain.iter().enumerate() {
            let position = stabiliser.positions[usize::from(images[depth])];
            let digit = usize::from(position.expect("a member keeps each base in its orbit"));
            let undo = &stabiliser.inverses[digit];
            for point in &mut images[depth + 1..] {
                *point = undo[usize::from(*point)];
            }
            number = number * stabiliser.orbit.len() + digit;
        }
        number
    }

    /// Computes [`number_of_product`](Self::number_of_product) for many `(second, first)` pairs.
    /// The pairs go down the chain together, so that no look-up waits for the one before.
    pub(crate) fn numbers_of_products<'a>(
        &self,
        pairs: impl ExactSizeIterator<Item = (&'a Perm, &'a Perm)> + Clone,
    ) -> Vec<usize> {
        let images_of = |base: usize| {
            pairs.clone().map(|(second, first)| second[usize::from(first[base])]).collect()
        };
        let mut images: Vec<Vec<u16>> =
            self.chain.iter().map(|stabiliser| images_of(stabiliser.base)).collect();
        let mut numbers = vec![0; pairs.len()];
        let mut undos: Vec<&[u16]> = vec![&[]; pairs.len()];
        for (depth, stabiliser) in self.chain.iter().enumerate() {
            for (number, undo, &image) in izip!(&mut numbers, &mut undos, &images[depth]) {
                let position = stabiliser.positions[usize::from(image)];
                let digit = usize::from(position.expect("a member keeps each base in its orbit"));
                *number = *number * stabiliser.orbit.len() + digit;
                *undo = &stabiliser.inverses[digit];
            }
            for points in &mut images[depth + 1..] {
                for (point, undo) in points.iter_mut().zip(&undos) {
                    *point = undo[usize::from(*point)];
                }
            }
        }
        numbers
    }

    /// The member that has this number.
    pub(crate) fn member(&self, mut number: usize) -> Perm {
        let mut element = identity(self.degree);
        for stabiliser in self.chain.iter().rev() {
            element = compose(&stabiliser.transversal[number % stabiliser.orbit.len()], &element);
            number /= stabiliser.orbit.len();
        }
        assert_eq!(number, 0, "a member's number is below the group's order");
        element
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::group::members_of;
    use crate::testing::cases;

    #[test]
    fn the_mathieu_group_on_eleven_points_has_order_7920() {
        let cycle = vec![1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0];
        let other = vec![0, 1, 6, 9, 5, 3, 10, 2, 8, 4, 7];
        assert_eq!(Group::generated_by(11, [cycle, other]).order(), 7920_u32.into());
    }

    proptest! {
        #![proptest_config(cases(60))]

        #[test]
        fn a_chain_numbers_exactly_the_products_of_its_generators(
            generators in prop::collection::vec(Just(identity(6)).prop_shuffle(), 0..3),
            other in Just(identity(6)).prop_shuffle(),
        ) {
            let group = Group::generated_by(6, generators.clone());
            let members = members_of(&generators, 6, 720).unwrap();
            prop_assert_eq!(group.order(), members.len().into());
            prop_assert_eq!(group.contains(&other), members.contains(&other));
            for member in &members {
                let number = group.number_of_product(member, &identity(6));
                prop_assert_eq!(&group.member(number), member);
                let numbers = group.numbers_of_products(generators.iter().map(|first| (member, first)));
                for (number, first) in numbers.into_iter().zip(&generators) {
                    prop_assert_eq!(number, group.number_of_product(member, first));
                }
            }
        }
    }
}
