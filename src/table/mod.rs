//! Distance tables: making one, looking up, descending, listing and sampling, saving and opening.

mod build;
mod forward;
mod from_start;
mod listing;
mod long_solutions;
mod look_up;
mod sample;
mod stored;
mod tree;

#[cfg(test)]
mod start_tests;

pub(crate) use long_solutions::LongSolutions;
pub use look_up::{Distance, Mismatch, Table};
pub use stored::TableFile;
pub(crate) use tree::{Node, SolutionTree};
