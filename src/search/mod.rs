//! The level loop, the engines that expand a level, where levels are kept, and the plan that
//! picks among them.

mod ball;
mod blocks;
mod dense;
mod journal;
mod kernel;
mod level_loop;
mod levels;
mod options;
mod packed_graph;
mod peers;
mod plan;
mod planes;
mod sparse;
mod start;

#[cfg(feature = "mpi")]
mod mpi;
#[cfg(test)]
mod tests;

pub(crate) use journal::{Job, Journal};
pub(crate) use kernel::Kernel;
pub(crate) use level_loop::{Expand, run_levels};
pub(crate) use levels::{Levels, Reduced};
#[cfg(feature = "mpi")]
pub(crate) use mpi::Cluster;
pub use options::{Engine, Event, Search};
pub(crate) use plan::Plan;
pub(crate) use planes::{Planes, decode};
pub(crate) use start::Outcome;
