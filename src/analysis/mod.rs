//! Answers about all of a puzzle's instances: their distribution, the hardest ones, samples of each
//! distance, and the diameter.
//!
//! There are four kinds of instance: a state that goes to the nearest of some [`goals`], one of all
//! [`pairs`], a board of [`colours`], and any board of one of the [`games`]. Each implements the traits
//! in [`listing`], so the rest of the code need not tell them apart.

mod analyze;
mod colours;
mod diameter;
mod distribution;
mod export;
mod games;
mod goals;
mod hardest;
mod listing;
mod only;
mod pairs;
mod source;
mod walks;
mod without_table;

#[cfg(test)]
mod oracle_tests;
#[cfg(test)]
mod tests;

pub(crate) use analyze::GraphAnalysis;
pub use diameter::Diameter;
pub use distribution::{Bounds, Distribution};
pub(crate) use export::table_for_export;
pub use games::Level;
pub use hardest::{Hardest, Selection};
pub use listing::Distances;
pub(crate) use listing::{Cases, Known, Source};
pub(crate) use source::{source_of_cases, source_of_samples};
pub(crate) use walks::Walker;
