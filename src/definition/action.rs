//! One rearrangement of cells, and the conditions under which it may be played.

use num_integer::Integer;

use super::rules::{Cell, State, Value, Values};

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

/// Both lists are sorted and hold nothing idle, so equal actions compare equal.
///
/// The methods that compose actions take `orientations`: each cell's number of orientations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Action {
    steps: Vec<Step>,
    conditions: Vec<Condition>,
}

impl Action {
    /// `steps` must permute the cells that they name.
    pub(crate) fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        let acts = |step: &Step| step.from != step.to || step.twist != 0;
        let mut steps: Vec<Step> = steps.into_iter().filter(acts).collect();
        steps.sort_unstable();
        Self { steps, conditions: Vec::new() }
    }

    /// The piece in each cell goes to the next one, and the last to the first.
    pub(crate) fn cycle(cells: impl IntoIterator<Item = usize>) -> Self {
        let cells: Vec<Cell> = cells.into_iter().map(|cell| cell as Cell).collect();
        let next = cells.iter().cycle().skip(1);
        Self::new(cells.iter().zip(next).map(|(&from, &to)| Step { to, from, twist: 0 }))
    }

    /// Turns pieces where they are.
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

    /// The state after this action, if its conditions hold.
    #[inline]
    pub(crate) fn play(&self, state: &State, values: &Values) -> Option<State> {
        let before: &[Value] = &state.0;
        let met = |rule: &Condition| (before[usize::from(rule.cell)] == rule.value) == rule.holds;
        self.conditions.iter().all(met).then(|| {
            let mut next = State::from(before);
            let after: &mut [Value] = &mut next.0;
            for step in &self.steps {
                after[usize::from(step.to)] =
                    values.twisted(before[usize::from(step.from)], step.twist);
            }
            next
        })
    }

    /// The action that undoes this one, exactly where this one could have been played.
    pub(crate) fn inverse(&self, orientations: &[u16], values: &Values) -> Self {
        let back = self.steps.iter().map(|step| {
            let orientations = orientations[usize::from(step.to)];
            Step { to: step.from, from: step.to, twist: (orientations - step.twist) % orientations }
        });
        let conditions = self.conditions.iter().map(|&rule| {
            self.steps.iter().find(|step| step.from == rule.cell).map_or(rule, |step| Condition {
                cell: step.to,
                value: values.twisted(rule.value, step.twist),
                ..rule
            })
        });
        Self::new(back).when(conditions)
    }

    /// This action and then `next`. Neither may have conditions.
    pub(crate) fn then(&self, next: &Self, orientations: &[u16]) -> Self {
        let mut cells: Vec<Cell> =
            self.steps.iter().chain(&next.steps).map(|step| step.to).collect();
        cells.sort_unstable();
        cells.dedup();
        Self::new(cells.into_iter().map(|to| {
            let second = next.arrival(to);
            let first = self.arrival(second.from);
            Step {
                to,
                from: first.from,
                twist: (first.twist + second.twist) % orientations[usize::from(to)],
            }
        }))
    }

    /// This action `exponent` times over.
    pub(crate) fn power(&self, exponent: u64, orientations: &[u16]) -> Self {
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(Self::default(), |half, bit| {
            let square = half.then(&half, orientations);
            if exponent >> bit & 1 == 1 { square.then(self, orientations) } else { square }
        })
    }

    /// How many times it takes to change nothing, or `None` if more than `limit`.
    pub(crate) fn order(&self, orientations: &[u16], limit: u64) -> Option<u64> {
        let mut seen = vec![false; orientations.len()];
        self.steps.iter().try_fold(1, |order: u64, start| {
            let (mut cell, mut length, mut twist) = (start.to, 0, 0);
            while !std::mem::replace(&mut seen[usize::from(cell)], true) {
                let step = self.arrival(cell);
                (cell, length, twist) = (step.from, length + 1, twist + u64::from(step.twist));
            }
            let orientations = u64::from(orientations[usize::from(start.to)]);
            let cycle = length.max(1) * (orientations / orientations.gcd(&twist));
            Some(order.lcm(&cycle)).filter(|&order| order <= limit)
        })
    }
}
