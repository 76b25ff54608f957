//! The user's hold on a finished search's files.

use std::fmt;
use std::sync::Arc;

use super::store::CheckpointStore;

/// The files that a search has in its work folder, if it has one.
///
/// They stay there, so that the same search resumes, until they are [removed](Self::remove).
/// Saving a table or writing reports does that.
#[derive(Clone, Default)]
pub struct Checkpoints(Vec<Arc<CheckpointStore>>);

impl Checkpoints {
    pub(crate) fn of(store: Option<Arc<CheckpointStore>>) -> Self {
        Self(Vec::from_iter(store))
    }

    /// The same, for a search whose folder is its own and goes with its files.
    pub(crate) fn with_their_folder(self) -> Self {
        self.0.iter().for_each(|store| store.own_folder());
        self
    }

    /// Takes in those of another search.
    pub(crate) fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// The results are safe. The files go once the table or analysis that reads them is dropped.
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

    pub(crate) fn exist(&self) -> bool {
        !self.0.is_empty()
    }
}

impl fmt::Debug for Checkpoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoints").field("exist", &self.exist()).finish()
    }
}
