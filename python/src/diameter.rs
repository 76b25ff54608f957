//! A puzzle's diameter, radius and eccentricities.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use antipodes::{DiameterReport, KeepTable};
use either::for_both;
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise};
use crate::job::Job;
use crate::options::Settings;
use crate::pickling::{Reduced, reduced, restored};
use crate::puzzle::{Puzzle, PyState};

/// The cap on a time limit: about thirty years.
const MAX_SECONDS: f64 = 1e9;

/// The fields of Python's `Diameter` that are figures.
#[derive(IntoPyObject)]
pub(crate) struct Figures {
    diameter_min: u32,
    diameter_max: Option<u32>,
    radius_min: u32,
    radius_max: Option<u32>,
    eccentricities: BTreeMap<u32, u128>,
    farthest: Option<(PyState, PyState)>,
    disconnected: bool,
}

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Diameter(DiameterReport);

#[pyfunction]
pub(crate) fn diameter(
    puzzle: &Puzzle,
    time_limit: f64,
    settings: &Settings,
    watcher: &Bound<'_, PyAny>,
) -> PyResult<(Diameter, Figures)> {
    if time_limit.is_nan() || time_limit <= 0.0 {
        return Err(InputError::new_err("time_limit must be a number of seconds above 0"));
    }
    let time_limit = Duration::from_secs_f64(time_limit.min(MAX_SECONDS));
    let job = Job::new(settings);
    let (report, found) = job.run(watcher, || {
        for_both!(puzzle.searched(), own => {
            let mut found = job.search.clone().keep_table(KeepTable::Always).plan(&*own)?.diameter(time_limit)?;
            // Checkpoint files are deleted only with their last handle, so take it out of the result.
            std::mem::take(&mut found.checkpoints).remove();
            Ok((DiameterReport::new(&*own, &found), found))
        })
    })?;
    let farthest = found
        .farthest
        .as_ref()
        .and_then(|pair| Some((puzzle.write(&pair.start), puzzle.write(pair.target.as_ref()?))));
    let figures = Figures {
        diameter_min: found.diameter.low,
        diameter_max: found.diameter.high,
        radius_min: found.radius.low,
        radius_max: found.radius.high,
        eccentricities: found.eccentricities,
        farthest,
        disconnected: found.disconnected,
    };
    Ok((Diameter(report), figures))
}

#[pymethods]
impl Diameter {
    #[new]
    fn new(pickled: &str) -> PyResult<Self> {
        restored(pickled).map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> Reduced<'py> {
        reduced::<Self>(py, &self.0)
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn write(&self, py: Python<'_>, folder: PathBuf) -> PyResult<PathBuf> {
        py.detach(|| self.0.write(folder)).or_raise()
    }
}
