//! The last levels of a search, as lists of ranks.
//!
//! Planes of one or two bits a state do not tell one level from another. But the last levels of a
//! search are usually small, so they are listed while they are made, as far as they fit.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::cluster::Processes;
use crate::support::sync::locked;

/// The ranks of one level, as sorted chunks in rising order. No chunk is empty.
type Chunks = Vec<Vec<u64>>;

/// Lists of consecutive levels, which end with the newest level.
#[derive(Default)]
pub(crate) struct LastLevels {
    /// The most ranks that all lists may have together.
    capacity: u64,
    levels: VecDeque<Chunks>,
}

/// The list of the level that is being made, to which all threads add.
pub(crate) struct NewList {
    room: u64,
    admitted: AtomicU64,
    chunks: Mutex<Chunks>,
}

impl NewList {
    /// Counts this many more ranks, and returns whether the list still has room for them.
    pub(crate) fn admits(&self, ranks: u32) -> bool {
        self.admitted.fetch_add(ranks.into(), Relaxed) + u64::from(ranks) <= self.room
    }

    /// Adds ranks that were admitted. They must be sorted, and no other chunk may lie among them.
    pub(crate) fn add(&self, mut ranks: Vec<u64>) {
        if !ranks.is_empty() {
            ranks.shrink_to_fit();
            locked(&self.chunks).push(ranks);
        }
    }
}

impl LastLevels {
    /// Creates lists that take at most this many bytes.
    pub(crate) fn within(bytes: u64) -> Self {
        Self { capacity: bytes / 8, levels: VecDeque::new() }
    }

    pub(crate) fn could_hold(&self, ranks: u64) -> bool {
        self.capacity > 0 && ranks <= self.capacity
    }

    fn ranks(&self) -> u64 {
        self.levels.iter().flatten().map(|chunk| chunk.len() as u64).sum()
    }

    pub(crate) fn bytes(&self) -> u64 {
        8 * self.ranks()
    }

    /// Begins the list of a level that has at most about `expected` ranks, unless it would not fit.
    /// The newest list is kept meanwhile, because the level may turn out to be empty.
    pub(crate) fn begin(&mut self, expected: u64) -> Option<NewList> {
        if !self.could_hold(expected) {
            return None;
        }
        while self.levels.len() > 1 && self.ranks() + expected > self.capacity {
            self.levels.pop_front();
        }
        let room = self.capacity - self.ranks();
        Some(NewList { room, admitted: AtomicU64::new(0), chunks: Mutex::default() })
    }

    /// Ends a level that has states. If its list is missing or incomplete, all lists are dropped.
    pub(crate) fn finish(&mut self, list: Option<NewList>) {
        match list.filter(|list| list.admitted.load(Relaxed) <= list.room) {
            Some(list) => {
                let mut chunks = std::mem::take(&mut *locked(&list.chunks));
                chunks.sort_unstable_by_key(|chunk| chunk[0]);
                self.levels.push_back(chunks);
            }
            None => self.levels.clear(),
        }
    }

    /// Moves every process's part of the lists to the root. All processes must call it together.
    pub(crate) fn send_to_root(&mut self, processes: &Processes) {
        let own = self.levels.len();
        let common = processes.gather(own as u64).into_iter().min().unwrap_or(0);
        self.levels.drain(..own - common as usize);
        for level in &mut self.levels {
            if processes.is_root() {
                level.extend(processes.receive_from_others().filter(|chunk| !chunk.is_empty()));
            } else {
                processes.send_to_root(&std::mem::take(level).concat());
            }
        }
    }

    /// The chunks of the last level. There are none if that level is not listed.
    pub(crate) fn last(&self) -> &[Vec<u64>] {
        self.levels.back().map_or(&[], Vec::as_slice)
    }

    /// How many levels before the last one a rank is, if it is listed.
    pub(crate) fn levels_from_last(&self, rank: u64) -> Option<u32> {
        let has_rank = |chunks: &Chunks| {
            let earlier = &chunks[..chunks.partition_point(|chunk| chunk[0] <= rank)];
            earlier.last().is_some_and(|chunk| chunk.binary_search(&rank).is_ok())
        };
        self.levels.iter().rev().position(has_rank).map(|levels| levels as u32)
    }
}

#[test]
fn the_newest_levels_are_kept_until_one_overflows() {
    let mut lists = LastLevels::within(8 * 5);
    let mut add = |expected: u64, chunks: &[&[u64]]| {
        let list = lists.begin(expected);
        for &chunk in chunks {
            if let Some(list) = list.as_ref().filter(|list| list.admits(chunk.len() as u32)) {
                list.add(chunk.to_vec());
            }
        }
        lists.finish(list);
        [1, 4, 7, 9].map(|rank| lists.levels_from_last(rank))
    };
    add(1, &[&[1]]);
    assert_eq!(add(3, &[&[7, 8], &[4]]), [Some(1), Some(0), Some(0), None]);
    assert_eq!(add(2, &[&[9]]), [None, Some(1), Some(1), Some(0)]);
    assert_eq!(add(1, &[&[2, 3]]), [None; 4]);
}
