//! A puzzle that is borrowed or owned.

use std::ops::Deref;
use std::sync::Arc;

/// Whatever pointer the user gave, shared by the plan, the engine and the table.
pub(crate) struct Handle<'p, P>(Arc<dyn Deref<Target = P> + Send + Sync + 'p>);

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
