//! The input of a kernel.

use crate::storage::LINE_WORDS;

/// A block of the frontier, on its way into another block.
pub(in crate::engine) struct SourceBlock<'a> {
    pub(in crate::engine) words: &'a [u64],
    /// A bit for each cache line of `words` that the kernel must shuffle.
    pub(in crate::engine) lines: u128,
    /// The bit that the first bit of each lane goes to.
    pub(in crate::engine) targets: &'a [u16],
    /// The next source block. The kernel prefetches the same lines of it.
    pub(in crate::engine) upcoming: &'a [u64],
}

impl<'a> SourceBlock<'a> {
    /// Creates a source with all of its lines selected.
    pub(super) fn whole(words: &'a [u64], targets: &'a [u16]) -> Self {
        let lines = u128::MAX >> (128 - words.len().div_ceil(LINE_WORDS));
        Self { words, lines, targets, upcoming: words }
    }
}
