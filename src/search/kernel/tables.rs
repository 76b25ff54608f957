//! The kernel for words of up to 32 bits, which any group can fill: a table look-up for each byte.

use std::ops::{BitOr, BitOrAssign};

use bytemuck::Pod;
use num_traits::AsPrimitive;

use super::Source;
use crate::search::planes::{LINE, Reached};
use crate::support::cpu::{ones, prefetch};

pub(in crate::search) struct ByteTables {
    /// The bytes of a word: 1, 2 or 4.
    bytes: usize,
    /// For each shuffle and byte of a word, the bits that each content of the byte goes to.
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

    pub(super) fn spread(&self, source: &Source<'_>, reached: &mut Reached) {
        match self.bytes {
            1 => self.spread_words::<u8, 1>(source, reached),
            2 => self.spread_words::<u16, 2>(source, reached),
            _ => self.spread_words::<u32, 4>(source, reached),
        }
    }

    fn spread_words<W: Pod + BitOrAssign, const BYTES: usize>(
        &self,
        source: &Source<'_>,
        reached: &mut Reached,
    ) where
        u32: AsPrimitive<W>,
    {
        let &Source { words, lines, targets, upcoming } = source;
        let words: &[[u8; BYTES]] = bytemuck::cast_slice::<u64, u8>(words).as_chunks().0;
        let reached: &mut [W] = bytemuck::cast_slice_mut(&mut reached.0);
        let per_line = 8 * LINE / BYTES;
        for line in ones(lines) {
            prefetch(&upcoming[line * LINE]);
            let part = line * per_line..targets.len().min((line + 1) * per_line);
            for (word, &target) in words[part.clone()].iter().zip(&targets[part]) {
                let tables = &self.images[usize::from(target) % (8 * BYTES)];
                let image = (0..BYTES)
                    .map(|byte| tables[byte][usize::from(word[byte])])
                    .fold(0, u32::bitor);
                reached[usize::from(target) / (8 * BYTES)] |= image.as_();
            }
        }
    }
}
