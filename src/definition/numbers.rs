//! States as lists of whole numbers, as arrays and other languages hold them.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::puzzle::Definition;
use super::state::{CellValues, State, Value};
use crate::support::error::{Error, Result};
use crate::support::phrases::counted;

/// Reads and writes the states of a [`Definition`] as a number for each cell.
///
/// A piece whose label is a number has that number, and the blank of a sliding puzzle has 0. The
/// other pieces of a set of cells get the next free numbers: first each piece in orientation 0, then
/// each in orientation 1, and so on. On a board, a cell is a piece and its number is its place.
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
    /// The number of each value.
    numbers: Vec<i64>,
    /// Whether every label is a number, and the puzzle is no board.
    has_numeric_labels: bool,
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
        let mut values = Vec::new();
        let mut numbers = vec![0; notation.values.count()];
        let mut cell = 0;
        for (place, set) in notation.sets.iter().enumerate() {
            let mut known: FxHashMap<i64, Value> =
                notation.texts_read_in(place).filter_map(numbered).collect();
            // Where any unknown number reads as `?`, the free numbers are the negative ones.
            let (mut free, step) = match known.keys().minmax().into_option() {
                None => (0, 1),
                Some((&least, _)) if notation.wildcard(cell).is_some() => {
                    (least.min(0).saturating_sub(1), -1)
                }
                Some((_, &greatest)) => (greatest.saturating_add(1), 1),
            };
            let zero = known.get(&0).copied().filter(|&own| notation.text(own) != "?");
            let own = notation.values_of(cell);
            for value in own.sorted_by_key(|&value| notation.values.orientation(value)) {
                let spelled =
                    number_in(notation.text(value)).or((zero == Some(value)).then_some(0));
                numbers[usize::from(value)] = spelled.unwrap_or_else(|| {
                    while known.contains_key(&free) {
                        free = free.wrapping_add(step);
                    }
                    known.insert(free, value);
                    free
                });
            }
            values.push(known);
            cell += set.cells;
        }
        let mut all = 0..notation.values.count() as Value;
        let has_numeric_labels = definition.own_board().is_none()
            && all.all(|value| number_in(notation.text(value)).is_some());
        Self { definition: definition.clone(), values, numbers, has_numeric_labels }
    }

    /// The number of cells, which is the length of a state.
    pub fn cells(&self) -> usize {
        self.definition.notation.cells()
    }

    /// The state whose cells have these numbers.
    ///
    /// # Errors
    ///
    /// [`Error::Input`] if a number is unknown, or the pieces are not those of a goal.
    pub fn read(&self, numbers: &[i64]) -> Result<State> {
        let Definition { notation, stickers, .. } = &self.definition;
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
                if !self.has_numeric_labels {
                    return Err(Error::Input(format!("cell {} cannot hold {label}", cell + 1)));
                }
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
        self.has_numeric_labels.then(|| self.numbers(state).collect())
    }

    /// The number of each cell, as [`read`](Self::read) takes them.
    pub fn numbers(&self, state: &State) -> impl Iterator<Item = i64> {
        state.values().iter().map(|&value| self.numbers[usize::from(value)])
    }

    /// Appends the numbers of the state after each of the puzzle's [moves](Definition::moves), and
    /// whether that move is legal. A move that is not legal leaves the state as it is.
    pub fn append_neighbours(&self, state: &State, numbers: &mut Vec<i64>, legal: &mut Vec<bool>) {
        let mut successors = self.definition.successors(state).into_iter().peekable();
        for played in self.definition.moves() {
            let next = successors.next_if(|&(own, _)| own == played);
            legal.push(next.is_some());
            numbers.extend(self.numbers(next.as_ref().map_or(state, |(_, next)| next)));
        }
    }
}
