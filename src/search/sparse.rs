//! The sparse engine: a concurrent map from each state found to its distance.
//!
//! Time: a hash look-up for each state and move. Memory: some tens of bytes for each state, or
//! with symmetry for each class of states.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use dashmap::{DashMap, Entry};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::Xxh3;

use super::journal::Journal;
use super::level_loop::Expand;
use super::levels::Levels;
use super::options::{Event, Search};
use crate::definition::{Puzzle, State};
use crate::index::{Key, Keys, Reduction, SymmetryGroup};
use crate::support::error::{Error, Result};
use crate::support::memory::resident;
use crate::support::phrases::{bytes, counted};

/// How many nodes of the frontier one task expands.
const CHUNK: usize = 512;

/// A puzzle as the sparse engine sees it. A node stands for one state, or for a class of them.
pub(super) trait Graph: Send + Sync {
    type State;
    type Node: Clone + Eq + Hash + Send + Sync;

    fn goals(&self) -> Vec<Self::State>;

    fn predecessors(&self, node: &Self::Node, visit: impl FnMut(Self::State));

    /// The state's node, and the number of states that it stands for.
    fn node(&self, state: &Self::State) -> (Self::Node, u64);

    fn states(&self, node: &Self::Node) -> Vec<Self::State>;

    /// The bytes of a node, with what it points to where that is known.
    fn node_bytes(&self) -> u64 {
        size_of::<Self::Node>() as u64
    }

    /// A node's words, for a checkpoint. All nodes have as many.
    fn encode<'a>(&self, _node: &'a Self::Node) -> &'a [u64] {
        &[]
    }

    fn decode(&self, _words: &[u64]) -> Option<Self::Node> {
        None
    }
}

/// The memory to allow for each node: its entry while the map doubles, and its place in a level.
pub(super) fn bytes_per_node(node_bytes: u64) -> u64 {
    (node_bytes + 9) * 5 / 2 + node_bytes
}

pub(super) struct Sparse<G: Graph> {
    graph: G,
    search: Search,
    room: u64,
    /// The process's memory before the search.
    baseline: u64,
    distances: DashMap<G::Node, u32, FxBuildHasher>,
    frontier: Vec<G::Node>,
    log: Log,
}

/// The nodes on disk: each one's words and then its distance, level after level.
#[derive(Default)]
struct Log {
    levels: u32,
    nodes: usize,
    words: u64,
    checksum: Xxh3,
}

impl<G: Graph> Sparse<G> {
    pub(super) fn new(graph: G, search: &Search) -> Self {
        // Many small shards grow one at a time, so memory never jumps.
        let distances = DashMap::with_hasher_and_shard_amount(FxBuildHasher, 1024);
        let (search, room) = (search.clone(), search.room());
        Self {
            graph,
            search,
            room,
            baseline: resident(),
            distances,
            frontier: Vec::new(),
            log: Log::default(),
        }
    }

    /// Adds the state's node if it is new, and returns the number of states gained.
    fn visit(&self, state: &G::State, distance: u32, level: &mut Vec<G::Node>) -> u64 {
        let (node, weight) = self.graph.node(state);
        let Entry::Vacant(entry) = self.distances.entry(node) else { return 0 };
        level.push(entry.key().clone());
        entry.insert(distance);
        weight
    }

    /// The next level and its number of states, or `None` if memory runs out.
    fn next_level(&self, distance: u32) -> Option<(Vec<G::Node>, u64)> {
        let limit = self.room / bytes_per_node(self.graph.node_bytes());
        let nodes = AtomicU64::new(self.distances.len() as u64);
        let expand = |(index, chunk): (usize, &[G::Node])| {
            let (mut level, mut count) = (Vec::new(), 0);
            for node in chunk {
                let before = level.len();
                self.graph
                    .predecessors(node, |state| count += self.visit(&state, distance, &mut level));
                if level.len() / CHUNK != before / CHUNK
                    && nodes.fetch_add(CHUNK as u64, Relaxed) > limit
                {
                    return None;
                }
            }
            self.search.tell(Event::Advanced(count));
            // A user's state may own memory that its size does not show.
            let swollen = index % 16 == 15 && resident().saturating_sub(self.baseline) > self.room;
            level.shrink_to_fit();
            (nodes.fetch_add((level.len() % CHUNK) as u64, Relaxed) <= limit && !swollen)
                .then_some((level, count))
        };
        let parts: Vec<(Vec<G::Node>, u64)> =
            self.frontier.par_chunks(CHUNK).enumerate().map(expand).collect::<Option<_>>()?;
        let count = parts.iter().map(|part| part.1).sum();
        let mut level = Vec::with_capacity(parts.iter().map(|part| part.0.len()).sum());
        parts.into_iter().for_each(|part| level.extend(part.0));
        Some((level, count))
    }

    fn record_words(&self) -> usize {
        self.graph.encode(&self.graph.node(&self.graph.goals()[0]).0).len() + 1
    }
}

impl<G: Graph> Expand for Sparse<G> {
    fn expand(&mut self, distance: u32) -> Result<u64> {
        if distance == 0 {
            let mut level = Vec::new();
            let count = self.graph.goals().iter().map(|goal| self.visit(goal, 0, &mut level)).sum();
            self.frontier = level;
            self.search.tell(Event::Advanced(count));
            return Ok(count);
        }
        let Some((level, count)) = self.next_level(distance) else {
            self.distances.retain(|_, found_at| *found_at < distance);
            let (limit, done) = (bytes(self.room + Search::overhead()), counted(distance, "level"));
            return Err(Error::TooLarge(format!(
                "the memory limit of {limit} was reached after {done}; try a larger --memory, or \
                 --max-distance {}",
                distance - 1
            )));
        };
        if count > 0 {
            self.frontier = level;
        }
        Ok(count)
    }

    fn unsaved_bytes(&self) -> u64 {
        // Finding the unsaved nodes takes a pass over the map.
        (self.distances.len() - self.log.nodes) as u64 * self.graph.node_bytes()
            + 4 * self.distances.len() as u64
    }

    fn save(&mut self, journal: &Journal) -> Result<Vec<u64>> {
        let (first, log) = (self.log.levels, &mut self.log);
        for entries in
            &self.distances.iter().filter(|entry| *entry.value() >= first).chunks(1 << 14)
        {
            let mut words = Vec::new();
            for entry in entries {
                words.extend_from_slice(self.graph.encode(entry.key()));
                words.push(u64::from(*entry.value()));
                (log.levels, log.nodes) = (log.levels.max(entry.value() + 1), log.nodes + 1);
            }
            journal.write(log.words, &words)?;
            log.checksum.update(bytemuck::cast_slice(&words));
            log.words += words.len() as u64;
        }
        Ok(vec![log.words, log.checksum.digest()])
    }

    fn restore(&mut self, journal: &Journal, counts: &[u64], record: &[u64]) -> Result<()> {
        let &[length, checksum] = record else { return Err(journal.damaged("has another layout")) };
        let size = self.record_words();
        let need = length / size as u64 * bytes_per_node(self.graph.node_bytes());
        if need > self.room + self.room / 8 {
            return Err(Error::TooLarge(format!(
                "resuming needs {}; try a larger --memory",
                bytes(need + Search::overhead())
            )));
        }
        self.distances.clear();
        self.frontier.clear();
        self.log = Log { levels: counts.len() as u32, ..Log::default() };
        while self.log.words < length {
            let mut words = vec![0; (length - self.log.words).min((size as u64) << 14) as usize];
            journal.read(self.log.words, &mut words)?;
            self.log.checksum.update(bytemuck::cast_slice(&words));
            self.log.words += words.len() as u64;
            for entry in words.chunks_exact(size) {
                let node = self
                    .graph
                    .decode(&entry[..size - 1])
                    .ok_or_else(|| journal.damaged("has another layout"))?;
                if entry[size - 1] == counts.len() as u64 - 1 {
                    self.frontier.push(node.clone());
                }
                self.distances.insert(node, entry[size - 1] as u32);
            }
        }
        self.log.nodes = self.distances.len();
        if self.log.checksum.digest() == checksum {
            Ok(())
        } else {
            Err(journal.damaged("does not match its checksum"))
        }
    }
}

impl<G: Graph> Levels<G::State> for Sparse<G> {
    fn mark(&self, state: &G::State) -> Result<Option<u32>> {
        Ok(self.distances.get(&self.graph.node(state).0).map(|distance| *distance))
    }

    fn has_whole_distances(&self) -> bool {
        true
    }

    fn parts(&self) -> usize {
        self.frontier.len().div_ceil(CHUNK)
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(G::State)) -> Result<()> {
        self.frontier[part * CHUNK..]
            .iter()
            .take(CHUNK)
            .flat_map(|node| self.graph.states(node))
            .for_each(visit);
        Ok(())
    }
}

/// Any puzzle, with its states as they are.
pub(super) struct Plain<'a, P>(pub(super) &'a P);

impl<P: Puzzle> Graph for Plain<'_, P> {
    type State = P::State;
    type Node = P::State;

    fn goals(&self) -> Vec<P::State> {
        self.0.goals()
    }

    fn predecessors(&self, node: &P::State, visit: impl FnMut(P::State)) {
        self.0.predecessors(node).into_iter().for_each(visit);
    }

    fn node(&self, state: &P::State) -> (P::State, u64) {
        (state.clone(), 1)
    }

    fn states(&self, node: &P::State) -> Vec<P::State> {
        vec![node.clone()]
    }
}

/// A rules, with each class of symmetric states packed into one key.
pub(super) struct Keyed {
    pub(super) pieces: Arc<Reduction>,
    pub(super) keys: Keys,
    pub(super) group: SymmetryGroup,
}

/// The bytes of a key of this many words.
pub(super) fn key_bytes(words: usize) -> u64 {
    (size_of::<Key>() + if words > 2 { 8 * words + 8 } else { 0 }) as u64
}

impl Graph for Keyed {
    type State = State;
    type Node = Key;

    fn goals(&self) -> Vec<State> {
        self.pieces.rules.goals.clone()
    }

    fn predecessors(&self, node: &Key, visit: impl FnMut(State)) {
        self.pieces.rules.predecessors(&self.keys.state(node)).for_each(visit);
    }

    #[inline]
    fn node(&self, state: &State) -> (Key, u64) {
        if self.group.others.is_empty() {
            return (self.keys.key(state), 1);
        }
        let (least, images) = self.group.canonical(state);
        (self.keys.key(&least), images)
    }

    fn states(&self, node: &Key) -> Vec<State> {
        let state = self.keys.state(node);
        let images = self.group.others.iter().map(|symmetry| symmetry.image(&state));
        images.chain([state.clone()]).sorted_unstable().dedup().collect()
    }

    fn node_bytes(&self) -> u64 {
        key_bytes(self.keys.words())
    }

    fn encode<'a>(&self, node: &'a Key) -> &'a [u64] {
        node
    }

    fn decode(&self, words: &[u64]) -> Option<Key> {
        Some(Key::from_slice(words))
    }
}
