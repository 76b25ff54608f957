//! Automorphisms of a relational structure, by individualisation and refinement.
//!
//! Each vertex gets a hash of everything that distinguishes it from the others. While two vertices
//! have equal hashes, one is singled out and the hashes are refined again. These choices form the
//! *first path*, which ends with all hashes distinct. Any other path that ends with the same hashes
//! suggests an automorphism.
//!
//! Hashes only guide the search. Every map that it returns has been checked against every tuple.

use rustc_hash::{FxHashMap, FxHashSet};

use super::partition::Partition;

/// How many tuples the search may visit before it stops and returns what it has found.
const BUDGET: usize = 30_000_000;

/// Three vertices that are in a relation.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tuple {
    pub(crate) relation: u8,
    pub(crate) vertices: [u32; 3],
}

/// A hash for each vertex.
type Hashes = Vec<u64>;

/// Generators of the automorphism group, or of a subgroup if that takes too long to find.
///
/// `sorts` gives each vertex a colour. Only vertices of the same colour are mapped to each other.
pub(crate) fn automorphisms(sorts: &[u8], tuples: &[Tuple]) -> Vec<Vec<u32>> {
    let mut finder = Finder {
        tuples,
        members: tuples.iter().copied().collect(),
        path: Vec::new(),
        singled_out: Vec::new(),
        work: 0,
    };
    if !finder.walk_first_path(sorts) {
        return Vec::new();
    }

    // Start at the end of the path, so that the generators found so far fix all earlier choices.
    let mut orbits = Partition::new(sorts.len());
    let mut generators = Vec::new();
    for depth in (0..finder.singled_out.len()).rev() {
        let hashes = finder.path[depth].clone();
        let vertex = finder.singled_out[depth];
        for other in 0..sorts.len() {
            if hashes[other] == hashes[vertex]
                && orbits.least(other) != orbits.least(vertex)
                && let Some(map) = finder.follow(depth, &hashes, other)
            {
                for (from, &to) in map.iter().enumerate() {
                    orbits.join(from, to as usize);
                }
                generators.push(map);
            }
        }
    }
    generators
}

struct Finder<'a> {
    tuples: &'a [Tuple],
    members: FxHashSet<Tuple>,
    /// The hashes along the first path. In the last, all are different.
    path: Vec<Hashes>,
    /// The vertex that is singled out at each step of `path`.
    singled_out: Vec<usize>,
    /// How much of the [`BUDGET`] is spent.
    work: usize,
}

impl Finder<'_> {
    /// Fills in `path` and `singled_out`. Returns false if the [`BUDGET`] runs out first.
    fn walk_first_path(&mut self, sorts: &[u8]) -> bool {
        let mut hashes = self.refine(sorts.iter().map(|&sort| mix(sort.into())).collect());
        while let Some(vertex) = first_ambiguous(&hashes) {
            if self.work > BUDGET {
                return false;
            }
            let next = self.single_out(&hashes, vertex);
            self.path.push(hashes);
            self.singled_out.push(vertex);
            hashes = next;
        }
        self.path.push(hashes);
        true
    }

    /// Mixes each vertex's tuples into its hash, until that tells no more vertices apart.
    fn refine(&mut self, mut hashes: Hashes) -> Hashes {
        let mut classes = 0;
        loop {
            self.work += self.tuples.len() + 4 * hashes.len();
            let mut next: Hashes = hashes.iter().map(|&hash| mix(hash)).collect();
            for tuple in self.tuples {
                let mut hash = u64::from(tuple.relation);
                for vertex in tuple.vertices {
                    hash = mix(hash ^ hashes[vertex as usize]);
                }
                for (role, vertex) in (1..).zip(tuple.vertices) {
                    let own = &mut next[vertex as usize];
                    *own = own.wrapping_add(hash.rotate_left(19 * role));
                }
            }
            hashes = next;
            let distinct = hashes.iter().collect::<FxHashSet<_>>().len();
            if distinct <= classes {
                return hashes;
            }
            classes = distinct;
        }
    }

    fn single_out(&mut self, hashes: &Hashes, vertex: usize) -> Hashes {
        let mut hashes = hashes.clone();
        hashes[vertex] = !hashes[vertex];
        self.refine(hashes)
    }

    /// An automorphism that takes the path's vertex at `depth` to `vertex`, given that it takes
    /// the path's hashes there to `hashes`.
    fn follow(&mut self, depth: usize, hashes: &Hashes, vertex: usize) -> Option<Vec<u32>> {
        if self.work > BUDGET {
            return None;
        }
        let hashes = self.single_out(hashes, vertex);
        let wanted = &self.path[depth + 1];
        if hash_of_multiset(&hashes) != hash_of_multiset(wanted) {
            return None;
        }
        let Some(&next) = self.singled_out.get(depth + 1) else {
            return self.checked_map(wanted, &hashes);
        };
        let hash = wanted[next];
        let mut candidates = (0..hashes.len()).filter(|&other| hashes[other] == hash);
        candidates.find_map(|other| self.follow(depth + 1, &hashes, other))
    }

    /// The map that takes each vertex to the one with its hash, if that keeps every tuple.
    fn checked_map(&self, from: &Hashes, to: &Hashes) -> Option<Vec<u32>> {
        let vertex_of: FxHashMap<u64, u32> = to.iter().copied().zip(0..).collect();
        let map: Vec<u32> =
            from.iter().map(|hash| vertex_of.get(hash).copied()).collect::<Option<_>>()?;
        for &Tuple { relation, vertices } in self.tuples {
            let vertices = vertices.map(|vertex| map[vertex as usize]);
            if !self.members.contains(&Tuple { relation, vertices }) {
                return None;
            }
        }
        Some(map)
    }
}

/// The least vertex that shares its hash with another vertex.
fn first_ambiguous(hashes: &Hashes) -> Option<usize> {
    let mut last_with: FxHashMap<u64, usize> = FxHashMap::default();
    hashes.iter().enumerate().filter_map(|(vertex, &hash)| last_with.insert(hash, vertex)).min()
}

fn hash_of_multiset(hashes: &Hashes) -> u64 {
    hashes.iter().fold(0, |sum, &hash| sum.wrapping_add(mix(hash)))
}

/// Hashes a value: multiplies it by an odd constant, and XORs the halves of the 128-bit product.
fn mix(value: u64) -> u64 {
    let product = u128::from(value ^ 0x2D35_8DCC_AA6C_78A5) * 0x9E37_79B9_7F4A_7C15;
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::group::Group;

    fn count(sorts: &[u8], edges: &[[u32; 2]]) -> String {
        let both_ways = edges.iter().flat_map(|&[a, b]| [[a, b, b], [b, a, a]]);
        let tuples: Vec<Tuple> =
            both_ways.map(|vertices| Tuple { relation: 0, vertices }).collect();
        let maps = automorphisms(sorts, &tuples).into_iter();
        let perms = maps.map(|map| map.iter().map(|&vertex| vertex as u16).collect());
        Group::generated_by(sorts.len(), perms).order().to_string()
    }

    #[test]
    fn the_petersen_graph_has_120_automorphisms_and_12_fix_a_vertex() {
        let edges: Vec<[u32; 2]> =
            (0..5).flat_map(|i| [[i, (i + 1) % 5], [i, i + 5], [i + 5, (i + 2) % 5 + 5]]).collect();
        assert_eq!(count(&[0; 10], &edges), "120");
        assert_eq!(count(&[1, 0, 0, 0, 0, 0, 0, 0, 0, 0], &edges), "12");
    }

    /// Refinement alone cannot tell the two cycles apart: every vertex has two neighbours.
    #[test]
    fn a_triangle_is_not_mapped_into_a_square() {
        let edges = [[0, 1], [1, 2], [2, 0], [3, 4], [4, 5], [5, 6], [6, 3]];
        assert_eq!(count(&[0; 7], &edges), "48");
    }
}
