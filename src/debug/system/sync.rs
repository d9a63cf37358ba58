//! Locks. None is held during a driver's call, the user's reporter or a host's sink.
//!
//! A thread that holds one may take only those that stand below it here:
//!
//! 1. The tracker of order.
//! 2. An event's state, a semaphore's state, or a command buffer's commands.
//! 3. The record's list of released objects, or a kernel's arguments.
//! 4. The record's objects of one class.
//! 5. Any other, under which no further one is taken.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// A panic elsewhere must not end the reports, nor the program.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
