//! Locks, threads, and waits that have a bound. No lock is ever held while a driver runs, since that
//! may call the program back.

use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Gives whether `is_done` came true in time.
pub fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) -> bool {
    let start = Instant::now();
    while !is_done() {
        match start.elapsed() {
            waited if waited >= limit => return false,
            waited if waited < Duration::from_micros(100) => thread::yield_now(),
            waited => thread::sleep((waited / 8).min(Duration::from_millis(5))),
        }
    }
    true
}

/// Starts a thread that takes none of the program's signals. Gives whether that has worked.
pub fn spawn(body: impl FnOnce() + Send + 'static) -> bool {
    // A driver's compiler may run on it.
    const STACK: usize = 16 << 20;
    let (mut blocked, mut before) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: each set is filled before it is read.
    unsafe {
        libc::sigfillset(blocked.as_mut_ptr());
        // A driver's threads inherit the mask, and a fault that is blocked skips its handler.
        for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGCHLD] {
            libc::sigdelset(blocked.as_mut_ptr(), signal);
        }
        libc::pthread_sigmask(libc::SIG_BLOCK, blocked.as_ptr(), before.as_mut_ptr());
        let thread =
            thread::Builder::new().name("opencl-watch".into()).stack_size(STACK).spawn(body);
        libc::pthread_sigmask(libc::SIG_SETMASK, before.as_ptr(), null_mut());
        thread.is_ok()
    }
}
