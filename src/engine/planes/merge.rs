//! Writing one block's new states into the planes.

use std::ops::Range;

use crate::storage::{LINE_WORDS, MAX_BLOCK_WORDS};
use crate::support::cpu::{ones, vectorized};

/// A bit for each state of one block that a level reaches, whether the state is new or not.
#[repr(align(64))]
pub(crate) struct Candidates(pub(crate) [u64; MAX_BLOCK_WORDS]);

impl Candidates {
    pub(crate) fn none() -> Self {
        Self([0; MAX_BLOCK_WORDS])
    }

    /// Clears these cache lines.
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
        let own = &mut own[words.clone()];
        vectorized(
            #[inline(always)]
            || {
                let Some((following, digits)) = others.split_first_mut() else {
                    let kept = if is_alone { 0 } else { u64::MAX };
                    return each_line(
                        length,
                        #[inline(always)]
                        |line| keep_by_parity(line, candidates, previous, own, kept),
                    );
                };
                let following = &mut following[words.clone()];
                let new = each_line(
                    length,
                    #[inline(always)]
                    |line| keep_mod_3(line, candidates, previous, own, following),
                );
                for digit in digits {
                    copy_lines(candidates, new.lines, &mut digit[words.clone()]);
                }
                new
            },
        )
    }
}

/// Calls `keep` with the words of each cache line of a block. It returns the line's new states.
#[inline(always)]
fn each_line(words: usize, mut keep: impl FnMut(Range<usize>) -> u32) -> NewStates {
    let mut new = NewStates { lines: 0, states: 0 };
    for line in 0..words.div_ceil(LINE_WORDS) {
        let start = line * LINE_WORDS;
        // The first call has a length that the compiler knows, and becomes vector code.
        let gained = if start + LINE_WORDS <= words {
            keep(start..start + LINE_WORDS)
        } else {
            keep(start..words)
        };
        new.lines |= u128::from(gained > 0) << line;
        new.states += gained;
    }
    new
}

/// Adds the new candidates of one cache line to the plane of their parity, and clears the other
/// candidates. If the line gains states, its earlier states remain under the mask `kept`.
#[inline(always)]
fn keep_by_parity(
    line: Range<usize>,
    candidates: &mut [u64],
    previous: &[u64],
    own: &mut [u64],
    kept: u64,
) -> u32 {
    let candidates = &mut candidates[line.clone()];
    let previous = &previous[line.clone()];
    let own = &mut own[line];
    if is_empty(candidates) {
        return 0;
    }
    for index in 0..candidates.len() {
        candidates[index] &= !(previous[index] | own[index]);
    }
    if is_empty(candidates) {
        return 0;
    }
    for index in 0..candidates.len() {
        own[index] = own[index] & kept | candidates[index];
    }
    candidates.iter().map(|word| word.count_ones()).sum()
}

#[inline(always)]
fn is_empty(words: &[u64]) -> bool {
    words.iter().fold(0, |any, word| any | word) == 0
}

/// Adds the new candidates of one cache line to the planes of distances mod 3, and clears the other
/// candidates. A line without candidates touches no plane.
///
/// | the state has | its `own` bit becomes | its `following` bit becomes |
/// | --- | --- | --- |
/// | no bit, and is a candidate | 1 | 1: it is in the frontier |
/// | `own`: it is 3, 6, … nearer | 1 | 0: it has left the frontier |
/// | `following` and not `own`: that is its plane | 0 | 1 |
///
/// A state of the `previous` plane can have its frontier bit in `own`, but then has no `following`.
#[inline(always)]
fn keep_mod_3(
    line: Range<usize>,
    candidates: &mut [u64],
    previous: &[u64],
    own: &mut [u64],
    following: &mut [u64],
) -> u32 {
    let candidates = &mut candidates[line.clone()];
    let previous = &previous[line.clone()];
    let own = &mut own[line.clone()];
    let following = &mut following[line];
    if is_empty(candidates) {
        return 0;
    }
    for index in 0..candidates.len() {
        candidates[index] &= !(previous[index] | own[index] | following[index]);
    }
    if is_empty(candidates) {
        return 0;
    }
    for index in 0..candidates.len() {
        following[index] = following[index] & !own[index] | candidates[index];
        own[index] |= candidates[index];
    }
    candidates.iter().map(|word| word.count_ones()).sum()
}

/// Sets the bits of these lines of `states` in `plane`.
#[inline(always)]
fn copy_lines(states: &[u64], lines: u128, plane: &mut [u64]) {
    for start in ones(lines).map(|line| line * LINE_WORDS) {
        for (word, new) in plane[start..].iter_mut().zip(&states[start..]).take(LINE_WORDS) {
            *word |= new;
        }
    }
}
