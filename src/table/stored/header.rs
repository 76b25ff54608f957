//! The header of a table file: the magic bytes, the format version, JSON and a checksum.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::pages::{Body, body_bytes};
use crate::definition::Source;
use crate::index::{INDEX_VERSION, IndexCheck, Layout};
use crate::support::error::{Error, Result};
use crate::support::level_sizes::LevelSizes;
use crate::support::phrases::grouped;
use crate::table::look_up::Explored;

const MAGIC: &[u8; 16] = b"antipodes table\n";
const VERSION: u32 = 3;
/// The size in bytes of the magic, the version and the JSON length together.
const PREAMBLE: usize = MAGIC.len() + 4 + 4;

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub(super) puzzle: String,
    /// `None` for a Rust puzzle, which no file can describe.
    #[serde(rename = "origin")]
    pub(super) source: Option<Source>,
    pub(super) fingerprint: String,
    pub(super) counts: LevelSizes,
    pub(super) layout: Layout,
    /// Format 1 lacks `index_version`, `checks` and `shards`.
    #[serde(default = "one")]
    pub(super) index_version: u32,
    #[serde(default, rename = "probes")]
    pub(super) checks: Vec<IndexCheck>,
    /// The number of processes that the cosets were partitioned among.
    #[serde(default = "one")]
    pub(super) shards: u32,
    /// Present only if the table covers the states reachable from a start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) from_start: Option<FromStart>,
    /// The distance up to which the table has every state, if it lacks the farther states. Formats
    /// 1 and 2 lack this field.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) stopped_at: Option<u32>,
    pub(super) whole_distances: bool,
    /// The body has `records` records of `record_words` words each.
    pub(super) records: u64,
    pub(super) record_words: u64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct FromStart {
    #[serde(flatten)]
    pub(super) explored: Explored,
    /// Whether the start reaches every listed goal.
    pub(super) all_goals: bool,
}

fn one() -> u32 {
    1
}

impl Header {
    /// The name of the table's puzzle, with the options that changed the puzzle.
    pub(super) fn title(&self) -> String {
        let flags = self.source.as_ref().map(|own| own.overrides.to_string()).unwrap_or_default();
        format!("{} {flags}", self.puzzle).trim_end().to_owned()
    }

    /// Writes the header, and returns the seed for the checksums of the pages.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<u64> {
        let mut json = serde_json::to_vec(self)?;
        json.resize(json.len().next_multiple_of(8), b' ');
        let length = (json.len() as u32).to_le_bytes();
        let head = [MAGIC, &VERSION.to_le_bytes()[..], &length, &json].concat();
        let hash = blake3::hash(&head);
        out.write_all(&head)?;
        out.write_all(hash.as_bytes())?;
        Ok(seed(&hash))
    }

    /// Reads the header from the start of a file, and checks it and the file's length.
    pub(super) fn read(source: &File, path: &Path) -> Result<(Self, Body)> {
        let unreadable = |error| Error::unreadable(path, error);
        let length = source.metadata().map_err(unreadable)?.len();
        let mut file = Vec::new();
        source.take(PREAMBLE as u64).read_to_end(&mut file).map_err(unreadable)?;
        let damaged = |cause: &str| Error::damaged(path, cause);
        let cut_short = || damaged("the table is cut short");
        if !MAGIC.starts_with(&file[..file.len().min(MAGIC.len())]) {
            return Err(damaged("this is not an antipodes table"));
        }
        let numbers = file.get(MAGIC.len()..PREAMBLE).ok_or_else(cut_short)?.as_chunks().0;
        let version = u32::from_le_bytes(numbers[0]);
        if !(1..=VERSION).contains(&version) {
            return Err(damaged(&format!(
                "the table has format version {version}: it is damaged, or newer than this \
                 antipodes, which reads versions 1 to {VERSION}"
            )));
        }
        let end = PREAMBLE + u32::from_le_bytes(numbers[1]) as usize;
        let start = end + blake3::OUT_LEN;
        if start as u64 <= length {
            source.take((start - PREAMBLE) as u64).read_to_end(&mut file).map_err(unreadable)?;
        }
        let (head, checksum) = file.get(..start).ok_or_else(cut_short)?.split_at(end);
        let hash = blake3::hash(head);
        if hash.as_bytes() != checksum {
            return Err(damaged("the table is damaged: its header does not match its checksum"));
        }
        let header = match serde_json::from_slice::<Self>(&head[PREAMBLE..]) {
            Ok(header) if header.index_version <= INDEX_VERSION && !header.counts.is_empty() => {
                header
            }
            _ => {
                return Err(damaged(
                    "the table was written by a newer antipodes; upgrade to open it",
                ));
            }
        };
        header.check_length(length, start as u64, path)?;
        Ok((header, Body { start, end: length as usize, seed: seed(&hash) }))
    }

    fn check_length(&self, found: u64, start: u64, path: &Path) -> Result<()> {
        let expected =
            body_bytes(self.records.saturating_mul(self.record_words)).saturating_add(start);
        if found == expected {
            return Ok(());
        }
        let fault = if found < expected { "cut short" } else { "damaged" };
        let cause = format!(
            "the table is {fault}: it has {} bytes, not {}",
            grouped(found),
            grouped(expected)
        );
        Err(Error::damaged(path, cause))
    }
}

fn seed(header: &blake3::Hash) -> u64 {
    u64::from_le_bytes(header.as_bytes().as_chunks().0[0])
}
