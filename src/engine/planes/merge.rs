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
}

/// The states that one block has gained in a level.
pub(crate) struct NewStates {
    /// A bit for each cache line of the block that has new states.
    pub(crate) lines: u128,
    pub(crate) states: u32,
}

/// Writes the new candidates to these `words` of the planes, and then clears `candidates`.
///
/// `written` holds the level's own plane, the plane of its frontier bits, and its digit planes.
pub(crate) fn keep_new(
    candidates: &mut Candidates,
    previous: &[u64],
    written: &mut [&mut [u64]],
    words: Range<usize>,
) -> NewStates {
    let [own, following, digits @ ..] = written else {
        unreachable!("a level writes at least two planes")
    };
    let candidates = &mut candidates.0[..words.len()];
    let previous = &previous[words.clone()];
    let own = &mut own[words.clone()];
    let following = &mut following[words.clone()];
    vectorized(
        #[inline(always)]
        || {
            let mut new = NewStates { lines: 0, states: 0 };
            for line in 0..candidates.len().div_ceil(LINE_WORDS) {
                let start = line * LINE_WORDS;
                // The first call has a length that the compiler knows, and becomes vector code.
                let gained = if start + LINE_WORDS <= candidates.len() {
                    keep_line(start..start + LINE_WORDS, candidates, previous, own, following)
                } else {
                    keep_line(start..candidates.len(), candidates, previous, own, following)
                };
                new.lines |= u128::from(gained > 0) << line;
                new.states += gained;
            }
            for digit in digits {
                copy_lines(candidates, new.lines, &mut digit[words.clone()]);
            }
            candidates.fill(0);
            new
        },
    )
}

/// Does [`keep_new`] for one cache line, and leaves the new states in `candidates`. A line without
/// candidates touches no plane.
///
/// | the state has | its `own` bit becomes | its `following` bit becomes |
/// | --- | --- | --- |
/// | no bit, and is a candidate | 1 | 1: it is in the frontier |
/// | `own`: it is 3, 6, … nearer | 1 | 0: it has left the frontier |
/// | `following` and not `own`: that is its plane | 0 | 1 |
///
/// A state of the `previous` plane can have its frontier bit in `own`, but then has no `following`.
#[inline(always)]
fn keep_line(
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
    if candidates.iter().fold(0, |any, word| any | word) == 0 {
        return 0;
    }
    let mut any = 0;
    for index in 0..candidates.len() {
        candidates[index] &= !(previous[index] | own[index] | following[index]);
        any |= candidates[index];
    }
    if any == 0 {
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
