//! Looking up and listing the states of finished levels in bit planes.

use std::ops::RangeInclusive;

use crate::definition::State;
use crate::engine::levels::{Levels, ListedLevels, RankedRecords, RankedView};
use crate::index::{Layout, StateIndex};
use crate::storage::{LevelPlanes, each_within};
use crate::support::error::Result;

/// Levels in bit planes, with the index that says which state each bit stands for.
pub(super) struct RankedLevels<'p> {
    pub(super) planes: LevelPlanes,
    pub(super) index: Box<dyn StateIndex + 'p>,
    pub(super) layout: Layout,
}

impl Levels for RankedLevels<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        match self.index.rank(state) {
            Some(rank) => self.planes.look_up(rank),
            None => Ok(None),
        }
    }

    fn has_whole_distances(&self) -> bool {
        self.planes.has_whole_distances()
    }

    fn parts(&self) -> usize {
        self.planes.geometry().segments()
    }

    fn last_level(
        &self,
        part: usize,
        bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        self.planes.each_last_rank(part, |ranks| {
            self.index.each_state_up_to(ranks, bound, visit);
            Ok(())
        })
    }

    fn ranked(&self) -> Option<RankedView<'_>> {
        Some(RankedView { planes: &self.planes, index: &*self.index, layout: &self.layout })
    }

    fn by_rank(&self) -> Option<&dyn RankedRecords> {
        Some(self)
    }

    fn listed(&self) -> Option<&dyn ListedLevels> {
        self.has_whole_distances().then_some(self)
    }

    fn bytes(&self) -> u64 {
        self.planes.bytes() + self.index.bytes()
    }
}

impl ListedLevels for RankedLevels<'_> {
    fn lists(&self) -> usize {
        self.parts()
    }

    fn each_in(
        &self,
        list: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()> {
        let first = self.planes.geometry().segment_range(list).start;
        self.planes.each_record(list, |index, record| {
            each_within(record, distances, |bit, distance| {
                let rank = 64 * (first + index) as u64 + bit;
                self.index.each_state(rank, &mut |state| visit(state, distance));
            });
            Ok(())
        })
    }
}

impl RankedRecords for RankedLevels<'_> {
    fn index(&self) -> &dyn StateIndex {
        &*self.index
    }

    fn record_words(&self) -> usize {
        self.planes.count() - 1
    }

    fn copy_records(&self, words: &mut Vec<u64>) -> Result<()> {
        let end = words.len() + self.index.size().div_ceil(64) as usize * self.record_words();
        for segment in 0..self.planes.geometry().segments() {
            self.planes.each_record(segment, |_, record| {
                // The last block is padded past the last rank.
                if words.len() < end {
                    words.extend_from_slice(record);
                }
                Ok(())
            })?;
        }
        Ok(())
    }
}
