//! A job's files in the work folder: its data, and the checkpoints that say what the data means.

mod file;
mod handle;
mod store;
mod throttle;
mod work_files;

pub(crate) use file::{SavedJob, StoredIndex};
pub use handle::Checkpoints;
pub(crate) use store::{CheckpointStore, StoreSettings};
#[cfg(test)]
pub(crate) use work_files::WriteBudget;
pub(crate) use work_files::disk_room;
