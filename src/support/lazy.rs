//! Values that are made on first use, by work that can fail.

use std::sync::OnceLock;

use crate::error::Result;

/// The cell's value, made now if there is none. Threads that race may each make one.
pub(crate) fn try_get<T>(cell: &OnceLock<T>, make: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}
