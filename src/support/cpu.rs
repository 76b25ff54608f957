//! Using the processor's vector instructions from a binary built for any processor.
#![allow(unsafe_code)]

/// Runs `work`, compiled for AVX2 where the processor has it.
///
/// Only code inlined into `work` gains, so mark the closure `#[inline(always)]`.
#[inline]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,popcnt")]
        fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("popcnt")
        {
            // SAFETY: the processor has every feature that `with_avx2` enables.
            return unsafe { with_avx2(work) };
        }
    }
    work()
}

/// Asks for the cache line that holds `data`, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T>(data: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(data).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = data;
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones<T: num_traits::PrimInt>(mut bits: T) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        (!bits.is_zero()).then(|| {
            let position = bits.trailing_zeros() as usize;
            bits = bits & (bits - T::one());
            position
        })
    })
}
