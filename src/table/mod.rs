//! Distance tables: making one, looking states up, finding solutions, listing and sampling states,
//! and saving and opening table files.
//!
//! A [`GraphTable`] is the table of a compiled puzzle. The public `Table` wraps it.

mod build;
mod dead_ends;
mod descent;
mod from_start;
mod listing;
mod long_solutions;
mod look_up;
mod many;
mod sample;
mod scan;
mod start_solutions;
mod stored;
mod tree;

#[cfg(test)]
mod start_tests;

pub(crate) use dead_ends::{DeadEnds, FatalMove};
pub(crate) use descent::{Descent, Room, ShortestSteps, Step};
pub(crate) use listing::each_in_passes;
pub(crate) use long_solutions::LongSolutions;
pub use look_up::Distance;
pub(crate) use look_up::GraphTable;
pub(crate) use many::BatchLookUp;
pub(crate) use scan::{Sample, Scan, in_passes};
pub use stored::TableFile;
pub(crate) use tree::{Node, SolutionTree};
