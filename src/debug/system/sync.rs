//! Locks. None is held during a driver's call or the user's reporter.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere must not end the reports, nor the program.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
