//! The actions of a puzzle, as transfers between whole blocks.
//!
//! An action's effect on the high digits decides the source block, and its effect on the low digits
//! decides the [`Shifts`]. A digit that moves from a high cell to a low cell is *carried down*, and
//! each of its values has shifts of its own. A digit that moves from a low cell to a high cell is
//! *carried up*, and each of its values selects a different source block.

use std::collections::BTreeMap;
use std::ops::Add;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rayon::prelude::*;

use super::index::{DialIndex, LINE_BITS};
use super::shifts::{Masks, Shifts};
use crate::definition::{Action, Cell, Condition, Step, Value, Values};
use crate::reduce::ReducedRules;

/// The most pairs of a bit and its source that are worked out: a few tenths of a second.
const MAX_PAIRS: usize = 1 << 26;
/// The limits are checked after at most this many pairs.
const PAIRS_AT_ONCE: usize = 256;
/// A shift takes up to this much memory while it is worked out, which the allocator may keep.
const BYTES_OF_A_SHIFT: u64 = 400;

/// The limits past which [`Transfers::new`] gives up.
#[derive(Clone, Copy)]
pub(crate) struct ShiftLimits {
    pub(crate) memory: u64,
    /// The most shifts per target line, on average, for the actions of one family.
    pub(crate) of_a_line: usize,
}

/// What an action does to the high digits, and asks of them.
#[derive(PartialEq, Eq, Hash)]
struct HighPart {
    /// The steps from or to a high cell.
    steps: Vec<Step>,
    conditions: Vec<Condition>,
}

/// What the values of some low digits add to the place of a state and to that of its source.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Term {
    target_bit: u32,
    source_bit: u32,
    source_block: u32,
}

impl Add for Term {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            target_bit: self.target_bit + other.target_bit,
            source_bit: self.source_bit + other.source_bit,
            source_block: self.source_block + other.source_block,
        }
    }
}

/// For each low digit from the lowest, a term for each value that an action permits there.
type LowPart = Vec<Vec<Term>>;

/// The shifts for one source block, whose number includes the offset `carried_up`.
struct Branch {
    carried_up: u32,
    shifts: u32,
}

/// The actions that share a high part.
struct Family {
    high: HighPart,
    /// An index into `Transfers::fans` for each value of the digits that are carried down.
    fan_of_carried: BTreeMap<u32, usize>,
}

pub(crate) struct Transfers {
    families: Vec<Family>,
    /// A fan has a branch for each value of what is carried up. Families may share one.
    fans: Vec<Vec<Branch>>,
    pub(crate) shifts: Vec<Shifts>,
    values: Values,
}

impl Transfers {
    /// Works out the shifts. Returns `None` if they exceed `limits` or would take too long.
    pub(crate) fn new(
        index: &DialIndex,
        rules: &ReducedRules,
        limits: ShiftLimits,
    ) -> Option<Self> {
        let mut by_high: IndexMap<HighPart, Vec<LowPart>> = IndexMap::new();
        for action in &rules.actions {
            by_high
                .entry(HighPart::of(action, index))
                .or_default()
                .push(low_part(action, index, rules));
        }
        let mut pairs = 0;
        let mut wanted: IndexSet<(&[LowPart], u32)> = IndexSet::new();
        let mut fans_of_families = Vec::new();
        for (high, lows) in &by_high {
            let mut fan_of_carried = BTreeMap::new();
            for carried in high.all_carried_down(index) {
                let (number, is_new) = wanted.insert_full((lows, carried));
                fan_of_carried.insert(carried, number);
                if is_new {
                    pairs += 1 + lows
                        .iter()
                        .map(|low| low.iter().map(Vec::len).product::<usize>())
                        .sum::<usize>();
                }
                if pairs > MAX_PAIRS {
                    return None;
                }
            }
            fans_of_families.push(fan_of_carried);
        }
        let most_shifts = (limits.memory / BYTES_OF_A_SHIFT) as usize;
        let most_of_a_fan = limits.of_a_line.saturating_mul(index.block_bits() / LINE_BITS);
        let made = AtomicUsize::new(0);
        let has_room = |of_the_fan: usize, more: usize| {
            of_the_fan <= most_of_a_fan && made.fetch_add(more, Relaxed) + more <= most_shifts
        };
        let wanted = wanted.into_iter().collect_vec();
        let built: Vec<Vec<(u32, Shifts)>> = wanted
            .into_par_iter()
            .map(|(lows, carried)| shifts_of(lows, carried, &has_room))
            .collect::<Option<_>>()?;

        let mut shifts = Vec::new();
        let mut fans = Vec::new();
        for own in built {
            let mut fan = Vec::new();
            for (carried_up, of_the_branch) in own {
                fan.push(Branch { carried_up, shifts: shifts.len() as u32 });
                shifts.push(of_the_branch);
            }
            fans.push(fan);
        }
        let families = by_high.into_keys().zip(fans_of_families);
        let families = families.map(|(high, fan_of_carried)| Family { high, fan_of_carried });
        Some(Self { families: families.collect(), fans, shifts, values: rules.values.clone() })
    }

    /// Returns each block that an action leads to from `block`, with an index into `shifts`.
    pub(crate) fn sources<'a>(
        &'a self,
        block: u32,
        index: &'a DialIndex,
    ) -> impl Iterator<Item = (u32, u32)> + 'a {
        let value = move |cell: Cell| index.digit(cell).value_in(block);
        let holds = move |rule: &Condition| (value(rule.cell) == rule.value) == rule.holds;
        let open =
            self.families.iter().filter(move |family| family.high.conditions.iter().all(holds));
        open.flat_map(move |Family { high, fan_of_carried }| {
            let mut kept = block;
            let mut arriving = 0;
            let mut carried_down = 0;
            for step in high.steps.iter().filter(|step| !index.digit(step.from).is_low) {
                kept -= index.digit(step.from).worth(value(step.from));
                let to = index.digit(step.to);
                let sum = if to.is_low { &mut carried_down } else { &mut arriving };
                *sum += to.worth(self.values.twisted(value(step.from), step.twist));
            }
            let fan = self.fans[fan_of_carried[&carried_down]].iter();
            fan.map(move |branch| (kept + arriving + branch.carried_up, branch.shifts))
        })
    }

    /// An upper bound on the number of sources of a block.
    pub(crate) fn most_sources(&self) -> usize {
        let most_of =
            |family: &Family| family.fan_of_carried.values().map(|&fan| self.fans[fan].len()).max();
        self.families.iter().filter_map(most_of).sum()
    }

    /// The average number of shifts per line of `block`.
    pub(crate) fn shifts_of_a_line(&self, block: u32, index: &DialIndex) -> usize {
        let shifts =
            self.sources(block, index).map(|(_, number)| self.shifts[number as usize].shifts.len());
        shifts.sum::<usize>() / (index.block_bits() / LINE_BITS)
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.shifts.iter().map(|own| own.shifts.len() as u64).sum::<u64>() * BYTES_OF_A_SHIFT
    }
}

impl HighPart {
    fn of(action: &Action, index: &DialIndex) -> Self {
        let is_high = |cell: Cell| !index.digit(cell).is_low;
        Self {
            steps: action
                .steps()
                .iter()
                .copied()
                .filter(|step| is_high(step.from) || is_high(step.to))
                .collect(),
            conditions: action
                .conditions()
                .iter()
                .copied()
                .filter(|rule| is_high(rule.cell))
                .collect(),
        }
    }

    /// Returns every amount that the digits carried down can add to the source's bit number.
    fn all_carried_down<'a>(&'a self, index: &'a DialIndex) -> impl Iterator<Item = u32> + 'a {
        let down = self
            .steps
            .iter()
            .filter(|step| !index.digit(step.from).is_low && index.digit(step.to).is_low);
        let worths = down.map(|step| {
            let to = index.digit(step.to);
            to.values.clone().map(|value| to.worth(value))
        });
        worths.multi_cartesian_product().map(|worths| worths.into_iter().sum())
    }
}

fn low_part(action: &Action, index: &DialIndex, rules: &ReducedRules) -> LowPart {
    let departures = action.departures(rules.cells());
    let terms_of = |&cell: &Cell| {
        let step = departures[usize::from(cell)];
        let [from, to] = [cell, step.to].map(|cell| index.digit(cell));
        let terms = |value: Value| match to.worth(rules.values.twisted(value, step.twist)) {
            worth if to.is_low => {
                Term { target_bit: from.worth(value), source_bit: worth, source_block: 0 }
            }
            worth => Term { target_bit: from.worth(value), source_bit: 0, source_block: worth },
        };
        from.values.clone().filter(|&value| action.permits(cell, value)).map(terms).collect()
    };
    index.low_cells().iter().map(terms_of).collect()
}

/// Returns `first` plus one term of each digit, for every choice of terms.
fn sums_of(digits: &[Vec<Term>], first: Term) -> Vec<Term> {
    digits.iter().fold(vec![first], |sums, terms| {
        terms.iter().flat_map(|&term| sums.iter().map(move |&sum| sum + term)).collect()
    })
}

/// Returns the combined shifts of some actions, for each value that they carry up. Returns `None`
/// once `has_room(total, new)` refuses the number of shifts so far.
fn shifts_of(
    lows: &[LowPart],
    carried_down: u32,
    has_room: &impl Fn(usize, usize) -> bool,
) -> Option<Vec<(u32, Shifts)>> {
    let mut masks: BTreeMap<u32, Masks> = BTreeMap::new();
    let mut count = 0;
    for low in lows {
        // The sums of each half of the digits are two short lists.
        let (lower, upper) = low.split_at(low.len().div_ceil(2));
        let lower = sums_of(lower, Term { source_bit: carried_down, ..Term::default() });
        let runs = lower.chunk_by(|one, other| one.source_block == other.source_block);
        let runs = runs.flat_map(|run| run.chunks(PAIRS_AT_ONCE)).collect_vec();
        for (base, run) in sums_of(upper, Term::default()).into_iter().cartesian_product(&runs) {
            let own = masks.entry((base + run[0]).source_block).or_default();
            let before = own.len();
            for sum in run.iter().map(|&term| base + term) {
                own.add(sum.target_bit, sum.source_bit);
            }
            let more = own.len() - before;
            count += more;
            if more > 0 && !has_room(count, more) {
                return None;
            }
        }
    }
    Some(masks.into_iter().map(|(carried_up, own)| (carried_up, own.into_shifts())).collect())
}
