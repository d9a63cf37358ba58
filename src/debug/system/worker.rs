//! A thread of the mode's own, for work that needs more stack than the calling thread may have.

use super::{libraries, lock, thread};
use alloc::sync::Arc;
use core::time::Duration;
use std::sync::{Condvar, Mutex};

const STACK: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(2);

/// Waits for `work`. It is not done if the system's loader stays locked, as it does while the caller
/// is in a library's constructor: a driver may need the loader, and would never end.
pub(crate) fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    // Whichever thread comes first says whether the work is done.
    let start = Arc::new((Mutex::new(None), Condvar::new()));
    let shared = start.clone();
    let worker = std::thread::Builder::new().stack_size(STACK).spawn(move || {
        // This takes the loader's lock.
        libraries::at(0);
        let is_in_time = *lock(&shared.0).get_or_insert(true);
        shared.1.notify_one();
        let _visit = thread::enter();
        is_in_time.then(work)
    });
    let worker = worker.ok()?;
    let waited = start.1.wait_timeout_while(lock(&start.0), PATIENCE, |it| it.is_none());
    let is_in_time = *waited.ok()?.0.get_or_insert(false);
    is_in_time.then(|| worker.join().ok()?)?
}
