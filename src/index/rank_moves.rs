//! Playing moves on ranks, for walks through a whole table that need not know most of its states.

use smallvec::SmallVec;

use crate::puzzle::Ranking;
use crate::reduce::{ReducedRules, ReducedState};

/// A rank, and the place of the reduced action that joins it to another.
#[derive(Clone, Copy)]
pub(crate) struct Neighbour {
    pub(crate) action: u32,
    pub(crate) rank: u64,
}

/// In the order of their actions. They may be forbidden, and then no table has them.
pub(crate) type Neighbours = SmallVec<[Neighbour; 32]>;

/// The moves of reduced rules, on the ranks of one index.
pub(crate) trait RankMoves: Send + Sync {
    /// Adds the ranks from which an action leads to `rank`.
    fn predecessors(&self, rank: u64, found: &mut Neighbours);

    /// Adds the ranks to which the actions before `action` lead from `rank`.
    fn earlier_successors(&self, rank: u64, action: u32, found: &mut Neighbours);
}

/// One of the indexes of reduced states.
pub(crate) trait ReducedIndex: Ranking<ReducedState> + Send {
    /// The memory that it holds.
    fn bytes(&self) -> u64;

    /// The moves of the rules that it was built for, if they fit in this much memory.
    fn moves(&self, rules: &ReducedRules, memory: u64) -> Option<Box<dyn RankMoves + '_>>;
}
