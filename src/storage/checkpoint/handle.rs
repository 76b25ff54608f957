//! The user's hold on a finished search's files.

use std::fmt;
use std::sync::Arc;

use super::store::CheckpointStore;

/// The files that a search has in its work folder, if it has one.
///
/// They stay there, so that the same search resumes, until they are [removed](Self::remove).
/// Saving a table or writing reports does that.
#[derive(Clone, Default)]
pub struct Checkpoints(pub(crate) Option<Arc<CheckpointStore>>);

impl Checkpoints {
    /// The results are safe. The files go once the table or analysis that reads them is dropped.
    pub fn remove(&self) {
        self.set_discarded(true);
    }

    pub(crate) fn keep(&self) {
        self.set_discarded(false);
    }

    fn set_discarded(&self, discarded: bool) {
        if let Some(store) = &self.0 {
            store.set_discarded(discarded);
        }
    }

    pub(crate) fn exist(&self) -> bool {
        self.0.is_some()
    }
}

impl fmt::Debug for Checkpoints {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checkpoints").field("exist", &self.exist()).finish()
    }
}
