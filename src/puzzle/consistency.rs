//! Comparing a puzzle's methods with each other, on a sample of its states.
//!
//! A search believes `predecessors`, and a solution follows `successors`. If they disagree, the
//! distances are those of another puzzle, and nothing else would show it.

use std::collections::BTreeSet;

use super::interface::{Puzzle, has_move_at_cost, orbit_of};
use crate::support::error::{Error, Result};
use crate::support::random::Random;

/// The sample is a beam from the goals: this many states at each of this many steps.
const WIDTH: usize = 12;
const DEPTH: u32 = 40;

/// Checks states within `max_distance` of the goals, and returns them.
pub(super) fn check_near_goals<P: Puzzle>(
    puzzle: &P,
    max_distance: Option<u32>,
) -> Result<Vec<P::State>> {
    let goals: BTreeSet<P::State> = puzzle.goals().into_iter().collect();
    let seeds = Vec::from_iter(goals.iter().cloned());
    let sample = beam(seeds, max_distance, |state| predecessors(puzzle, state));
    let checker = Checker { puzzle, goals };
    for state in &sample {
        checker.check_predecessors(state)?;
        checker.check_successors(state, |next| Ok(sample.contains(next)))?;
        checker.check_costs(state)?;
        checker.check_costs_back(state)?;
        checker.check_symmetry(state, |state| checker.goals.contains(state), predecessors)?;
        checker.check_numbers(state)?;
    }
    Ok(Vec::from_iter(sample))
}

/// Checks states within `max_distance` of a start, and returns them. A puzzle with a start promises
/// predecessors only if it is reversible, and its goal may be a condition.
pub(super) fn check_near_start<P: Puzzle>(
    puzzle: &P,
    start: P::State,
    max_distance: Option<u32>,
) -> Result<Vec<P::State>> {
    let sample = beam(vec![start], max_distance, |state| successors(puzzle, state));
    let listed: BTreeSet<P::State> = puzzle.goals().into_iter().collect();
    let is_goal = |state: &P::State| {
        if listed.is_empty() { puzzle.is_goal(state) } else { listed.contains(state) }
    };
    let checker = Checker { puzzle, goals: BTreeSet::new() };
    for state in &sample {
        checker.check_successors(state, |_| Ok(puzzle.is_reversible()))?;
        checker.check_costs(state)?;
        if puzzle.is_reversible() {
            checker.check_costs_back(state)?;
        }
        checker.check_symmetry(state, is_goal, successors)?;
        checker.check_numbers(state)?;
    }
    Ok(Vec::from_iter(sample))
}

/// Samples a few states at each distance from the initial `beam`, by following `neighbours`.
fn beam<S: Ord + Clone>(
    mut beam: Vec<S>,
    max_distance: Option<u32>,
    neighbours: impl Fn(&S) -> Vec<S>,
) -> BTreeSet<S> {
    let mut random = Random::new(0);
    let mut sample = BTreeSet::new();
    for _ in 0..=max_distance.unwrap_or(DEPTH).min(DEPTH) {
        random.shuffle(&mut beam);
        beam.truncate(WIDTH);
        sample.extend(beam.iter().cloned());
        let around = beam.iter().flat_map(&neighbours);
        beam =
            Vec::from_iter(around.filter(|state| !sample.contains(state)).collect::<BTreeSet<S>>());
    }
    sample
}

/// After a search, checks that no move from or near these states was missed.
///
/// `is_found` tells whether the search found a state.
pub(super) fn check_sample<P: Puzzle>(
    puzzle: &P,
    sample: &[P::State],
    is_found: impl Fn(&P::State) -> Result<bool>,
) -> Result<()> {
    let checker = Checker { puzzle, goals: puzzle.goals().into_iter().collect() };
    for state in sample {
        checker.check_predecessors(state)?;
        checker.check_successors(state, &is_found)?;
        checker.check_costs(state)?;
        for next in successors(puzzle, state) {
            // The search may have missed `next` only because no state lists it as a predecessor.
            if !is_found(&next)? {
                checker.check_successors(&next, &is_found)?;
            }
        }
    }
    Ok(())
}

fn successors<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<P::State> {
    let mut states = Vec::new();
    puzzle.each_successor(state, &mut |_, next| states.push(next));
    states
}

fn predecessors<P: Puzzle>(puzzle: &P, state: &P::State) -> Vec<P::State> {
    let mut states = Vec::new();
    puzzle.each_predecessor(state, &mut |before| states.push(before));
    states
}

fn wrong(method: &'static str, evidence: String) -> Result<()> {
    Err(Error::Inconsistent { method, evidence })
}

struct Checker<'a, P: Puzzle> {
    puzzle: &'a P,
    /// The goals. Moves out of a goal change no distance, so a puzzle may omit them from its
    /// successors or from its predecessors.
    goals: BTreeSet<P::State>,
}

impl<P: Puzzle> Checker<'_, P> {
    /// Names the method to blame for wrong predecessors.
    fn backward_method(&self) -> &'static str {
        if self.puzzle.is_reversible() { "is_reversible" } else { "predecessors" }
    }

    /// Checks that each predecessor has a move to `state`.
    fn check_predecessors(&self, state: &P::State) -> Result<()> {
        for before in predecessors(self.puzzle, state) {
            if !self.goals.contains(&before) && !successors(self.puzzle, &before).contains(state) {
                let evidence = format!(
                    "it makes {before:?} a predecessor of {state:?}, but no move leads from \
                     {before:?} to {state:?}"
                );
                return wrong(self.backward_method(), evidence);
            }
        }
        Ok(())
    }

    /// Checks that each successor that can reach a goal has `state` as a predecessor.
    fn check_successors(
        &self,
        state: &P::State,
        can_reach_a_goal: impl Fn(&P::State) -> Result<bool>,
    ) -> Result<()> {
        let visited = successors(self.puzzle, state);
        let listed = self.puzzle.successors(state);
        if !listed.iter().map(|(_, next)| next).eq(&visited) {
            let evidence = format!("for {state:?} it differs from `successors`");
            return wrong("each_successor", evidence);
        }
        if self.goals.contains(state) {
            return Ok(());
        }
        for next in visited {
            if can_reach_a_goal(&next)? && !predecessors(self.puzzle, &next).contains(state) {
                let evidence = format!(
                    "a move leads from {state:?} to {next:?}, but it does not make {state:?} a \
                     predecessor of {next:?}"
                );
                return wrong(self.backward_method(), evidence);
            }
        }
        Ok(())
    }

    /// Checks that each move has one of the costs that the puzzle lists.
    fn check_costs(&self, state: &P::State) -> Result<()> {
        let listed = self.puzzle.costs();
        for (played, next) in self.puzzle.successors(state) {
            let cost = self.puzzle.cost(state, &played);
            if !listed.contains(&cost) {
                let evidence = format!(
                    "it gives {listed:?}, but the move from {state:?} to {next:?} costs {cost}"
                );
                return wrong("costs", evidence);
            }
        }
        Ok(())
    }

    /// Checks that the predecessors at each cost are exactly those with a move of that cost.
    fn check_costs_back(&self, state: &P::State) -> Result<()> {
        let costs = self.puzzle.costs();
        if costs == [1] {
            return Ok(());
        }
        let all = predecessors(self.puzzle, state);
        for cost in costs {
            let mut visited = Vec::new();
            self.puzzle.each_predecessor_at_cost(state, cost, &mut |before| visited.push(before));
            for before in all.iter().chain(&visited).filter(|&before| !self.goals.contains(before))
            {
                if visited.contains(before) != has_move_at_cost(self.puzzle, before, state, cost) {
                    let method = if self.puzzle.is_reversible() {
                        "is_reversible"
                    } else {
                        "each_predecessor_at_cost"
                    };
                    let evidence = format!(
                        "it disagrees with `cost` on whether a move from {before:?} to {state:?} \
                         costs {cost}"
                    );
                    return wrong(method, evidence);
                }
            }
        }
        Ok(())
    }

    /// Lists the cost of each move of a state, with the least state of the orbit that it leads to.
    fn costs_to_orbits(&self, state: &P::State) -> BTreeSet<(u8, P::State)> {
        let moves = self.puzzle.successors(state).into_iter();
        let least = |next: &P::State| orbit_of(self.puzzle, next).swap_remove(0);
        moves.map(|(played, next)| (self.puzzle.cost(state, &played), least(&next))).collect()
    }

    /// Checks that each symmetric image of `state` has the same orbit, is a goal only if `state` is
    /// and conversely, and has symmetric `neighbours`.
    fn check_symmetry(
        &self,
        state: &P::State,
        is_goal: impl Fn(&P::State) -> bool,
        neighbours: fn(&P, &P::State) -> Vec<P::State>,
    ) -> Result<()> {
        let orbits_around = |state| self.orbits_of(&neighbours(self.puzzle, state));
        let orbit = orbit_of(self.puzzle, state);
        for image in orbit.iter().filter(|&image| image != state) {
            let difference = if orbit_of(self.puzzle, image) != orbit {
                "they are not symmetric to the same states"
            } else if is_goal(image) != is_goal(state) {
                "only one of them is a goal"
            } else if orbits_around(image) != orbits_around(state) {
                "their moves are not symmetric"
            } else if self.puzzle.costs() != [1]
                && self.costs_to_orbits(image) != self.costs_to_orbits(state)
            {
                "their moves have other costs"
            } else {
                continue;
            };
            let evidence = format!("it makes {state:?} and {image:?} symmetric, but {difference}");
            return wrong("each_symmetric", evidence);
        }
        Ok(())
    }

    /// Returns the least state of each state's orbit.
    fn orbits_of(&self, states: &[P::State]) -> BTreeSet<P::State> {
        states.iter().map(|state| orbit_of(self.puzzle, state).swap_remove(0)).collect()
    }

    /// Checks that unranking and unpacking give the state back.
    fn check_numbers(&self, state: &P::State) -> Result<()> {
        if let Some(ranking) = self.puzzle.ranking()
            && let Some(rank) = ranking.rank(state)
            && rank < ranking.size()
            && ranking.unrank(rank) != *state
        {
            let other = ranking.unrank(rank);
            return wrong(
                "ranking",
                format!("{state:?} has rank {rank}, which unranks to {other:?}"),
            );
        }
        if let Some(packing) = self.puzzle.packing() {
            let mut words = vec![0; packing.words()];
            packing.pack(state, &mut words);
            let other = packing.unpack(&words);
            if other != *state {
                return wrong("packing", format!("{state:?} is packed, and unpacks to {other:?}"));
            }
        }
        Ok(())
    }
}
