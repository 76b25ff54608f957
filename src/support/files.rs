//! Files that are written whole or not at all, and reads and writes at an offset.

use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::thread::{self, JoinHandle};

use crate::support::error::{AtPath, Result};
use crate::support::sync::locked;

/// The temporary files and new, empty folders that an interrupt must remove, oldest first.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    locked(&UNFINISHED)
}

fn remove(path: &Path) {
    // `remove_dir` leaves a folder that has gained files.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
}

/// Removes what is half written and ends the process. Waits for a commit under way.
pub(crate) fn abandon_and_exit(code: i32) -> ! {
    let paths = unfinished();
    paths.iter().rev().for_each(|path| remove(path));
    std::process::exit(code)
}

/// Files of one folder that replace their earlier versions together, on [`FileSet::commit`].
pub(crate) struct FileSet {
    folder: PathBuf,
    /// What to remove unless it is committed.
    created: Vec<PathBuf>,
    /// Each temporary file, with the name that it is to get.
    renames: Vec<(PathBuf, PathBuf)>,
    /// Waits for the files to reach the disk, each begun as soon as its file was whole.
    syncs: Vec<JoinHandle<Result<()>>>,
}

impl FileSet {
    /// Makes the folder, and fails now if it cannot be written to.
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        let missing = |path: &&Path| !path.as_os_str().is_empty() && !path.exists();
        let mut created: Vec<PathBuf> =
            folder.ancestors().take_while(missing).map(Into::into).collect();
        created.reverse();
        unfinished().extend(created.iter().cloned());
        let batch =
            Self { folder: folder.to_owned(), created, renames: Vec::new(), syncs: Vec::new() };
        if folder.is_file() {
            return Err(io::Error::other("this is a file, and a folder is needed")).at(folder);
        }
        fs::create_dir_all(folder).at(folder)?;
        tempfile::tempfile_in(folder).at(folder)?;
        Ok(batch)
    }

    /// A batch in the folder of `path`, and the file's name there. A link is followed.
    pub(crate) fn for_file(path: &Path) -> Result<(Self, PathBuf)> {
        let path = if path.is_symlink() { path.canonicalize().at(path)? } else { path.to_owned() };
        let name =
            PathBuf::from(path.file_name().ok_or(io::ErrorKind::IsADirectory.into()).at(&path)?);
        let batch = Self::new(path.parent().unwrap_or(Path::new(".")))?;
        batch.claim(&name).map(|_| (batch, name))
    }

    /// Fails if `name` could not be replaced by a file.
    pub(crate) fn claim(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.exists() && !path.is_file() {
            return Err(io::Error::other("something that is no ordinary file is in the way"))
                .at(path);
        }
        Ok(path)
    }

    /// Writes a file under a temporary name. `fill` also gets the final path, for its errors.
    pub(crate) fn write(
        &mut self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut dyn Write, &Path) -> Result<()>,
    ) -> Result<()> {
        let path = self.claim(name)?;
        let mut pending = unfinished();
        // `File::create_new` gives the usual file mode, which `tempfile` would not.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".antipodes-")
            .make_in(&self.folder, |path| File::create_new(path))
            .and_then(|file| Ok(file.keep()?))
            .at(&path)?;
        pending.push(temporary.clone());
        drop(pending);
        self.created.push(temporary.clone());
        self.renames.push((temporary, path.clone()));

        let mut writer = BufWriter::with_capacity(1 << 16, file);
        fill(&mut writer, &path)?;
        let file = writer.into_inner().map_err(IntoInnerError::into_error).at(&path)?;
        self.syncs.push(thread::spawn(move || file.sync_data().at(path)));
        Ok(())
    }

    pub(crate) fn write_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.write(name, |out, path| out.write_all(text.as_bytes()).at(path))
    }

    /// Commits so that a power cut cannot undo it, as is needed before a checkpoint is removed.
    pub(crate) fn commit_durably(self) -> Result<()> {
        let folder = self.folder.clone();
        self.commit().and_then(|()| sync_folder(&folder).at(folder))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        for sync in self.syncs.drain(..) {
            sync.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        let _no_interrupt = unfinished();
        self.renames.iter().try_for_each(|(temporary, path)| fs::rename(temporary, path).at(path))
    }
}

impl Drop for FileSet {
    fn drop(&mut self) {
        self.created.iter().rev().for_each(|path| remove(path));
        unfinished().retain(|path| !self.created.contains(path));
    }
}

/// Makes the folder's list of files survive a power cut, where the system has a way to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

#[cfg(unix)]
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::read_exact_at(file, buffer, offset)
}

#[cfg(unix)]
pub(crate) fn write_at(file: &File, buffer: &[u8], offset: u64) -> io::Result<()> {
    std::os::unix::fs::FileExt::write_all_at(file, buffer, offset)
}

#[cfg(windows)]
pub(crate) fn read_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    use std::os::windows::fs::FileExt;
    let length = buffer.len();
    in_steps(length, |done| file.seek_read(&mut buffer[done..], offset + done as u64))
}

#[cfg(windows)]
pub(crate) fn write_at(file: &File, buffer: &[u8], offset: u64) -> io::Result<()> {
    use std::os::windows::fs::FileExt;
    in_steps(buffer.len(), |done| file.seek_write(&buffer[done..], offset + done as u64))
}

#[cfg(windows)]
fn in_steps(length: usize, mut step: impl FnMut(usize) -> io::Result<usize>) -> io::Result<()> {
    let mut done = 0;
    while done < length {
        match step(done)? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            more => done += more,
        }
    }
    Ok(())
}
