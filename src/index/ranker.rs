//! The dense index: a perfect rank of packed states, by one table look-up for each byte.
//!
//! It is a decision diagram. A node is what the bytes so far have used up of an orbit's pieces,
//! with the twist sum and the parity where the moves keep those. A state's rank is the number of
//! paths that branch off before its own.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::packed::{Packing, UNROLLED, Word};
use crate::definition::{Action, Ranking, Rules, State, Value};
use crate::reduce::count::multinomial;
use crate::reduce::reduction::{Orbit, Reduction};

/// An entry of the table is an offset above the number of the next node.
const NODE_BITS: u32 = 16;
const NO_PATH: u64 = u64::MAX;
/// The most paths over the last two bytes that are listed.
const MAX_TAILS: u64 = 1 << 20;

/// What some cells of an orbit hold, as far as the moves keep it.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Tally {
    /// The kinds of the pieces, sorted.
    kinds: Vec<Value>,
    twist: u16,
    odd: bool,
}

/// What the moves keep of one orbit.
struct Invariants<'a> {
    rules: &'a Rules,
    /// The modulus of the twist sum: 1 if moves change it.
    twist_modulus: u16,
    keeps_parity: bool,
    /// The tally of each goal.
    totals: FxHashSet<Tally>,
    /// The most pieces of each kind in any goal.
    most: FxHashMap<Value, usize>,
}

impl<'a> Invariants<'a> {
    fn of(rules: &'a Rules, orbit: &Orbit) -> Self {
        let (values, orientations) = (&rules.values, rules.orientations[orbit.cells.start]);
        let steps = |action: &'a Action| {
            action.steps().iter().filter(|step| orbit.cells.contains(&step.to.into()))
        };
        let balanced = |action| {
            steps(action).map(|step| usize::from(step.twist)).sum::<usize>()
                % usize::from(orientations)
                == 0
        };
        let all_show =
            orbit.values.clone().all(|value| values.kind(value).len() == usize::from(orientations));
        let twist_modulus =
            if all_show && rules.actions.iter().all(balanced) { orientations } else { 1 };

        let mut most = FxHashMap::default();
        for goal in &rules.goals {
            let kinds = goal.0[orbit.cells.clone()].iter().map(|&value| values.kind(value).start);
            for (count, kind) in kinds.sorted_unstable().dedup_with_count() {
                most.entry(kind)
                    .and_modify(|most: &mut usize| *most = count.max(*most))
                    .or_insert(count);
            }
        }
        let even = |action| !is_odd(steps(action).map(|step| step.from));
        let keeps_parity = orbit.cells.len() > 1
            && most.values().all(|&count| count == 1)
            && rules.actions.iter().all(even);

        let mut invariants =
            Self { rules, twist_modulus, keeps_parity, totals: FxHashSet::default(), most };
        let total = |goal: &State| {
            goal.0[orbit.cells.clone()]
                .iter()
                .try_fold(Tally::default(), |tally, &value| invariants.with(tally, value))
        };
        invariants.totals = rules.goals.iter().filter_map(total).collect();
        invariants
    }

    /// The tally after one more cell, or `None` if no goal has that many such pieces.
    fn with(&self, mut tally: Tally, value: Value) -> Option<Tally> {
        let kind = self.rules.values.kind(value).start;
        let place = tally.kinds.partition_point(|&other| other <= kind);
        tally.odd ^= self.keeps_parity && (tally.kinds.len() - place) % 2 == 1;
        tally.twist = (tally.twist + value - kind) % self.twist_modulus;
        tally.kinds.insert(place, kind);
        let count = place + 1 - tally.kinds.partition_point(|&other| other < kind);
        (count <= self.most[&kind]).then_some(tally)
    }

    fn arrangements(&self) -> BigUint {
        let ways = |tally: &Tally| {
            let twists: BigUint = tally
                .kinds
                .iter()
                .map(|&kind| BigUint::from(self.rules.values.kind(kind).len()))
                .product();
            let orders = multinomial(tally.kinds.iter().dedup_with_count().map(|(count, _)| count));
            orders * twists / self.twist_modulus / (1 + u8::from(self.keeps_parity))
        };
        self.totals.iter().map(ways).sum()
    }
}

/// Whether sorting the distinct items takes an odd number of swaps.
fn is_odd(items: impl Iterator<Item = u16>) -> bool {
    let mut order: Vec<usize> =
        items.enumerate().sorted_by_key(|&(_, item)| item).map(|(index, _)| index).collect();
    let mut odd = false;
    for index in 0..order.len() {
        while order[index] != index {
            let other = order[index];
            order.swap(index, other);
            odd = !odd;
        }
    }
    odd
}

#[derive(Clone, Copy)]
struct Branch {
    /// How many paths leave the node by earlier branches.
    offset: u64,
    next: u32,
    byte: u8,
}

#[derive(Default)]
struct Node {
    paths: u64,
    branches: Vec<Branch>,
    /// Near the end: the remaining bytes of each of its paths, in order.
    tails: Vec<u16>,
}

pub(crate) struct MultisetRanker {
    pub(crate) packing: Packing,
    bytes: usize,
    nodes: Vec<Node>,
    /// The entry of each node for each content of its byte.
    table: Vec<[u64; 256]>,
}

impl MultisetRanker {
    /// The most ranks: 2^48 is far more than any machine's disks hold.
    pub(crate) const MAX_SIZE: u64 = NO_PATH >> NODE_BITS;

    /// The number of ranks, without building anything.
    pub(crate) fn size_for(pieces: &Reduction) -> BigUint {
        pieces
            .orbits
            .iter()
            .map(|orbit| Invariants::of(&pieces.rules, orbit).arrangements())
            .product()
    }

    /// `None` if the states are too wide or too many.
    pub(crate) fn new(pieces: &Reduction) -> Option<Self> {
        let packing =
            Packing::of(pieces).filter(|_| Self::size_for(pieces) <= Self::MAX_SIZE.into())?;
        let invariants: Vec<Invariants> =
            pieces.orbits.iter().map(|orbit| Invariants::of(&pieces.rules, orbit)).collect();
        let step = |tally: Tally, &(cell, value): &(u16, Value)| {
            let orbit = pieces.orbits.partition_point(|orbit| orbit.cells.end <= cell.into());
            let tally = invariants[orbit].with(tally, value)?;
            if usize::from(cell) + 1 < pieces.orbits[orbit].cells.end {
                return Some(tally);
            }
            invariants[orbit].totals.contains(&tally).then(Tally::default)
        };

        let mut nodes: Vec<Node> = Vec::new();
        let (mut layer, mut layer_starts) = (vec![Tally::default()], Vec::new());
        for index in 0..packing.bytes() {
            let contents: Vec<_> = packing.contents(index).collect();
            layer_starts.push(nodes.len());
            let first_of_next = nodes.len() + layer.len();
            let mut ids: FxHashMap<Tally, usize> = FxHashMap::default();
            for tally in layer {
                let branches = (0..=u8::MAX).zip(&contents).filter_map(|(byte, facts)| {
                    let after = facts.as_ref()?.iter().try_fold(tally.clone(), step)?;
                    let fresh = first_of_next + ids.len();
                    Some(Branch {
                        offset: 0,
                        next: *ids.entry(after).or_insert(fresh) as u32,
                        byte,
                    })
                });
                nodes.push(Node { branches: branches.collect(), ..Node::default() });
                if first_of_next + ids.len() >= 1 << NODE_BITS {
                    return None;
                }
            }
            layer = ids.into_iter().sorted_by_key(|&(_, id)| id).map(|(tally, _)| tally).collect();
        }
        nodes.push(Node { paths: 1, tails: vec![0], ..Node::default() });

        let mut table = vec![[NO_PATH; 256]; nodes.len()];
        // Bytes past the last leave the rank as it is.
        table[nodes.len() - 1][0] = nodes.len() as u64 - 1;
        for id in (0..nodes.len() - 1).rev() {
            let mut node = std::mem::take(&mut nodes[id]);
            node.branches.retain(|branch| nodes[branch.next as usize].paths > 0);
            for branch in &mut node.branches {
                branch.offset = node.paths;
                node.paths += nodes[branch.next as usize].paths;
                table[id][usize::from(branch.byte)] =
                    branch.offset << NODE_BITS | u64::from(branch.next);
            }
            nodes[id] = node;
        }
        let affordable =
            |&first: &usize| nodes[first..].iter().map(|node| node.paths).sum::<u64>() <= MAX_TAILS;
        let last = layer_starts[layer_starts.len() - 1];
        let first = layer_starts.into_iter().nth_back(1).filter(affordable).unwrap_or(last);
        for id in (first..nodes.len() - 1).rev() {
            let tails = |branch: &Branch| {
                let byte = u16::from(branch.byte);
                nodes[branch.next as usize].tails.iter().map(move |rest| rest << 8 | byte)
            };
            nodes[id].tails = nodes[id].branches.iter().flat_map(tails).collect();
        }
        Some(Self { bytes: packing.bytes(), packing, nodes, table })
    }

    /// The memory that the index holds.
    pub(crate) fn bytes(&self) -> u64 {
        self.nodes
            .iter()
            .map(|node| (2048 + size_of_val(&node.branches[..]) + 2 * node.tails.len()) as u64)
            .sum()
    }

    /// The run that holds `rank`.
    #[inline(always)]
    fn run<W: Word>(&self, rank: u64) -> Run<'_, W> {
        let (mut node, mut first, mut head, mut bytes) = (&self.nodes[0], 0, W::zero(), 0);
        while node.tails.is_empty() {
            let branch = node.branches
                [node.branches.partition_point(|branch| branch.offset <= rank - first) - 1];
            (node, first) = (&self.nodes[branch.next as usize], first + branch.offset);
            (head, bytes) = (head | W::placed(branch.byte.into(), bytes), bytes + 1);
        }
        Run { first, head, bytes, tails: &node.tails }
    }

    /// The packed states of these ranks. It is quickest if they are in order.
    pub(crate) fn unrank_packed<W: Word>(&self, ranks: &[u64]) -> Vec<W> {
        let mut run = Run { first: 0, head: W::zero(), bytes: 0, tails: &[] };
        let state = |&rank: &u64| {
            if rank.wrapping_sub(run.first) >= run.tails.len() as u64 {
                run = self.run(rank);
            }
            run.state(run.tails[(rank - run.first) as usize])
        };
        ranks.iter().map(state).collect()
    }

    /// The rank of a packed state that is known to have one.
    #[inline(always)]
    pub(crate) fn rank_packed<W: Word>(&self, state: W) -> u64 {
        let (mut rank, mut node) = (0, 0);
        for index in 0..if W::BYTES == UNROLLED { UNROLLED } else { self.bytes } {
            let entry = self.table[node][state.byte(index)];
            (rank, node) = (rank + (entry >> NODE_BITS), usize::from(entry as u16));
        }
        rank
    }
}

/// The consecutive ranks of the states that share all but their last bytes.
struct Run<'a, W> {
    first: u64,
    head: W,
    /// How many bytes they share.
    bytes: usize,
    tails: &'a [u16],
}

impl<W: Word> Run<'_, W> {
    #[inline(always)]
    fn state(&self, tail: u16) -> W {
        self.head | W::placed(tail, self.bytes)
    }
}

impl Ranking<State> for MultisetRanker {
    fn size(&self) -> u64 {
        self.nodes[0].paths
    }

    fn rank(&self, state: &State) -> Option<u64> {
        let packed = self.packing.pack(state);
        let step = |(rank, node): (u64, usize), index| {
            let entry = self.table[node][usize::from(packed[index])];
            (entry != NO_PATH).then(|| (rank + (entry >> NODE_BITS), usize::from(entry as u16)))
        };
        (0..self.bytes).try_fold((0, 0), step).map(|(rank, _)| rank)
    }

    fn unrank(&self, rank: u64) -> State {
        let rank = rank % self.size();
        let run = self.run::<u128>(rank);
        self.packing.unpack(run.state(run.tails[(rank - run.first) as usize]))
    }
}
