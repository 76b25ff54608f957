//! A puzzle's rules without its names: everything that distances depend on.

use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::action::Action;
use super::costs::Cost;
use super::pattern::Facts;
use super::state::{Arrangement, Cell, State, Value, Values, in_order, state_bytes};

/// Cells, pieces, actions and goals, over a definition's own states or its reduced ones.
#[derive(Clone, Debug)]
pub(crate) struct Rules<S = State> {
    /// Each cell's number of orientations, a multiple of that of every kind that the cell can hold.
    pub(crate) orientations: Vec<u16>,
    pub(crate) values: Values,
    pub(crate) actions: Vec<Action>,
    /// The inverse of each action.
    pub(crate) undos: Vec<Action>,
    /// The goals, sorted and not empty. There may be a million, so copies of the rules share them.
    pub(crate) goals: Arc<Vec<S>>,
    /// States that may not be entered, sorted.
    pub(crate) forbidden: Vec<S>,
    /// Values that a cell may never hold.
    pub(crate) illegal: Vec<(Cell, Value)>,
    /// Values that some cells may never hold together. A state that has them is illegal too.
    pub(crate) barred: Vec<Facts>,
}

impl<S: Arrangement> Rules<S> {
    /// Rules that forbid nothing.
    pub(crate) fn new(
        orientations: Vec<u16>,
        values: Values,
        actions: Vec<Action>,
        goals: Vec<S>,
    ) -> Self {
        assert!(!goals.is_empty(), "a puzzle has a goal");
        Self {
            undos: actions.iter().map(|action| action.inverse(&orientations, &values)).collect(),
            orientations,
            values,
            actions,
            goals: Arc::new(in_order(goals)),
            forbidden: Vec::new(),
            illegal: Vec::new(),
            barred: Vec::new(),
        }
    }

    pub(crate) fn with_goals(&self, goals: Vec<S>) -> Self {
        assert!(!goals.is_empty(), "a puzzle has a goal");
        Self { goals: Arc::new(in_order(goals)), ..self.clone() }
    }

    /// The rules with each action replaced by its inverse.
    pub(crate) fn reversed(self) -> Self {
        Self { actions: self.undos, undos: self.actions, ..self }
    }

    pub(crate) fn forbid(&mut self, states: Vec<S>) {
        self.forbidden = in_order(states);
    }

    pub(crate) fn cells(&self) -> usize {
        self.orientations.len()
    }

    /// The approximate memory that the rules hold.
    pub(crate) fn bytes(&self) -> u64 {
        let states = (self.goals.len() + self.forbidden.len()) as u64 * state_bytes(self.cells());
        states + 2 * self.actions.iter().map(Action::bytes).sum::<u64>()
    }

    pub(crate) fn is_goal(&self, cells: &[Value]) -> bool {
        self.goals.binary_search_by(|goal| goal.cells().cmp(cells)).is_ok()
    }

    /// Whether `state` has no illegal or barred values. A legal state may still be forbidden.
    pub(crate) fn is_legal(&self, state: &S) -> bool {
        let holds = |&(cell, value): &(Cell, Value)| state.cells()[usize::from(cell)] == value;
        !self.illegal.iter().any(holds) && !self.barred.iter().any(|facts| facts.iter().all(holds))
    }

    pub(crate) fn allows(&self, state: &S) -> bool {
        self.is_legal(state) && self.forbidden.binary_search(state).is_err()
    }

    /// The state after `action`, if it may be played and the result entered.
    #[inline]
    pub(crate) fn play(&self, action: &Action, state: &S) -> Option<S> {
        action.play(state, &self.values).filter(|next| self.allows(next))
    }

    pub(crate) fn predecessors<'a>(&'a self, state: &'a S) -> impl Iterator<Item = S> + 'a {
        self.undos.iter().filter_map(move |undo| self.play(undo, state))
    }

    /// The predecessors of `state` by actions of this `cost`. Actions that leave `state` unchanged
    /// are skipped, since a large puzzle would copy it in vain.
    pub(crate) fn other_predecessors<'a>(
        &'a self,
        state: &'a S,
        cost: Cost,
    ) -> impl Iterator<Item = S> + 'a {
        let undos = self
            .undos
            .iter()
            .filter(move |undo| undo.cost() == cost && undo.changes(state.cells(), &self.values));
        undos.filter_map(move |undo| self.play(undo, state))
    }

    /// The legal predecessors, including forbidden ones, since an index ignores single
    /// forbidden states.
    pub(crate) fn legal_predecessors<'a>(&'a self, state: &'a S) -> impl Iterator<Item = S> + 'a {
        self.legal_steps_back(state).map(|(_, before)| before)
    }

    /// The legal predecessors, each with the inverse action that turns `state` into it.
    pub(crate) fn legal_steps_back<'a>(
        &'a self,
        state: &'a S,
    ) -> impl Iterator<Item = (&'a Action, S)> + 'a {
        let steps =
            self.undos.iter().filter_map(move |undo| Some((undo, undo.play(state, &self.values)?)));
        steps.filter(|(_, before)| self.is_legal(before))
    }

    /// The cost of each action.
    pub(crate) fn costs(&self) -> impl Iterator<Item = Cost> + '_ {
        self.actions.iter().map(Action::cost)
    }

    /// Whether every action can be undone by one action of the same cost.
    pub(crate) fn is_reversible(&self) -> bool {
        let actions: FxHashSet<&Action> = self.actions.iter().collect();
        self.undos.iter().all(|undo| actions.contains(undo))
    }

    /// The grade of a state: the sum of its orientations, such as its number of pegs.
    pub(crate) fn grade(&self, cells: &[Value]) -> u64 {
        cells.iter().map(|&value| u64::from(self.values.orientation(value))).sum()
    }

    /// Whether every action costs 1 and changes the [grade](Self::grade) by the
    /// same nonzero amount.
    pub(crate) fn is_graded(&self) -> bool {
        self.grade_step().is_some()
    }

    /// The absolute amount by which every action changes the grade, if the rules are graded.
    pub(crate) fn grade_step(&self) -> Option<u64> {
        let orientation = |value: Value| i64::from(self.values.orientation(value));
        let change = |action: &Action| -> Option<i64> {
            let turning = action.steps().iter().filter(|step| step.twist != 0);
            let changes = turning.map(|step| {
                let value = action.needed_in(step.from)?;
                Some(orientation(self.values.twisted(value, step.twist)) - orientation(value))
            });
            changes.sum()
        };
        let step = self.actions.iter().map(change).all_equal_value().ok()??;
        (step != 0 && self.costs().all(|cost| cost == 1)).then_some(step.unsigned_abs())
    }

    /// Whether no condition or illegal value ever blocks an action, so the actions
    /// generate a group.
    pub(crate) fn is_group(&self) -> bool {
        self.constrained().next().is_none()
    }

    /// Each cell and value that a condition names, or that is illegal or barred.
    pub(crate) fn constrained(&self) -> impl Iterator<Item = (Cell, Value)> + '_ {
        let conditions = self.actions.iter().flat_map(Action::conditions);
        let illegal = self.illegal.iter().chain(self.barred.iter().flatten()).copied();
        conditions.map(|rule| (rule.cell, rule.value)).chain(illegal)
    }
}

impl Rules {
    /// A hash of everything that distances depend on. Tables and checkpoints store it, so it
    /// must never change for rules that can be stated today.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        hash_list(&mut hasher, b't', self.orientations.iter().copied());
        let values = 0..self.values.count() as Value;
        hash_list(&mut hasher, b'v', values.map(|value| self.values.upright(value)));
        for action in &self.actions {
            let steps = action.steps().iter();
            hash_list(&mut hasher, b's', steps.flat_map(|step| [step.to, step.from, step.twist]));
            let rules = action.conditions().iter();
            let rules = rules.flat_map(|rule| [rule.cell, rule.value, rule.holds.into()]);
            hash_list(&mut hasher, b'c', rules);
            if action.cost() != 1 {
                let [low, high] = [action.cost() as u16, (action.cost() >> u16::BITS) as u16];
                hash_list(&mut hasher, b'$', [low].into_iter().chain((high > 0).then_some(high)));
            }
        }
        for goal in self.goals.iter() {
            hash_list(&mut hasher, b'g', goal.0.iter().copied());
        }
        for state in &self.forbidden {
            hash_list(&mut hasher, b'f', state.0.iter().copied());
        }
        for &(cell, value) in &self.illegal {
            hash_list(&mut hasher, b'i', [cell, value]);
        }
        for facts in &self.barred {
            hash_list(&mut hasher, b'b', facts.iter().flat_map(|&(cell, value)| [cell, value]));
        }
        hasher.finalize().to_hex().to_string()
    }
}

/// Hashes a list with a tag and its length, so that no two sequences of lists hash alike.
fn hash_list(hasher: &mut blake3::Hasher, tag: u8, numbers: impl IntoIterator<Item = u16>) {
    let numbers = Vec::from_iter(numbers);
    hasher.update(&[tag]).update(&(numbers.len() as u64).to_le_bytes());
    hasher.update(bytemuck::cast_slice(&numbers));
}
