//! Exploring a puzzle whose rules are Python functions. They run on the calling thread.

use std::sync::Arc;

use antipodes::{Error, ExploredPuzzle, Explorer, FoundMove, Objective, RowSet};
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::errors::{InputError, OrRaise, exception};
use crate::job::Ticker;
use crate::object_set::ObjectSet;
use crate::options::Settings;
use crate::puzzle::Puzzle;

/// How many states are expanded between two checks of the memory and for Ctrl-C.
const STATES_AT_ONCE: usize = 16;
/// About how many bytes of successors one call of a function on arrays makes, so they stay in the cache.
const BATCH_BYTES: usize = 1 << 19;
/// The rows of the first call, before the number of moves is known.
const FIRST_BATCH: usize = 16;

/// The states that are Python objects, by their numbers.
#[pyclass(module = "antipodes._native")]
pub(crate) struct Objects(ObjectSet);

#[pymethods]
impl Objects {
    #[new]
    fn new(start: &Bound<'_, PyAny>) -> PyResult<Self> {
        let mut states = ObjectSet::default();
        number_of_state(&mut states, start)?;
        Ok(Self(states))
    }

    fn state(&self, py: Python<'_>, number: u32) -> Py<PyAny> {
        self.0.get(number).clone_ref(py)
    }

    fn find(&self, state: &Bound<'_, PyAny>) -> PyResult<Option<u32>> {
        self.0.find(state, hash_of_state(state)?)
    }
}

fn hash_of_state(state: &Bound<'_, PyAny>) -> PyResult<isize> {
    state.hash().map_err(|error| {
        if !error.is_instance_of::<PyTypeError>(state.py()) {
            return error;
        }
        let cause = error.value(state.py());
        PyTypeError::new_err(format!(
            "the state {state:?} cannot be hashed ({cause}); use tuples for lists, and frozensets \
             for sets"
        ))
    })
}

fn number_of_state(states: &mut ObjectSet, state: &Bound<'_, PyAny>) -> PyResult<u32> {
    states.insert(state, hash_of_state(state)?)
}

/// The states that are rows of bytes, by their numbers.
#[pyclass(module = "antipodes._native")]
pub(crate) struct Rows(RowSet);

#[pymethods]
impl Rows {
    #[new]
    fn new(start: &[u8]) -> Self {
        let mut rows = RowSet::new(start.len());
        rows.insert_all(&[start]);
        Self(rows)
    }

    fn state(&self, number: u32) -> &[u8] {
        self.0.row(number)
    }

    /// The number of each row, or -1 for one that the start does not reach.
    fn find_all<'py>(
        &self,
        rows: PyReadonlyArray2<'py, u8>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let numbers = rows.as_slice()?.chunks_exact(self.0.width()).map(|row| self.0.find(row));
        Ok(PyArray1::from_iter(rows.py(), numbers.map(|own| own.map_or(-1, i64::from))))
    }
}

/// What the Python side makes of a user's functions on arrays: the successors of all rows one after
/// another, which of those are legal, and which rows are goals.
type Expanded<'py> =
    (PyReadonlyArray1<'py, u8>, PyReadonlyArray1<'py, bool>, PyReadonlyArray1<'py, bool>);

#[pyclass(module = "antipodes._native")]
pub(crate) struct Exploration {
    /// The explorer, until its result is taken.
    explorer: Option<Explorer>,
    ticker: Ticker,
}

#[pymethods]
impl Exploration {
    #[new]
    fn new(has_goal: bool, is_for_one_solution: bool, settings: &Settings) -> Self {
        let objective = match (is_for_one_solution, has_goal) {
            (true, _) => Objective::OneSolution,
            (false, true) => Objective::DistancesToGoals,
            (false, false) => Objective::DistancesFromStart,
        };
        let (ticker, search) = Ticker::of(settings);
        Self { explorer: Some(Explorer::new(&search, objective)), ticker }
    }

    /// Calls `moves` and `is_goal` on each state. Returns the names of the moves, by their texts.
    fn play_functions<'py>(
        &mut self,
        states: &mut Objects,
        moves: &Bound<'py, PyAny>,
        is_goal: Option<&Bound<'py, PyAny>>,
        blame: &Bound<'py, PyAny>,
        watcher: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let py = moves.py();
        let mut player =
            Player { numbers: PyDict::new(py), names: PyDict::new(py), found: Vec::new() };
        loop {
            let batch = self.next_states(STATES_AT_ONCE, watcher)?;
            if batch.is_empty() {
                return Ok(player.names);
            }
            let explorer = self.explorer();
            for number in batch {
                let state = states.0.get(number).bind(py).clone();
                let mut expand = || {
                    let is_goal =
                        is_goal.map_or(Ok(false), |test| test.call1((&state,))?.is_truthy())?;
                    player.collect(&moves.call1((&state,))?, &mut states.0, explorer)?;
                    explorer.add(number, is_goal, player.found.drain(..)).or_raise()
                };
                if let Err(error) = expand() {
                    blame.call1((error.value(py), state))?;
                    return Err(error);
                }
            }
        }
    }

    /// Calls `expand` on batches of states. `describe` then gives the name and the cost of each move.
    fn play_arrays<'py>(
        &mut self,
        states: &mut Rows,
        expand: &Bound<'py, PyAny>,
        describe: &Bound<'py, PyAny>,
        watcher: &Bound<'py, PyAny>,
    ) -> PyResult<()> {
        let width = states.0.width();
        let mut moves: Option<Vec<(u32, i64)>> = None;
        loop {
            let most =
                moves.as_ref().map_or(FIRST_BATCH, |own| BATCH_BYTES / width / own.len().max(1));
            let batch = self.next_states(most.max(1), watcher)?;
            if batch.is_empty() {
                return Ok(());
            }
            let mut bytes = Vec::with_capacity(batch.len() * width);
            batch.iter().for_each(|&number| bytes.extend_from_slice(states.0.row(number)));
            let rows = PyArray1::from_vec(expand.py(), bytes).reshape([batch.len(), width])?;
            let (next, legal, goals): Expanded<'py> = expand.call1((rows,))?.extract()?;
            let explorer = self.explorer();
            if moves.is_none() {
                let described: Vec<(String, i64)> = describe.call0()?.extract()?;
                moves = Some(
                    described.iter().map(|(name, cost)| (explorer.name(name), *cost)).collect(),
                );
            }
            let moves = moves.as_deref().unwrap_or_default();
            let (legal, goals) = (legal.as_slice()?, goals.as_slice()?);
            let rows = next.as_slice()?.chunks_exact(width).zip(legal);
            let rows: Vec<&[u8]> =
                rows.filter_map(|(row, &is_legal)| is_legal.then_some(row)).collect();
            let mut numbers = states.0.insert_all(&rows).into_iter();
            for (place, &state) in batch.iter().enumerate() {
                let own = moves.iter().zip(&legal[place * moves.len()..]).filter(|(_, is)| **is);
                let found = own.zip(&mut numbers);
                let found = found.map(|((&(name, cost), _), next)| FoundMove { name, cost, next });
                explorer.add(state, goals[place], found).or_raise()?;
            }
        }
    }

    /// Returns the puzzle. `show` gives a state's text from its number, and raises nothing.
    fn puzzle(
        &mut self,
        py: Python<'_>,
        name: &str,
        show: Py<PyAny>,
        family: Option<(String, Vec<(String, String)>)>,
    ) -> PyResult<Puzzle> {
        let explorer = self.explorer.take().expect("the result is taken once");
        let show = move |number| {
            Python::attach(|py| show.call1(py, (number,))?.extract(py)).unwrap_or_default()
        };
        let mut puzzle: ExploredPuzzle = py.detach(|| explorer.into_puzzle(name, show));
        if let Some((family, parameters)) = family {
            puzzle = puzzle.in_family(&family, parameters).or_raise()?;
        }
        Ok(Puzzle::of_explored(Arc::new(puzzle)))
    }

    fn solution(&mut self, py: Python<'_>) -> PyResult<Option<(u32, Vec<String>)>> {
        let explorer = self.explorer.take().expect("the result is taken once");
        py.detach(|| explorer.into_solution()).or_raise()
    }
}

impl Exploration {
    fn explorer(&mut self) -> &mut Explorer {
        self.explorer.as_mut().expect("the result is taken last")
    }

    /// The next states to expand. If memory is full, the exception has the finished levels.
    fn next_states(&mut self, most: usize, watcher: &Bound<'_, PyAny>) -> PyResult<Vec<u32>> {
        self.ticker.tick(watcher)?;
        let explorer = self.explorer();
        explorer.next_states(most).or_else(|error| {
            let raised = exception(&error);
            if matches!(error, Error::Shortage(_)) {
                raised.value(watcher.py()).setattr("counts", explorer.counts())?;
            }
            Err(raised)
        })
    }
}

/// Reads what a user's function gives for one state.
struct Player<'py> {
    /// The explorer's number for each name, and each name by its text.
    numbers: Bound<'py, PyDict>,
    names: Bound<'py, PyDict>,
    found: Vec<FoundMove>,
}

impl<'py> Player<'py> {
    fn collect(
        &mut self,
        moves: &Bound<'py, PyAny>,
        states: &mut ObjectSet,
        explorer: &mut Explorer,
    ) -> PyResult<()> {
        let wrong = |given: &Bound<'py, PyAny>| {
            let forms = "(name, next state) or (name, next state, cost)";
            PyTypeError::new_err(format!("moves must yield {forms} for each move, not {given:?}"))
        };
        let moves = match moves.cast::<PyDict>() {
            Ok(by_name) => by_name.items().try_iter()?,
            Err(_) if moves.is_none() => return Err(wrong(moves)),
            Err(_) => moves.try_iter()?,
        };
        for item in moves {
            let item = item?;
            let parts = item.cast::<PyTuple>().ok().filter(|parts| matches!(parts.len(), 2 | 3));
            let parts = parts.ok_or_else(|| wrong(&item))?;
            let name = parts.get_borrowed_item(0)?;
            let name = match self.numbers.get_item(name)? {
                Some(number) => number.extract()?,
                None => self.add_name(&name, explorer)?,
            };
            let mut cost = 1;
            if parts.len() == 3 {
                let given = parts.get_item(2)?;
                let rule = "a cost must be a whole number from 0 to 1,000,000";
                cost = given
                    .extract()
                    .map_err(|_| InputError::new_err(format!("{rule}, not {given:?}")))?;
            }
            let next = number_of_state(states, &*parts.get_borrowed_item(1)?)?;
            self.found.push(FoundMove { name, cost, next });
        }
        Ok(())
    }

    fn add_name(&self, name: &Bound<'py, PyAny>, explorer: &mut Explorer) -> PyResult<u32> {
        let text = name.str()?;
        let number = explorer.name(&text.to_cow()?);
        self.numbers.set_item(name, number)?;
        self.names.set_item(text, name)?;
        Ok(number)
    }
}
