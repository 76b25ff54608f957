//! Permutation groups, as stabiliser chains built by Knuth's form of the Schreier-Sims method.

use num_bigint::BigUint;
use smallvec::SmallVec;

use crate::support::random::Random;

/// The image of each point.
pub(crate) type Perm = Vec<u16>;

/// How many points a chain may move while it is built: about a quarter of a second.
const BUDGET: usize = 300_000_000;

pub(crate) fn identity(degree: usize) -> Perm {
    (0..degree as u16).collect()
}

/// `second` after `first`.
pub(crate) fn compose(second: &[u16], first: &[u16]) -> Perm {
    first.iter().map(|&point| second[usize::from(point)]).collect()
}

pub(crate) fn invert(perm: &[u16]) -> Perm {
    let mut inverse = vec![0; perm.len()];
    for (point, &image) in perm.iter().enumerate() {
        inverse[usize::from(image)] = point as u16;
    }
    inverse
}

/// The elements that fix all points below `base`, by where they take `base`.
#[derive(Clone)]
pub(crate) struct Level {
    pub(crate) base: usize,
    pub(crate) orbit: Vec<u16>,
    /// For each point of the orbit, an element that takes the base there.
    pub(crate) movers: Vec<Perm>,
    inverses: Vec<Perm>,
    /// Each point's position in the orbit.
    position: Vec<Option<u16>>,
}

impl Level {
    fn new(base: usize, degree: usize) -> Self {
        let position = vec![None; degree];
        let mut level =
            Self { base, orbit: Vec::new(), movers: Vec::new(), inverses: Vec::new(), position };
        level.extend(identity(degree));
        level
    }

    fn extend(&mut self, mover: Perm) {
        let point = mover[self.base];
        self.position[usize::from(point)] = Some(self.orbit.len() as u16);
        self.orbit.push(point);
        self.inverses.push(invert(&mover));
        self.movers.push(mover);
    }

    /// The inverse of the mover that takes the base where `element` does.
    fn undoing(&self, element: &[u16]) -> Option<&Perm> {
        Some(&self.inverses[usize::from(self.position[usize::from(element[self.base])]?)])
    }
}

/// A group whose base is all points in order, so that its levels depend on the group alone.
#[derive(Clone)]
pub(crate) struct Group {
    degree: usize,
    /// The levels whose base is moved, by base.
    levels: Vec<Level>,
    /// The generators that were added at each base.
    generators: Vec<Vec<Perm>>,
    work: usize,
}

enum Task {
    /// Make this element, which fixes all points below the base, a member.
    Include(usize, Perm),
    /// The same for a product of members that may reach a new point from the base.
    Reach(usize, Perm),
}

impl Group {
    pub(crate) fn trivial(degree: usize) -> Self {
        Self { degree, levels: Vec::new(), generators: vec![Vec::new(); degree + 1], work: 0 }
    }

    pub(crate) fn generated_by(degree: usize, generators: impl IntoIterator<Item = Perm>) -> Self {
        let mut group = Self::trivial(degree);
        generators.into_iter().for_each(|generator| group.add(generator));
        group
    }

    /// False if the group was too large to work out. Its order is then a lower bound.
    pub(crate) fn is_known(&self) -> bool {
        self.work <= BUDGET
    }

    pub(crate) fn degree(&self) -> usize {
        self.degree
    }

    pub(crate) fn levels(&self) -> &[Level] {
        &self.levels
    }

    pub(crate) fn generators(&self) -> &[Perm] {
        &self.generators[0]
    }

    pub(crate) fn order(&self) -> BigUint {
        self.levels.iter().map(|level| BigUint::from(level.orbit.len())).product()
    }

    pub(crate) fn contains(&self, element: &[u16]) -> bool {
        self.sift(element).0
    }

    /// Whether `element` is a member, and the number of products it took to find out.
    fn sift(&self, element: &[u16]) -> (bool, usize) {
        let mut rest = element.to_vec();
        let mut products = 1;
        for level in &self.levels {
            if usize::from(rest[level.base]) != level.base {
                let Some(undo) = level.undoing(&rest) else { return (false, products) };
                rest.iter_mut().for_each(|point| *point = undo[usize::from(*point)]);
                products += 1;
            }
        }
        (rest.iter().enumerate().all(|(point, &image)| point == usize::from(image)), products)
    }

    pub(crate) fn add(&mut self, generator: Perm) {
        let mut tasks = vec![Task::Include(0, generator)];
        while let Some(task) = tasks.pop().filter(|_| self.is_known()) {
            let before = tasks.len();
            match task {
                Task::Include(base, element) => self.include(base, element, &mut tasks),
                Task::Reach(base, element) => self.reach(base, element, &mut tasks),
            }
            // Storing a permutation costs more than using one, which also bounds memory.
            self.work += (1 + 3 * (tasks.len() - before)) * self.degree;
        }
    }

    fn level_at(&self, base: usize) -> Result<usize, usize> {
        self.levels.binary_search_by_key(&base, |level| level.base)
    }

    fn include(&mut self, base: usize, element: Perm, tasks: &mut Vec<Task>) {
        let (member, products) = self.sift(&element);
        self.work += products * self.degree;
        if member {
            return;
        }
        match self.level_at(base) {
            Ok(index) => {
                let movers = self.levels[index].movers.iter();
                tasks.extend(movers.map(|mover| Task::Reach(base, compose(&element, mover))));
            }
            Err(_) => tasks.push(Task::Reach(base, element.clone())),
        }
        self.generators[base].push(element);
    }

    fn reach(&mut self, base: usize, element: Perm, tasks: &mut Vec<Task>) {
        if usize::from(element[base]) == base {
            return tasks.push(Task::Include(base + 1, element));
        }
        let index = self.level_at(base).unwrap_or_else(|index| {
            self.levels.insert(index, Level::new(base, self.degree));
            index
        });
        if let Some(undo) = self.levels[index].undoing(&element) {
            return tasks.push(Task::Include(base + 1, compose(undo, &element)));
        }
        let generators = self.generators[base].iter();
        tasks.extend(generators.map(|generator| Task::Reach(base, compose(generator, &element))));
        self.levels[index].extend(element);
    }

    /// A uniformly random member.
    pub(crate) fn random(&self, random: &mut Random) -> Perm {
        self.levels.iter().fold(identity(self.degree), |element, level| {
            compose(&element, &level.movers[random.below(level.movers.len())])
        })
    }

    /// The number of the member `second` after `first`: its movers' positions, as digits.
    pub(crate) fn number_of_product(&self, second: &[u16], first: &[u16]) -> usize {
        let image = |level: &Level| second[usize::from(first[level.base])];
        let mut images: SmallVec<[u16; 16]> = self.levels.iter().map(image).collect();
        let images = &mut images[..];
        self.levels.iter().enumerate().fold(0, |number, (depth, level)| {
            let digit = usize::from(level.position[usize::from(images[depth])].unwrap_or(0));
            let undo = &level.inverses[digit];
            images[depth + 1..].iter_mut().for_each(|point| *point = undo[usize::from(*point)]);
            number * level.orbit.len() + digit
        })
    }

    /// The member that has this number.
    pub(crate) fn member(&self, mut number: usize) -> Perm {
        self.levels.iter().rev().fold(identity(self.degree), |element, level| {
            let digit = number % level.orbit.len();
            number /= level.orbit.len();
            compose(&level.movers[digit], &element)
        })
    }
}

/// Disjoint classes of numbers, each named by its least member.
pub(crate) struct Partition(Vec<u32>);

impl Partition {
    pub(crate) fn new(size: usize) -> Self {
        Self((0..size as u32).collect())
    }

    pub(crate) fn least(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    pub(crate) fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.least(a), self.least(b));
        self.0[a.max(b)] = a.min(b) as u32;
    }

    /// The classes, in the order of their least members.
    pub(crate) fn classes(mut self) -> Vec<Vec<usize>> {
        let mut classes = vec![Vec::new(); self.0.len()];
        for member in 0..self.0.len() {
            classes[self.least(member)].push(member);
        }
        classes.retain(|class| !class.is_empty());
        classes
    }
}
