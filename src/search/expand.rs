//! What the level loop asks of an engine, and what an engine may ask in return.

use crate::definition::Cost;
use crate::storage::CheckpointStore;
use crate::support::error::Result;

/// Takes an engine's reports of progress, and tells it when to stop.
pub(crate) trait Monitor: Sync {
    /// Reports that this many more states have been found.
    fn advance(&self, states: u64);

    /// Fails if the job has been cancelled. An engine asks several times a second.
    fn check_cancelled(&self) -> Result<()>;
}

/// The level that an engine is to make next.
///
/// If every move costs 1, a level is made in one *round*, from the level before it. Otherwise the
/// first round plays the moves of each positive cost from the level that is that much nearer. Each
/// further round plays the zero-cost moves from the states that the round before it added.
#[derive(Clone, Copy)]
pub(crate) struct NextLevel<'a> {
    pub(crate) distance: u32,
    /// The levels to expand. There are none for the round that adds the goals.
    pub(crate) sources: &'a [SourceLevel],
    /// The number of states in the sources.
    pub(crate) frontier: u64,
    /// The number of states that the search has found so far.
    pub(crate) found: u64,
}

/// A level that is to be expanded by the moves of one cost. At cost 0 it is the level that is being
/// made, and only the states of its last round are expanded.
#[derive(Clone, Copy)]
pub(crate) struct SourceLevel {
    pub(crate) distance: u32,
    pub(crate) cost: Cost,
}

/// The outcome of a round. The levels stay as they were unless it has added states.
pub(crate) enum Expanded {
    /// The round has added this many states.
    States(u64),
    /// The round does not fit the memory, and the level's earlier rounds are given up too.
    NoRoom,
}

/// A running engine, which holds the levels so far and makes the next.
pub(crate) trait Expand {
    /// Makes one round of the level at the next distance.
    fn expand(&mut self, next: NextLevel<'_>, monitor: &dyn Monitor) -> Result<Expanded>;
}

/// An engine whose levels can be saved in a checkpoint, and taken up by another run.
pub(crate) trait Resume: Expand {
    /// Whether a checkpoint would be of any use, now that this many states have been found.
    fn is_worth_saving(&self, _found: u64) -> bool {
        true
    }

    /// About how many bytes the next checkpoint must write.
    fn unsaved_bytes(&self) -> u64;

    /// Writes the unsaved data to the store, and returns a record that says where it all is.
    fn save(&mut self, store: &CheckpointStore) -> Result<Vec<u64>>;

    /// Tells the engine that the last checkpoint is safe on every process, so that it may reuse the
    /// space of the one before.
    fn mark_saved(&mut self);

    /// Restores the levels from the `record` that `save` returned after the level at `distance`.
    fn restore(&mut self, store: &CheckpointStore, distance: u32, record: &[u64]) -> Result<()>;
}
