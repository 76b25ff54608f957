//! The integers that hold a packed state.

use num_traits::{AsPrimitive, PrimInt};

/// In an integer of this many bytes, looking all of them up is quicker than choosing among them.
pub(crate) const UNROLLED: usize = 4;

/// An integer that holds a packed state.
pub(crate) trait PackedState: PrimInt + AsPrimitive<u8> + Send + Sync + 'static {
    const BYTES: usize = size_of::<Self>();
    const WORDS: usize = Self::BYTES.div_ceil(8);

    /// From its `WORDS` words, the lowest first.
    fn of_words(words: &[u64]) -> Self;

    fn words(self) -> impl Iterator<Item = u64>;

    #[inline(always)]
    fn byte(self, index: usize) -> usize {
        usize::from((self >> (8 * index)).as_())
    }

    /// Its first two bytes.
    fn first_pair(self) -> u16;

    /// `bits`, starting at the byte `index`.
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
