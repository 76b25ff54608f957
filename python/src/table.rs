//! Tables of distances.

use std::cell::Cell;
use std::path::PathBuf;

use antipodes::{Definition, Error, Move, State, TableFile};
use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::job::{Job, watched};
use crate::options::{Settings, within};
use crate::puzzle::{Puzzle, PyState};

/// The value that marks an unsolvable state in an array of distances.
const NO_SOLUTION: i64 = -1;

/// What a user's solver says of a state, unless it says `None`.
#[derive(FromPyObject, IntoPyObject)]
enum Answer {
    Distance(i128),
    Moves(Vec<String>),
}

/// A state, its distance, and the wrong answer of a solver.
type Failure = (PyState, u32, Option<Answer>);

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Table {
    table: antipodes::Table<'static, Definition>,
    #[pyo3(get)]
    puzzle: Puzzle,
    /// The job that made the table. The table still reports its progress to this job.
    job: Job,
}

impl Table {
    fn new(table: antipodes::Table<'static, Definition>, job: Job) -> Self {
        Self { puzzle: table.puzzle().clone().into(), table, job }
    }

    /// The distance that an answer claims, or `None` if its moves do not solve the state.
    fn distance_in(&self, answer: &Answer, state: &State) -> Option<u32> {
        match answer {
            Answer::Distance(distance) => u32::try_from(*distance).ok(),
            Answer::Moves(names) => {
                let moves = names.iter().map(|name| self.puzzle.definition.find_move(name));
                self.table.length_of_solution(state, &moves.collect::<Option<Vec<Move>>>()?)
            }
        }
    }

    /// Checks `solver` on `states`. It runs on the calling thread, as any Python function expects.
    fn verify_on(
        &self,
        states: impl Iterator<Item = PyResult<antipodes::Result<(State, u32)>>>,
        solver: &Py<PyAny>,
    ) -> PyResult<Option<Failure>> {
        // The library's errors cannot carry an exception, so it waits here until the call ends.
        let raised = Cell::new(None);
        let stop = |exception: PyErr| {
            raised.set(Some(exception));
            Error::Cancelled
        };
        // The distance of the state that the solver is asked about.
        let expected = Cell::new(0);
        let states = states.map(|entry| entry.map_err(stop)?.inspect(|own| expected.set(own.1)));
        // After a mismatch only simpler states are asked about, so the last is the simplest.
        let mut last_wrong = None;
        let verified = self.table.verify_on(states, |state| {
            let answer: Option<Answer> =
                Python::attach(|py| solver.call1(py, (self.puzzle.write(state),))?.extract(py))
                    .map_err(stop)?;
            let distance = answer.as_ref().and_then(|answer| self.distance_in(answer, state));
            if distance != Some(expected.get()) {
                last_wrong = answer;
            }
            Ok(distance)
        });
        if let Some(exception) = raised.take() {
            return Err(exception);
        }
        let mismatch = verified.or_raise()?;
        Ok(mismatch.map(|own| (self.puzzle.write(&own.state), own.expected, last_wrong)))
    }
}

#[pyfunction]
pub(crate) fn search(
    puzzle: &Puzzle,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Table> {
    let job = Job::new(settings);
    let table = job.run(watcher, || {
        let table = job.search.plan(Box::new(puzzle.definition.table_puzzle()?))?.table()?;
        if let Some(shortage) = table.shortage() {
            return Err(shortage.clone().into());
        }
        table.checkpoints().remove();
        Ok(table)
    })?;
    Ok(Table::new(table, job))
}

#[pyfunction]
pub(crate) fn open_table(
    path: PathBuf,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Table> {
    let job = Job::new(settings);
    let table =
        job.run(watcher, || TableFile::open(path)?.with_settings(&job.search).into_table())?;
    Ok(Table::new(table, job))
}

#[pymethods]
impl Table {
    fn counts(&self) -> Vec<u64> {
        self.table.counts().to_vec()
    }

    fn is_complete(&self) -> bool {
        self.table.is_complete()
    }

    fn distance(&self, state: PyState) -> PyResult<Option<u32>> {
        let _call = self.job.begin_call();
        self.table.proven_distance(&self.puzzle.read(&state)?).or_raise()
    }

    fn solve(&self, state: PyState) -> PyResult<Option<Vec<String>>> {
        let _call = self.job.begin_call();
        let solution = self.table.proven_solution(&self.puzzle.read(&state)?).or_raise()?;
        Ok(solution.map(|moves| self.puzzle.names(&moves)))
    }

    /// Returns the distance of each row of `states`, which must be a C-contiguous array.
    fn distances<'py>(
        &self,
        states: PyReadonlyArray2<'py, i64>,
        watcher: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let Puzzle { definition, numbers } = &self.puzzle;
        let &[rows, cells] = states.shape() else { unreachable!("it has two axes") };
        let labels = states.as_slice()?;
        let state_at = |row: usize| match numbers.read(&labels[row * cells..][..cells]) {
            Ok(state) => Ok(definition.recoloured(state)),
            Err(error) => Err(Error::Input(format!("row {row}: {error}"))),
        };
        let distances = self.job.run(watcher, || self.table.proven_distances(rows, state_at))?;
        let distances = distances.into_iter().map(|own| own.map_or(NO_SOLUTION, i64::from));
        Ok(PyArray1::from_iter(watcher.py(), distances))
    }

    fn sample(
        &self,
        per_level: i128,
        seed: u64,
        watcher: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<Vec<PyState>>> {
        let per_level = within("per_level", per_level, 1..=u32::MAX.into())?;
        let levels = self.job.run(watcher, || self.table.sample(per_level, seed))?;
        let written = |level: &Vec<State>| level.iter().map(|own| self.puzzle.write(own)).collect();
        Ok(levels.iter().map(written).collect())
    }

    fn save(&self, path: PathBuf, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
        self.job.run(watcher, || self.table.save(path))
    }

    /// The simplest state that `solver` gets wrong, of a sample or of all.
    fn verify(
        &self,
        py: Python<'_>,
        solver: Py<PyAny>,
        sample: Option<Vec<(PyState, u32)>>,
        watcher: Py<PyAny>,
    ) -> PyResult<Option<Failure>> {
        let _call = self.job.begin_call();
        let Some(sample) = sample else {
            let total = self.table.counts().iter().sum();
            return py
                .detach(|| self.verify_on(watched(self.table.states(), total, &watcher), &solver));
        };
        let mut states = Vec::new();
        for (state, distance) in &sample {
            states.push(Ok((self.puzzle.read(state)?, *distance)));
        }
        py.detach(|| {
            self.verify_on(watched(states.into_iter(), sample.len() as u64, &watcher), &solver)
        })
    }
}
