//! Being one of the processes that `mpirun` or `srun` started.

use antipodes::{Result, Search};

use super::launcher::{self, has_company};

/// This process's membership of an MPI job, if it shares its search with other processes.
pub(super) struct Cluster(#[cfg(feature = "mpi")] Option<antipodes::Cluster>);

#[cfg(feature = "mpi")]
impl Cluster {
    /// Runs `work` as part of the job. If `work` fails, the launcher ends the other processes.
    pub(super) fn around(alone: bool, work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        let is_shared = has_company() && !alone;
        let cluster = Self(is_shared.then(antipodes::Cluster::join).transpose()?);
        if let Some(member) = &cluster.0
            && (member.processes() as u64) < launcher::least_size()
        {
            return Err(launcher::refusal(
                "MPI does not find the others. Use the launcher of the MPI library that \
                 antipodes was built with, or `srun --mpi=pmix`.",
            ));
        }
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

    pub(super) fn is_shared(&self) -> bool {
        self.0.is_some()
    }
}

#[cfg(not(feature = "mpi"))]
impl Cluster {
    pub(super) fn around(alone: bool, work: impl FnOnce(&Self) -> Result<()>) -> Result<()> {
        if has_company() && !alone {
            return Err(launcher::refusal(
                "this antipodes was built without MPI; build it with `--features mpi`.",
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

    pub(super) fn is_shared(&self) -> bool {
        false
    }
}
