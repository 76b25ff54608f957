//! Skipping sequences of actions that other sequences replace, as `R L` replaces `L R` on a cube.
//!
//! A sequence is *redundant* if another has the same effect, can be played wherever it can, and is
//! cheaper or comes first in the order of the actions. The first shortest solution then never contains
//! it. A short breadth-first search finds redundant sequences, and an automaton recognises them. See
//! Taylor and Korf, "Pruning duplicate nodes in depth-first search" (1993).

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::heuristic::{Location, Pieces};
use crate::support::cpu::ones;

/// The search ends after this many sequences, or once they hold this many locations.
const MAX_SEQUENCES: usize = 1 << 13;
const MAX_LOCATIONS: usize = 1 << 20;
/// The automaton has at most this many transitions, so that it stays in the cache.
const MAX_TRANSITIONS: usize = 1 << 18;

/// A state of the automaton, which stands for the latest actions.
pub(super) type History = u16;
/// The state before any action.
pub(super) const NO_HISTORY: History = 0;

/// An automaton over the actions that have a cost.
pub(super) struct Pruning {
    /// For each history, a bit set of the actions that may follow it.
    allowed: Vec<u64>,
    /// For each history and action, the next history.
    next: Vec<History>,
    actions: usize,
    words: usize,
}

/// A sequence of actions that is not known to be redundant.
struct Sequence {
    cost: u64,
    actions: Vec<usize>,
    /// Where the pieces are after the sequence, if they began in some fixed arrangement.
    effect: Vec<Location>,
    /// For each piece that can block an action, and each location that it may begin in, its location
    /// after the sequence. `None` if the piece blocks the sequence from there.
    blockers: Vec<Vec<Option<Location>>>,
    /// The sequence without its first action.
    suffix: usize,
}

impl Sequence {
    fn then(&self, action: usize, suffix: usize, pieces: &Pieces) -> Self {
        let blockers = pieces.blockers.iter().zip(&self.blockers).map(|(&piece, locations)| {
            let moved = &pieces.moved(action)[pieces.list[piece].offset..];
            let after = |location: &Option<Location>| {
                let open = location.filter(|&own| pieces.allows(piece, own, action));
                open.map(|own| moved[usize::from(own)])
            };
            locations.iter().map(after).collect()
        });
        Self {
            cost: self.cost + u64::from(pieces.rules().actions[action].cost()),
            actions: self.actions.iter().copied().chain([action]).collect(),
            effect: pieces.after(action, &self.effect).collect(),
            blockers: blockers.collect(),
            suffix,
        }
    }

    /// One word of the bit set of actions that can follow this sequence from some state.
    fn followers(&self, word: usize, pieces: &Pieces) -> u64 {
        let each = pieces.blockers.iter().zip(&self.blockers).map(|(&piece, locations)| {
            locations.iter().flatten().fold(0, |any, &own| any | pieces.allowed(piece, own, word))
        });
        each.fold(u64::MAX, |all, own| all & own)
    }

    /// Whether this sequence makes `other` redundant, given that their effects are the same.
    fn replaces(&self, other: &Self, pieces: &Pieces) -> bool {
        // Two sequences pass through different states, of which one may be forbidden.
        let has_forbidden =
            !(pieces.rules().forbidden.is_empty() && pieces.rules().barred.is_empty());
        let mut starts = self.blockers.iter().flatten().zip(other.blockers.iter().flatten());
        (self.cost, &self.actions) < (other.cost, &other.actions)
            && (self.actions.is_empty() || !has_forbidden)
            && starts.all(|(own, others)| own.is_some() || others.is_none())
    }
}

impl Pruning {
    /// Finds the redundant sequences. `state` is any arrangement of the pieces.
    pub(super) fn new(pieces: &Pieces, state: &[Location]) -> Self {
        let (actions, words) = (pieces.rules().actions.len(), pieces.action_words);
        let mut with_costs = vec![0; words];
        for action in pieces.rules().costs().positions(|cost| cost > 0) {
            with_costs[action / 64] |= 1 << (action % 64);
        }
        let anywhere = |&piece: &usize| pieces.list[piece].locations().map(Some).collect_vec();
        let blockers = pieces.blockers.iter().map(anywhere).collect_vec();
        let size = state.len() + blockers.iter().map(Vec::len).sum::<usize>();
        let empty =
            Sequence { cost: 0, actions: Vec::new(), effect: state.to_vec(), blockers, suffix: 0 };
        let mut by_effect = FxHashMap::from_iter([(empty.effect.clone(), vec![0])]);
        let mut sequences = vec![empty];

        // The first sequences are extended by each action, and become the automaton's states.
        let mut allowed = Vec::new();
        let mut next: Vec<usize> = Vec::new();
        let mut extended = 0;
        while extended < sequences.len()
            && sequences.len() <= MAX_SEQUENCES.min(MAX_LOCATIONS / size)
            && next.len() <= MAX_TRANSITIONS
        {
            let suffix = sequences[extended].suffix;
            next.resize(next.len() + actions, 0);
            for word in 0..words {
                let open =
                    if extended == 0 { with_costs[word] } else { allowed[suffix * words + word] };
                let mut open = open & sequences[extended].followers(word, pieces);
                for action in ones(open).map(|bit| 64 * word + bit) {
                    let suffix = if extended == 0 { 0 } else { next[suffix * actions + action] };
                    let longer = sequences[extended].then(action, suffix, pieces);
                    let rivals = by_effect.entry(longer.effect.clone()).or_default();
                    if rivals.iter().any(|&rival| sequences[rival].replaces(&longer, pieces)) {
                        open &= !(1 << (action % 64));
                    } else {
                        rivals.push(sequences.len());
                        next[extended * actions + action] = sequences.len();
                        sequences.push(longer);
                    }
                }
                allowed.push(open);
            }
            extended += 1;
        }
        // A sequence that was not extended is remembered by its longest suffix that was.
        let remembered = |mut sequence: usize| {
            while sequence >= extended {
                sequence = sequences[sequence].suffix;
            }
            sequence as History
        };
        Self { allowed, next: next.into_iter().map(remembered).collect(), actions, words }
    }

    /// One word of the bit set of actions that may follow a history.
    #[inline(always)]
    pub(super) fn allowed(&self, history: History, word: usize) -> u64 {
        self.allowed[usize::from(history) * self.words + word]
    }

    #[inline(always)]
    pub(super) fn after(&self, history: History, action: usize) -> History {
        self.next[usize::from(history) * self.actions + action]
    }
}
