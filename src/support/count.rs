//! A number of states that may be known only between bounds.

use std::fmt;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::phrases::grouped;

/// A lower bound below this tells a reader nothing, and is not shown.
const TELLING: u64 = 1 << 26;
/// A number with more digits than this is shown rounded.
const MAX_DIGITS: usize = 80;

/// Bounds on the number of states that can reach a goal, proven before any search.
///
/// A count displays as `362,880`, `at most 720` or `between … and …`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateCount {
    /// The bounds, counted as if no state were forbidden.
    pub(crate) low: BigUint,
    pub(crate) high: BigUint,
    /// Whether forbidden states can make the true number smaller than `low`.
    pub(crate) obstructed: bool,
}

impl StateCount {
    pub(crate) fn exactly(count: BigUint) -> Self {
        Self { low: count.clone(), high: count, obstructed: false }
    }

    pub(crate) fn up_to(high: BigUint) -> Self {
        Self { low: BigUint::one(), high, obstructed: false }
    }

    /// Whether the number is known, and not only bounded.
    pub fn is_exact(&self) -> bool {
        self.low == self.high && !self.obstructed
    }

    /// The upper bound, or `None` if it overflows a `u128`. If the count [is
    /// exact](Self::is_exact), the bound is the number of states.
    pub fn at_most(&self) -> Option<u128> {
        self.high.to_u128()
    }

    /// Formats the count and says whether it is exact or a bound: `720 (exact)`.
    pub fn with_proof(&self) -> String {
        format!("{self} ({})", if self.is_exact() { "exact" } else { "a bound" })
    }

    /// Bounds the number of ordered pairs of states with a path from the first to the second. Every
    /// pair has a path if the graph `is_connected`.
    pub(crate) fn pairs(&self, is_connected: bool) -> Self {
        let low = if is_connected { self.low.pow(2) } else { self.low.clone() };
        Self { low, high: self.high.pow(2), obstructed: self.obstructed }
    }
}

impl fmt::Display for StateCount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_exact() {
            f.write_str(&readable(&self.high))
        } else if self.obstructed || self.low < BigUint::from(TELLING) {
            write!(f, "at most {}", readable(&self.high))
        } else {
            write!(f, "between {} and {}", readable(&self.low), readable(&self.high))
        }
    }
}

fn readable(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= MAX_DIGITS {
        return grouped(digits);
    }
    format!("about {}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1)
}

/// The number, or the largest `u64` if it is larger.
pub(crate) fn saturated(number: &BigUint) -> u64 {
    number.to_u64().unwrap_or(u64::MAX)
}

/// The number of ways to arrange items in a row, given the size of each set of identical items.
pub(crate) fn multinomial(sizes: impl IntoIterator<Item = usize>) -> BigUint {
    let mut ways = BigUint::one();
    let mut placed = 0_usize;
    for size in sizes {
        for nth in 1..=size {
            placed += 1;
            ways = ways * placed / nth;
        }
    }
    ways
}
