//! Reading levels from a table file, which holds either bit planes or a sorted list.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use super::pages::Pages;
use crate::definition::State;
use crate::engine::{Levels, ListedLevels, RankedRecords};
use crate::graph::Key;
use crate::index::{StateIndex, StateKeys};
use crate::storage::each_within;
use crate::support::cpu::ones;
use crate::support::error::Result;

/// The number of records in one part, the unit in which states are listed.
const PART: usize = 1 << 12;
/// The index of the word that marks the last level, within a record of bit planes.
pub(super) const LAST_LEVEL: usize = 2;

/// A table saved as bit planes. Each record covers 64 ranks, with one bit per rank in each word.
/// Words 0 and 1 hold the low and high bits of 1 + (distance mod 3), and word 2 marks the last
/// level. Any further words hold the binary digits of distance / 3.
pub(super) struct SavedPlanes<'p> {
    pub(super) pages: Pages,
    pub(super) index: Box<dyn StateIndex + 'p>,
    pub(super) record_words: usize,
    pub(super) whole_distances: bool,
}

impl SavedPlanes<'_> {
    fn records(&self) -> usize {
        self.index.size().div_ceil(64) as usize
    }

    /// Appends the words of a record, except the word that marks the last level.
    #[inline]
    fn copy_record(&self, record: usize, words: &mut Vec<u64>) -> Result<()> {
        for place in (0..self.record_words).filter(|&place| place != LAST_LEVEL) {
            words.push(self.pages.word(record * self.record_words + place)?);
        }
        Ok(())
    }

    /// Packs a rank's bit from each word of its record, word 0 lowest, except the last-level word.
    #[inline(always)]
    fn code(&self, rank: u64) -> Result<u64> {
        let first = (rank / 64) as usize * self.record_words;
        let bit = |place: usize| self.pages.word(first + place).map(|word| word >> (rank % 64) & 1);
        let mut code = bit(0)? | bit(1)? << 1;
        for place in LAST_LEVEL + 1..self.record_words {
            code |= bit(place)? << (place - 1);
        }
        Ok(code)
    }
}

impl Levels for SavedPlanes<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        let Some(rank) = self.index.rank(state) else { return Ok(None) };
        let code = self.code(rank)?;
        let third = code >> LAST_LEVEL;
        Ok((code & 0b11).checked_sub(1).map(|remainder| (remainder + 3 * third) as u32))
    }

    fn has_whole_distances(&self) -> bool {
        self.whole_distances
    }

    fn parts(&self) -> usize {
        self.records().div_ceil(PART)
    }

    fn last_level(
        &self,
        part: usize,
        _: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        for record in (part * PART..self.records()).take(PART) {
            for bit in ones(self.pages.word(record * self.record_words + LAST_LEVEL)?) {
                self.index.each_state(64 * record as u64 + bit as u64, visit);
            }
        }
        Ok(())
    }

    fn by_rank(&self) -> Option<&dyn RankedRecords> {
        Some(self)
    }

    fn listed(&self) -> Option<&dyn ListedLevels> {
        self.whole_distances.then_some(self)
    }

    fn bytes(&self) -> u64 {
        self.pages.bytes() + self.index.bytes()
    }
}

impl ListedLevels for SavedPlanes<'_> {
    fn lists(&self) -> usize {
        self.parts()
    }

    fn each_in(
        &self,
        list: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()> {
        let mut words = Vec::new();
        for record in (list * PART..self.records()).take(PART) {
            words.clear();
            self.copy_record(record, &mut words)?;
            each_within(&words, distances, |bit, distance| {
                self.index
                    .each_state(64 * record as u64 + bit, &mut |state| visit(state, distance));
            });
        }
        Ok(())
    }
}

impl RankedRecords for SavedPlanes<'_> {
    fn index(&self) -> &dyn StateIndex {
        &*self.index
    }

    fn record_words(&self) -> usize {
        self.record_words - 1
    }

    fn copy_records(&self, words: &mut Vec<u64>) -> Result<()> {
        (0..self.records()).try_for_each(|record| self.copy_record(record, words))
    }
}

/// A table saved as a list sorted by key. Each record is a state's key followed by its distance.
pub(super) struct SavedList<'p> {
    pub(super) pages: Pages,
    pub(super) keys: StateKeys<'p>,
    pub(super) records: usize,
    pub(super) max_distance: u32,
}

impl SavedList<'_> {
    fn record(&self, index: usize) -> Result<(Key, u32)> {
        let words = self.keys.words();
        let first = index * (words + 1);
        let key =
            (first..first + words).map(|word| self.pages.word(word)).collect::<Result<_>>()?;
        Ok((key, self.pages.word(first + words)? as u32))
    }
}

impl Levels for SavedList<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        let Some(key) = self.keys.key(state) else { return Ok(None) };
        let mut range = 0..self.records;
        while !range.is_empty() {
            let middle = range.start + range.len() / 2;
            let (other, distance) = self.record(middle)?;
            match key.cmp(&other) {
                Ordering::Less => range.end = middle,
                Ordering::Equal => return Ok(Some(distance)),
                Ordering::Greater => range.start = middle + 1,
            }
        }
        Ok(None)
    }

    fn parts(&self) -> usize {
        self.records.div_ceil(PART)
    }

    fn last_level(
        &self,
        part: usize,
        _: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        for index in (part * PART..self.records).take(PART) {
            let (key, distance) = self.record(index)?;
            if distance == self.max_distance {
                visit(self.keys.state(&key));
            }
        }
        Ok(())
    }

    fn listed(&self) -> Option<&dyn ListedLevels> {
        Some(self)
    }

    fn bytes(&self) -> u64 {
        self.pages.bytes()
    }
}

impl ListedLevels for SavedList<'_> {
    fn lists(&self) -> usize {
        self.parts()
    }

    fn each_in(
        &self,
        list: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()> {
        for index in (list * PART..self.records).take(PART) {
            let (key, distance) = self.record(index)?;
            if distances.contains(&distance) {
                visit(self.keys.state(&key), distance);
            }
        }
        Ok(())
    }
}
