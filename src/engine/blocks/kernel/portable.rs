//! Vectors in plain integers, for any processor.
#![allow(unsafe_code)]

use super::source::SourceBlock;
use super::vector::{self, Lane, Networks, Vector};
use crate::engine::planes::Candidates;

pub(super) fn scatter(networks: &Networks, source: &SourceBlock<'_>, candidates: &mut Candidates) {
    // SAFETY: these vectors need no special instructions.
    unsafe { vector::scatter::<1, Lane>(networks, source, candidates) }
}

impl Vector<1> for Lane {
    unsafe fn gather([lane]: [&Lane; 1]) -> Self {
        *lane
    }

    unsafe fn lanes(self) -> [Lane; 1] {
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
        let bytes: [u8; 16] = bytemuck::cast(self);
        let sources: [u8; 16] = bytemuck::cast(sources);
        bytemuck::cast(sources.map(|source| bytes[usize::from(source % 16)]))
    }
}
