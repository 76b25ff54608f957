//! Accounts for all of a job's memory in one place.
//!
//! Code that is about to hold a lot of data [reserves](Budget::reserve) its bytes, and keeps the
//! [`Reservation`] beside the data. Code that can work in batches of any size asks what is
//! [spare](Budget::spare) instead. All sizes are in bytes.

#![expect(clippy::result_large_err, reason = "callers add their own remedies to a shortage")]

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::memory::MIB;
use super::shortage::Shortage;

/// The memory that a job can always use for lists and buffers, because the fixed overhead of the
/// process ([`Budget::overhead_of`]) includes it.
pub(crate) const LEAST_SPARE: u64 = MIB;
/// Reservations up to this size count as overhead, so an ordinary puzzle's data changes no plan.
const WITHIN_OVERHEAD: u64 = 1 << 17;

/// The memory, threads and disk that a job may use. Clones share their reservations.
#[derive(Clone)]
pub(crate) struct Budget {
    /// The memory limit of the whole process.
    pub(crate) limit: u64,
    pub(crate) threads: usize,
    /// The free space in the work folder, if the job has one.
    pub(crate) disk: Option<u64>,
    reserved: Arc<AtomicU64>,
}

/// Bytes that count against a budget until this guard is dropped.
#[must_use]
#[derive(Default)]
pub(crate) struct Reservation {
    bytes: u64,
    reserved: Arc<AtomicU64>,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.reserved.fetch_sub(self.bytes, Relaxed);
    }
}

impl Budget {
    pub(crate) fn new(limit: u64, threads: usize, disk: Option<u64>) -> Self {
        Self { limit, threads, disk, reserved: Arc::default() }
    }

    /// The memory that the program, its stacks and its buffers take besides a job's data.
    pub(crate) fn overhead_of(threads: usize) -> u64 {
        (7 + threads as u64) * MIB
    }

    /// Returns the memory of the whole process if it holds `bytes` besides all that is reserved.
    pub(crate) fn total_with(&self, bytes: u64) -> u64 {
        bytes.saturating_add(Self::overhead_of(self.threads) + self.reserved.load(Relaxed))
    }

    /// The memory that neither the overhead nor a reservation takes. Plans must fit in it.
    pub(crate) fn available(&self) -> u64 {
        self.limit.saturating_sub(self.total_with(0))
    }

    /// Returns the available memory, but at least the 1 MiB that the overhead covers.
    pub(crate) fn spare(&self) -> u64 {
        self.spare_beside(0)
    }

    /// Returns what would be [spare](Self::spare) if `bytes` more were reserved.
    pub(crate) fn spare_beside(&self, bytes: u64) -> u64 {
        self.available().saturating_sub(bytes).max(LEAST_SPARE)
    }

    /// Sets memory aside, or says how much is lacking. `job_needs` begins the message, as in
    /// `the sample needs`.
    pub(crate) fn reserve(&self, bytes: u64, job_needs: &str) -> Result<Reservation, Shortage> {
        if bytes > self.spare() {
            return Err(Shortage::of_memory(job_needs, self.total_with(bytes), self.limit));
        }
        Ok(self.record(bytes))
    }

    /// Fails if `bytes` could not be [reserved](Self::reserve). Use it for data that the caller
    /// hands on, or that does not exist yet.
    pub(crate) fn check(&self, bytes: u64, job_needs: &str) -> Result<(), Shortage> {
        self.reserve(bytes, job_needs).map(drop)
    }

    /// Counts memory that is already allocated, whether it fits or not.
    pub(crate) fn record(&self, bytes: u64) -> Reservation {
        let bytes = if bytes > WITHIN_OVERHEAD { bytes } else { 0 };
        self.reserved.fetch_add(bytes, Relaxed);
        Reservation { bytes, reserved: self.reserved.clone() }
    }

    /// The shortage of a job that grew until the memory was full. `when` is like `after 4 levels`.
    pub(crate) fn exhausted(&self, when: &str) -> Shortage {
        Shortage::out_of_memory(self.limit, when)
    }

    /// A copy of the budget as it is now. Later reservations on either do not affect the other.
    pub(crate) fn snapshot(&self) -> Self {
        Self { reserved: Arc::new(self.reserved.load(Relaxed).into()), ..*self }
    }

    /// The budget of one of several `jobs` that run at once.
    pub(crate) fn share(&self, jobs: usize) -> Self {
        Self { limit: self.total_with(self.available() / jobs as u64), ..self.snapshot() }
    }
}
