//! User events, and waits for a launch's event.

use super::driver::{self, next};
use super::sync::lock;
use super::{log, pending};
use libopencl_sys::*;
use protocol::device::Gap;
use std::collections::BTreeSet;
use std::sync::{atomic::Ordering::Relaxed, Mutex};

static OPEN_USER_EVENTS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// Then any command may stand behind it, and nothing must be waited for.
pub fn is_user_event_open() -> bool {
    !lock(&OPEN_USER_EVENTS).is_empty()
}

fn change_open(change: impl FnOnce(&mut BTreeSet<usize>) -> bool) -> bool {
    let (log, mut open) = (log::get(), lock(&OPEN_USER_EVENTS));
    let has_changed = change(&mut open);
    if let Some(log) = log {
        log.header().open_user_events.store(open.len() as u32, Relaxed);
    }
    has_changed
}

pub unsafe fn clCreateUserEvent(context: cl_context, status: *mut cl_int) -> cl_event {
    let event = next::clCreateUserEvent(context, status);
    change_open(|open| !event.is_null() && open.insert(event as usize));
    event
}

pub unsafe fn clSetUserEventStatus(event: cl_event, state: cl_int) -> cl_int {
    // Drivers differ in which later commands fail with it. A check could run whose zones were not filled.
    if change_open(|open| state <= CL_COMPLETE && open.remove(&(event as usize))) && state < 0 {
        pending::collect_all();
        pending::abandon(None, Some(Gap::FailedUserEvent));
    }
    next::clSetUserEventStatus(event, state)
}

/// The program may go on to use the launch's memory on another queue, to free it, or to crash. So its
/// check must have ended too.
pub unsafe fn clWaitForEvents(count: cl_uint, events: *const cl_event) -> cl_int {
    let status = next::clWaitForEvents(count, events);
    if status == CL_SUCCESS {
        for follower in pending::followers(driver::slice(events, count as usize)) {
            next::clWaitForEvents(1, &follower.event.handle);
        }
    }
    status
}
