//! Solutions of thousands of moves, found on ranks. Making each state would take far longer.

use super::look_up::GraphTable;
use crate::definition::{Move, State};
use crate::engine::RankedView;
use crate::index::RankMoves;

pub(crate) struct LongSolutions<'t> {
    levels: RankedView<'t>,
    moves: Box<dyn RankMoves + 't>,
    /// The move that each reduced action stands for.
    played: Vec<Move>,
}

impl<'t> LongSolutions<'t> {
    /// Returns `None` unless the table's solutions are long, and its ranks are in memory.
    pub(crate) fn of(table: &'t GraphTable<'_>) -> Option<Self> {
        let GraphTable { space, context, .. } = table;
        let levels = table.levels.ranked()?;
        let is_long = table.max_distance() >= context.options.tuning.long_from;
        // With symmetries between cosets, a rank is an orbit, whose states need different moves.
        let has_orbits = levels.index.size_without_symmetry() != levels.index.size();
        if !is_long
            || has_orbits
            || !levels.planes.are_in_local_memory()
            || space.is_forward
            || !space.costs.are_unit()
        {
            return None;
        }
        let origins = &space.reduction.as_ref()?.origins;
        let move_of_action = space.graph().move_of_each_action()?;
        Some(Self {
            levels,
            moves: levels.index.moves(table.spare_memory() / 4)?,
            played: origins.iter().map(|places| move_of_action[places[0]]).collect(),
        })
    }

    /// Returns the table's solution of a state at `distance`, or `None` if the index has no quicker
    /// way to find it.
    pub(crate) fn solve(&self, state: &State, distance: u32) -> Option<Vec<Move>> {
        let planes = self.levels.planes;
        let is_nearer = |rank: u64, played: u32| {
            let Some(nearer) = distance.checked_sub(played + 1) else { return false };
            let stored = if planes.has_whole_distances() { nearer } else { nearer % 3 };
            planes.look_up(rank).expect("planes in memory can be read") == Some(stored)
        };
        let actions = self.moves.descend(self.levels.index.rank(state)?, &is_nearer)?;
        Some(actions.iter().map(|&action| self.played[action as usize]).collect())
    }
}
