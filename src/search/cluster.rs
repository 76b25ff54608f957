//! One search on the processes of an MPI job.

use super::settings::Search;
use crate::storage::Mpi;
use crate::support::budget::Budget;
use crate::support::error::Result;
use crate::support::limits::available_memory;

/// This process's part in an MPI job.
///
/// Every process makes the same [`Plan`](crate::Plan) from settings that it has
/// [shared](Self::share), and planning fails if they differ. The root carries it out, and the
/// others [assist](crate::Plan::assist). A process that ends without [`leave`](Self::leave) makes
/// the launcher end the whole job.
pub struct Cluster(Mpi);

impl Cluster {
    /// Joins the job that a launcher started this process in. Call it once.
    pub fn join() -> Result<Self> {
        Mpi::start().map(Self)
    }

    /// Whether this is the process that gets the results.
    pub fn is_root(&self) -> bool {
        self.0.processes.is_root()
    }

    /// The number of processes in the job.
    pub fn processes(&self) -> usize {
        self.0.processes.count()
    }

    /// Returns settings with which all processes make the same plan, by giving each the least
    /// memory that any has. All processes must call this method together.
    pub fn share(&self, mut search: Search) -> Search {
        let threads = search.options.threads.unwrap_or_else(rayon::current_num_threads);
        let overhead = Budget::overhead_of(threads);
        let own =
            search.options.memory.unwrap_or_else(|| available_memory() / self.0.on_this_machine);
        let rooms = self.0.processes.gather(own.saturating_sub(overhead));
        search.links.processes = self.0.processes.clone();
        search.memory(rooms.into_iter().min().unwrap_or(0) + overhead)
    }

    /// Waits for the other processes, and ends this one's part.
    pub fn leave(self) {
        self.0.end();
    }
}
