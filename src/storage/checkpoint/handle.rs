//! The user's handle on the files of a finished search.

use std::fmt;
use std::sync::Arc;

use super::store::CheckpointStore;

/// The files that a search has in its work folder, if it has one.
///
/// The files stay there, so that the same search can resume, until they are
/// [removed](Self::remove). Saving a table or writing reports removes them.
#[derive(Clone, Default)]
pub struct Checkpoints(Vec<Arc<CheckpointStore>>);

impl Checkpoints {
    pub(crate) fn of(store: Option<Arc<CheckpointStore>>) -> Self {
        Self(Vec::from_iter(store))
    }

    /// Makes removing the files remove their folder too, for a search that has a folder to itself.
    pub(crate) fn with_their_folder(self) -> Self {
        self.0.iter().for_each(|store| store.own_folder());
        self
    }

    /// Adds the checkpoints of another search.
    pub(crate) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// Marks the files for removal, which happens once the table or analysis that reads them is
    /// dropped. Call this when the results are safe.
    pub fn remove(&self) {
        self.set_discarded(true);
    }

    pub(crate) fn keep(&self) {
        self.set_discarded(false);
    }

    fn set_discarded(&self, discarded: bool) {
        for store in &self.0 {
            store.set_discarded(discarded);
        }
    }

    pub(crate) fn are_removed(&self) -> bool {
        self.0.iter().all(|store| store.is_discarded())
    }

    pub(crate) fn exist(&self) -> bool {
        !self.0.is_empty()
    }
}

impl fmt::Debug for Checkpoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoints").field("exist", &self.exist()).finish()
    }
}
