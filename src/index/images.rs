//! The images of a packed state under a whole group of symmetries, several at a time.

use smallvec::SmallVec;

use super::packed::{ByteMap, BytePacking};
use super::packed_state::{PackedState, UNROLLED};
use crate::reduce::SymmetryGroup;
use crate::support::cpu::keep;

/// How many images one look-up works on. Four of 64 bits are one vector.
const LANES: usize = 4;

/// A state's images under one batch of [`LANES`] symmetries, one image in each *lane*.
pub(crate) type Lanes<W> = [W; LANES];

pub(crate) struct Images<W> {
    order: usize,
    bytes: usize,
    /// A table for each batch of [`LANES`] symmetries and each byte of the state, giving the bits
    /// to flip in each image. The identity fills the spare lanes at the end.
    flips: Vec<[Lanes<W>; 256]>,
}

#[inline(always)]
pub(crate) fn flipped<W: PackedState>(images: Lanes<W>, flips: Lanes<W>) -> Lanes<W> {
    std::array::from_fn(|lane| images[lane] ^ flips[lane])
}

#[inline(always)]
pub(crate) fn least_of<W: PackedState>([a, b, c, d]: Lanes<W>) -> W {
    a.min(b).min(c.min(d))
}

/// A state's images under the batch of symmetries that has these tables.
#[inline(always)]
fn images_by<W: PackedState>(tables: &[[Lanes<W>; 256]], state: W) -> Lanes<W> {
    let mut images = [state; LANES];
    let mut unread = state;
    // The first loop has a length that the compiler knows.
    let (unrolled, rest) = tables.split_first_chunk::<UNROLLED>().expect("short states are padded");
    for table in unrolled {
        images = flipped(images, table[unread.byte(0)]);
        unread = unread >> 8;
    }
    for table in rest {
        images = flipped(images, table[unread.byte(0)]);
        unread = unread >> 8;
    }
    images
}

impl<W: PackedState> Images<W> {
    pub(crate) fn table_bytes(packing: &BytePacking, group: &SymmetryGroup) -> u64 {
        let bytes = packing.bytes().max(UNROLLED);
        (group.order().next_multiple_of(LANES) * bytes * 256 * W::BYTES) as u64
    }

    pub(crate) fn new(packing: &BytePacking, group: &SymmetryGroup) -> Self {
        let bytes = packing.bytes().max(UNROLLED);
        let mut flips = vec![[[W::zero(); LANES]; 256]; group.order().div_ceil(LANES) * bytes];
        for (number, symmetry) in group.others.iter().enumerate() {
            let map = ByteMap::<W>::new(packing, |cell, value| symmetry.fact(cell, value));
            for (index, entries) in map.tables() {
                for (lanes, &flip) in flips[number / LANES * bytes + index].iter_mut().zip(entries)
                {
                    lanes[number % LANES] = flip;
                }
            }
        }
        Self { order: group.order(), bytes, flips }
    }

    /// The number of symmetries, with the identity.
    pub(crate) fn order(&self) -> usize {
        self.order
    }

    /// Visits all images of `state`, a batch at a time. Some images may be visited more than once.
    #[inline(always)]
    pub(crate) fn each_few(&self, state: W, mut visit: impl FnMut(Lanes<W>)) {
        let mut rest = &self.flips[..];
        while let Some(tables) = rest.split_off(..self.bytes) {
            visit(images_by(tables, state));
        }
    }

    /// Keeps the states that have the least rank in their orbits. The first few symmetries rule out
    /// most states, so each batch of symmetries gets its own pass.
    #[inline(always)]
    pub(crate) fn keep_first_of_orbits(&self, states: &mut Vec<W>) {
        for tables in self.flips.chunks(self.bytes) {
            keep(
                states,
                #[inline(always)]
                |state| {
                    // Ranks sort states by their bytes, with the lowest byte most significant.
                    least_of(images_by(tables, state).map(W::swap_bytes)) >= state.swap_bytes()
                },
            );
        }
    }

    /// Fills `images` with all images of each state in turn. A state's last image is itself.
    #[inline(always)]
    pub(crate) fn all_of(&self, states: &[W], images: &mut Vec<W>) {
        let count = states.len() * self.order;
        images.resize(count + LANES, W::zero());
        // Each batch of symmetries gets a pass, in which its tables stay in the cache. The last
        // batch goes first, since its spare lanes spill into the next state's images.
        for (few, tables) in self.flips.chunks(self.bytes).enumerate().rev() {
            let mut place = few * LANES;
            for &state in states {
                images[place..place + LANES].copy_from_slice(&images_by(tables, state));
                place += self.order;
            }
        }
        images.truncate(count);
    }

    #[inline(always)]
    pub(crate) fn least(&self, state: W) -> W {
        let mut least = state;
        self.each_few(state, |images| least = least.min(least_of(images)));
        least
    }

    /// The size of the orbit of `state`.
    #[inline(always)]
    pub(crate) fn orbit_size(&self, state: W) -> u64 {
        let mut fixing = 0;
        self.each_few(state, |images| {
            fixing += images.iter().map(|&image| usize::from(image == state)).sum::<usize>();
        });
        match fixing - (self.order.next_multiple_of(LANES) - self.order) {
            1 => self.order as u64,
            stabiliser => (self.order / stabiliser) as u64,
        }
    }

    /// The distinct states in the orbit of `state` that pass `test`.
    #[inline(always)]
    pub(crate) fn orbit(&self, state: W, test: impl Fn(W) -> bool) -> SmallVec<[W; 16]> {
        let mut orbit = SmallVec::new();
        let mut left = self.order;
        self.each_few(state, |images| {
            for &image in &images[..left.min(LANES)] {
                if test(image) && !orbit.contains(&image) {
                    orbit.push(image);
                }
            }
            left = left.saturating_sub(LANES);
        });
        orbit
    }
}
