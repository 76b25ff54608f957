//! How to search, and how progress is told.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::kernel::Kernel;
use super::peers::Peers;
use crate::definition::Rules;
use crate::index::MAX_BITS;
use crate::support::memory::{MIB, default_limit};

/// What expands a level. The choice never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Engine {
    /// The fastest one that fits the puzzle and the memory
    #[default]
    Auto,
    /// A concurrent hash map, for any puzzle
    Sparse,
    /// Bit arrays over a ranking, a state at a time
    Dense,
    /// Bit arrays over relabellings of distinct pieces, a vector of states at a time
    Blocks,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// A step of a search, for [`Search::on_progress`].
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
        /// How many there are to be, or at most, if that is known.
        total: Option<u64>,
    },
    /// So many more are done.
    Advanced(u64),
    /// A level is complete.
    #[non_exhaustive]
    Level {
        /// Its distance from the goals.
        distance: u32,
        /// Its number of states.
        count: u64,
    },
    /// The task is over.
    Finished,
}

type Observer = dyn Fn(Event<'_>) + Send + Sync;

/// The settings of a search. [`run`](Self::run) carries it out.
///
/// ```
/// use antipodes::{Definition, Search};
///
/// let cube = Definition::load("cube222")?;
/// let table = Search::new().threads(2).max_distance(3).run(&cube)?;
/// assert_eq!(table.counts(), [1, 9, 54, 321]);
/// assert!(!table.is_complete());
/// # Ok::<(), antipodes::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Search {
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) engine: Engine,
    pub(crate) symmetry: bool,
    pub(crate) max_distance: Option<u32>,
    pub(crate) work_dir: Option<PathBuf>,
    pub(crate) observer: Option<Arc<Observer>>,
    /// Keep whole distances even where they could be worked out from their remainders.
    pub(crate) whole_distances: bool,
    pub(crate) kernel: Option<Kernel>,
    /// The most states of a block. Tests lower it to give small puzzles many blocks.
    pub(crate) block_states: usize,
    /// The fewest states for which symmetries are worth finding. Tests lower it too.
    pub(crate) symmetry_from: u64,
    pub(crate) peers: Option<Arc<dyn Peers>>,
    /// Tests set these: words of staging to use on disk, and how many writes succeed.
    #[cfg(test)]
    pub(crate) forced_staging: Option<usize>,
    #[cfg(test)]
    pub(crate) writes_left: Option<Arc<std::sync::atomic::AtomicI64>>,
}

impl Default for Search {
    fn default() -> Self {
        Self::new()
    }
}

impl Search {
    /// A whole search, on all cores, in most of the free memory.
    pub fn new() -> Self {
        Self {
            threads: None,
            memory: None,
            engine: Engine::Auto,
            symmetry: true,
            max_distance: None,
            work_dir: None,
            observer: None,
            whole_distances: false,
            kernel: None,
            block_states: MAX_BITS,
            symmetry_from: 100_000,
            peers: None,
            #[cfg(test)]
            forced_staging: None,
            #[cfg(test)]
            writes_left: None,
        }
    }

    /// Searches on a pool of this many threads, instead of the current `rayon` pool.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// The most memory to use, in bytes.
    pub fn memory(self, bytes: u64) -> Self {
        Self { memory: Some(bytes), ..self }
    }

    /// Uses this engine, or fails with the reason why it cannot take the puzzle.
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Whether to look for symmetries of a [`Definition`](crate::Definition) and use them.
    pub fn symmetry(self, symmetry: bool) -> Self {
        Self { symmetry, ..self }
    }

    /// Stops after the level at this distance.
    pub fn max_distance(self, distance: u32) -> Self {
        Self { max_distance: Some(distance), ..self }
    }

    /// Keeps checkpoints, and what memory cannot hold, in this folder, and resumes from it.
    ///
    /// Only a [`Definition`](crate::Definition) can use one: a checkpoint must know its puzzle.
    pub fn work_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { work_dir: Some(folder.into()), ..self }
    }

    /// Tells `observer` of progress, from any thread. The library itself prints nothing.
    pub fn on_progress(self, observer: impl Fn(Event<'_>) + Send + Sync + 'static) -> Self {
        Self { observer: Some(Arc::new(observer)), ..self }
    }

    /// The settings for a helper search: on this process alone, whole, and without checkpoints.
    pub(crate) fn auxiliary(&self) -> Self {
        Self { max_distance: None, work_dir: None, peers: None, ..self.clone() }
    }

    /// Whether this process is the one that reports.
    pub(crate) fn is_root(&self) -> bool {
        self.peers.as_ref().is_none_or(|peers| peers.rank() == 0)
    }

    pub(crate) fn silent(self) -> Self {
        Self { observer: None, ..self }
    }

    pub(crate) fn tell(&self, event: Event<'_>) {
        if let Some(observer) = &self.observer {
            observer(event);
        }
    }

    /// Remainders lead to a goal only if every move can be undone.
    pub(super) fn needs_whole_distances(&self, rules: &Rules) -> bool {
        self.whole_distances || !rules.is_reversible()
    }

    pub(crate) fn memory_limit(&self) -> u64 {
        self.memory.unwrap_or_else(default_limit)
    }

    /// The memory that the program, its stacks and its buffers take besides a search's data.
    pub(crate) fn overhead() -> u64 {
        (6 + rayon::current_num_threads() as u64) * MIB
    }

    /// The memory left for a search's data.
    pub(crate) fn room(&self) -> u64 {
        self.memory_limit().saturating_sub(Self::overhead())
    }
}
