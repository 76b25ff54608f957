//! Helpers that know nothing of puzzles: errors, text, files, memory, the CPU and random numbers.

pub(crate) mod adjacency;
pub(crate) mod budget;
pub(crate) mod buffer;
pub(crate) mod count;
pub(crate) mod cpu;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod handle;
pub(crate) mod level_sizes;
pub(crate) mod limits;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod owned;
pub(crate) mod phrases;
pub(crate) mod random;
pub(crate) mod shortage;
pub(crate) mod sync;
pub(crate) mod text;
