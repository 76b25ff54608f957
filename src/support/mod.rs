//! What knows nothing of puzzles: text, files, memory, the processor and random numbers.

pub(crate) mod cpu;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod phrases;
pub(crate) mod random;
pub(crate) mod sync;
pub(crate) mod text;
