//! The puzzle that an exploration leaves.

use std::fmt;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::graph::ExploredGraph;
use super::moves::{FoundMoves, number_of, state_of};
use crate::definition::{Move, Parameters, State, in_order};
use crate::graph::{CompiledPuzzle, Instances, Question};
use crate::support::error::{Error, Result};

/// Gives the text of a state from its number.
type Show = Box<dyn Fn(u32) -> String + Send + Sync>;

/// All states that a start reaches, with their moves. An [`Explorer`](crate::Explorer) makes one.
///
/// Results list its states in the order of their [numbers](Self::number).
pub struct ExploredPuzzle {
    pub(super) graph: Arc<ExploredGraph>,
    /// The goals in order, or `None` if distances are counted from the start.
    pub(super) goals: Option<Arc<Vec<State>>>,
    pub(super) show: Show,
    pub(super) family: Option<Parameters>,
    /// A hash of the moves and the goals, which tells this puzzle's reports from those of others.
    pub(super) hash: String,
}

impl ExploredPuzzle {
    pub(super) fn new(
        name: &str,
        moves: FoundMoves,
        goals: Option<Vec<u32>>,
        horizon: Option<u32>,
        show: Show,
    ) -> Self {
        let goals = goals.map(in_order);
        let mut hasher = Xxh3::new();
        hasher.update(format!("{name} {} {}", show(0), goals.is_some()).as_bytes());
        let costs = (0..moves.targets.len()).take(moves.costs.len()).map(|own| moves.cost(own));
        costs.filter(|&cost| cost != 1).for_each(|cost| hasher.update(&cost.to_le_bytes()));
        for list in [&moves.targets[..], &moves.names[..], goals.as_deref().unwrap_or(&[])] {
            hasher.update(bytemuck::cast_slice(list));
        }
        let has_goals = goals.as_ref().is_some_and(|goals| !goals.is_empty());
        Self {
            graph: Arc::new(ExploredGraph::new(name, moves, has_goals, horizon)),
            goals: goals.map(|goals| Arc::new(goals.into_iter().map(state_of).collect())),
            show,
            family: None,
            hash: format!("{:032x}", hasher.digest128()),
        }
    }

    /// Makes the puzzle a member of a family, so that reports compare and plot it with the others.
    ///
    /// # Errors
    ///
    /// Fails if a parameter's name or value cannot stand in a report.
    pub fn in_family<N: Into<String>, V: ToString>(
        self,
        name: &str,
        parameters: impl IntoIterator<Item = (N, V)>,
    ) -> Result<Self> {
        let family = Parameters::new(name, parameters);
        family.check_all().map_err(Error::Input)?;
        Ok(Self { family: Some(family), ..self })
    }

    /// The state that has this number, if there is one.
    pub fn state(&self, number: u32) -> Option<State> {
        ((number as usize) < self.graph.moves.spans.len()).then(|| state_of(number))
    }

    /// The number that the caller of the explorer gave a state.
    pub fn number(&self, state: &State) -> u32 {
        number_of(state)
    }

    /// The name of one of this puzzle's moves.
    pub fn move_name(&self, played: Move) -> &str {
        self.graph.moves.name(played.0)
    }

    pub(super) fn compiled(&self) -> CompiledPuzzle<'static> {
        let goals = self.goals.clone().unwrap_or_default();
        let question = Question {
            instances: Instances::States,
            starts: Arc::new(vec![state_of(0)]),
            goals: goals.clone(),
            is_goal: Arc::new(move |state| goals.binary_search(state).is_ok()),
            is_forward: self.goals.is_none(),
            only: Arc::default(),
        };
        CompiledPuzzle { graph: self.graph.clone(), question }
    }
}

impl fmt::Debug for ExploredPuzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ExploredPuzzle").field(&self.graph.title).finish()
    }
}
