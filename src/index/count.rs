//! How many states can reach a goal, known before any search.

use std::fmt;
use std::ops::Range;

use num_bigint::BigUint;
use num_traits::One;

use super::diagram::Diagram;
use super::group::{Group, Perm};
use super::pieces::Pieces;
use super::relabel::Relabelling;
use super::subgroup::Recipe;
use crate::puzzle::{Action, Mechanism, State};
use crate::support::words::grouped;

/// How many states are walked to tell a small orbit in a huge space.
const PROBE: usize = 1 << 16;
/// A space up to this size is searched in little more time than a probe would take.
const CHEAP: usize = 1 << 26;
/// The most points of a group that is worth trying to work out.
const MAX_DEGREE: usize = 512;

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

/// What a mechanism's structure tells without a search.
pub(crate) struct Survey {
    pub(crate) count: Count,
    /// The number of ranks of the dense engine's index.
    pub(crate) ranks: BigUint,
    relabelling: Relabelling,
}

impl Survey {
    pub(crate) fn of(pieces: &Pieces) -> Self {
        let ranks = Diagram::size_for(pieces);
        let count = Count { low: BigUint::one(), high: ranks.clone(), obstructed: false };
        let mut survey = Self { count, ranks, relabelling: Relabelling::new(pieces) };
        let relabels = survey.relabelling.is_possible();
        if relabels {
            survey.count_by_shapes(&pieces.inner, usize::MAX);
        }
        if survey.count.exact().is_none() && pieces.inner.is_group() {
            survey.count_by_group(pieces);
        }
        let worth_probing =
            survey.ranks <= BigUint::from(PROBE) || survey.ranks > BigUint::from(CHEAP);
        if survey.count.exact().is_none() && !relabels && worth_probing {
            survey.count_by_shapes(&pieces.inner, PROBE);
        }
        survey.count.obstructed = !pieces.inner.forbidden.is_empty();
        survey
    }

    /// The states of a goal's orbit are its shapes times its relabellings.
    fn count_by_shapes(&mut self, mechanism: &Mechanism, limit: usize) {
        let relabelling = &mut self.relabelling;
        let size = |found: &Relabelling| found.group.order() * found.samples().len();
        // Where a move may have no way back, a relabelling may not be repeatable.
        let uniform =
            mechanism.is_group() || mechanism.is_reversible() || !relabelling.is_possible();
        let mut walked = relabelling.explore(mechanism, &mechanism.goals[0], limit);
        let first = if uniform { size(relabelling) } else { relabelling.samples().len().into() };
        let mut orbits = 1_usize;
        for goal in &mechanism.goals[1..] {
            if walked && !relabelling.covers(mechanism, goal) {
                orbits += 1;
                walked = relabelling.explore(mechanism, goal, limit);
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
    fn count_by_group(&mut self, pieces: &Pieces) {
        let mechanism = &pieces.inner;
        let bound = |cells: Range<usize>| {
            let group = move_group(mechanism, cells.clone())?;
            let unseen = invisible_rearrangements(mechanism, &mechanism.goals[0], cells);
            Some(((group.order() + &unseen - 1_u8) / unseen, group))
        };
        let count = &mut self.count;
        if let Some((low, group)) = bound(0..mechanism.cells()) {
            count.low = count.low.clone().max(low);
            if group.is_known() {
                count.high = count.high.clone().min(group.order() * mechanism.goals.len());
            }
        }
        // One orbit alone can show that the whole is out of reach.
        for orbit in pieces.orbits.iter().filter(|orbit| orbit.cells.len() < mechanism.cells()) {
            if count.low.bits() < 64 && count.low < count.high {
                count.low = count
                    .low
                    .clone()
                    .max(bound(orbit.cells.clone()).map_or(BigUint::one(), |(low, _)| low));
            }
        }
    }

    /// The relabellings that a block will be made of, or why there are none.
    pub(crate) fn recipe(&self, pieces: &Pieces, largest: usize) -> Result<Recipe, &'static str> {
        let group = &self.relabelling.group;
        if !group.is_known() {
            Err("its group is too large to work out")
        } else if group.levels().is_empty() {
            Err("a block is made of the relabellings of distinct pieces, and its moves make none")
        } else {
            Ok(Recipe::within(group, pieces, largest))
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

/// The group that the actions make on whole orbits of cells, with a point for each orientation.
fn move_group(mechanism: &Mechanism, cells: Range<usize>) -> Option<Group> {
    let turns = &mechanism.turns[cells.clone()];
    let degree: usize = turns.iter().map(|&turns| usize::from(turns)).sum();
    if degree > MAX_DEGREE {
        return None;
    }
    let first: Vec<u16> = (0..turns.len()).map(|cell| turns[..cell].iter().sum()).collect();
    let perm = |action: &Action| -> Perm {
        let steps = cells.clone().map(|cell| action.arrival(cell as u16));
        let points = steps.zip(turns).flat_map(|(step, &turns)| {
            let source = first[usize::from(step.from) - cells.start];
            (0..turns).map(move |turn| source + (turn + turns - step.twist) % turns)
        });
        points.collect()
    };
    Some(Group::generated_by(degree, mechanism.actions.iter().map(perm)))
}

/// The ways to swap look-alike pieces, and to turn round ones, that leave `state` as it is.
fn invisible_rearrangements(mechanism: &Mechanism, state: &State, cells: Range<usize>) -> BigUint {
    let mut seen = vec![0_usize; mechanism.values.count()];
    let ways = cells.map(|cell| {
        let kind = mechanism.values.kind(state.0[cell]);
        seen[usize::from(kind.start)] += 1;
        BigUint::from(
            seen[usize::from(kind.start)] * usize::from(mechanism.turns[cell]) / kind.len(),
        )
    });
    ways.product()
}
