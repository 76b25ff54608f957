//! The listed moves of an explored puzzle as a graph. A state's number is its key and its rank.

use itertools::Itertools;

use super::moves::{FoundMoves, number_of, state_of};
use crate::definition::{Cost, Costs, Move, State, state_bytes};
use crate::graph::{Expansion, Graph, Identity, Key, RankedGraph, Ranking};
use crate::support::adjacency::Lists;
use crate::support::error::{Error, Result};

pub(super) struct ExploredGraph {
    pub(super) title: String,
    pub(super) moves: FoundMoves,
    predecessors: Lists,
    costs: Costs,
    /// The most moves that lead out of one state.
    most_moves: usize,
    /// Whether searches go backwards from goals, as the dense engine does.
    has_goals: bool,
    /// If the exploration stopped early, the distance from the start up to which it has every move.
    horizon: Option<u32>,
}

impl ExploredGraph {
    pub(super) fn new(
        title: &str,
        moves: FoundMoves,
        has_goals: bool,
        horizon: Option<u32>,
    ) -> Self {
        // The moves are listed in the order in which their states were expanded.
        let states = (0..moves.spans.len() as u32).sorted_by_key(|&state| moves.of(state).start);
        let pairs = states.flat_map(|state| {
            moves.targets[moves.of(state)].iter().map(move |&target| (target, state))
        });
        Self {
            title: title.to_owned(),
            predecessors: Lists::new(moves.spans.len(), pairs, &moves.costs),
            costs: Costs::of(moves.costs.iter().copied().unique()),
            most_moves: moves.spans.iter().map(ExactSizeIterator::len).max().unwrap_or(0),
            has_goals,
            horizon,
            moves,
        }
    }

    /// Visits the successors or the predecessors of a state: by any move, or by those of one cost.
    #[inline]
    fn each_number(
        &self,
        state: u32,
        is_forward: bool,
        cost: Option<Cost>,
        visit: impl FnMut(u32),
    ) {
        let is_wanted = |own: Cost| cost.is_none_or(|cost| cost == own);
        if is_forward {
            let moves = self.moves.of(state).filter(|&played| is_wanted(self.moves.cost(played)));
            return moves.map(|played| self.moves.targets[played]).for_each(visit);
        }
        let (sources, costs) =
            (self.predecessors.of(state as usize), self.predecessors.costs_of(state as usize));
        sources
            .iter()
            .zip(costs)
            .filter(|&(_, own)| is_wanted(own))
            .map(|(&own, _)| own)
            .for_each(visit);
    }
}

impl Graph for ExploredGraph {
    fn title(&self) -> String {
        self.title.clone()
    }

    fn costs(&self) -> &Costs {
        &self.costs
    }

    fn is_reversible(&self) -> bool {
        false
    }

    fn each_successor(&self, state: &State, visit: &mut dyn FnMut(Move, Cost, State)) {
        for played in self.moves.of(number_of(state)) {
            visit(Move(played), self.moves.cost(played), state_of(self.moves.targets[played]));
        }
    }

    fn each_predecessor(&self, state: &State, cost: Option<Cost>, visit: &mut dyn FnMut(State)) {
        self.each_number(number_of(state), false, cost, |before| visit(state_of(before)));
    }

    fn each_symmetric(&self, _: &State, _: &mut dyn FnMut(State)) {}

    fn key_words(&self) -> usize {
        1
    }

    fn key(&self, state: &State) -> Option<Key> {
        Some(Key::from_elem(number_of(state).into(), 1))
    }

    fn state(&self, key: &[u64]) -> State {
        state_of(key[0] as u32)
    }

    fn expand(&self, keys: &[u64], expansion: Expansion, neighbours: &mut Vec<u64>) -> Result<()> {
        let Expansion { is_forward, cost, .. } = expansion;
        for &key in keys {
            self.each_number(key as u32, is_forward, Some(cost), |own| neighbours.push(own.into()));
        }
        Ok(())
    }

    fn orbit_size(&self, _: &[u64]) -> u64 {
        1
    }

    fn ranked(&self) -> Option<&dyn RankedGraph> {
        self.has_goals.then_some(self)
    }

    fn state_bytes(&self) -> u64 {
        state_bytes(2)
    }

    fn most_moves(&self) -> usize {
        self.most_moves
    }

    fn most_states(&self) -> Option<u64> {
        self.reached_states()
    }

    fn reached_states(&self) -> Option<u64> {
        Some(self.moves.spans.len() as u64)
    }

    fn check_before_search(&self, max_distance: Option<u32>) -> Result<Vec<State>> {
        match self.horizon {
            Some(limit) if max_distance.is_none_or(|own| own > limit) => {
                Err(Error::TooFar { limit })
            }
            _ => Ok(Vec::new()),
        }
    }

    fn check_can_be_stored(&self) -> Result<()> {
        let title = &self.title;
        Err(Error::Input(format!("the rules of {title} are code, so no file can hold its states")))
    }

    fn identity(&self, _: Option<&State>) -> Identity {
        unreachable!("no file holds an explored puzzle")
    }
}

impl Ranking<State> for ExploredGraph {
    fn size(&self) -> u64 {
        self.moves.spans.len() as u64
    }

    fn rank(&self, state: &State) -> Option<u64> {
        Some(number_of(state).into())
    }

    fn unrank(&self, rank: u64) -> State {
        state_of(rank as u32)
    }
}

impl RankedGraph for ExploredGraph {
    fn expand(&self, ranks: &[u64], cost: Cost, predecessors: &mut Vec<u64>) -> Result<()> {
        let expansion = Expansion { is_forward: false, cost, by_orbits: false };
        Graph::expand(self, ranks, expansion, predecessors)
    }

    fn has_successor_in(&self, rank: u64, found: &[u64]) -> bool {
        let is_found = |&next: &u32| found[next as usize / 64] >> (next % 64) & 1 == 1;
        self.moves.targets[self.moves.of(rank as u32)].iter().any(is_found)
    }

    fn promised_rank(&self, state: &State) -> Result<u64> {
        Ok(number_of(state).into())
    }
}
