//! Puzzles, their states and their moves.

use std::sync::Arc;

use antipodes::{
    Case, Definition, Error, ExploredPuzzle, Move, NumberNotation, Pathfinder, Puzzle as _, State,
    Sweep,
};
use either::Either;
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise};
use crate::job::Job;
use crate::options::{Changes, Settings};
use crate::pickling::Reduced;

/// A state in Python. A definition's state is a list of numbers if all labels are numbers, and
/// otherwise text. An explored puzzle's state is a list with its one number.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub(crate) enum PyState {
    Text(String),
    Numbers(Vec<i64>),
}

#[derive(Clone)]
enum Kind {
    Defined(Arc<Definition>, Arc<NumberNotation>),
    Explored(Arc<ExploredPuzzle>),
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Clone)]
pub(crate) struct Puzzle(Kind);

impl From<Definition> for Puzzle {
    fn from(definition: Definition) -> Self {
        let numbers = Arc::new(NumberNotation::of(&definition));
        Self(Kind::Defined(Arc::new(definition), numbers))
    }
}

impl Puzzle {
    pub(crate) fn of_explored(puzzle: Arc<ExploredPuzzle>) -> Self {
        Self(Kind::Explored(puzzle))
    }

    /// The puzzle as the library searches it. Both kinds have the same types of state and move.
    pub(crate) fn searched(&self) -> Either<Arc<Definition>, Arc<ExploredPuzzle>> {
        match &self.0 {
            Kind::Defined(definition, _) => Either::Left(definition.clone()),
            Kind::Explored(puzzle) => Either::Right(puzzle.clone()),
        }
    }

    /// The Python side answers for an explored puzzle itself wherever this is called.
    fn defined(&self) -> (&Definition, &NumberNotation) {
        let Kind::Defined(definition, numbers) = &self.0 else {
            unreachable!("its rules are code")
        };
        (definition, numbers)
    }

    fn definition(&self) -> &Definition {
        self.defined().0
    }

    /// Reads a state. A twisty puzzle may be given in any orientation, as in the program.
    pub(crate) fn read(&self, state: &PyState) -> PyResult<State> {
        match state {
            PyState::Text(text) => {
                self.definition().parse(text).map(|state| self.definition().recoloured(state))
            }
            PyState::Numbers(numbers) => self.read_numbers(numbers),
        }
        .or_raise()
    }

    fn read_numbers(&self, numbers: &[i64]) -> Result<State, Error> {
        match &self.0 {
            Kind::Defined(definition, notation) => {
                Ok(definition.recoloured(notation.read(numbers)?))
            }
            Kind::Explored(puzzle) => Ok(puzzle.state(numbers[0] as u32).expect("it was explored")),
        }
    }

    /// Returns a function that reads one row of a C-contiguous array.
    pub(crate) fn rows_of<'a>(
        &'a self,
        array: &'a PyReadonlyArray2<'_, i64>,
    ) -> PyResult<impl Fn(usize) -> Result<State, Error> + Sync + 'a> {
        let (cells, numbers) = (array.shape()[1], array.as_slice()?);
        Ok(move |row: usize| {
            let state = self.read_numbers(&numbers[row * cells..][..cells]);
            state.map_err(|error| Error::Input(format!("row {row}: {error}")))
        })
    }

    pub(crate) fn write(&self, state: &State) -> PyState {
        match &self.0 {
            Kind::Defined(definition, notation) => match notation.write(state) {
                Some(numbers) => PyState::Numbers(numbers),
                None => PyState::Text(definition.format(state)),
            },
            Kind::Explored(puzzle) => PyState::Numbers(vec![puzzle.number(state).into()]),
        }
    }

    /// Appends the integer form of a state.
    pub(crate) fn append_numbers(&self, state: &State, numbers: &mut Vec<i64>) {
        match &self.0 {
            Kind::Defined(_, notation) => numbers.extend(notation.numbers(state)),
            Kind::Explored(puzzle) => numbers.push(puzzle.number(state).into()),
        }
    }

    pub(crate) fn move_name(&self, played: Move) -> &str {
        match &self.0 {
            Kind::Defined(definition, _) => definition.move_name(played),
            Kind::Explored(puzzle) => puzzle.move_name(played),
        }
    }

    /// A move's own name, for any spelling of it that the puzzle reads.
    pub(crate) fn own_name<'a>(&'a self, name: &'a str) -> Option<&'a str> {
        match &self.0 {
            Kind::Defined(definition, _) => Some(definition.move_name(definition.find_move(name)?)),
            Kind::Explored(_) => Some(name),
        }
    }

    pub(crate) fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&played| self.move_name(played).to_owned()).collect()
    }
}

/// Makes a puzzle without the interpreter's lock, since a large definition is slow to open.
fn made(
    py: Python<'_>,
    make: impl FnOnce() -> Result<Definition, Error> + Send,
) -> PyResult<Puzzle> {
    py.detach(|| make().map(Puzzle::from)).or_raise()
}

type Neighbours<'py> = (Bound<'py, PyArray1<i64>>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Puzzle {
    #[new]
    fn new(py: Python<'_>, pickled: &str) -> PyResult<Self> {
        made(py, || Definition::from_source_text(pickled))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        (py.get_type::<Self>(), (self.definition().source_text(),))
    }

    #[staticmethod]
    fn open(py: Python<'_>, spec: &str, changes: &Changes) -> PyResult<Self> {
        let overrides = changes.of_one_puzzle()?;
        if Sweep::new(spec, &overrides, &[]).or_raise()?.into_iter().count() > 1 {
            let cause = "a range stands for several puzzles, and only `sweep` takes those";
            return Err(InputError::new_err(format!("{spec}: {cause}")));
        }
        made(py, || Definition::open_with(spec, overrides))
    }

    #[staticmethod]
    fn from_text(py: Python<'_>, file_name: &str, text: &str) -> PyResult<Self> {
        made(py, || Definition::from_text(file_name, text))
    }

    #[staticmethod]
    fn from_permutations(
        py: Python<'_>,
        name: &str,
        moves: Vec<(String, Vec<i128>)>,
        goal: &str,
        inverses: bool,
    ) -> PyResult<Self> {
        let mut builder = Definition::builder(name).goal(goal).inverses(inverses);
        // The goal is read first, so that its faults are not blamed on a move.
        let still = made(py, || builder.clone().cycles("I", "(1)").build())?;
        let cells = still.definition().goals()[0].values().len();
        for (name, sources) in &moves {
            if sources.len() != cells {
                let found = sources.len();
                let cause =
                    format!("move `{name}` lists {found} cells, but the puzzle has {cells}");
                return Err(InputError::new_err(cause));
            }
            // No puzzle has a cell `u16::MAX`, so the builder refuses it and states the rule.
            let cell = |&source: &i128| u16::try_from(source).unwrap_or(u16::MAX);
            builder = builder.permutation(name, &sources.iter().map(cell).collect::<Vec<u16>>());
        }
        made(py, || builder.build())
    }

    #[staticmethod]
    fn from_matrices(
        py: Python<'_>,
        name: &str,
        moves: Vec<(String, Vec<Vec<i64>>)>,
        modulo: i64,
        goal: Option<&str>,
        inverses: bool,
    ) -> PyResult<Self> {
        let builder = Definition::builder(name).modulo(modulo).inverses(inverses);
        let builder = goal.into_iter().fold(builder, |builder, goal| builder.goal(goal));
        made(py, || moves.iter().fold(builder, |own, (name, rows)| own.matrix(name, rows)).build())
    }

    fn changed(&self, py: Python<'_>, changes: &Changes) -> PyResult<Self> {
        let overrides = changes.of_one_puzzle()?;
        made(py, || self.definition().with(overrides))
    }

    fn name(&self) -> &str {
        self.definition().name()
    }

    fn options(&self) -> String {
        self.definition().overrides().to_string()
    }

    fn notes(&self) -> Vec<String> {
        self.definition().notes().to_vec()
    }

    fn family(&self) -> Option<String> {
        self.definition().family()
    }

    fn parameters(&self) -> Vec<(String, String)> {
        self.definition().parameters()
    }

    fn description(&self) -> String {
        self.definition().description()
    }

    fn moves(&self) -> Vec<&str> {
        self.definition().moves().map(|played| self.definition().move_name(played)).collect()
    }

    fn apply(&self, moves: &str, state: Option<PyState>) -> PyResult<PyState> {
        let from = state.map(|state| self.read(&state)).transpose()?;
        Ok(self.write(&self.definition().apply(moves, from.as_ref()).or_raise()?))
    }

    fn cells(&self) -> usize {
        self.defined().1.cells()
    }

    /// The integer forms of some states, one after another.
    fn encode<'py>(
        &self,
        py: Python<'py>,
        states: Vec<PyState>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let mut numbers = Vec::new();
        for state in &states {
            self.append_numbers(&self.read(state)?, &mut numbers);
        }
        Ok(PyArray1::from_vec(py, numbers))
    }

    fn decode(&self, states: PyReadonlyArray2<'_, i64>) -> PyResult<Vec<PyState>> {
        let state_at = self.rows_of(&states)?;
        (0..states.shape()[0]).map(|row| Ok(self.write(&state_at(row).or_raise()?))).collect()
    }

    /// The neighbours of each row by each move, and which moves are legal, both as flat arrays.
    fn neighbours<'py>(&self, states: PyReadonlyArray2<'py, i64>) -> PyResult<Neighbours<'py>> {
        let (py, rows, state_at) = (states.py(), states.shape()[0], self.rows_of(&states)?);
        let (mut numbers, mut legal) = (Vec::new(), Vec::new());
        let notation = self.defined().1;
        let append = |row| {
            state_at(row).map(|own| notation.append_neighbours(&own, &mut numbers, &mut legal))
        };
        py.detach(|| (0..rows).try_for_each(append)).or_raise()?;
        Ok((PyArray1::from_vec(py, numbers), PyArray1::from_vec(py, legal)))
    }

    fn to_toml(&self) -> PyResult<String> {
        self.definition().to_toml().or_raise()
    }
}

/// The name, an example and the rules of each built-in family.
#[pyfunction]
pub(crate) fn families() -> Vec<(&'static str, &'static str, &'static str)> {
    antipodes::families().map(|family| (family.name(), family.example(), family.about())).collect()
}

#[pyfunction]
pub(crate) fn solve(
    puzzle: &Puzzle,
    state: PyState,
    target: Option<PyState>,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Option<Vec<String>>> {
    let start = puzzle.read(&state)?;
    let case = match (target, puzzle.definition().has_pairs()) {
        (Some(target), true) => Case::pair(start, puzzle.read(&target)?),
        (None, false) => Case::new(start),
        (None, true) => return Err(InputError::new_err("an instance of this puzzle has a target")),
        (Some(_), false) => {
            return Err(InputError::new_err("only a puzzle of pairs takes a target; give a goal"));
        }
    };
    let job = Job::new(settings);
    let solution = job.run(watcher, || {
        Pathfinder::new(puzzle.definition(), &job.search)?.proven_solution(&case)
    })?;
    Ok(solution.map(|moves| puzzle.names(&moves)))
}
