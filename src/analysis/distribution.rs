//! How many instances there are at each distance.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::support::level_sizes::LevelSizes;

/// Proven bounds on a distance. They display as `7`, `from 7 to 9 (bounds)` or `at least 7 (a
/// bound)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bounds {
    /// The lower bound, inclusive.
    pub low: u32,
    /// The upper bound, inclusive, if one is proven.
    pub high: Option<u32>,
}

impl Bounds {
    pub(super) fn exactly(value: u32) -> Self {
        Self { low: value, high: Some(value) }
    }

    pub(super) fn at_least(low: u32) -> Self {
        Self { low, high: None }
    }

    /// Whether the two bounds meet.
    pub fn is_exact(self) -> bool {
        self.high == Some(self.low)
    }

    /// Tightens the upper bound to at most `high`.
    pub(super) fn cap(&mut self, high: u32) {
        assert!(self.low <= high, "proven bounds do not cross");
        self.high = Some(self.high.map_or(high, |known| known.min(high)));
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.high {
            Some(high) if high == self.low => write!(f, "{high}"),
            Some(high) => write!(f, "from {} to {high} (bounds)", self.low),
            None => write!(f, "at least {} (a bound)", self.low),
        }
    }
}

/// How many instances there are at each distance, and what that proves.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Distribution {
    /// There is at least one level, and the last is empty only if it is the only one.
    pub(crate) counts: LevelSizes<u128>,
    complete: bool,
    /// The last distance that was searched. It is past the end of `counts` if its level is empty.
    pub(crate) searched_to: u32,
    /// Whether the question has a start to solve.
    pub(crate) has_start: bool,
    pub(super) start_distance: Option<u32>,
    pub(super) start_solutions: Option<String>,
    pub(super) unsolvable: Option<u128>,
    pub(super) diameter: Bounds,
    /// For all boards of a game: the number of components by the distance of their hardest position.
    pub(crate) components: Option<LevelSizes<u128>>,
}

impl Distribution {
    pub(super) fn new(counts: LevelSizes<u128>, complete: bool, diameter: Bounds) -> Self {
        assert!(!counts.is_empty(), "the goals are at distance 0");
        Self {
            searched_to: counts.len() - 1,
            counts,
            complete,
            diameter,
            has_start: false,
            start_distance: None,
            start_solutions: None,
            unsolvable: None,
            components: None,
        }
    }

    /// Makes a distribution of the `counts` up to `max_distance`.
    pub(super) fn up_to(
        max_distance: Option<u32>,
        mut counts: LevelSizes<u128>,
        diameter: Bounds,
    ) -> Self {
        let last = counts.max_distance().min(max_distance.unwrap_or(u32::MAX));
        let complete = last == counts.max_distance();
        counts.resize(last + 1);
        counts.trim();
        Self::new(counts, complete, diameter)
    }

    /// The number of instances at each distance, from 0.
    pub fn counts(&self) -> &[u128] {
        self.counts.list()
    }

    /// Each distance with its number of instances, as reports list them. If large costs leave more
    /// than 255 distances in a row without instances, only the distances that have some are listed.
    pub fn levels(&self) -> impl Iterator<Item = (u32, u128)> + '_ {
        self.counts.rows()
    }

    /// An estimate of the number of moves in a longest solution, whatever those moves cost.
    pub(crate) fn usual_length(&self) -> u64 {
        self.counts.filled().len().saturating_sub(1) as u64
    }

    /// False if the search stopped early, and left farther instances out.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The number of instances that were counted.
    pub fn total(&self) -> u128 {
        self.counts.total()
    }

    /// The greatest distance: God's number, if the distribution is complete.
    pub fn max_distance(&self) -> u32 {
        self.counts.len() - 1
    }

    /// The number of instances at the greatest distance.
    pub fn hardest_count(&self) -> u128 {
        self.counts.at(self.max_distance())
    }

    /// The distance from the start to a goal. It is `None` if there is no start, if distances are
    /// counted forwards, or if no solution was found.
    pub fn start_distance(&self) -> Option<u32> {
        self.start_distance
    }

    /// The number of the start's shortest solutions, in decimal digits. It is `infinite` if zero-cost
    /// moves form a cycle. It is `None` if there is no start to solve, if the search stopped before
    /// the start, or if the memory was too small for counting.
    pub fn start_solutions(&self) -> Option<&str> {
        self.start_solutions.as_deref()
    }

    /// The number of unsolvable states, as in [`Table::unsolvable`](crate::Table::unsolvable). The
    /// [`total`](Self::total) leaves them out.
    pub fn unsolvable(&self) -> Option<u128> {
        self.unsolvable
    }

    /// For all boards of a game, the number of connected components whose hardest position is at each
    /// distance, from 0. A component that cannot be solved is not counted.
    pub fn components(&self) -> Option<&[u128]> {
        self.components.as_ref().map(LevelSizes::list)
    }

    /// The mean distance, or 0 if nothing can be solved.
    pub fn mean(&self) -> f64 {
        // An empty `sum` would be -0.0.
        let add = |sum, &(distance, count): &(u32, u128)| sum + f64::from(distance) * count as f64;
        self.counts.filled().iter().fold(0.0, add) / self.total().max(1) as f64
    }

    /// Proven bounds on the greatest distance between any two states.
    /// [`Analysis::diameter`](crate::Analysis::diameter) narrows them.
    pub fn diameter(&self) -> Bounds {
        self.diameter
    }
}
