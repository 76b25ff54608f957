//! Writing one block's new states into the planes.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};

use crate::storage::{LINE_WORDS, MAX_BLOCK_WORDS};
use crate::support::cpu::ones;

/// A bit for each state of one block that a level reaches, whether the state is new or not.
#[repr(align(64))]
pub(crate) struct Candidates(pub(crate) [u64; MAX_BLOCK_WORDS]);

impl Candidates {
    pub(crate) fn none() -> Self {
        Self([0; MAX_BLOCK_WORDS])
    }

    /// Clears all cache lines up to the last of these.
    pub(super) fn clear(&mut self, lines: u128) {
        self.0[..LINE_WORDS * (u128::BITS - lines.leading_zeros()) as usize].fill(0);
    }
}

/// The states that one block has gained in a level.
pub(crate) struct NewStates {
    /// A bit for each cache line of the block that has new states.
    pub(crate) lines: u128,
    pub(crate) states: u32,
}

/// A block in each plane that tells which of its states are known. The missing planes are empty.
pub(crate) type KnownBlock<'a> = [&'a [u64]; 3];

/// A run of blocks in the planes, while a level is added to them.
pub(super) struct KnownStates<'a, 'w> {
    /// The plane of the level before, unless it has other blocks.
    pub(super) previous: Option<&'a [u64]>,
    /// The level's own plane. With distances, the plane of its frontier bits and its digit planes
    /// follow.
    pub(super) written: &'a mut [&'w mut [u64]],
}

impl KnownStates<'_, '_> {
    /// The block that has these `words`.
    pub(super) fn of(&self, words: Range<usize>) -> KnownBlock<'_> {
        let written = |plane: usize| self.written.get(plane).map(|strip| &**strip);
        [written(0), self.previous, written(1)]
            .map(|strip| strip.map_or(&[][..], |strip| &strip[words.clone()]))
    }

    /// Adds the new candidates to the block that has these `words`, and clears the other candidates.
    /// If the level `is_alone`, it replaces the earlier states in the lines that it writes.
    pub(super) fn add(
        &mut self,
        candidates: &mut Candidates,
        words: Range<usize>,
        is_alone: bool,
    ) -> NewStates {
        static NO_STATES: Candidates = Candidates([0; MAX_BLOCK_WORDS]);
        let length = words.len();
        let candidates = &mut candidates.0[..length];
        let previous = self.previous.map_or(&NO_STATES.0[..length], |strip| &strip[words.clone()]);
        let (own, others) = self.written.split_first_mut().expect("a level has a plane");
        let (following, digits) = match others {
            [following, digits @ ..] => (Some(&mut following[words.clone()]), digits),
            [] => (None, others),
        };
        let own = &mut own[words.clone()];
        let block = Block { candidates: &mut *candidates, previous, own, following, is_alone };
        let new = dispatch!(Level::new(), simd => block.add_lines(simd));
        for digit in digits {
            copy_lines(candidates, new.lines, &mut digit[words.clone()]);
        }
        new
    }
}

/// One block's candidates, and its words in the planes.
struct Block<'a> {
    candidates: &'a mut [u64],
    previous: &'a [u64],
    own: &'a mut [u64],
    /// The plane of the frontier bits, if the planes keep distances.
    following: Option<&'a mut [u64]>,
    is_alone: bool,
}

impl Block<'_> {
    #[inline(always)]
    fn add_lines<S: Simd>(mut self, simd: S) -> NewStates {
        let words = self.candidates.len();
        let mut lines = [0_u64; 2];
        let mut counts = u64x8::splat(simd, 0);
        for line in 0..words.div_ceil(LINE_WORDS) {
            let start = line * LINE_WORDS;
            // The first call has a length that the compiler knows, so it loads whole vectors.
            let new = if start + LINE_WORDS <= words {
                self.add_line(simd, start..start + LINE_WORDS)
            } else {
                self.add_line(simd, start..words)
            };
            if let Some(new) = new {
                lines[line / 64 % 2] |= 1 << (line % 64);
                counts += new.count_ones();
            }
        }
        let lines = u128::from(lines[1]) << 64 | u128::from(lines[0]);
        NewStates { lines, states: counts.reduce_sum() as u32 }
    }

    /// Adds the new candidates of one cache line, and returns them if there are any. The other
    /// candidates are cleared. A line without candidates touches no plane.
    ///
    /// With distances, the planes change like this:
    ///
    /// | the state has | its `own` bit becomes | its `following` bit becomes |
    /// | --- | --- | --- |
    /// | no bit, and is a candidate | 1 | 1: it is in the frontier |
    /// | `own`: it is 3, 6, … nearer | 1 | 0: it has left the frontier |
    /// | `following` and not `own`: that is its plane | 0 | 1 |
    ///
    /// A state of the `previous` plane can have its frontier bit in `own`, but then has no `following`.
    #[inline(always)]
    fn add_line<S: Simd>(&mut self, simd: S, line: Range<usize>) -> Option<u64x8<S>> {
        let none = u64x8::splat(simd, 0);
        let candidates = load(simd, &self.candidates[line.clone()]);
        if candidates.simd_eq(none).all_true() {
            return None;
        }
        let own = load(simd, &self.own[line.clone()]);
        let following = match &self.following {
            Some(plane) => load(simd, &plane[line.clone()]),
            None => none,
        };
        let new = candidates & !(load(simd, &self.previous[line.clone()]) | own | following);
        store(new, &mut self.candidates[line.clone()]);
        if new.simd_eq(none).all_true() {
            return None;
        }
        if let Some(plane) = &mut self.following {
            store(following & !own | new, &mut plane[line.clone()]);
        }
        store(if self.is_alone { new } else { own | new }, &mut self.own[line]);
        Some(new)
    }
}

/// Loads up to a cache line of words, and fills the vector up with zeros.
#[inline(always)]
fn load<S: Simd>(simd: S, words: &[u64]) -> u64x8<S> {
    if words.len() == LINE_WORDS {
        return u64x8::from_slice(simd, words);
    }
    u64x8::load_array(simd, std::array::from_fn(|index| words.get(index).copied().unwrap_or(0)))
}

#[inline(always)]
fn store<S: Simd>(line: u64x8<S>, words: &mut [u64]) {
    words.copy_from_slice(&line.as_slice()[..words.len()]);
}

/// Sets the bits of these lines of `states` in `plane`.
fn copy_lines(states: &[u64], lines: u128, plane: &mut [u64]) {
    for start in ones(lines).map(|line| line * LINE_WORDS) {
        for (word, new) in plane[start..].iter_mut().zip(&states[start..]).take(LINE_WORDS) {
            *word |= new;
        }
    }
}
