//! Long work, done on other threads while the calling one listens for Ctrl-C and shows progress.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant};

use antipodes::{Cancellation, Event, Search};
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};

use crate::errors::{OrRaise, TooLargeError};
use crate::options::Settings;

/// How often signals are checked and progress is reported.
const TICK: Duration = Duration::from_millis(50);
/// How often an interrupted call checks whether its work can be cancelled yet.
const PAUSE: Duration = Duration::from_millis(1);
/// The stack of each worker thread: as large as that of a program's main thread.
const STACK_BYTES: usize = 8 << 20;

/// The fields of Python's `Progress`.
#[derive(Clone, Default, IntoPyObject)]
struct Progress {
    subject: String,
    unit: String,
    done: u64,
    total: Option<u64>,
    level: Option<u32>,
    depth: Option<u32>,
}

impl Progress {
    fn record(&mut self, event: Event<'_>) {
        match event {
            Event::Search { of, .. } => of.clone_into(&mut self.subject),
            Event::Started { unit, total, .. } => {
                let subject = std::mem::take(&mut self.subject);
                let (unit, depth) = (unit.to_owned(), self.depth);
                *self = Self { subject, unit, total, depth, ..Self::default() };
            }
            Event::Advanced(count) => self.done += count,
            Event::Level { distance, .. } => self.level = Some(distance),
            Event::LowerBound(bound) => self.depth = bound,
            _ => {}
        }
    }
}

fn locked(progress: &Mutex<Progress>) -> MutexGuard<'_, Progress> {
    progress.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Returns settings that record their progress, and that record.
fn recording(settings: &Settings) -> (Search, Arc<Mutex<Progress>>) {
    let progress = Arc::<Mutex<Progress>>::default();
    let watched = progress.clone();
    (settings.search.clone().on_progress(move |event| locked(&watched).record(event)), progress)
}

fn tell(progress: &Mutex<Progress>, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
    let progress = locked(progress).clone();
    if !progress.unit.is_empty() {
        watcher.call1((progress,))?;
    }
    Ok(())
}

/// Listens for Ctrl-C and shows progress during work on the calling thread.
pub(crate) struct Ticker {
    progress: Arc<Mutex<Progress>>,
    last_told: Instant,
}

impl Ticker {
    /// Returns a ticker, and the settings whose progress it shows.
    pub(crate) fn of(settings: &Settings) -> (Self, Search) {
        let (search, progress) = recording(settings);
        (Self { progress, last_told: Instant::now() }, search)
    }

    pub(crate) fn tick(&mut self, watcher: &Bound<'_, PyAny>) -> PyResult<()> {
        watcher.py().check_signals()?;
        if self.last_told.elapsed() < TICK {
            return Ok(());
        }
        self.last_told = Instant::now();
        tell(&self.progress, watcher)
    }
}

/// Runs a search, and later the long methods of its table.
pub(crate) struct Job {
    /// The search settings, with this job's progress observer and cancellation.
    pub(crate) search: Search,
    threads: usize,
    cancellation: Cancellation,
    progress: Arc<Mutex<Progress>>,
    /// Every call that should keep running holds a read lock. Cancelling would stop all calls, so
    /// it is done only under the write lock.
    calls: RwLock<()>,
}

impl Job {
    pub(crate) fn new(settings: &Settings) -> Self {
        let cancellation = Cancellation::new();
        let (search, progress) = recording(settings);
        let search = search.cancel_on(&cancellation);
        Self { search, threads: settings.threads, cancellation, progress, calls: RwLock::new(()) }
    }

    /// Does `work` without the interpreter's lock, and reports progress to `watcher`. An exception
    /// from `watcher` or from a signal handler stops the work, and is raised.
    pub(crate) fn run<T: Send>(
        &self,
        watcher: &Bound<'_, PyAny>,
        work: impl FnOnce() -> antipodes::Result<T> + Send,
    ) -> PyResult<T> {
        *locked(&self.progress) = Progress::default();
        let unbound = watcher.as_unbound();
        let mut result = None;
        let run_in = |pool: &ThreadPool| {
            pool.in_place_scope(|scope| {
                let call = self.begin_call();
                let (running, finished) = mpsc::channel();
                scope.spawn(|_| {
                    let _running = running;
                    result = Some(work());
                });
                let waited = self.wait(&finished, unbound);
                drop(call);
                waited.inspect_err(|_| self.stop(&finished))
            })
        };
        watcher.py().detach(|| with_own_pool(self.threads, run_in)).map_err(|error| {
            TooLargeError::new_err(format!("cannot start {} threads: {error}", self.threads))
        })??;
        let result = result.expect("the scope has waited for the work").or_raise()?;
        tell(&self.progress, watcher)?;
        Ok(result)
    }

    /// While the returned guard is held, interrupting another call cannot cancel this call.
    pub(crate) fn begin_call(&self) -> RwLockReadGuard<'_, ()> {
        self.calls.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Stops the work as soon as no other call would stop with it, unless it ends first.
    fn stop(&self, finished: &Receiver<()>) {
        while finished.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
            if let Ok(_alone) = self.calls.try_write() {
                self.cancellation.cancel();
                finished.recv().expect_err("the work only closes the channel");
                self.cancellation.reset();
            }
        }
    }

    /// Polls signals and reports progress until `finished` closes, as it does even on a panic.
    fn wait(&self, finished: &Receiver<()>, watcher: &Py<PyAny>) -> PyResult<()> {
        while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            Python::attach(|py| {
                py.check_signals().and_then(|()| tell(&self.progress, watcher.bind(py)))
            })?;
        }
        Ok(())
    }
}

/// Runs `work` with a new pool, whose threads have ended on return. The global pool's threads would
/// stay, and hang every process that is forked later.
fn with_own_pool<T>(
    threads: usize,
    work: impl FnOnce(&ThreadPool) -> T,
) -> Result<T, ThreadPoolBuildError> {
    let mut handles = Vec::new();
    let builder = ThreadPoolBuilder::new().num_threads(threads).spawn_handler(|thread| {
        handles.push(std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| thread.run())?);
        Ok(())
    });
    let result = builder.build().map(|pool| work(&pool));
    for handle in handles {
        handle.join().expect("the pool passes its panics to the caller");
    }
    result
}

/// Passes `states` through for work on the calling thread, checking signals and reporting progress
/// every [`TICK`]. `total` is the number of states.
pub(crate) fn watched<T>(
    states: impl Iterator<Item = T>,
    total: u64,
    watcher: &Py<PyAny>,
) -> impl Iterator<Item = PyResult<T>> {
    let mut last_told = Instant::now();
    (0..).zip(states).map(move |(done, state)| {
        if last_told.elapsed() >= TICK {
            let progress =
                Progress { unit: "states".into(), done, total: Some(total), ..Progress::default() };
            Python::attach(|py| py.check_signals().and_then(|()| watcher.call1(py, (progress,))))?;
            last_told = Instant::now();
        }
        Ok(state)
    })
}
