//! One pattern database, and the file that keeps it. `docs/formats.md` describes the file.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::build::build;
use super::patterns::Pattern;
use super::pieces::Pieces;
use crate::definition::Value;
use crate::search::{Context, Monitor};
use crate::support::budget::Reservation;
use crate::support::buffer::Buffer;
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::FileSet;
use crate::support::text::open;

/// The first line of a file, up to its format's number.
const MAGIC: &str = "antipodes pattern database ";
const FORMAT: u32 = 1;
/// The most bytes before a file's entries.
const MAX_HEADER: u64 = 1 << 24;

/// Everything that the entries of a database depend on.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Subject {
    /// The hash of the puzzle's rules and goals.
    pub(super) fingerprint: String,
    /// The kind of each of the puzzle's pieces.
    pub(super) kinds: Vec<Value>,
    pub(super) pattern: Pattern,
}

impl Subject {
    /// The file of this database in a folder. Its name is a hash of the subject, so a folder can
    /// hold the databases of any puzzles.
    pub(super) fn path_in(&self, folder: &Path) -> PathBuf {
        let text = serde_json::to_vec(self).expect("a subject is plain data");
        folder.join(format!("{}.guide", &blake3::hash(&text).to_hex()[..32]))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    /// The puzzle's name, for messages.
    pub(super) puzzle: String,
    pub(super) subject: Subject,
    /// The hash of the subject's JSON and the hash of the entries, combined by exclusive or.
    checksum: u64,
}

/// A database file whose header has been read.
pub(super) struct DatabaseFile {
    pub(super) header: Header,
    entries: BufReader<File>,
    path: PathBuf,
}

impl DatabaseFile {
    /// Reads the header. Returns `None` if the file is of another kind.
    pub(super) fn open(path: &Path) -> Result<Option<Self>> {
        let mut entries = BufReader::new(open(path)?);
        let mut lines = entries.by_ref().take(MAX_HEADER).split(b'\n');
        let mut next_line = || lines.next().transpose().map(Option::unwrap_or_default).at(path);
        let first = next_line()?;
        let Some(format) = first.strip_prefix(MAGIC.as_bytes()) else { return Ok(None) };
        if format != FORMAT.to_string().as_bytes() {
            let path = path.display();
            return Err(Error::Input(format!("{path}: it was written by a newer antipodes")));
        }
        let header: Header = serde_json::from_slice(&next_line()?).map_err(|_| damaged(path))?;
        Ok(Some(Self { header, entries, path: path.to_owned() }))
    }

    /// Reads the entries, and checks them and the header against the checksum.
    pub(super) fn read(mut self, context: &Context) -> Result<Database> {
        let length = self.entries.get_ref().metadata().at(&self.path)?.len();
        let bytes = length - self.entries.stream_position().at(&self.path)?;
        let memory = context.budget.reserve(bytes, &format!("{} needs", self.path.display()))?;
        let mut buffer = Buffer::zeroed(bytes as usize / 8)?;
        self.entries.read_exact(bytemuck::cast_slice_mut(&mut buffer)).at(&self.path)?;
        let database = Database { subject: self.header.subject, buffer, _memory: memory };
        if database.checksum() != self.header.checksum {
            return Err(damaged(&self.path));
        }
        Ok(database)
    }
}

fn damaged(path: &Path) -> Error {
    Error::damaged(path, "the pattern database is damaged; delete it to have it built again")
}

/// A database: a byte for each placement, in the order of its ranking.
pub(super) struct Database {
    pub(super) subject: Subject,
    buffer: Buffer,
    _memory: Reservation,
}

impl Database {
    /// Builds a database. If the job has a folder for databases, this reads the database from there
    /// or else adds it.
    pub(super) fn of(
        subject: Subject,
        pieces: &Pieces,
        puzzle: &str,
        context: &Context,
        monitor: &dyn Monitor,
    ) -> Result<Self> {
        let path = context.options.guide_dir.as_ref().map(|folder| subject.path_in(folder));
        if let Some(path) = path.as_ref().filter(|path| path.exists()) {
            let file = DatabaseFile::open(path)?.filter(|file| file.header.subject == subject);
            return file.ok_or_else(|| damaged(path))?.read(context);
        }
        let bytes = subject.pattern.ranking(pieces).entries() as u64;
        let memory = context.budget.reserve(bytes, "a pattern database needs")?;
        let buffer = build(pieces, &subject.pattern, &context.budget, monitor)?;
        let database = Self { subject, buffer, _memory: memory };
        if let Some(path) = path {
            database.save(&path, puzzle)?;
        }
        Ok(database)
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[u8] {
        bytemuck::cast_slice(&self.buffer)
    }

    fn checksum(&self) -> u64 {
        let subject = serde_json::to_vec(&self.subject).expect("a subject is plain data");
        xxh3_64(&subject) ^ xxh3_64(self.entries())
    }

    fn save(&self, path: &Path, puzzle: &str) -> Result<()> {
        let subject = self.subject.clone();
        let header = Header { puzzle: puzzle.to_owned(), subject, checksum: self.checksum() };
        let header = serde_json::to_string(&header).expect("a header is plain data");
        let (mut files, name) = FileSet::for_file(path)?;
        files.write(name, |out, path| {
            writeln!(out, "{MAGIC}{FORMAT}\n{header}").at(path)?;
            out.write_all(self.entries()).at(path)
        })?;
        files.commit()
    }
}
