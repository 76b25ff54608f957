//! The invariants of one orbit of cells: its set of pieces, and perhaps a twist sum and a parity.

use itertools::Itertools;
use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use super::reduction::{Orbit, ReducedRules, Reduction};
use crate::definition::{Action, Step, Value, Values};
use crate::group::is_odd;
use crate::support::count::multinomial;

/// The pieces, twist sum and parity of some cells of an orbit, as far as moves preserve them.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Tally {
    /// The *kind* of each piece, which is its value without any twist, in sorted order.
    kinds: Vec<Value>,
    twist: u16,
    odd: bool,
}

pub(crate) struct Invariants<'a> {
    values: &'a Values,
    /// The modulus of the twist sum: 1 if moves change it.
    twist_modulus: u16,
    keeps_parity: bool,
    /// The tally of each goal.
    totals: FxHashSet<Tally>,
    /// The most pieces of each kind in any goal.
    most: FxHashMap<Value, usize>,
}

impl<'a> Invariants<'a> {
    /// Returns the invariants of each orbit of cells.
    pub(crate) fn of(reduction: &'a Reduction) -> Vec<Self> {
        reduction.orbits().iter().map(|orbit| Self::of_orbit(&reduction.rules, orbit)).collect()
    }

    fn of_orbit(rules: &'a ReducedRules, orbit: &Orbit) -> Self {
        let most = most_of_each_kind(rules, orbit);
        let keeps_parity = orbit.cells.len() > 1
            && most.values().all(|&count| count == 1)
            && rules.actions.iter().all(|action| {
                !is_odd(&steps_in(action, orbit).map(|step| step.from).collect_vec())
            });
        let mut invariants = Self {
            values: &rules.values,
            twist_modulus: twist_modulus(rules, orbit),
            keeps_parity,
            totals: FxHashSet::default(),
            most,
        };
        for goal in rules.goals.iter() {
            let total = invariants.tally(&goal.0[orbit.cells.clone()]);
            invariants.totals.insert(total.expect("a goal has no more of a kind than the most"));
        }
        invariants
    }

    fn tally(&self, cells: &[Value]) -> Option<Tally> {
        cells.iter().try_fold(Tally::default(), |tally, &value| self.with(tally, value))
    }

    /// Whether the values of the orbit's cells have the tally of some goal.
    pub(crate) fn are_kept_by(&self, cells: &[Value]) -> bool {
        self.tally(cells).is_some_and(|total| self.is_a_goals(&total))
    }

    /// Adds a cell's value to `tally`. Returns `None` if no goal has that many pieces of its kind.
    pub(crate) fn with(&self, mut tally: Tally, value: Value) -> Option<Tally> {
        let kind = self.values.upright(value);
        let place = tally.kinds.partition_point(|&other| other <= kind);
        let inversions = tally.kinds.len() - place;
        tally.odd ^= self.keeps_parity && inversions % 2 == 1;
        tally.twist = (tally.twist + value - kind) % self.twist_modulus;
        tally.kinds.insert(place, kind);
        let count = place + 1 - tally.kinds.partition_point(|&other| other < kind);
        (count <= self.most[&kind]).then_some(tally)
    }

    /// Whether the tally of the whole orbit is that of some goal.
    pub(crate) fn is_a_goals(&self, total: &Tally) -> bool {
        self.totals.contains(total)
    }

    /// The number of ways to fill the orbit that keep the invariants.
    pub(crate) fn arrangements(&self) -> BigUint {
        let parities = if self.keeps_parity { 2_u8 } else { 1 };
        let mut ways = BigUint::ZERO;
        for Tally { kinds, .. } in &self.totals {
            let orders = multinomial(kinds.iter().dedup_with_count().map(|(count, _)| count));
            let twists: BigUint =
                kinds.iter().map(|&kind| BigUint::from(self.values.kind(kind).len())).product();
            ways += orders * twists / self.twist_modulus / parities;
        }
        ways
    }
}

fn steps_in<'a>(action: &'a Action, orbit: &'a Orbit) -> impl Iterator<Item = &'a Step> {
    let steps = action.steps();
    let before = |cell: usize| steps.partition_point(|step| usize::from(step.to) < cell);
    steps[before(orbit.cells.start)..before(orbit.cells.end)].iter()
}

/// The twist sum is kept if every action's twists cancel, and every piece shows its twist.
fn twist_modulus(rules: &ReducedRules, orbit: &Orbit) -> u16 {
    let orientations = rules.orientations[orbit.cells.start];
    let modulus = usize::from(orientations);
    let all_show = orbit.values.clone().all(|value| rules.values.kind(value).len() == modulus);
    let all_cancel = rules.actions.iter().all(|action| {
        steps_in(action, orbit).map(|step| usize::from(step.twist)).sum::<usize>() % modulus == 0
    });
    if all_show && all_cancel { orientations } else { 1 }
}

fn most_of_each_kind(rules: &ReducedRules, orbit: &Orbit) -> FxHashMap<Value, usize> {
    let mut most = FxHashMap::default();
    for goal in rules.goals.iter() {
        let kinds = goal.0[orbit.cells.clone()].iter().map(|&value| rules.values.upright(value));
        for (count, kind) in kinds.sorted_unstable().dedup_with_count() {
            let known = most.entry(kind).or_insert(0);
            *known = count.max(*known);
        }
    }
    most
}
