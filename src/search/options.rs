//! The options of a search, as plain data.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::index::Encoding;
use crate::storage::MAX_BLOCK_BITS;

/// The engine that expands the levels. The choice never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fastest one that fits the puzzle and the memory
    #[default]
    Auto,
    /// Hash tables, for any puzzle
    Sparse,
    /// Numbers the states, and searches them one at a time
    Dense,
    /// Bit arrays over cosets of a group of distinct pieces, a vector of states at a time
    Blocks,
    /// For locks and similar puzzles; searches many states at once
    Dials,
}

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}

/// When an analysis keeps a table of every state's distance.
///
/// A table takes 3 bits a state, or 9 if some moves are one-way. Without one, the block and dial
/// engines need only 2 bits, or 1 if the graph is bipartite. The distribution and the hardest instances
/// are the same, but other instances cannot be looked up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeepTable {
    /// A puzzle whose table does not fit is refused.
    Always,
    /// The table is kept if it fits the memory or the work folder.
    #[default]
    IfItFits,
    /// The table is kept if it fits the memory, or if fewer bits would gain nothing. This is the
    /// quickest way to the distribution and a few hardest instances.
    IfQuickest,
}

/// The instructions that the block engine uses, fastest first. The choice never changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// 512 states at once, on x86-64 with AVX-512 and the Galois field instructions.
    Gfni,
    /// 512 states at once, on x86-64.
    Avx512,
    /// 256 states at once, on x86-64.
    Avx2,
    /// 128 states at once, on Arm.
    Neon,
    /// Plain integers, on any processor.
    Portable,
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) threads: Option<usize>,
    pub(crate) memory: Option<u64>,
    pub(crate) engine: Engine,
    pub(crate) kernel: Option<Kernel>,
    pub(crate) symmetry: bool,
    pub(crate) keep_table: KeepTable,
    /// Whether the block engine computes its index even where it could store it.
    pub(crate) computes_index: bool,
    pub(crate) max_distance: Option<u32>,
    /// Stop after the level that takes the number of states past this.
    pub(crate) max_states: Option<u64>,
    /// Stop before a level whose [`forecast`](super::forecast) is more states than this.
    pub(crate) max_forecast: Option<u64>,
    pub(crate) work_dir: Option<PathBuf>,
    /// The time for solving one instance.
    pub(crate) time_limit: Option<Duration>,
    pub(crate) guides: Vec<PathBuf>,
    pub(crate) guide_dir: Option<PathBuf>,
    /// Keep whole distances even where the distances mod 3 would be enough.
    pub(crate) whole_distances: bool,
    pub(crate) tuning: Tuning,
}

/// Thresholds that no user sets. Tests lower them, so that small puzzles take the paths of large
/// ones.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The most states in one block of a bit plane.
    pub(crate) block_states: usize,
    /// The encoding of an analysis, in place of the quickest, if the puzzle allows it.
    pub(crate) encoding: Option<Encoding>,
    /// The fewest cosets for which a ranking is quicker than a list.
    pub(crate) ranked_from: u64,
    /// Without a table, the time for solving the hardest instances one by one, in place of the time
    /// that the search took.
    pub(crate) solving_time: Option<Duration>,
    /// The fewest states for which symmetries are worth finding.
    pub(crate) symmetry_from: u64,
    /// The least work, in states times moves, for which the block engine looks for symmetries. At 0
    /// it uses them even where they do not pay.
    pub(crate) block_symmetry_from: u64,
    /// The fewest states for which the dial engine is worth setting up.
    pub(crate) dials_from: u64,
    /// The most states of a small frontier, in place of the engine's own choice.
    pub(crate) small_frontier_limit: Option<u64>,
    /// A visited set of up to this many words lives in the cache, where threads that shared it
    /// would keep taking its lines from each other.
    pub(crate) cached_words: usize,
    /// The most bytes of a frontier that the dense engine keeps as a list. A larger frontier is
    /// read from the planes, whose order is kinder to the cache.
    pub(crate) most_listed: u64,
    /// The fewest ranks for which the sparse engine is tried before the dense one.
    pub(crate) trial_from: u64,
    /// In a table at least this deep, solutions are long enough to be worth tracing on ranks.
    pub(crate) long_from: u32,
    /// The most arrangements of a pattern to look up one by one instead of scanning a table.
    pub(crate) most_fitting: usize,
    /// How many moves bidirectional searches may play before a full search is planned.
    pub(crate) unplanned_work: u64,
    /// How many moves bidirectional searches may play before IDA* is set up.
    pub(crate) ida_from: u64,
    /// The most entries of one of the first pattern databases.
    pub(crate) first_database: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            threads: None,
            memory: None,
            engine: Engine::Auto,
            kernel: None,
            symmetry: true,
            keep_table: KeepTable::default(),
            computes_index: false,
            max_distance: None,
            max_states: None,
            max_forecast: None,
            work_dir: None,
            time_limit: None,
            guides: Vec::new(),
            guide_dir: None,
            whole_distances: false,
            tuning: Tuning {
                block_states: MAX_BLOCK_BITS,
                encoding: None,
                ranked_from: 1 << 15,
                solving_time: None,
                symmetry_from: 100_000,
                block_symmetry_from: 1 << 29,
                dials_from: 1 << 20,
                small_frontier_limit: None,
                cached_words: 1 << 20,
                most_listed: 8 << 20,
                trial_from: 1 << 24,
                long_from: 1_000,
                most_fitting: 1 << 18,
                unplanned_work: 1 << 16,
                ida_from: 1 << 22,
                first_database: 1 << 16,
            },
        }
    }
}
