//! Lanes in NEON, which every 64-bit Arm processor has.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use std::arch::aarch64::*;

use super::Source;
use super::vector::{self, Lanes, Networks, Word};
use crate::search::planes::Reached;

pub(super) fn spread(networks: &Networks, source: &Source<'_>, reached: &mut Reached) {
    // SAFETY: NEON is part of AArch64.
    unsafe { vector::spread::<1, uint8x16_t>(networks, source, reached) }
}

impl Lanes<1> for uint8x16_t {
    #[inline(always)]
    unsafe fn gather([word]: [&Word; 1]) -> Self {
        std::mem::transmute::<Word, Self>(*word)
    }

    #[inline(always)]
    unsafe fn words(self) -> [Word; 1] {
        [std::mem::transmute::<Self, Word>(self)]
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
