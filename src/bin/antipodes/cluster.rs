//! Being one of the processes that `mpirun` or `srun` started.

use antipodes::{Result, Search};

/// What launchers tell a process of the size of its job.
const SIZES: [&str; 3] = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"];

fn has_company() -> bool {
    let size = SIZES.iter().find_map(|name| std::env::var(name).ok()?.parse::<u32>().ok());
    size.is_some_and(|size| size > 1)
}

/// This process's part in a job, if it has company.
pub(super) struct Cluster(#[cfg(feature = "mpi")] Option<antipodes::Cluster>);

#[cfg(feature = "mpi")]
impl Cluster {
    /// Runs `work` as part of the job. If it fails, the launcher ends the other ranks.
    pub(super) fn around(work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let cluster = Self(has_company().then(antipodes::Cluster::join).transpose()?);
        work(&cluster)?;
        if let Some(member) = cluster.0 {
            member.leave();
        }
        Ok(())
    }

    pub(super) fn share(&self, search: Search) -> Search {
        match &self.0 {
            Some(member) => member.share(search),
            None => search,
        }
    }

    pub(super) fn is_root(&self) -> bool {
        self.0.as_ref().is_none_or(antipodes::Cluster::is_root)
    }
}

#[cfg(not(feature = "mpi"))]
impl Cluster {
    pub(super) fn around(work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        if has_company() {
            return Err(antipodes::Error::Input(
                "this antipodes was built without MPI; build it with `--features mpi`".into(),
            ));
        }
        work(&Self())
    }

    pub(super) fn share(&self, search: Search) -> Search {
        search
    }

    pub(super) fn is_root(&self) -> bool {
        true
    }
}
