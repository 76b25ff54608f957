//! One checkpoint file. `docs/formats.md` describes it.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::index::{INDEX_VERSION, IndexCheck, Layout};
use crate::support::error::{AtPath, Conflict, Error, Result};
use crate::support::level_sizes::LevelSizes;

/// The bytes that every file of a work folder starts with.
pub(super) const MAGIC: &[u8] = b"antipodes work\n\0";
const VERSION: u32 = 3;

/// The job that a checkpoint belongs to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedJob {
    pub(crate) puzzle: String,
    pub(crate) fingerprint: String,
    #[serde(flatten)]
    pub(crate) index: StoredIndex,
}

/// The index that gives a job's saved data its meaning.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum StoredIndex {
    Described {
        index_version: u32,
        layout: Layout,
        #[serde(rename = "probes")]
        checks: Vec<IndexCheck>,
    },
    /// Format 1 stores only the engine's name, and a number that changes with its layout.
    Version1 { method: String },
}

#[derive(Serialize, Deserialize)]
pub(super) struct Checkpoint {
    pub(super) job: SavedJob,
    #[serde(rename = "ranks")]
    pub(super) processes: usize,
    /// The size of each level, or of each stage of a census.
    pub(super) counts: LevelSizes,
    /// What the engine needs to find its data again.
    #[serde(skip)]
    pub(super) record: Vec<u64>,
}

impl Checkpoint {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut header = serde_json::to_value(self).expect("a checkpoint is plain data");
        header["version"] = VERSION.into();
        let json = header.to_string().into_bytes();
        let mut bytes = [MAGIC, &json, b"\n", bytemuck::cast_slice(&self.record)].concat();
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a checkpoint, or returns `None` if there is no such file.
    pub(super) fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            result => result.at(path)?,
        };
        let damaged = || {
            let cause = "the checkpoint is damaged or cut short; delete the antipodes files \
                         beside it to start again";
            Error::damaged(path, cause)
        };
        let (json, record) = split_checked(&bytes).ok_or_else(damaged)?;
        let json: serde_json::Value = serde_json::from_slice(json).map_err(|_| damaged())?;
        if json["version"].as_u64() > Some(VERSION.into())
            || json["job"]["index_version"].as_u64() > Some(INDEX_VERSION.into())
        {
            let folder = path.parent().unwrap_or(path).to_owned();
            return Err(Error::WorkDir { folder, conflict: Conflict::Newer });
        }
        let header: Self = serde_json::from_value(json).map_err(|_| damaged())?;
        let record = record.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word)).collect();
        Ok(Some(Self { record, ..header }))
    }
}

/// The header and the record, if the file matches its checksum.
fn split_checked(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let (body, checksum) = bytes.split_last_chunk()?;
    if xxh3_64(body) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let body = body.strip_prefix(MAGIC)?;
    let end = body.iter().position(|&byte| byte == b'\n')?;
    Some((&body[..end], &body[end + 1..]))
}
