//! Puzzles, their states and their moves.

use std::sync::Arc;

use antipodes::{
    Case, Definition, Error, Move, NumberNotation, Pathfinder, Puzzle as _, State, Sweep,
};
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise};
use crate::job::Job;
use crate::options::{Changes, Settings};

/// A state in Python: a list of numbers if all labels are numbers, and otherwise text.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub(crate) enum PyState {
    Text(String),
    Numbers(Vec<i64>),
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Clone)]
pub(crate) struct Puzzle {
    pub(crate) definition: Arc<Definition>,
    pub(crate) numbers: Arc<NumberNotation>,
}

impl From<Definition> for Puzzle {
    fn from(definition: Definition) -> Self {
        Self {
            numbers: Arc::new(NumberNotation::of(&definition)),
            definition: Arc::new(definition),
        }
    }
}

impl Puzzle {
    /// Reads a state. A twisty puzzle may be given in any orientation, as in the program.
    pub(crate) fn read(&self, state: &PyState) -> PyResult<State> {
        let state = match state {
            PyState::Text(text) => self.definition.parse(text),
            PyState::Numbers(numbers) => self.numbers.read(numbers),
        };
        Ok(self.definition.recoloured(state.or_raise()?))
    }

    pub(crate) fn write(&self, state: &State) -> PyState {
        match self.numbers.write(state) {
            Some(numbers) => PyState::Numbers(numbers),
            None => PyState::Text(self.definition.format(state)),
        }
    }

    pub(crate) fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&played| self.definition.move_name(played).to_owned()).collect()
    }
}

/// Makes a puzzle without the interpreter's lock, since a large definition is slow to open.
fn made(
    py: Python<'_>,
    make: impl FnOnce() -> Result<Definition, Error> + Send,
) -> PyResult<Puzzle> {
    py.detach(|| make().map(Puzzle::from)).or_raise()
}

#[pymethods]
impl Puzzle {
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
        let cells = still.definition.goals()[0].values().len();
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

    fn changed(&self, py: Python<'_>, changes: &Changes) -> PyResult<Self> {
        let overrides = changes.of_one_puzzle()?;
        made(py, || self.definition.with(overrides))
    }

    fn name(&self) -> &str {
        self.definition.name()
    }

    fn options(&self) -> String {
        self.definition.overrides().to_string()
    }

    fn notes(&self) -> Vec<String> {
        self.definition.notes().to_vec()
    }

    fn parameters(&self) -> Vec<(String, String)> {
        self.definition.parameters()
    }

    fn description(&self) -> String {
        self.definition.description()
    }

    fn moves(&self) -> Vec<&str> {
        self.definition.moves().map(|played| self.definition.move_name(played)).collect()
    }

    fn apply(&self, moves: &str, state: Option<PyState>) -> PyResult<PyState> {
        let from = state.map(|state| self.read(&state)).transpose()?;
        Ok(self.write(&self.definition.apply(moves, from.as_ref()).or_raise()?))
    }

    fn to_toml(&self) -> PyResult<String> {
        self.definition.to_toml().or_raise()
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
    let case = match (target, puzzle.definition.has_pairs()) {
        (Some(target), true) => Case::pair(start, puzzle.read(&target)?),
        (None, false) => Case::new(start),
        (None, true) => return Err(InputError::new_err("an instance of this puzzle has a target")),
        (Some(_), false) => {
            return Err(InputError::new_err("only a puzzle of pairs takes a target; give a goal"));
        }
    };
    let job = Job::new(settings);
    let solution = job.run(watcher, || {
        Pathfinder::new(&puzzle.definition, &job.search)?.proven_solution(&case)
    })?;
    Ok(solution.map(|moves| puzzle.names(&moves)))
}
