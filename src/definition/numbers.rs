//! States as lists of whole numbers, as arrays and other languages hold them.

use rustc_hash::FxHashMap;

use super::puzzle::Definition;
use super::state::{CellValues, State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::counted;

/// Reads and writes the states of a [`Definition`] as a number for each cell: that cell's label.
///
/// ```
/// use antipodes::{Definition, NumberNotation};
///
/// let pancakes = Definition::open("burnt-pancake:3")?;
/// let notation = NumberNotation::of(&pancakes);
/// let stack = notation.read(&[2, -1, 3])?;
/// assert_eq!(stack, pancakes.parse("2 -1 3")?);
/// assert_eq!(notation.write(&stack), Some(vec![2, -1, 3]));
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct NumberNotation {
    definition: Definition,
    /// For each set of cells, the value that each number stands for.
    values: Vec<FxHashMap<i64, Value>>,
    /// The number of each value, or `None` for a board or if some label is not a number.
    numbers: Option<Vec<i64>>,
}

/// The number that `label` spells in its plain form. The labels `07` and `+7` are not `7`.
fn number_in(label: &str) -> Option<i64> {
    label.parse().ok().filter(|number: &i64| number.to_string() == label)
}

impl NumberNotation {
    /// Makes the number notation of `definition`.
    pub fn of(definition: &Definition) -> Self {
        let notation = &definition.notation;
        let numbered = |(label, value): (&str, Value)| Some((number_in(label)?, value));
        let sets = 0..notation.sets.len();
        let values = sets.map(|set| notation.texts_read_in(set).filter_map(numbered).collect());
        let all = 0..notation.values.count() as Value;
        let numbers: Option<Vec<i64>> = all.map(|value| number_in(notation.text(value))).collect();
        Self {
            definition: definition.clone(),
            values: values.collect(),
            numbers: numbers.filter(|_| definition.board.is_none()),
        }
    }

    /// The state whose cells have these labels.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if a label is unknown, the pieces are not those of a goal, or the puzzle
    /// is one of blocks, cars or crates.
    pub fn read(&self, numbers: &[i64]) -> Result<State> {
        let Definition { notation, board, stickers, .. } = &self.definition;
        if board.is_some() {
            return Err(Error::input("a state of this puzzle is a drawn board, not numbers"));
        }
        if numbers.len() != notation.cells() {
            let found = counted(numbers.len(), "number");
            let cells = counted(notation.cells(), "cell");
            return Err(Error::Input(format!("found {found}, but the puzzle has {cells}")));
        }
        let mut cells = CellValues::new();
        for (cell, number) in numbers.iter().enumerate() {
            let known = self.values[notation.set_of(cell)].get(number).copied();
            let Some(value) = known.or_else(|| notation.wildcard(cell)) else {
                let label = number.to_string();
                return Err(Error::Input(notation.unknown(cell, &label, &label)));
            };
            cells.push(value);
        }
        let state = stickers.applied(State(cells));
        self.definition.check_pieces(&state).map_err(Error::Input)?;
        Ok(state)
    }

    /// The label of each cell, or `None` if the puzzle is a board or has any non-numeric label.
    pub fn write(&self, state: &State) -> Option<Vec<i64>> {
        let numbers = self.numbers.as_ref()?;
        Some(state.values().iter().map(|&value| numbers[usize::from(value)]).collect())
    }
}
