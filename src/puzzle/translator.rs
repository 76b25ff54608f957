//! Converting between a puzzle's own states and moves, and those of its graph.

use std::sync::Arc;

use super::interface::Puzzle;
use crate::definition::{Move, State};
use crate::graph::CompiledPuzzle;
use crate::report::{Origin, Presentation};
use crate::support::error::Result;

/// What [`Puzzle::compile`] makes of a puzzle.
#[doc(hidden)]
pub struct Compilation<'p, P: Puzzle> {
    pub(crate) compiled: CompiledPuzzle<'p>,
    pub(crate) translator: Arc<dyn Translator<P> + 'p>,
}

/// Converts the states and moves of a puzzle `P` to those of its graph, and back.
pub(crate) trait Translator<P: Puzzle>: Send + Sync {
    fn puzzle(&self) -> &P;

    /// The graph's form of a state. The graph may have to store the state for good.
    fn graph_state(&self, state: &P::State) -> State;

    /// The graph's form of a state, or `None` if no search can have found that state. Asking stores
    /// no new state, so a user may look up any number of them.
    fn known_state(&self, state: &P::State) -> Option<State> {
        Some(self.graph_state(state))
    }

    fn own_state(&self, state: State) -> P::State;

    /// The puzzle's own form of some moves, which are played in turn from the `origin`.
    fn own_moves(&self, origin: Origin<'_>, moves: Vec<Move>) -> Result<Vec<P::Move>>;

    /// How reports show the puzzle. `debug_text` writes a move for which the puzzle has no text.
    fn presentation<'a>(
        &'a self,
        compiled: &'a CompiledPuzzle<'a>,
        debug_text: fn(&P::Move) -> String,
    ) -> Box<dyn Presentation + 'a>;
}
