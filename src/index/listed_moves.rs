//! Stored predecessor lists, for a graph that can only play its moves forwards.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3DefaultBuilder;

use crate::definition::{Cost, State};
use crate::graph::Graph;
use crate::support::adjacency::Lists;

/// How many states one task plays the moves of.
const TASK: usize = 1 << 12;
/// In a list of the successors of many states, this number follows those of each state.
const END: u32 = u32::MAX;

/// For each state, the states that have a move to it.
pub(crate) struct ListedMoves {
    states: NumberedKeys,
    sources: Lists,
}

/// A list of keys, in which the place of a key can be looked up.
struct NumberedKeys {
    words: usize,
    keys: Vec<u64>,
    places: HashTable<u32>,
}

fn hash(key: &[u64]) -> u64 {
    Xxh3DefaultBuilder.hash_one(key)
}

impl NumberedKeys {
    fn new(keys: Vec<u64>, words: usize) -> Self {
        let mut places = HashTable::with_capacity(keys.len() / words);
        for (place, key) in (0..).zip(keys.chunks_exact(words)) {
            places.insert_unique(hash(key), place, |_| unreachable!("the table never grows"));
        }
        Self { words, keys, places }
    }

    fn key(&self, place: u32) -> &[u64] {
        &self.keys[place as usize * self.words..][..self.words]
    }

    fn place(&self, graph: &dyn Graph, state: &State) -> Option<u32> {
        let key = graph.key(state)?;
        self.places.find(hash(&key), |&place| self.key(place) == &key[..]).copied()
    }
}

impl ListedMoves {
    /// The most states, and the most moves, that 32 bits can number.
    pub(crate) const LIMIT: u64 = u32::MAX as u64;

    /// The memory for each state while the lists are made, if a state has up to this many `moves`.
    pub(crate) fn bytes_per_state(graph: &dyn Graph, moves: usize) -> u64 {
        (8 * graph.key_words() + 20 + 8 * moves) as u64
    }

    /// Lists the moves among the states that have these keys.
    pub(crate) fn new(graph: &dyn Graph, keys: Vec<u64>) -> Self {
        let states = NumberedKeys::new(keys, graph.key_words());
        let tasks = states.keys.par_chunks(TASK * states.words).map(|keys| {
            let mut targets = Vec::new();
            for key in keys.chunks_exact(states.words) {
                graph.each_successor(&graph.state(key), &mut |_, _, next| {
                    targets.extend(states.place(graph, &next));
                });
                targets.push(END);
            }
            targets.into_boxed_slice()
        });
        let tasks: Vec<Box<[u32]>> = tasks.collect();
        let successors = tasks
            .iter()
            .flat_map(|targets| targets[..targets.len() - 1].split(|&target| target == END));
        let pairs = (0..)
            .zip(successors)
            .flat_map(|(source, targets)| targets.iter().map(move |&target| (target, source)));
        Self { sources: Lists::new(states.places.len(), pairs, &[]), states }
    }

    /// Visits each state that has a move to `state`: any move, or one of the given `cost`.
    pub(super) fn each_before(
        &self,
        graph: &dyn Graph,
        state: &State,
        cost: Option<Cost>,
        visit: &mut dyn FnMut(State),
    ) {
        let Some(place) = self.states.place(graph, state) else { return };
        for &source in self.sources.of(place as usize) {
            let before = graph.state(self.states.key(source));
            let mut has_cost = cost.is_none();
            if !has_cost {
                graph.each_neighbour(&before, true, cost, &mut |next| has_cost |= next == *state);
            }
            if has_cost {
                visit(before);
            }
        }
    }
}
