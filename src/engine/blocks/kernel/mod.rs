//! The kernels, which shuffle the bits of each lane of a block and OR the result into another
//! block. A *lane* is a run of up to 128 bits that moves as a whole.

#[cfg(target_arch = "aarch64")]
mod arm;
#[cfg(target_arch = "x86_64")]
mod controls;
#[cfg(target_arch = "x86_64")]
mod gfni;
mod portable;
mod source;
mod tables;
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use rayon::prelude::*;
pub(super) use source::SourceBlock;
use tables::ByteTables;
use vector::{Networks, Scatter};

use super::index::{Conjugation, Subgroup, VECTOR_LANE};
use crate::engine::planes::Candidates;
use crate::search::Kernel;
use crate::support::error::{Error, Result};

impl Kernel {
    const ALL: [Self; 5] = [Self::Gfni, Self::Avx512, Self::Avx2, Self::Neon, Self::Portable];

    /// The kernel's code, if this processor can run it.
    fn code(self) -> Option<Scatter> {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Gfni => gfni::code(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => x86::avx512(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => x86::avx2(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Some(arm::scatter),
            Self::Portable => Some(portable::scatter),
            _ => None,
        }
    }

    #[cfg(test)]
    pub(crate) fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|kernel| kernel.code().is_some()).collect()
    }
}

/// A kernel with its tables for the lane shuffles of one subgroup.
pub(super) struct Shuffler {
    code: Code,
    faulty: Vec<Kernel>,
}

enum Code {
    /// A vector kernel, with the networks of each symmetry.
    Vectors(Vec<Networks>, Scatter),
    Tables(ByteTables),
}

impl Shuffler {
    /// Uses the kernel `wanted`, or else the fastest kernel that passes its test on this processor.
    /// `conjugations` has the conjugation table of each symmetry except the identity.
    pub(super) fn new(
        group: &Subgroup,
        conjugations: &[&Conjugation],
        wanted: Option<Kernel>,
    ) -> Result<Self> {
        let shuffles = group.lane_shuffles();
        let mut faulty = Vec::new();
        if group.lane_bits() < VECTOR_LANE {
            let tables = ByteTables::new(&shuffles, group.lane_bits() / 8);
            return Ok(Self { code: Code::Tables(tables), faulty });
        }
        let conjugated = conjugations.iter().map(|by| after_conjugation(by, &shuffles));
        let all: Vec<Vec<Vec<u8>>> = [shuffles.clone()].into_iter().chain(conjugated).collect();
        let networks: Vec<Networks> = all.par_iter().map(|own| Networks::new(own)).collect();
        for kernel in wanted.map_or(Kernel::ALL.to_vec(), |kernel| vec![kernel]) {
            let Some(code) = kernel.code() else { continue };
            if networks.par_iter().zip(&all).all(|(own, shuffles)| is_sound(code, own, shuffles)) {
                return Ok(Self { code: Code::Vectors(networks, code), faulty });
            }
            assert_ne!(kernel, Kernel::Portable, "a lane group's shuffles keep halves together");
            faulty.push(kernel);
        }
        Err(Error::input("this processor cannot run that kernel"))
    }

    pub(super) fn faulty_kernels(&self) -> &[Kernel] {
        &self.faulty
    }

    /// ORs the source into `candidates`, shuffled by `symmetry` and by the source's targets.
    #[inline]
    pub(super) fn scatter(
        &self,
        source: &SourceBlock<'_>,
        symmetry: usize,
        candidates: &mut Candidates,
    ) {
        match &self.code {
            Code::Vectors(networks, code) => code(&networks[symmetry], source, candidates),
            Code::Tables(tables) => tables.scatter(source, candidates),
        }
    }
}

/// Returns each lane shuffle, composed with a conjugation that is applied first.
fn after_conjugation(by: &Conjugation, shuffles: &[Vec<u8>]) -> Vec<Vec<u8>> {
    let after =
        |shuffle: &Vec<u8>| by.places.iter().map(|&place| shuffle[usize::from(place)]).collect();
    shuffles.iter().map(after).collect()
}

/// Whether a kernel agrees with `scatter_plainly` on every shuffle, on this processor.
fn is_sound(code: Scatter, networks: &Networks, shuffles: &[Vec<u8>]) -> bool {
    // The test has a lane for each shuffle, and an incomplete last cache line.
    let lanes = VECTOR_LANE + 3;
    let seeds = 1..=2 * lanes as u64;
    let words: Vec<u64> =
        seeds.map(|seed| xxhash_rust::xxh3::xxh3_64(&seed.to_le_bytes())).collect();
    let targets: Vec<u16> =
        (0..lanes).map(|lane| ((lanes - lane) * VECTOR_LANE + lane % VECTOR_LANE) as u16).collect();
    let mut candidates = Candidates::none();
    code(networks, &SourceBlock::whole(&words, &targets), &mut candidates);
    candidates.0 == scatter_plainly(shuffles, VECTOR_LANE, &words, &targets).0
}

/// The reference for every kernel, which moves one bit at a time in lanes of `width` bits.
fn scatter_plainly(
    shuffles: &[Vec<u8>],
    width: usize,
    words: &[u64],
    targets: &[u16],
) -> Candidates {
    let mut candidates = Candidates::none();
    for (lane, target) in targets.iter().map(|&target| usize::from(target)).enumerate() {
        for (bit, &place) in shuffles[target % width].iter().enumerate() {
            let from = lane * width + bit;
            let to = target / width * width + usize::from(place);
            candidates.0[to / 64] |= (words[from / 64] >> (from % 64) & 1) << (to % 64);
        }
    }
    candidates
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::definition::Definition;
    use crate::index::CosetLayout;
    use crate::reduce::{Reduction, StateBounds};
    use crate::storage::MAX_BLOCK_BITS;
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
            let reduction = Reduction::of(&Definition::open(spec).unwrap().rules).unwrap();
            let state_bounds = StateBounds::of(&reduction, u64::MAX);
            let layout =
                CosetLayout::choose(state_bounds.relabellings(), &reduction, MAX_BLOCK_BITS);
            let group = Subgroup::new(&layout, &reduction.rules.values);
            let shuffles = group.lane_shuffles();
            let width = group.lane_bits();
            widths.push(width);

            let mut random = Random::new(1);
            let words: Vec<u64> =
                (0..group.block_bits() / 64).map(|_| random.below(usize::MAX) as u64).collect();
            let target =
                |_| (random.below(group.lanes()) * width + random.below(shuffles.len())) as u16;
            let targets: Vec<u16> = (0..group.lanes()).map(target).collect();
            let expected = scatter_plainly(&shuffles, width, &words, &targets);
            for kernel in Kernel::available() {
                let mut candidates = Candidates::none();
                let shuffler = Shuffler::new(&group, &[], Some(kernel)).unwrap();
                shuffler.scatter(&SourceBlock::whole(&words, &targets), 0, &mut candidates);
                assert_eq!(candidates.0, expected.0, "{spec} with {kernel:?}");
            }
        }
        assert!([8, 16, 32, 128].iter().all(|width| widths.contains(width)), "{widths:?}");
    }
}
