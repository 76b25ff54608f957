//! Answers about a puzzle: the distribution, the hardest instances, diameters, and the distance of
//! any one instance.
//!
//! There are three kinds of problem: the nearest of some [`goals`], all [`pairs`], and any one of
//! the [`colours`]. Each implements the [`traits`], so that the rest need not tell them apart.

mod analyze;
mod answer_key;
mod case;
mod colours;
mod diameter;
mod distribution;
mod from_start;
mod goals;
mod graph_table;
mod hardest;
mod only;
mod pairs;
mod proven;
mod recast;
mod single;
mod traits;
mod ways;

#[cfg(test)]
mod tests;

pub use analyze::Analysis;
pub use answer_key::AnswerKey;
pub(crate) use answer_key::source;
pub use case::Case;
pub use diameter::Diameter;
pub use distribution::{Bounds, Distribution};
pub(crate) use graph_table::graph_table;
pub use hardest::{Hardest, Selection};
pub(crate) use single::Finder;
pub use single::Pathfinder;
pub use traits::Distances;
pub(crate) use traits::{Cases, Known, Lookup, Source};
pub(crate) use ways::Ways;
