//! The analysis of several puzzles, which goes on past those that cannot be run.

use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use antipodes::{Error, ErrorKind, Member, Overview, ReportFolder, Result, Search, Skipped};
use either::for_both;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::analysis::{Analysis, Counted, Instance, count};
use crate::errors::{OrRaise, exception};
use crate::job::Job;
use crate::options::{Changes, Selection, Settings};
use crate::pickling::{Reduced, reduced, restored};
use crate::puzzle::Puzzle;

/// An item of the user's list.
#[derive(FromPyObject)]
pub(crate) enum Entry<'py> {
    /// A name or a path, which may have ranges.
    Spec(String),
    /// A puzzle object, whose changes are already applied, with its title.
    Made(String, Bound<'py, Puzzle>),
    /// The title of a puzzle that could not be made, the cause, and whether it was too large.
    Failed(String, String, bool),
}

enum Task {
    Member(Box<Member>),
    Made(String, Puzzle),
    Failed(String, Error),
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Sweep {
    reports: Vec<Arc<Counted>>,
    overview: Overview,
}

/// The position of a puzzle's entry in the user's list, the puzzle, and what was found of it.
type Found = (usize, Puzzle, (Analysis, Vec<Instance>));

/// A puzzle that could not be run, named as it would be typed, with its exception.
type Failure = (String, PyErr);

#[derive(Default)]
struct Outcome {
    sweep: Sweep,
    found: Vec<Found>,
    failures: Vec<Failure>,
}

struct Runner<'a> {
    search: &'a Search,
    settings: &'a Settings,
    selection: &'a Selection,
    skipped: Skipped,
    outcome: Outcome,
}

impl Outcome {
    fn pass_over(&mut self, title: &impl Display, error: &Error) {
        self.sweep.overview.add_failure(title, error);
        self.failures.push((title.to_string(), exception(error)));
    }
}

fn folder_name(puzzle: &Puzzle, variant: Option<&str>) -> String {
    for_both!(puzzle.searched(), own => ReportFolder::name_of(&*own, variant))
}

impl Runner<'_> {
    fn count(&mut self, entry: usize, puzzle: Puzzle, variant: Option<String>) -> Result<()> {
        let mut search = self.search.clone();
        if let Some(folder) = &self.settings.work_dir {
            search = search.work_dir(folder.join(folder_name(&puzzle, variant.as_deref())));
        }
        let (analysis, hardest) = count(&puzzle, variant, &search, self.selection)?;
        self.outcome.sweep.overview.add(&analysis.0.report);
        self.outcome.sweep.reports.push(analysis.0.clone());
        self.outcome.found.push((entry, puzzle, (analysis, hardest)));
        Ok(())
    }

    fn run_member(&mut self, entry: usize, member: &Member) -> Result<()> {
        if let Some(error) = self.skipped.ruling_out(member) {
            self.outcome.pass_over(member, error);
        } else if let Err(error) =
            member.open().and_then(|own| self.count(entry, own.into(), member.variant()))
        {
            self.outcome.pass_over(member, self.skipped.add(member, error)?);
        }
        Ok(())
    }

    fn run_made(
        &mut self,
        entry: usize,
        title: &str,
        puzzle: &Puzzle,
        has_namesake: bool,
    ) -> Result<()> {
        let variant = has_namesake.then(|| (entry + 1).to_string());
        match self.count(entry, puzzle.clone(), variant) {
            Err(error) if matches!(error.kind(), ErrorKind::Input | ErrorKind::TooLarge) => {
                self.outcome.pass_over(&title, &error);
                Ok(())
            }
            other => other,
        }
    }
}

/// Expands the entries into one task per puzzle, each with the position of its entry.
fn tasks_of(entries: &[Entry<'_>], changes: &Changes) -> Result<Vec<(usize, Task)>> {
    let mut tasks = Vec::new();
    for (place, entry) in entries.iter().enumerate() {
        let spec = match entry {
            Entry::Spec(spec) => spec,
            Entry::Made(title, puzzle) => {
                tasks.push((place, Task::Made(title.clone(), puzzle.get().clone())));
                continue;
            }
            Entry::Failed(title, cause, is_too_large) => {
                let error = if *is_too_large { Error::TooLarge } else { Error::Input };
                tasks.push((place, Task::Failed(title.clone(), error(cause.clone()))));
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
    let folder = |own: &Puzzle| folder_name(own, None).to_lowercase();
    let same = tasks.iter().filter(
        |(_, task)| matches!(task, Task::Made(_, other) if folder(other) == folder(puzzle)),
    );
    same.count() > 1
}

#[pyfunction]
pub(crate) fn sweep(
    entries: Vec<Entry<'_>>,
    changes: &Changes,
    selection: &Selection,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<(Sweep, Vec<Found>, Vec<Failure>)> {
    let tasks = tasks_of(&entries, changes).or_raise()?;
    let job = Job::new(settings);
    job.run(watcher, || {
        let mut runner = Runner {
            search: &job.search,
            settings,
            selection,
            skipped: Skipped::default(),
            outcome: Outcome::default(),
        };
        for (entry, task) in &tasks {
            match task {
                Task::Member(member) => runner.run_member(*entry, member)?,
                Task::Made(title, own) => {
                    runner.run_made(*entry, title, own, has_namesake(own, &tasks))?
                }
                Task::Failed(title, error) => runner.outcome.pass_over(title, error),
            }
        }
        let Outcome { sweep, found, failures } = runner.outcome;
        Ok((sweep, found, failures))
    })
}

#[pymethods]
impl Sweep {
    #[new]
    fn new(pickled: &str) -> PyResult<Self> {
        restored(pickled)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduced::<Self>(py, self)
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
            for report in &self.reports {
                report.write_in(&mut folder)?;
            }
            folder.write_overview(&self.overview)
        });
        written.or_raise()
    }
}
