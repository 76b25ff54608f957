//! Folders in which a command replaces only the files that antipodes itself wrote.
//!
//! Each such folder has a manifest. For every file that antipodes wrote there, the manifest records
//! the file's hash and the question that the file answers. A file that is not in the manifest, or
//! whose hash has changed, belongs to the user.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use super::error::{AtPath, Error, Result};
use super::files::FileSet;

const MANIFEST: &str = ".antipodes.json";
/// The most bytes read to recognise a file that is not in the manifest. No report page is larger.
const MOST_RECOGNISED: u64 = 4 << 20;

/// The question that a file was written for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Written {
    /// The question that has this hash.
    For(String),
    /// The file holds no result of its own, like an index page. Any question may replace it.
    Replaceable,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    question: Written,
    xxh3: String,
}

#[derive(Default, Serialize, Deserialize)]
struct Manifest(BTreeMap<String, Entry>);

/// Tells from its name and text whether antipodes wrote a file that is not in the manifest.
pub(crate) type Recogniser = fn(&str, &str) -> bool;

impl Manifest {
    /// A manifest that is missing or damaged vouches for no file.
    fn of(folder: &Path) -> Self {
        let bytes = std::fs::read(folder.join(MANIFEST)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }
}

/// The question that a file answers, if the folder's manifest has the file.
pub(crate) fn question_of(folder: &Path, name: &str) -> Option<Written> {
    Some(Manifest::of(folder).0.remove(name)?.question)
}

/// Files of one folder that are written together, and entered in its manifest.
pub(crate) struct OwnedFolder {
    pub(crate) files: FileSet,
    written: Written,
    has_result: bool,
    recognise: Recogniser,
}

impl OwnedFolder {
    /// Creates the folder. Fails if any file in `names` exists and may not be replaced.
    pub(crate) fn new(
        folder: &Path,
        written: Written,
        names: impl IntoIterator<Item: AsRef<str>>,
        recognise: Recogniser,
    ) -> Result<Self> {
        let own = Self { files: FileSet::new(folder)?, written, has_result: true, recognise };
        own.files.claim(MANIFEST)?;
        own.claim(names)?;
        Ok(own)
    }

    /// Refuses a name whose file antipodes did not write, or wrote for another question.
    pub(crate) fn claim(&self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
        let _lock = self.lock();
        let manifest = Manifest::of(self.files.folder());
        names.into_iter().try_for_each(|name| self.check(name.as_ref(), &manifest))
    }

    fn check(&self, name: &str, manifest: &Manifest) -> Result<()> {
        let path = self.files.claim(name)?;
        if !path.exists() {
            return Ok(());
        }
        let cause = match manifest.0.get(name) {
            Some(entry) if entry.xxh3 != hash_of(&path).at(&path)? => {
                "it has been changed since antipodes wrote it"
            }
            Some(Entry { question: own @ Written::For(_), .. }) if *own != self.written => {
                "it was written for another puzzle"
            }
            None if !(self.recognise)(name, &beginning_of(&path).at(&path)?) => {
                "antipodes has no record of writing it"
            }
            _ => return Ok(()),
        };
        Err(kept(&path, cause))
    }

    /// Keeps other runs from reading the manifest while it and the files disagree. Where a folder
    /// cannot be locked, runs must not write to it at the same time.
    fn lock(&self) -> Option<File> {
        File::open(self.files.folder()).ok().filter(|folder| folder.lock().is_ok())
    }

    /// Lets any question replace the files that are committed next.
    pub(crate) fn hold_no_result(&mut self) {
        self.has_result = false;
    }

    pub(crate) fn commit(self) -> Result<()> {
        self.commit_by(FileSet::commit)
    }

    /// Checks the files again, since the work may have taken hours, then commits with `commit`.
    pub(crate) fn commit_by(mut self, commit: fn(FileSet) -> Result<()>) -> Result<()> {
        let _lock = self.lock();
        let mut manifest = Manifest::of(self.files.folder());
        for (name, temporary) in self.files.changes() {
            self.check(name, &manifest)?;
            manifest.0.remove(name);
            if let Some(path) = temporary {
                let question =
                    if self.has_result { self.written.clone() } else { Written::Replaceable };
                let entry = Entry { question, xxh3: hash_of(path).at(path)? };
                manifest.0.insert(name.to_owned(), entry);
            }
        }
        let json = serde_json::to_string_pretty(&manifest).expect("it is only text");
        self.files.write_text(MANIFEST, &(json + "\n"))?;
        commit(self.files)
    }
}

/// The error for a file that is not replaced. The cause is a clause, such as "it is no table".
pub(crate) fn kept(path: &Path, cause: &str) -> Error {
    Error::Input(format!(
        "{}: this file is not replaced, because {cause}; move or delete it, or write elsewhere",
        path.display()
    ))
}

fn hash_of(path: &Path) -> io::Result<String> {
    let mut reader = BufReader::with_capacity(1 << 16, File::open(path)?);
    let mut hasher = Xxh3::new();
    while let bytes @ [_, ..] = reader.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        reader.consume(length);
    }
    Ok(format!("{:016x}", hasher.digest()))
}

fn beginning_of(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MOST_RECOGNISED).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
