//! Values that threads share.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use crate::support::error::Result;

/// The cell's value, made now if there is none. Threads that race may each make one.
pub(crate) fn try_get<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

/// Locks a mutex, even after a panic: an interrupt or a `Drop` must still be able to tidy up.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
