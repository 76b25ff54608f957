//! One process's files in a work folder, and every change to them.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use positioned_io::{ReadAt, WriteAt};

use super::file::MAGIC;
use crate::support::error::{AtPath, Conflict, Error, Result};
use crate::support::files::sync_folder;

const PREFIX: &str = "antipodes-";
/// Where the data starts in its file.
const DATA_START: u64 = 4096;

/// For tests: how many more changes to the folder succeed.
#[cfg(test)]
pub(crate) type WriteBudget = std::sync::Arc<std::sync::atomic::AtomicI64>;

pub(super) struct WorkPaths {
    pub(super) folder: PathBuf,
    /// The two names that checkpoints take in turn.
    pub(super) checkpoints: [PathBuf; 2],
    /// The checkpoint that is being written. Its name is fixed, so a crash leaves at most one.
    pending: PathBuf,
    pub(super) data: PathBuf,
}

impl WorkPaths {
    pub(super) fn new(folder: &Path, process: usize) -> Self {
        let path = |ending: &str| folder.join(format!("{PREFIX}{process}.{ending}"));
        Self {
            folder: folder.to_owned(),
            checkpoints: [path("checkpoint-a"), path("checkpoint-b")],
            pending: path("checkpoint-new"),
            data: path("data"),
        }
    }

    /// All paths. The data is last, so removing them in order leaves no checkpoint without data.
    fn all(&self) -> [&PathBuf; 4] {
        [&self.checkpoints[0], &self.checkpoints[1], &self.pending, &self.data]
    }
}

pub(super) struct WorkFiles {
    pub(super) paths: WorkPaths,
    data: File,
    #[cfg(test)]
    pub(super) write_budget: Option<WriteBudget>,
}

impl WorkFiles {
    /// Opens the data and locks it. [`claim`](Self::claim) comes next.
    pub(super) fn lock(paths: WorkPaths) -> Result<Self> {
        fs::create_dir_all(&paths.folder).at(&paths.folder)?;
        for path in paths.all() {
            check_is_ours(path)?;
        }
        let mut options = File::options();
        let data = options.read(true).write(true).create(true).open(&paths.data).at(&paths.data)?;
        // Some cluster file systems have no locks. Checksums still guard the counts there.
        if matches!(data.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(Error::WorkDir { folder: paths.folder, conflict: Conflict::InUse });
        }
        Ok(Self {
            paths,
            data,
            #[cfg(test)]
            write_budget: None,
        })
    }

    #[cfg(test)]
    pub(super) fn with_write_budget(self, write_budget: Option<WriteBudget>) -> Self {
        Self { write_budget, ..self }
    }

    /// Marks the data file as written by antipodes.
    pub(super) fn claim(&self) -> Result<()> {
        self.write_bytes(0, MAGIC)
    }

    /// Every change to the folder passes through here, where tests make it fail.
    fn change<T>(&self, path: &Path, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
        #[cfg(test)]
        if let Some(budget) = &self.write_budget
            && budget.fetch_sub(1, std::sync::atomic::Ordering::Relaxed) <= 0
        {
            return Err(io::Error::from(io::ErrorKind::StorageFull)).at(path);
        }
        step().at(path)
    }

    fn write_bytes(&self, position: u64, bytes: &[u8]) -> Result<()> {
        // Threads write at once, and a write needs a handle of its own.
        self.change(&self.paths.data, || self.data.try_clone()?.write_all_at(position, bytes))
    }

    /// Writes data, at an offset counted in words.
    pub(super) fn write(&self, offset: u64, words: &[u64]) -> Result<()> {
        self.write_bytes(DATA_START + 8 * offset, bytemuck::cast_slice(words))
    }

    pub(super) fn read(&self, offset: u64, words: &mut [u64]) -> io::Result<()> {
        self.data.read_exact_at(DATA_START + 8 * offset, bytemuck::cast_slice_mut(words))
    }

    /// Syncs the data, and then puts a checkpoint under one of its two names, whole or not at all.
    pub(super) fn write_checkpoint(&self, side: usize, bytes: &[u8]) -> Result<()> {
        let WorkPaths { folder, checkpoints, pending, data } = &self.paths;
        self.change(data, || self.data.sync_data())?;
        let mut file = self.change(pending, || File::create(pending))?;
        self.change(pending, || file.write_all(bytes))?;
        self.change(pending, || file.sync_all())?;
        self.change(pending, || fs::rename(pending, &checkpoints[side]))?;
        self.change(folder, || sync_folder(folder))
    }

    pub(super) fn remove_checkpoint(&self, side: usize) {
        let _ = fs::remove_file(&self.paths.checkpoints[side]);
    }

    pub(super) fn remove_all(&self) {
        for path in self.paths.all() {
            let _ = fs::remove_file(path);
        }
    }
}

/// Refuses a file that has one of our names but was written by something else.
fn check_is_ours(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        result => result.at(path)?,
    };
    // A power cut can leave a new file short, or full of zeros.
    if MAGIC.starts_with(&start) || start.iter().all(|&byte| byte == 0) {
        return Ok(());
    }
    let cause = "this file is damaged or was not written by antipodes; move it, or use another \
                 work folder";
    Err(Error::damaged(path, cause))
}

/// The disk that a job in `folder` can have: what is free, and what its own files hold.
pub(crate) fn disk_room(folder: &Path) -> u64 {
    let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
    let mut room = fs4::available_space(existing).unwrap_or(u64::MAX);
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && let Ok(metadata) = entry.metadata()
        {
            room = room.saturating_add(metadata.len());
        }
    }
    room
}
