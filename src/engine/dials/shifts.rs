//! A map from the bits of one block to those of another, as shifts under masks.

use std::ops::Range;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::index::LINE_BITS;

/// A cache line of bits.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Line(pub(crate) [u64; LINE_BITS / 64]);

/// A line's worth of the source block, of which the target line takes the bits under a mask.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    /// The source word where the shift starts, which may lie before the block. `bit` is within it.
    pub(crate) word: i16,
    pub(crate) bit: u8,
    pub(crate) mask: u32,
}

/// The shifts that fill one line of the target block.
pub(crate) struct TargetLine {
    pub(crate) number: usize,
    /// A bit for each source line that this target line reads.
    pub(crate) reads: u128,
    /// The ranges of this line's shifts that start on a word boundary, and that do not.
    pub(crate) aligned: Range<usize>,
    pub(crate) unaligned: Range<usize>,
}

#[derive(Default)]
pub(crate) struct Shifts {
    pub(crate) lines: Vec<TargetLine>,
    pub(crate) shifts: Vec<Shift>,
    pub(crate) masks: Vec<Line>,
    /// A bit for each source line that any shift reads.
    pub(crate) reads: u128,
}

/// The key of a shift: its target line and its distance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Offset {
    target_line: u32,
    /// The source bit's number minus the target bit's number.
    distance: i32,
}

/// A [`Line`] without its alignment, which would double the size of a hash table.
type Mask = [u64; LINE_BITS / 64];

/// The mask of each shift, while a map is being built.
#[derive(Default)]
pub(super) struct Masks(FxHashMap<Offset, Mask>);

impl Masks {
    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    /// Records that the bit `target` is copied from the bit `source`.
    #[inline]
    pub(super) fn add(&mut self, target: u32, source: u32) {
        let offset = Offset {
            target_line: target / LINE_BITS as u32,
            distance: source as i32 - target as i32,
        };
        let words = self.0.entry(offset).or_default();
        words[target as usize % LINE_BITS / 64] |= 1 << (target % 64);
    }

    pub(super) fn into_shifts(self) -> Shifts {
        let is_unaligned = |distance: i32| distance % 64 != 0;
        let mut entries = self.0.into_iter().collect_vec();
        entries.sort_unstable_by_key(|&(Offset { target_line, distance }, _)| {
            (target_line, is_unaligned(distance), distance)
        });
        let mut all = Shifts::default();
        let mut numbers: FxHashMap<Mask, u32> = FxHashMap::default();
        for own in entries.chunk_by(|(one, _), (other, _)| one.target_line == other.target_line) {
            let line = own[0].0.target_line as usize;
            let first = all.shifts.len();
            let mut reads = 0;
            for &(offset, mask) in own {
                let start = (line * LINE_BITS) as i32 + offset.distance;
                let number = *numbers.entry(mask).or_insert_with(|| {
                    all.masks.push(Line(mask));
                    all.masks.len() as u32 - 1
                });
                all.shifts.push(Shift {
                    word: start.div_euclid(64) as i16,
                    bit: start.rem_euclid(64) as u8,
                    mask: number,
                });
                for end in Line(mask).ends() {
                    reads |= 1 << ((start + end) as usize / LINE_BITS);
                }
            }
            let middle = first + own.partition_point(|(offset, _)| !is_unaligned(offset.distance));
            all.reads |= reads;
            all.lines.push(TargetLine {
                number: line,
                reads,
                aligned: first..middle,
                unaligned: middle..all.shifts.len(),
            });
        }
        all.shifts.shrink_to_fit();
        all.masks.shrink_to_fit();
        all
    }
}

impl Line {
    /// Returns the lowest and the highest set bit. The line must not be empty.
    fn ends(&self) -> [i32; 2] {
        let first = self.0.iter().position(|&word| word != 0).expect("a mask has a bit");
        let last = self.0.iter().rposition(|&word| word != 0).expect("a mask has a bit");
        [
            64 * first as i32 + self.0[first].trailing_zeros() as i32,
            64 * last as i32 + self.0[last].ilog2() as i32,
        ]
    }
}
