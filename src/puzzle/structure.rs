//! How generic code finds out that a puzzle is a `Definition`.
//!
//! Rust cannot tell generic code that `P` is a given type, so a definition hands out itself and
//! the conversions between its own types and `P`'s, which are then the same.

use std::any::Any;

/// The definition behind a puzzle with states `S` and moves `M`.
#[doc(hidden)]
pub struct Structure<'a, S, M> {
    /// A `Definition`, which this layer cannot name.
    pub(crate) definition: &'a dyn Any,
    pub(crate) cast: Cast<S>,
    /// The move at a place in the definition's list, and the reverse.
    pub(crate) move_at: fn(usize) -> M,
    pub(crate) place_of: fn(&M) -> usize,
}

/// Conversions between a state `S` and the values of its cells.
pub(crate) struct Cast<S> {
    pub(crate) values: fn(&S) -> &[u16],
    pub(crate) values_mut: fn(&mut S) -> &mut [u16],
    pub(crate) state: fn(&[u16]) -> S,
}

impl<S> Clone for Cast<S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S> Copy for Cast<S> {}
