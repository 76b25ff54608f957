//! What is left of a search whose planes keep no distances. Look-ups find only the last levels.

use crate::definition::State;
use crate::engine::levels::Levels;
use crate::index::StateIndex;
use crate::storage::{LastLevels, LevelPlanes};
use crate::support::error::Result;

/// As many of the last levels as their lists had room for, which may be none.
pub(super) struct ListedTail<'p> {
    pub(super) lists: LastLevels,
    pub(super) index: Box<dyn StateIndex + 'p>,
    pub(super) last_distance: u32,
}

impl Levels for ListedTail<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        let nearer = self.index.rank(state).and_then(|rank| self.lists.levels_from_last(rank));
        Ok(nearer.map(|levels| self.last_distance - levels))
    }

    fn parts(&self) -> usize {
        self.lists.last().len()
    }

    fn last_level(
        &self,
        part: usize,
        bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        self.index.each_state_up_to(&self.lists.last()[part], bound, visit);
        Ok(())
    }

    fn bytes(&self) -> u64 {
        self.lists.bytes() + self.index.bytes()
    }
}

/// The last level, of any size, which is [alone](LevelPlanes::each_lone_rank) in its plane.
pub(super) struct LoneLevel<'p> {
    pub(super) planes: LevelPlanes,
    pub(super) index: Box<dyn StateIndex + 'p>,
    pub(super) last_distance: u32,
}

impl Levels for LoneLevel<'_> {
    fn look_up(&self, state: &State) -> Result<Option<u32>> {
        let Some(rank) = self.index.rank(state) else { return Ok(None) };
        Ok(self.planes.is_in_lone_level(rank)?.then_some(self.last_distance))
    }

    fn parts(&self) -> usize {
        self.planes.geometry().segments()
    }

    fn last_level(
        &self,
        part: usize,
        bound: Option<&State>,
        visit: &mut dyn FnMut(State),
    ) -> Result<()> {
        self.planes.each_lone_rank(part, |ranks| self.index.each_state_up_to(ranks, bound, visit))
    }

    fn bytes(&self) -> u64 {
        self.planes.bytes() + self.index.bytes()
    }
}
