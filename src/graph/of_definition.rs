//! Compiling a [`Definition`], whether its moves are permutations of cells or are generated.

use std::sync::Arc;

use super::expansion::Expansion;
use super::interface::{Graph, Identity, Key};
use super::question::{CompiledPuzzle, Instances, Question};
use crate::definition::{
    Cost, Costs, Definition, Move, QuestionKind, Rules, State, Value, state_bytes,
};
use crate::support::error::Result;
use crate::support::handle::Handle;

impl<'p> CompiledPuzzle<'p> {
    pub(crate) fn of(definition: Handle<'p, Definition>) -> Self {
        let instances = match &definition.question_kind {
            QuestionKind::Pairs => Instances::Pairs(definition.clone()),
            QuestionKind::AnyColour(cells) => {
                Instances::AnyColour(definition.clone(), cells.clone())
            }
            QuestionKind::AllBoards => Instances::AllBoards(definition.clone()),
            _ => Instances::States,
        };
        let tester = definition.clone();
        let question = Question {
            instances,
            starts: Arc::new(definition.start_state().into_iter().cloned().collect()),
            goals: definition.listed_goals(),
            is_goal: Arc::new(move |state| tester.is_goal(state)),
            is_forward: definition.is_forward(),
            only: definition.only.as_slice().into(),
        };
        Self { graph: Arc::new(DefinitionGraph(definition)), question }
    }
}

impl From<Definition> for CompiledPuzzle<'static> {
    fn from(definition: Definition) -> Self {
        Self::of(Handle::new(Box::new(definition)))
    }
}

struct DefinitionGraph<'p>(Handle<'p, Definition>);

impl Graph for DefinitionGraph<'_> {
    fn title(&self) -> String {
        self.0.name.clone()
    }

    fn costs(&self) -> &Costs {
        &self.0.costs
    }

    fn is_reversible(&self) -> bool {
        self.0.is_reversible()
    }

    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, Cost, State)) {
        let definition = &*self.0;
        definition.each_successor(state, &mut |played, next| {
            visit(played, definition.cost(state, &played), next);
        });
    }

    fn each_predecessor(&self, state: &State, cost: Option<Cost>, visit: &mut dyn FnMut(State)) {
        match cost {
            Some(cost) => self.0.each_predecessor_at_cost(state, cost, visit),
            None => self.0.each_predecessor(state, visit),
        }
    }

    fn each_symmetric(&self, state: &State, visit: &mut dyn FnMut(State)) {
        self.0.each_symmetric(state, visit);
    }

    // Generated moves pack their states tightly. Rules are searched through their reduction, so their own
    // keys serve only to check stored files, and can spend a word on each cell.
    fn key_words(&self) -> usize {
        self.0.generated.as_ref().map_or(self.0.rules.cells(), |own| own.packing.words())
    }

    fn key(&self, state: &State) -> Option<Key> {
        let Some(generated) = &self.0.generated else {
            return Some(state.0.iter().map(|&value| value.into()).collect());
        };
        let mut key = Key::from_elem(0, generated.packing.words());
        generated.packing.pack(&state.0, &mut key);
        Some(key)
    }

    fn state(&self, key: &[u64]) -> State {
        match &self.0.generated {
            Some(generated) => generated.packing.unpack(key),
            None => State::of(key.iter().map(|&word| word as Value)),
        }
    }

    fn expand(&self, keys: &[u64], expansion: Expansion, neighbours: &mut Vec<u64>) -> Result<()> {
        match self.0.moves_on_keys() {
            Some(moves) => moves.expand(keys, expansion.is_forward, expansion.cost, neighbours),
            None => self.expand_by_states(keys, expansion, neighbours),
        }
        Ok(())
    }

    fn rules(&self) -> Option<&Rules> {
        self.0.generated.is_none().then_some(&self.0.rules)
    }

    fn keeps_order_of_actions(&self) -> bool {
        self.0.keeps_order_of_actions()
    }

    fn move_of_each_action(&self) -> Option<Vec<Move>> {
        self.0.move_of_each_action()
    }

    fn state_bytes(&self) -> u64 {
        state_bytes(self.0.rules.cells())
    }

    fn bytes(&self) -> u64 {
        // The reduced rules are a second copy, and an engine has a rank for each goal.
        let rules = &self.0.rules;
        2 * rules.bytes() + (size_of::<u64>() * rules.goals.len()) as u64
    }

    fn most_moves(&self) -> usize {
        self.0.most_moves()
    }

    fn most_states(&self) -> Option<u64> {
        self.0.count_positions()
    }

    fn identity(&self, target: Option<&State>) -> Identity {
        Identity::Fingerprint(match target {
            Some(target) => self.0.towards(target.clone()).fingerprint(),
            None => self.0.fingerprint(),
        })
    }

    fn definition(&self) -> Option<&Definition> {
        Some(&self.0)
    }
}
