//! The [`Puzzle`] trait, with its required and optional methods.

use std::fmt::Debug;
use std::hash::Hash;

use smallvec::{SmallVec, smallvec};

use super::Compilation;
use crate::graph::{Packing, Ranking};
use crate::report::Grid;
use crate::support::handle::Handle;

/// A puzzle: its goals, and the moves that lead out of and into each state.
///
/// A puzzle needs [`goals`](Self::goals), [`successors`](Self::successors), and either
/// [`predecessors`](Self::predecessors) or [`is_reversible`](Self::is_reversible). The [crate's
/// front page](crate) has an example.
///
/// With a [`start`](Self::start), only the states that it reaches are counted. The goals may then
/// be a condition, [`is_goal`](Self::is_goal), and no predecessors are needed:
///
/// ```
/// use antipodes::{Puzzle, Search};
///
/// /// From 1, add 3 or double, up to 50, until the number is a multiple of 7.
/// struct Sevens;
///
/// impl Puzzle for Sevens {
///     type State = u8;
///     type Move = char;
///
///     fn start(&self) -> Option<u8> {
///         Some(1)
///     }
///
///     fn is_goal(&self, n: &u8) -> bool {
///         n % 7 == 0
///     }
///
///     fn successors(&self, &n: &u8) -> Vec<(char, u8)> {
///         [('+', n + 3), ('*', n * 2)].into_iter().filter(|&(_, next)| next <= 50).collect()
///     }
/// }
///
/// let table = Search::new().run(&Sevens)?;
/// assert_eq!(table.solve(&1)?, Some(vec!['+', '+']));
/// assert_eq!(table.unsolvable(), Some(5));
/// # Ok::<(), antipodes::Error>(())
/// ```
///
/// Each other method buys something:
///
/// | method | what it buys |
/// | --- | --- |
/// | [`each_successor`](Self::each_successor), [`each_predecessor`](Self::each_predecessor) | no allocation for each state |
/// | [`costs`](Self::costs), [`cost`](Self::cost) | distances that are the least total cost |
/// | [`ranking`](Self::ranking) | a few bits a state, instead of a hash entry |
/// | [`each_symmetric`](Self::each_symmetric) | one entry for each orbit of states, quicker diameters, and orbits of hardest instances |
/// | [`packing`](Self::packing) | 8 bytes a word, tables that can be saved, and searches that resume or go to disk |
/// | [`title`](Self::title), [`about`](Self::about), [`state_text`](Self::state_text), [`move_text`](Self::move_text), [`draw`](Self::draw) | better reports |
///
/// The methods are compared with each other on a sample of states, before and after a search. If
/// they disagree, the search fails with the states that show it.
pub trait Puzzle: Sync {
    /// A position. States are compared whole, and listed in their own order.
    type State: Clone + Ord + Hash + Debug + Send + Sync;

    /// A move. A solution is a list of moves.
    type Move;

    /// The solved states. The search runs backwards from all of them at once.
    ///
    /// A puzzle with a [`start`](Self::start) may list none, and have [`is_goal`](Self::is_goal).
    fn goals(&self) -> Vec<Self::State> {
        Vec::new()
    }

    /// Whether a state is solved. Searches call this only if the puzzle has a start and lists no
    /// goals.
    fn is_goal(&self, state: &Self::State) -> bool {
        self.goals().contains(state)
    }

    /// A state from which the puzzle is explored first. Only the states that it reaches are
    /// counted, each by its distance to a goal.
    ///
    /// [`predecessors`](Self::predecessors) is then never called. Unless the puzzle is reversible,
    /// its moves are listed instead, which takes some tens of bytes for each state.
    fn start(&self) -> Option<Self::State> {
        None
    }

    /// Whether distances are counted *from* the start, or from the goals if there is no start. A
    /// state's solution is then a path that leads to the state.
    fn is_forward(&self) -> bool {
        false
    }

    /// Each legal move with the state that it leads to. Solutions prefer earlier moves.
    fn successors(&self, state: &Self::State) -> Vec<(Self::Move, Self::State)>;

    /// Every state that has `state` among its successors.
    ///
    /// # Panics
    ///
    /// The default is for [reversible](Self::is_reversible) puzzles, and panics for any other.
    fn predecessors(&self, state: &Self::State) -> Vec<Self::State> {
        assert!(
            self.is_reversible(),
            "a puzzle must implement `predecessors`, or return true from `is_reversible`"
        );
        self.successors(state).into_iter().map(|(_, next)| next).collect()
    }

    /// Whether each move can be undone by a move of the same cost. Then no predecessors are needed,
    /// and with a ranking and no costs a state takes 4 bits however far it is.
    fn is_reversible(&self) -> bool {
        false
    }

    /// Visits what [`successors`](Self::successors) returns, in the same order.
    fn each_successor(&self, state: &Self::State, visit: &mut dyn FnMut(Self::Move, Self::State)) {
        for (played, next) in self.successors(state) {
            visit(played, next);
        }
    }

    /// Visits what [`predecessors`](Self::predecessors) returns. Searches call this method instead
    /// of `predecessors`.
    fn each_predecessor(&self, state: &Self::State, visit: &mut dyn FnMut(Self::State)) {
        if self.is_reversible() {
            self.each_successor(state, &mut |_, next| visit(next));
        } else {
            self.predecessors(state).into_iter().for_each(visit);
        }
    }

    /// Every [`cost`](Self::cost) that a move can have, in any order. Unless that is 1 alone, a
    /// distance is the least total cost of a solution.
    ///
    /// ```
    /// use antipodes::{Puzzle, Search};
    ///
    /// /// Stairs of ten steps, where one step costs 2, and three at once cost 5.
    /// struct Stairs;
    ///
    /// impl Puzzle for Stairs {
    ///     type State = u8;
    ///     type Move = u8;
    ///
    ///     fn start(&self) -> Option<u8> {
    ///         Some(0)
    ///     }
    ///
    ///     fn goals(&self) -> Vec<u8> {
    ///         vec![10]
    ///     }
    ///
    ///     fn successors(&self, &height: &u8) -> Vec<(u8, u8)> {
    ///         [1, 3].map(|up| (up, height + up)).into_iter().filter(|step| step.1 <= 10).collect()
    ///     }
    ///
    ///     fn costs(&self) -> Vec<u8> {
    ///         vec![2, 5]
    ///     }
    ///
    ///     fn cost(&self, _: &u8, &up: &u8) -> u8 {
    ///         if up == 1 { 2 } else { 5 }
    ///     }
    /// }
    ///
    /// assert_eq!(Search::new().run(&Stairs)?.distance(&0)?, Some(17));
    /// # Ok::<(), antipodes::Error>(())
    /// ```
    fn costs(&self) -> Vec<u8> {
        vec![1]
    }

    /// What a move costs in a state where it is legal. It must be one of the
    /// [`costs`](Self::costs).
    fn cost(&self, state: &Self::State, played: &Self::Move) -> u8 {
        let _ = (state, played);
        1
    }

    /// Visits each state from which a move of this cost leads to `state`. A search with costs calls
    /// this method once for each cost.
    ///
    /// The default plays every move, and unless the puzzle is reversible, every move of each
    /// predecessor too. A puzzle with many costs gets far quicker by playing only those asked for.
    fn each_predecessor_at_cost(
        &self,
        state: &Self::State,
        cost: u8,
        visit: &mut dyn FnMut(Self::State),
    ) {
        if self.is_reversible() {
            return self.each_successor(state, &mut |played, next| {
                if self.cost(state, &played) == cost {
                    visit(next);
                }
            });
        }
        self.each_predecessor(state, &mut |before| {
            if has_move_at_cost(self, &before, state, cost) {
                visit(before);
            }
        });
    }

    /// Visits every other state that is symmetric to `state`: its mirror images and rotations,
    /// say. Repeats, and `state` itself, do no harm.
    ///
    /// The symmetries must form a group, and take goals to goals, and moves to moves of the same
    /// cost.
    fn each_symmetric(&self, state: &Self::State, visit: &mut dyn FnMut(Self::State)) {
        let _ = (state, visit);
    }

    /// A numbering of the states. With one, a state takes a few bits instead of a hash entry.
    fn ranking(&self) -> Option<&dyn Ranking<Self::State>> {
        None
    }

    /// A way to store states, so that tables can be saved and searches resumed.
    fn packing(&self) -> Option<&dyn Packing<Self::State>> {
        None
    }

    /// The puzzle's name in reports, which also names its folder. The default is the type's name.
    fn title(&self) -> String {
        let path = std::any::type_name::<Self>().split('<').next().unwrap_or_default();
        path.rsplit("::").next().unwrap_or_default().to_owned()
    }

    /// The rules in a few sentences, for a reader of its report.
    fn about(&self) -> Option<String> {
        None
    }

    /// How reports write a state. By default, as `{:?}` does.
    fn state_text(&self, state: &Self::State) -> String {
        format!("{state:?}")
    }

    /// How reports write a move. With `None` they write it as `{:?}` does, without quotes.
    fn move_text(&self, played: &Self::Move) -> Option<String> {
        let _ = played;
        None
    }

    /// A picture of a state, for pages and terminals.
    fn draw(&self, state: &Self::State) -> Option<Grid> {
        let _ = state;
        None
    }

    /// Compiles the puzzle to the graph that the engines search. Only a
    /// [`Definition`](crate::Definition) overrides this, to hand over its rules. A type that wraps a
    /// definition is searched by its own methods.
    #[doc(hidden)]
    fn compile<'p>(puzzle: Handle<'p, Self>) -> Compilation<'p, Self>
    where
        Self: Sized + 'p,
    {
        Compilation::of_methods(puzzle)
    }
}

/// Whether some move of this cost leads from one state to another.
pub(super) fn has_move_at_cost<P: Puzzle + ?Sized>(
    puzzle: &P,
    from: &P::State,
    to: &P::State,
    cost: u8,
) -> bool {
    let mut is_found = false;
    puzzle.each_successor(from, &mut |played, next| {
        is_found |= next == *to && puzzle.cost(from, &played) == cost;
    });
    is_found
}

/// Returns the orbit of a state: the state and its symmetric images, sorted.
pub(super) fn orbit_of<P: Puzzle>(puzzle: &P, state: &P::State) -> SmallVec<[P::State; 8]> {
    let mut orbit: SmallVec<_> = smallvec![state.clone()];
    puzzle.each_symmetric(state, &mut |image| orbit.push(image));
    orbit.sort_unstable();
    orbit.dedup();
    orbit
}
