//! Exact distance distributions, diameters and hardest instances of puzzles, by a parallel
//! breadth-first search of the whole state graph.
//!
//! Implement [`Puzzle`], or open a [`Definition`] from the catalog or a file. A [`Search`] turns
//! either into a [`Table`] that knows the distance of every state, or into an [`Analysis`] that
//! writes reports.
//!
//! Here a counter starts anywhere from 0 to 99, and a move adds 1 or doubles it, modulo 100:
//!
//! ```
//! use antipodes::{Puzzle, Search};
//!
//! struct Counter;
//!
//! impl Puzzle for Counter {
//!     type State = u8;
//!     type Move = &'static str;
//!
//!     fn goals(&self) -> Vec<u8> {
//!         vec![0]
//!     }
//!
//!     fn successors(&self, &n: &u8) -> Vec<(&'static str, u8)> {
//!         vec![("add", (n + 1) % 100), ("double", n * 2 % 100)]
//!     }
//!
//!     fn predecessors(&self, &n: &u8) -> Vec<u8> {
//!         let mut before = vec![(n + 99) % 100];
//!         if n % 2 == 0 {
//!             before.extend([n / 2, n / 2 + 50]);
//!         }
//!         before
//!     }
//! }
//!
//! let table = Search::new().run(&Counter)?;
//! assert_eq!(table.counts().iter().sum::<u64>(), 100);
//! assert_eq!(table.solve(&24)?, Some(vec!["add", "double", "double"]));
//!
//! # let scratch = tempfile::tempdir().unwrap();
//! # let folder = scratch.path();
//! let report = Search::new().analyze(&Counter)?.write_reports(folder)?;
//! println!("{report}");
//! # Ok::<(), antipodes::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | make a puzzle of cells and pieces | [`Definition::open`], [`Definition::from_text`], [`Definition::builder`] |
//! | take rules from code in another language | [`Explorer`], [`RowSet`] |
//! | read and write its states as numbers | [`NumberNotation`] |
//! | change its goals, moves or metric | [`Overrides`] |
//! | go through a family, and compare its members | [`Sweep`], [`Skipped`], [`Overview`] |
//! | see what a job would take | [`Search::plan`], [`Estimate`] |
//! | watch it, or stop it | [`progress_bar`], [`Event`], [`LevelLog`], [`Cancellation`] |
//! | look distances up, and save them | [`Table`], [`TableFile`], [`AnswerKey`] |
//! | solve instances of a puzzle that is too large to finish | [`Pathfinder`] |
//! | count instances, and list the hardest | [`Analysis`], [`Selection`] |
//! | find the diameter | [`Analysis::diameter`] |
//! | write CSV, JSON and pages | [`Analysis::write_reports`], [`Report`], [`ReportFolder`] |
//! | take a puzzle to other programs | [`Search::write_graph`], [`Table::write_graph`], [`Definition::to_toml`] |
//! | solve, make and judge a contest's cases | [`Judge`], [`Solver`] |
//!
//! To depend on the library without the command line's crates, turn off default features.

#[cfg(any(target_endian = "big", not(target_pointer_width = "64")))]
compile_error!("antipodes needs a 64-bit little-endian processor");

// The layers of `docs/architecture.md`. Each imports only from those above it.
mod support;

mod group;

mod definition;

mod graph;

mod reduce;

mod index;

mod storage;

mod search;

mod engine;

mod game;

mod plan;

mod table;

mod heuristic;

mod oracle;

mod analysis;

mod judge;

mod report;

mod puzzle;

mod explored;

mod api;

#[cfg(test)]
mod testing;

pub use analysis::{Bounds, Diameter, Distances, Distribution, Hardest, Level, Selection};
pub use api::{Analysis, Mismatch, Plan, Table};
pub use definition::{
    Accept, Definition, DefinitionBuilder, Family, Member, Metric, Move, NumberNotation, Overrides,
    Skipped, State, Sweep, families,
};
pub use explored::{ExploredPuzzle, Explorer, FoundMove, Objective, RowSet};
pub use graph::{Packing, Ranking};
pub use judge::{
    Answer, CaseReader, Checker, Coverage, Failure, Input, Judge, Objection, Score, Solver, Stop,
    TestInput, TestSet, Timing, Verdict, Verification, Watcher,
};
pub use oracle::{AnswerKey, Case, Pathfinder};
pub use puzzle::Puzzle;
pub use report::{
    DiameterReport, FailureFolder, GraphFormat, Grid, LevelLog, Overview, PuzzleFolder, Report,
    ReportFolder, Tile, progress_bar, progress_bar_after,
};
#[cfg(feature = "cluster")]
pub use search::Cluster;
pub use search::{Cancellation, Engine, Estimate, Event, KeepTable, Kernel, Method, Search};
pub use storage::Checkpoints;
pub use support::count::StateCount;
pub use support::error::{Conflict, Error, ErrorKind, Result, Setting};
pub use support::limits::{SystemLimit, available_memory};
pub use support::shortage::{Remedy, Resource, Shortage};
pub use table::{Distance, TableFile};

/// What only the program and the Python module need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::judge::clean_up_for_exit;
    pub use crate::support::limits::share_arenas_if_limited;
}
