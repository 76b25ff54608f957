//! What every search has in common, whichever engine makes its levels.
//!
//! A [`Search`] holds the user's settings. A job begins by making a [`Context`] of them, which
//! fixes its budget. The [`level_loop`] then asks an engine for one level after another, through
//! the traits in [`expand`].

#[cfg(feature = "cluster")]
mod cluster;
mod context;
mod estimate;
mod events;
mod expand;
mod in_order;
mod level_loop;
mod options;
mod settings;

#[cfg(feature = "cluster")]
pub use cluster::Cluster;
pub(crate) use context::Context;
pub use estimate::{Estimate, Method};
pub use events::{Cancellation, Event};
pub(crate) use expand::{Expand, Expanded, Monitor, NextLevel, Resume, SourceLevel};
pub(crate) use in_order::{Piece, write_in_order};
pub(crate) use level_loop::{
    LevelCounts, LevelLoop, MAX_DISTANCE, forecast, run_levels, run_saved_levels,
};
pub(crate) use options::Options;
pub use options::{Engine, KeepTable, Kernel};
pub use settings::Search;
