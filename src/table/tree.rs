//! The tree of solutions: each state's parent is the next state of its first shortest solution.
//!
//! A walk through the tree visits every state once, and knows its distance even if the table has
//! only distances mod 3. The tree depends on the puzzle alone, so the walk's order is the same for
//! every engine. Where states have ranks and memory allows, all edges of the tree are found first,
//! in the order of ranks, which suits the cache. The walk then needs no look-ups.

use std::ops::{Deref, RangeInclusive};

use rayon::prelude::*;

use super::look_up::GraphTable;
use crate::definition::{Action, State, Values};
use crate::index::{ChildActions, RankDistances, RankMoves, StateIndex};
use crate::search::Event;
use crate::search::Monitor;
use crate::support::error::Result;
use crate::support::phrases::bytes;

/// A walk is cut into subtrees of at most about this many states, on average.
const SUBTREE_STATES: u64 = 256;
/// How many ranks one task finds the parents of.
const TASK: u64 = 1 << 16;

pub(crate) struct Node {
    pub(crate) state: State,
    pub(crate) distance: u32,
    /// The state's rank without symmetry, or 0 if the walk does not use ranks.
    rank: u64,
}

pub(crate) struct SolutionTree<'t> {
    table: &'t GraphTable<'t>,
    ranks: Option<Ranks<'t>>,
}

/// The tree's edges, by rank.
struct Ranks<'t> {
    index: &'t dyn StateIndex,
    children: ChildActions,
    /// The inverse of each reduced action, as it acts on the definition's own states.
    undos: Vec<&'t Action>,
    values: &'t Values,
    moves: Box<dyn RankMoves + 't>,
}

impl<'t> SolutionTree<'t> {
    /// Prepares the tree, using up to three quarters of the table's spare memory.
    pub(crate) fn of(table: &'t GraphTable<'t>) -> Result<Self> {
        Ok(Self { table, ranks: Ranks::of(table)? })
    }

    /// Returns the first distance with enough states for their subtrees to be small, or else the
    /// greatest distance.
    pub(crate) fn wide_distance(&self) -> u32 {
        let counts = &self.table.counts;
        let enough = counts.total() / SUBTREE_STATES;
        let level = counts.filled().iter().find(|&&(_, size)| size >= enough);
        level.map_or(counts.max_distance(), |&(distance, _)| distance)
    }

    /// Lists the nodes up to distance `depth`, depth first. Children come in the graph's order.
    pub(crate) fn walk(
        tree: impl Deref<Target = Self>,
        depth: u32,
    ) -> impl Iterator<Item = Result<Node>> {
        let table = tree.table;
        let mut goals = table.space.goals().iter().cloned();
        let mut pending = Vec::new();
        std::iter::from_fn(move || {
            let node = pending.pop().or_else(|| Some(tree.root(goals.next()?)))?;
            if node.distance >= depth {
                return Some(Ok(node));
            }
            Some(tree.push_children(&node, &mut pending).map(|()| node))
        })
    }

    /// Implements [`Scan::fold`](super::Scan::fold). A thread takes one small subtree at a time.
    pub(super) fn fold<T: Send>(
        &self,
        distances: &RangeInclusive<u32>,
        empty: impl Fn() -> T + Sync,
        add: impl Fn(&mut T, State, u32) + Sync,
    ) -> Result<Vec<T>> {
        let depth = self.wide_distance().min(*distances.end());
        let nodes = Self::walk(self, depth).par_bridge();
        let tallies = nodes.try_fold(&empty, |mut tally, node| {
            self.table.context.check_cancelled()?;
            let mut pending = vec![node?];
            while let Some(node) = pending.pop() {
                if (depth..*distances.end()).contains(&node.distance) {
                    self.push_children(&node, &mut pending)?;
                }
                if distances.contains(&node.distance) {
                    add(&mut tally, node.state, node.distance);
                }
            }
            Ok(tally)
        });
        self.table.context.install(|| tallies.collect())
    }

    fn root(&self, state: State) -> Node {
        let rank =
            self.ranks.as_ref().map_or(Some(0), |ranks| ranks.index.rank_without_symmetry(&state));
        Node { state, distance: 0, rank: rank.expect("an index has the goals") }
    }

    /// Pushes the children of `parent` onto `pending`, with the least child last.
    pub(crate) fn push_children(&self, parent: &Node, pending: &mut Vec<Node>) -> Result<()> {
        if parent.distance == self.table.max_distance() {
            return Ok(());
        }
        let Some(ranks) = &self.ranks else { return self.push_by_states(parent, pending) };
        let first = pending.len();
        let cells = parent.state.values();
        ranks.children.each(parent.rank, |action| {
            let rank = ranks.moves.before(parent.rank, action);
            ranks.children.prefetch(rank);
            // Editing the copy after it is pushed spares the processor a wait for those writes.
            let state = State::from_values(cells);
            pending.push(Node { state, distance: parent.distance + 1, rank });
            let child = &mut pending.last_mut().expect("it was just added").state;
            ranks.undos[action as usize].rearrange(cells, &mut child.0, ranks.values);
        });
        pending[first..].sort_unstable_by(|a, b| b.state.cmp(&a.state));
        Ok(())
    }

    fn push_by_states(&self, parent: &Node, pending: &mut Vec<Node>) -> Result<()> {
        let Node { state: own, distance, .. } = parent;
        for state in self.table.states_farther(own, *distance)?.into_iter().rev() {
            if self.table.first_step_to(&state, *distance)?.is_some_and(|(_, next)| next == *own) {
                pending.push(Node { state, distance: distance + 1, rank: 0 });
            }
        }
        Ok(())
    }
}

impl<'t> Ranks<'t> {
    /// Finds all edges of the tree. Returns `None` if ranks cannot be used, or memory is short.
    fn of(table: &'t GraphTable<'_>) -> Result<Option<Self>> {
        let graph = table.space.graph();
        let (Some(rules), Some(reduction), Some(levels)) =
            (graph.rules(), &table.space.reduction, table.levels.by_rank())
        else {
            return Ok(None);
        };
        let index = levels.index();
        let origins = &reduction.origins;
        let record_words = levels.record_words();
        let size = index.size_without_symmetry();
        let length = size.div_ceil(64) as usize * record_words;
        let needed = 8 * length as u64 + ChildActions::memory(size, origins.len());
        let room = table.spare_memory() / 4 * 3;
        if !graph.keeps_order_of_actions() {
            return Ok(None);
        }
        if needed > room {
            let more = bytes(2 * (needed - room));
            let note =
                format!("note: with about {more} more memory, listing the states is far quicker");
            table.context.emit(Event::Note(&note));
            return Ok(None);
        }
        table.context.install(|| {
            let Some(moves) = index.moves(room - needed) else { return Ok(None) };
            let mut words = Vec::with_capacity(length);
            levels.copy_records(&mut words)?;
            index.add_symmetric_records(&mut words, record_words);
            let distances =
                RankDistances { words, record_words, are_whole: table.has_whole_distances() };
            let mut children = ChildActions::none(size, origins.len())?;
            let links = children.links();
            (0..size.div_ceil(TASK)).into_par_iter().try_for_each(|task| {
                moves.link(task * TASK..size.min((task + 1) * TASK), &distances, &links);
                table.context.check_cancelled()
            })?;
            let undos = if table.space.is_forward { &rules.actions } else { &rules.undos };
            let undos = origins.iter().map(|places| &undos[places[0]]).collect();
            Ok(Some(Self { index, children, undos, values: &rules.values, moves }))
        })
    }
}
