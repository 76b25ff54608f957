//! The key graph of reduced rules. A key is the least image of a state under some symmetries.
//!
//! Up to 128 bits, a key is a packed state, and moves and symmetries are tables. Wider states are
//! unpacked for each move. Checkpoints hold the keys, so that choice depends on the rules alone.

use std::sync::Arc;

use itertools::Itertools;

use super::key_graph::KeyGraph;
use crate::definition::{Action, Cost, State};
use crate::graph::Key;
use crate::index::{
    ByCost, BytePacking, Images, Keys, Lanes, PackedBars, PackedMoves, PackedState, flipped,
    least_of,
};
use crate::reduce::{ReducedRules, ReducedState, Reduction, SymmetryGroup};
use crate::support::cpu::vectorized;
use crate::support::error::Result;
use crate::support::memory::MIB;

/// Larger tables would be slower than no tables, since they would not stay in the cache.
const MAX_TABLES: u64 = 8 * MIB;

/// The keys of the orbits of reduced states under this group.
pub(super) fn reduced_key_graph(
    reduction: Arc<Reduction>,
    group: SymmetryGroup,
) -> Arc<dyn KeyGraph> {
    if let Some(packing) = BytePacking::of(&reduction) {
        let words = packing.bytes().div_ceil(8);
        let tables = PackedMoves::<u64>::table_bytes(&packing, &reduction.rules.undos)
            + Images::<u64>::table_bytes(&packing, &group);
        match words {
            _ if tables * words as u64 > MAX_TABLES => {}
            1 => return Arc::new(Tabled::<u64>::new(reduction, packing, &group, tables)),
            _ => return Arc::new(Tabled::<u128>::new(reduction, packing, &group, 2 * tables)),
        }
    }
    Arc::new(Wide { keys: Keys::of(&reduction), reduction, group })
}

/// The inverses of the actions of one cost.
struct Undos<W> {
    moves: PackedMoves<W>,
    /// The bits that each action flips in a state's images. Empty unless all flip fixed bits.
    image_flips: Vec<Lanes<W>>,
}

impl<W: PackedState> Undos<W> {
    fn new(
        undos: &[Action],
        packing: &BytePacking,
        rules: &ReducedRules,
        images: &Images<W>,
    ) -> Self {
        let moves = PackedMoves::<W>::new(packing, rules, undos);
        let mut image_flips = Vec::new();
        if images.order() > 1 && undos.iter().all(Action::is_pinned) {
            for (number, undo) in (0..).zip(undos) {
                let before = packing.pinned_cells(undo);
                let mut own = Vec::new();
                images.each_few(before, |lanes| own.push(lanes));
                let mut own = own.into_iter();
                images.each_few(moves.play(number, before), |lanes| {
                    image_flips.extend(own.next().map(|before| flipped(before, lanes)));
                });
            }
        }
        Self { moves, image_flips }
    }
}

struct Tabled<W> {
    reduction: Arc<Reduction>,
    packing: BytePacking,
    backwards: ByCost<Undos<W>>,
    images: Images<W>,
    /// For each byte, what its content adds to a state's [`Reduction::sort_bits`].
    sort_bits: Vec<[u64; 256]>,
    /// The forbidden states, sorted.
    forbidden: Vec<W>,
    bars: PackedBars<W>,
    bytes: u64,
}

impl<W: PackedState> Tabled<W> {
    fn new(
        reduction: Arc<Reduction>,
        packing: BytePacking,
        group: &SymmetryGroup,
        bytes: u64,
    ) -> Self {
        let rules = &reduction.rules;
        let images = Images::new(&packing, group);
        let backwards =
            ByCost::new(&rules.undos, |undos| Undos::new(undos, &packing, rules, &images));
        let sort_bits = (0..packing.bytes()).map(|index| {
            let contents = packing.contents(index);
            std::array::from_fn(|byte| {
                let facts = contents[byte].iter().flatten();
                facts.map(|&(cell, value)| reduction.sort_bits(cell, value)).sum()
            })
        });
        Self {
            backwards,
            images,
            sort_bits: sort_bits.collect(),
            forbidden: rules.forbidden.iter().map(|state| packing.packed(state)).sorted().collect(),
            bars: PackedBars::new(&packing, rules),
            packing,
            bytes,
            reduction,
        }
    }

    fn states(keys: &[u64]) -> impl Iterator<Item = W> {
        keys.chunks_exact(W::WORDS).map(W::of_words)
    }

    #[inline(always)]
    fn sort_key(&self, state: W) -> u64 {
        self.sort_bits.iter().enumerate().map(|(index, bits)| bits[state.byte(index)]).sum()
    }

    /// Visits the key of each predecessor of these states, including forbidden predecessors.
    #[inline(always)]
    fn each_predecessor(&self, keys: &[u64], undos: &Undos<W>, mut visit: impl FnMut(W)) {
        let vectors_of_images = undos.image_flips.len() / undos.moves.len();
        match vectors_of_images {
            0 if self.has_orbits() => Self::states(keys).for_each(|state| {
                undos.moves.each(state, |before| visit(self.images.least(before)));
            }),
            0 => Self::states(keys).for_each(|state| undos.moves.each(state, &mut visit)),
            1 => self.each_by_images(keys, undos, &mut [[W::zero(); _]; 1], visit),
            2 => self.each_by_images(keys, undos, &mut [[W::zero(); _]; 2], visit),
            count => self.each_by_images(keys, undos, &mut vec![[W::zero(); _]; count], visit),
        }
    }

    /// Visits the predecessors by `image_flips`, so a state's `images` are computed only once.
    #[inline(always)]
    fn each_by_images(
        &self,
        keys: &[u64],
        undos: &Undos<W>,
        images: &mut [Lanes<W>],
        mut visit: impl FnMut(W),
    ) {
        for state in Self::states(keys) {
            let mut places = images.iter_mut();
            self.images.each_few(state, |lanes| *places.next().expect("all images fit") = lanes);
            undos.moves.each_playable(
                state,
                #[inline(always)]
                |action| {
                    let flips =
                        &undos.image_flips[action as usize * images.len()..][..images.len()];
                    let each = images
                        .iter()
                        .zip(flips)
                        .map(|(&lanes, &flips)| least_of(flipped(lanes, flips)));
                    visit(each.min().expect("the identity gives an image"));
                },
            );
        }
    }
}

impl<W: PackedState> KeyGraph for Tabled<W> {
    fn words(&self) -> usize {
        W::WORDS
    }

    fn predecessors(&self, keys: &[u64], cost: Cost, before: &mut Vec<u64>) -> Result<()> {
        let Some(undos) = self.backwards.get(cost) else { return Ok(()) };
        let allows_all = self.forbidden.is_empty() && self.bars.are_none();
        self.each_predecessor(
            keys,
            undos,
            #[inline(always)]
            |key| {
                // Symmetries preserve the forbidden set, so testing the least image is enough.
                if allows_all || self.bars.allow(key) && self.forbidden.binary_search(&key).is_err()
                {
                    key.words().for_each(|word| before.push(word));
                }
            },
        );
        Ok(())
    }

    fn has_orbits(&self) -> bool {
        self.images.order() > 1
    }

    fn count_states(&self, keys: &[u64]) -> u64 {
        vectorized(
            #[inline(always)]
            || {
                let mut count = 0;
                for state in Self::states(keys) {
                    count += self.images.orbit_size(state);
                }
                count
            },
        )
    }

    fn bytes(&self) -> u64 {
        self.bytes
    }
    fn key(&self, state: &State) -> Option<Key> {
        let packed = self.packing.packed(&self.reduction.reduce(&state.0)?);
        Some(self.images.least(packed).words().collect())
    }

    fn state(&self, key: &[u64]) -> State {
        self.reduction.restore(&self.packing.unpack(W::of_words(key)))
    }

    fn each_state(&self, keys: &[u64], bound: Option<&State>, visit: &mut dyn FnMut(State)) {
        let bound = bound.and_then(|state| self.reduction.reduce(&state.0));
        let most = bound.map_or(u64::MAX, |state| self.sort_key(self.packing.packed(&state)));
        for state in Self::states(keys) {
            for &image in &self.images.orbit(state, |image| self.sort_key(image) <= most) {
                visit(self.reduction.restore(&self.packing.unpack(image)));
            }
        }
    }
}

struct Wide {
    reduction: Arc<Reduction>,
    keys: Keys,
    group: SymmetryGroup,
}

impl Wide {
    fn least_key(&self, state: &ReducedState) -> Key {
        if self.has_orbits() {
            return self.keys.key(&self.group.canonical(state).0);
        }
        self.keys.key(state)
    }
}

impl KeyGraph for Wide {
    fn words(&self) -> usize {
        self.keys.words()
    }

    fn predecessors(&self, keys: &[u64], cost: Cost, before: &mut Vec<u64>) -> Result<()> {
        for key in keys.chunks_exact(self.words()) {
            for state in self.reduction.rules.other_predecessors(&self.keys.state(key), cost) {
                before.extend_from_slice(&self.least_key(&state));
            }
        }
        Ok(())
    }

    fn has_orbits(&self) -> bool {
        self.group.order() > 1
    }

    fn count_states(&self, keys: &[u64]) -> u64 {
        let states = keys.chunks_exact(self.words()).map(|key| self.keys.state(key));
        states.map(|state| self.group.canonical(&state).1).sum()
    }
    fn key(&self, state: &State) -> Option<Key> {
        Some(self.least_key(&self.reduction.reduce(&state.0)?))
    }

    fn state(&self, key: &[u64]) -> State {
        self.reduction.restore(&self.keys.state(key))
    }

    fn each_state(&self, keys: &[u64], _: Option<&State>, visit: &mut dyn FnMut(State)) {
        for key in keys.chunks_exact(self.words()) {
            let least = self.keys.state(key);
            let images = self.group.others.iter().map(|symmetry| symmetry.image(&least));
            for image in images.chain([least.clone()]).sorted_unstable().dedup() {
                visit(self.reduction.restore(&image));
            }
        }
    }
}
