//! Patterns: states in which some cells are *open*, and may hold any piece.

use std::ops::ControlFlow;

use itertools::Itertools;

use super::notation::Notation;
use super::state::{Cell, State, Value, Values};
use crate::support::error::Result;
use crate::support::phrases::counted;
use crate::support::shortage::Shortage;

/// The value that each cell must hold, or `None` where any will do.
pub(crate) type Pattern = Vec<Option<Value>>;

/// The cells of a pattern that are not open, with their values.
pub(crate) type Facts = Vec<(Cell, Value)>;

pub(crate) fn fits(pattern: &Pattern, cells: &[Value]) -> bool {
    pattern.iter().zip(cells).all(|(wanted, value)| wanted.is_none_or(|wanted| wanted == *value))
}

pub(super) fn of_state(state: &State) -> Pattern {
    state.0.iter().copied().map(Some).collect()
}

/// The state that `pattern` describes, or `None` if a cell is open.
pub(crate) fn as_state(pattern: &Pattern) -> Option<State> {
    pattern.iter().copied().collect::<Option<_>>().map(State)
}

pub(super) fn facts_of(pattern: &Pattern) -> Facts {
    (0..).zip(pattern).filter_map(|(cell, &value)| Some((cell, value?))).collect()
}

pub(crate) fn of_facts(facts: &[(Cell, Value)], cells: usize) -> Pattern {
    let mut pattern = vec![None; cells];
    for &(cell, value) in facts {
        pattern[usize::from(cell)] = Some(value);
    }
    pattern
}

/// For each colour, the pattern in which it fills these cells.
pub(super) fn filled_patterns(notation: &Notation, cells: &[usize]) -> Vec<Pattern> {
    let filled = |colour: Value| {
        (0..notation.cells()).map(|cell| cells.contains(&cell).then_some(colour)).collect()
    };
    notation.values_of(0).map(filled).collect()
}

/// For each upright value, how many of these pieces are of its kind.
pub(crate) fn stock_of(pieces: &[Value], values: &Values) -> Vec<usize> {
    let mut stock = vec![0; values.count()];
    for &value in pieces {
        stock[usize::from(values.upright(value))] += 1;
    }
    stock
}

/// Subtracts the pattern's pieces from the counts in `stock`. The error is a piece that runs out.
pub(super) fn spare_pieces(
    mut stock: Vec<usize>,
    pattern: &Pattern,
    values: &Values,
) -> std::result::Result<Vec<usize>, Value> {
    for &value in pattern.iter().flatten() {
        let left = &mut stock[usize::from(values.upright(value))];
        *left = left.checked_sub(1).ok_or(value)?;
    }
    Ok(stock)
}

/// Adds to `states` every way to fill the pattern's open cells from the `spare` pieces. Returns
/// false as soon as there are more than `limit` states.
pub(super) fn complete(
    notation: &Notation,
    pattern: &Pattern,
    spare: Vec<usize>,
    limit: usize,
    states: &mut Vec<State>,
) -> Result<bool> {
    let open = pattern.iter().positions(Option::is_none).collect_vec();
    let is_spare = |&value: &Value| spare[usize::from(notation.values.upright(value))] > 0;
    let choices = open.iter().map(|&cell| notation.values_of(cell).filter(is_spare).collect_vec());
    let filling = Filling { choices: choices.collect(), spare, values: &notation.values };
    let mut state = State::of(pattern.iter().map(|value| value.unwrap_or(0)));
    let end = filling.each(|values| {
        let Some(values) = values else { return ControlFlow::Continue(()) };
        for (&cell, &value) in open.iter().zip(values) {
            state.0[cell] = value;
        }
        if states.try_reserve(1).is_err() {
            let goals = counted(states.len(), "goal");
            let cause = format!("the system gives no memory for more than {goals}");
            return ControlFlow::Break(Err(Shortage::refused_by_system(cause).into()));
        }
        states.push(state.clone());
        if states.len() > limit { ControlFlow::Break(Ok(false)) } else { ControlFlow::Continue(()) }
    });
    end.break_value().unwrap_or(Ok(true))
}

/// Some cells to fill, and the pieces to fill them with.
pub(crate) struct Filling<'a> {
    /// The values that each cell may take.
    pub(crate) choices: Vec<Vec<Value>>,
    /// For each upright value, how many pieces of its kind there are.
    pub(crate) spare: Vec<usize>,
    pub(crate) values: &'a Values,
}

impl Filling<'_> {
    /// Visits each way to fill the cells, and visits `None` at each dead end of the backtracking.
    pub(crate) fn each<B>(
        self,
        mut visit: impl FnMut(Option<&[Value]>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let Self { choices, mut spare, values } = self;
        let kind = |value: Value| usize::from(values.upright(value));
        let mut filled: Vec<Value> = Vec::new();
        // For each cell that is filled, the values still to try there.
        let mut untried: Vec<std::slice::Iter<'_, Value>> = Vec::new();
        loop {
            match choices.get(filled.len()) {
                Some(own) if own.iter().any(|&value| spare[kind(value)] > 0) => {
                    untried.push(own.iter())
                }
                Some(_) => visit(None)?,
                None => visit(Some(&filled))?,
            }
            loop {
                let cells = untried.len();
                let Some(values) = untried.last_mut() else { return ControlFlow::Continue(()) };
                if filled.len() == cells {
                    spare[kind(filled.pop().expect("it has a cell"))] += 1;
                }
                if let Some(&value) = values.find(|&&value| spare[kind(value)] > 0) {
                    spare[kind(value)] -= 1;
                    filled.push(value);
                    break;
                }
                untried.pop();
            }
        }
    }
}
