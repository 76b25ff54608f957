//! Describes why a job does not fit its resources, and what would make it fit.

use std::fmt;

use super::count::StateCount;
use super::limits::{SystemLimit, largest_file};
use super::phrases::bytes;

/// What ran short.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resource {
    /// The memory that the job may use.
    Memory,
    /// The disk that holds the work folder.
    Disk,
    /// One of the limits that the manual states, which no machine lifts.
    Limit,
}

/// A change that would let the job, or a part of it, go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// A higher limit on memory: this many bytes, where that is known to be enough.
    Memory(Option<u64>),
    /// A work folder, on a disk with this many bytes free.
    WorkDir(u64),
    /// Stopping at this distance.
    MaxDistance(u32),
    /// Using only some of the moves.
    FewerMoves,
    /// Counting the distances to one goal, instead of all pairs.
    OneGoal,
    /// Asking for fewer instances.
    SmallerSample,
    /// Leaving out the symmetry orbits of the hardest instances.
    NoClasses,
    /// Leaving out the number of shortest solutions of each instance.
    NoSolutionCounts,
    /// Using fewer threads.
    FewerThreads,
    /// A work folder, when the disk space that the job needs is unknown.
    AnyWorkDir,
}

/// Why a job is too large.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortage {
    message: String,
    /// What ran short.
    pub resource: Resource,
    /// The bytes that the job needs, if that is known.
    pub needed: Option<u64>,
    /// The bytes that the job may use, if that is known.
    pub available: Option<u64>,
    /// The puzzle's number of states, if the job was refused when it was planned.
    pub states: Option<StateCount>,
    /// The changes that would let the job go on.
    pub remedies: Vec<Remedy>,
}

impl Shortage {
    fn new(resource: Resource, message: String) -> Self {
        Self { message, resource, needed: None, available: None, states: None, remedies: vec![] }
    }

    /// The shortage of a job that exceeds a limit stated in the manual.
    pub(crate) fn past_limit(message: impl Into<String>) -> Self {
        Self::new(Resource::Limit, message.into())
    }

    /// A job that needs a known amount of memory. `job_needs` is like `the table needs`.
    pub(crate) fn of_memory(job_needs: &str, needed: u64, limit: u64) -> Self {
        let message =
            format!("{job_needs} {} of memory, and the limit is {}", size(needed), bytes(limit));
        let shortage = Self::new(Resource::Memory, message).or(Remedy::Memory(Some(needed)));
        Self { needed: Some(needed), available: Some(limit), ..shortage }
    }

    /// A job that has filled its memory. `when` is like `after 4 levels`.
    pub(crate) fn out_of_memory(limit: u64, when: &str) -> Self {
        let message = format!("the memory limit of {} was reached {when}", bytes(limit));
        let shortage = Self::new(Resource::Memory, message).or(Remedy::Memory(None));
        Self { available: Some(limit), ..shortage }
    }

    /// The shortage of a plan that fits the user's memory limit but not the system's.
    pub(crate) fn of_system_limit(needed: u64, limit: SystemLimit) -> Self {
        let SystemLimit { bytes: left, source } = limit;
        let message = format!(
            "the search needs {} of memory, but {source} leaves {}",
            size(needed),
            bytes(left)
        );
        Self { needed: Some(needed), available: Some(left), ..Self::new(Resource::Memory, message) }
    }

    /// Returns a shortage if `ulimit -f` forbids a file of `needed` bytes.
    pub(crate) fn of_file_size(job_needs: &str, needed: u64) -> Option<Self> {
        let most = Some(largest_file()).filter(|&most| needed > most)?;
        let message = format!(
            "{job_needs} a file of {}, but `ulimit -f` allows {}",
            size(needed),
            bytes(most)
        );
        Some(Self { needed: Some(needed), available: Some(most), ..Self::past_limit(message) })
    }

    /// The shortage of a job that is within its limit, but that the system refused memory.
    pub(crate) fn refused_by_system(message: String) -> Self {
        Self::new(Resource::Memory, message)
    }

    pub(crate) fn of_disk(job_needs: &str, needed: u64, place: &str, free: u64) -> Self {
        let message =
            format!("{job_needs} {} of disk, and {place} has {}", size(needed), bytes(free));
        Self { needed: Some(needed), available: Some(free), ..Self::new(Resource::Disk, message) }
    }

    /// Marks the need as too large for any machine, so that no remedy is advised.
    pub(crate) fn beyond_any_machine(self) -> Self {
        Self { resource: Resource::Limit, remedies: Vec::new(), ..self }
    }

    /// Advises only more memory, with no amount, because the job will need more than `needed`.
    pub(crate) fn without_a_known_cure(self) -> Self {
        Self { remedies: vec![Remedy::Memory(None)], ..self }
    }

    /// Adds a remedy.
    pub(crate) fn or(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// Drops the advice to stop at a distance, for work that is useless unless it finishes.
    pub(crate) fn without_a_partial_result(mut self) -> Self {
        self.remedies.retain(|remedy| !matches!(remedy, Remedy::MaxDistance(_)));
        self
    }

    /// Appends `words` to the message.
    pub(crate) fn with_more(self, words: &str) -> Self {
        Self { message: self.message + words, ..self }
    }

    pub(crate) fn with_states(self, states: &StateCount) -> Self {
        Self { states: Some(states.clone()), ..self }
    }
}

/// Sizes saturate, so the largest ones are only lower bounds.
fn size(amount: u64) -> String {
    if amount >= 1 << 60 { "more than 1 EiB".into() } else { bytes(amount) }
}

impl fmt::Display for Shortage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}
