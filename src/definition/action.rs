//! One rearrangement of cells, and the conditions under which it may be played.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::costs::Cost;
use super::state::{Arrangement, Cell, CellValues, Value, Values};

/// The piece in `from` goes to `to`, and turns by `twist` on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Step {
    pub(crate) to: Cell,
    pub(crate) from: Cell,
    pub(crate) twist: u16,
}

/// `cell` must hold `value`, or with `holds` false it must not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Condition {
    pub(crate) cell: Cell,
    pub(crate) value: Value,
    pub(crate) holds: bool,
}

/// A permutation of cells with its conditions and cost. Both lists are sorted, and no step leaves
/// its cell unchanged, so equal actions compare equal.
///
/// The methods that compose actions take `orientations`: each cell's number of orientations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Action {
    steps: Vec<Step>,
    conditions: Vec<Condition>,
    cost: Cost,
}

/// The action that changes nothing.
impl Default for Action {
    fn default() -> Self {
        Self::new([])
    }
}

impl Action {
    /// An action of cost 1. `steps` must permute the cells that they name.
    pub(crate) fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let acts = |step: &Step| step.from != step.to || step.twist != 0;
        let mut steps: Vec<Step> = steps.into_iter().filter(acts).collect();
        steps.sort_unstable();
        Self { steps, conditions: Vec::new(), cost: 1 }
    }

    /// The piece in each cell goes to the next one, and the last to the first.
    pub(crate) fn cycle(cells: impl IntoIterator<Item = usize>) -> Self {
        let cells: Vec<Cell> = cells.into_iter().map(|cell| cell as Cell).collect();
        let next = cells.iter().cycle().skip(1);
        Self::new(cells.iter().zip(next).map(|(&from, &to)| Step { to, from, twist: 0 }))
    }

    /// An action that twists the pieces in `cells` without moving them.
    pub(crate) fn twisting(cells: impl IntoIterator<Item = usize>, twist: u16) -> Self {
        Self::new(cells.into_iter().map(|cell| Step {
            to: cell as Cell,
            from: cell as Cell,
            twist,
        }))
    }

    pub(crate) fn when(mut self, conditions: impl IntoIterator<Item = Condition>) -> Self {
        self.conditions.extend(conditions);
        self.conditions.sort_unstable();
        self
    }

    pub(crate) fn at_cost(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    /// Replaces each value in the conditions by its entry in `renamed`, which must
    /// keep their order.
    pub(super) fn rename_values(&mut self, renamed: &[Value]) {
        for rule in &mut self.conditions {
            rule.value = renamed[usize::from(rule.value)];
        }
    }

    pub(crate) fn cost(&self) -> Cost {
        self.cost
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn conditions(&self) -> &[Condition] {
        &self.conditions
    }

    /// The step that fills `cell`.
    pub(crate) fn arrival(&self, cell: Cell) -> Step {
        match self.steps.binary_search_by_key(&cell, |step| step.to) {
            Ok(index) => self.steps[index],
            Err(_) => Step { to: cell, from: cell, twist: 0 },
        }
    }

    /// For each of `cells` cells, the step that empties it.
    pub(crate) fn departures(&self, cells: usize) -> Vec<Step> {
        let mut all: Vec<Step> =
            (0..cells as Cell).map(|cell| Step { to: cell, from: cell, twist: 0 }).collect();
        for &step in &self.steps {
            all[usize::from(step.from)] = step;
        }
        all
    }

    /// Whether the conditions let `cell` hold `value`.
    pub(crate) fn permits(&self, cell: Cell, value: Value) -> bool {
        self.conditions.iter().all(|rule| rule.cell != cell || (rule.value == value) == rule.holds)
    }

    /// The value that the conditions require in `cell`, if any.
    pub(crate) fn needed_in(&self, cell: Cell) -> Option<Value> {
        let from_cell =
            &self.conditions[self.conditions.partition_point(|rule| rule.cell < cell)..];
        let mut own = from_cell.iter().take_while(|rule| rule.cell == cell);
        own.find(|rule| rule.holds).map(|rule| rule.value)
    }

    /// Whether the conditions fix the value of every cell that the action changes.
    pub(crate) fn is_pinned(&self) -> bool {
        self.steps.iter().all(|step| self.needed_in(step.from).is_some())
    }

    /// The steps in the cycle notation of definition files, such as `(1 2+1 3)(4 5)`.
    pub(crate) fn cycles(&self) -> String {
        let mut leaving: BTreeMap<Cell, Step> =
            self.steps.iter().map(|&step| (step.from, step)).collect();
        let mut text = String::new();
        while let Some(&first) = leaving.keys().next() {
            let mut entries = Vec::new();
            let mut cell = first;
            while let Some(step) = leaving.remove(&cell) {
                entries.push(match self.arrival(cell).twist {
                    0 => format!("{}", cell + 1),
                    twist => format!("{}+{twist}", cell + 1),
                });
                cell = step.to;
            }
            text += &format!("({})", entries.join(" "));
        }
        text
    }

    /// The approximate memory that the action holds.
    pub(crate) fn bytes(&self) -> u64 {
        (size_of::<Self>() + size_of_val(&self.steps[..]) + size_of_val(&self.conditions[..]))
            as u64
    }

    /// Whether the action can be played on `cells` and changes at least one of them.
    #[inline]
    pub(crate) fn changes(&self, cells: &[Value], values: &Values) -> bool {
        let arriving = |step: &Step| values.twisted(cells[usize::from(step.from)], step.twist);
        self.is_open_on(cells)
            && self.steps.iter().any(|step| arriving(step) != cells[usize::from(step.to)])
    }

    #[inline]
    fn is_open_on(&self, cells: &[Value]) -> bool {
        let holds = |rule: &Condition| (cells[usize::from(rule.cell)] == rule.value) == rule.holds;
        self.conditions.iter().all(holds)
    }

    /// The state after this action, if its conditions hold.
    #[inline]
    pub(crate) fn play<S: Arrangement>(&self, state: &S, values: &Values) -> Option<S> {
        let before = state.cells();
        if !self.is_open_on(before) {
            return None;
        }
        let mut next = CellValues::from_slice(before);
        self.rearrange(before, &mut next, values);
        Some(S::new(next))
    }

    /// Applies the steps to `after`, which must be a copy of `before`. Conditions are ignored.
    #[inline(always)]
    pub(crate) fn rearrange(&self, before: &[Value], after: &mut [Value], values: &Values) {
        for step in &self.steps {
            after[usize::from(step.to)] =
                values.twisted(before[usize::from(step.from)], step.twist);
        }
    }

    /// The action that undoes this one, exactly where this one could be played, at its cost.
    pub(crate) fn inverse(&self, orientations: &[u16], values: &Values) -> Self {
        let steps = self.steps.iter().map(|step| {
            let modulus = orientations[usize::from(step.to)];
            Step { to: step.from, from: step.to, twist: (modulus - step.twist) % modulus }
        });
        // A condition follows its piece to where this action puts it.
        let conditions = self.conditions.iter().map(|&rule| {
            let Some(step) = self.steps.iter().find(|step| step.from == rule.cell) else {
                return rule;
            };
            Condition { cell: step.to, value: values.twisted(rule.value, step.twist), ..rule }
        });
        Self::new(steps).when(conditions).at_cost(self.cost)
    }

    /// This action and then `next`, at cost 1. Neither may have conditions.
    pub(crate) fn then(&self, next: &Self, orientations: &[u16]) -> Self {
        assert!(
            self.conditions.is_empty() && next.conditions.is_empty(),
            "only actions without conditions are composed"
        );
        let mut cells: Vec<Cell> =
            self.steps.iter().chain(&next.steps).map(|step| step.to).collect();
        cells.sort_unstable();
        cells.dedup();
        Self::new(cells.into_iter().map(|to| {
            let second = next.arrival(to);
            let first = self.arrival(second.from);
            let twist = (first.twist + second.twist) % orientations[usize::from(to)];
            Step { to, from: first.from, twist }
        }))
    }

    /// This action repeated `exponent` times, by repeated squaring. The cost is that of one play.
    pub(crate) fn power(&self, exponent: u64, orientations: &[u16]) -> Self {
        let mut power = Self::default();
        for bit in (0..u64::BITS - exponent.leading_zeros()).rev() {
            power = power.then(&power, orientations);
            if exponent >> bit & 1 == 1 {
                power = power.then(self, orientations);
            }
        }
        power.at_cost(self.cost)
    }

    /// The least number of repetitions that gives the identity, or `None` if it exceeds `limit`.
    pub(crate) fn order(&self, orientations: &[u16], limit: u64) -> Option<u64> {
        let mut seen = vec![false; orientations.len()];
        let mut order: u64 = 1;
        for start in &self.steps {
            let mut cell = start.to;
            let mut length = 0;
            let mut twist = 0;
            while !seen[usize::from(cell)] {
                seen[usize::from(cell)] = true;
                let step = self.arrival(cell);
                cell = step.from;
                length += 1;
                twist += u64::from(step.twist);
            }
            // A cycle is back at the identity only once its twists also add up to zero.
            let modulus = u64::from(orientations[usize::from(start.to)]);
            order = order.lcm(&(length.max(1) * (modulus / modulus.gcd(&twist))));
            if order > limit {
                return None;
            }
        }
        Some(order)
    }
}
