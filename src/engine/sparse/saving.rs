//! Checkpoints of the map.
//!
//! The data is a log that only grows: each node's words, and then its distance. A record is the
//! log's length and checksum.

use itertools::Itertools;

use super::graph::NodeGraph;
use super::map::{Saved, SparseEngine, bytes_per_node};
use crate::engine::traits::Resume;
use crate::storage::CheckpointStore;
use crate::support::error::Result;
use crate::support::shortage::Shortage;

/// How many nodes are written or read at a time.
const NODES_AT_A_TIME: usize = 1 << 14;
/// What passing over a node of the map costs, as if it were bytes to write.
const SCAN_COST: u64 = 4;

impl<G: NodeGraph> Resume for SparseEngine<G> {
    fn unsaved_bytes(&self) -> u64 {
        let nodes = self.distances.len();
        (nodes - self.saved.nodes) as u64 * self.graph.node_bytes() + SCAN_COST * nodes as u64
    }

    fn save(&mut self, store: &CheckpointStore) -> Result<Vec<u64>> {
        let saved = &mut self.saved;
        let first_unsaved = saved.levels;
        let unsaved = self.distances.iter().filter(|entry| *entry.value() >= first_unsaved);
        for entries in &unsaved.chunks(NODES_AT_A_TIME) {
            let mut words = Vec::new();
            for entry in entries {
                let start = words.len();
                words.resize(start + self.graph.node_words(), 0);
                self.graph.pack(entry.key(), &mut words[start..]);
                words.push(u64::from(*entry.value()));
                saved.levels = saved.levels.max(entry.value() + 1);
                saved.nodes += 1;
            }
            store.write(saved.words, &words)?;
            saved.checksum.update(bytemuck::cast_slice(&words));
            saved.words += words.len() as u64;
        }
        Ok(vec![saved.words, saved.checksum.digest()])
    }

    /// The log is never overwritten, so there is nothing to free.
    fn mark_saved(&mut self) {}

    fn restore(&mut self, store: &CheckpointStore, distance: u32, record: &[u64]) -> Result<()> {
        let &[length, checksum] = record else { return Err(store.damaged("has another layout")) };
        let entry_words = self.graph.node_words() + 1;
        // A run that stopped at its limit must be able to resume with that limit.
        let needed = length / entry_words as u64 * bytes_per_node(self.graph.node_bytes());
        if needed > self.budget + self.budget / 8 {
            let needed = needed + (self.memory_limit - self.budget);
            return Err(Shortage::of_memory("resuming needs", needed, self.memory_limit).into());
        }

        // A puzzle is asked to unpack only what it has packed, so the log is checked first.
        let mut saved = Saved { levels: distance + 1, words: length, ..Saved::default() };
        read_log(store, length, entry_words, |words| {
            saved.checksum.update(bytemuck::cast_slice(words))
        })?;
        if saved.checksum.digest() != checksum {
            return Err(store.damaged("does not match its checksum"));
        }
        self.distances.clear();
        self.frontier.clear();
        read_log(store, length, entry_words, |words| {
            for entry in words.chunks_exact(entry_words) {
                let node = self.graph.unpack(&entry[..entry_words - 1]);
                let own_distance = entry[entry_words - 1] as u32;
                if own_distance == distance {
                    self.frontier.push(node.clone());
                }
                self.distances.insert(node, own_distance);
            }
        })?;
        self.saved = Saved { nodes: self.distances.len(), ..saved };
        Ok(())
    }
}

/// Visits the first `length` words of the log, a whole number of entries at a time.
fn read_log(
    store: &CheckpointStore,
    length: u64,
    entry_words: usize,
    mut visit: impl FnMut(&[u64]),
) -> Result<()> {
    let step = entry_words * NODES_AT_A_TIME;
    for offset in (0..length).step_by(step) {
        let mut words = vec![0; step.min((length - offset) as usize)];
        store.read(offset, &mut words)?;
        visit(&words);
    }
    Ok(())
}
