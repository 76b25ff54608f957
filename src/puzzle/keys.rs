//! The three ways in which the states of a Rust puzzle get their keys.

use std::hash::Hash;

use super::interned::InternedStates;
use crate::definition::{State, Value};
use crate::graph::{Key, Packing, Ranking};

/// The number of a [`State`]'s values that one word of a key fills.
pub(super) const VALUES_OF_A_WORD: usize = (u64::BITS / Value::BITS) as usize;

/// Converts a puzzle's own states to keys, and back.
pub(super) enum KeySource<'a, S> {
    /// A key is what the puzzle's packing gives.
    Packing(&'a dyn Packing<S>),
    /// A key is the state's rank. States that cannot reach a goal may have none.
    Ranking(&'a dyn Ranking<S>),
    /// A key is given out when the state is first seen.
    Interning(&'a InternedStates<S>),
}

impl<S: Clone + Eq + Hash + Send + Sync> KeySource<'_, S> {
    pub(super) fn words(&self) -> usize {
        if let Self::Packing(packing) = self { packing.words() } else { 1 }
    }

    /// Appends a state's key, which has `words` words, to `keys`. Returns false if the state has no
    /// key.
    #[inline]
    pub(super) fn push(&self, state: &S, words: usize, keys: &mut Vec<u64>) -> bool {
        match self {
            Self::Packing(packing) => {
                let start = keys.len();
                // Most keys are one word, and a `push` avoids the call that `resize` would make.
                keys.push(0);
                if words > 1 {
                    keys.resize(start + words, 0);
                }
                packing.pack(state, &mut keys[start..]);
            }
            Self::Ranking(ranking) => match rank_of(*ranking, state) {
                Some(rank) => keys.push(rank),
                None => return false,
            },
            Self::Interning(map) => keys.push(map.intern(state)),
        }
        true
    }

    pub(super) fn key(&self, state: &S) -> Option<Key> {
        match self {
            Self::Packing(packing) => {
                let mut key = Key::from_elem(0, packing.words());
                packing.pack(state, &mut key);
                Some(key)
            }
            Self::Ranking(ranking) => Some(Key::from_elem(rank_of(*ranking, state)?, 1)),
            Self::Interning(map) => Some(Key::from_elem(map.intern(state), 1)),
        }
    }

    #[inline]
    pub(super) fn state(&self, key: &[u64]) -> S {
        match self {
            Self::Packing(packing) => packing.unpack(key),
            Self::Ranking(ranking) => ranking.unrank(key[0]),
            Self::Interning(map) => map.state(key[0]),
        }
    }
}

/// A state's rank, unless the ranking gives none or one past its size.
#[inline]
pub(super) fn rank_of<S>(ranking: &dyn Ranking<S>, state: &S) -> Option<u64> {
    ranking.rank(state).filter(|&rank| rank < ranking.size())
}

/// The [`State`] that holds the words of a key.
pub(super) fn holding(key: &[u64]) -> State {
    State::from_values(bytemuck::cast_slice(key))
}

/// The whole words that a [`State`] holds.
pub(super) fn words_in(state: &State) -> Key {
    state
        .0
        .as_chunks::<VALUES_OF_A_WORD>()
        .0
        .iter()
        .map(|&values| bytemuck::cast::<_, u64>(values))
        .collect()
}
