//! The kernel for processors that have AVX-512 and the Galois field instructions.
//!
//! A lane's shuffle moves whole bytes, and multiplies each byte by an element of the group of order 8
//! that fills a byte. That element is a product of some of three generators. An affine transformation
//! permutes the bits of many bytes in one instruction, so three masked ones do the multiplication.
//! A shuffle is then described by only 16 bytes, which makes four shuffles quick to gather.
#![allow(unsafe_code)]

use std::arch::x86_64::*;

use super::controls::Controls;
use super::source::SourceBlock;
use super::vector::{Lane, Networks, Scatter, Vector, each_step};
use crate::engine::blocks::index::VECTOR_LANE;
use crate::engine::planes::Candidates;

/// Returns the kernel, if this processor can run it.
pub(super) fn code() -> Option<Scatter> {
    // SAFETY: the closure is handed out only if the processor has the features.
    let code: Scatter =
        |networks, source, candidates| unsafe { scatter(networks, source, candidates) };
    let is_able = is_x86_feature_detected!("avx512f")
        && is_x86_feature_detected!("avx512bw")
        && is_x86_feature_detected!("gfni")
        && is_x86_feature_detected!("bmi1");
    is_able.then_some(code)
}

#[target_feature(enable = "avx512f,avx512bw,gfni,bmi1")]
fn scatter(networks: &Networks, source: &SourceBlock<'_>, candidates: &mut Candidates) {
    let Controls { shuffles, generators, reordering } = &networks.controls;
    let reordering = _mm512_set1_epi64(*reordering);
    let generators = generators.map(|matrix| _mm512_set1_epi64(matrix));
    let flags = [0x10, 0x20, 0x40].map(|flag| _mm512_set1_epi8(flag));
    each_step(
        source,
        candidates,
        #[inline(always)]
        // SAFETY: this function has the features that its vectors need.
        |lanes: &[Lane; 4], targets: &[u16; 4]| unsafe {
            let controls = __m512i::gather(std::array::from_fn(|lane| {
                &shuffles[usize::from(targets[lane]) % VECTOR_LANE]
            }));
            let bits =
                _mm512_gf2p8affine_epi64_epi8::<0>(__m512i::gather(lanes.each_ref()), reordering);
            let mut bits = _mm512_shuffle_epi8(bits, controls);
            for stage in 0..3 {
                let chosen = _mm512_testn_epi8_mask(controls, flags[stage]);
                bits =
                    _mm512_mask_gf2p8affine_epi64_epi8::<0>(bits, chosen, bits, generators[stage]);
            }
            bits.lanes()
        },
    );
}
