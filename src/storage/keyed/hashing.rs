//! An invertible hash, so that a key's hash can be stored in place of the key.
//!
//! A *hashed key* has its first word replaced by a mix of all its words. The top bits of the mix
//! choose the key's shard. Checkpoints hold hashed keys, so the hash must never change.

pub(super) const SHARD_BITS: u32 = 10;
pub(crate) const SHARDS: usize = 1 << SHARD_BITS;

/// 2^64 over the golden ratio. It is odd, so it has an inverse modulo 2^64.
const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
const INVERSE: u64 = 0xf1de_83e1_9937_733d;
const _: () = assert!(MULTIPLIER.wrapping_mul(INVERSE) == 1);

#[inline(always)]
fn mix(word: u64, multiplier: u64) -> u64 {
    let product = word.wrapping_mul(multiplier);
    (product ^ product >> 32).wrapping_mul(multiplier)
}

#[inline(always)]
fn mix_of_all(words: &[u64]) -> u64 {
    words.iter().fold(0, |hash, &word| mix(hash.rotate_left(32) ^ word, MULTIPLIER))
}

/// The shard of a hashed key.
#[inline(always)]
pub(crate) fn shard_of(key: &[u64]) -> usize {
    (key[0] >> (u64::BITS - SHARD_BITS)) as usize
}

/// Hashes a list of keys in place. Each key has `words` words.
pub(crate) fn hash_keys(keys: &mut [u64], words: usize) {
    if words == 1 {
        return keys.iter_mut().for_each(|key| *key = mix(*key, MULTIPLIER));
    }
    for key in keys.chunks_exact_mut(words) {
        key[0] = mix(key[0] ^ mix_of_all(&key[1..]), MULTIPLIER);
    }
}

pub(crate) fn unhash_keys(keys: &mut [u64], words: usize) {
    for key in keys.chunks_exact_mut(words) {
        key[0] = mix(key[0], INVERSE) ^ mix_of_all(&key[1..]);
    }
}

#[test]
fn hashing_can_be_undone_and_spreads_similar_keys() {
    for words in 1..=3 {
        let plain: Vec<u64> = (0..30_000 * words as u64).map(|number| number << 20).collect();
        let mut keys = plain.clone();
        hash_keys(&mut keys, words);
        let mut sizes = [0; SHARDS];
        keys.chunks(words).for_each(|key| sizes[shard_of(key)] += 1);
        assert!(sizes.iter().all(|size| (8..60).contains(size)), "{sizes:?}");
        unhash_keys(&mut keys, words);
        assert_eq!(keys, plain);
    }
}
