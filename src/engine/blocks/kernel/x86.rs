//! Vectors in AVX2 and AVX-512, for processors that turn out to have them.
#![allow(unsafe_code, unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::source::SourceBlock;
use super::vector::{self, Lane, Networks, Scatter, Vector};
use crate::engine::planes::Candidates;

/// Defines a function that returns the kernel on `$vector` if the processor has the features.
macro_rules! kernel {
    ($name:ident, $lanes:literal, $vector:ty, $($feature:tt),+) => {
        pub(super) fn $name() -> Option<Scatter> {
            $(#[target_feature(enable = $feature)])+
            fn enabled(networks: &Networks, source: &SourceBlock<'_>, candidates: &mut Candidates) {
                // SAFETY: this function has the features that its vectors need.
                unsafe { vector::scatter::<$lanes, $vector>(networks, source, candidates) }
            }
            // SAFETY: the closure is handed out only if the processor has the features.
            let code: Scatter = |networks, source, candidates| unsafe {
                enabled(networks, source, candidates);
            };
            ($(is_x86_feature_detected!($feature))&&+).then_some(code)
        }
    };
}
kernel!(avx2, 2, __m256i, "avx2", "bmi1");
kernel!(avx512, 4, __m512i, "avx512f", "avx512bw", "bmi1");

impl Vector<2> for __m256i {
    #[inline(always)]
    unsafe fn gather([low, high]: [&Lane; 2]) -> Self {
        _mm256_set_m128i(cast(*high), cast(*low))
    }

    #[inline(always)]
    unsafe fn lanes(self) -> [Lane; 2] {
        cast(self)
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        _mm256_and_si256(self, other)
    }

    #[inline(always)]
    unsafe fn xor(self, other: Self) -> Self {
        _mm256_xor_si256(self, other)
    }

    #[inline(always)]
    unsafe fn left<const BITS: i32>(self) -> Self {
        _mm256_slli_epi64::<BITS>(self)
    }

    #[inline(always)]
    unsafe fn right<const BITS: i32>(self) -> Self {
        _mm256_srli_epi64::<BITS>(self)
    }

    #[inline(always)]
    unsafe fn shuffle(self, sources: Self) -> Self {
        _mm256_shuffle_epi8(self, sources)
    }
}

impl Vector<4> for __m512i {
    #[inline(always)]
    unsafe fn gather([a, b, c, d]: [&Lane; 4]) -> Self {
        _mm512_inserti64x4::<1>(
            _mm512_castsi256_si512(Vector::gather([a, b])),
            Vector::gather([c, d]),
        )
    }

    #[inline(always)]
    unsafe fn lanes(self) -> [Lane; 4] {
        std::mem::transmute::<Self, [Lane; 4]>(self)
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        _mm512_and_si512(self, other)
    }

    #[inline(always)]
    unsafe fn xor(self, other: Self) -> Self {
        _mm512_xor_si512(self, other)
    }

    #[inline(always)]
    unsafe fn left<const BITS: i32>(self) -> Self {
        _mm512_sll_epi64(self, _mm_cvtsi32_si128(BITS))
    }

    #[inline(always)]
    unsafe fn right<const BITS: i32>(self) -> Self {
        _mm512_srl_epi64(self, _mm_cvtsi32_si128(BITS))
    }

    #[inline(always)]
    unsafe fn shuffle(self, sources: Self) -> Self {
        _mm512_shuffle_epi8(self, sources)
    }
}
