//! What a puzzle is: the [`Puzzle`] trait, and the [`Definition`] that files and the catalog make.

use std::fmt::Debug;
use std::hash::Hash;

use crate::definition::{Definition, State};

/// A puzzle: its goals, and the moves that lead out of and into each state.
///
/// The [crate's front page](crate) has an example.
pub trait Puzzle: Sync {
    /// A position. States are compared whole, and listed in their own order.
    type State: Clone + Ord + Hash + Debug + Send + Sync;

    /// What a solution is a list of.
    type Move;

    /// The solved states. The search runs backwards from all of them at once.
    fn goals(&self) -> Vec<Self::State>;

    /// Each legal move with the state that it leads to. Solutions prefer earlier moves.
    fn successors(&self, state: &Self::State) -> Vec<(Self::Move, Self::State)>;

    /// Every state that has `state` among its successors.
    ///
    /// Where each move can be undone by a move, these are the successors' states.
    fn predecessors(&self, state: &Self::State) -> Vec<Self::State>;

    /// A numbering of the states. With one, a state takes a few bits instead of a hash entry.
    fn ranking(&self) -> Option<&dyn Ranking<Self::State>> {
        None
    }

    /// Lets the engines see the structure of a [`Definition`]. No other type can return one.
    #[doc(hidden)]
    fn structure(&self) -> Option<Structure<'_, Self::State>> {
        None
    }
}

/// A one-to-one numbering of states, for the dense engine.
///
/// It must cover every state that can reach a goal, and may cover more.
pub trait Ranking<S>: Sync {
    /// How many ranks there are.
    fn size(&self) -> u64;

    /// The state's rank, below [`size`](Self::size), or `None` for a state that is not covered.
    fn rank(&self, state: &S) -> Option<u64>;

    /// The state that has this rank.
    fn unrank(&self, rank: u64) -> S;
}

/// A [`Definition`], with the proof that `S` is its state type.
#[doc(hidden)]
pub struct Structure<'a, S> {
    pub(crate) definition: &'a Definition,
    pub(crate) as_cells: fn(&S) -> &State,
    pub(crate) from_cells: fn(State) -> S,
}

impl<'a> Structure<'a, State> {
    pub(crate) fn of(definition: &'a Definition) -> Self {
        Self { definition, as_cells: |state| state, from_cells: |state| state }
    }
}
