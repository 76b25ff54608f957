//! Using the processor's vector instructions from a binary built for any processor.

use fearless_simd::{Level, dispatch};

/// Runs `work`, compiled for the best instructions that the processor has.
///
/// Only code inlined into `work` gains, so mark the closure `#[inline(always)]`.
#[inline]
pub(crate) fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _ => work())
}

/// Asks for the cache line that holds `data`, without waiting for it.
#[inline(always)]
#[allow(unsafe_code)]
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

/// Like [`prefetch`], but only into the second-level cache, which can wait for more lines at once.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn prefetch_far<T>(data: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(data).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = data;
}

/// The positions of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones<T: num_traits::PrimInt>(mut bits: T) -> impl Iterator<Item = usize> + Clone {
    std::iter::from_fn(move || {
        if bits.is_zero() {
            return None;
        }
        let position = bits.trailing_zeros() as usize;
        bits = bits & (bits - T::one());
        Some(position)
    })
}

/// `Vec::retain` without a branch, for tests that a processor cannot predict.
#[inline(always)]
pub(crate) fn keep<T: Copy>(items: &mut Vec<T>, mut test: impl FnMut(T) -> bool) {
    let all = &mut items[..];
    let mut kept = 0;
    for index in 0..all.len() {
        let item = all[index];
        all[kept] = item;
        kept += usize::from(test(item));
    }
    items.truncate(kept);
}
