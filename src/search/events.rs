//! Watching a job, and stopping it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// A step of a job, for [`Search::on_progress`](crate::Search::on_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Something for the user to know, such as the plan.
    Note(&'a str),
    /// A task begins.
    #[non_exhaustive]
    Started {
        /// What the task counts, in the plural.
        unit: &'a str,
        /// The number of units, or an upper bound on it, if either is known.
        total: Option<u64>,
        /// Whether `total` is known to be the number of units, and not only a bound.
        is_exact: bool,
        /// Whether all units take about equally long. This is false for the states of a search,
        /// whose time goes by its levels.
        is_even: bool,
    },
    /// This many more units of the task are done.
    Advanced(u64),
    /// A level is complete.
    #[non_exhaustive]
    Level {
        /// The level's distance from the goals.
        distance: u32,
        /// The number of states in the level.
        count: u64,
    },
    /// A search begins. The levels that follow belong to this search.
    #[non_exhaustive]
    Search {
        /// What is searched: a puzzle, or a part of one.
        of: &'a str,
    },
    /// The search resumes from a checkpoint.
    #[non_exhaustive]
    Resumed {
        /// The number of states at each distance so far.
        counts: &'a [u64],
    },
    /// The search has saved its levels so far in the work folder.
    #[non_exhaustive]
    Saved {
        /// The distance of the last saved level.
        distance: u32,
    },
    /// The instance that is being solved is proven to be at least this far, and the tasks that follow
    /// search at that depth. `None` says that the instance is finished.
    LowerBound(Option<u32>),
    /// The task is over.
    Finished,
}

pub(super) type Observer = Arc<dyn Fn(Event<'_>) + Send + Sync>;

/// A flag that stops jobs, from any thread. Its clones are the same flag.
///
/// A job soon ends with [`Error::Cancelled`](crate::Error::Cancelled). It leaves earlier reports
/// as they were, and its checkpoints for the next run.
///
/// ```
/// use antipodes::{Cancellation, Definition, Error, Search};
///
/// let stop = Cancellation::new();
/// let search = Search::new().cancel_on(&stop);
/// stop.cancel();
/// assert!(matches!(search.run(&Definition::open("pancake:9")?), Err(Error::Cancelled)));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// A flag that has not been raised.
    pub fn new() -> Self {
        Self::default()
    }

    /// Raises the flag. Tables and analyses keep their job's flag, so their long methods stop too.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Lowers the flag again. Call this once the jobs have stopped.
    pub fn reset(&self) {
        self.0.store(false, Relaxed);
    }

    /// Whether the flag is raised.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }
}
