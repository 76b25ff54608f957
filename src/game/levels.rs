//! A breadth-first search back from the solved positions of one set, which also finds the set's
//! connected components.
//!
//! Each position carries a *label*. The solved positions that reach each other directly share one, and
//! every other position inherits the label of the position that found it. Where a move joins two labels,
//! a union-find merges them. Few moves do that, so the components cost little more than the distances.

use super::rules::{Component, Key, SetRules};
use crate::group::Partition;
use crate::search::{Context, Monitor};
use crate::support::budget::Reservation;
use crate::support::error::Result;

/// The hash table has at least this many slots for each position, so few probes meet another key.
const SLOTS_EACH: usize = 8;
/// A search begins with room for this many positions for each seed, which is usually enough.
const POSITIONS_OF_A_SEED: usize = 8;
const LARGEST_FIRST_ROOM: usize = 1 << 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Node<K> {
    pub(super) key: K,
    /// Once the search has finished, this is the index of the position's component.
    pub(super) label: u32,
}

/// The positions in the order in which they were found, with a hash table of their indices.
pub(super) struct Levels<K> {
    /// Node 0 is no position, since a slot holds 0 if it is empty. The nodes from `len` on are spare.
    nodes: Vec<Node<K>>,
    len: usize,
    slots: Vec<u32>,
    /// The high bits of a hash choose a slot. This is the number of the other bits.
    shift: u32,
    /// The labels that are known to belong to the same component.
    labels: Partition,
    /// The moves that lead from level 0 to level 1.
    exits: Vec<Node<K>>,
    pub(super) sizes: Vec<usize>,
    pub(super) components: Vec<Component>,
    pub(super) work: u64,
    context: Context,
    _memory: Reservation,
}

impl<K: Key> Levels<K> {
    /// The memory for each position that there is room for. The exits and the seeds are each counted as
    /// one more node.
    const BYTES_EACH: u64 = (SLOTS_EACH * 4 + 3 * size_of::<Node<K>>()) as u64;

    /// The most memory that a set of this many positions takes. Its room is a power of two.
    pub(super) fn bytes_for(positions: u64) -> u64 {
        positions.checked_next_power_of_two().unwrap_or(u64::MAX).saturating_mul(Self::BYTES_EACH)
    }

    pub(super) fn new(context: Context) -> Self {
        Self {
            nodes: Vec::new(),
            len: 1,
            slots: Vec::new(),
            shift: 0,
            labels: Partition::new(0),
            exits: Vec::new(),
            sizes: Vec::new(),
            components: Vec::new(),
            work: 0,
            context,
            _memory: Reservation::default(),
        }
    }

    pub(super) fn nodes(&self) -> &[Node<K>] {
        self.nodes.get(1..self.len).unwrap_or_default()
    }

    /// Forgets all positions, and makes room for about this many.
    pub(super) fn clear<R: SetRules>(&mut self, positions: usize) -> Result<()> {
        self.work += self.len as u64;
        self.len = 1;
        self.labels.clear();
        self.exits.clear();
        self.sizes.clear();
        self.components.clear();
        self.resize::<R>(positions.min(LARGEST_FIRST_ROOM))
    }

    /// Makes room for this many positions, and for the moves of one more.
    fn resize<R: SetRules>(&mut self, positions: usize) -> Result<()> {
        self.context.check_cancelled()?;
        let slots = (SLOTS_EACH * positions).max(2 * R::MOST_MOVES).next_power_of_two();
        let nodes = slots / SLOTS_EACH + R::MOST_MOVES + 1;
        if nodes > self.nodes.len() {
            self._memory = Reservation::default();
            let is_numbered = u32::try_from(nodes).is_ok();
            let bytes = if is_numbered { nodes as u64 * Self::BYTES_EACH } else { u64::MAX };
            let reserved =
                self.context.budget.reserve(bytes, "the boards of one set of pieces need");
            self._memory = reserved.map_err(|shortage| shortage.without_a_known_cure())?;
            self.nodes.resize(nodes, Node::default());
        }
        self.slots.clear();
        self.slots.resize(slots, 0);
        self.shift = u64::BITS - slots.trailing_zeros();
        for index in 1..self.len {
            let (slot, _) = self.probe(self.nodes[index]);
            self.slots[slot] = index as u32;
        }
        Ok(())
    }

    #[inline]
    fn make_room<R: SetRules>(&mut self) -> Result<()> {
        if self.len * SLOTS_EACH > self.slots.len() { self.resize::<R>(self.len) } else { Ok(()) }
    }

    /// Returns the slot of a node's key, with the index that the slot holds.
    ///
    /// The node is put at index 0 first, so an empty slot seems to hold the key. That leaves one branch
    /// here, which a processor predicts well.
    #[inline(always)]
    fn probe(&mut self, node: Node<K>) -> (usize, usize) {
        self.nodes[0] = node;
        let mut slot = (node.key.hash() >> self.shift) as usize;
        while self.nodes[self.slots[slot] as usize].key != node.key {
            slot = (slot + 1) & (self.slots.len() - 1);
        }
        (slot, self.slots[slot] as usize)
    }

    /// Adds a position unless it is known. Returns the position's index, or 0 if it is new.
    #[inline(always)]
    fn insert(&mut self, node: Node<K>) -> usize {
        let (slot, known) = self.probe(node);
        self.slots[slot] = std::hint::select_unpredictable(known == 0, self.len, known) as u32;
        self.nodes[self.len] = node;
        self.len += usize::from(known == 0);
        known
    }

    /// Adds a position unless it is known, and otherwise merges its two labels.
    #[inline(always)]
    fn arrive(&mut self, node: Node<K>) {
        let known = self.insert(node);
        if self.nodes[known].label != node.label {
            self.merge(known, node.label);
        }
    }

    #[cold]
    fn merge(&mut self, index: usize, label: u32) {
        let known = self.nodes[index].label;
        self.nodes[index].label = self.labels.join(known as usize, label as usize) as u32;
    }

    /// The index of a position in [`nodes`](Self::nodes).
    pub(super) fn index_of(&self, key: K) -> Option<usize> {
        let first = (key.hash() >> self.shift) as usize;
        let slots = self.slots.iter().skip(first).chain(&self.slots);
        let mut indices = slots.map_while(|&index| (index as usize).checked_sub(1));
        indices.find(|&index| self.nodes()[index].key == key)
    }

    /// Finds the distance and the component of every position of a set that can be solved.
    pub(super) fn search_back<R: SetRules<Key = K>>(
        &mut self,
        rules: &R,
        set: &R::Set,
        seeds: &[K],
    ) -> Result<()> {
        self.clear::<R>(POSITIONS_OF_A_SEED * seeds.len())?;
        for &seed in seeds {
            self.add_solved(rules, set, seed)?;
        }
        let mut begin = 1;
        while begin < self.len {
            let end = self.len;
            if self.sizes.is_empty() {
                self.leave_solved::<R>()?;
            } else {
                self.expand(rules, set, begin..end)?;
            }
            self.sizes.push(end - begin);
            begin = end;
        }
        self.collect_components();
        Ok(())
    }

    /// Gives a new label to a seed and to all solved positions that it reaches directly.
    fn add_solved<R: SetRules<Key = K>>(&mut self, rules: &R, set: &R::Set, seed: K) -> Result<()> {
        let label = self.labels.len() as u32;
        let mut next = self.len;
        self.make_room::<R>()?;
        if self.insert(Node { key: seed, label }) == 0 {
            self.labels.push();
        }
        while next < self.len {
            self.make_room::<R>()?;
            rules.each_move(set, self.nodes[next].key, |key| {
                if rules.is_solved(set, key) {
                    self.insert(Node { key, label });
                } else {
                    self.exits.push(Node { key, label });
                }
            });
            next += 1;
        }
        Ok(())
    }

    fn leave_solved<R: SetRules>(&mut self) -> Result<()> {
        for exit in 0..self.exits.len() {
            self.make_room::<R>()?;
            self.arrive(self.exits[exit]);
        }
        Ok(())
    }

    fn expand<R: SetRules<Key = K>>(
        &mut self,
        rules: &R,
        set: &R::Set,
        level: std::ops::Range<usize>,
    ) -> Result<()> {
        for index in level {
            self.make_room::<R>()?;
            let label = self.labels.least(self.nodes[index].label as usize) as u32;
            self.nodes[index].label = label;
            rules.each_move(set, self.nodes[index].key, |key| self.arrive(Node { key, label }));
        }
        Ok(())
    }

    /// Numbers the components, and labels each position with the number of its own.
    fn collect_components(&mut self) {
        let (numbers, count) = self.labels.number_classes();
        self.components.resize(count, Component { distance: 0, size: 0 });
        let mut nodes = self.nodes[1..].iter_mut();
        for (distance, &size) in (0..).zip(&self.sizes) {
            for node in nodes.by_ref().take(size) {
                node.label = numbers[node.label as usize];
                let component = &mut self.components[node.label as usize];
                *component = Component { distance, size: component.size + 1 };
            }
        }
    }

    /// Searches forwards from a position until `is_done` says so, given a position and its distance from
    /// there. Returns false if more than `most` positions are found first.
    pub(super) fn search_from<R: SetRules<Key = K>>(
        &mut self,
        rules: &R,
        (set, start): &(R::Set, K),
        most: usize,
        mut is_done: impl FnMut(K, u32) -> bool,
    ) -> Result<bool> {
        self.clear::<R>(1)?;
        self.insert(Node { key: *start, label: 0 });
        let (mut distance, mut level_end) = (0, self.len);
        let mut next = 1;
        while next < self.len && self.nodes().len() <= most {
            if next == level_end {
                (distance, level_end) = (distance + 1, self.len);
            }
            if is_done(self.nodes[next].key, distance) {
                return Ok(true);
            }
            self.make_room::<R>()?;
            rules.each_move(set, self.nodes[next].key, |key| {
                _ = self.insert(Node { key, label: 0 })
            });
            next += 1;
        }
        Ok(next == self.len)
    }
}
