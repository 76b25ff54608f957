//! What a finished search can be asked, whichever engine made it.

use std::sync::Arc;

use super::planes::Planes;
use crate::definition::{Ranking, State};
use crate::index::{BlockLayout, Reduction};
use crate::support::error::Result;

pub(crate) trait Levels<S>: Send + Sync {
    /// The state's distance, or only its remainder by 3. `None` if the search did not find it.
    fn mark(&self, state: &S) -> Result<Option<u32>>;

    /// Whether marks are whole distances. Remainders are kept only if all moves are reversible.
    fn has_whole_distances(&self) -> bool;

    /// Into how many parts the last level is split, for threads to share.
    fn parts(&self) -> usize;

    /// Visits one part of the last level, in an order that depends on the engine.
    fn last_level(&self, part: usize, visit: &mut dyn FnMut(S)) -> Result<()>;

    /// The bit planes, if the levels are kept in them, with the number of ranks and any block
    /// recipe.
    fn planes(&self) -> Option<(&Planes, u64, Option<&BlockLayout>)> {
        None
    }
}

/// Levels in bit planes, by rank.
pub(super) struct Ranked<'a, S> {
    pub(super) planes: Planes,
    pub(super) ranking: Box<dyn Ranking<S> + Send + 'a>,
    pub(super) recipe: Option<BlockLayout>,
}

impl<S> Levels<S> for Ranked<'_, S> {
    fn mark(&self, state: &S) -> Result<Option<u32>> {
        let rank = self.ranking.rank(state).filter(|&rank| rank < self.ranking.size());
        rank.map_or(Ok(None), |rank| self.planes.mark(rank))
    }

    fn has_whole_distances(&self) -> bool {
        self.planes.has_whole_distances()
    }

    fn parts(&self) -> usize {
        self.planes.geometry.segments()
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(S)) -> Result<()> {
        self.planes
            .frontier(part, |ranks| ranks.iter().for_each(|&rank| visit(self.ranking.unrank(rank))))
    }

    fn planes(&self) -> Option<(&Planes, u64, Option<&BlockLayout>)> {
        Some((&self.planes, self.ranking.size(), self.recipe.as_ref()))
    }
}

/// Levels of reduced states, asked about the puzzle's own.
pub(crate) struct Reduced<S> {
    pub(crate) pieces: Arc<Reduction>,
    pub(crate) levels: Box<dyn Levels<State>>,
    pub(crate) as_cells: fn(&S) -> &State,
    pub(crate) from_cells: fn(State) -> S,
}

impl<S> Levels<S> for Reduced<S> {
    fn mark(&self, state: &S) -> Result<Option<u32>> {
        self.pieces
            .reduce((self.as_cells)(state))
            .map_or(Ok(None), |reduced| self.levels.mark(&reduced))
    }

    fn has_whole_distances(&self) -> bool {
        self.levels.has_whole_distances()
    }

    fn parts(&self) -> usize {
        self.levels.parts()
    }

    fn last_level(&self, part: usize, visit: &mut dyn FnMut(S)) -> Result<()> {
        self.levels.last_level(part, &mut |reduced| {
            visit((self.from_cells)(self.pieces.restore(&reduced)))
        })
    }

    fn planes(&self) -> Option<(&Planes, u64, Option<&BlockLayout>)> {
        self.levels.planes()
    }
}
