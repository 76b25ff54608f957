//! The analysis of one puzzle. A result keeps no table and no puzzle, so it is small.

use std::path::PathBuf;
use std::sync::Arc;

use antipodes::{Hardest, Level, Move, Report, ReportFolder, Result, Search, State};
use either::for_both;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::errors::OrRaise;
use crate::job::Job;
use crate::options::{Selection, Settings};
use crate::pickling::{Reduced, reduced, restored};
use crate::puzzle::{Puzzle, PyState};

/// The fields of Python's `Analysis` that are figures.
#[derive(IntoPyObject)]
struct Figures {
    total: u128,
    max_distance: u32,
    hardest_count: u128,
    mean_distance: f64,
    diameter_min: u32,
    diameter_max: Option<u32>,
    complete: bool,
    unsolvable: Option<u128>,
}

/// What Python's `Instance` is made of.
#[derive(IntoPyObject)]
pub(crate) struct Instance {
    state: PyState,
    target: Option<PyState>,
    solution: Vec<String>,
    class_size: Option<usize>,
    solution_count: Option<String>,
}

/// What Python's `Level` is made of.
#[derive(IntoPyObject)]
struct GameLevel {
    state: String,
    distance: u32,
    component_size: u64,
    solution: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Counted {
    pub(crate) report: Report,
    /// The variant that tells this report's folder from another folder of the same puzzle.
    variant: Option<String>,
}

impl Counted {
    pub(crate) fn write_in(&self, folder: &mut ReportFolder) -> Result<PathBuf> {
        folder.write_report(&self.report, self.variant.as_deref())
    }
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Clone)]
pub(crate) struct Analysis(pub(crate) Arc<Counted>);

/// Analyzes a puzzle, and lists its selected hardest instances.
pub(crate) fn count(
    puzzle: &Puzzle,
    variant: Option<String>,
    search: &Search,
    selection: &Selection,
) -> Result<(Analysis, Vec<Instance>)> {
    let mut hardest = Vec::new();
    let keep = |instance: &Hardest<State, Move>| {
        hardest.push(Instance {
            state: puzzle.write(&instance.case.start),
            target: instance.case.target.as_ref().map(|target| puzzle.write(target)),
            solution: puzzle.names(&instance.solution),
            class_size: instance.class_size,
            solution_count: instance.solution_count.clone(),
        });
    };
    let report = for_both!(puzzle.searched(), own => {
        let analysis = search.clone().keep_table(selection.0.keep_table()).analyze(own)?;
        if let Some(shortage) = analysis.shortage() {
            return Err(shortage.clone().into());
        }
        let report = analysis.whole_report(selection.0, keep)?;
        analysis.checkpoints().remove();
        report
    });
    Ok((Analysis(Arc::new(Counted { report, variant })), hardest))
}

#[pyfunction]
pub(crate) fn analyze(
    puzzle: &Puzzle,
    selection: &Selection,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<(Analysis, Vec<Instance>)> {
    let job = Job::new(settings);
    job.run(watcher, || count(puzzle, None, &job.search, selection))
}

#[pymethods]
impl Analysis {
    #[new]
    fn new(pickled: &str) -> PyResult<Self> {
        Ok(Self(Arc::new(restored(pickled)?)))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduced::<Self>(py, &*self.0)
    }

    fn figures(&self) -> Figures {
        let distribution = self.0.report.distribution();
        Figures {
            total: distribution.total(),
            max_distance: distribution.max_distance(),
            hardest_count: distribution.hardest_count(),
            mean_distance: distribution.mean(),
            diameter_min: distribution.diameter().low,
            diameter_max: distribution.diameter().high,
            complete: distribution.is_complete(),
            unsolvable: distribution.unsolvable(),
        }
    }

    fn levels(&self) -> Vec<(u32, u128)> {
        self.0.report.distribution().levels().collect()
    }

    fn components(&self) -> Option<Vec<u128>> {
        self.0.report.distribution().components().map(<[_]>::to_vec)
    }

    fn game_levels(&self) -> Vec<GameLevel> {
        let levels = self.0.report.levels().into_iter();
        levels
            .map(|Level { state, distance, component_size, solution, .. }| GameLevel {
                state,
                distance,
                component_size,
                solution,
            })
            .collect()
    }

    fn start_distance(&self) -> PyResult<Option<u32>> {
        self.0.report.proven_start_distance().or_raise()
    }

    fn start_solutions(&self) -> Option<&str> {
        self.0.report.distribution().start_solutions()
    }

    fn text(&self) -> String {
        self.0.report.to_string()
    }

    fn chart(&self) -> String {
        self.0.report.chart()
    }

    fn write(&self, py: Python<'_>, folder: PathBuf) -> PyResult<PathBuf> {
        let written = py.detach(|| {
            let mut folder = ReportFolder::new(folder)?;
            let path = self.0.write_in(&mut folder)?;
            folder.write_index().map(|()| path)
        });
        written.or_raise()
    }
}
