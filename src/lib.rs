//! Exact distance distributions, diameters and hardest instances of puzzles, by a parallel
//! breadth-first search of the whole state graph.
//!
//! Implement [`Puzzle`], or load a [`Definition`] from the catalog or a file. A [`Search`] turns
//! either into a [`Table`] that knows the distance of every state.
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
//!         let halves = (n % 2 == 0).then_some([n / 2, n / 2 + 50]);
//!         halves.into_iter().flatten().chain([(n + 99) % 100]).collect()
//!     }
//! }
//!
//! let table = Search::new().run(&Counter)?;
//! assert_eq!(table.counts().iter().sum::<u64>(), 100);
//! assert_eq!(table.solve(&24)?, Some(vec!["add", "double", "double"]));
//! println!("{:?} take {} moves", table.hardest(5)?, table.max_distance());
//! # Ok::<(), antipodes::Error>(())
//! ```
//!
//! To depend on the library without the command line's crates, turn off default features.

// The program is the only user of some of the library's insides.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(any(target_endian = "big", not(target_pointer_width = "64")))]
compile_error!("antipodes needs a 64-bit little-endian processor");

// Each module imports only from those above it.
mod support;

mod puzzle;

mod group;

mod definition;

mod reduce;

mod index;

mod search;

mod table;

#[cfg(feature = "cli")]
mod analysis;

#[cfg(feature = "cli")]
mod judge;

#[cfg(feature = "cli")]
mod report;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(test)]
mod testing;

pub use definition::{Definition, Move, State};
pub use puzzle::{Puzzle, Ranking};
pub use search::{Engine, Event, Search};
pub use support::error::{Error, Result};
pub use table::{Mismatch, Table};
