//! Lists a platform's devices, one thread at a time.
//!
//! PoCL starts its devices in the first call that needs them, and meanwhile tells other threads
//! that it has none. A plain lock would cure that and bring a deadlock: the starting driver opens
//! libraries, and the waiting thread may be in a library's constructor, where it holds the system
//! loader's lock. So a thread waits for its turn only for a while.

use super::answer::{self, AskForCount};
use super::error::Error;
use crate::headers::*;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering};

/// How many milliseconds a thread waits for its turn.
const PATIENCE: u32 = 3000;

static TAKEN: AtomicBool = AtomicBool::new(false);

/// The devices that `ask`, a call of `clGetDeviceIDs`, lists.
#[inline]
pub(crate) fn device_list(ask: AskForCount<'_, cl_device_id>) -> Result<Vec<cl_device_id>, Error> {
    // SAFETY: any bytes are a valid handle.
    answer::or_none(in_turn(|| unsafe { answer::enumeration(ask) }))
}

/// Makes a call that may start a driver's devices.
#[inline]
pub(crate) fn in_turn<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    let has_turn = wait_for_turn();
    let outcome = call();
    if has_turn {
        TAKEN.store(false, Ordering::Release);
    }
    match outcome {
        // Out of turn, "none" may mean "not yet".
        Err(Error(CL_DEVICE_NOT_FOUND)) if !has_turn => Err(Error(CL_DEVICE_NOT_AVAILABLE)),
        outcome => outcome,
    }
}

#[inline]
fn wait_for_turn() -> bool {
    for _ in 0..PATIENCE {
        if !TAKEN.swap(true, Ordering::Acquire) {
            return true;
        }
        sleep_a_millisecond();
    }
    false
}

/// Through the system, since the crate is `no_std`.
#[inline]
fn sleep_a_millisecond() {
    #[cfg(unix)]
    {
        unsafe extern "C" {
            safe fn usleep(microseconds: u32) -> i32;
        }
        usleep(1000);
    }
    #[cfg(windows)]
    {
        // With `dynamic`, `std` links kernel32, and the GNU targets then need no dlltool.
        #[cfg_attr(
            all(not(feature = "dynamic"), target_arch = "x86"),
            link(name = "kernel32", kind = "raw-dylib", import_name_type = "undecorated")
        )]
        #[cfg_attr(
            all(not(feature = "dynamic"), not(target_arch = "x86")),
            link(name = "kernel32", kind = "raw-dylib")
        )]
        unsafe extern "system" {
            safe fn Sleep(milliseconds: u32);
        }
        Sleep(1);
    }
}
