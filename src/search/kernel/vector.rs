//! The kernel for 128-bit words, written once for vectors of any width.
//!
//! Multiplying by a member of the word group keeps halves, quarters and so on of a word together.
//! So it is three masked swaps within bytes, and then a shuffle of whole bytes.
#![allow(unsafe_code)]

use super::Source;
use crate::index::VECTOR_WORD;
use crate::search::planes::{LINE, Reached};
use crate::support::cpu::{ones, prefetch};

/// A word of states.
pub(super) type Word = [u64; 2];

/// One shuffle, in one cache line.
#[repr(align(64))]
pub(in crate::search) struct Network {
    /// The lower bits of the neighbouring bits, pairs and nibbles that swap.
    masks: [Word; 3],
    /// The byte that each byte comes from.
    bytes: Word,
}

pub(super) type Networks = [Network; VECTOR_WORD];

impl Network {
    /// `places` has the place that each bit goes to.
    pub(super) fn new(places: &[u8]) -> Self {
        let masks = [1, 2, 4].map(|span: usize| {
            let swapped = |&bit: &usize| bit & span == 0 && usize::from(places[bit]) & span != 0;
            bytemuck::cast((0..VECTOR_WORD).filter(swapped).map(|bit| 1 << bit).sum::<u128>())
        });
        let mut bytes = [0_u8; 16];
        (0..16).for_each(|byte| bytes[usize::from(places[8 * byte] / 8)] = byte as u8);
        Self { masks, bytes: bytemuck::cast(bytes) }
    }
}

/// `N` words side by side.
///
/// # Safety
///
/// Every method needs a processor with the instructions that the implementation names.
pub(super) trait Lanes<const N: usize>: Copy {
    unsafe fn gather(words: [&Word; N]) -> Self;
    unsafe fn words(self) -> [Word; N];
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn xor(self, other: Self) -> Self;
    unsafe fn left<const BITS: i32>(self) -> Self;
    unsafe fn right<const BITS: i32>(self) -> Self;
    /// Each byte from the byte of its own word that `sources` names.
    unsafe fn shuffle(self, sources: Self) -> Self;
}

/// # Safety
///
/// The processor must have the instructions of `V`.
#[inline(always)]
pub(super) unsafe fn spread<const N: usize, V: Lanes<N>>(
    networks: &Networks,
    source: &Source<'_>,
    reached: &mut Reached,
) {
    let &Source { words: source, lines, targets, upcoming } = source;
    let (source, reached): (&[Word], &mut [Word; 512]) =
        (source.as_chunks().0, bytemuck::cast_mut(&mut reached.0));
    let ((full, odd), (full_targets, odd_targets)) =
        (source.as_chunks::<4>(), targets.as_chunks::<4>());
    for (first, half) in [(0, lines as u64), (64, (lines >> 64) as u64)] {
        for line in ones(half).map(|line| first + line) {
            if let Some(next) = upcoming.get(line * LINE) {
                prefetch(next);
            }
            // SAFETY: the caller vouches for the instructions.
            unsafe {
                if let (Some(words), Some(targets)) = (full.get(line), full_targets.get(line)) {
                    for (words, targets) in words.as_chunks().0.iter().zip(targets.as_chunks().0) {
                        step::<N, V>(networks, words, targets, reached);
                    }
                } else {
                    for (&word, &target) in odd.iter().zip(odd_targets) {
                        step::<N, V>(networks, &[word; N], &[target; N], reached);
                    }
                }
            }
        }
    }
}

#[inline(always)]
unsafe fn step<const N: usize, V: Lanes<N>>(
    networks: &Networks,
    words: &[Word; N],
    targets: &[u16; N],
    reached: &mut [Word; 512],
) {
    let chosen: [&Network; N] =
        std::array::from_fn(|lane| &networks[usize::from(targets[lane]) % VECTOR_WORD]);
    let masks =
        |stage: usize| -> [&Word; N] { std::array::from_fn(|lane| &chosen[lane].masks[stage]) };
    // SAFETY: the caller vouches for the instructions.
    let shuffled = unsafe {
        let bits = V::gather(words.each_ref());
        let bits = swap::<N, V, 1>(bits, V::gather(masks(0)));
        let bits = swap::<N, V, 2>(bits, V::gather(masks(1)));
        let bits = swap::<N, V, 4>(bits, V::gather(masks(2)));
        bits.shuffle(V::gather(std::array::from_fn(|lane| &chosen[lane].bytes))).words()
    };
    for (word, &target) in shuffled.iter().zip(targets) {
        let into = &mut reached[usize::from(target) / VECTOR_WORD];
        *into = [into[0] | word[0], into[1] | word[1]];
    }
}

/// Swaps each bit of `mask` with the one `SPAN` above it.
#[inline(always)]
unsafe fn swap<const N: usize, V: Lanes<N>, const SPAN: i32>(bits: V, mask: V) -> V {
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        let differing = bits.right::<SPAN>().xor(bits).and(mask);
        bits.xor(differing).xor(differing.left::<SPAN>())
    }
}
