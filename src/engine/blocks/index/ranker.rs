//! A ranking of the cosets of all arrangements of the pieces, which needs no table of them.
//!
//! In a coset's representative, each base piece of the subgroup's stabiliser chain is in the earliest
//! cell among the pieces of its orbit, and has the least twist that the stabiliser can give it. Those
//! orbits are nested, so the pieces form a forest, in which each piece lies before its descendants. Any
//! arrangement that is ordered like that is a representative (Charles Sims, "Computation with
//! permutation groups", 1971).
//!
//! So a representative is a series of choices. Each tree chooses its set of cells, and its root takes
//! the first of them. The root's subtrees then choose their sets from the rest. The choices, with
//! the twists, are the digits of the rank. Pieces that look alike choose their cells together.

use itertools::Itertools;
use smallvec::SmallVec;

use super::cosets::Cosets;
use crate::definition::{CellValues, Value};
use crate::index::binomial;
use crate::reduce::{ReducedState, Reduction};
use crate::support::cpu::{ones, vectorized};

/// A set of cells, with a bit for each.
type CellSet = u64;

/// A kind of piece, with its descendants in the forest.
struct Node {
    /// The upright value of the kind, and its number of orientations.
    kind: Value,
    orientations: u16,
    /// The number of pieces of the kind, and the number of cells that the whole subtree takes.
    copies: usize,
    cells: usize,
    /// The node whose cells this one chooses from. Past the nodes, it stands for an orbit of cells.
    parent: usize,
    /// The number of sets to choose from, and the number of twists that each piece can have.
    sets: u64,
    twists: u64,
}

pub(super) struct CosetRanker {
    /// The nodes in the order of their digits. Each comes after its parent.
    nodes: Vec<Node>,
    orbits: Vec<CellSet>,
    /// For each value: its node, and the twist that makes it upright.
    of_value: Vec<(usize, u16)>,
    cells: usize,
    size: u64,
}

impl CosetRanker {
    /// Returns `None` for more than 64 cells, for goals that have different pieces, and for more
    /// cosets than 64 bits can number.
    pub(super) fn new(reduction: &Reduction, cosets: &Cosets) -> Option<Self> {
        let rules = &reduction.rules;
        let values = &rules.values;
        let kinds_in = |state: &ReducedState| {
            state.0.iter().map(|&value| values.upright(value)).sorted_unstable().collect_vec()
        };
        if rules.cells() > CellSet::BITS as usize || !rules.goals.iter().map(kinds_in).all_equal() {
            return None;
        }
        // The pieces that the subgroup fixes give the leading digits. A run of cosets then has its
        // sources in a few runs, which gives long reads on disk and long messages between processes.
        let kinds = kinds_in(&rules.goals[0]).into_iter().dedup_with_count();
        let kinds = kinds.sorted_by_key(|&(_, kind)| cosets.moves(kind)).collect_vec();
        let mut nodes = Vec::new();
        let mut of_value = vec![(0, 0); values.count()];
        for &(copies, kind) in &kinds {
            let orbit = reduction.orbits().iter().position(|orbit| orbit.values.contains(&kind))?;
            let orientations = values.kind(kind).len() as u16;
            for twist in 0..orientations {
                of_value[usize::from(kind + (orientations - twist) % orientations)] =
                    (nodes.len(), twist);
            }
            let (parent, twists) = (kinds.len() + orbit, orientations.into());
            nodes.push(Node { kind, orientations, copies, cells: copies, parent, sets: 1, twists });
        }
        // A later stabiliser has a smaller orbit, so its base is the nearer ancestor.
        for stabiliser in cosets.group.chain() {
            let members = stabiliser.orbit.iter().map(|&value| of_value[usize::from(value)].0);
            let members = members.unique().collect_vec();
            let base = members[0];
            nodes[base].cells = members.len();
            nodes[base].twists /= (stabiliser.orbit.len() / members.len()) as u64;
            members[1..].iter().for_each(|&member| nodes[member].parent = base);
        }

        let orbits = reduction.orbits().iter().map(|orbit| orbit.cells.clone());
        let below_roots = nodes.iter().map(|node| node.cells - node.copies);
        let mut free = below_roots.chain(orbits.clone().map(|cells| cells.len())).collect_vec();
        let mut size = 1_u64;
        for node in &mut nodes {
            node.sets = binomial(free[node.parent], node.cells);
            free[node.parent] -= node.cells;
            size = size
                .checked_mul(node.sets)?
                .checked_mul(node.twists.checked_pow(node.copies as u32)?)?;
        }
        let orbits = orbits.map(|cells| cells.map(|cell| 1 << cell).sum()).collect();
        Some(Self { nodes, orbits, of_value, cells: rules.cells(), size })
    }

    /// The number of ranks.
    pub(super) fn size(&self) -> u64 {
        self.size
    }

    /// An empty set for each node, followed by the cells of each orbit.
    #[inline(always)]
    fn empty_sets(&self) -> SmallVec<[CellSet; 32]> {
        let mut sets = SmallVec::from_elem(0, self.nodes.len());
        sets.extend_from_slice(&self.orbits);
        sets
    }

    /// Returns the rank of a coset's representative, or `None` if it has other pieces than the goals.
    pub(super) fn rank(&self, representative: &ReducedState) -> Option<u64> {
        vectorized(
            #[inline(always)]
            || {
                let cells = &representative.0[..];
                let sets = &mut self.empty_sets()[..];
                for (cell, &value) in cells.iter().enumerate() {
                    sets[self.of_value[usize::from(value)].0] |= 1 << cell;
                }
                for (own, node) in self.nodes.iter().enumerate().rev() {
                    sets[node.parent] |= sets[own];
                    if sets[own].count_ones() as usize != node.cells {
                        return None;
                    }
                }
                let mut rank = 0;
                for (own, node) in self.nodes.iter().enumerate() {
                    let (set, free) = (sets[own], sets[node.parent]);
                    if node.sets > 1 {
                        rank = rank * node.sets + rank_within(set, free);
                    }
                    if node.twists > 1 {
                        for cell in ones(set).take(node.copies) {
                            let (_, twist) = self.of_value[usize::from(cells[cell])];
                            rank = rank * node.twists + u64::from(twist);
                        }
                    }
                    sets[node.parent] = free & !set;
                    sets[own] = set & (set - 1);
                }
                Some(rank)
            },
        )
    }

    /// Returns the representative of the coset that has this rank.
    pub(super) fn unrank(&self, mut rank: u64) -> ReducedState {
        let mut weight = self.size;
        let mut next_digit = |radix: u64| {
            if radix == 1 {
                return 0;
            }
            weight /= radix;
            let digit = rank / weight;
            rank %= weight;
            digit
        };
        let mut cells = CellValues::from_elem(0, self.cells);
        let sets = &mut self.empty_sets()[..];
        for (own, node) in self.nodes.iter().enumerate() {
            let free = sets[node.parent];
            let set = if node.sets > 1 {
                set_within(next_digit(node.sets), node.cells, free)
            } else {
                free
            };
            for cell in ones(set).take(node.copies) {
                cells[cell] = match next_digit(node.twists) as u16 {
                    0 => node.kind,
                    twist => node.kind + node.orientations - twist,
                };
            }
            sets[node.parent] = free & !set;
            sets[own] = set & (set - 1);
        }
        ReducedState(cells)
    }
}

/// The rank of a set among the equally large subsets of `free`, in the combinatorial number system.
#[inline(always)]
fn rank_within(set: CellSet, free: CellSet) -> u64 {
    let positions = ones(set).map(|cell| (free & ((1 << cell) - 1)).count_ones() as usize);
    positions.zip(1..).map(|(position, nth)| binomial(position, nth)).sum()
}

/// The subset of `free` that has `size` cells and this [rank](rank_within).
fn set_within(mut rank: u64, mut size: usize, mut free: CellSet) -> CellSet {
    let mut set = 0;
    let mut position = free.count_ones() as usize;
    while size > 0 {
        let highest = 1 << free.ilog2();
        free ^= highest;
        position -= 1;
        if binomial(position, size) <= rank {
            rank -= binomial(position, size);
            size -= 1;
            set |= highest;
        }
    }
    set
}
