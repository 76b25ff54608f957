//! Being one of the processes that `mpirun` or `srun` started.

use crate::search::Search;
use crate::support::error::Result;

/// What launchers tell a process of the size of its job.
const SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

fn has_company() -> bool {
    SIZES
        .iter()
        .filter_map(|name| std::env::var(name).ok()?.parse::<u32>().ok())
        .next()
        .is_some_and(|size| size > 1)
}

/// This process's part in a job, if it has company.
pub(super) struct Cluster(#[cfg(feature = "mpi")] Option<crate::search::Cluster>);

#[cfg(feature = "mpi")]
impl Cluster {
    /// Runs `work` as part of the job. If it fails, the launcher ends the other ranks.
    pub(super) fn around(work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let cluster = Self(has_company().then(crate::search::Cluster::join).transpose()?);
        work(&cluster)?;
        cluster.0.into_iter().for_each(crate::search::Cluster::leave);
        Ok(())
    }

    pub(super) fn share(&self, search: Search) -> Search {
        self.0.iter().fold(search, |search, cluster| cluster.share(search))
    }
}

#[cfg(not(feature = "mpi"))]
impl Cluster {
    pub(super) fn around(work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        if has_company() {
            return Err(crate::Error::input(
                "this antipodes was built without MPI; build it with `--features mpi`",
            ));
        }
        work(&Self())
    }

    pub(super) fn share(&self, search: Search) -> Search {
        search
    }
}
