//! The context of one job: its options, its budget, its progress and its threads.

use std::path::PathBuf;
use std::sync::Arc;

use super::events::Event;
use super::footprint::Budget;
use super::options::Options;
use super::settings::{Links, Search};
use crate::definition::Definition;
use crate::engine::Monitor;
use crate::index::{Probe, Space};
use crate::puzzle::{Handle, Puzzle};
use crate::storage::{CheckpointStore, Job, Processes, StoreSettings, disk_room};
use crate::support::error::{Error, Result};
use crate::support::limits::{SystemLimit, available_memory};
use crate::support::phrases::counted;
use crate::support::shortage::{Remedy, Shortage};

/// The overhead has room for a puzzle of ordinary size, which then changes no plan.
const WITHIN_OVERHEAD: u64 = 1 << 17;

#[derive(Clone)]
pub(crate) struct Context {
    pub(crate) options: Options,
    pub(crate) budget: Budget,
    /// What goes before a puzzle's name, if its searches are of only a part of it.
    pub(super) subject_prefix: &'static str,
    links: Links,
}

impl Context {
    /// Reads the free memory and disk, once for the whole job.
    pub(crate) fn new(search: &Search) -> Self {
        let options = search.options.clone();
        let budget = Budget {
            limit: options.memory.unwrap_or_else(available_memory),
            threads: own_pool_size(&options).unwrap_or_else(rayon::current_num_threads),
            processes: search.links.processes.count(),
            held: 0,
            disk: options.work_dir.as_deref().map(disk_room),
            #[cfg(test)]
            forced_staging: search.links.hooks.forced_staging,
        };
        Self { options, budget, subject_prefix: "", links: search.links.clone() }
    }

    /// Reduces a puzzle, and sets aside the memory that it then holds. Refuses one that has too
    /// many goals or moves for that.
    pub(crate) fn space_of<'p, P: Puzzle + 'p>(
        &mut self,
        puzzle: Handle<'p, P>,
    ) -> Result<Space<'p, P>> {
        let starts = Vec::from_iter(puzzle.start());
        self.space_from(puzzle, starts)
    }

    /// The same, with these starts in place of the puzzle's own.
    pub(crate) fn space_from<'p, P: Puzzle + 'p>(
        &mut self,
        puzzle: Handle<'p, P>,
        starts: Vec<P::State>,
    ) -> Result<Space<'p, P>> {
        if let Some((definition, _)) = Definition::behind(&*puzzle) {
            // The reduced rules are a second copy, and an engine has a rank for each goal.
            let rules = &definition.rules;
            let bytes = 2 * rules.bytes() + (size_of::<u64>() * rules.goals.len()) as u64;
            if bytes > self.budget.beside(0) {
                let goals = counted(rules.goals.len(), "goal");
                let job_needs =
                    format!("the moves and the {goals} of {} alone need", definition.name());
                let needed = self.budget.with_overhead(bytes);
                let shortage = Shortage::of_memory(&job_needs, needed, self.budget.limit);
                return Err(shortage.without_a_known_cure().into());
            }
            self.hold(bytes);
        }
        Space::new(puzzle, starts)
    }

    /// Sets memory aside for as long as the job lasts.
    pub(crate) fn hold(&mut self, bytes: u64) {
        if bytes > WITHIN_OVERHEAD {
            self.budget.held += bytes;
        }
    }

    /// The system's limit, if the user has allowed more than that. A plan goes by the user's
    /// limit, which may be meant for another machine, but a run must heed both.
    pub(super) fn tighter_limit(&self) -> Option<SystemLimit> {
        self.options.memory?;
        SystemLimit::read().filter(|limit| limit.bytes < self.budget.limit)
    }

    /// For work that this process does without the others.
    pub(crate) fn alone(&self) -> Self {
        let mut context = self.clone();
        context.links.processes = Processes::default();
        context.budget.processes = 1;
        context
    }

    /// For a search that serves the job: alone, whole, and without checkpoints.
    pub(crate) fn helper(&self) -> Self {
        let mut context = self.alone();
        context.options.max_distance = None;
        context.options.work_dir = None;
        context.budget.disk = None;
        context
    }

    /// The same, but with the job's work folder, or a folder inside it.
    pub(crate) fn helper_with_checkpoints(&self, inside: Option<&str>) -> Self {
        let mut context = self.alone();
        context.options.max_distance = None;
        if let Some(folder) = &mut context.options.work_dir {
            folder.extend(inside);
        }
        context
    }

    /// For the search from the starts, which comes before the job's own. If its levels are `kept`
    /// for that and can go to disk, they leave it half of the memory.
    pub(super) fn exploring(&self, kept: bool) -> Self {
        let mut context = self.helper_with_checkpoints(Some("from-start"));
        context.subject_prefix = "the states from the start of ";
        if kept && self.work_dir().is_some() {
            context.budget = context.budget.share(2);
        }
        context
    }

    pub(crate) fn silent(mut self) -> Self {
        self.links.observer = None;
        self
    }

    pub(crate) fn processes(&self) -> &Processes {
        &self.links.processes
    }

    pub(crate) fn work_dir(&self) -> Option<&PathBuf> {
        self.options.work_dir.as_ref()
    }

    pub(crate) fn emit(&self, event: Event<'_>) {
        if let Some(observer) = &self.links.observer {
            observer(event);
        }
    }

    /// Runs `work` between the events that begin and end a task.
    pub(crate) fn task<R>(&self, unit: &str, total: Option<u64>, work: impl FnOnce() -> R) -> R {
        self.between_events(Event::Started { unit, total, is_even: false }, work)
    }

    /// The same where each of the `total` takes about as long.
    pub(crate) fn even_task<R>(&self, unit: &str, total: u64, work: impl FnOnce() -> R) -> R {
        self.between_events(Event::Started { unit, total: Some(total), is_even: true }, work)
    }

    fn between_events<R>(&self, started: Event<'_>, work: impl FnOnce() -> R) -> R {
        self.emit(started);
        let result = work();
        self.emit(Event::Finished);
        result
    }

    /// Runs `work` on the job's threads. They are started here, and end with it, so that a table
    /// which is kept holds none.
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

    /// The job that the work folder holds for a puzzle with this fingerprint, if any.
    pub(super) fn saved_job(&self, fingerprint: &str) -> Option<Job> {
        let job = CheckpointStore::job_in(self.work_dir()?, self.processes())?;
        (job.fingerprint == fingerprint).then_some(job)
    }

    /// Opens the work folder, which the job must have.
    pub(crate) fn open_store(
        &self,
        job: Job,
        version_1_method: String,
        agrees_with: &dyn Fn(&[Probe]) -> bool,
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
        if self.links.cancellation.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// To `rayon`, 0 threads means its default.
fn own_pool_size(options: &Options) -> Option<usize> {
    options.threads.filter(|&threads| threads > 0)
}
