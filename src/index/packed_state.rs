//! The integers that hold a packed state.

use num_traits::{AsPrimitive, PrimInt};

/// For an integer of this many bytes, looking up every byte is quicker than skipping unused ones.
pub(crate) const UNROLLED: usize = 4;

/// An integer that holds a packed state.
pub(crate) trait PackedState: PrimInt + AsPrimitive<u8> + Send + Sync + 'static {
    const BYTES: usize = size_of::<Self>();
    const WORDS: usize = Self::BYTES.div_ceil(8);

    /// Builds the integer from `WORDS` words, the lowest first.
    fn of_words(words: &[u64]) -> Self;

    fn words(self) -> impl Iterator<Item = u64>;

    #[inline(always)]
    fn byte(self, index: usize) -> usize {
        usize::from((self >> (8 * index)).as_())
    }

    /// The two lowest bytes of the integer.
    fn first_pair(self) -> u16;

    /// Returns `bits` shifted left so that they start at byte `index`.
    fn placed(bits: u16, index: usize) -> Self;
}

macro_rules! packed_state {
    ($($integer:ty),*) => {$(
        impl PackedState for $integer {
            #[inline(always)]
            fn of_words(words: &[u64]) -> Self {
                let words = words[..Self::WORDS].iter().rev();
                words.fold(0, |high, &word| high << 64 | u128::from(word)) as Self
            }

            #[inline(always)]
            fn words(self) -> impl Iterator<Item = u64> {
                (0..Self::WORDS).map(move |index| (self >> (64 * index)) as u64)
            }

            #[inline(always)]
            fn first_pair(self) -> u16 {
                self as u16
            }

            #[inline(always)]
            fn placed(bits: u16, index: usize) -> Self {
                <$integer as From<u16>>::from(bits) << (8 * index)
            }
        }
    )*};
}
packed_state!(u32, u64, u128);
