//! Solving any board of a game, by searching the board's connected component.

use std::sync::Mutex;

use super::case::Case;
use super::interface::Oracle;
use crate::definition::Move;
use crate::game::{CompiledGame, SetSearch};
use crate::graph::CompiledPuzzle;
use crate::search::Context;
use crate::support::error::Result;
use crate::support::sync::locked;

pub(crate) struct GameOracle {
    puzzle: CompiledPuzzle<'static>,
    /// A search for each thread. It keeps the last component, which has every state of a solution.
    searches: Vec<Mutex<Option<Box<dyn SetSearch>>>>,
    game: CompiledGame,
    context: Context,
}

impl GameOracle {
    pub(crate) fn new(game: &CompiledGame, context: &Context) -> Self {
        Self {
            puzzle: CompiledPuzzle::of(game.definition.clone()),
            searches: (0..context.budget.threads).map(|_| Mutex::default()).collect(),
            game: game.clone(),
            context: context.clone(),
        }
    }

    /// Gives back the memory of the components that were searched last.
    pub(crate) fn forget(&self) {
        self.searches.iter().for_each(|search| *locked(search) = None);
    }
}

impl Oracle for GameOracle {
    fn puzzle(&self) -> &CompiledPuzzle<'_> {
        &self.puzzle
    }

    fn spare_memory(&self) -> u64 {
        self.context.budget.spare()
    }

    fn distance(&self, case: &Case) -> Result<Option<u32>> {
        let state = case.lone_start()?;
        let thread = rayon::current_thread_index().unwrap_or(0) % self.searches.len();
        let mut search = locked(&self.searches[thread]);
        let search = search.get_or_insert_with(|| self.game.search(&self.context));
        if search.distance(state).is_none() {
            search.search_around(state, usize::MAX)?;
        }
        Ok(search.distance(state))
    }

    fn solve(&self, case: &Case) -> Result<Option<Vec<Move>>> {
        let Some(distance) = self.distance(case)? else { return Ok(None) };
        let mut case = case.clone();
        let mut moves = Vec::new();
        for left in (1..=distance).rev() {
            let step = self.steps_down(&case, left)?.swap_remove(0);
            moves.push(step.played);
            case = Case::new(step.next);
        }
        Ok(Some(moves))
    }
}
