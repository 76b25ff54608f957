//! A job's files in the work folder: its data, and the checkpoints that say what the data means.
//!
//! A checkpoint is written under a temporary name after the data is synced, and renamed to one of
//! two names in turn. Until every rank has done that, nothing that the last one needs is touched.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::options::Search;
use super::peers::{Peers, gather};
use crate::support::error::{AtPath, Error, Result};
use crate::support::files::{read_at, sync_folder, write_at};
use crate::support::phrases::quoted;
use crate::support::sync::locked;

const MAGIC: &[u8] = b"antipodes work\n\0";
const VERSION: u32 = 1;
/// Where the data starts in its file.
const DATA_START: u64 = 4096;
/// The endings of the two checkpoints, of the one being written, and of the data.
const ENDINGS: [&str; 4] = ["checkpoint-a", "checkpoint-b", "checkpoint-new", "data"];

/// Saving may take this long, and this share of the run's time on top.
const FREE_TIME: Duration = Duration::from_millis(400);
const TIME_SHARE: f64 = 0.06;
/// Bytes a second, until some have been measured.
const FIRST_GUESS: f64 = 300e6;

/// What a checkpoint belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) puzzle: String,
    pub(crate) fingerprint: String,
    /// The engine, and whatever else decides the meaning of the data.
    pub(crate) method: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
    job: Job,
    ranks: usize,
    counts: Vec<u64>,
}

struct Checkpoint {
    /// Which of the two names it has.
    side: usize,
    header: Header,
    record: Vec<u64>,
}

struct Pace {
    began: Instant,
    spent: Duration,
    bytes_a_second: f64,
    /// The name that the next checkpoint takes.
    side: usize,
}

pub(crate) struct Journal {
    folder: PathBuf,
    /// The files, in the order of [`ENDINGS`].
    paths: [PathBuf; 4],
    data: File,
    job: Job,
    max_distance: Option<u32>,
    peers: Option<Arc<dyn Peers>>,
    pace: Mutex<Pace>,
    discard: AtomicBool,
    #[cfg(test)]
    writes_left: Option<Arc<std::sync::atomic::AtomicI64>>,
}

impl Journal {
    /// Opens and locks the job's files, if the search has a work folder.
    pub(crate) fn open(search: &Search, job: Job) -> Result<Option<Arc<Self>>> {
        let Some(folder) = search.work_dir.clone() else { return Ok(None) };
        fs::create_dir_all(&folder).at(&folder)?;
        let rank = search.peers.as_ref().map_or(0, |peers| peers.rank());
        let paths = ENDINGS.map(|ending| folder.join(format!("antipodes-{rank}.{ending}")));
        paths.iter().try_for_each(|path| check_ours(path))?;

        let path = &paths[3];
        let data = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .at(path)?;
        match data.try_lock() {
            Err(TryLockError::WouldBlock) => {
                let folder = folder.display();
                return Err(Error::Input(format!(
                    "{folder}: another run is using this work folder"
                )));
            }
            // Some cluster file systems have no locks. Checksums still guard the counts.
            Err(TryLockError::Error(_)) | Ok(()) => {}
        }
        let pace = Pace {
            began: Instant::now(),
            spent: Duration::ZERO,
            bytes_a_second: FIRST_GUESS,
            side: 0,
        };
        let journal = Self {
            folder,
            paths,
            data,
            job,
            max_distance: search.max_distance,
            peers: search.peers.clone(),
            pace: Mutex::new(pace),
            discard: AtomicBool::new(false),
            #[cfg(test)]
            writes_left: search.writes_left.clone(),
        };
        journal.change(&journal.paths[3], || write_at(&journal.data, MAGIC, 0))?;
        Ok(Some(Arc::new(journal)))
    }

    /// The disk that a job in `folder` can have: what is free, and what its own data holds.
    pub(super) fn disk_room(folder: &Path) -> u64 {
        let existing = folder.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."));
        let ours =
            |entry: &fs::DirEntry| entry.file_name().to_string_lossy().starts_with("antipodes-");
        let files = fs::read_dir(folder).into_iter().flatten().flatten().filter(ours);
        let held: u64 = files.filter_map(|entry| Some(entry.metadata().ok()?.len())).sum();
        fs4::available_space(existing).unwrap_or(u64::MAX).saturating_add(held)
    }

    fn pace(&self) -> MutexGuard<'_, Pace> {
        locked(&self.pace)
    }

    /// Every change to the folder passes through here, where tests make it fail.
    fn change<T>(&self, path: &Path, step: impl FnOnce() -> io::Result<T>) -> Result<T> {
        #[cfg(test)]
        if self.writes_left.as_ref().is_some_and(|left| left.fetch_sub(1, Ordering::Relaxed) <= 0) {
            return Err(io::Error::from(io::ErrorKind::StorageFull)).at(path);
        }
        step().at(path)
    }

    /// Writes data, at an offset counted in words.
    pub(crate) fn write(&self, offset: u64, words: &[u64]) -> Result<()> {
        self.change(&self.paths[3], || {
            write_at(&self.data, bytemuck::cast_slice(words), DATA_START + 8 * offset)
        })
    }

    pub(crate) fn read(&self, offset: u64, words: &mut [u64]) -> Result<()> {
        match read_at(&self.data, bytemuck::cast_slice_mut(words), DATA_START + 8 * offset) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {
                Err(self.damaged("is cut short"))
            }
            result => result.at(&self.paths[3]),
        }
    }

    /// The error for data that is not what was saved.
    pub(crate) fn damaged(&self, how: &str) -> Error {
        Error::damaged(
            &self.paths[3],
            format!("the saved search {how}; delete the antipodes files beside it to start again"),
        )
    }

    /// Hands the newest checkpoint that all ranks can use to `restore`, and returns its counts.
    pub(crate) fn resume(
        &self,
        mut restore: impl FnMut(&[u64], &[u64]) -> Result<()>,
    ) -> Result<Option<Vec<u64>>> {
        let (mut found, mut failure) = (Vec::new(), None);
        for side in 0..2 {
            match self.load(side) {
                Ok(checkpoint) => found.extend(checkpoint),
                Err(error @ Error::Damaged { .. }) => failure = Some(error),
                Err(error) => return Err(error),
            }
        }
        let peers = self.peers.as_deref();
        let length = |checkpoint: &Checkpoint| checkpoint.header.counts.len() as u64;
        while let Some(common @ 1..) =
            gather(peers, found.iter().map(length).max().unwrap_or(0)).min()
        {
            let own = found.iter().find(|checkpoint| length(checkpoint) == common);
            let restored = own.map(|own| restore(&own.header.counts, &own.record));
            let all_restored =
                gather(peers, matches!(restored, Some(Ok(()))).into()).all(|ok| ok == 1);
            if let Some(own) = own.filter(|_| all_restored) {
                self.pace().side = 1 - own.side;
                let _ = fs::remove_file(&self.paths[1 - own.side]);
                return Ok(Some(own.header.counts.clone()));
            }
            failure = restored
                .and_then(Result::err)
                .or(failure)
                .or_else(|| Some(self.damaged("is damaged on another rank")));
            found.retain(|checkpoint| length(checkpoint) < common);
        }
        if let Some(error) = failure {
            return Err(error);
        }
        // Some rank had saved nothing yet, so what this one saved is of no use.
        self.paths[..2].iter().for_each(|path| drop(fs::remove_file(path)));
        Ok(None)
    }

    fn load(&self, side: usize) -> Result<Option<Checkpoint>> {
        let path = &self.paths[side];
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result.at(path)?,
        };
        let damaged = || {
            Error::damaged(
                path,
                "the checkpoint is damaged or cut short; delete the antipodes files beside it to \
                 start again",
            )
        };
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        let body = body
            .strip_prefix(MAGIC)
            .filter(|_| xxh3_64(body) == u64::from_le_bytes(*checksum))
            .ok_or_else(damaged)?;
        let (json, record) =
            body.split_at(body.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)?);
        let json: serde_json::Value = serde_json::from_slice(json).map_err(|_| damaged())?;
        let refuse =
            |cause: String| Err(Error::Input(format!("{}: {cause}", self.folder.display())));
        if json["version"] != VERSION {
            return refuse("its checkpoint was written by a newer antipodes".into());
        }
        let header: Header = serde_json::from_value(json).map_err(|_| damaged())?;
        let Header { job, ranks, counts, .. } = &header;
        if job.fingerprint != self.job.fingerprint {
            return refuse(format!(
                "this work folder holds another puzzle, {}; use another folder",
                quoted(&job.puzzle)
            ));
        } else if job.method != self.job.method {
            return refuse(format!(
                "its search was begun as `{}`, not `{}`; resume it with the same options",
                job.method, self.job.method
            ));
        } else if *ranks != self.ranks() {
            return refuse(format!(
                "its search was begun with `-n {ranks}`; resume it with as many ranks"
            ));
        } else if self.max_distance.is_some_and(|limit| counts.len() > limit as usize + 1) {
            return refuse(format!(
                "its search is already at distance {}, past --max-distance",
                counts.len() - 1
            ));
        }
        let record =
            record[1..].as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
        Ok(Some(Checkpoint { side, header, record }))
    }

    fn ranks(&self) -> usize {
        self.peers.as_ref().map_or(1, |peers| peers.size())
    }

    /// Whether there is time to save this many bytes now. All ranks get the same answer.
    pub(crate) fn is_due(&self, bytes: u64) -> bool {
        // A test that counts writes must not depend on how long they take.
        #[cfg(test)]
        if self.writes_left.is_some() {
            return true;
        }
        let pace = self.pace();
        let cost = pace.spent.as_secs_f64() + bytes as f64 / pace.bytes_a_second;
        let due = cost <= FREE_TIME.as_secs_f64() + TIME_SHARE * pace.began.elapsed().as_secs_f64();
        gather(self.peers.as_deref(), due.into()).all(|due| due == 1)
    }

    /// Runs `save`, which writes about `bytes` of data, and records what it returns.
    pub(crate) fn checkpoint(
        &self,
        counts: &[u64],
        bytes: u64,
        save: impl FnOnce() -> Result<Vec<u64>>,
    ) -> Result<()> {
        let start = Instant::now();
        let record = save()?;
        let [.., new, data] = &self.paths;
        self.change(data, || self.data.sync_data())?;

        let header = Header {
            version: VERSION,
            job: self.job.clone(),
            ranks: self.ranks(),
            counts: counts.to_vec(),
        };
        let json = serde_json::to_vec(&header).map_err(io::Error::from).at(new)?;
        let body = [MAGIC, &json, b"\n", bytemuck::cast_slice(&record)].concat();
        let mut file = self.change(new, || File::create(new))?;
        self.change(new, || file.write_all(&body))?;
        self.change(new, || file.write_all(&xxh3_64(&body).to_le_bytes()))?;
        self.change(new, || file.sync_all())?;
        let mut pace = self.pace();
        self.change(new, || fs::rename(new, &self.paths[pace.side]))?;
        self.change(&self.folder, || sync_folder(&self.folder))?;
        gather(self.peers.as_deref(), 0).for_each(drop);

        pace.side = 1 - pace.side;
        pace.spent += start.elapsed();
        if bytes > 1 << 25 {
            pace.bytes_a_second = bytes as f64 / start.elapsed().as_secs_f64();
        }
        Ok(())
    }

    /// The job has succeeded: its files go when the last user of the journal does.
    pub(crate) fn discard(&self) {
        self.discard.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_discarded(&self) -> bool {
        self.discard.load(Ordering::Relaxed)
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        // The data goes last, so that no checkpoint is ever without it.
        if self.is_discarded() {
            self.paths.iter().for_each(|path| drop(fs::remove_file(path)));
        }
    }
}

/// Refuses a file that has one of our names but was written by something else.
fn check_ours(path: &Path) -> Result<()> {
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(MAGIC.len() as u64).read_to_end(&mut start)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        result => result.at(path)?,
    };
    // A power cut can leave a new file short, or full of zeros.
    if MAGIC.starts_with(&start) || start.iter().all(|&byte| byte == 0) {
        return Ok(());
    }
    Err(Error::damaged(
        path,
        "this file is damaged or was not written by antipodes; move it, or use another work folder",
    ))
}
