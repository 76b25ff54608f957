//! What is asked about a graph: from where, to where, and which states count.

use std::sync::Arc;

use super::interface::Graph;
use crate::definition::{Definition, Pattern, State, fits, in_order};
use crate::support::handle::Handle;

/// A puzzle as the rest of the crate sees it. Clones share the graph.
#[derive(Clone)]
pub(crate) struct CompiledPuzzle<'p> {
    pub(crate) graph: Arc<dyn Graph + 'p>,
    pub(crate) question: Question<'p>,
}

/// Which distances of a graph are wanted.
#[derive(Clone)]
pub(crate) struct Question<'p> {
    pub(crate) instances: Instances<'p>,
    /// The starts, in the graph's order. If there are any, only the states they reach are counted.
    pub(crate) starts: Arc<Vec<State>>,
    /// The solved states, in the graph's order. The list is empty if the goal is only a condition.
    pub(crate) goals: Arc<Vec<State>>,
    /// Tells whether a state is solved, with or without a list of goals.
    pub(crate) is_goal: Arc<dyn Fn(&State) -> bool + Send + Sync + 'p>,
    /// Whether distances are counted from the starts, or from the goals if there are no starts.
    pub(crate) is_forward: bool,
    /// If there are any patterns, only the states that fit one are counted, listed and tested.
    pub(crate) only: Arc<[Pattern]>,
}

/// The kind of instance that a question has. Questions about pairs and colours are answered by
/// searching other puzzles, which are derived from the definition that the variant carries.
#[derive(Clone)]
pub(crate) enum Instances<'p> {
    /// An instance is a state, and its distance is to the nearest goal.
    States,
    /// An instance is a start and a target.
    Pairs(Handle<'p, Definition>),
    /// An instance is a board of colours, which is solved once any one colour fills these cells.
    AnyColour(Handle<'p, Definition>, Vec<usize>),
    /// An instance is any board of a game.
    AllBoards(Handle<'p, Definition>),
}

impl Question<'_> {
    /// Whether a state is among those that are counted, listed and tested.
    pub(crate) fn counts(&self, state: &State) -> bool {
        self.only.is_empty() || self.only.iter().any(|pattern| fits(pattern, &state.0))
    }

    /// The start whose distance to a goal is asked for, if there is one.
    pub(crate) fn start_to_solve(&self) -> Option<&State> {
        self.starts.first().filter(|_| !self.is_forward)
    }

    pub(crate) fn has_pairs(&self) -> bool {
        matches!(self.instances, Instances::Pairs(_))
    }
}

impl CompiledPuzzle<'_> {
    /// Returns a copy of the puzzle with these starts in place of its own.
    pub(crate) fn with_starts(&self, starts: Vec<State>) -> Self {
        let question = Question { starts: Arc::new(in_order(starts)), ..self.question.clone() };
        Self { question, graph: self.graph.clone() }
    }
}
