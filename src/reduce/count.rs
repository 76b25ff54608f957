//! How many states can reach a goal, known before any search.

use std::fmt;

use num_bigint::BigUint;
use num_traits::One;

use super::move_group::MoveGroup;
use super::relabel::Relabelling;
use crate::definition::{Rules, State};
use crate::group::Perm;
use crate::index::BlockLayout;
use crate::index::MultisetRanker;
use crate::reduce::reduction::Reduction;
use crate::support::phrases::grouped;

/// How many states are walked to tell a small orbit in a huge space.
const PROBE: usize = 1 << 16;
/// A space up to this size is counted in no time.
const TINY: usize = 1 << 12;
/// A space up to this size is searched in little more time than a probe would take.
const CHEAP: usize = 1 << 26;
/// No search could finish a number of states with more bits than this.
pub(crate) const HOPELESS_BITS: u64 = 60;

/// Proven bounds on a number of states, counted as if none were forbidden.
#[derive(Clone, Debug)]
pub(crate) struct Count {
    pub(crate) low: BigUint,
    pub(crate) high: BigUint,
    /// Whether forbidden states can make the true number smaller than `low`.
    pub(crate) obstructed: bool,
}

impl Count {
    pub(crate) fn exactly(count: BigUint) -> Self {
        Self { low: count.clone(), high: count, obstructed: false }
    }

    /// What kind of number it is, in a word or two.
    pub(crate) fn proof(&self) -> &'static str {
        if self.exact().is_some() { "exact" } else { "a bound" }
    }

    pub(crate) fn exact(&self) -> Option<&BigUint> {
        (self.low == self.high && !self.obstructed).then_some(&self.high)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |count: &BigUint| match count.to_string() {
            digits if digits.len() > 80 => {
                format!("about {}.{}e{}", &digits[..1], &digits[1..3], digits.len() - 1)
            }
            digits => grouped(digits),
        };
        if self.exact().is_some() {
            write!(f, "{}", number(&self.high))
        } else if self.obstructed || self.low < BigUint::from(CHEAP) {
            write!(f, "at most {}", number(&self.high))
        } else {
            write!(f, "between {} and {}", number(&self.low), number(&self.high))
        }
    }
}

/// The ways to arrange groups of look-alike pieces of these sizes.
pub(crate) fn multinomial(counts: impl IntoIterator<Item = usize>) -> BigUint {
    let mut placed = 0_usize;
    counts.into_iter().flat_map(|count| 1..=count).fold(BigUint::one(), |ways, nth| {
        placed += 1;
        ways * placed / nth
    })
}

/// What a rules's structure tells without a search.
pub(crate) struct Survey {
    pub(crate) count: Count,
    /// The number of ranks of the dense engine's index.
    pub(crate) ranks: BigUint,
    relabelling: Relabelling,
}

impl Survey {
    pub(crate) fn of(pieces: &Reduction) -> Self {
        let ranks = MultisetRanker::size_for(pieces);
        let count = Count { low: BigUint::one(), high: ranks.clone(), obstructed: false };
        let mut survey = Self { count, ranks, relabelling: Relabelling::new(pieces) };
        let relabels = survey.relabelling.is_possible();
        let huge = pieces.rules.is_group() && survey.ranks.bits() > HOPELESS_BITS;
        if huge {
            survey.count_by_group(pieces);
        }
        if relabels {
            let limit = if survey.count.low.bits() > HOPELESS_BITS { 1 << 10 } else { usize::MAX };
            survey.count_by_shapes(&pieces.rules, limit);
        }
        if survey.count.exact().is_none() && pieces.rules.is_group() && !huge {
            survey.count_by_group(pieces);
        }
        let worth_probing =
            survey.ranks <= BigUint::from(TINY) || survey.ranks > BigUint::from(CHEAP);
        if survey.count.exact().is_none() && !relabels && worth_probing {
            survey.count_by_shapes(&pieces.rules, PROBE);
        }
        survey.count.obstructed = !pieces.rules.forbidden.is_empty();
        survey
    }

    /// The states of a goal's orbit are its shapes times its relabellings.
    fn count_by_shapes(&mut self, rules: &Rules, limit: usize) {
        let relabelling = &mut self.relabelling;
        let size = |found: &Relabelling| found.group.order() * found.samples().len();
        // Where a move may have no way back, a relabelling may not be repeatable.
        let uniform = rules.is_group() || rules.is_reversible() || !relabelling.is_possible();
        let mut walked = relabelling.explore(rules, &rules.goals[0], limit);
        let first = if uniform { size(relabelling) } else { relabelling.samples().len().into() };
        let mut orbits = 1_usize;
        for goal in &rules.goals[1..] {
            if walked && !relabelling.covers(rules, goal) {
                orbits += 1;
                walked = relabelling.explore(rules, goal, limit);
            }
        }
        let count = &mut self.count;
        count.low = count.low.clone().max(first).max(relabelling.samples().len().into());
        if walked {
            let copies = if relabelling.is_possible() { orbits } else { 1 };
            count.high = count.high.clone().min(size(relabelling) * copies);
        }
    }

    /// An orbit has at most as many states as the group has members, and at least that many
    /// divided by the number of ways to rearrange the goal unseen.
    fn count_by_group(&mut self, pieces: &Reduction) {
        let (rules, count) = (&pieces.rules, &mut self.count);
        if let Some(whole) = MoveGroup::on(rules, 0..rules.cells()) {
            let exact = whole.orbit_size();
            count.low =
                count.low.clone().max(exact.clone().unwrap_or_else(|| whole.least_orbit_size()));
            if let Some(most) = exact.filter(|_| rules.goals.len() == 1).or_else(|| whole.order()) {
                count.high = count.high.clone().min(most * rules.goals.len());
            }
        }
        // One orbit of cells alone can show that the whole is out of reach.
        for orbit in pieces.orbits.iter().filter(|orbit| orbit.cells.len() < rules.cells()) {
            if count.low.bits() <= HOPELESS_BITS
                && count.low < count.high
                && let Some(part) = MoveGroup::on(rules, orbit.cells.clone())
            {
                count.low = count.low.clone().max(part.least_orbit_size());
            }
        }
    }

    /// The relabellings that a block will be made of, or why there are none.
    pub(crate) fn recipe(
        &self,
        pieces: &Reduction,
        largest: usize,
    ) -> Result<BlockLayout, &'static str> {
        let group = &self.relabelling.group;
        if !group.is_known() {
            Err("its group is too large to work out")
        } else if group.levels().is_empty() {
            Err("a block is made of the relabellings of distinct pieces, and its moves make none")
        } else {
            Ok(BlockLayout::within(group, pieces, largest))
        }
    }

    /// One state of each shape and the number of states of a shape, if all states of a shape are
    /// alike to the moves and there are no others.
    pub(crate) fn shapes(&self) -> Option<(&[State], BigUint)> {
        let (samples, each) = (self.relabelling.samples(), self.relabelling.group.order());
        (self.count.exact() == Some(&(&each * samples.len()))).then_some((samples, each))
    }

    /// Permutations of values that commute with the moves.
    pub(crate) fn relabellings(&self) -> &[Perm] {
        self.relabelling.group.generators()
    }
}
