//! The distance of each round in the log.
//!
//! A *round* is one step of [making a level](crate::search::NextLevel). If every move costs 1, each
//! level is one round, and a round's number is its distance.

use std::ops::Range;

use crate::definition::Cost;
use crate::search::SourceLevel;

/// The distance of each round that has found states. The distances never decrease.
#[derive(Clone, Default)]
pub(crate) struct Rounds(pub(super) Vec<u32>);

impl Rounds {
    pub(super) fn len(&self) -> u32 {
        self.0.len() as u32
    }

    /// The distance of a round, or `None` if its level was given up.
    pub(super) fn distance(&self, round: u32) -> Option<u32> {
        self.0.get(round as usize).copied()
    }

    /// The first round whose distance is at least `distance`.
    pub(super) fn first_from(&self, distance: u32) -> u32 {
        self.0.partition_point(|&own| own < distance) as u32
    }

    pub(super) fn at(&self, distance: u32) -> Range<u32> {
        self.first_from(distance)..self.first_from(distance + 1)
    }

    /// The rounds of the last level.
    pub(super) fn last_level(&self) -> Range<u32> {
        self.0.last().map_or(0..0, |&distance| self.at(distance))
    }

    /// Each round that these sources stand for, with the cost of the moves to play from it.
    pub(super) fn of_sources(&self, sources: &[SourceLevel]) -> Vec<(u32, Cost)> {
        let mut rounds = Vec::new();
        for &SourceLevel { distance, cost } in sources {
            let own = if cost == 0 { self.len() - 1..self.len() } else { self.at(distance) };
            rounds.extend(own.map(|round| (round, cost)));
        }
        rounds
    }

    pub(super) fn give_up(&mut self, distance: u32) {
        self.0.truncate(self.first_from(distance) as usize);
    }
}
