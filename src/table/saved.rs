//! Levels as a table file holds them.

use std::cmp::Ordering;

use super::pages::Pages;
use crate::definition::{Ranking, State};
use crate::index::Keys;
use crate::search::Levels;
use crate::support::cpu::ones;
use crate::support::error::Result;

/// How many groups or records make one part of the last level.
const PART: usize = 1 << 12;

/// For each 64 ranks, a group of words: the two bits of 1 + the distance's remainder by 3, the
/// bit of the last level, and any digits of the distance's third.
pub(super) struct SavedPlanes {
    pub(super) pages: Pages,
    pub(super) ranking: Box<dyn Ranking<State> + Send>,
    pub(super) group: usize,
    pub(super) whole_distances: bool,
}

impl Levels<State> for SavedPlanes {
    fn mark(&self, state: &State) -> Result<Option<u32>> {
        let Some(rank) = self.ranking.rank(state) else { return Ok(None) };
        let mut bits = 0;
        for word in 0..self.group {
            bits |= (self.pages.word((rank / 64) as usize * self.group + word)? >> (rank % 64) & 1)
                << word;
        }
        Ok((bits & 3).checked_sub(1).map(|remainder| (remainder + 3 * (bits >> 3)) as u32))
    }

    fn has_whole_distances(&self) -> bool {
        self.whole_distances
    }

    fn parts(&self) -> usize {
        self.ranking.size().div_ceil(64 * PART as u64) as usize
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(State)) -> Result<()> {
        for index in (part * PART..self.ranking.size().div_ceil(64) as usize).take(PART) {
            let last = self.pages.word(index * self.group + 2)?;
            ones(last).for_each(|bit| visit(self.ranking.unrank(64 * index as u64 + bit as u64)));
        }
        Ok(())
    }
}

/// A record for each state, in the order of their keys: the key's words, then the distance.
pub(super) struct SavedList {
    pub(super) pages: Pages,
    pub(super) keys: Keys,
    pub(super) records: usize,
    pub(super) max_distance: u32,
}

impl SavedList {
    fn record(&self, index: usize) -> Result<(Vec<u64>, u32)> {
        let size = self.keys.words() + 1;
        let key = (index * size..(index + 1) * size - 1).map(|word| self.pages.word(word));
        Ok((key.collect::<Result<_>>()?, self.pages.word((index + 1) * size - 1)? as u32))
    }
}

impl Levels<State> for SavedList {
    fn mark(&self, state: &State) -> Result<Option<u32>> {
        let (key, mut range) = (self.keys.key(state), 0..self.records);
        while !range.is_empty() {
            let middle = range.start + range.len() / 2;
            let (other, distance) = self.record(middle)?;
            match key[..].cmp(&other) {
                Ordering::Less => range.end = middle,
                Ordering::Equal => return Ok(Some(distance)),
                Ordering::Greater => range.start = middle + 1,
            }
        }
        Ok(None)
    }

    fn has_whole_distances(&self) -> bool {
        true
    }

    fn parts(&self) -> usize {
        self.records.div_ceil(PART)
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(State)) -> Result<()> {
        for index in (part * PART..self.records).take(PART) {
            let (key, distance) = self.record(index)?;
            if distance == self.max_distance {
                visit(self.keys.state(&key));
            }
        }
        Ok(())
    }
}
