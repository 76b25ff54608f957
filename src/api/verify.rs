//! Checking a solver that is a function.

use itertools::Itertools;

use super::table::Table;
use crate::puzzle::Puzzle;
use crate::search::Monitor;
use crate::support::error::{Error, Result};

/// A state on which a solver is wrong. No tested state nearer a goal has a wrong answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mismatch<S> {
    /// The state.
    pub state: S,
    /// The state's true distance.
    pub expected: u32,
    /// What the solver said.
    pub got: Option<u32>,
}

impl<'p, P: Puzzle + 'p> Table<'p, P> {
    /// Checks a solver on every state, and returns the simplest one that it gets wrong.
    ///
    /// For a table too large for that, use [`verify_on`](Self::verify_on) with a
    /// [`sample`](Self::sample).
    ///
    /// # Errors
    ///
    /// Fails if the table has no state, or if a [`shortage`](Self::shortage) of memory cut it
    /// short.
    pub fn verify(
        &self,
        mut solver: impl FnMut(&P::State) -> Option<u32>,
    ) -> Result<Option<Mismatch<P::State>>> {
        if let Some(shortage) = self.shortage() {
            return Err(shortage.clone().into());
        }
        self.verify_on(self.states(), |state| Ok(solver(state)))
    }

    /// Checks a solver on these states, each with its distance. An error of the solver ends the check,
    /// and it is an error if there are no states.
    pub fn verify_on(
        &self,
        states: impl IntoIterator<Item = Result<(P::State, u32)>>,
        mut solver: impl FnMut(&P::State) -> Result<Option<u32>>,
    ) -> Result<Option<Mismatch<P::State>>> {
        let mut simplest: Option<Mismatch<P::State>> = None;
        let mut states = states.into_iter().peekable();
        if states.peek().is_none() {
            return Err(Error::input("there is no state with a distance to test the solver on"));
        }
        for entry in states {
            self.inner.context.check_cancelled()?;
            let (state, expected) = entry?;
            if simplest
                .as_ref()
                .is_some_and(|known| (known.expected, &known.state) < (expected, &state))
            {
                continue;
            }
            let got = solver(&state)?;
            if got != Some(expected) {
                simplest = Some(Mismatch { state, expected, got });
            }
        }
        Ok(simplest)
    }

    /// Returns the number of `moves`, or their cost, if they are a solution of `state` in the sense
    /// of [`solve`](Self::solve). The solution need not be a shortest one.
    pub fn length_of_solution(&self, state: &P::State, moves: &[P::Move]) -> Option<u32>
    where
        P::Move: PartialEq,
    {
        self.length_of_solution_by(state, moves, |own, wanted| own == wanted)
    }

    /// Like [`length_of_solution`](Self::length_of_solution), for moves in another form, such as
    /// their names. If `is_meant` accepts several legal moves, the cheapest solution counts.
    pub fn length_of_solution_by<M>(
        &self,
        state: &P::State,
        moves: &[M],
        is_meant: impl Fn(&P::Move, &M) -> bool,
    ) -> Option<u32> {
        let space = &self.inner.space;
        let mut moves = moves.iter().collect_vec();
        if space.is_forward {
            moves.reverse();
        }
        // Taken backwards, one move may come from several states.
        let mut ends = vec![(self.translator.graph_state(state), 0_u32)];
        for wanted in moves {
            for (here, length) in std::mem::take(&mut ends) {
                space.each_step(&here, &mut |played, cost, next| {
                    let origin = || Ok(if space.is_forward { next.clone() } else { here.clone() });
                    let own = self.translator.own_moves(&origin, vec![played]);
                    if own.is_ok_and(|own| is_meant(&own[0], wanted)) {
                        ends.push((next, length.saturating_add(cost)));
                    }
                });
            }
            ends = ends.into_iter().into_grouping_map().min().into_iter().collect();
        }
        ends.iter().filter(|(end, _)| space.is_goal(end)).map(|&(_, length)| length).min()
    }
}
