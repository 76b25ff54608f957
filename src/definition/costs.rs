//! The costs that a puzzle's moves have.

use itertools::Itertools;

/// What one move costs.
pub(crate) type Cost = u32;

/// The greatest cost of a move.
pub(crate) const MAX_COST: Cost = 1_000_000;

/// The different costs of a puzzle's moves, in rising order. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Costs(Vec<Cost>);

impl Costs {
    pub(crate) fn of(costs: impl IntoIterator<Item = Cost>) -> Self {
        let costs = costs.into_iter().sorted().dedup().collect_vec();
        if costs.is_empty() { Self::unit() } else { Self(costs) }
    }

    /// The costs of a puzzle in which every move counts 1.
    pub(crate) fn unit() -> Self {
        Self(vec![1])
    }

    #[inline]
    pub(crate) fn are_unit(&self) -> bool {
        self.0 == [1]
    }

    pub(crate) fn all(&self) -> &[Cost] {
        &self.0
    }

    pub(crate) fn positive(&self) -> &[Cost] {
        &self.0[usize::from(self.has_zero())..]
    }

    pub(crate) fn has_zero(&self) -> bool {
        self.least() == 0
    }

    /// The lowest level that a search still needs after finding states at `distance`. With
    /// zero-cost moves the rest of that level may not fit, so the search may end a level earlier.
    pub(crate) fn nearest_needed_after(&self, distance: u32) -> u32 {
        (distance + u32::from(!self.has_zero())).saturating_sub(self.greatest())
    }

    pub(crate) fn least(&self) -> u32 {
        self.0[0]
    }

    pub(crate) fn greatest(&self) -> u32 {
        self.0[self.0.len() - 1]
    }
}
