//! The analysis of several puzzles, which goes on past those that cannot be run.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use antipodes::{Error, ErrorKind, Member, Overview, ReportFolder, Result, Search, Skipped};
use pyo3::prelude::*;

use crate::analysis::{Analysis, Counted};
use crate::errors::{OrRaise, exception};
use crate::job::Job;
use crate::options::{Changes, Selection, Settings};
use crate::puzzle::Puzzle;

/// An item of the user's list.
#[derive(FromPyObject)]
pub(crate) enum Entry<'py> {
    /// A name or a path, which may have ranges.
    Spec(String),
    /// A puzzle object, whose changes are already applied.
    Made(Bound<'py, Puzzle>),
    /// The title of a puzzle that could not be made, and the cause.
    Invalid(String, String),
}

enum Task {
    Member(Box<Member>),
    Made(Puzzle),
    Invalid(String, Error),
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Default)]
pub(crate) struct Sweep {
    /// Each analysis, with the position of its entry in the user's list.
    #[pyo3(get)]
    results: Vec<(usize, Analysis)>,
    /// Each puzzle that could not be run, named as it would be typed, with its exception.
    failures: Vec<(String, PyErr)>,
    overview: Overview,
}

struct Runner<'a> {
    search: &'a Search,
    settings: &'a Settings,
    selection: &'a Selection,
    skipped: Skipped,
    sweep: Sweep,
}

impl Sweep {
    fn add(&mut self, entry: usize, counted: Counted) {
        self.overview.add(&counted.report);
        self.results.push((entry, Analysis(Arc::new(counted))));
    }

    fn pass_over(&mut self, title: &impl Display, error: &Error) {
        self.overview.add_failure(title, error);
        self.failures.push((title.to_string(), exception(error)));
    }
}

impl Runner<'_> {
    fn count(&self, puzzle: Puzzle, variant: Option<String>) -> Result<Counted> {
        let mut search = self.search.clone();
        if let Some(folder) = &self.settings.work_dir {
            let own = ReportFolder::name_of(&*puzzle.definition, variant.as_deref());
            search = search.work_dir(folder.join(own));
        }
        Counted::new(puzzle, variant, &search, self.selection)
    }

    fn run_member(&mut self, entry: usize, member: &Member) -> Result<()> {
        if let Some(error) = self.skipped.ruling_out(member) {
            self.sweep.pass_over(member, error);
            return Ok(());
        }
        match member.open().and_then(|own| self.count(own.into(), member.variant())) {
            Ok(counted) => self.sweep.add(entry, counted),
            Err(error) => self.sweep.pass_over(member, self.skipped.add(member, error)?),
        }
        Ok(())
    }

    fn run_made(&mut self, entry: usize, puzzle: &Puzzle, has_namesake: bool) -> Result<()> {
        let variant = has_namesake.then(|| (entry + 1).to_string());
        match self.count(puzzle.clone(), variant) {
            Ok(counted) => self.sweep.add(entry, counted),
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge) => {
                let definition = &puzzle.definition;
                let title = format!("{} {}", definition.name(), definition.overrides());
                self.sweep.pass_over(&title.trim_end(), &error);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}

/// Expands the entries into one task per puzzle, each with the position of its entry.
fn tasks_of(entries: &[Entry<'_>], changes: &Changes) -> Result<Vec<(usize, Task)>> {
    let mut tasks = Vec::new();
    for (place, entry) in entries.iter().enumerate() {
        let spec = match entry {
            Entry::Spec(spec) => spec,
            Entry::Made(puzzle) => {
                tasks.push((place, Task::Made(puzzle.get().clone())));
                continue;
            }
            Entry::Invalid(title, cause) => {
                tasks.push((place, Task::Invalid(title.clone(), Error::Input(cause.clone()))));
                continue;
            }
        };
        for member in antipodes::Sweep::new(spec, &changes.all_but_metric, &changes.metrics)? {
            // Ranges may overlap.
            if !tasks.iter().any(|(_, task)| matches!(task, Task::Member(own) if **own == member)) {
                tasks.push((place, Task::Member(Box::new(member))));
            }
        }
    }
    Ok(tasks)
}

/// Whether another puzzle that was made beforehand would get the same folder.
fn has_namesake(puzzle: &Puzzle, tasks: &[(usize, Task)]) -> bool {
    let folder = |own: &Puzzle| ReportFolder::name_of(&*own.definition, None).to_lowercase();
    let same = tasks
        .iter()
        .filter(|(_, task)| matches!(task, Task::Made(other) if folder(other) == folder(puzzle)));
    same.count() > 1
}

#[pyfunction]
pub(crate) fn sweep(
    entries: Vec<Entry<'_>>,
    changes: &Changes,
    selection: &Selection,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Sweep> {
    let tasks = tasks_of(&entries, changes).or_raise()?;
    let job = Job::new(settings);
    job.run(watcher, || {
        let mut runner = Runner {
            search: &job.search,
            settings,
            selection,
            skipped: Skipped::default(),
            sweep: Sweep::default(),
        };
        for (entry, task) in &tasks {
            match task {
                Task::Member(member) => runner.run_member(*entry, member)?,
                Task::Made(own) => runner.run_made(*entry, own, has_namesake(own, &tasks))?,
                Task::Invalid(title, error) => runner.sweep.pass_over(title, error),
            }
        }
        Ok(runner.sweep)
    })
}

#[pymethods]
impl Sweep {
    fn failures(&self, py: Python<'_>) -> Vec<(&str, PyErr)> {
        self.failures.iter().map(|(member, error)| (member.as_str(), error.clone_ref(py))).collect()
    }

    fn text(&self) -> String {
        self.overview.to_string()
    }

    fn chart(&self) -> Option<String> {
        self.overview.chart()
    }

    fn write(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let written = py.detach(|| {
            let mut folder = ReportFolder::new(folder)?;
            folder.reserve_overview()?;
            for (_, result) in &self.results {
                result.0.write_in(&mut folder)?;
            }
            folder.write_overview(&self.overview)
        });
        written.or_raise()
    }
}
