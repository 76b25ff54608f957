//! What a kind of game tells the search, and what the search tells the rest of the crate.

use crate::definition::State;
use crate::support::error::Result;

/// The size of a game, and its division into jobs.
pub(crate) trait Jobs: Send + Sync {
    /// Estimates the game's size from a fixed random sample. This takes milliseconds for any game.
    fn estimate(&self) -> Size;

    /// Divides the game into jobs. Call this only if the estimate shows that the game can be searched.
    fn divide(&self) -> Result<Division>;
}

/// A game's estimated size, and the time that one thread takes for it.
pub(crate) struct Size {
    pub(crate) positions: f64,
    pub(crate) seconds_of_a_position: f64,
    /// The time for starting all jobs, even those that have no positions.
    pub(crate) seconds_of_jobs: f64,
}

pub(crate) struct Division {
    pub(crate) jobs: u64,
    /// The exact number of positions, if dividing the game has counted them.
    pub(crate) positions: Option<u128>,
    /// About how much memory the search of the largest set takes.
    pub(crate) largest_search: u64,
}

/// A position, packed into words. A key has a meaning only within its set.
pub(super) trait Key: Copy + Eq + Default + Send + Sync {
    /// A hash whose high bits are well mixed.
    fn hash(self) -> u64;
}

/// 2^64 divided by the golden ratio, which is the usual multiplier of Fibonacci hashing.
const GOLDEN: u64 = 0x9E37_79B9_7F4A_7C15;

impl Key for u64 {
    #[inline]
    fn hash(self) -> u64 {
        self.wrapping_mul(GOLDEN)
    }
}

/// Gets each set of a job, with *seeds*: some of the set's solved positions, from which moves between
/// solved positions reach all the others.
pub(super) type VisitSet<'a, R> =
    &'a mut dyn FnMut(&<R as SetRules>::Set, &[<R as SetRules>::Key]) -> Result<()>;

/// The sets and the moves of one kind of game. Every move can be undone by a move.
pub(super) trait SetRules: Jobs + 'static {
    type Key: Key;
    /// What all positions of a set have in common.
    type Set: Clone + PartialEq + Default + Send;

    /// No position has more moves than this.
    const MOST_MOVES: usize;

    /// Visits the sets of a job that can be solved, and returns the number of all its positions.
    fn each_set(&self, job: u64, visit: VisitSet<'_, Self>) -> Result<u128>;

    fn pack(&self, state: &State) -> (Self::Set, Self::Key);

    fn unpack(&self, set: &Self::Set, key: Self::Key) -> State;

    fn is_solved(&self, set: &Self::Set, key: Self::Key) -> bool;

    fn each_move(&self, set: &Self::Set, key: Self::Key, visit: impl FnMut(Self::Key));
}

/// A connected component that has a solved position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Component {
    /// The distance of its hardest position.
    pub(crate) distance: u32,
    pub(crate) size: u64,
}

/// One thread's search. It holds the solvable positions of the set or component that it searched last.
pub(crate) trait SetSearch: Send {
    /// Searches each set of a job that can be solved, and visits the search after each. Returns the
    /// number of all the job's positions.
    fn each_set(
        &mut self,
        job: u64,
        visit: &mut dyn FnMut(&dyn SetSearch) -> Result<()>,
    ) -> Result<u128>;

    /// Searches the component of a position. Returns false if it has more than `most` positions.
    fn search_around(&mut self, state: &State, most: usize) -> Result<bool>;

    /// Whether a position can be solved in fewer than this many `moves`. Returns `None` if finding out
    /// would take more than `most` positions. The search holds nothing afterwards.
    fn is_solved_before(&mut self, state: &State, moves: u32, most: usize) -> Result<Option<bool>>;

    /// The number of held positions at each distance.
    fn level_sizes(&self) -> &[usize];

    /// The components of the held positions.
    fn components(&self) -> &[Component];

    /// The held positions at one distance, each with the index of its component.
    fn positions_at(&self, distance: u32) -> Vec<(usize, State)>;

    /// The distance of a position, if it is held.
    fn distance(&self, state: &State) -> Option<u32>;

    /// The number of positions that all searches so far have visited.
    fn work(&self) -> u64;
}
