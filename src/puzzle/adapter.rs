//! The graph of a puzzle that is written in Rust, and is searched by its own methods.
//!
//! A [`State`] of this graph holds the key of one of the puzzle's own states. A [`Move`] is a place in
//! the list of that state's successors. Batches of keys are expanded on the puzzle's own states, so a
//! search makes no `State`.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use itertools::Itertools;
use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3Builder;

use super::consistency::{check_near_goals, check_near_start, check_sample};
use super::interface::{Puzzle, orbit_of};
use super::interned::{InternedStates, place_of};
use super::keys::{KeySource, VALUES_OF_A_WORD, holding, words_in};
use super::translator::Compilation;
use crate::definition::{Cost, Costs, Move, State, in_order, state_bytes};
use crate::graph::{
    CompiledPuzzle, Expansion, ExpansionTask, Graph, INTERNER_SHARDS, Identity, Instances,
    Interner, Key, Packing, Question, RankedGraph, Ranking,
};
use crate::support::error::{Error, Result};
use crate::support::handle::Handle;

pub(super) struct Adapter<'p, P: Puzzle> {
    pub(super) puzzle: Handle<'p, P>,
    costs: Costs,
    has_start: bool,
    /// Whether searches go by orbits, which they do unless a symmetry moves the start.
    has_orbits: bool,
    /// The map for states that have neither a packing nor a rank.
    interned: OnceLock<InternedStates<P::State>>,
}

impl<'p, P: Puzzle + 'p> Compilation<'p, P> {
    /// Compiles a puzzle that is known only through its `Puzzle` methods.
    pub(super) fn of_methods(puzzle: Handle<'p, P>) -> Self {
        let start = puzzle.start();
        let adapter = Arc::new(Adapter {
            costs: Costs::of(puzzle.costs().into_iter().map(Cost::from)),
            has_start: start.is_some(),
            has_orbits: start.iter().all(|start| orbit_of(&*puzzle, start).len() == 1),
            interned: OnceLock::new(),
            puzzle,
        });
        let converted = |states: Vec<P::State>| {
            Arc::new(in_order(states).iter().map(|state| adapter.wrap(state)).collect_vec())
        };
        let tester = adapter.clone();
        let question = Question {
            instances: Instances::States,
            starts: converted(Vec::from_iter(start)),
            goals: converted(adapter.puzzle.goals()),
            is_goal: Arc::new(move |state| tester.puzzle.is_goal(&tester.unwrap(state))),
            is_forward: adapter.puzzle.is_forward(),
            only: Arc::default(),
        };
        Self { compiled: CompiledPuzzle { graph: adapter.clone(), question }, translator: adapter }
    }
}

impl<P: Puzzle> Adapter<'_, P> {
    fn packing(&self) -> Option<&dyn Packing<P::State>> {
        self.puzzle.packing().filter(|packing| packing.words() > 0)
    }

    /// The puzzle's ranking, if searches can use it. A ranking need only cover the states that
    /// reach a goal, so a forward search cannot.
    pub(super) fn ranking(&self) -> Option<&dyn Ranking<P::State>> {
        self.puzzle.ranking().filter(|_| !self.has_start && !self.puzzle.is_forward())
    }

    fn interned(&self) -> &InternedStates<P::State> {
        self.interned.get_or_init(InternedStates::new)
    }

    pub(super) fn keys(&self) -> KeySource<'_, P::State> {
        let own = self.packing().map(KeySource::Packing);
        let own = own.or_else(|| self.ranking().map(KeySource::Ranking));
        own.unwrap_or_else(|| KeySource::Interning(self.interned()))
    }

    /// The graph's form of one of the puzzle's states. That is its key, except that two kinds of
    /// state are [marked]: an image of an interned state, and a state that the ranking omits.
    pub(super) fn wrap(&self, state: &P::State) -> State {
        self.as_image(state)
            .or_else(|| self.keys().key(state).map(|key| holding(&key)))
            .unwrap_or_else(|| marked(&[self.interned().intern(state)]))
    }

    /// Whether the interner holds only the least state of each orbit.
    fn interns_orbits(&self) -> bool {
        self.has_orbits && self.interner().is_some()
    }

    /// Names a state by the least state of its orbit and by its place in that orbit, so that listing
    /// an orbit interns nothing. Returns `None` for the least state itself.
    fn as_image(&self, state: &P::State) -> Option<State> {
        let orbit = self.interns_orbits().then(|| orbit_of(&*self.puzzle, state))?;
        let place = orbit.binary_search(state).ok().filter(|&place| place > 0)?;
        Some(marked(&[self.interned().intern(&orbit[0]), place as u64]))
    }

    /// The puzzle's own form of one of the graph's states.
    pub(super) fn unwrap(&self, state: &State) -> P::State {
        match *words_in(state) {
            ref key if !is_marked(state) => self.keys().state(key),
            [least, place] => {
                orbit_of(&*self.puzzle, &self.interned().state(least)).swap_remove(place as usize)
            }
            ref unranked => self.interned().state(unranked[0]),
        }
    }

    /// Visits the neighbours that an expansion asks for.
    #[inline]
    pub(super) fn each_own_neighbour(
        &self,
        puzzle: &P,
        state: &P::State,
        Expansion { is_forward, cost, by_orbits }: Expansion,
        mut visit: impl FnMut(P::State),
    ) {
        let mut visit = |next| visit(if by_orbits { least_image(puzzle, next) } else { next });
        let are_unit = self.costs.are_unit();
        if is_forward {
            puzzle.each_successor(state, &mut |played, next| {
                if are_unit || Cost::from(puzzle.cost(state, &played)) == cost {
                    visit(next);
                }
            });
        } else if are_unit {
            puzzle.each_predecessor(state, &mut visit);
        } else {
            puzzle.each_predecessor_at_cost(state, cost as u8, &mut visit);
        }
    }
}

/// A state that holds words that are not its key. One more value after the words marks it as such.
fn marked(words: &[u64]) -> State {
    let mut state = holding(words);
    state.0.push(0);
    state
}

fn is_marked(state: &State) -> bool {
    !state.0.len().is_multiple_of(VALUES_OF_A_WORD)
}

/// The least of a state and its symmetric images.
#[inline]
pub(super) fn least_image<P: Puzzle>(puzzle: &P, state: P::State) -> P::State {
    let mut least: Option<P::State> = None;
    puzzle.each_symmetric(&state, &mut |image| {
        if image < *least.as_ref().unwrap_or(&state) {
            least = Some(image);
        }
    });
    least.unwrap_or(state)
}

/// The error for a state that can reach a goal, but that the puzzle's ranking leaves out.
pub(super) fn unranked(state: &impl std::fmt::Debug) -> Error {
    let evidence = format!("{state:?} can reach a goal, but has no rank below the ranking's size");
    Error::Inconsistent { method: "ranking", evidence }
}

impl<P: Puzzle> Graph for Adapter<'_, P> {
    fn title(&self) -> String {
        self.puzzle.title()
    }

    fn costs(&self) -> &Costs {
        &self.costs
    }

    fn is_reversible(&self) -> bool {
        self.puzzle.is_reversible()
    }

    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, Cost, State)) {
        let (puzzle, state) = (&*self.puzzle, self.unwrap(state));
        let mut place = 0;
        puzzle.each_successor(&state, &mut |played, next| {
            visit(Move(place), puzzle.cost(&state, &played).into(), self.wrap(&next));
            place += 1;
        });
    }

    fn each_predecessor(&self, state: &State, cost: Option<Cost>, visit: &mut dyn FnMut(State)) {
        let state = self.unwrap(state);
        let mut visit = |before| visit(self.wrap(&before));
        match cost {
            Some(cost) => self.puzzle.each_predecessor_at_cost(&state, cost as u8, &mut visit),
            None => self.puzzle.each_predecessor(&state, &mut visit),
        }
    }

    fn has_predecessors(&self) -> bool {
        !self.has_start || self.puzzle.is_reversible()
    }

    fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State)) {
        self.puzzle.each_symmetric(&self.unwrap(state), &mut |image| visit(self.wrap(&image)));
    }

    fn compare(&self, one: &State, other: &State) -> Ordering {
        self.unwrap(one).cmp(&self.unwrap(other))
    }

    fn hash(&self, state: &State, seed: u64) -> u64 {
        Xxh3Builder::new().with_seed(seed).hash_one(self.unwrap(state))
    }

    fn debug_text(&self, state: &State) -> String {
        format!("{:?}", self.unwrap(state))
    }

    fn key_words(&self) -> usize {
        self.keys().words()
    }

    fn key(&self, state: &State) -> Option<Key> {
        if is_marked(state) { self.keys().key(&self.unwrap(state)) } else { Some(words_in(state)) }
    }

    fn state(&self, key: &[u64]) -> State {
        let image = self.interns_orbits().then(|| self.as_image(&self.keys().state(key)));
        image.flatten().unwrap_or_else(|| holding(key))
    }

    fn expand(&self, keys: &[u64], expansion: Expansion, neighbours: &mut Vec<u64>) -> Result<()> {
        let (puzzle, source) = (&*self.puzzle, self.keys());
        let words = source.words();
        let mut failure = None;
        for key in keys.chunks_exact(words) {
            self.each_own_neighbour(puzzle, &source.state(key), expansion, |next| {
                if !source.push(&next, words, neighbours) {
                    failure = Some(unranked(&next));
                }
            });
        }
        failure.map_or(Ok(()), Err)
    }

    // The next three methods work on the puzzle's own states, which spares converting each image.
    fn least_symmetric(&self, state: State) -> State {
        self.wrap(&least_image(&*self.puzzle, self.unwrap(&state)))
    }

    fn orbit_size(&self, key: &[u64]) -> u64 {
        orbit_of(&*self.puzzle, &self.keys().state(key)).len() as u64
    }

    fn sorted(&self, mut states: Vec<State>) -> Vec<State> {
        states.sort_by_cached_key(|state| self.unwrap(state));
        states.dedup();
        states
    }

    fn ranked(&self) -> Option<&dyn RankedGraph> {
        self.ranking().map(|_| self as _)
    }

    fn interner(&self) -> Option<&dyn Interner> {
        matches!(self.keys(), KeySource::Interning(_)).then_some(self)
    }

    fn state_bytes(&self) -> u64 {
        state_bytes(VALUES_OF_A_WORD * self.key_words())
    }

    fn most_states(&self) -> Option<u64> {
        self.ranking().map(Ranking::size)
    }

    fn check_before_search(&self, max_distance: Option<u32>) -> Result<Vec<State>> {
        let puzzle = &*self.puzzle;
        let sample = match puzzle.start() {
            Some(start) => check_near_start(puzzle, start, max_distance)?,
            None => check_near_goals(puzzle, max_distance)?,
        };
        let keys = self.keys();
        match puzzle.goals().iter().find(|goal| keys.key(goal).is_none()) {
            Some(goal) => Err(unranked(goal)),
            None => Ok(sample.iter().map(|state| self.wrap(state)).collect()),
        }
    }

    fn check_after_search(
        &self,
        sample: &[State],
        is_found: &dyn Fn(&State) -> Result<bool>,
    ) -> Result<()> {
        let sample = sample.iter().map(|state| self.unwrap(state)).collect_vec();
        check_sample(&*self.puzzle, &sample, |state| is_found(&self.wrap(state)))
    }

    fn check_can_be_stored(&self) -> Result<()> {
        self.packing().map(drop).ok_or_else(|| {
            Error::Input(format!(
                "{} has no `packing` of one word or more, which a table or a work folder needs",
                self.puzzle.title()
            ))
        })
    }

    fn identity(&self, _: Option<&State>) -> Identity {
        Identity::Packing(self.packing().map(Packing::identity).unwrap_or_default())
    }
}

impl<P: Puzzle> Interner for Adapter<'_, P> {
    fn expand_by_shards(
        &self,
        tasks: &[ExpansionTask<'_>],
        batch: usize,
        is_stopped: &(dyn Fn() -> bool + Sync),
        visit: &(dyn Fn(usize, &[u64]) + Sync),
    ) -> usize {
        let (puzzle, interned) = (&*self.puzzle, self.interned());
        let threads = rayon::current_num_threads();
        let next_task = AtomicUsize::new(0);
        let of_threads = (0..threads).into_par_iter().with_max_len(1).map(|_| {
            let mut by_shard = vec![Vec::new(); INTERNER_SHARDS];
            let mut made = 0;
            while made <= batch / threads
                && !is_stopped()
                && let Some(&(keys, expansion)) = tasks.get(next_task.fetch_add(1, Relaxed))
            {
                for &key in keys {
                    self.each_own_neighbour(puzzle, &interned.state(key), expansion, |next| {
                        by_shard[place_of(&next).0].push(next);
                        made += 1;
                    });
                }
            }
            by_shard
        });
        interned.intern_by_shards(of_threads.collect(), is_stopped, visit);
        next_task.into_inner().min(tasks.len())
    }

    fn keys(&self) -> Vec<Vec<u64>> {
        self.interned().keys()
    }

    fn state_bytes(&self) -> u64 {
        size_of::<P::State>() as u64
    }

    fn bytes(&self) -> u64 {
        self.interned().bytes()
    }
}
