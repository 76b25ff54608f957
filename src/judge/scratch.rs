//! A folder for one run of a solver that reads and writes named files.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tempfile::TempDir;

use crate::definition::NamedFiles;
use crate::support::error::{AtPath, Result};
use crate::support::memory::MIB;
use crate::support::sync::locked;

/// The largest file that is copied for each run, and the most bytes of all copies.
const LARGEST_COPY: u64 = MIB;
const MOST_COPIED: u64 = 8 * MIB;

/// The folders that an interrupt must remove.
static IN_USE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Removes every scratch folder, and keeps the lock so that no more can be made.
pub(super) fn abandon_scratch_folders() {
    let folders = locked(&IN_USE);
    for folder in folders.iter() {
        let _ = fs::remove_dir_all(folder);
    }
    std::mem::forget(folders);
}

/// A temporary folder for one run. It holds the input file and mirrors the current folder, so that
/// the solver's command finds its own files.
pub(super) struct Scratch {
    folder: TempDir,
    output: Option<PathBuf>,
}

impl Scratch {
    pub(super) fn new(files: &NamedFiles, input: &[u8]) -> Result<Self> {
        let mut in_use = locked(&IN_USE);
        let folder =
            tempfile::Builder::new().prefix("antipodes-").tempdir().at(std::env::temp_dir())?;
        in_use.push(folder.path().to_owned());
        drop(in_use);
        let scratch =
            Self { output: files.output.as_ref().map(|name| folder.path().join(name)), folder };
        if let Some(name) = &files.input {
            let path = scratch.path().join(name);
            fs::write(&path, input).at(path)?;
        }
        scratch.mirror_current_folder(files).at(scratch.path())?;
        Ok(scratch)
    }

    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Small files are copied, so that a solver which writes to one changes nothing of the user's.
    fn mirror_current_folder(&self, files: &NamedFiles) -> io::Result<()> {
        let mut room = MOST_COPIED;
        for entry in std::env::current_dir()?.read_dir()? {
            let entry = entry?;
            let name = entry.file_name();
            if files.input.iter().chain(&files.output).any(|own| name.eq_ignore_ascii_case(own)) {
                continue;
            }
            let target = self.path().join(name);
            let copied_length =
                fs::metadata(entry.path()).ok().filter(is_data).map(|data| data.len());
            match copied_length {
                Some(length) if length <= room.min(LARGEST_COPY) => {
                    // A file that cannot be read here could not be read by the solver either.
                    room -= fs::copy(entry.path(), target).map_or(0, |_| length);
                }
                _ => link(&entry.path(), &target)?,
            }
        }
        Ok(())
    }

    /// The output file with its length, if the solver has made an ordinary file of that name.
    pub(super) fn output(&self) -> Option<(&Path, u64)> {
        let path = self.output.as_deref()?;
        let metadata = path.symlink_metadata().ok()?;
        metadata.is_file().then_some((path, metadata.len()))
    }
}

/// Whether a file may be copied. A copied program could not be started while another thread's child
/// process has the copy open.
fn is_data(file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(file) & 0o111 != 0 {
        return false;
    }
    file.is_file()
}

#[cfg(unix)]
fn link(original: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(original, link)
}

/// Makes no link, because outside Unix a link needs rights that the user may lack.
#[cfg(not(unix))]
fn link(_: &Path, _: &Path) -> io::Result<()> {
    Ok(())
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.path());
        locked(&IN_USE).retain(|folder| folder != self.path());
    }
}
