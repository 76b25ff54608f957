//! Tables of distances.

use std::cell::Cell;
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::Mutex;

use antipodes::{Definition, Error, ExploredPuzzle, KeepTable, State, TableFile};
use either::{Either, for_both};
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

/// The distance of each sampled state, and the integer forms of those states one after another.
type Sample<'py> = (Vec<u32>, Bound<'py, PyArray1<i64>>);

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Table {
    table: Either<antipodes::Table<'static, Definition>, antipodes::Table<'static, ExploredPuzzle>>,
    #[pyo3(get)]
    puzzle: Puzzle,
    /// The job that made the table. The table still reports its progress to this job.
    job: Job,
}

impl Table {
    fn new(table: antipodes::Table<'static, Definition>, job: Job) -> Self {
        Self { puzzle: table.puzzle().clone().into(), table: Either::Left(table), job }
    }

    /// The distance that an answer claims, or `None` if its moves do not solve the state.
    fn distance_in(&self, answer: &Answer, state: &State) -> Option<u32> {
        match answer {
            Answer::Distance(distance) => u32::try_from(*distance).ok(),
            Answer::Moves(names) => {
                let names = names.iter().map(|name| self.puzzle.own_name(name));
                let names = names.collect::<Option<Vec<&str>>>()?;
                for_both!(&self.table, table => table.length_of_solution_by(state, &names, |&played, &name| {
                    self.puzzle.move_name(played) == name
                }))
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
        let ask = |state: &State| {
            let answer: Option<Answer> =
                Python::attach(|py| solver.call1(py, (self.puzzle.write(state),))?.extract(py))
                    .map_err(stop)?;
            let distance = answer.as_ref().and_then(|answer| self.distance_in(answer, state));
            if distance != Some(expected.get()) {
                last_wrong = answer;
            }
            Ok(distance)
        };
        let verified = for_both!(&self.table, table => table.verify_on(states, ask));
        if let Some(exception) = raised.take() {
            return Err(exception);
        }
        let mismatch = verified.or_raise()?;
        Ok(mismatch.map(|own| (self.puzzle.write(&own.state), own.expected, last_wrong)))
    }
}

type States = Box<dyn Iterator<Item = antipodes::Result<State>> + Send>;

#[pyclass(module = "antipodes._native")]
pub(crate) struct DeadEnds {
    states: Mutex<States>,
    puzzle: Puzzle,
}

#[pymethods]
impl DeadEnds {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__(&mut self) -> PyResult<Option<PyState>> {
        let next = self.states.get_mut().expect("no thread shares the list").next();
        Ok(next.transpose().or_raise()?.map(|state| self.puzzle.write(&state)))
    }
}

#[pyfunction]
pub(crate) fn search(
    puzzle: &Puzzle,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Table> {
    let job = Job::new(settings);
    match puzzle.searched() {
        Either::Left(definition) => {
            let table =
                job.run(watcher, || whole_table(&job, Box::new(definition.table_puzzle()?)))?;
            Ok(Table::new(table, job))
        }
        Either::Right(explored) => {
            let table = job.run(watcher, || whole_table(&job, explored))?;
            Ok(Table { table: Either::Right(table), puzzle: puzzle.clone(), job })
        }
    }
}

fn whole_table<P: antipodes::Puzzle + 'static>(
    job: &Job,
    puzzle: impl Deref<Target = P> + Send + Sync + 'static,
) -> antipodes::Result<antipodes::Table<'static, P>> {
    let table = job.search.clone().keep_table(KeepTable::Always).plan(puzzle)?.table()?;
    if let Some(shortage) = table.shortage() {
        return Err(shortage.clone().into());
    }
    table.checkpoints().remove();
    Ok(table)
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
    fn levels(&self) -> Vec<(u32, u64)> {
        for_both!(&self.table, table => table.levels().collect())
    }

    fn is_complete(&self) -> bool {
        for_both!(&self.table, table => table.is_complete())
    }

    fn distance(&self, state: PyState) -> PyResult<Option<u32>> {
        let _call = self.job.begin_call();
        let state = self.puzzle.read(&state)?;
        for_both!(&self.table, table => table.proven_distance(&state)).or_raise()
    }

    fn solve(&self, state: PyState) -> PyResult<Option<Vec<String>>> {
        let _call = self.job.begin_call();
        let state = self.puzzle.read(&state)?;
        let solution = for_both!(&self.table, table => table.proven_solution(&state)).or_raise()?;
        Ok(solution.map(|moves| self.puzzle.names(&moves)))
    }

    /// Returns the distance of each row of `states`, which must be a C-contiguous array.
    fn distances<'py>(
        &self,
        states: PyReadonlyArray2<'py, i64>,
        watcher: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (rows, state_at) = (states.shape()[0], &self.puzzle.rows_of(&states)?);
        let look_up = || for_both!(&self.table, table => table.proven_distances(rows, state_at));
        let distances = self.job.run(watcher, look_up)?;
        let distances = distances.into_iter().map(|own| own.map_or(NO_SOLUTION, i64::from));
        Ok(PyArray1::from_iter(watcher.py(), distances))
    }

    fn sample<'py>(
        &self,
        per_level: i128,
        seed: u64,
        watcher: &Bound<'py, PyAny>,
    ) -> PyResult<Sample<'py>> {
        let per_level = within("per_level", per_level, 1..=u32::MAX.into())?;
        let draw = || for_both!(&self.table, table => table.sample_by_distance(per_level, seed));
        let (mut distances, mut numbers) = (Vec::new(), Vec::new());
        for (distance, states) in self.job.run(watcher, draw)? {
            distances.extend(states.iter().map(|_| distance));
            states.iter().for_each(|state| self.puzzle.append_numbers(state, &mut numbers));
        }
        Ok((distances, PyArray1::from_vec(watcher.py(), numbers)))
    }

    fn dead_ends(&self) -> PyResult<DeadEnds> {
        let states: States =
            for_both!(&self.table, table => Box::new(table.dead_ends().or_raise()?));
        Ok(DeadEnds { states: Mutex::new(states), puzzle: self.puzzle.clone() })
    }

    fn save(&self, path: PathBuf, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
        self.job.run(watcher, || for_both!(&self.table, table => table.save(path)))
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
            let total = self.levels().iter().map(|&(_, count)| count).sum();
            return py.detach(|| {
                for_both!(&self.table, table => self.verify_on(watched(table.states(), total, &watcher), &solver))
            });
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
