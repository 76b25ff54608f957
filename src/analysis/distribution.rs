//! How many instances there are at each distance.

use std::fmt;

/// Proven bounds on a distance. They display as `7`, `from 7 to 9 (bounds)` or `at least 7 (a
/// bound)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Distribution {
    /// The count at each distance. The list is never empty, and ends in 0 only if it is `[0]`.
    counts: Vec<u128>,
    complete: bool,
    /// The last distance that was searched. It is past the end of `counts` if its level is empty.
    pub(crate) searched_to: u32,
    pub(super) start_distance: Option<u32>,
    pub(super) unsolvable: Option<u128>,
    pub(super) diameter: Bounds,
}

impl Distribution {
    pub(super) fn new(counts: Vec<u128>, complete: bool, diameter: Bounds) -> Self {
        assert!(!counts.is_empty(), "the goals are at distance 0");
        Self {
            searched_to: counts.len() as u32 - 1,
            counts,
            complete,
            diameter,
            start_distance: None,
            unsolvable: None,
        }
    }

    pub(super) fn of_levels(counts: &[u64], complete: bool, diameter: Bounds) -> Self {
        Self::new(counts.iter().map(|&count| count.into()).collect(), complete, diameter)
    }

    /// Makes a distribution of the `counts` up to `max_distance`.
    pub(super) fn up_to(
        max_distance: Option<u32>,
        mut counts: Vec<u128>,
        diameter: Bounds,
    ) -> Self {
        let kept = max_distance.map_or(usize::MAX, |limit| limit as usize + 1);
        let complete = counts.iter().skip(kept).all(|&count| count == 0);
        counts.truncate(kept);
        while counts.len() > 1 && counts.last() == Some(&0) {
            counts.pop();
        }
        Self::new(counts, complete, diameter)
    }

    /// The number of instances at each distance, from 0.
    pub fn counts(&self) -> &[u128] {
        &self.counts
    }

    /// False if the search stopped early, and left farther instances out.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// The number of instances that were counted.
    pub fn total(&self) -> u128 {
        self.counts.iter().sum()
    }

    /// The greatest distance: God's number, if the distribution is complete.
    pub fn max_distance(&self) -> u32 {
        self.counts.len() as u32 - 1
    }

    /// The number of instances at the greatest distance.
    pub fn hardest_count(&self) -> u128 {
        self.counts[self.counts.len() - 1]
    }

    /// The distance from the start to a goal. It is `None` if there is no start, if distances are
    /// counted forwards, or if no solution was found.
    pub fn start_distance(&self) -> Option<u32> {
        self.start_distance
    }

    /// The number of unsolvable states, as in [`Table::unsolvable`](crate::Table::unsolvable). The
    /// [`total`](Self::total) leaves them out.
    pub fn unsolvable(&self) -> Option<u128> {
        self.unsolvable
    }

    /// The mean distance, or 0 if nothing can be solved.
    pub fn mean(&self) -> f64 {
        let weighted =
            self.counts.iter().enumerate().map(|(distance, &count)| distance as f64 * count as f64);
        weighted.sum::<f64>() / self.total().max(1) as f64
    }

    /// Proven bounds on the greatest distance between any two states.
    /// [`Analysis::diameter`](crate::Analysis::diameter) narrows them.
    pub fn diameter(&self) -> Bounds {
        self.diameter
    }
}
