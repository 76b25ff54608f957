//! Searching all boards of a [`Game`], one set of pieces at a time.
//!
//! No move changes which pieces a board has, and no car leaves its row or column. So the positions of a
//! game fall into *sets*, and no move leads from one set to another. A *job* is some sets that are
//! listed together. Most sets are so small that starting a search costs more than playing its moves.
//! Each thread therefore has one [`SetSearch`], whose lists serve every set and stay in the cache.
//!
//! [`cars`] and [`trays`] list the sets and play the moves, and [`levels`] is the search itself.

mod cars;
mod layout_counts;
mod levels;
mod lines;
mod rules;
mod searcher;
mod trays;

use std::sync::Arc;

pub(crate) use rules::{Component, Jobs, SetSearch, Size};

use crate::definition::{Definition, Game};
use crate::search::Context;
use crate::support::handle::Handle;

/// A key of this many words holds the cells of a small tray, and twice as many those of any tray.
const SMALL_TRAY_WORDS: usize = 2;

/// A game that is ready to be searched.
#[derive(Clone)]
pub(crate) struct CompiledGame {
    pub(crate) definition: Handle<'static, Definition>,
    rules: Arc<dyn searcher::AnyRules>,
}

impl CompiledGame {
    pub(crate) fn new(definition: &Definition) -> Self {
        let definition = Handle::new(Box::new(definition.clone()));
        let game = definition.game().expect("the puzzle is a game").clone();
        let rules: Arc<dyn searcher::AnyRules> = if game.cars.is_some() {
            Arc::new(cars::Cars::new(game))
        } else if game.cells() <= SMALL_TRAY_WORDS * trays::CELLS_OF_A_WORD {
            Arc::new(trays::Tray::<SMALL_TRAY_WORDS>::new(game))
        } else {
            Arc::new(trays::Tray::<{ 2 * SMALL_TRAY_WORDS }>::new(game))
        };
        Self { definition, rules }
    }

    pub(crate) fn game(&self) -> &Game {
        self.definition.game().expect("the puzzle is a game")
    }

    pub(crate) fn jobs(&self) -> &dyn Jobs {
        &*self.rules
    }

    /// Makes a search for one thread.
    pub(crate) fn search(&self, context: &Context) -> Box<dyn SetSearch> {
        self.rules.clone().search(context.clone())
    }
}
