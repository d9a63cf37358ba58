//! A thread of the mode's own, for work that needs more stack than the calling thread may have.
//!
//! A driver may need the system's loader, and would never end while a library's constructor holds that.

use super::{libraries, lock, thread};
use alloc::sync::Arc;
use core::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use core::time::Duration;
use std::sync::{Condvar, Mutex};

const STACK: usize = 16 << 20;
/// For a constructor that does not show on the caller's stack.
const PATIENCE: Duration = Duration::from_secs(1);

/// How many workers were given up, and have yet to get the loader's lock.
static STUCK: AtomicUsize = AtomicUsize::new(0);

/// Whether the system's loader is known to be locked for now.
pub(crate) fn is_loader_locked() -> bool {
    STUCK.load(SeqCst) > 0 || libraries::is_called_by_loader()
}

/// Waits for `work`. It gives nothing if no thread can start, or if the loader stays locked.
pub(crate) fn run<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Option<T> {
    // Whichever thread comes first says whether the work is done.
    let start = Arc::new((Mutex::new(None), Condvar::new()));
    let shared = start.clone();
    let worker = std::thread::Builder::new().stack_size(STACK).spawn(move || {
        // This takes the loader's lock.
        libraries::at(0);
        if !*lock(&shared.0).get_or_insert(true) {
            STUCK.fetch_sub(1, SeqCst);
            return None;
        }
        shared.1.notify_one();
        let _guard = thread::enter();
        Some(work())
    });
    let worker = worker.ok()?;
    let waited = start.1.wait_timeout_while(lock(&start.0), PATIENCE, |it| it.is_none());
    let is_in_time = *waited.ok()?.0.get_or_insert_with(|| {
        STUCK.fetch_add(1, SeqCst);
        false
    });
    is_in_time.then(|| worker.join().ok()?)?
}
