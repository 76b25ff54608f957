//! Ways *to* a state, in a table that counts forwards.
//!
//! Such a table is descended like any other, from the state towards the start. Each step then goes
//! back along one of the puzzle's moves.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::look_up::Table;
use crate::engine::Monitor;
use crate::puzzle::Puzzle;
use crate::support::error::Result;

/// A set of states takes about this many times their memory.
const SET_GROWTH: u64 = 3;

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// The states that the solution of one of the table's states passes, with both ends.
    pub(crate) fn way(&self, state: &P::State) -> Result<Vec<P::State>> {
        let mut states = vec![state.clone()];
        self.descend(state, &mut |_, next| states.push(next.clone()))?;
        if self.space.is_forward {
            states.reverse();
        }
        Ok(states)
    }

    /// The state that such a solution is played from.
    pub(crate) fn origin(&self, state: &P::State) -> Result<P::State> {
        let mut origin = state.clone();
        if self.space.is_forward {
            self.descend(state, &mut |_, next| origin.clone_from(next))?;
        }
        Ok(origin)
    }

    /// What [`solve`](Self::solve) gives, but first in the order of the moves even when they are
    /// counted forwards. That takes every state of every shortest way.
    pub(crate) fn first_way(&self, state: &P::State) -> Result<Option<Vec<P::Move>>> {
        if !self.space.is_forward {
            return self.solve(state);
        }
        let Some(distance) = self.distance(state)? else { return Ok(None) };
        let mut levels = vec![FxHashSet::from_iter([state.clone()])];
        let mut held = 0;
        for nearer in (0..distance).rev() {
            self.context.check_cancelled()?;
            let mut level = FxHashSet::default();
            for state in &levels[levels.len() - 1] {
                level.extend(self.states_nearer(state, nearer)?);
                let bytes = SET_GROWTH * (held + level.len() as u64) * self.space.state_bytes();
                self.check_spare_memory("the first of all shortest ways needs", bytes)?;
            }
            held += level.len() as u64;
            levels.push(level);
        }
        // Several goals may share the first moves, so the way is followed from all of them.
        let mut here = Vec::from_iter(levels.pop().into_iter().flatten());
        let mut moves = Vec::new();
        let place_of =
            self.puzzle().structure().expect("only a judge asks, of a definition").place_of;
        while let Some(level) = levels.pop() {
            let steps = here.iter().flat_map(|state| self.puzzle().successors(state));
            let onward = steps.filter(|(_, next)| level.contains(next));
            let (first, after): (Vec<_>, Vec<_>) =
                onward.min_set_by_key(|(played, _)| place_of(played)).into_iter().unzip();
            moves.extend(first.into_iter().next());
            here = after;
        }
        Ok(Some(moves))
    }
}
