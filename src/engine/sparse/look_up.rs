//! Looking up and listing the states of finished levels of keys.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::key_graph::KeyGraph;
use super::rounds::Rounds;
use crate::definition::State;
use crate::engine::levels::{Levels, ListedLevels};
use crate::graph::Key;
use crate::storage::{Chunk, KeyedLevels, hash_keys, unhash_keys};
use crate::support::error::Result;

pub(crate) struct KeyedTable<'p> {
    pub(super) levels: KeyedLevels,
    pub(super) rounds: Rounds,
    pub(super) graph: Arc<dyn KeyGraph + 'p>,
}

impl KeyedTable<'_> {
    fn hashed_key(&self, state: &State) -> Option<Key> {
        let mut key = self.graph.key(state)?;
        hash_keys(&mut key, self.levels.words);
        Some(key)
    }

    fn last_chunks(&self) -> impl Iterator<Item = &Chunk> {
        self.rounds.last_level().flat_map(|round| self.levels.log.chunks(round))
    }
}

impl Levels for KeyedTable<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        let Some(key) = self.hashed_key(state) else { return Ok(None) };
        Ok(self.levels.distance(&key)?.and_then(|round| self.rounds.distance(round)))
    }

    fn is_at(&self, state: &State, distance: u32) -> Result<bool> {
        let Some(key) = self.hashed_key(state) else { return Ok(false) };
        let rounds = self.rounds.at(distance);
        match rounds.len() {
            0 => Ok(false),
            1 => self.levels.is_at(&key, rounds.start),
            _ => Ok(self.levels.distance(&key)?.is_some_and(|round| rounds.contains(&round))),
        }
    }

    fn parts(&self) -> usize {
        self.last_chunks().count()
    }

    fn last_level(
        &self,
        part: usize,
        bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        let chunk = self.last_chunks().nth(part).expect("each part is a chunk");
        let mut keys = self.levels.log.read(chunk)?.into_owned();
        unhash_keys(&mut keys, self.levels.words);
        self.graph.each_state(&keys, bound, visit);
        Ok(())
    }

    fn listed(&self) -> Option<&dyn ListedLevels> {
        Some(self)
    }

    fn bytes(&self) -> u64 {
        self.levels.bytes() + self.graph.bytes()
    }
}

impl ListedLevels for KeyedTable<'_> {
    fn lists(&self) -> usize {
        self.levels.lists()
    }

    fn each_in(
        &self,
        list: usize,
        distances: &RangeInclusive<u32>,
        visit: &mut dyn FnMut(State, u32),
    ) -> Result<()> {
        self.levels.each_in(list, |hashed, round| {
            let Some(distance) = self.rounds.distance(round).filter(|own| distances.contains(own))
            else {
                return;
            };
            let mut key = Key::from_slice(hashed);
            unhash_keys(&mut key, self.levels.words);
            self.graph.each_state(&key, None, &mut |state| visit(state, distance));
        })
    }
}
