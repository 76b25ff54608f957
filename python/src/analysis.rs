//! The analysis of one puzzle. A result keeps no table, so it is small.

use std::path::PathBuf;
use std::sync::Arc;

use antipodes::{Hardest, Move, Report, ReportFolder, Result, Search, State};
use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::job::Job;
use crate::options::{Selection, Settings};
use crate::puzzle::{Puzzle, PyState};

/// The fields of Python's `Analysis` that are figures.
#[derive(IntoPyObject)]
struct Figures {
    counts: Vec<u128>,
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
struct Instance {
    state: PyState,
    target: Option<PyState>,
    solution: Vec<String>,
    class_size: Option<usize>,
    solution_count: Option<String>,
}

pub(crate) struct Counted {
    puzzle: Puzzle,
    /// The variant that tells this report's folder from another folder of the same puzzle.
    variant: Option<String>,
    pub(crate) report: Report,
    hardest: Vec<Hardest<State, Move>>,
}

impl Counted {
    pub(crate) fn new(
        puzzle: Puzzle,
        variant: Option<String>,
        search: &Search,
        selection: &Selection,
    ) -> Result<Self> {
        let analysis = search.analyze(puzzle.definition.clone())?;
        if let Some(shortage) = analysis.shortage() {
            return Err(shortage.clone().into());
        }
        let mut hardest = Vec::new();
        let report =
            analysis.whole_report(selection.0, |instance| hardest.push(instance.clone()))?;
        analysis.checkpoints().remove();
        Ok(Self { puzzle, variant, report, hardest })
    }

    pub(crate) fn write_in(&self, folder: &mut ReportFolder) -> Result<PathBuf> {
        let place = folder.reserve_variant(&*self.puzzle.definition, self.variant.as_deref())?;
        place.write_report(&self.report)
    }
}

#[pyclass(frozen, module = "antipodes._native")]
#[derive(Clone)]
pub(crate) struct Analysis(pub(crate) Arc<Counted>);

#[pyfunction]
pub(crate) fn analyze(
    puzzle: &Puzzle,
    selection: &Selection,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<Analysis> {
    let job = Job::new(settings);
    let counted =
        job.run(watcher, || Counted::new(puzzle.clone(), None, &job.search, selection))?;
    Ok(Analysis(Arc::new(counted)))
}

#[pymethods]
impl Analysis {
    fn puzzle(&self) -> Puzzle {
        self.0.puzzle.clone()
    }

    fn figures(&self) -> Figures {
        let distribution = self.0.report.distribution();
        Figures {
            counts: distribution.counts().to_vec(),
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

    fn start_distance(&self) -> PyResult<Option<u32>> {
        self.0.report.proven_start_distance().or_raise()
    }

    fn hardest(&self) -> Vec<Instance> {
        let Counted { puzzle, hardest, .. } = &*self.0;
        let instances = hardest.iter().map(|instance| Instance {
            state: puzzle.write(&instance.case.start),
            target: instance.case.target.as_ref().map(|target| puzzle.write(target)),
            solution: puzzle.names(&instance.solution),
            class_size: instance.class_size,
            solution_count: instance.solution_count.clone(),
        });
        instances.collect()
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
