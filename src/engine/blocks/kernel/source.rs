//! The input of a kernel.

use crate::engine::planes::Candidates;
use crate::storage::LINE_WORDS;
use crate::support::cpu::{ones, prefetch, vectorized};

/// A block of the frontier, on its way into another block.
pub(in crate::engine) struct SourceBlock<'a> {
    pub(in crate::engine) words: &'a [u64],
    /// A bit for each cache line of `words` that the kernel must shuffle.
    pub(in crate::engine) lines: u128,
    /// The bit that the first bit of each lane goes to.
    pub(in crate::engine) targets: &'a [u16],
    /// Blocks that will be read soon, or empty slices. The kernel prefetches the same lines of them.
    pub(in crate::engine) upcoming: [&'a [u64]; 2],
}

impl<'a> SourceBlock<'a> {
    /// Creates a source with all of its lines selected.
    pub(super) fn whole(words: &'a [u64], targets: &'a [u16]) -> Self {
        let lines = u128::MAX >> (128 - words.len().div_ceil(LINE_WORDS));
        Self { words, lines, targets, upcoming: [&[]; 2] }
    }

    /// Calls `visit` with the number of each selected line, while it prefetches the upcoming blocks.
    #[inline(always)]
    pub(super) fn each_line(&self, mut visit: impl FnMut(usize)) {
        for (first, half) in [(0, self.lines as u64), (64, (self.lines >> 64) as u64)] {
            for line in ones(half).map(|line| first + line) {
                for block in self.upcoming {
                    if let Some(word) = block.get(line * LINE_WORDS) {
                        prefetch(word);
                    }
                }
                visit(line);
            }
        }
    }

    /// ORs the selected lines into `candidates` as they are, which is what the identity does.
    pub(in crate::engine) fn copy_to(&self, candidates: &mut Candidates) {
        let (full, odd) = self.words.as_chunks::<LINE_WORDS>();
        let targets = candidates.0.as_chunks_mut::<LINE_WORDS>().0;
        vectorized(
            #[inline(always)]
            || {
                self.each_line(
                    #[inline(always)]
                    |line| match (full.get(line), &mut targets[line]) {
                        (Some(words), target) => *target = std::array::from_fn(|own| target[own] | words[own]),
                        (None, target) => target.iter_mut().zip(odd).for_each(|(to, word)| *to |= word),
                    },
                );
            },
        );
    }
}
