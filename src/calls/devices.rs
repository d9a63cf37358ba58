//! Lists a platform's devices, one thread at a time until the platform has started them.
//!
//! PoCL starts its devices in the first call that needs them, and meanwhile tells other threads
//! that it has none. A plain lock would cure that and bring a deadlock: the starting driver opens
//! libraries, and the waiting thread may be in a library's constructor, where it holds the system
//! loader's lock. So a thread waits for its turn only for a while.

use super::answer::{self, AskForCount};
use super::{
    error::Error, functions::clGetPlatformIDs, refusal::refuse, registry::Registry, system,
};
use crate::headers::*;
use alloc::vec::Vec;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicI32, Ordering::SeqCst};

/// How many milliseconds a thread waits for its turn.
const PATIENCE: u32 = 3000;

/// For each platform: `FREE`, `STARTED`, or the process in which a thread has the turn.
static TURNS: Registry<AtomicI32> = Registry::new();
const FREE: i32 = 0;
const STARTED: i32 = -1;

/// The devices that `ask`, a call of `clGetDeviceIDs` for `platform`, lists.
#[inline]
pub(crate) fn device_list(
    platform: cl_platform_id,
    ask: AskForCount<'_, cl_device_id>,
) -> Result<Vec<cl_device_id>, Error> {
    answer::or_none(in_turn(platform, || {
        // SAFETY: any bytes are a valid handle.
        let devices = unsafe { answer::enumeration(ask) }?;
        Some(devices).filter(|devices| !devices.is_empty()).ok_or(Error(CL_DEVICE_NOT_FOUND))
    }))
}

/// Makes a call that may start the platform's devices, and that succeeds only if it has found one.
#[inline]
pub(crate) fn in_turn<T>(
    platform: cl_platform_id,
    call: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Error> {
    let (turn, process) = (TURNS.entry(or_first(platform) as usize)?, system::process());
    let is_in_turn = wait_for(turn, process);
    let outcome = call();
    match outcome {
        Ok(_) => turn.store(STARTED, SeqCst),
        Err(_) if is_in_turn => _ = turn.compare_exchange(process, FREE, SeqCst, SeqCst),
        // Out of turn, "none" may mean "not yet".
        Err(Error(CL_DEVICE_NOT_FOUND)) => {
            return Err(refuse(
                CL_DEVICE_NOT_AVAILABLE,
                rule!("another thread has been starting the platform for over {PATIENCE} ms"),
            ))
        }
        Err(_) => {}
    }
    outcome
}

/// ICD loaders take null for the first platform.
#[inline]
fn or_first(mut platform: cl_platform_id) -> cl_platform_id {
    if platform.is_null() {
        // SAFETY: there is room for one. After a failure it is still null.
        unsafe { clGetPlatformIDs(1, &mut platform, null_mut()) };
    }
    platform
}

/// Takes the turn unless the platform has started, or gives `false` when patience runs out.
#[inline]
fn wait_for(turn: &AtomicI32, process: i32) -> bool {
    // A forked child takes the turn from its parent, whose threads it does not have.
    let take = |state| (state != STARTED && state != process).then_some(process);
    for _ in 0..PATIENCE {
        if turn.fetch_update(SeqCst, SeqCst, take) != Err(process) {
            return true;
        }
        system::sleep_a_millisecond();
    }
    false
}
