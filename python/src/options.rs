//! The keywords that change a puzzle, set up a search and select its hardest instances.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use antipodes::{Engine, Metric, Overrides, Search};
use pyo3::prelude::*;

use crate::errors::{InputError, OrRaise};

const METRICS: [Metric; 5] =
    [Metric::Half, Metric::Quarter, Metric::Move, Metric::Step, Metric::Push];
const ENGINES: [Engine; 5] =
    [Engine::Auto, Engine::Sparse, Engine::Dense, Engine::Blocks, Engine::Dials];
const MAX_COST: i128 = 1_000_000;
const MAX_THREADS: i128 = 1024;
const LEAST_MEMORY: u64 = 1024;

/// Returns the choice called `name`, in any letter case. `keyword` is for the error message.
fn chosen<T: Copy + Display>(keyword: &str, name: &str, choices: &[T]) -> PyResult<T> {
    let names: Vec<String> = choices.iter().map(T::to_string).collect();
    match names.iter().position(|known| known.eq_ignore_ascii_case(name)) {
        Some(place) => Ok(choices[place]),
        None => {
            let names = names.join(", ");
            Err(InputError::new_err(format!("{keyword} must be one of {names}, not {name:?}")))
        }
    }
}

pub(crate) fn within<T: TryFrom<i128>>(
    keyword: &str,
    number: i128,
    range: RangeInclusive<i128>,
) -> PyResult<T> {
    T::try_from(number).ok().filter(|_| range.contains(&number)).ok_or_else(|| {
        let (least, most) = range.into_inner();
        InputError::new_err(format!("{keyword} must be from {least} to {most}, not {number}"))
    })
}

const ANY_COUNT: RangeInclusive<i128> = 0..=u32::MAX as i128;

/// What the Python side has made of the keywords that change a puzzle.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct ChangeKeywords {
    goal: Vec<String>,
    forbid: Vec<String>,
    only: Vec<String>,
    moves: Vec<String>,
    metric: Vec<String>,
    cost: Vec<(String, i128)>,
    start: Option<String>,
    no_start: bool,
    forward: bool,
    level: Option<String>,
    judge: Option<String>,
    family: Option<(String, Vec<(String, String)>)>,
}

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Changes {
    pub(crate) all_but_metric: Overrides,
    pub(crate) metrics: Vec<Metric>,
}

#[pymethods]
impl Changes {
    #[new]
    fn new(keywords: ChangeKeywords) -> PyResult<Self> {
        let mut overrides = Overrides::new().moves(keywords.moves);
        for goal in &keywords.goal {
            overrides = overrides.goal_or_file(goal).or_raise()?;
        }
        overrides = keywords.forbid.into_iter().fold(overrides, Overrides::forbid);
        overrides = keywords.only.into_iter().fold(overrides, Overrides::only);
        for (name, cost) in keywords.cost {
            overrides = overrides.cost(name, within::<u32>("a cost", cost, 0..=MAX_COST)?);
        }
        if keywords.no_start && keywords.start.is_some() {
            return Err(InputError::new_err("start and no_start cannot both be given"));
        }
        if let Some(start) = keywords.start {
            overrides = overrides.start(start);
        }
        if keywords.no_start {
            overrides = overrides.no_start();
        }
        if keywords.forward {
            overrides = overrides.forward();
        }
        if let Some(level) = keywords.level {
            overrides = overrides.level(level);
        }
        if let Some(format) = keywords.judge {
            overrides = overrides.judge(&format).or_raise()?;
        }
        if let Some((family, parameters)) = keywords.family {
            overrides = overrides.family(&family, parameters);
        }
        let metrics = keywords.metric.iter().map(|name| chosen("metric", name, &METRICS));
        Ok(Self { all_but_metric: overrides, metrics: metrics.collect::<PyResult<_>>()? })
    }
}

impl Changes {
    pub(crate) fn of_one_puzzle(&self) -> PyResult<Overrides> {
        match self.metrics[..] {
            [] => Ok(self.all_but_metric.clone()),
            [metric] => Ok(self.all_but_metric.clone().metric(metric)),
            _ => Err(InputError::new_err("only `sweep` takes several metrics")),
        }
    }
}

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Settings {
    pub(crate) search: Search,
    pub(crate) threads: usize,
    pub(crate) work_dir: Option<PathBuf>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(
        threads: Option<i128>,
        memory: Option<&str>,
        engine: &str,
        symmetry: bool,
        max_distance: Option<i128>,
        work_dir: Option<PathBuf>,
    ) -> PyResult<Self> {
        let threads = match threads {
            Some(threads) => within("threads", threads, 1..=MAX_THREADS)?,
            None => std::thread::available_parallelism().map_or(1, usize::from),
        };
        let engine = chosen("engine", engine, &ENGINES)?;
        let mut search = Search::new().threads(threads).engine(engine).symmetry(symmetry);
        if let Some(size) = memory {
            let bytes = parse_size::Config::new().with_binary().parse_size(size.trim());
            let Some(bytes) = bytes.ok().filter(|&bytes| bytes >= LEAST_MEMORY) else {
                let rule = "memory must be a number of bytes, or a size such as \"512M\" or \"4G\"";
                return Err(InputError::new_err(format!("{rule}, not {size}")));
            };
            search = search.memory(bytes);
        }
        if let Some(distance) = max_distance {
            search = search.max_distance(within("max_distance", distance, ANY_COUNT)?);
        }
        if let Some(folder) = &work_dir {
            search = search.work_dir(folder);
        }
        Ok(Self { search, threads, work_dir })
    }

    /// These settings with the keywords that only `solve` has.
    fn for_solving(
        &self,
        time_limit: Option<f64>,
        guides: Vec<PathBuf>,
        guide_dir: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut search = guides.into_iter().fold(self.search.clone(), Search::guide);
        search = guide_dir.into_iter().fold(search, Search::guide_dir);
        if let Some(seconds) = time_limit {
            let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
            let rule = format!("time_limit must be a number of seconds above 0, not {seconds}");
            search = search.time_limit(time.ok_or_else(|| InputError::new_err(rule))?);
        }
        Ok(Self { search, threads: self.threads, work_dir: self.work_dir.clone() })
    }
}

#[pyclass(frozen, module = "antipodes._native")]
pub(crate) struct Selection(pub(crate) antipodes::Selection);

#[pymethods]
impl Selection {
    #[new]
    fn new(
        hardest: Option<i128>,
        classes: bool,
        count_solutions: bool,
        dead_ends: bool,
    ) -> PyResult<Self> {
        let selection = match hardest {
            Some(limit) => antipodes::Selection::first(within("hardest", limit, ANY_COUNT)?),
            None => antipodes::Selection::default(),
        };
        Ok(Self(selection.classes(classes).count_solutions(count_solutions).dead_ends(dead_ends)))
    }
}
