//! Automorphisms of a relational structure, by individualisation and refinement.
//!
//! Hashes only guide the search. Every map that it returns has been checked against every tuple.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::group::Partition;

/// How many tuples the search may visit before it settles for what it has found.
const BUDGET: usize = 30_000_000;

/// A relation's tag, and three vertices.
pub(crate) type Tuple = (u8, [u32; 3]);

/// A hash for each vertex, of all that tells it from the others.
type Colours = Vec<u64>;

/// Generators of the automorphism group, or of a subgroup if that takes too long to find.
///
/// Only vertices of equal `sorts` are mapped to each other.
pub(crate) fn automorphisms(sorts: &[u8], tuples: &[Tuple]) -> Vec<Vec<u32>> {
    let mut search =
        Search { tuples, members: tuples.iter().copied().collect(), path: Vec::new(), work: 0 };
    let mut colours = search.refine(sorts.iter().map(|&sort| mix(sort.into())).collect());
    while let Some(vertex) = first_ambiguous(&colours) {
        if search.work > BUDGET {
            return Vec::new();
        }
        let next = search.single_out(&colours, vertex);
        search.path.push((colours, vertex));
        colours = next;
    }
    search.path.push((colours, 0));

    let mut orbits = Partition::new(sorts.len());
    let mut generators = Vec::new();
    for depth in (0..search.path.len() - 1).rev() {
        let (colours, vertex) = search.path[depth].clone();
        for other in (0..sorts.len()).filter(|&other| colours[other] == colours[vertex]) {
            if orbits.least(other) != orbits.least(vertex)
                && let Some(map) = search.follow(depth, &colours, other)
            {
                map.iter().enumerate().for_each(|(from, &to)| orbits.join(from, to as usize));
                generators.push(map);
            }
        }
    }
    generators
}

struct Search<'a> {
    tuples: &'a [Tuple],
    members: FxHashSet<Tuple>,
    /// The colours on one way to telling all vertices apart, each with the vertex singled out next.
    path: Vec<(Colours, usize)>,
    work: usize,
}

impl Search<'_> {
    fn refine(&mut self, mut colours: Colours) -> Colours {
        let mut classes = 0;
        loop {
            self.work += self.tuples.len() + 4 * colours.len();
            let mut next: Colours = colours.iter().map(|&colour| mix(colour)).collect();
            for &(tag, vertices) in self.tuples {
                let hash = vertices
                    .iter()
                    .fold(u64::from(tag), |hash, &vertex| mix(hash ^ colours[vertex as usize]));
                for (role, vertex) in (1..).zip(vertices) {
                    next[vertex as usize] =
                        next[vertex as usize].wrapping_add(hash.rotate_left(19 * role));
                }
            }
            colours = next;
            let count = colours.iter().collect::<FxHashSet<_>>().len();
            if std::mem::replace(&mut classes, count) >= count {
                return colours;
            }
        }
    }

    fn single_out(&mut self, colours: &Colours, vertex: usize) -> Colours {
        let mut colours = colours.clone();
        colours[vertex] = !colours[vertex];
        self.refine(colours)
    }

    /// An automorphism that takes the path's vertex at `depth` to `vertex`, given that it takes
    /// the path's colours there to `colours`.
    fn follow(&mut self, depth: usize, colours: &Colours, vertex: usize) -> Option<Vec<u32>> {
        if self.work > BUDGET {
            return None;
        }
        let colours = self.single_out(colours, vertex);
        let (wanted, next) = &self.path[depth + 1];
        let sum = |colours: &Colours| {
            colours.iter().fold(0_u64, |sum, &colour| sum.wrapping_add(mix(colour)))
        };
        if sum(&colours) != sum(wanted) {
            return None;
        }
        if depth + 2 < self.path.len() {
            let colour = wanted[*next];
            let mut candidates = (0..colours.len()).filter(|&other| colours[other] == colour);
            return candidates.find_map(|other| self.follow(depth + 1, &colours, other));
        }
        let vertex_of: FxHashMap<u64, u32> = colours.iter().copied().zip(0..).collect();
        let map: Vec<u32> =
            wanted.iter().map(|colour| vertex_of.get(colour).copied()).collect::<Option<_>>()?;
        let kept = |&(tag, vertices): &Tuple| {
            self.members.contains(&(tag, vertices.map(|vertex| map[vertex as usize])))
        };
        self.tuples.iter().all(kept).then_some(map)
    }
}

fn first_ambiguous(colours: &Colours) -> Option<usize> {
    let mut first: FxHashMap<u64, usize> = FxHashMap::default();
    colours.iter().enumerate().filter_map(|(vertex, &colour)| first.insert(colour, vertex)).min()
}

fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2D35_8DCC_AA6C_78A5) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}
