//! A [`Definition`] as a [`Puzzle`]. Its states and moves are already those of its graph.

use std::sync::Arc;

use super::interface::Puzzle;
use super::translator::{Compilation, Translator};
use crate::definition::{Cost, Definition, GeneratedMoves, Move, State};
use crate::graph::{CompiledPuzzle, Packing};
use crate::report::{Origin, Presentation};
use crate::support::error::Result;
use crate::support::handle::Handle;

// Each method that calls one of the same name calls the definition's inherent method.
impl Puzzle for Definition {
    type State = State;
    type Move = Move;

    fn goals(&self) -> Vec<State> {
        self.listed_goals().to_vec()
    }

    fn is_goal(&self, state: &State) -> bool {
        self.is_goal(state)
    }

    fn start(&self) -> Option<State> {
        self.start_state().cloned()
    }

    fn is_forward(&self) -> bool {
        self.is_forward()
    }

    /// The moves come in the alphabetical order of their names.
    fn successors(&self, state: &State) -> Vec<(Move, State)> {
        self.successors(state)
    }

    fn predecessors(&self, state: &State) -> Vec<State> {
        let mut predecessors = Vec::new();
        self.each_predecessor(state, &mut |before| predecessors.push(before));
        predecessors
    }

    fn is_reversible(&self) -> bool {
        self.is_reversible()
    }

    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, State)) {
        self.each_successor(state, visit);
    }

    fn each_predecessor(&self, state: &State, visit: &mut dyn FnMut(State)) {
        self.each_predecessor(state, visit);
    }

    /// Panics if a cost is above 255. Searches of a definition do not call this method, and take
    /// any cost.
    fn costs(&self) -> Vec<u8> {
        self.costs.all().iter().copied().map(narrowed).collect()
    }

    fn cost(&self, state: &State, played: &Move) -> u8 {
        narrowed(self.cost(state, played))
    }

    fn each_predecessor_at_cost(&self, state: &State, cost: u8, visit: &mut dyn FnMut(State)) {
        self.each_predecessor_at_cost(state, cost.into(), visit);
    }

    /// Only a board gives any images. The symmetries of other rules are found when they are searched.
    fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State)) {
        self.each_symmetric(state, visit);
    }

    fn packing(&self) -> Option<&dyn Packing<State>> {
        Some(self.generated.as_deref()?)
    }

    fn title(&self) -> String {
        self.name.clone()
    }

    fn about(&self) -> Option<String> {
        (!self.about.is_empty()).then(|| self.about.clone())
    }

    fn state_text(&self, state: &State) -> String {
        self.format(state)
    }

    fn move_text(&self, played: &Move) -> Option<String> {
        Some(self.move_name(*played).to_owned())
    }

    fn compile<'p>(definition: Handle<'p, Self>) -> Compilation<'p, Self>
    where
        Self: 'p,
    {
        let compiled = CompiledPuzzle::of(definition.clone());
        Compilation { compiled, translator: Arc::new(definition) }
    }
}

fn narrowed(cost: Cost) -> u8 {
    cost.try_into().expect("the `Puzzle` trait has costs up to 255; search the definition itself")
}

impl Packing<State> for GeneratedMoves {
    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn words(&self) -> usize {
        self.packing.words()
    }

    fn pack(&self, state: &State, words: &mut [u64]) {
        self.packing.pack(&state.0, words);
    }

    fn unpack(&self, words: &[u64]) -> State {
        self.packing.unpack(words)
    }
}

impl Translator<Definition> for Handle<'_, Definition> {
    fn puzzle(&self) -> &Definition {
        self
    }

    fn graph_state(&self, state: &State) -> State {
        state.clone()
    }

    fn own_state(&self, state: State) -> State {
        state
    }

    fn own_moves(&self, _: Origin<'_>, moves: Vec<Move>) -> Result<Vec<Move>> {
        Ok(moves)
    }

    fn presentation<'a>(
        &'a self,
        _: &'a CompiledPuzzle<'a>,
        _: fn(&Move) -> String,
    ) -> Box<dyn Presentation + 'a> {
        Box::new(&**self)
    }
}
