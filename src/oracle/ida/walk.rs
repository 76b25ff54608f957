//! The depth-first search of one thread.
//!
//! Nearly all of the time would go to waiting for database entries. So a walk expands several nodes
//! at once, and asks for the entries of all their children before it reads any. The stack stays in
//! the order of the actions, with the first node on top.

use std::sync::Arc;

use indexmap::IndexSet;

use super::pruning::{History, NO_HISTORY, Pruning};
use crate::heuristic::{Guides, Heuristic, Location, Pieces};
use crate::reduce::ReducedState;
use crate::support::cpu::{keep, ones, prefetch, vectorized};
use crate::support::error::Result;
use crate::support::shortage::Shortage;

/// Expanding a node, and consulting a user's table, take as long as this many lookups in a database.
const LOOKUPS_IN_AN_EXPANSION: u64 = 4;
const LOOKUPS_IN_A_GUIDE: u64 = 100;

/// Everything that a walk reads.
#[derive(Clone)]
pub(super) struct Tree {
    pub(super) pieces: Arc<Pieces>,
    pub(super) pruning: Arc<Pruning>,
    pub(super) heuristic: Arc<Heuristic>,
    pub(super) guides: Arc<Guides>,
    /// Whether each action can be undone at the same cost.
    pub(super) is_reversible: bool,
    /// The actions that cost nothing.
    pub(super) free_actions: Vec<usize>,
    /// A walk fails if those actions reach more than this many states from one state.
    pub(super) most_free_states: usize,
}

impl Tree {
    /// Makes the *record* of a root: the location of each piece, and then a note for each guide. It also
    /// returns a lower bound on the distance. Returns `None` if the state is proven unsolvable.
    pub(super) fn root(&self, state: &ReducedState) -> Result<Option<(Vec<Location>, u32)>> {
        let mut record = self.pieces.locate(state).expect("the tree was made for these pieces");
        let own = self.heuristic.estimate(&record);
        let mut notes = vec![0; self.guides.tables()];
        let guided = self.guides.estimate(&self.pieces.reduction, state, &mut notes, true)?;
        record.extend(notes);
        Ok(own.zip(guided).map(|(own, guided)| (record, own.max(guided))))
    }
}

/// A solution within the bound.
#[derive(Clone)]
pub(super) struct Found {
    /// The actions that have a cost. Zero-cost actions are not recorded.
    pub(super) actions: Vec<usize>,
    /// The bound, less the cost of the solution.
    pub(super) left: u32,
}

#[derive(Clone, Copy)]
struct Node {
    /// The bound, less the cost of the path to this node.
    left: u32,
    history: History,
    /// The length of the walk's trail up to the last step of that path.
    trail: u32,
}

#[derive(Clone, Copy)]
struct Child {
    parent: u32,
    action: u32,
    /// The bound, less the cost of the path to this child.
    left: u32,
    /// The greatest lower bound on the child's distance so far.
    estimate: u32,
}

pub(super) struct Walk<'a> {
    tree: &'a Tree,
    /// The number of values in a node's [record](Tree::root).
    width: usize,
    nodes: Vec<Node>,
    records: Vec<Location>,
    /// The steps of the paths to the nodes: the trail's length before the step, and the step's action.
    trail: Vec<(u32, u32)>,
    /// The first solution so far. The nodes that come after it have been dropped.
    pub(super) found: Option<Found>,
    /// The least amount by which a pruned node has exceeded the bound.
    pub(super) least_excess: Option<u32>,
    /// The work so far, counted in lookups.
    pub(super) work: u64,

    // The rest only saves allocations.
    parents: Vec<Node>,
    /// The records of the parents. Each has the locations of its inverse before its notes, and so
    /// takes `parent_width` values.
    parent_records: Vec<Location>,
    parent_width: usize,
    children: Vec<Child>,
    entries: Vec<&'a u8>,
    record: Vec<Location>,
}

impl<'a> Walk<'a> {
    /// Makes a walk that has no nodes yet.
    pub(super) fn new(tree: &'a Tree) -> Self {
        let width = tree.pieces.list.len() + tree.guides.tables();
        Self {
            tree,
            width,
            nodes: Vec::new(),
            records: Vec::new(),
            trail: Vec::new(),
            found: None,
            least_excess: None,
            work: 0,
            parents: Vec::new(),
            parent_records: Vec::new(),
            parent_width: width
                + tree.heuristic.inverter.as_ref().map_or(0, |_| tree.pieces.list.len()),
            children: Vec::new(),
            entries: Vec::new(),
            record: vec![0; width],
        }
    }

    pub(super) fn begin_at_root(&mut self, record: &[Location], bound: u32) -> Result<()> {
        self.record.copy_from_slice(record);
        self.enter(Node { left: bound, history: NO_HISTORY, trail: 0 }, true)
    }

    /// Replaces the stack with one node of another walk. Node 0 is the first in order.
    pub(super) fn begin_at_node(&mut self, other: &Self, number: usize) {
        let place = other.nodes.len() - 1 - number;
        let path = other.path(other.nodes[place].trail);
        self.trail = (0..).zip(path).map(|(before, action)| (before, action as u32)).collect();
        self.nodes = vec![Node { trail: self.trail.len() as u32, ..other.nodes[place] }];
        self.records = other.records[place * self.width..][..self.width].to_vec();
    }

    /// The number of nodes that are still to be expanded.
    pub(super) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// Replaces the first `count` nodes, or all if there are fewer, by their children.
    pub(super) fn expand(&mut self, count: usize) -> Result<()> {
        let Some(top) = self.nodes.last() else { return Ok(()) };
        self.trail.truncate(top.trail as usize);
        let first = self.nodes.len().saturating_sub(count);
        self.parents.clear();
        self.parents.extend(self.nodes.drain(first..));
        self.parent_records.clear();
        let records = &self.records[first * self.width..];
        match &self.tree.heuristic.inverter {
            None => self.parent_records.extend_from_slice(records),
            Some(inverter) => {
                for record in records.chunks_exact(self.width) {
                    let (state, notes) = record.split_at(self.tree.pieces.list.len());
                    self.parent_records.extend_from_slice(state);
                    inverter.append_inverse(state, &mut self.parent_records);
                    self.parent_records.extend_from_slice(notes);
                }
            }
        }
        self.records.truncate(first * self.width);
        vectorized(
            #[inline(always)]
            || {
                self.list_children();
                self.prune_children();
                self.enter_children()
            },
        )
    }

    /// Lists the children that the bound can pay for, with the first one last.
    #[inline(always)]
    fn list_children(&mut self) {
        let Tree { pieces, pruning, .. } = self.tree;
        let actions = &pieces.rules().actions;
        self.children.clear();
        let records = self.parent_records.chunks_exact(self.parent_width);
        for (parent, (node, record)) in (0..).zip(self.parents.iter().zip(records)) {
            let first = self.children.len();
            for word in 0..pieces.action_words {
                let mut open = pruning.allowed(node.history, word);
                for &piece in &pieces.blockers {
                    open &= pieces.allowed(piece, record[piece], word);
                }
                for action in ones(open).map(|bit| 64 * word + bit) {
                    let cost = actions[action].cost();
                    match node.left.checked_sub(cost) {
                        Some(left) => self.children.push(Child {
                            parent,
                            action: action as u32,
                            left,
                            estimate: 0,
                        }),
                        None => note_excess(&mut self.least_excess, cost - node.left),
                    }
                }
            }
            self.children[first..].reverse();
        }
        self.work += LOOKUPS_IN_AN_EXPANSION * self.parents.len() as u64;
        self.work += self.children.len() as u64 / 2;
    }

    /// Drops the children for which some term of the heuristic exceeds what is left of the bound.
    #[inline(always)]
    fn prune_children(&mut self) {
        let Tree { heuristic, is_reversible, .. } = self.tree;
        let (records, width) = (&self.parent_records[..], self.parent_width);
        let mut least_excess = u32::MAX;
        let mut hopeless: Vec<u32> = Vec::new();
        for term in &heuristic.terms {
            let count = self.children.len();
            self.work += (count * term.lookups.len()) as u64;
            self.entries.clear();
            for lookup in &term.lookups {
                let entry_after = lookup.entries_after();
                for child in &self.children {
                    let record = &records[child.parent as usize * width..];
                    let entry = entry_after(child.action as usize, record);
                    prefetch(entry);
                    self.entries.push(entry);
                }
            }
            for (number, child) in self.children.iter_mut().enumerate() {
                let mut units = u32::from(*self.entries[number]);
                for later in 1..term.lookups.len() {
                    units += u32::from(*self.entries[later * count + number]);
                }
                child.estimate = child.estimate.max(units * heuristic.unit);
                let mut excess = child.estimate.saturating_sub(child.left);
                // A parent is at most one move nearer than its child, so a child that is far beyond
                // the bound also rules out its siblings. This is called bidirectional pathmax.
                let there_and_back = 2 * (self.parents[child.parent as usize].left - child.left);
                if excess > there_and_back && *is_reversible {
                    hopeless.push(child.parent);
                    excess -= there_and_back;
                }
                least_excess = least_excess.min(excess.wrapping_sub(1));
            }
            keep(&mut self.children, |child| child.estimate <= child.left);
            if !hopeless.is_empty() {
                self.children.retain(|child| hopeless.binary_search(&child.parent).is_err());
                hopeless.clear();
            }
        }
        if let Some(excess) = least_excess.checked_add(1) {
            note_excess(&mut self.least_excess, excess);
        }
    }

    /// Pushes the children that the rules and the user's guides allow.
    #[inline(always)]
    fn enter_children(&mut self) -> Result<()> {
        let Tree { pieces, pruning, guides, .. } = self.tree;
        let reduction = &*pieces.reduction;
        let rules = &reduction.rules;
        let needs_state = guides.tables() + rules.forbidden.len() + rules.barred.len() > 0;
        for number in 0..self.children.len() {
            let Child { parent, action, left, mut estimate } = self.children[number];
            let before =
                &self.parent_records[parent as usize * self.parent_width..][..self.parent_width];
            for (own, after) in self.record.iter_mut().zip(pieces.after(action as usize, before)) {
                *own = after;
            }
            if needs_state {
                let state = pieces.state(&self.record);
                if !rules.allows(&state) {
                    continue;
                }
                self.work += LOOKUPS_IN_A_GUIDE * guides.tables() as u64;
                let notes = &mut self.record[pieces.list.len()..];
                notes.copy_from_slice(&before[self.parent_width - guides.tables()..]);
                let Some(guided) = guides.estimate(reduction, &state, notes, false)? else {
                    continue;
                };
                estimate = estimate.max(guided);
                if estimate > left {
                    note_excess(&mut self.least_excess, estimate - left);
                    continue;
                }
            }
            let parent = self.parents[parent as usize];
            self.trail.push((parent.trail, action));
            let history = pruning.after(parent.history, action as usize);
            self.enter(Node { left, history, trail: self.trail.len() as u32 }, estimate == 0)?;
        }
        Ok(())
    }

    /// Pushes the node whose record is `self.record`, and all that zero-cost actions reach from it.
    #[inline(always)]
    fn enter(&mut self, node: Node, may_be_goal: bool) -> Result<()> {
        self.nodes.push(node);
        self.records.extend_from_slice(&self.record);
        if may_be_goal || !self.tree.free_actions.is_empty() {
            self.look_around(node)?;
        }
        Ok(())
    }

    /// Tests the node that was just pushed for a goal, and follows the zero-cost actions from it.
    fn look_around(&mut self, node: Node) -> Result<()> {
        let Tree { pieces, free_actions, .. } = self.tree;
        let rules = pieces.rules();
        let mut reached = IndexSet::from([pieces.state(&self.record)]);
        let mut done = 0;
        while let Some(state) = reached.get_index(done).cloned() {
            if rules.is_goal(&state.0) {
                self.found = Some(Found { actions: self.path(node.trail), left: node.left });
                self.nodes.clear();
                self.records.clear();
                return Ok(());
            }
            if done > 0 {
                self.nodes.push(Node { history: NO_HISTORY, ..node });
                self.records.extend(pieces.locate(&state).expect("moves keep the pieces"));
                // A guide for a puzzle with zero-cost moves has whole distances, and reads no notes.
                self.records.resize(self.nodes.len() * self.width, 0);
            }
            reached.extend(
                free_actions.iter().filter_map(|&own| rules.play(&rules.actions[own], &state)),
            );
            if reached.len() > self.tree.most_free_states {
                return Err(
                    Shortage::past_limit("moves of cost 0 reach too many states for IDA*").into()
                );
            }
            done += 1;
        }
        self.work += LOOKUPS_IN_AN_EXPANSION * (done * (1 + free_actions.len())) as u64;
        Ok(())
    }

    fn path(&self, mut length: u32) -> Vec<usize> {
        let mut actions = Vec::new();
        while length > 0 {
            let (before, action) = self.trail[length as usize - 1];
            actions.push(action as usize);
            length = before;
        }
        actions.reverse();
        actions
    }
}

#[inline(always)]
fn note_excess(least: &mut Option<u32>, excess: u32) {
    *least = Some(least.map_or(excess, |least| least.min(excess)));
}
