//! The context of one job: its options, its budget, its progress and its threads.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::events::Event;
use super::expand::Monitor;
use super::options::Options;
use super::settings::{Links, Search};
use crate::definition::Definition;
use crate::index::{IndexCheck, Layout};
use crate::storage::{CheckpointStore, Processes, SavedJob, StoreSettings, StoredIndex, disk_room};
use crate::support::budget::Budget;
use crate::support::error::{Error, Result};
use crate::support::limits::{SystemLimit, available_memory};
use crate::support::shortage::{Remedy, Shortage};

/// A step that plays more moves than this gets a progress bar.
const WORTH_SHOWING: u64 = 1 << 22;

/// What every step of a job needs to know. Clones share one [`Budget`].
#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) options: Options,
    pub(crate) budget: Budget,
    /// The words before the puzzle's name in a progress bar, if only a part of it is searched.
    pub(crate) subject_prefix: &'static str,
    /// After this time the work counts as cancelled.
    deadline: Option<Instant>,
    links: Links,
}

impl Context {
    /// Reads the free memory and disk, once for the whole job.
    pub(crate) fn new(search: &Search) -> Self {
        let options = search.options.clone();
        let budget = Budget::new(
            options.memory.unwrap_or_else(available_memory),
            own_pool_size(&options).unwrap_or_else(rayon::current_num_threads),
            options.work_dir.as_deref().map(disk_room),
        );
        Self { options, budget, subject_prefix: "", deadline: None, links: search.links.clone() }
    }

    /// The system's limit, if the user has allowed more than that. A plan goes by the user's
    /// limit, which may be meant for another machine, but a run must heed both.
    pub(crate) fn tighter_limit(&self) -> Option<SystemLimit> {
        self.options.memory?;
        SystemLimit::read().filter(|limit| limit.bytes < self.budget.limit)
    }

    /// A copy of this context with another budget.
    pub(crate) fn with_budget(&self, budget: Budget) -> Self {
        Self { budget, ..self.clone() }
    }

    /// The context for work that this process does without the rest of its cluster.
    pub(crate) fn alone(&self) -> Self {
        let mut context = self.clone();
        context.links.processes = Processes::default();
        context
    }

    /// The context for a further search that the job needs. That search runs in this process alone,
    /// to its last level, and without a work folder.
    pub(crate) fn helper(&self) -> Self {
        let mut context = self.helper_with_checkpoints(None);
        context.options.work_dir = None;
        context.budget.disk = None;
        context
    }

    /// The context for a [helper](Self::helper) that uses the job's work folder, or a folder
    /// `inside` it.
    pub(crate) fn helper_with_checkpoints(&self, inside: Option<&str>) -> Self {
        let mut context = self.alone();
        context.options.max_distance = None;
        if let Some(folder) = &mut context.options.work_dir {
            folder.extend(inside);
        }
        context
    }

    /// The context for the search from the starts, which comes before the job's own search. If its
    /// levels are `kept` during that search and can go to disk, they get only half of the memory.
    pub(crate) fn exploring(&self, kept: bool) -> Self {
        let mut context = self.helper_with_checkpoints(Some("from-start"));
        context.subject_prefix = "the states from the start of ";
        if kept && self.work_dir().is_some() {
            context.budget = context.budget.share(2);
        }
        context
    }

    /// The context for solving one instance, which is cancelled when its time limit is over.
    pub(crate) fn timed_from_now(&self) -> Self {
        let deadline = self.options.time_limit.and_then(|time| Instant::now().checked_add(time));
        Self { deadline, ..self.clone() }
    }

    /// The time until the limit, if there is one.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Whether the time limit is over.
    pub(crate) fn is_late(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
    }

    /// Returns this context without its progress reports.
    pub(crate) fn silent(mut self) -> Self {
        self.links.observer = None;
        self
    }

    /// Returns a context that reports only the units that it has done, to a task of this context.
    pub(crate) fn only_advancing(mut self) -> Self {
        if let Some(observer) = self.links.observer {
            self.links.observer = Some(Arc::new(move |event| {
                if matches!(event, Event::Advanced(_)) {
                    observer(event);
                }
            }));
        }
        self
    }

    pub(crate) fn processes(&self) -> &Processes {
        &self.links.processes
    }

    pub(crate) fn work_dir(&self) -> Option<&PathBuf> {
        self.options.work_dir.as_ref()
    }

    /// The bytes of frontier cache with which a test has forced the levels onto disk.
    #[cfg(test)]
    pub(crate) fn forced_frontier_cache(&self) -> Option<u64> {
        self.links.hooks.forced_frontier_cache.filter(|_| self.budget.disk.is_some())
    }

    pub(crate) fn emit(&self, event: Event<'_>) {
        if let Some(observer) = &self.links.observer {
            observer(event);
        }
    }

    /// Runs `work` between the events that begin and end a task of `total` units.
    pub(crate) fn task<R>(&self, unit: &str, total: Option<u64>, work: impl FnOnce() -> R) -> R {
        self.between_events(Event::Started { unit, total, is_exact: false, is_even: false }, work)
    }

    /// Runs a step that plays about this many `moves`, and shows it as a task only if it is long.
    pub(crate) fn task_if_long<R>(
        &self,
        unit: &str,
        moves: u64,
        step: impl FnOnce(&dyn Monitor) -> R,
    ) -> R {
        if moves > WORTH_SHOWING {
            self.task(unit, None, || step(self))
        } else {
            step(&Silent(self))
        }
    }

    /// Runs a [task](Self::task) whose units all take about as long, so the time left can be shown.
    pub(crate) fn even_task<R>(&self, unit: &str, total: u64, work: impl FnOnce() -> R) -> R {
        self.between_events(
            Event::Started { unit, total: Some(total), is_exact: true, is_even: true },
            work,
        )
    }

    /// Runs `work` between the `started` event and the event that ends a task.
    pub(crate) fn between_events<R>(&self, started: Event<'_>, work: impl FnOnce() -> R) -> R {
        self.emit(started);
        let result = work();
        self.emit(Event::Finished);
        result
    }

    /// Runs `work` on the job's threads. They start here and end with the work, so a table that is
    /// kept holds no threads.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        let Some(threads) = own_pool_size(&self.options) else { return work() };
        if rayon::current_thread_index().is_some() && rayon::current_num_threads() == threads {
            return work();
        }
        match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => pool.install(work),
            Err(error) => {
                let cause = format!("cannot start {threads} threads: {error}");
                Err(Shortage::refused_by_system(cause).or(Remedy::FewerThreads).into())
            }
        }
    }

    /// The job that the work folder holds for a puzzle with this fingerprint, if there is one.
    pub(crate) fn saved_job(&self, fingerprint: &str) -> Option<SavedJob> {
        let job = CheckpointStore::job_in(self.work_dir()?, self.processes())?;
        (job.fingerprint == fingerprint).then_some(job)
    }

    /// Opens the work folder, if the job has one, for a count that numbers no states.
    pub(crate) fn open_store_of_count(
        &self,
        definition: &Definition,
        layout: Layout,
        version_1_method: String,
    ) -> Result<Option<Arc<CheckpointStore>>> {
        let job = SavedJob {
            puzzle: definition.name().to_owned(),
            fingerprint: definition.fingerprint(),
            index: StoredIndex::Described {
                index_version: layout.version(),
                layout,
                checks: Vec::new(),
            },
        };
        self.work_dir().map(|_| self.open_store(job, version_1_method, &|_| true)).transpose()
    }

    /// Opens the work folder, which the job must have. `version_1_method` is the line by which a
    /// checkpoint of format 1 names the same layout.
    pub(crate) fn open_store(
        &self,
        job: SavedJob,
        version_1_method: String,
        agrees_with: &dyn Fn(&[IndexCheck]) -> bool,
    ) -> Result<Arc<CheckpointStore>> {
        let settings = StoreSettings {
            folder: self.work_dir().expect("the job has a work folder"),
            processes: self.processes().clone(),
            max_distance: self.options.max_distance,
            version_1_method,
            agrees_with,
            #[cfg(test)]
            write_budget: self.links.hooks.write_budget.clone(),
        };
        CheckpointStore::open(job, &settings)
    }
}

impl Monitor for Context {
    fn advance(&self, count: u64) {
        self.emit(Event::Advanced(count));
    }

    fn check_cancelled(&self) -> Result<()> {
        if self.links.cancellation.is_cancelled() || self.is_late() {
            Err(Error::Cancelled)
        } else {
            Ok(())
        }
    }
}

/// A context that shows no progress.
struct Silent<'a>(&'a Context);

impl Monitor for Silent<'_> {
    fn advance(&self, _: u64) {}

    fn check_cancelled(&self) -> Result<()> {
        self.0.check_cancelled()
    }
}

/// The number of threads that the user asked for. To `rayon`, 0 means its default.
fn own_pool_size(options: &Options) -> Option<usize> {
    options.threads.filter(|&threads| threads > 0)
}
