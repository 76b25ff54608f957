//! The input of a kernel.

use crate::engine::planes::Candidates;
use crate::storage::{LINE_WORDS, all_lines};
use crate::support::cpu::{ones, prefetch_far, vectorized};

/// A block of the frontier, on its way into another block.
pub(in crate::engine) struct SourceBlock<'a> {
    pub(in crate::engine) words: &'a [u64],
    /// A bit for each cache line of `words` that the kernel must shuffle.
    pub(in crate::engine) lines: u128,
    /// The bit that the first bit of each lane goes to.
    pub(in crate::engine) targets: &'a [u16],
    /// Two blocks that will be read soon. The kernel prefetches the same lines of them.
    pub(in crate::engine) upcoming: [&'a [u64]; 2],
}

impl<'a> SourceBlock<'a> {
    /// Creates a source with all of its lines selected.
    pub(super) fn whole(words: &'a [u64], targets: &'a [u16]) -> Self {
        Self { words, lines: all_lines(words.len()), targets, upcoming: [words; 2] }
    }

    /// Calls `visit` with the number of each selected line below `end`, which must be a whole line.
    /// Meanwhile it prefetches the upcoming blocks.
    #[inline(always)]
    pub(super) fn each_line_below(&self, end: usize, mut visit: impl FnMut(usize)) {
        let [next, other] = self.upcoming.map(|block| &block.as_chunks::<LINE_WORDS>().0[..end]);
        if self.lines == all_lines(self.words.len()) {
            // This loop needs no bit scans and no bounds checks.
            for line in 0..end {
                prefetch_far(&next[line]);
                prefetch_far(&other[line]);
                visit(line);
            }
            return;
        }
        for (first, half) in [(0, self.lines as u64), (64, (self.lines >> 64) as u64)] {
            for line in ones(half).map(|line| first + line).take_while(|&line| line < end) {
                prefetch_far(&next[line]);
                prefetch_far(&other[line]);
                visit(line);
            }
        }
    }

    /// Whether the block ends with a part of a line that is selected.
    #[inline(always)]
    pub(super) fn has_partial_line(&self) -> bool {
        self.lines.unbounded_shr((self.words.len() / LINE_WORDS) as u32) != 0
    }

    /// ORs the selected lines into `candidates` as they are, which is what the identity does.
    pub(in crate::engine) fn copy_to(&self, candidates: &mut Candidates) {
        let (full, odd) = self.words.as_chunks::<LINE_WORDS>();
        let targets = candidates.0.as_chunks_mut::<LINE_WORDS>().0;
        vectorized(
            #[inline(always)]
            || {
                self.each_line_below(
                    full.len(),
                    #[inline(always)]
                    |line| {
                        targets[line] =
                            std::array::from_fn(|word| targets[line][word] | full[line][word])
                    },
                );
                if self.has_partial_line() {
                    targets[full.len()]
                        .iter_mut()
                        .zip(odd)
                        .for_each(|(target, word)| *target |= word);
                }
            },
        );
    }
}
