//! Large zeroed arrays.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU8, AtomicU64};

use memmap2::{MmapMut, MmapOptions};
use rayon::prelude::*;

use super::error::Result;
use super::memory::{MIB, hand_back_freed};
use super::phrases::bytes;
use super::shortage::Shortage;

/// The size of a huge page on most systems.
const HUGE_PAGE: usize = 2 * MIB as usize;

/// An array of zeroed words, whose memory returns to the system when it is dropped. In an array
/// above 1 MiB, only the pages that are touched take memory.
pub(crate) struct Buffer {
    map: MmapMut,
    words: usize,
}

impl Buffer {
    pub(crate) fn zeroed(words: usize) -> Result<Self> {
        let size = words.max(1) * 8;
        if size as u64 >= MIB {
            hand_back_freed();
        }
        let mut options = MmapOptions::new();
        if size as u64 <= MIB {
            // Populating in one call is quicker than page faults, which stop the other threads.
            options.populate();
        }
        let map = options.len(size).map_anon().map_err(|error| {
            Shortage::refused_by_system(format!("cannot allocate {} ({error})", bytes(size as u64)))
        })?;
        // Huge pages save most TLB misses. The search is right without them.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, words })
    }

    /// Has all threads write to each huge page of an array that is still all zeros.
    pub(crate) fn touch_all(&mut self) {
        self.map.par_chunks_mut(HUGE_PAGE).for_each(|page| page[0] = std::hint::black_box(0));
    }

    /// Returns the words as atomics, so that several threads can change them at once.
    #[allow(unsafe_code)]
    pub(crate) fn shared(&mut self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned and holds `words` words, an `AtomicU64` has the
        // layout of a `u64`, and the borrow of `self` keeps every other access away.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.words) }
    }

    /// Returns the bytes as atomics.
    #[allow(unsafe_code)]
    pub(crate) fn shared_bytes(&mut self) -> &[AtomicU8] {
        // SAFETY: the mapping holds 8 bytes for each word, an `AtomicU8` has the layout of a `u8`,
        // and the borrow of `self` keeps every other access away.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), 8 * self.words) }
    }
}

impl Deref for Buffer {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.map[..self.words * 8])
    }
}

impl DerefMut for Buffer {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.map[..self.words * 8])
    }
}
