//! Locking for values that threads share.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, even after a panic: an interrupt or a `Drop` must still be able to tidy up.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
