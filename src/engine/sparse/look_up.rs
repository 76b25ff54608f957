//! Finished levels of keys, asked about states.

use std::sync::Arc;

use crate::engine::traits::{Levels, ListedLevels};
use crate::index::{Key, KeyGraph};
use crate::storage::{Chunk, KeyedLevels, hash_keys, unhash_keys};
use crate::support::error::Result;

pub(crate) struct KeyedTable<'p, S> {
    pub(crate) levels: KeyedLevels,
    pub(crate) graph: Arc<dyn KeyGraph<S> + 'p>,
}

impl<S> KeyedTable<'_, S> {
    fn hashed_key(&self, state: &S) -> Option<Key> {
        let mut key = self.graph.key(state)?;
        hash_keys(&mut key, self.levels.words);
        Some(key)
    }

    fn last_chunks(&self) -> &[Chunk] {
        self.levels.log.chunks(self.levels.log.len() - 1)
    }
}

impl<S> Levels<S> for KeyedTable<'_, S> {
    fn look_up(&self, state: &S) -> Result<Option<u32>> {
        self.hashed_key(state).map_or(Ok(None), |key| self.levels.distance(&key))
    }

    fn is_at(&self, state: &S, distance: u32) -> Result<bool> {
        self.hashed_key(state).map_or(Ok(false), |key| self.levels.is_at(&key, distance))
    }

    fn has_whole_distances(&self) -> bool {
        true
    }

    fn parts(&self) -> usize {
        self.last_chunks().len()
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(S)) -> Result<()> {
        self.last_level_up_to(part, None, visit)
    }

    fn last_level_up_to(
        &self,
        part: usize,
        bound: Option<&S>,
        visit: &mut dyn FnMut(S),
    ) -> Result<()> {
        let mut keys = self.levels.log.read(&self.last_chunks()[part])?.into_owned();
        unhash_keys(&mut keys, self.levels.words);
        self.graph.each_state(&keys, bound, visit);
        Ok(())
    }

    fn listed(&self) -> Option<&dyn ListedLevels<S>> {
        Some(self)
    }

    fn bytes(&self) -> u64 {
        self.levels.bytes() + self.graph.bytes()
    }
}

impl<S> ListedLevels<S> for KeyedTable<'_, S> {
    fn lists(&self) -> usize {
        self.levels.lists()
    }

    fn each_in(&self, list: usize, visit: &mut dyn FnMut(S, u32)) -> Result<()> {
        self.levels.each_in(list, |hashed, distance| {
            let mut key = Key::from_slice(hashed);
            unhash_keys(&mut key, self.levels.words);
            self.graph.each_state(&key, None, &mut |state| visit(state, distance));
        })
    }
}
