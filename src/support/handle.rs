//! A shared pointer to a puzzle that may be borrowed or owned.

use std::ops::Deref;
use std::sync::Arc;

/// Wraps the user's pointer to a puzzle, so that a plan, its engine and its table can share it.
pub struct Handle<'p, P>(Arc<dyn Deref<Target = P> + Send + Sync + 'p>);

impl<'p, P> Handle<'p, P> {
    pub(crate) fn new(puzzle: impl Deref<Target = P> + Send + Sync + 'p) -> Self {
        Self(Arc::new(puzzle))
    }
}

impl<P> Clone for Handle<'_, P> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<P> Deref for Handle<'_, P> {
    type Target = P;

    #[inline]
    fn deref(&self) -> &P {
        &self.0
    }
}
