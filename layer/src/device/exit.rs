//! The last checks, as the process exits or the loader closes the layer.

use super::contexts::Context;
use super::last_checks::{self, IS_EXITING};
use super::log::{self, Log};
use super::memory::MEMORY;
use super::sync::{self, lock};
use super::zones::Guard;
use super::{allocations, driver, events, faults, pending};
use libopencl_sys::cl_platform_id;
use libopencl_sys::debug::__private::host;
use protocol::device::Occasion;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, TryRecvError};
use std::sync::{Mutex, Weak};
use std::time::Duration;

/// For the program's unfinished launches, and again for our checks.
const PATIENCE: Duration = Duration::from_secs(1);
/// For all of it, should a driver not answer.
const LIMIT: Duration = Duration::from_secs(10);

/// Call it after a launch on the platform. Exit handlers run in reverse, so ours then runs before those
/// that take the driver apart.
pub fn register(platform: cl_platform_id) {
    static PLATFORMS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());
    if lock(&PLATFORMS).insert(platform as usize) {
        // SAFETY: the handler takes nothing.
        unsafe { libc::atexit(end) };
    }
}

pub extern "C" fn end() {
    // A signal's handler or a callback may exit in the middle of a call, with locks held.
    let is_in_call = host::is_own_question() || host::current_place().is_some();
    let Some(log) = log::existing().filter(|_| !IS_EXITING.swap(true, SeqCst)) else { return };
    // SAFETY: it asks only the system's loader.
    if !is_in_call && unsafe { driver::is_loaded() } {
        // This thread's own storage is gone by now, and Oclgrind needs it to run a kernel.
        let (done, is_done) = mpsc::channel::<()>();
        sync::spawn(move || {
            // SAFETY: the objects are live, and the drivers are still there.
            unsafe { check_last_time(log) };
            drop(done);
        });
        sync::wait_until(LIMIT, || is_done.try_recv() != Err(TryRecvError::Empty));
    }
    log.update_mirrors();
}

unsafe fn check_last_time(log: &'static Log) {
    let patience = if events::is_user_event_open() { Duration::ZERO } else { PATIENCE };
    match pending::collect_until(patience, pending::is_empty) {
        true => check_all(),
        false => faults::look_for_fault(log, None),
    }
}

unsafe fn check_all() {
    let (objects, allocations) = (MEMORY.all(), allocations::all());
    let buffers =
        objects.iter().filter_map(|it| it.guarded.as_ref()).map(|it| (&it.context, &it.guard));
    let others = allocations.iter().filter_map(|it| Some((&it.context, it.guard.as_ref()?)));
    let mut by_context = BTreeMap::<_, (&Weak<Context>, Vec<&Guard>)>::new();
    for (context, guard) in buffers.chain(others) {
        by_context.entry(context.as_ptr()).or_insert((context, Vec::new())).1.push(guard);
    }
    for (context, guards) in by_context.into_values() {
        if let Some(context) = context.upgrade() {
            last_checks::enqueue(&context, &guards, Occasion::Exit);
            // A driver must not be at work for us while it is taken apart.
            for checker in context.ready_checkers() {
                if pending::collect_until(PATIENCE, pending::is_empty) {
                    driver::next::clFinish(checker.own_queue.handle);
                }
            }
        }
    }
}
