//! Where each thread is. A signal, a fork or the exit may find one that holds the mode's locks.
//!
//! No thread-local value of the mode has a destructor. One that had would be gone in an exit
//! handler, and would keep a library from being unloaded.

use super::errno;
use core::cell::Cell;
use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
enum ThreadState {
    Outside,
    /// In the mode's own code, where it may hold a lock.
    Busy,
    /// In the driver, a callback or the reporter, which the mode has called.
    CalledOut,
}

std::thread_local! {
    static STATE: Cell<ThreadState> = const { Cell::new(ThreadState::Outside) };
    static NUMBER: Cell<usize> = const { Cell::new(0) };
}

static BUSY_THREADS: AtomicUsize = AtomicUsize::new(0);
/// It hears whenever a thread enters or leaves the mode's own code.
static OBSERVER: OnceLock<extern "C" fn(bool) -> bool> = OnceLock::new();
static IS_OFF: AtomicBool = AtomicBool::new(false);

/// Puts the thread back in its former state when it is dropped.
pub(crate) struct Guard(ThreadState);

/// Gives nothing where the mode must stay out: a call is then passed on unwatched.
pub(crate) fn enter() -> Option<Guard> {
    if IS_OFF.load(SeqCst) {
        return None;
    }
    match move_to(ThreadState::Busy) {
        ThreadState::Busy => None,
        before => Some(Guard(before)),
    }
}

/// Runs code that may call OpenCL itself. The caller holds no lock.
pub(crate) fn call_out<T>(body: impl FnOnce() -> T) -> T {
    let _guard = Guard(move_to(ThreadState::CalledOut));
    body()
}

/// Whether this thread is in the mode's own code, so that what it asks a driver is not the program's.
pub(crate) fn is_busy() -> bool {
    STATE.try_with(Cell::get) == Ok(ThreadState::Busy)
}

/// Makes this thread count as in the mode's own code until it is called with `false`. Gives the former setting.
pub(crate) fn set_busy(is_busy: bool) -> bool {
    std::thread_local!(static BEFORE: Cell<Option<ThreadState>> = const { Cell::new(None) });
    let before = BEFORE.take();
    match (is_busy, before) {
        (true, _) => BEFORE.set(before.or_else(|| Some(move_to(ThreadState::Busy)))),
        (false, Some(before)) => _ = move_to(before),
        (false, None) => {}
    }
    before.is_some()
}

/// The caller is in the mode's own code.
pub(crate) fn observe_with(observer: extern "C" fn(bool) -> bool) {
    _ = OBSERVER.set(observer);
    observer(true);
}

#[inline]
pub(crate) fn is_observed() -> bool {
    OBSERVER.get().is_some()
}

impl Guard {
    /// Whether the thread came from a driver's call, a callback or the reporter.
    pub(crate) fn is_nested(&self) -> bool {
        self.0 != ThreadState::Outside
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        move_to(self.0);
    }
}

fn move_to(next: ThreadState) -> ThreadState {
    let before = STATE.try_with(|it| it.replace(next)).unwrap_or(next);
    match (before, next) {
        (ThreadState::Busy, ThreadState::Busy) => {}
        (_, ThreadState::Busy) => {
            errno::save();
            BUSY_THREADS.fetch_add(1, SeqCst);
            if let Some(observer) = OBSERVER.get() {
                observer(true);
            }
        }
        (ThreadState::Busy, _) => {
            if let Some(observer) = OBSERVER.get() {
                observer(false);
            }
            BUSY_THREADS.fetch_sub(1, SeqCst);
            errno::restore();
        }
        _ => {}
    }
    before
}

/// A number that only this thread has had.
pub(crate) fn number() -> usize {
    static THREADS: AtomicUsize = AtomicUsize::new(0);
    let own = |number: &Cell<usize>| {
        if number.get() == 0 {
            number.set(THREADS.fetch_add(1, SeqCst) + 1);
        }
        number.get()
    };
    NUMBER.try_with(own).unwrap_or(0)
}

/// From now on, no call is watched.
pub(crate) fn switch_off() {
    IS_OFF.store(true, SeqCst);
}

/// For when all other threads are gone, and may have taken a lock with them.
#[cfg(any(unix, windows))]
pub(crate) extern "C" fn after_other_threads_ended() {
    if BUSY_THREADS.load(SeqCst) > 0 {
        switch_off();
    }
}
