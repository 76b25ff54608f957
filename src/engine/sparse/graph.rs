//! A puzzle as the sparse engine sees it. A *node* stands for one state, or for a class of them.

use std::hash::Hash;

use itertools::Itertools;
use smallvec::SmallVec;

use crate::index::{Key, Keys, Reduced, Space};
use crate::puzzle::{Packing, Puzzle, symmetry_class};
use crate::reduce::{ReducedState, SymmetryGroup};

/// Each `visit` gets a node with the number of states that it stands for.
pub(crate) trait NodeGraph: Send + Sync {
    type State;
    type Node: Clone + Eq + Hash + Send + Sync;

    fn each_goal(&self, visit: impl FnMut(Self::Node, u64));

    fn each_predecessor(&self, node: &Self::Node, visit: impl FnMut(Self::Node, u64));

    /// `None` for a state that can reach no goal.
    fn node(&self, state: &Self::State) -> Option<Self::Node>;

    fn states(&self, node: &Self::Node) -> Vec<Self::State>;

    /// The bytes of a node, with what it points to where that is known.
    fn node_bytes(&self) -> u64;

    /// The words of a node in a checkpoint. This and the next two need a graph that can be stored.
    fn node_words(&self) -> usize;

    fn pack(&self, node: &Self::Node, words: &mut [u64]);

    fn unpack(&self, words: &[u64]) -> Self::Node;
}

/// A Rust puzzle, whose nodes are its own states: each one, or the least of each class.
pub(crate) struct PuzzleGraph<'p, P: Puzzle> {
    pub(crate) space: Space<'p, P>,
    pub(crate) classes: bool,
}

impl<P: Puzzle> PuzzleGraph<'_, P> {
    #[inline]
    fn least_of_class(&self, puzzle: &P, state: P::State) -> (P::State, u64) {
        let mut class: SmallVec<[P::State; 8]> = SmallVec::new();
        if self.classes {
            puzzle.each_symmetric(&state, &mut |image| class.push(image));
        }
        if class.is_empty() {
            return (state, 1);
        }
        class.push(state);
        class.sort_unstable();
        class.dedup();
        let size = class.len() as u64;
        (class.swap_remove(0), size)
    }

    fn packing(&self) -> &dyn Packing<P::State> {
        self.space.puzzle.packing().expect("only a puzzle with a packing gets a work folder")
    }
}

impl<'p, P: Puzzle + 'p> NodeGraph for PuzzleGraph<'p, P> {
    type State = P::State;
    type Node = P::State;

    fn each_goal(&self, mut visit: impl FnMut(P::State, u64)) {
        for goal in self.space.goals() {
            let (node, size) = self.least_of_class(&self.space.puzzle, goal);
            visit(node, size);
        }
    }

    fn each_predecessor(&self, node: &P::State, mut visit: impl FnMut(P::State, u64)) {
        let puzzle: &P = &self.space.puzzle;
        puzzle.each_predecessor(node, &mut |before| {
            let (node, size) = self.least_of_class(puzzle, before);
            visit(node, size);
        });
    }

    fn node(&self, state: &P::State) -> Option<P::State> {
        Some(self.least_of_class(&self.space.puzzle, state.clone()).0)
    }

    fn states(&self, node: &P::State) -> Vec<P::State> {
        if self.classes { symmetry_class(&*self.space.puzzle, node) } else { vec![node.clone()] }
    }

    fn node_bytes(&self) -> u64 {
        size_of::<P::State>() as u64
    }

    fn node_words(&self) -> usize {
        self.packing().words()
    }

    fn pack(&self, node: &P::State, words: &mut [u64]) {
        self.packing().pack(node, words);
    }

    fn unpack(&self, words: &[u64]) -> P::State {
        self.packing().unpack(words)
    }
}

/// A definition, whose nodes are the keys of the least state of each class.
pub(crate) struct ClassGraph<S> {
    reduced: Reduced<S>,
    keys: Keys,
    group: SymmetryGroup,
}

impl<S> ClassGraph<S> {
    pub(crate) fn new(reduced: Reduced<S>, group: SymmetryGroup) -> Self {
        Self { keys: Keys::of(&reduced.reduction), reduced, group }
    }

    #[inline]
    fn class_of(&self, state: &ReducedState) -> (Key, u64) {
        if self.group.others.is_empty() {
            return (self.keys.key(state), 1);
        }
        let (least, size) = self.group.canonical(state);
        (self.keys.key(&least), size)
    }
}

impl<S> NodeGraph for ClassGraph<S> {
    type State = S;
    type Node = Key;

    fn each_goal(&self, mut visit: impl FnMut(Key, u64)) {
        for goal in self.reduced.reduction.rules.goals.iter() {
            let (key, size) = self.class_of(goal);
            visit(key, size);
        }
    }

    fn each_predecessor(&self, node: &Key, mut visit: impl FnMut(Key, u64)) {
        for before in self.reduced.reduction.rules.other_predecessors(&self.keys.state(node)) {
            let (key, size) = self.class_of(&before);
            visit(key, size);
        }
    }

    fn node(&self, state: &S) -> Option<Key> {
        Some(self.class_of(&self.reduced.reduce(state)?).0)
    }

    fn states(&self, node: &Key) -> Vec<S> {
        let least = self.keys.state(node);
        let images = self.group.others.iter().map(|symmetry| symmetry.image(&least));
        let class = images.chain([least.clone()]).sorted_unstable().dedup();
        class.map(|state| self.reduced.restore(&state)).collect()
    }

    fn node_bytes(&self) -> u64 {
        self.keys.key_bytes()
    }

    fn node_words(&self) -> usize {
        self.keys.words()
    }

    fn pack(&self, node: &Key, words: &mut [u64]) {
        words.copy_from_slice(node);
    }

    fn unpack(&self, words: &[u64]) -> Key {
        Key::from_slice(words)
    }
}
