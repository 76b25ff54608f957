//! The number of instances at each distance.
//!
//! With costs, most distances may have no instance at all: one move can cost a million. So only the
//! levels that have instances are stored.

use std::iter::Sum;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use itertools::{Either, Itertools};
use num_traits::PrimInt;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Lists show the empty levels too, unless more than this many follow each other.
pub(crate) const LONGEST_LISTED_GAP: u32 = 255;

/// The sizes of the levels from distance 0 on. The last levels may be empty.
#[derive(Clone, Debug, Default)]
pub(crate) struct LevelSizes<T = u64> {
    /// Each level that has instances, as its distance and its size, nearest first.
    filled: Vec<(u32, T)>,
    /// The number of levels, empty or not.
    len: u32,
    /// The size of every level, once a caller has asked for that list.
    list: OnceLock<Vec<T>>,
}

impl<T: PrimInt + Sum> LevelSizes<T> {
    pub(crate) const fn new() -> Self {
        Self { filled: Vec::new(), len: 0, list: OnceLock::new() }
    }

    /// Adds up the sizes that are given for each distance. They may come in any order.
    pub(crate) fn summed(levels: impl IntoIterator<Item = (u32, T)>) -> Self {
        let mut sizes = Self::new();
        let sorted = levels.into_iter().sorted_unstable_by_key(|&(distance, _)| distance);
        for (distance, parts) in &sorted.chunk_by(|&(distance, _)| distance) {
            sizes.push_at(distance, parts.map(|(_, size)| size).sum());
        }
        sizes
    }

    /// Appends the level at `distance`, and empty levels up to there.
    pub(crate) fn push_at(&mut self, distance: u32, size: T) {
        assert!(distance >= self.len, "levels are added in order");
        self.resize(distance + 1);
        self.filled.extend((!size.is_zero()).then_some((distance, size)));
    }

    /// Drops the levels from distance `len` on, or appends empty levels up to there.
    pub(crate) fn resize(&mut self, len: u32) {
        self.filled.truncate(self.place_of(len));
        self.len = len;
        self.list.take();
    }

    /// Drops the empty levels at the end, except for level 0.
    pub(crate) fn trim(&mut self) {
        self.resize(self.len.min(self.max_distance() + 1));
    }

    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The greatest distance that has an instance, or 0 if none has.
    pub(crate) fn max_distance(&self) -> u32 {
        self.filled.last().map_or(0, |&(distance, _)| distance)
    }

    pub(crate) fn at(&self, distance: u32) -> T {
        self.within(distance..=distance).first().map_or(T::zero(), |&(_, size)| size)
    }

    pub(crate) fn total(&self) -> T {
        self.total_within(0..=u32::MAX)
    }

    pub(crate) fn total_within(&self, distances: RangeInclusive<u32>) -> T {
        self.within(distances).iter().map(|&(_, size)| size).sum()
    }

    /// The levels that have instances, each as its distance and its size.
    pub(crate) fn filled(&self) -> &[(u32, T)] {
        &self.filled
    }

    /// The [filled](Self::filled) levels at these distances.
    pub(crate) fn within(&self, distances: RangeInclusive<u32>) -> &[(u32, T)] {
        let later = &self.filled[self.place_of(*distances.start())..];
        &later[..later.partition_point(|(distance, _)| distance <= distances.end())]
    }

    fn place_of(&self, distance: u32) -> usize {
        self.filled.partition_point(|&(own, _)| own < distance)
    }

    /// Whether so many empty levels follow each other that lists leave the empty levels out.
    pub(crate) fn has_long_gaps(&self) -> bool {
        let distances = std::iter::once(0).chain(self.filled.iter().map(|&(distance, _)| distance));
        distances.tuple_windows().any(|(nearer, farther)| farther - nearer > LONGEST_LISTED_GAP + 1)
    }

    /// The levels that a list shows: all of them, unless there are [long gaps](Self::has_long_gaps).
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = (u32, T)> + Clone + '_ {
        if self.has_long_gaps() {
            Either::Left(self.filled.iter().copied())
        } else {
            Either::Right((0..self.len).map(|distance| (distance, self.at(distance))))
        }
    }

    /// The size of every level. Only the public API needs this list, which can be very long.
    pub(crate) fn list(&self) -> &[T] {
        self.list.get_or_init(|| {
            let mut list = vec![T::zero(); self.len as usize];
            self.filled.iter().for_each(|&(distance, size)| list[distance as usize] = size);
            list
        })
    }
}

impl LevelSizes {
    /// The same sizes in the type that distributions have.
    pub(crate) fn widened(&self) -> LevelSizes<u128> {
        let filled = self.filled.iter().map(|&(distance, size)| (distance, size.into())).collect();
        LevelSizes { filled, len: self.len, list: OnceLock::new() }
    }
}

impl<T: PartialEq> PartialEq for LevelSizes<T> {
    fn eq(&self, other: &Self) -> bool {
        self.filled == other.filled && self.len == other.len
    }
}

impl<T: Eq> Eq for LevelSizes<T> {}

/// Collects the size of every level in turn.
impl<T: PrimInt + Sum> FromIterator<T> for LevelSizes<T> {
    fn from_iter<I: IntoIterator<Item = T>>(list: I) -> Self {
        Self::summed((0..).zip(list))
    }
}

/// A level as files store it. Levels with long gaps between them need their distances.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredLevel {
    Size(u64),
    At(u32, u64),
}

impl Serialize for LevelSizes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let has_long_gaps = self.has_long_gaps();
        serializer.collect_seq(self.rows().map(|(distance, size)| {
            if has_long_gaps { StoredLevel::At(distance, size) } else { StoredLevel::Size(size) }
        }))
    }
}

impl<'de> Deserialize<'de> for LevelSizes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let levels = (0..).zip(Vec::deserialize(deserializer)?);
        Ok(Self::summed(levels.map(|(place, level)| match level {
            StoredLevel::Size(size) => (place, size),
            StoredLevel::At(distance, size) => (distance, size),
        })))
    }
}

/// Distributions are serialized only to pass reports between processes.
impl Serialize for LevelSizes<u128> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.rows())
    }
}

impl<'de> Deserialize<'de> for LevelSizes<u128> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(Self::summed)
    }
}

#[test]
fn only_long_gaps_are_left_out_of_lists_and_files() {
    let short = LevelSizes::<u64>::from_iter([1, 0, 0, 5]);
    assert_eq!(serde_json::to_string(&short).unwrap(), "[1,0,0,5]");
    let long = LevelSizes::<u64>::summed([(999_999, 2), (0, 1), (999_999, 3)]);
    assert_eq!(serde_json::to_string(&long).unwrap(), "[[0,1],[999999,5]]");
    for sizes in [short, long] {
        let text = serde_json::to_string(&sizes).unwrap();
        assert_eq!(serde_json::from_str::<LevelSizes>(&text).unwrap(), sizes);
        assert_eq!(sizes.list().iter().sum::<u64>(), sizes.total());
        assert_eq!(sizes.at(sizes.max_distance()), 5);
    }
}
