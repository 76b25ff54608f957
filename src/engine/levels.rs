//! The queries that a finished search answers, whether an engine or a table file holds its levels.

use std::ops::RangeInclusive;

use crate::definition::State;
use crate::index::{Layout, StateIndex};
use crate::storage::LevelPlanes;
use crate::support::error::Result;

/// The distances that a search has found.
pub(crate) trait Levels: Send + Sync {
    /// Returns the state's distance, or only its distance mod 3. `None` if the search did not find it.
    fn look_up(&self, state: &State) -> Result<Option<u32>>;

    /// Whether the state is at `distance`, which must be within one of its true distance.
    fn is_at(&self, state: &State, distance: u32) -> Result<bool> {
        let stored = if self.has_whole_distances() { distance } else { distance % 3 };
        Ok(self.look_up(state)? == Some(stored))
    }

    /// Whether look-ups give whole distances. Only reversible moves allow distances mod 3.
    fn has_whole_distances(&self) -> bool {
        true
    }

    /// The number of parts that the last level is split into, for threads to share.
    fn parts(&self) -> usize;

    /// Visits one part of the last level, in an order that depends on the engine. States that come
    /// after `bound` in the graph's order may be left out.
    fn last_level(
        &self,
        part: usize,
        bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()>;

    /// The bit planes, if the levels are kept in them.
    fn ranked(&self) -> Option<RankedView<'_>> {
        None
    }

    /// The distances in the order of ranks, if the states have ranks.
    fn by_rank(&self) -> Option<&dyn RankedRecords> {
        None
    }

    /// The levels as lists of states, if they have whole distances.
    fn listed(&self) -> Option<&dyn ListedLevels> {
        None
    }

    /// The memory that the levels and their index hold.
    fn bytes(&self) -> u64;
}

/// Levels whose states can all be visited without a look-up.
pub(crate) trait ListedLevels: Sync {
    /// The number of lists that the states are split into, for threads to share.
    fn lists(&self) -> usize;

    /// Visits those states of one list that are at these distances, each with its distance. Their
    /// order depends on the engine.
    fn each_in(
        &self,
        list: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()>;
}

/// Levels that can be copied as the records of [`RankDistances`](crate::index::RankDistances).
pub(crate) trait RankedRecords: Sync {
    fn index(&self) -> &dyn StateIndex;

    /// The number of words in one record.
    fn record_words(&self) -> usize;

    /// Appends the words of all records.
    fn copy_records(&self, words: &mut Vec<u64>) -> Result<()>;
}

/// Levels in bit planes, with all that a table file must store beside them.
#[derive(Clone, Copy)]
pub(crate) struct RankedView<'a> {
    pub(crate) planes: &'a LevelPlanes,
    pub(crate) index: &'a dyn StateIndex,
    pub(crate) layout: &'a Layout,
}
