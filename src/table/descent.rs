//! Finding, counting and listing shortest solutions by *descent*: following moves that begin a
//! shortest solution until a goal is reached. A [`ShortestSteps`] supplies those moves.
//!
//! Zero-cost moves can leave the distance unchanged, and can form cycles. So the *first* solution
//! takes as few zero-cost moves as it can before each positive-cost move. Remaining ties are broken
//! by the order of the moves.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use indexmap::IndexMap;
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::One;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::definition::{Cost, Move, State};
use crate::index::SearchSpace;
use crate::search::Context;
use crate::search::Monitor;
use crate::support::error::{Error, Result};
use crate::support::shortage::Remedy;

/// Each state that a descent holds is budgeted as `COPIES_OF_STATE` copies of the state, plus
/// `BYTES_BESIDE_STATE` bytes.
const COPIES_OF_STATE: u64 = 4;
const BYTES_BESIDE_STATE: u64 = 352;

/// Counting finds the steps of this many states at once, and gives each thread at least so many.
const STATES_AT_ONCE: usize = 1 << 10;
const STATES_FOR_A_THREAD: usize = 1 << 6;

/// The number of solutions that is shown if zero-cost moves form a cycle.
const ENDLESS: &str = "infinite";

/// A move that begins a shortest solution.
pub(crate) struct Step {
    pub(crate) played: Move,
    pub(crate) next: State,
    /// The distance of `next`.
    pub(crate) left: u32,
}

impl Step {
    /// Lists the steps from a state at `distance`. `is_at` tells whether a state is at a given
    /// distance.
    pub(crate) fn all_down(
        space: &SearchSpace<'_>,
        state: &State,
        distance: u32,
        is_at: impl Fn(&State, u32) -> Result<bool>,
    ) -> Result<Vec<Self>> {
        Self::down_among(|visit| space.each_step(state, visit), distance, is_at)
    }

    /// Does the same for the moves that `each_move` visits, each with its cost and its result.
    pub(crate) fn down_among(
        each_move: impl FnOnce(&mut dyn FnMut(Move, Cost, State)),
        distance: u32,
        is_at: impl Fn(&State, u32) -> Result<bool>,
    ) -> Result<Vec<Self>> {
        let mut all = Vec::new();
        each_move(&mut |played, cost, next| {
            all.extend(distance.checked_sub(cost).map(|left| Self { played, next, left }));
        });
        let mut down = Vec::new();
        for step in all {
            if is_at(&step.next, step.left)? {
                down.push(step);
            }
        }
        Ok(down)
    }
}

/// A source of the moves that begin shortest solutions, which a [`Descent`] follows.
pub(crate) trait ShortestSteps: Sync {
    /// Whether a solution ends at this state, which is at distance 0.
    fn is_end(&self, state: &State) -> bool;

    /// The steps from a state at `distance`, in the order of the moves.
    fn steps_down(&self, state: &State, distance: u32) -> Result<Vec<Step>>;
}

/// How many states each thread may hold beside a table.
#[derive(Clone, Copy)]
pub(crate) struct Room<'a> {
    states: usize,
    context: &'a Context,
}

impl<'a> Room<'a> {
    pub(crate) fn new(spare_memory: u64, state_bytes: u64, context: &'a Context) -> Self {
        let each = COPIES_OF_STATE * state_bytes + BYTES_BESIDE_STATE;
        Self { states: (spare_memory / each) as usize / context.budget.threads, context }
    }

    /// Fails if this many `states` do not fit, or if the job is cancelled. `when` is a phrase for
    /// the message, such as `while solutions were counted`.
    pub(crate) fn check(&self, states: usize, when: &str, remedy: Option<Remedy>) -> Result<()> {
        if states > self.states {
            let mut shortage = self.context.budget.exhausted(when);
            shortage.remedies.extend(remedy);
            return Err(shortage.into());
        }
        self.context.check_cancelled()
    }
}

/// A state's distance, and each move that leads to the state, with the position of its source.
type Arrivals = (u32, Vec<(Move, usize)>);

/// Maps each state that zero-cost moves reach to its parent's position and the move from there.
type Reached = IndexMap<State, Option<(usize, Move)>, FxBuildHasher>;

pub(crate) struct Descent<'a> {
    pub(crate) shortest_steps: &'a dyn ShortestSteps,
    pub(crate) has_zero_cost_moves: bool,
    pub(crate) room: Room<'a>,
}

impl Descent<'_> {
    fn is_end(&self, state: &State, distance: u32) -> bool {
        distance == 0 && self.shortest_steps.is_end(state)
    }

    /// Lists the steps that can continue a solution. There are none once the solution has ended.
    fn steps(&self, state: &State, distance: u32) -> Result<Vec<Step>> {
        if self.is_end(state, distance) {
            return Ok(Vec::new());
        }
        self.shortest_steps.steps_down(state, distance)
    }

    /// Returns the first solution of a state at `distance`, or `None` if no steps lead to an end.
    pub(crate) fn first(&self, state: &State, distance: u32) -> Result<Option<Vec<Step>>> {
        let mut steps: Vec<Step> = Vec::new();
        loop {
            let (here, left) =
                steps.last().map_or((state, distance), |step| (&step.next, step.left));
            if self.is_end(here, left) {
                return Ok(Some(steps));
            }
            let Some(more) = self.path_off_level(here, left)? else { return Ok(None) };
            steps.extend(more);
        }
    }

    /// Returns the moves of the first solution. The state must have a solution.
    pub(crate) fn first_moves(&self, state: &State, distance: u32) -> Result<Vec<Move>> {
        let steps = self.first(state, distance)?.expect("a state with a distance has a solution");
        Ok(steps.into_iter().map(|step| step.played).collect())
    }

    /// Finds the fewest zero-cost steps that lead to an end or to a positive-cost step. The result
    /// includes that positive-cost step.
    fn path_off_level(&self, start: &State, distance: u32) -> Result<Option<Vec<Step>>> {
        let mut reached: Reached = IndexMap::from_iter([(start.clone(), None)]);
        let mut place = 0;
        let mut way = Vec::new();
        loop {
            let Some((state, _)) = reached.get_index(place) else { return Ok(None) };
            if self.is_end(state, distance) {
                break;
            }
            let (zero_cost, costly): (Vec<_>, Vec<_>) =
                self.steps(state, distance)?.into_iter().partition(|step| step.left == distance);
            if let Some(step) = costly.into_iter().next() {
                way.push(step);
                break;
            }
            for Step { played, next, .. } in zero_cost {
                reached.entry(next).or_insert(Some((place, played)));
            }
            self.room.check(reached.len(), "while moves of cost 0 were followed", None)?;
            place += 1;
        }
        while let Some((next, link)) = reached.get_index_mut(place)
            && let Some((before, played)) = link.take()
        {
            way.push(Step { played, next: next.clone(), left: distance });
            place = before;
        }
        way.reverse();
        Ok(Some(way))
    }

    /// Visits the solutions, each read from its end back to `state`, in the order of the moves,
    /// until `visit` breaks. All states of all solutions are collected first.
    pub(crate) fn each_from_the_end(
        &self,
        state: &State,
        distance: u32,
        visit: &mut dyn FnMut(&[Move]) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.check_solutions_end(state, distance)?;
        let mut ways: IndexMap<State, Arrivals, FxBuildHasher> =
            IndexMap::from_iter([(state.clone(), (distance, Vec::new()))]);
        let mut here = Vec::new();
        let mut place = 0;
        while let Some((state, &(distance, _))) = ways.get_index(place) {
            here.extend(self.is_end(state, distance).then_some(place));
            for Step { played, next, left } in self.steps(state, distance)? {
                ways.entry(next).or_insert((left, Vec::new())).1.push((played, place));
            }
            self.room.check(
                ways.len(),
                "while the states of all solutions were collected",
                None,
            )?;
            place += 1;
        }
        // Several ends may share their first moves, so a solution is followed from all of them. Each
        // entry has the number of moves before it, its own move, and the states that it may be at.
        let mut pending = vec![(0, None, here)];
        let mut moves = Vec::new();
        while let Some((length, played, here)) = pending.pop() {
            moves.truncate(length);
            moves.extend(played);
            self.room.context.check_cancelled()?;
            if here.contains(&0) && visit(&moves)?.is_break() {
                break;
            }
            let mut next: BTreeMap<&Move, Vec<usize>> = BTreeMap::new();
            for (played, place) in here.iter().unique().flat_map(|&place| &ways[place].1) {
                next.entry(played).or_default().push(*place);
            }
            for (played, places) in next.into_iter().rev() {
                pending.push((moves.len(), Some(*played), places));
            }
        }
        Ok(())
    }

    fn check_solutions_end(&self, state: &State, distance: u32) -> Result<()> {
        if self.has_zero_cost_moves && self.count(state, distance)?.is_none() {
            return Err(Error::input(
                "it has infinitely many shortest solutions, because moves of cost 0 can go round in a circle",
            ));
        }
        Ok(())
    }

    /// The number of shortest solutions in decimal digits, or `infinite`.
    pub(crate) fn count_in_words(&self, state: &State, distance: u32) -> Result<String> {
        Ok(self.count(state, distance)?.map_or(ENDLESS.to_owned(), |count| count.to_string()))
    }

    /// Counts the shortest solutions. Returns `None` if zero-cost cycles make them infinite.
    fn count(&self, state: &State, distance: u32) -> Result<Option<BigUint>> {
        // For each distance still to be processed, `pending` counts the paths to each state so far.
        let first = FxHashMap::from_iter([(state.clone(), BigUint::one())]);
        let mut pending = BTreeMap::from([(distance, first)]);
        let mut solutions = BigUint::ZERO;
        while let Some((distance, mut ways)) = pending.pop_last() {
            let Some(order) = self.in_order_of_zero_cost_moves(ways.keys(), distance)? else {
                return Ok(None);
            };
            let mut held = order.len() + pending.values().map(FxHashMap::len).sum::<usize>();
            let steps = order.chunks(STATES_AT_ONCE).flat_map(|states| {
                let states = states.par_iter().with_min_len(STATES_FOR_A_THREAD);
                states.map(|state| self.steps(state, distance)).collect::<Vec<_>>()
            });
            for (state, steps) in order.iter().zip(steps) {
                let count = ways.remove(state).expect("a way leads to each state");
                if self.is_end(state, distance) {
                    solutions += &count;
                }
                for Step { next, left, .. } in steps? {
                    let level =
                        if left == distance { &mut ways } else { pending.entry(left).or_default() };
                    *level.entry(next).or_insert_with(|| {
                        held += 1;
                        BigUint::ZERO
                    }) += &count;
                }
                self.check_room_to_count(held)?;
            }
        }
        Ok(Some(solutions))
    }

    fn check_room_to_count(&self, states: usize) -> Result<()> {
        self.room.check(states, "while solutions were counted", Some(Remedy::NoSolutionCounts))
    }

    /// Sorts these states, and all that zero-cost steps reach from them, in topological order.
    /// Returns `None` if the zero-cost steps form a cycle.
    fn in_order_of_zero_cost_moves<'s>(
        &self,
        states: impl Iterator<Item = &'s State>,
        distance: u32,
    ) -> Result<Option<Vec<State>>> {
        if !self.has_zero_cost_moves {
            return Ok(Some(states.cloned().collect()));
        }
        let mut is_finished: FxHashMap<State, bool> = FxHashMap::default();
        let mut order = Vec::new();
        // In this depth-first search, a state is pushed again below its successors to mark its
        // return.
        let mut stack: Vec<(State, bool)> = states.map(|state| (state.clone(), false)).collect();
        while let Some((state, is_return)) = stack.pop() {
            match is_finished.get(&state) {
                _ if is_return => {
                    is_finished.insert(state.clone(), true);
                    order.push(state);
                }
                Some(true) => {}
                Some(false) => return Ok(None),
                None => {
                    let steps = self.steps(&state, distance)?.into_iter();
                    is_finished.insert(state.clone(), false);
                    stack.push((state, true));
                    stack.extend(
                        steps.filter(|step| step.left == distance).map(|step| (step.next, false)),
                    );
                    self.check_room_to_count(is_finished.len() + stack.len())?;
                }
            }
        }
        order.reverse();
        Ok(Some(order))
    }

    /// Visits every shortest solution, in the order of the moves.
    ///
    /// # Errors
    ///
    /// Fails before the first visit if zero-cost cycles make the solutions infinite.
    pub(crate) fn each(
        &self,
        state: &State,
        distance: u32,
        visit: &mut dyn FnMut(&[Move]) -> Result<()>,
    ) -> Result<()> {
        self.check_solutions_end(state, distance)?;
        let mut moves = Vec::new();
        // For each state on the current path, `untried` has the steps yet to be tried from it.
        let mut untried = vec![self.steps(state, distance)?.into_iter()];
        if self.is_end(state, distance) {
            return visit(&moves);
        }
        while let Some(steps) = untried.last_mut() {
            let Some(Step { played, next, left }) = steps.next() else {
                untried.pop();
                moves.pop();
                continue;
            };
            moves.push(played);
            if self.is_end(&next, left) {
                self.room.context.check_cancelled()?;
                visit(&moves)?;
            }
            untried.push(self.steps(&next, left)?.into_iter());
        }
        Ok(())
    }
}
