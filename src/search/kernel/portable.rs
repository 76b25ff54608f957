//! Lanes in plain integers, for any processor.
#![allow(unsafe_code)]

use super::Source;
use super::vector::{self, Lanes, Networks, Word};
use crate::search::planes::Reached;

pub(super) fn spread(networks: &Networks, source: &Source<'_>, reached: &mut Reached) {
    // SAFETY: these lanes need no special instructions.
    unsafe { vector::spread::<1, Word>(networks, source, reached) }
}

impl Lanes<1> for Word {
    unsafe fn gather([word]: [&Word; 1]) -> Self {
        *word
    }

    unsafe fn words(self) -> [Word; 1] {
        [self]
    }

    unsafe fn and(self, other: Self) -> Self {
        [self[0] & other[0], self[1] & other[1]]
    }

    unsafe fn xor(self, other: Self) -> Self {
        [self[0] ^ other[0], self[1] ^ other[1]]
    }

    unsafe fn left<const BITS: i32>(self) -> Self {
        self.map(|half| half << BITS)
    }

    unsafe fn right<const BITS: i32>(self) -> Self {
        self.map(|half| half >> BITS)
    }

    unsafe fn shuffle(self, sources: Self) -> Self {
        let (bytes, sources): ([u8; 16], [u8; 16]) =
            (bytemuck::cast(self), bytemuck::cast(sources));
        bytemuck::cast(sources.map(|source| bytes[usize::from(source % 16)]))
    }
}
