//! Vectors in NEON, which every 64-bit Arm processor has.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;

use super::source::SourceBlock;
use super::vector::{self, Lane, Networks, Vector};
use crate::engine::planes::Candidates;

pub(super) fn scatter(networks: &Networks, source: &SourceBlock<'_>, candidates: &mut Candidates) {
    // SAFETY: NEON is part of AArch64.
    unsafe { vector::scatter::<1, uint8x16_t>(networks, source, candidates) }
}

impl Vector<1> for uint8x16_t {
    #[inline(always)]
    unsafe fn gather([lane]: [&Lane; 1]) -> Self {
        std::mem::transmute::<Lane, Self>(*lane)
    }

    #[inline(always)]
    unsafe fn lanes(self) -> [Lane; 1] {
        [std::mem::transmute::<Self, Lane>(self)]
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        vandq_u8(self, other)
    }

    #[inline(always)]
    unsafe fn xor(self, other: Self) -> Self {
        veorq_u8(self, other)
    }

    #[inline(always)]
    unsafe fn left<const BITS: i32>(self) -> Self {
        vshlq_n_u8::<BITS>(self)
    }

    #[inline(always)]
    unsafe fn right<const BITS: i32>(self) -> Self {
        vshrq_n_u8::<BITS>(self)
    }

    #[inline(always)]
    unsafe fn shuffle(self, sources: Self) -> Self {
        vqtbl1q_u8(self, sources)
    }
}
