//! The hash table of one shard, which maps each key to its distance by linear probing.
//!
//! The bits that name the shard are the same in all of its keys, so a slot stores a *tag* instead.
//! The tag is 0 in an empty slot, and otherwise encodes the distance. So a distance takes no room
//! until it exceeds what a tag can hold.

use super::hashing::SHARD_BITS;
use crate::support::cpu::prefetch;

const TAG: u64 = (1 << SHARD_BITS) - 1;
/// A tag is the distance modulo this number, plus 1.
const LAP: u32 = TAG as u32;
/// How many keys have their slots prefetched at once.
const AT_ONCE: usize = 64;

pub(crate) struct Shard {
    /// The words of a key.
    words: usize,
    len: usize,
    /// Whether the table is used as soon as it is made, and so needs no prefetching.
    pub(super) is_cached: bool,
    /// The number of slots.
    capacity: usize,
    slots: Vec<u64>,
    /// Each slot's distance divided by [`LAP`]. Empty while they are all 0.
    laps: Vec<u32>,
}

/// The slot where the search for a key begins.
#[inline(always)]
fn home_among(slots: usize, head: u64) -> usize {
    ((u128::from(head) * slots as u128) >> u64::BITS) as usize
}

impl Shard {
    pub(crate) fn new(words: usize) -> Self {
        Self { words, len: 0, is_cached: false, capacity: 0, slots: Vec::new(), laps: Vec::new() }
    }

    /// The most memory that a shard takes for each key of `words` words. A shard grows by half when
    /// it is three quarters full.
    pub(crate) fn bytes_per_key(words: usize) -> u64 {
        16 * words as u64
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(&self.slots[..]) + size_of_val(&self.laps[..])) as u64
    }

    #[inline(always)]
    fn home(&self, first_word: u64) -> usize {
        home_among(self.capacity, first_word & !TAG)
    }

    /// The slot that has the key, or else the empty one where it belongs. The key is given as the
    /// `head` of its first word, without the shard's bits, and the `rest`.
    #[inline(always)]
    fn probe(&self, head: u64, rest: &[u64]) -> Result<usize, usize> {
        let words = rest.len() + 1;
        let mut slot = self.home(head);
        loop {
            let found = &self.slots[slot * words..][..words];
            if found[0] == 0 {
                return Err(slot);
            }
            if found[0] & !TAG == head && found[1..].iter().eq(rest) {
                return Ok(slot);
            }
            slot = if slot + 1 == self.capacity { 0 } else { slot + 1 };
        }
    }

    fn distance_in(&self, slot: usize) -> u32 {
        let tag = (self.slots[slot * self.words] & TAG) as u32;
        tag - 1 + LAP * self.laps.get(slot).unwrap_or(&0)
    }

    /// The distance of a hashed key of this shard.
    pub(crate) fn distance(&self, key: &[u64]) -> Option<u32> {
        if self.len == 0 {
            return None;
        }
        Some(self.distance_in(self.probe(key[0] << SHARD_BITS, &key[1..]).ok()?))
    }

    /// Inserts the hashed keys that the shard lacks at this distance, and appends them to `new`.
    pub(crate) fn deduplicate(&mut self, keys: &[u64], distance: u32, new: &mut Vec<u64>) {
        match self.words {
            1 => self.deduplicate_words(keys, distance, new),
            2 => self.deduplicate_keys(keys, 2, distance, new),
            words => self.deduplicate_keys(keys, words, distance, new),
        }
    }

    #[inline(always)]
    fn deduplicate_keys(&mut self, keys: &[u64], words: usize, distance: u32, new: &mut Vec<u64>) {
        for some in keys.chunks(AT_ONCE * words) {
            self.prefetch_all(some, words);
            for key in some.chunks_exact(words) {
                if self.insert(key, distance) {
                    new.extend_from_slice(key);
                }
            }
        }
    }

    /// Deduplicates one-word keys. The CPU cannot predict which are new, so only collisions branch.
    fn deduplicate_words(&mut self, keys: &[u64], distance: u32, new: &mut Vec<u64>) {
        if distance >= LAP || keys.len() < AT_ONCE / 8 {
            return self.deduplicate_keys(keys, 1, distance, new);
        }
        let tag = u64::from(distance + 1);
        let mut fresh = [0; AT_ONCE];
        let mut colliding = [0; AT_ONCE];
        for batch in keys.chunks(AT_ONCE) {
            self.make_room(batch.len());
            if !self.is_cached {
                self.prefetch_all(batch, 1);
            }
            let mut added = 0;
            let mut collided = 0;
            let slots = &mut self.slots[..];
            for &key in batch {
                let head = key << SHARD_BITS;
                let home = home_among(slots.len(), head);
                let found = slots[home];
                let is_empty = found == 0;
                slots[home] = found | (head | tag) & u64::from(is_empty).wrapping_neg();
                fresh[added % AT_ONCE] = key;
                added += usize::from(is_empty);
                colliding[collided % AT_ONCE] = key;
                collided += usize::from(!is_empty & (found & !TAG != head));
            }
            self.len += added;
            for &key in &colliding[..collided] {
                fresh[added % AT_ONCE] = key;
                added += usize::from(self.insert(&[key], distance));
            }
            new.extend_from_slice(&fresh[..added]);
        }
    }

    /// Grows the table by half if `more` further keys would fill over three quarters of it.
    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if 4 * (self.len + more) > 3 * self.capacity {
            self.reserve(self.len / 2 + more);
        }
    }

    #[inline(always)]
    fn prefetch_all(&self, keys: &[u64], words: usize) {
        for key in keys.chunks_exact(words) {
            if let Some(slot) = self.slots.get(self.home(key[0] << SHARD_BITS) * words) {
                prefetch(slot);
            }
        }
    }

    /// Gives a hashed key this distance, unless it has one. Returns whether it was new.
    #[inline(always)]
    pub(crate) fn insert(&mut self, key: &[u64], distance: u32) -> bool {
        self.make_room(1);
        let head = key[0] << SHARD_BITS;
        let Err(slot) = self.probe(head, &key[1..]) else { return false };
        self.fill(slot, head | u64::from(distance % LAP + 1), &key[1..], distance / LAP);
        self.len += 1;
        true
    }

    #[inline(always)]
    fn fill(&mut self, slot: usize, first_word: u64, rest: &[u64], lap: u32) {
        let words = &mut self.slots[slot * (rest.len() + 1)..][..=rest.len()];
        words[0] = first_word;
        words[1..].copy_from_slice(rest);
        if lap > 0 {
            self.laps.resize(self.capacity, 0);
            self.laps[slot] = lap;
        }
    }

    /// Makes room for `more` further keys.
    #[inline(never)]
    pub(crate) fn reserve(&mut self, more: usize) {
        let capacity = (4 * (self.len + more)).div_ceil(3);
        if capacity <= self.capacity {
            return;
        }
        let slots = vec![0; capacity * self.words];
        let grown = Self { capacity, slots, laps: Vec::new(), ..*self };
        let old = std::mem::replace(self, grown);
        match self.words {
            1 => self.take_over(&old, 1),
            words => self.take_over(&old, words),
        }
    }

    /// Copies the keys of `old`. Slots are in hash order, so both tables are traversed in order.
    #[inline(always)]
    fn take_over(&mut self, old: &Self, words: usize) {
        let mut filled = [0; AT_ONCE];
        for first in (0..old.capacity).step_by(AT_ONCE) {
            let mut count = 0;
            for slot in first..old.capacity.min(first + AT_ONCE) {
                filled[count % AT_ONCE] = slot;
                count += usize::from(old.slots[slot * words] != 0);
            }
            for &slot in &filled[..count] {
                let key = &old.slots[slot * words..][..words];
                let place = self.probe(key[0] & !TAG, &key[1..]).expect_err("no key is in twice");
                self.fill(place, key[0], &key[1..], old.laps.get(slot).copied().unwrap_or(0));
            }
        }
    }

    /// Visits each hashed key with its distance. The shard must be that of `shard_number`.
    pub(crate) fn each(&self, shard_number: usize, mut visit: impl FnMut(&[u64], u32)) {
        let mut key = vec![0; self.words];
        for (slot, words) in self.slots.chunks_exact(self.words).enumerate() {
            if words[0] != 0 {
                key.copy_from_slice(words);
                key[0] = (words[0] & !TAG | shard_number as u64).rotate_right(SHARD_BITS);
                visit(&key, self.distance_in(slot));
            }
        }
    }
}

#[test]
fn a_shard_is_a_map_to_the_first_distance_of_each_key() {
    use itertools::Itertools;

    let mut random = crate::support::random::Random::new(1);
    for words in 1..=3 {
        let mut shard = Shard::new(words);
        let mut plain = std::collections::BTreeMap::new();
        for distance in (0..5_000).step_by(31) {
            let mut keys = Vec::new();
            let mut expected: Vec<u64> = Vec::new();
            for _ in 0..random.below(200) {
                let mut key = vec![random.below(3) as u64; words];
                key[0] = 5 << 54 | (random.below(4096) as u64) << 42;
                keys.extend(&key);
                plain.entry(key.clone()).or_insert_with(|| {
                    expected.extend(&key);
                    distance
                });
            }
            let mut new = Vec::new();
            shard.deduplicate(&keys, distance, &mut new);
            assert!(new.chunks(words).sorted().eq(expected.chunks(words).sorted()));
        }
        assert!(plain.iter().all(|(key, &distance)| shard.distance(key) == Some(distance)));
        shard.each(5, |key, distance| assert_eq!(plain.remove(key), Some(distance)));
        assert!(plain.is_empty());
    }
}
