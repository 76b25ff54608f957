//! Checkpoints of keys. Each level is in the log as soon as it is made, so a checkpoint only says
//! where. With move costs, its record begins with the number of rounds and their distances.
//!
//! In formats 1 and 2 the data is a list of keys, each with its distance, and the record is the
//! list's length and checksum. The list is read once, and a log is begun after it in the file.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::keyed::KeyedEngine;
use super::rounds::Rounds;
use crate::search::Resume;
use crate::storage::{CheckpointStore, KeyedLevels, Log, hash_keys};
use crate::support::error::Result;

/// How many keys of an earlier format are read at a time.
const NODES_AT_A_TIME: usize = 1 << 14;

impl Resume for KeyedEngine<'_> {
    fn unsaved_bytes(&self) -> u64 {
        self.levels.log.unsaved_bytes()
    }

    fn save(&mut self, _: &CheckpointStore) -> Result<Vec<u64>> {
        let mut record = Vec::new();
        if !self.settings.costs.are_unit() {
            record.push(self.rounds.len().into());
            record.extend(self.rounds.0.iter().map(|&distance| u64::from(distance)));
        }
        record.extend(self.levels.log.record());
        Ok(record)
    }

    /// The log is never overwritten, so there is nothing to free.
    fn mark_saved(&mut self) {}

    fn restore(&mut self, _: &CheckpointStore, distance: u32, mut record: &[u64]) -> Result<()> {
        let store = self.levels.log.store().expect("a search that resumes has a store").clone();
        let mut rounds = Rounds((0..=distance).collect());
        if !self.settings.costs.are_unit() {
            let count = record.split_off_first().map_or(usize::MAX, |&count| count as usize);
            let distances = record.split_off(..count).unwrap_or_default();
            rounds = Rounds(distances.iter().map(|&distance| distance as u32).collect());
        }
        let levels = match *record {
            [length, checksum] => self.migrated(store.clone(), distance, length, checksum)?,
            _ => KeyedLevels::new(self.levels.words, Log::of_record(record, &store)?),
        };
        if levels.log.len() != rounds.len() || rounds.0.last() != Some(&distance) {
            return Err(store.damaged("has another layout"));
        }
        self.levels = levels;
        self.rounds = rounds;
        Ok(())
    }
}

impl KeyedEngine<'_> {
    /// Converts an earlier format's list, with the levels up to `distance`, to a log.
    fn migrated(
        &self,
        store: Arc<CheckpointStore>,
        distance: u32,
        length: u64,
        checksum: u64,
    ) -> Result<KeyedLevels> {
        let earlier = self.settings.earlier_keys.as_ref().expect("a search that resumes has them");
        // A puzzle is asked to unpack only what it has packed, so the list is checked first.
        let mut hasher = Xxh3::new();
        each_entry(&store, length, earlier.words + 1, |entry| {
            hasher.update(bytemuck::cast_slice(entry));
        })?;
        if hasher.digest() != checksum {
            return Err(store.damaged("does not match its checksum"));
        }
        let mut by_distance = vec![Vec::new(); distance as usize + 1];
        each_entry(&store, length, earlier.words + 1, |entry| {
            let (node, own_distance) = entry.split_at(earlier.words);
            by_distance[own_distance[0] as usize].extend((earlier.key)(node));
        })?;

        let words = self.levels.words;
        let mut levels = KeyedLevels::new(words, Log::new(Some(store), length));
        for mut keys in by_distance {
            hash_keys(&mut keys, words);
            levels.push_unheld(levels.chunks_of_keys(keys)?);
        }
        Ok(levels)
    }
}

/// Visits the entries in the first `length` words of the data.
fn each_entry(
    store: &CheckpointStore,
    length: u64,
    entry_words: usize,
    mut visit: impl FnMut(&[u64]),
) -> Result<()> {
    let step = entry_words * NODES_AT_A_TIME;
    for offset in (0..length).step_by(step) {
        let mut words = vec![0; step.min((length - offset) as usize)];
        store.read(offset, &mut words)?;
        words.chunks_exact(entry_words).for_each(&mut visit);
    }
    Ok(())
}
