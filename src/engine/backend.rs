//! The [`Backend`] trait, through which the planner and table files reach an engine.

use std::path::Path;
use std::sync::Arc;

use super::job::Job;
use super::levels::Levels;
use crate::index::{Layout, SearchSpace, StateIndex};
use crate::search::{Estimate, LevelCounts, Method};
use crate::storage::CheckpointStore;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::shortage::Remedy;

/// The interface of an engine: it plans searches, and reopens the table files that it wrote.
pub(crate) trait Backend: Sync {
    /// The name under which users ask for the engine, and see it in an estimate.
    fn method(&self) -> Method;

    /// Plans a job for which the user has named no engine. Returns `None` if the engines after it in
    /// [`BACKENDS`](super::BACKENDS) are likely to do better.
    ///
    /// # Errors
    ///
    /// `Unsuited` declines the job, with a cause that the user should hear. `Shortage` means that
    /// this engine is the right one, but does not fit.
    fn offer(&self, job: &Job<'_, '_>) -> Result<Option<EnginePlan>>;

    /// Plans a job for which the user has named this engine, or one that resumes a checkpoint with
    /// the `saved` layout.
    fn plan(&self, job: &Job<'_, '_>, saved: Option<Layout>) -> Result<EnginePlan>;

    /// Rebuilds the index that numbers the states of a table file. Returns `None` if the file's
    /// layout does not fit the graph. An engine without ranks saves sorted keys, and needs no
    /// index.
    fn reopen<'p>(
        &self,
        _space: &SearchSpace<'p>,
        _stored: &StoredRanks<'_>,
        _budget: &Budget,
    ) -> Result<Option<Box<dyn StateIndex + 'p>>> {
        Ok(None)
    }

    /// Works out the layout of a checkpoint of format 1, which stored only a line of text: the
    /// engine's name, and then these `details`. An engine that never wrote format 1 returns `None`.
    fn layout_of_format_1(&self, _job: &Job<'_, '_>, _details: &str) -> Option<Layout> {
        None
    }
}

/// What a table file says about its ranks.
pub(crate) struct StoredRanks<'a> {
    pub(crate) path: &'a Path,
    pub(crate) layout: &'a Layout,
    /// The number of records, each of which is for 64 ranks.
    pub(crate) records: u64,
    /// The number of processes that made the table together.
    pub(crate) processes: usize,
}

/// The function that carries a plan out.
type Launch = Box<dyn for<'p> FnOnce(&Job<'_, 'p>) -> Result<Finished<'p>> + Send + Sync>;

/// How one engine will make one search.
pub(crate) struct EnginePlan {
    pub(crate) estimate: Estimate,
    /// About how many moves the engine plays in the time that the sparse engine takes for one.
    pub(crate) speed: u64,
    /// The layout that all processes of a cluster must have chosen, if they share the search.
    pub(crate) shared_layout: Option<Layout>,
    /// Whether the search takes memory only as it finds states, and stops at any limit.
    pub(crate) grows_on_demand: bool,
    /// If this plan is a second choice, the changes that would have let the first choice fit.
    pub(crate) remedies: Vec<Remedy>,
    launch: Launch,
}

impl EnginePlan {
    /// A plan for one process, which takes all its memory at the start.
    pub(super) fn new(
        estimate: Estimate,
        speed: u64,
        launch: impl for<'p> FnOnce(&Job<'_, 'p>) -> Result<Finished<'p>> + Send + Sync + 'static,
    ) -> Self {
        Self {
            estimate,
            speed,
            shared_layout: None,
            grows_on_demand: false,
            remedies: Vec::new(),
            launch: Box::new(launch),
        }
    }

    /// Makes the search.
    pub(crate) fn launch<'p>(self, job: &Job<'_, 'p>) -> Result<Finished<'p>> {
        (self.launch)(job)
    }
}

/// The results of an engine's search.
pub(crate) struct Finished<'p> {
    pub(crate) counts: LevelCounts,
    pub(crate) levels: Box<dyn Levels + 'p>,
    /// The work folder, if the job has one.
    pub(crate) store: Option<Arc<CheckpointStore>>,
}
