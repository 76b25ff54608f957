//! The [`Graph`] trait: a puzzle's states and moves, without its goals.

use std::cmp::Ordering;
use std::hash::BuildHasher;

use smallvec::SmallVec;
use xxhash_rust::xxh3::Xxh3Builder;

use super::expansion::Expansion;
use super::interner::Interner;
use super::numbering::Ranking;
use crate::definition::{Cost, Costs, Definition, Move, Rules, Source, State};
use crate::support::error::Result;

/// A state packed into words. A key of up to 128 bits needs no allocation. A list of keys is kept
/// as their words in a row.
pub(crate) type Key = SmallVec<[u64; 2]>;

/// The value that identifies a puzzle in a stored file.
pub(crate) enum Identity {
    /// A hash of a definition's rules and of its question.
    Fingerprint(String),
    /// The text that a Rust puzzle's packing gives, which need not cover its goals.
    Packing(String),
}

/// A puzzle's states and moves.
///
/// Engines expand batches of [keys](Key), so they pay for one dynamic call a batch. Everything that
/// follows a search, such as finding a solution, goes one [`State`] at a time. The state of a
/// definition has a value for each cell. The state of a Rust puzzle holds its key, and only the
/// graph can read it.
pub(crate) trait Graph: Send + Sync {
    /// What messages call the puzzle.
    fn title(&self) -> String;

    fn costs(&self) -> &Costs;

    /// Whether each move can be undone by a move of the same cost.
    fn is_reversible(&self) -> bool;

    /// Visits each legal move with its cost and its result, in the order that solutions prefer.
    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, Cost, State));

    /// Visits each state that has a move to `state`: any move, or one of the given `cost`.
    fn each_predecessor(&self, state: &State, cost: Option<Cost>, visit: &mut dyn FnMut(State));

    /// Whether [`each_predecessor`](Self::each_predecessor) may be called. If not, the moves are
    /// listed while they are played forwards.
    fn has_predecessors(&self) -> bool {
        true
    }

    /// Visits the states that the puzzle calls symmetric to `state`, perhaps with repeats. The
    /// symmetries of [`rules`](Self::rules) are not among them, since a search finds those itself.
    fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State));

    /// The order in which results list states.
    fn compare(&self, one: &State, other: &State) -> Ordering {
        one.cmp(other)
    }

    /// A hash that is the same in every run, for seeded samples.
    fn hash(&self, state: &State, seed: u64) -> u64 {
        Xxh3Builder::new().with_seed(seed).hash_one(state)
    }

    /// A state as an error message shows it.
    fn debug_text(&self, state: &State) -> String {
        format!("{state:?}")
    }

    /// The number of words of a key.
    fn key_words(&self) -> usize;

    /// Packs a state into its key. Returns `None` for a state that no search can find.
    fn key(&self, state: &State) -> Option<Key>;

    /// Unpacks a state.
    fn state(&self, key: &[u64]) -> State;

    /// Appends the keys of the neighbours of a batch of keys, whether a search has seen them or not.
    fn expand(&self, keys: &[u64], expansion: Expansion, neighbours: &mut Vec<u64>) -> Result<()> {
        self.expand_by_states(keys, expansion, neighbours);
        Ok(())
    }

    /// Does what [`expand`](Self::expand) does by unpacking each key, and packing each neighbour.
    fn expand_by_states(&self, keys: &[u64], expansion: Expansion, neighbours: &mut Vec<u64>) {
        let mut append = |state: State| {
            let state = if expansion.by_orbits { self.least_symmetric(state) } else { state };
            neighbours.extend(self.key(&state).expect("a neighbour has a key"));
        };
        let cost = Some(expansion.cost).filter(|_| !self.costs().are_unit());
        for key in keys.chunks_exact(self.key_words()) {
            self.each_neighbour(&self.state(key), expansion.is_forward, cost, &mut append);
        }
    }

    /// Visits the successors of a state if `is_forward`, and else its predecessors: by any move, or
    /// by the moves of one `cost`.
    #[inline]
    fn each_neighbour(
        &self,
        state: &State,
        is_forward: bool,
        cost: Option<Cost>,
        visit: &mut dyn FnMut(State),
    ) {
        if !is_forward {
            return self.each_predecessor(state, cost, visit);
        }
        self.each_successor(state, &mut |_, own_cost, next| {
            if cost.is_none_or(|wanted| wanted == own_cost) {
                visit(next);
            }
        });
    }

    /// Returns the orbit of a state: the state and its symmetric images, sorted.
    fn orbit(&self, state: &State) -> Vec<State> {
        let mut orbit = vec![state.clone()];
        self.each_symmetric(state, &mut |image| orbit.push(image));
        self.sorted(orbit)
    }

    /// Returns the least state of an [`orbit`](Self::orbit), which represents the orbit.
    fn least_symmetric(&self, state: State) -> State {
        let mut least: Option<State> = None;
        self.each_symmetric(&state, &mut |image| {
            if self.compare(&image, least.as_ref().unwrap_or(&state)).is_lt() {
                least = Some(image);
            }
        });
        least.unwrap_or(state)
    }

    /// The number of states in the orbit of a key.
    fn orbit_size(&self, key: &[u64]) -> u64 {
        self.orbit(&self.state(key)).len() as u64
    }

    /// Puts states in order, and drops repeats.
    fn sorted(&self, mut states: Vec<State>) -> Vec<State> {
        states.sort_unstable_by(|one, other| self.compare(one, other));
        states.dedup();
        states
    }

    /// The moves as permutations of cells, if they have that form. Searches then work on a
    /// reduction of these rules instead of the graph's own keys.
    fn rules(&self) -> Option<&Rules> {
        None
    }

    /// Whether the successors of every state come in the order of the [`rules`](Self::rules)' actions.
    fn keeps_order_of_actions(&self) -> bool {
        false
    }

    /// Maps each action of the [`rules`](Self::rules) to its move. Returns `None` if the move
    /// depends on the state.
    fn move_of_each_action(&self) -> Option<Vec<Move>> {
        None
    }

    /// The graph on the ranks of the puzzle's own ranking, if it has one.
    fn ranked(&self) -> Option<&dyn RankedGraph> {
        None
    }

    /// The map that gives states their keys, if they cannot be packed.
    fn interner(&self) -> Option<&dyn Interner> {
        None
    }

    /// The memory of one [`State`], with what it points to.
    fn state_bytes(&self) -> u64;

    /// The memory that the puzzle's rules and goals take in a search.
    fn bytes(&self) -> u64 {
        0
    }

    /// Estimates the most moves that one state has. Returns 0 if only a sample can tell.
    fn most_moves(&self) -> usize {
        0
    }

    /// A bound on the number of states, for a graph without [`rules`](Self::rules).
    fn most_states(&self) -> Option<u64>;

    /// The number of states, if the graph is known to hold just those that its start reaches. No
    /// search then needs to explore from the start.
    fn reached_states(&self) -> Option<u64> {
        None
    }

    /// Tests the user's code on a sample of states within `max_distance`, and returns the sample.
    fn check_before_search(&self, _max_distance: Option<u32>) -> Result<Vec<State>> {
        Ok(Vec::new())
    }

    /// Tests the user's code again around the `sample`, now that all states have been found.
    fn check_after_search(
        &self,
        _sample: &[State],
        _is_found: &dyn Fn(&State) -> Result<bool>,
    ) -> Result<()> {
        Ok(())
    }

    /// Fails if the graph's keys mean nothing to another run, so no table or checkpoint can hold
    /// them.
    fn check_can_be_stored(&self) -> Result<()> {
        Ok(())
    }

    /// Identifies the puzzle in stored files. A `target` replaces the puzzle's own goals.
    fn identity(&self, target: Option<&State>) -> Identity;

    /// The definition that the graph was compiled from, if it has one.
    fn definition(&self) -> Option<&Definition> {
        None
    }

    /// The text that a table file carries, so that it can be opened without the puzzle.
    fn source(&self) -> Option<&Source> {
        self.definition().map(|definition| &definition.source)
    }
}

/// A graph whose states have ranks, which the dense engine searches without making keys.
pub(crate) trait RankedGraph: Ranking<State> {
    /// Appends the ranks of the predecessors of a batch of ranks, by the moves of one cost.
    fn expand(&self, ranks: &[u64], cost: Cost, predecessors: &mut Vec<u64>) -> Result<()>;

    /// Whether the state of this rank has a successor whose rank is set in the bit array `found`.
    fn has_successor_in(&self, rank: u64, found: &[u64]) -> bool;

    /// Returns the rank of a state that can reach a goal, or an error if the ranking omits it.
    fn promised_rank(&self, state: &State) -> Result<u64>;
}
