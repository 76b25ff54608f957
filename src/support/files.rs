//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, IntoInnerError, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::thread::{self, JoinHandle};

use tempfile::{NamedTempFile, TempPath};

use super::error::{AtPath, Result};
use super::sync::locked;

/// The temporary files and new, empty folders that an interrupt must remove, oldest first.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes half-written files and blocks all further writes. Waits for a commit under way.
pub(crate) fn abandon_unfinished() {
    let paths = locked(&UNFINISHED);
    remove_all(&paths);
    std::mem::forget(paths);
}

/// Removes the files and the empty folders among `paths`, newest first.
fn remove_all(paths: &[PathBuf]) {
    for path in paths.iter().rev() {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
    }
}

/// Files of one folder that replace their earlier versions together, on [`FileSet::commit`].
pub(crate) struct FileSet {
    folder: PathBuf,
    /// The paths that this set has added to [`UNFINISHED`].
    created: Vec<PathBuf>,
    written: Vec<Written>,
    /// The files that the commit removes.
    outdated: Vec<PathBuf>,
}

/// A whole file under a temporary name.
struct Written {
    temporary: TempPath,
    path: PathBuf,
    /// The thread that syncs the file to disk while the next file is written.
    sync: JoinHandle<io::Result<()>>,
}

impl FileSet {
    /// Makes the folder, and fails now if it cannot be written to.
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        if folder.is_file() {
            return Err(io::Error::other("this is a file, and a folder is needed")).at(folder);
        }
        let missing =
            folder.ancestors().take_while(|path| *path != Path::new("") && !path.exists());
        let mut created: Vec<PathBuf> = missing.map(Into::into).collect();
        created.reverse();
        locked(&UNFINISHED).extend(created.iter().cloned());
        let files =
            Self { folder: folder.to_owned(), created, written: Vec::new(), outdated: Vec::new() };
        fs::create_dir_all(folder).at(folder)?;
        tempfile::tempfile_in(folder).at(folder)?;
        Ok(files)
    }

    /// Returns a set for the folder of `path`, and the file's name in it. Follows a symbolic link.
    pub(crate) fn for_file(path: &Path) -> Result<(Self, PathBuf)> {
        let path = if path.is_symlink() { path.canonicalize().at(path)? } else { path.to_owned() };
        let name = path.file_name().ok_or(io::ErrorKind::IsADirectory.into()).at(&path)?;
        let files = Self::new(path.parent().unwrap_or(Path::new(".")))?;
        files.claim(name)?;
        Ok((files, name.into()))
    }

    /// The path of `name`. Fails if a file could not replace what is there.
    pub(crate) fn claim(&self, name: impl AsRef<Path>) -> Result<PathBuf> {
        let path = self.folder.join(name);
        if path.exists() && !path.is_file() {
            let cause = "this path exists and is not an ordinary file; choose another";
            return Err(io::Error::other(cause)).at(path);
        }
        Ok(path)
    }

    /// Writes a file under a temporary name. `fill` also gets the final path, for its errors.
    pub(crate) fn write<T>(
        &mut self,
        name: impl AsRef<Path>,
        fill: impl FnOnce(&mut dyn Write, &Path) -> Result<T>,
    ) -> Result<T> {
        let path = self.claim(name)?;
        let (file, temporary) = self.new_temporary().at(&path)?.into_parts();
        let mut writer = BufWriter::with_capacity(1 << 16, file);
        let filled = fill(&mut writer, &path)?;
        let file = writer.into_inner().map_err(IntoInnerError::into_error).at(&path)?;
        let sync = thread::Builder::new().spawn(move || file.sync_data()).at(&path)?;
        self.written.push(Written { temporary, path, sync });
        Ok(filled)
    }

    fn new_temporary(&mut self) -> io::Result<NamedTempFile> {
        let mut builder = tempfile::Builder::new();
        builder.prefix(".antipodes-");
        // Use the usual mode of a new file, from which the umask is subtracted.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let mut unfinished = locked(&UNFINISHED);
        let file = builder.tempfile_in(&self.folder)?;
        unfinished.push(file.path().to_owned());
        self.created.push(file.path().to_owned());
        Ok(file)
    }

    pub(crate) fn write_text(&mut self, name: &str, text: &str) -> Result<()> {
        self.write(name, |out, path| out.write_all(text.as_bytes()).at(path))
    }

    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Marks a file for removal by the commit, if the file exists.
    pub(crate) fn remove(&mut self, name: &str) {
        self.outdated.push(self.folder.join(name));
    }

    /// Lists each file that the commit changes: its name, and its temporary path unless removed.
    pub(super) fn changes(&self) -> impl Iterator<Item = (&str, Option<&Path>)> {
        let written = self.written.iter().map(|file| (&file.path, Some(&*file.temporary)));
        let all = written.chain(self.outdated.iter().map(|path| (path, None)));
        all.filter_map(|(path, content)| Some((path.file_name()?.to_str()?, content)))
    }

    /// Commits so that a power cut cannot undo it, as is needed before a checkpoint is removed.
    pub(crate) fn commit_durably(self) -> Result<()> {
        let folder = self.folder.clone();
        self.commit()?;
        sync_folder(&folder).at(folder)
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        let mut synced = Vec::new();
        for Written { temporary, path, sync } in self.written.drain(..) {
            sync.join().expect("syncing a file does not panic").at(&path)?;
            synced.push((temporary, path));
        }
        let _no_interrupt = locked(&UNFINISHED);
        for path in self.outdated.iter().filter(|path| path.exists()) {
            fs::remove_file(path).at(path)?;
        }
        for (temporary, path) in synced {
            temporary.persist(&path).map_err(io::Error::from).at(&path)?;
        }
        Ok(())
    }
}

impl Drop for FileSet {
    fn drop(&mut self) {
        remove_all(&self.created);
        locked(&UNFINISHED).retain(|path| !self.created.contains(path));
    }
}

/// Makes the folder's list of files survive a power cut, where the system has a way to.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { unless_unsupported(File::open(folder)?.sync_all()) } else { Ok(()) }
}

/// Some network and user-space file systems cannot sync a folder, and say so with `EINVAL`.
fn unless_unsupported(synced: io::Result<()>) -> io::Result<()> {
    match synced.as_ref().map_err(io::Error::kind) {
        Err(io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) => Ok(()),
        _ => synced,
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_folder_that_cannot_be_synced_is_no_error() {
    let error = File::open("/proc").unwrap().sync_all().unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::InvalidInput);
    sync_folder(Path::new("/proc")).unwrap();
    assert!(sync_folder(Path::new("/proc/missing")).is_err());
}
