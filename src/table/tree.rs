//! The tree of solutions: each state's parent is the next state of its first shortest solution.
//!
//! A walk through it meets every state once, and knows its distance even where the table has only
//! remainders. The tree depends on the puzzle alone, so the walk's order is the same for every
//! engine. Where states have ranks the walk plays its moves on those, and makes a state only for
//! each node that it visits.

use std::ops::Deref;

use super::look_up::Table;
use crate::engine::RankLookup;
use crate::index::{Neighbours, RankMoves};
use crate::puzzle::Puzzle;
use crate::support::error::Result;

/// A walk is cut into subtrees of at most about this many states, on average.
const SUBTREE_STATES: u64 = 256;

pub(crate) struct Node<S> {
    pub(crate) state: S,
    pub(crate) distance: u32,
    /// Only in a walk on ranks.
    rank: u64,
}

pub(crate) struct SolutionTree<'t, 'p, P: Puzzle> {
    table: &'t Table<'p, P>,
    ranks: Option<Ranks<'t, P::State>>,
}

struct Ranks<'t, S> {
    levels: &'t dyn RankLookup<S>,
    moves: Box<dyn RankMoves + 't>,
}

impl<'t, 'p, P: Puzzle + 'p> SolutionTree<'t, 'p, P> {
    /// It takes up to half of the table's spare memory.
    pub(crate) fn of(table: &'t Table<'p, P>) -> Self {
        Self { table, ranks: Ranks::of(table) }
    }

    /// The first distance that has so many states that their subtrees are small, or else the last.
    pub(crate) fn wide_distance(&self) -> u32 {
        let counts = self.table.counts();
        let enough = counts.iter().sum::<u64>() / SUBTREE_STATES;
        counts.iter().position(|&count| count >= enough).unwrap_or(counts.len() - 1) as u32
    }

    /// The nodes up to a distance, depth first, with the children of each in their own order.
    pub(crate) fn walk(
        tree: impl Deref<Target = Self>,
        depth: u32,
    ) -> impl Iterator<Item = Result<Node<P::State>>> {
        let mut goals = tree.table.space.goals();
        let mut pending = Vec::new();
        std::iter::from_fn(move || {
            let node = pending.pop().or_else(|| Some(tree.root(goals.next()?)))?;
            if node.distance >= depth {
                return Some(Ok(node));
            }
            Some(tree.push_children(&node, &mut pending).map(|()| node))
        })
    }

    fn root(&self, state: P::State) -> Node<P::State> {
        let rank = self.ranks.as_ref().map_or(Some(0), |ranks| ranks.levels.index().rank(&state));
        Node { state, distance: 0, rank: rank.expect("an index has the goals") }
    }

    /// Adds the states whose solutions begin with a move to the node's, the least one last.
    pub(crate) fn push_children(
        &self,
        parent: &Node<P::State>,
        pending: &mut Vec<Node<P::State>>,
    ) -> Result<()> {
        if parent.distance == self.table.max_distance() {
            return Ok(());
        }
        let Some(ranks) = &self.ranks else { return self.push_by_states(parent, pending) };
        let first = pending.len();
        self.push_by_ranks(ranks, parent, pending)?;
        pending[first..].sort_unstable_by(|a, b| b.state.cmp(&a.state));
        Ok(())
    }

    fn push_by_states(
        &self,
        parent: &Node<P::State>,
        pending: &mut Vec<Node<P::State>>,
    ) -> Result<()> {
        let Node { state: own, distance, .. } = parent;
        for state in self.table.states_farther(own, *distance)?.into_iter().rev() {
            if self.table.first_step_to(&state, *distance)?.is_some_and(|(_, next)| next == *own) {
                pending.push(Node { state, distance: distance + 1, rank: 0 });
            }
        }
        Ok(())
    }

    /// A farther predecessor is a child unless an earlier action also brings it nearer.
    fn push_by_ranks(
        &self,
        Ranks { levels, moves }: &Ranks<'t, P::State>,
        parent: &Node<P::State>,
        pending: &mut Vec<Node<P::State>>,
    ) -> Result<()> {
        let distance = parent.distance + 1;
        let mut farther = Neighbours::new();
        moves.predecessors(parent.rank, &mut farther);
        levels.keep_those_at(&mut farther, self.table.as_stored(distance))?;
        let mut rivals = Neighbours::new();
        for candidate in &farther {
            rivals.clear();
            moves.earlier_successors(candidate.rank, candidate.action, &mut rivals);
            levels.keep_those_at(&mut rivals, self.table.as_stored(parent.distance))?;
            if rivals.is_empty() {
                let rank = candidate.rank;
                pending.push(Node { state: levels.index().unrank(rank), distance, rank });
            }
        }
        Ok(())
    }
}

impl<'t, S> Ranks<'t, S> {
    fn of<'p, P: Puzzle<State = S> + 'p>(table: &'t Table<'p, P>) -> Option<Self> {
        if !table.space.definition()?.keeps_order_of_actions() {
            return None;
        }
        let levels = table.levels.by_rank()?;
        Some(Self { levels, moves: levels.index().moves(table.spare_memory() / 2)? })
    }
}
