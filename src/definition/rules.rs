//! A puzzle's structure without its names: cells, pieces, actions and goals.

use std::ops::Range;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::action::Action;

/// A place for a piece, counted from 0.
pub(crate) type Cell = u16;

/// What a cell holds: a kind of piece in one orientation. Pieces of one kind look alike.
pub(crate) type Value = u16;

/// A state of up to this many cells needs no allocation.
const INLINE: usize = 32;

/// A position of a [`Definition`](super::Definition), which reads and writes its text form.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct State(pub(crate) SmallVec<[Value; INLINE]>);

impl From<&[Value]> for State {
    #[inline]
    fn from(cells: &[Value]) -> Self {
        Self(SmallVec::from_slice(cells))
    }
}

impl State {
    pub(crate) fn of(cells: impl IntoIterator<Item = Value>) -> Self {
        Self(cells.into_iter().collect())
    }

    /// Value 0 in every cell.
    #[inline]
    pub(crate) fn zeroed(cells: usize) -> Self {
        Self(if cells <= INLINE {
            SmallVec::from_buf_and_len([0; INLINE], cells)
        } else {
            vec![0; cells].into()
        })
    }

    /// A state of the [paired](super::Definition::paired) form of a puzzle with these values.
    pub(crate) fn pair(start: &Self, target: &Self, values: &Values) -> Self {
        let target = target.0.iter().map(|value| value + values.count() as Value);
        Self::of(start.0.iter().copied().chain(target))
    }
}

/// Groups values into kinds. The orientations of a kind are consecutive values.
#[derive(Clone, Debug, Default)]
pub(crate) struct Values(Vec<Range<Value>>);

impl Values {
    /// Adds a kind with this many orientations, and returns its first value.
    pub(crate) fn add_kind(&mut self, orientations: u16) -> Value {
        let first = self.0.len() as Value;
        self.0.extend((0..orientations).map(|_| first..first + orientations));
        first
    }

    pub(crate) fn count(&self) -> usize {
        self.0.len()
    }

    /// All orientations of the piece that `value` is one orientation of.
    #[inline]
    pub(crate) fn kind(&self, value: Value) -> Range<Value> {
        self.0[usize::from(value)].clone()
    }

    /// For each value, whether each of the states has exactly one piece of its kind.
    pub(crate) fn unique_pieces(&self, states: &[State]) -> Vec<bool> {
        let first = |value: Value| usize::from(self.kind(value).start);
        let mut single = vec![true; self.count()];
        for state in states {
            let mut counts = vec![0_u16; self.count()];
            state.0.iter().for_each(|&value| counts[first(value)] += 1);
            single.iter_mut().zip(counts).for_each(|(single, count)| *single &= count == 1);
        }
        (0..self.count() as Value).map(|value| single[first(value)]).collect()
    }

    pub(crate) fn orientation(&self, value: Value) -> u16 {
        value - self.kind(value).start
    }

    #[inline]
    pub(crate) fn twisted(&self, value: Value, twist: u16) -> Value {
        if twist == 0 {
            return value;
        }
        let Range { start, end } = self.kind(value);
        start + (value - start + twist) % (end - start)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Rules {
    /// Each cell's number of orientations. That of every kind in the cell divides it.
    pub(crate) orientations: Vec<u16>,
    pub(crate) values: Values,
    pub(crate) actions: Vec<Action>,
    /// The inverse of each action.
    pub(crate) undos: Vec<Action>,
    /// Sorted, and not empty.
    pub(crate) goals: Vec<State>,
    /// States that may not be entered, sorted.
    pub(crate) forbidden: Vec<State>,
    /// Values that a cell may never hold.
    pub(crate) illegal: Vec<(Cell, Value)>,
}

impl Rules {
    /// A rules without forbidden states.
    pub(crate) fn new(
        orientations: Vec<u16>,
        values: Values,
        actions: Vec<Action>,
        goals: Vec<State>,
    ) -> Self {
        let undos = actions.iter().map(|action| action.inverse(&orientations, &values)).collect();
        let (forbidden, illegal) = (Vec::new(), Vec::new());
        Self { orientations, values, actions, undos, goals: in_order(goals), forbidden, illegal }
    }

    pub(crate) fn with_goals(&self, goals: Vec<State>) -> Self {
        Self { goals: in_order(goals), ..self.clone() }
    }

    pub(crate) fn forbid(&mut self, states: Vec<State>) {
        self.forbidden = in_order(states);
    }

    pub(crate) fn cells(&self) -> usize {
        self.orientations.len()
    }

    pub(crate) fn is_goal(&self, state: &State) -> bool {
        self.goals.binary_search(state).is_ok()
    }

    /// Whether no cell holds an illegal value. A legal state may still be forbidden.
    pub(crate) fn is_legal(&self, state: &State) -> bool {
        self.illegal.iter().all(|&(cell, value)| state.0[usize::from(cell)] != value)
    }

    pub(crate) fn allows(&self, state: &State) -> bool {
        self.is_legal(state) && self.forbidden.binary_search(state).is_err()
    }

    /// The state after `action`, if it may be played and the result entered.
    #[inline]
    pub(crate) fn play(&self, action: &Action, state: &State) -> Option<State> {
        action.play(state, &self.values).filter(|next| self.allows(next))
    }

    pub(crate) fn predecessors<'a>(&'a self, state: &'a State) -> impl Iterator<Item = State> + 'a {
        self.undos.iter().filter_map(move |undo| self.play(undo, state))
    }

    /// The legal predecessors, forbidden or not: single states do not shape an index.
    pub(crate) fn legal_predecessors<'a>(
        &'a self,
        state: &'a State,
    ) -> impl Iterator<Item = State> + 'a {
        let before = self.undos.iter().filter_map(move |undo| undo.play(state, &self.values));
        before.filter(|state| self.is_legal(state))
    }

    /// Whether every action can be undone by one action.
    pub(crate) fn is_reversible(&self) -> bool {
        let actions: FxHashSet<&Action> = self.actions.iter().collect();
        self.undos.iter().all(|undo| actions.contains(undo))
    }

    /// Whether no condition or illegal value ever blocks an action, so that they form a group.
    pub(crate) fn is_group(&self) -> bool {
        self.illegal.is_empty() && self.actions.iter().all(|action| action.conditions().is_empty())
    }

    /// Each cell and value that a condition or an illegal pair names.
    pub(crate) fn constrained(&self) -> impl Iterator<Item = (Cell, Value)> + '_ {
        let conditions = self.actions.iter().flat_map(Action::conditions);
        conditions.map(|rule| (rule.cell, rule.value)).chain(self.illegal.iter().copied())
    }

    /// A hash of everything that distances depend on. Tables and checkpoints store it.
    pub(crate) fn fingerprint(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        let mut list = |tag: u8, numbers: &[u16]| {
            hasher.update(&[tag]).update(&(numbers.len() as u64).to_le_bytes());
            hasher.update(bytemuck::cast_slice(numbers));
        };
        list(b't', &self.orientations);
        list(b'v', &self.values.0.iter().map(|kind| kind.start).collect::<Vec<_>>());
        for action in &self.actions {
            let steps = action.steps().iter().flat_map(|step| [step.to, step.from, step.twist]);
            list(b's', &steps.collect::<Vec<_>>());
            let rules = action
                .conditions()
                .iter()
                .flat_map(|rule| [rule.cell, rule.value, rule.holds.into()]);
            list(b'c', &rules.collect::<Vec<_>>());
        }
        self.goals.iter().for_each(|goal| list(b'g', &goal.0));
        self.forbidden.iter().for_each(|state| list(b'f', &state.0));
        self.illegal.iter().for_each(|&(cell, value)| list(b'i', &[cell, value]));
        hasher.finalize().to_hex().to_string()
    }
}

fn in_order(mut states: Vec<State>) -> Vec<State> {
    states.sort_unstable();
    states.dedup();
    states
}
