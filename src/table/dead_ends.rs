//! The *dead ends* of a puzzle, which are states that reach no goal, and the moves that lead into them.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::look_up::GraphTable;
use crate::definition::{Move, State};
use crate::graph::Key;
use crate::index::StateKeys;
use crate::search::Monitor;
use crate::support::error::{Error, Result};

/// The memory of a key in a set that has just grown, besides any words that the key points to.
const BYTES_PER_KEY: u64 = 96;

/// A move from a solvable state to a dead end.
pub(crate) struct FatalMove {
    pub(crate) from: State,
    pub(crate) played: Move,
    pub(crate) dead_end: State,
}

impl GraphTable<'_> {
    /// Visits the fatal moves of a complete table, in the order of its [states](Self::states).
    pub(crate) fn each_fatal_move(
        &self,
        visit: &mut dyn FnMut(FatalMove) -> Result<()>,
    ) -> Result<()> {
        if self.space.is_reversible() || self.counts.total() == 0 || self.unsolvable() == Some(0) {
            return Ok(());
        }
        let mut successors = Vec::new();
        for entry in self.states() {
            self.context.check_cancelled()?;
            let (from, _) = entry?;
            self.space
                .graph()
                .each_successor(&from, &mut |played, _, next| successors.push((played, next)));
            for (played, dead_end) in successors.drain(..) {
                if !self.contains(&dead_end)? && self.space.question().counts(&from) {
                    visit(FatalMove { from: from.clone(), played, dead_end })?;
                }
            }
        }
        Ok(())
    }
}

/// Lists the dead ends that the start reaches, by a breadth-first search from the start.
pub(crate) struct DeadEnds<'p> {
    table: Arc<GraphTable<'p>>,
    keys: StateKeys<'p>,
    /// The states that have been reached. The first `expanded` have had their moves played.
    reached: IndexSet<Key, FxBuildHasher>,
    expanded: usize,
    /// How many dead ends are still to come.
    left: u64,
}

impl<'p> DeadEnds<'p> {
    pub(crate) fn of(table: Arc<GraphTable<'p>>) -> Result<Self> {
        let Some(start) = table.space.question().start_to_solve() else {
            return Err(Error::input(
                "dead ends can be listed only for a puzzle that has a start and a goal",
            ));
        };
        if let Some(limit) = table.stopped_at {
            return Err(Error::TooFar { limit });
        }
        let left = table.unsolvable().expect("a complete table has counted them");
        // The keys of a reduction cover only the states that can reach its goals.
        let keys = StateKeys::Own(table.space.puzzle.graph.clone());
        let reached = keys.key(start).into_iter().collect();
        Ok(Self { table, keys, reached, expanded: 0, left })
    }

    fn find_next(&mut self) -> Result<State> {
        let Self { table, keys, reached, .. } = self;
        loop {
            table.context.check_cancelled()?;
            if reached.len() as u64 * (BYTES_PER_KEY + 8 * keys.words() as u64)
                > table.spare_memory()
            {
                return Err(table.context.budget.exhausted("while dead ends were listed").into());
            }
            let state = keys.state(&reached[self.expanded]);
            self.expanded += 1;
            table
                .space
                .graph()
                .each_successor(&state, &mut |_, _, next| reached.extend(keys.key(&next)));
            if !table.contains(&state)? {
                return Ok(state);
            }
        }
    }
}

impl Iterator for DeadEnds<'_> {
    type Item = Result<State>;

    fn next(&mut self) -> Option<Result<State>> {
        self.left = self.left.checked_sub(1)?;
        Some(self.find_next().inspect_err(|_| self.left = 0))
    }
}
