//! The kernel for 128-bit lanes, written once for vectors of any width.
//!
//! Multiplying by an element of the lane group keeps halves, quarters and so on of a lane together.
//! So the multiplication is three masked swaps within bytes, and then a shuffle of whole bytes.
//!
//! Conjugating by a symmetry keeps only bytes together. It reorders the bits of all bytes alike,
//! which is a table look-up for each nibble, and what is left is a shuffle of the first kind.
#![allow(unsafe_code)]

use super::source::SourceBlock;
use crate::engine::blocks::index::VECTOR_LANE;
use crate::engine::planes::Candidates;
use crate::support::cpu::ones;

/// A lane of states.
pub(super) type Lane = [u64; 2];

const LOW_NIBBLES: Lane = [0x0f0f_0f0f_0f0f_0f0f; 2];

/// The masks and the byte order of one shuffle, which fill one cache line.
#[repr(align(64))]
struct Network {
    /// For the swaps of adjacent bits, pairs and nibbles: a mask of the lower half of each swap.
    masks: [Lane; 3],
    /// The byte that each byte comes from.
    bytes: Lane,
}

/// The shuffles of a lane, by the place that its first bit goes to.
pub(super) struct Networks {
    shuffles: [Network; VECTOR_LANE],
    /// What each byte's low and high nibble become before the shuffle, or `None` if they stay.
    reordering: Option<[Lane; 2]>,
    #[cfg(target_arch = "x86_64")]
    pub(super) controls: super::controls::Controls,
}

/// A kernel for 128-bit lanes.
pub(super) type Scatter = fn(&Networks, &SourceBlock<'_>, &mut Candidates);

impl Networks {
    /// Builds the networks. Each shuffle lists where every bit goes, and shuffle 0 must keep the
    /// bits of the first byte in that byte.
    pub(super) fn new(shuffles: &[Vec<u8>]) -> Self {
        let in_byte = &shuffles[0][..8];
        let reordered = |byte: usize| ones(byte).map(|bit| 1 << in_byte[bit]).sum::<u8>();
        let table = |shift: usize| {
            bytemuck::cast::<[u8; 16], Lane>(std::array::from_fn(|nibble| {
                reordered(nibble << shift)
            }))
        };
        let after_reordering = |shuffle: &Vec<u8>| {
            let mut rest = [0; VECTOR_LANE];
            for (bit, &place) in shuffle.iter().enumerate() {
                rest[bit / 8 * 8 + usize::from(in_byte[bit % 8])] = place;
            }
            rest
        };
        let rests: Vec<[u8; VECTOR_LANE]> = shuffles.iter().map(after_reordering).collect();
        Self {
            shuffles: std::array::from_fn(|index| Network::new(&rests[index])),
            #[cfg(target_arch = "x86_64")]
            controls: super::controls::Controls::new(&rests, in_byte),
            reordering: (!in_byte.is_sorted()).then(|| [table(0), table(4)]),
        }
    }
}

impl Network {
    /// Builds the network that takes bit `i` to `places[i]`.
    fn new(places: &[u8]) -> Self {
        let masks = [1, 2, 4].map(|span: usize| {
            let swapped = |&bit: &usize| bit & span == 0 && usize::from(places[bit]) & span != 0;
            bytemuck::cast((0..VECTOR_LANE).filter(swapped).map(|bit| 1 << bit).sum::<u128>())
        });
        let mut bytes = [0_u8; 16];
        for byte in 0..16 {
            bytes[usize::from(places[8 * byte] / 8)] = byte as u8;
        }
        Self { masks, bytes: bytemuck::cast(bytes) }
    }
}

/// `N` lanes side by side.
///
/// # Safety
///
/// Every method needs a processor with the instructions that the implementation names.
pub(super) trait Vector<const N: usize>: Copy {
    unsafe fn gather(lanes: [&Lane; N]) -> Self;
    unsafe fn lanes(self) -> [Lane; N];
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn xor(self, other: Self) -> Self;
    unsafe fn left<const BITS: i32>(self) -> Self;
    unsafe fn right<const BITS: i32>(self) -> Self;
    /// Replaces each byte by the byte of the same lane that `sources` names.
    unsafe fn shuffle(self, sources: Self) -> Self;
}

/// # Safety
///
/// The processor must have the instructions of `V`.
#[inline(always)]
pub(super) unsafe fn scatter<const N: usize, V: Vector<N>>(
    networks: &Networks,
    source: &SourceBlock<'_>,
    candidates: &mut Candidates,
) {
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        // Each call is compiled separately, so that the loop over lanes never tests `reordering`.
        match &networks.reordering {
            Some([low, high]) => {
                let tables = [V::gather([low; N]), V::gather([high; N])];
                scatter_lines::<N, V>(networks, Some(tables), source, candidates);
            }
            None => scatter_lines::<N, V>(networks, None, source, candidates),
        }
    }
}

#[inline(always)]
unsafe fn scatter_lines<const N: usize, V: Vector<N>>(
    networks: &Networks,
    reordering: Option<[V; 2]>,
    source: &SourceBlock<'_>,
    candidates: &mut Candidates,
) {
    each_step(
        source,
        candidates,
        #[inline(always)]
        // SAFETY: the caller vouches for the instructions.
        |lanes, targets| unsafe { shuffled::<N, V>(networks, reordering, lanes, targets) },
    );
}

/// Takes the selected lanes `N` at a time, has them `shuffled`, and ORs each into its target lane.
#[inline(always)]
pub(super) fn each_step<const N: usize>(
    source: &SourceBlock<'_>,
    candidates: &mut Candidates,
    shuffled: impl Fn(&[Lane; N], &[u16; N]) -> [Lane; N],
) {
    let candidates: &mut [Lane; 512] = bytemuck::cast_mut(&mut candidates.0);
    // A line is four lanes, but a block's last line may have fewer.
    let (full, odd) = source.words.as_chunks::<2>().0.as_chunks::<4>();
    let (full_targets, odd_targets) = source.targets.as_chunks::<4>();
    let full_targets = &full_targets[..full.len()];
    source.each_line_below(
        full.len(),
        #[inline(always)]
        |line| {
            for (lanes, targets) in
                full[line].as_chunks().0.iter().zip(full_targets[line].as_chunks().0)
            {
                or_into(candidates, shuffled(lanes, targets), targets);
            }
        },
    );
    if source.has_partial_line() {
        for (&lane, &target) in odd.iter().zip(odd_targets) {
            or_into(candidates, shuffled(&[lane; N], &[target; N]), &[target; N]);
        }
    }
}

#[inline(always)]
fn or_into<const N: usize>(candidates: &mut [Lane; 512], lanes: [Lane; N], targets: &[u16; N]) {
    for (lane, &target) in lanes.iter().zip(targets) {
        let into = &mut candidates[usize::from(target) / VECTOR_LANE];
        *into = [into[0] | lane[0], into[1] | lane[1]];
    }
}

#[inline(always)]
unsafe fn shuffled<const N: usize, V: Vector<N>>(
    networks: &Networks,
    reordering: Option<[V; 2]>,
    lanes: &[Lane; N],
    targets: &[u16; N],
) -> [Lane; N] {
    let chosen: [&Network; N] =
        std::array::from_fn(|lane| &networks.shuffles[usize::from(targets[lane]) % VECTOR_LANE]);
    let masks =
        |stage: usize| -> [&Lane; N] { std::array::from_fn(|lane| &chosen[lane].masks[stage]) };
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        let mut bits = V::gather(lanes.each_ref());
        if let Some([low, high]) = reordering {
            let nibble = V::gather([&LOW_NIBBLES; N]);
            bits = low.shuffle(bits.and(nibble)).xor(high.shuffle(bits.right::<4>().and(nibble)));
        }
        let bits = swap::<N, V, 1>(bits, V::gather(masks(0)));
        let bits = swap::<N, V, 2>(bits, V::gather(masks(1)));
        let bits = swap::<N, V, 4>(bits, V::gather(masks(2)));
        bits.shuffle(V::gather(std::array::from_fn(|lane| &chosen[lane].bytes))).lanes()
    }
}

/// Swaps each bit of `mask` with the one `SPAN` above it.
#[inline(always)]
unsafe fn swap<const N: usize, V: Vector<N>, const SPAN: i32>(bits: V, mask: V) -> V {
    // SAFETY: the caller vouches for the instructions.
    unsafe {
        let differing = bits.right::<SPAN>().xor(bits).and(mask);
        bits.xor(differing).xor(differing.left::<SPAN>())
    }
}
