//! Kernels: they shuffle the bits of each word of a block, and OR it into another block.

#[cfg(target_arch = "aarch64")]
mod arm;
mod portable;
mod tables;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use tables::ByteTables;
use vector::{Network, Networks};

use super::planes::{BLOCK, LINE, Reached};
use crate::index::{BlockGroup, VECTOR_WORD};
use crate::support::error::{Error, Result};

/// The instructions that shuffle 128-bit words, fastest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Kernel {
    Avx512,
    Avx2,
    Neon,
    Portable,
}

/// A block of the frontier, on its way into another block.
pub(super) struct Source<'a> {
    pub(super) words: &'a [u64],
    /// The lines to take.
    pub(super) lines: u128,
    /// The bit that the first bit of each word goes to.
    pub(super) targets: &'a [u16],
    /// The next source, whose same lines are fetched into the cache meanwhile.
    pub(super) upcoming: &'a [u64],
}

impl<'a> Source<'a> {
    fn whole(words: &'a [u64], targets: &'a [u16]) -> Self {
        let lines = u128::MAX >> (128 - words.len().div_ceil(LINE));
        Self { words, lines, targets, upcoming: words }
    }
}

type Spread = fn(&Networks, &Source<'_>, &mut Reached);

impl Kernel {
    const ALL: [Self; 4] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The kernel's code, if this processor can run it.
    fn code(self) -> Option<Spread> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => x86::avx512(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => x86::avx2(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Some(arm::spread),
            Self::Portable => Some(portable::spread),
            _ => None,
        }
    }

    #[cfg(test)]
    pub(crate) fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|kernel| kernel.code().is_some()).collect()
    }
}

/// The shuffles of one block group's words.
pub(super) enum Shuffler {
    Vectors(Box<Networks>, Spread),
    Tables(ByteTables),
}

impl Shuffler {
    /// With `kernel`, or else the fastest one that this processor has.
    pub(super) fn new(group: &BlockGroup, kernel: Option<Kernel>) -> Result<Self> {
        let shuffles = group.word_shuffles();
        if group.word_bits() < VECTOR_WORD {
            return Ok(Self::Tables(ByteTables::new(&shuffles, group.word_bits() / 8)));
        }
        let networks = Box::new(std::array::from_fn(|index| Network::new(&shuffles[index])));
        let wanted =
            Kernel::ALL.into_iter().filter(|&other| kernel.is_none_or(|kernel| kernel == other));
        let code =
            wanted.filter_map(Kernel::code).find(|&code| is_sound(code, &networks, &shuffles));
        code.map(|code| Self::Vectors(networks, code))
            .ok_or_else(|| Error::input("this processor cannot run that kernel"))
    }

    /// ORs the shuffled source into `reached`.
    #[inline]
    pub(super) fn spread(&self, source: &Source<'_>, reached: &mut Reached) {
        match self {
            Self::Vectors(networks, code) => code(networks, source, reached),
            Self::Tables(tables) => tables.spread(source, reached),
        }
    }
}

/// Whether a kernel does every shuffle as the plain definition does, on this very processor.
fn is_sound(code: Spread, networks: &Networks, shuffles: &[Vec<u8>]) -> bool {
    let words = VECTOR_WORD + 3;
    let source: Vec<u64> = (1..=2 * words as u64)
        .map(|seed| xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes()))
        .collect();
    let targets: Vec<u16> =
        (0..words).map(|word| ((words - word) * VECTOR_WORD + word % VECTOR_WORD) as u16).collect();
    let mut reached = Reached([0; BLOCK]);
    code(networks, &Source::whole(&source, &targets), &mut reached);
    reached.0 == spread_plainly(shuffles, VECTOR_WORD, &source, &targets).0
}

/// What every kernel must do, a bit at a time.
fn spread_plainly(shuffles: &[Vec<u8>], width: usize, source: &[u64], targets: &[u16]) -> Reached {
    let mut reached = Reached([0; BLOCK]);
    for (word, target) in targets.iter().map(|&target| usize::from(target)).enumerate() {
        for (bit, &place) in shuffles[target % width].iter().enumerate() {
            let (from, to) = (word * width + bit, target / width * width + usize::from(place));
            reached.0[to / 64] |= (source[from / 64] >> (from % 64) & 1) << (to % 64);
        }
    }
    reached
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::Definition;
    use crate::index::{MAX_BITS, Reduction, Survey};
    use crate::support::random::Random;

    #[test]
    fn every_kernel_agrees_with_the_plain_one() {
        let mut widths = Vec::new();
        for spec in [
            "pancake:9",
            "burnt-pancake:5",
            "lights-out:4x3",
            "cube222",
            "pancake:4",
            "topspin:4",
            "topspin:5",
        ] {
            let pieces = Reduction::of(&Definition::load(spec).unwrap().rules).unwrap();
            let recipe = Survey::of(&pieces).recipe(&pieces, MAX_BITS).unwrap();
            let group = BlockGroup::new(&recipe, pieces.rules.values.count());
            let (shuffles, width) = (group.word_shuffles(), group.word_bits());
            widths.push(width);

            let mut random = Random::new(1);
            let source: Vec<u64> =
                (0..group.block_bits() / 64).map(|_| random.below(usize::MAX) as u64).collect();
            let target =
                |_| (random.below(group.words()) * width + random.below(shuffles.len())) as u16;
            let targets: Vec<u16> = (0..group.words()).map(target).collect();
            for kernel in Kernel::available() {
                let mut reached = Reached([0; BLOCK]);
                Shuffler::new(&group, Some(kernel))
                    .unwrap()
                    .spread(&Source::whole(&source, &targets), &mut reached);
                assert_eq!(
                    reached.0,
                    spread_plainly(&shuffles, width, &source, &targets).0,
                    "{spec} with {kernel:?}"
                );
            }
        }
        assert!([8, 16, 32, 128].iter().all(|width| widths.contains(width)), "{widths:?}");
    }
}
