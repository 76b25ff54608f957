//! The settings that a user gives a job.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use super::events::{Cancellation, Event, Observer};
use super::options::{Engine, KeepTable, Kernel, Options};
use crate::storage::Processes;

/// The settings of a search, which any number of jobs can share.
///
/// [`run`](Self::run) gives a table and [`analyze`](Self::analyze) an analysis. Both are short for
/// making a [`plan`](Self::plan) and carrying it out.
///
/// ```
/// use antipodes::{Definition, Search};
///
/// let cube = Definition::open("cube222")?;
/// let table = Search::new().threads(2).max_distance(3).run(&cube)?;
/// assert_eq!(table.counts(), [1, 9, 54, 321]);
/// assert!(!table.is_complete());
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Search {
    pub(crate) options: Options,
    pub(crate) links: Links,
}

/// A job's links to the outside: its observer, its cancellation flag and its cluster.
#[derive(Clone, Default)]
pub(crate) struct Links {
    pub(crate) observer: Option<Observer>,
    pub(crate) cancellation: Cancellation,
    pub(crate) processes: Processes,
    #[cfg(test)]
    pub(crate) hooks: TestHooks,
}

#[cfg(test)]
#[derive(Clone, Default)]
pub(crate) struct TestHooks {
    /// Forces the levels onto disk, with a frontier cache of this many bytes.
    pub(crate) forced_frontier_cache: Option<u64>,
    pub(crate) write_budget: Option<crate::storage::WriteBudget>,
}

impl Search {
    /// The default settings: a complete search, on all cores, in most of the free memory.
    pub fn new() -> Self {
        Self::default()
    }

    /// Works on a pool of this many threads, instead of the current `rayon` pool.
    pub fn threads(mut self, threads: usize) -> Self {
        self.options.threads = Some(threads);
        self
    }

    /// The most memory to use, in bytes. By default, the
    /// [`available_memory`](crate::available_memory) when a job is planned.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.options.memory = Some(bytes);
        self
    }

    /// Uses this engine, or fails with the reason why it cannot take the puzzle.
    pub fn engine(mut self, engine: Engine) -> Self {
        self.options.engine = engine;
        self
    }

    /// Gives the block engine these instructions, instead of the fastest.
    pub fn kernel(mut self, kernel: Kernel) -> Self {
        self.options.kernel = Some(kernel);
        self
    }

    /// Whether to use symmetries: those found in a [`Definition`](crate::Definition), or those
    /// that a Rust puzzle gives.
    pub fn symmetry(mut self, symmetry: bool) -> Self {
        self.options.symmetry = symmetry;
        self
    }

    /// Says when an [analysis](Self::analyze) keeps a table of every state's distance.
    pub fn keep_table(mut self, when: KeepTable) -> Self {
        self.options.keep_table = when;
        self
    }

    /// Whether the block engine computes its index as it goes, even where storing it would take only
    /// a small share of the memory. The choice never changes a result.
    pub fn computed_index(mut self, always: bool) -> Self {
        self.options.computes_index = always;
        self
    }

    /// Stops after the level at this distance.
    pub fn max_distance(mut self, distance: u32) -> Self {
        self.options.max_distance = Some(distance);
        self
    }

    /// Keeps [checkpoints](crate::Checkpoints), and what memory cannot hold, in this folder, and
    /// resumes from it. A Rust puzzle needs a [`Packing`](crate::Packing) for that.
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.work_dir = Some(folder.into());
        self
    }

    /// Gives up on an instance after this time, with the lower bound that has been proven. The limit
    /// is for a [`Pathfinder`](crate::Pathfinder), and for [`Judge::solve`](crate::Judge::solve).
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.options.time_limit = Some(time);
        self
    }

    /// Adds a file whose distances are lower bounds for single instances: a table of the puzzle in
    /// which some pieces look alike, or a file from a [`guide_dir`](Self::guide_dir). A file that is
    /// not proven to be admissible is refused. Several files are added up where that is admissible.
    pub fn guide(mut self, file: impl Into<PathBuf>) -> Self {
        self.options.guides.push(file.into());
        self
    }

    /// Keeps the pattern databases that are built for single instances in this folder, and reuses
    /// those that are there.
    pub fn guide_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.options.guide_dir = Some(folder.into());
        self
    }

    /// Tells `observer` of progress, from any thread. The library itself prints nothing, but
    /// [`progress_bar`](crate::progress_bar) is such an observer.
    pub fn on_progress(mut self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        self.links.observer = Some(Arc::new(observer));
        self
    }

    /// Lets this flag stop the jobs.
    pub fn cancel_on(mut self, cancellation: &Cancellation) -> Self {
        self.links.cancellation = cancellation.clone();
        self
    }
}

impl fmt::Debug for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Search").field("options", &self.options).finish_non_exhaustive()
    }
}
