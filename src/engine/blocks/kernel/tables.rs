//! The kernel for lanes of up to 32 bits, which any group can fill: a table look-up for each byte.

use std::ops::{BitOr, BitOrAssign};

use bytemuck::Pod;
use num_traits::AsPrimitive;

use super::source::SourceBlock;
use crate::engine::planes::Candidates;
use crate::storage::LINE_WORDS;

pub(super) struct ByteTables {
    /// The bytes of a lane: 1, 2 or 4.
    bytes: usize,
    /// For each shuffle and byte of a lane, the bits that each content of the byte goes to.
    images: Box<[[[u32; 256]; 4]; 32]>,
}

impl ByteTables {
    pub(super) fn new(shuffles: &[Vec<u8>], bytes: usize) -> Self {
        let mut images = Box::new([[[0; 256]; 4]; 32]);
        for (tables, places) in images.iter_mut().zip(shuffles) {
            for (table, places) in tables.iter_mut().zip(places.chunks(8)) {
                for content in 1..256_usize {
                    let lowest =
                        places.get(content.trailing_zeros() as usize).map_or(0, |place| 1 << place);
                    table[content] = table[content & (content - 1)] | lowest;
                }
            }
        }
        Self { bytes, images }
    }

    pub(super) fn scatter(&self, source: &SourceBlock<'_>, candidates: &mut Candidates) {
        match self.bytes {
            1 => self.scatter_lanes::<u8, 1>(source, candidates),
            2 => self.scatter_lanes::<u16, 2>(source, candidates),
            _ => self.scatter_lanes::<u32, 4>(source, candidates),
        }
    }

    fn scatter_lanes<W: Pod + BitOrAssign, const BYTES: usize>(
        &self,
        source: &SourceBlock<'_>,
        candidates: &mut Candidates,
    ) where
        u32: AsPrimitive<W>,
    {
        let &SourceBlock { words, targets, .. } = source;
        let lanes: &[[u8; BYTES]] = bytemuck::cast_slice::<u64, u8>(words).as_chunks().0;
        let candidates: &mut [W] = bytemuck::cast_slice_mut(&mut candidates.0);
        let per_line = 8 * LINE_WORDS / BYTES;
        let mut scatter_line = |line: usize| {
            let part = line * per_line..targets.len().min((line + 1) * per_line);
            for (lane, &target) in lanes[part.clone()].iter().zip(&targets[part]) {
                let tables = &self.images[usize::from(target) % (8 * BYTES)];
                let image = (0..BYTES)
                    .map(|byte| tables[byte][usize::from(lane[byte])])
                    .fold(0, u32::bitor);
                candidates[usize::from(target) / (8 * BYTES)] |= image.as_();
            }
        };
        source.each_line_below(words.len() / LINE_WORDS, &mut scatter_line);
        if source.has_partial_line() {
            scatter_line(words.len() / LINE_WORDS);
        }
    }
}
