//! Saving a job in checkpoints, and resuming it.
//!
//! A checkpoint is written after the data is synced, under two file names in turn. Nothing that the
//! previous checkpoint needs is touched until every process has written the new one.

use std::cmp::Reverse;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use super::file::{Checkpoint, SavedJob, StoredIndex};
use super::throttle::Throttle;
use super::work_files::{WorkFiles, WorkPaths};
use crate::index::IndexCheck;
use crate::storage::cluster::Processes;
use crate::support::error::{AtPath, Conflict, Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::sync::locked;

/// Where a job is kept, and what a checkpoint that is already there must agree with.
pub(crate) struct StoreSettings<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) processes: Processes,
    pub(crate) max_distance: Option<u32>,
    /// What format 1 calls the job's layout.
    pub(crate) version_1_method: String,
    /// Whether the job's index gives the states of these index checks their recorded ranks.
    pub(crate) agrees_with: &'a dyn Fn(&[IndexCheck]) -> bool,
    #[cfg(test)]
    pub(crate) write_budget: Option<super::WriteBudget>,
}

/// What was in the folder when it was opened.
#[derive(Default)]
struct Found {
    /// Each checkpoint, after the number of its file name: 0 or 1.
    checkpoints: Vec<(usize, Checkpoint)>,
    damage: Option<Error>,
}

pub(crate) struct CheckpointStore {
    files: WorkFiles,
    job: SavedJob,
    processes: Processes,
    found: Mutex<Found>,
    throttle: Mutex<Throttle>,
    /// Which of the two file names the next checkpoint takes.
    next_side: AtomicUsize,
    discarded: AtomicBool,
    owns_folder: AtomicBool,
}

impl CheckpointStore {
    /// The job that a process has saved in a folder, if one can be read. Nothing is changed.
    pub(crate) fn job_in(folder: &Path, processes: &Processes) -> Option<SavedJob> {
        let paths = WorkPaths::new(folder, processes.own());
        paths.checkpoints.iter().find_map(|path| Some(Checkpoint::read(path).ok()??.job))
    }

    /// Removes this process's files from a folder that no run is using, and then the folder if it is
    /// empty.
    pub(crate) fn clear(folder: &Path, processes: &Processes) -> Result<()> {
        let paths = WorkPaths::new(folder, processes.own());
        if paths.data.exists() {
            let files = WorkFiles::lock(paths)?;
            files.claim()?;
            files.remove_all();
            let _ = std::fs::remove_dir(folder);
        }
        Ok(())
    }

    /// Opens and locks the job's files. Refuses a folder that holds another job.
    pub(crate) fn open(job: SavedJob, settings: &StoreSettings<'_>) -> Result<Arc<Self>> {
        let files = WorkFiles::lock(WorkPaths::new(settings.folder, settings.processes.own()))?;
        #[cfg(test)]
        let files = files.with_write_budget(settings.write_budget.clone());
        files.claim()?;
        let mut found = Found::default();
        for (side, path) in files.paths.checkpoints.iter().enumerate() {
            match Checkpoint::read(path) {
                Ok(None) => {}
                Ok(Some(checkpoint)) => found.checkpoints.push((side, checkpoint)),
                Err(error @ Error::Damaged { .. }) => found.damage = Some(error),
                Err(error) => return Err(error),
            }
        }
        // The newest first, since a refusal may tell how far the search is.
        found.checkpoints.sort_by_key(|(_, checkpoint)| Reverse(checkpoint.counts.len()));
        for (side, checkpoint) in &found.checkpoints {
            check_agreement(checkpoint, &files.paths.checkpoints[*side], &job, settings)?;
        }
        Ok(Arc::new(Self {
            files,
            job,
            processes: settings.processes.clone(),
            found: Mutex::new(found),
            throttle: Mutex::new(Throttle::new()),
            next_side: AtomicUsize::new(0),
            discarded: AtomicBool::new(false),
            owns_folder: AtomicBool::new(false),
        }))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.files.paths.folder
    }

    /// Writes data, at an offset counted in words.
    pub(crate) fn write(&self, offset: u64, words: &[u64]) -> Result<()> {
        self.files.write(offset, words)
    }

    pub(crate) fn read(&self, offset: u64, words: &mut [u64]) -> Result<()> {
        match self.files.read(offset, words) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.damaged("is cut short"))
            }
            result => result.at(&self.files.paths.data),
        }
    }

    /// The error for data that is not what was saved.
    pub(crate) fn damaged(&self, how: &str) -> Error {
        let cause =
            format!("the saved search {how}; delete the antipodes files beside it to start again");
        Error::damaged(&self.files.paths.data, cause)
    }

    /// The error for a folder that this job cannot use.
    pub(crate) fn conflict(&self, conflict: Conflict) -> Error {
        Error::WorkDir { folder: self.files.paths.folder.clone(), conflict }
    }

    /// Hands the counts and the record of the newest checkpoint that all processes can use to
    /// `restore`, and returns those counts. They are empty if there is nothing to resume.
    pub(crate) fn resume(
        &self,
        mut restore: impl FnMut(&LevelSizes, &[u64]) -> Result<()>,
    ) -> Result<LevelSizes> {
        let Found { mut checkpoints, damage: mut failure } =
            std::mem::take(&mut *locked(&self.found));
        loop {
            let newest = checkpoints.iter().map(|(_, own)| own.counts.len()).max().unwrap_or(0);
            let common = self.processes.gather(newest.into()).into_iter().min().unwrap_or(0) as u32;
            if common == 0 {
                break;
            }
            let own = checkpoints.iter().find(|(_, own)| own.counts.len() == common);
            let restored = own.map(|(_, own)| restore(&own.counts, &own.record));
            if self.processes.all(matches!(restored, Some(Ok(())))) {
                let (side, own) = own.expect("it was restored");
                self.files.remove_checkpoint(1 - side);
                self.next_side.store(1 - side, Relaxed);
                return Ok(own.counts.clone());
            }
            if let Some(Err(error)) = restored {
                failure = Some(error);
            }
            failure.get_or_insert_with(|| self.damaged("is damaged in another process"));
            checkpoints.retain(|(_, own)| own.counts.len() < common);
        }
        if let Some(error) = failure {
            return Err(error);
        }
        // Some process had saved nothing yet, so what this one saved is of no use.
        self.files.remove_checkpoint(0);
        self.files.remove_checkpoint(1);
        Ok(LevelSizes::new())
    }

    /// Saves a checkpoint if the throttle allows it. `save` writes about `bytes` of data and
    /// returns the record. Returns whether it saved, which is the same on all processes.
    pub(crate) fn save_if_due(
        &self,
        counts: &LevelSizes,
        bytes: u64,
        save: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<bool> {
        let is_due = locked(&self.throttle).allows(bytes);
        // A test that counts writes must not depend on how long they take.
        #[cfg(test)]
        let is_due = is_due || self.files.write_budget.is_some();
        if !self.processes.all(is_due) {
            return Ok(false);
        }
        let start = Instant::now();
        let checkpoint = Checkpoint {
            record: save()?,
            job: self.job.clone(),
            processes: self.processes.count(),
            counts: counts.clone(),
        };
        self.files.write_checkpoint(self.next_side.load(Relaxed), &checkpoint.to_bytes())?;
        self.processes.barrier();
        self.next_side.fetch_xor(1, Relaxed);
        locked(&self.throttle).record(bytes, start.elapsed());
        Ok(true)
    }

    /// Sets whether the files are removed when the store is dropped.
    pub(crate) fn set_discarded(&self, discarded: bool) {
        self.discarded.store(discarded, Relaxed);
    }

    /// Makes removing the files remove the folder too.
    pub(super) fn own_folder(&self) {
        self.owns_folder.store(true, Relaxed);
    }

    pub(crate) fn is_discarded(&self) -> bool {
        self.discarded.load(Relaxed)
    }
}

impl Drop for CheckpointStore {
    fn drop(&mut self) {
        if self.is_discarded() {
            self.files.remove_all();
            if self.owns_folder.load(Relaxed) {
                // The folder stays if it holds any file of the user's.
                let _ = std::fs::remove_dir(self.folder());
            }
        }
    }
}

/// Refuses a checkpoint that `job` cannot resume from.
fn check_agreement(
    stored: &Checkpoint,
    path: &Path,
    job: &SavedJob,
    settings: &StoreSettings<'_>,
) -> Result<()> {
    let refuse = |conflict| Err(Error::WorkDir { folder: settings.folder.to_owned(), conflict });
    if stored.job.fingerprint != job.fingerprint {
        return refuse(Conflict::OtherPuzzle(stored.job.puzzle.clone()));
    }
    let (stored_method, has_same_layout) = match (&stored.job.index, &job.index) {
        (StoredIndex::Version1 { method }, _) => {
            (method.as_str(), *method == settings.version_1_method)
        }
        (StoredIndex::Described { layout, .. }, StoredIndex::Described { layout: own, .. }) => {
            (layout.method(), layout == own)
        }
        (_, StoredIndex::Version1 { .. }) => unreachable!("a new job describes its index"),
    };
    if !has_same_layout {
        return refuse(Conflict::OtherMethod(stored_method.to_owned()));
    }
    if stored.processes != settings.processes.count() {
        return refuse(Conflict::Processes(stored.processes));
    }
    let reached = stored.counts.len().saturating_sub(1);
    if settings.max_distance.is_some_and(|limit| reached > limit) {
        return refuse(Conflict::PastMaxDistance(reached));
    }
    if let StoredIndex::Described { checks, .. } = &stored.job.index
        && !(settings.agrees_with)(checks)
    {
        let cause = "the saved search does not match this puzzle's order of states; empty the work folder to start again";
        return Err(Error::damaged(path, cause));
    }
    Ok(())
}
