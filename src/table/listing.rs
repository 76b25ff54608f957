//! Listing a table's states, in orders that do not depend on the engine that made it.

use std::ops::ControlFlow;

use itertools::{Either, Itertools};
use rayon::prelude::*;

use super::look_up::GraphTable;
use super::scan::{Least, in_passes};
use super::tree::SolutionTree;
use crate::definition::State;
use crate::graph::Ordered;
use crate::search::Monitor;
use crate::support::error::Result;

/// The fewest and the most states that a thread holds in one pass over the last level.
const LEAST_HELD: u64 = 4;
const MOST_HELD: u64 = 1 << 22;
/// The threads' lists grow and are then merged, so the spare memory is divided by this for them.
const LIST_SHARE: u64 = 10;
/// If a pass finds too few states, the next pass looks for this many times as many.
const PASS_GROWTH: usize = 64;

/// Visits states in order, until `visit` breaks. `pass` finds some number of states after a given one.
/// The first pass looks for `wanted` states, and no pass for more than `longest`.
pub(crate) fn each_in_passes(
    wanted: usize,
    longest: usize,
    pass: impl Fn(Option<&State>, usize) -> Result<Vec<State>>,
    mut visit: impl FnMut(State) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut length = wanted.clamp(1, longest);
    let mut last = None;
    loop {
        let states = pass(last.as_ref(), length)?;
        last = states.get(length - 1).cloned();
        for state in states {
            if visit(state)?.is_break() {
                return Ok(());
            }
        }
        if last.is_none() {
            return Ok(());
        }
        length = longest.min(length * PASS_GROWTH);
    }
}

impl GraphTable<'_> {
    /// The first `limit` states at the greatest distance, in the graph's order.
    pub(crate) fn hardest(&self, limit: usize) -> Result<Vec<State>> {
        self.hardest_after(None, limit)
    }

    /// Whether the table can list its last level. Only a search that keeps no distances may lack it.
    pub(crate) fn has_last_level(&self) -> bool {
        self.levels.parts() > 0
    }

    /// The first `limit` states at the greatest distance that come after the `last` one.
    pub(crate) fn hardest_after(&self, last: Option<&State>, limit: usize) -> Result<Vec<State>> {
        let graph = self.space.graph();
        let key = |state: State| {
            let is_later = last.is_none_or(|last| graph.compare(&state, last).is_gt());
            is_later.then(|| Ordered::new(state, graph))
        };
        let least = self.least_of_last_level(limit, key, |key| Some(&key.state))?;
        Ok(least.into_iter().map(|key| key.state).collect())
    }

    /// Visits the states at the greatest distance in order. `wanted` is the number that the caller
    /// expects to take. Each pass over the level finds at most as many as memory allows.
    pub(crate) fn each_hardest(
        &self,
        wanted: usize,
        visit: impl FnMut(State) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let pass = |last: Option<&State>, length| self.hardest_after(last, length);
        each_in_passes(wanted, self.longest_pass(), pass, visit)
    }

    /// The most states that one pass over the table may find.
    pub(crate) fn longest_pass(&self) -> usize {
        self.longest_pass_within(self.spare_memory())
    }

    pub(crate) fn longest_pass_within(&self, memory: u64) -> usize {
        let threads = self.context.budget.threads as u64;
        let held = memory / LIST_SHARE / self.space.state_bytes() / threads;
        held.clamp(LEAST_HELD, MOST_HELD) as usize
    }

    /// Gives each state of the last level a sort `key`, and returns the `limit` least keys in order.
    /// If keys sort as their states do, `state_of` gives a key's state, and most states need not be made.
    pub(super) fn least_of_last_level<K: Ord + Send>(
        &self,
        limit: usize,
        key: impl Fn(State) -> Option<K> + Sync,
        state_of: fn(&K) -> Option<&State>,
    ) -> Result<Vec<K>> {
        let least_of_thread = |thread: usize| {
            let mut least = Least::new(limit);
            for part in (thread..self.levels.parts()).step_by(rayon::current_num_threads()) {
                self.context.check_cancelled()?;
                let bound = least.bound().and_then(state_of).cloned();
                self.levels.last_level(part, bound.as_ref(), &mut |state| {
                    if let Some(key) = key(state) {
                        least.offer(key);
                    }
                })?;
            }
            Ok(least)
        };
        let lists = self.context.install(|| {
            (0..rayon::current_num_threads()).into_par_iter().map(least_of_thread).collect()
        })?;
        Ok(Least::of_all(lists))
    }

    /// Every state with its distance, in the order that the public `Table::states` documents.
    pub(crate) fn states(&self) -> impl Iterator<Item = Result<(State, u32)>> + '_ {
        if !self.space.costs.are_unit() {
            return Either::Left(in_passes(self, &self.counts, 0, self.longest_pass()));
        }
        let walk = SolutionTree::of(self).map(|tree| SolutionTree::walk(Box::new(tree), u32::MAX));
        let nodes = std::iter::once(walk).flatten_ok().map(|node| node?);
        Either::Right(nodes.map_ok(|node| (node.state, node.distance)))
    }

    /// Visits every state with its distance, in the order that is quickest for the engine.
    pub(crate) fn each_state(&self, mut visit: impl FnMut(State, u32)) -> Result<()> {
        let Some(levels) = self.levels.listed() else {
            return self.states().try_for_each(|entry| {
                let (state, distance) = entry?;
                visit(state, distance);
                self.context.check_cancelled()
            });
        };
        for list in 0..levels.lists() {
            self.context.check_cancelled()?;
            levels.each_in(list, &(0..=u32::MAX), &mut visit)?;
        }
        Ok(())
    }

    /// Lists, in order, the predecessors of a state at `distance` that are one move farther.
    pub(super) fn states_farther(&self, state: &State, distance: u32) -> Result<Vec<State>> {
        let mut predecessors = Vec::new();
        if distance < self.max_distance() {
            self.space.each_predecessor(state, None, &mut |before| predecessors.push(before));
        }
        let mut farther = Vec::new();
        for before in predecessors {
            if self.levels.is_at(&before, distance + 1)? {
                farther.push(before);
            }
        }
        Ok(self.space.graph().sorted(farther))
    }
}
