//! The start and the end of the process, or of the library that the mode is in.

use crate::debug::checks::{self, SUBSTITUTE};
use crate::debug::record::RECORD;
use crate::debug::system::{stderr, thread};
use crate::debug::{reports, watch::CALLS};
use alloc::format;
use core::sync::atomic::Ordering::Relaxed;

/// Reports the leaks, and frees what an unloaded library would leave behind.
pub(super) extern "C" fn end() {
    // A signal's handler may exit while this thread is in the mode, or in the driver's `malloc`.
    let Some(_visit) = thread::enter().filter(|visit| !visit.is_nested()) else { return };
    if checks::is_our_process() {
        checks::report_leaks();
        if SUBSTITUTE.get().is_some() {
            let count =
                |count, noun| format!("{count} {noun}{}", if count == 1 { "" } else { "s" });
            let calls = count(CALLS.load(Relaxed), "call");
            let reports = count(reports::PRINTED.load(Relaxed) as u64, "report");
            let line = format!("OpenCL: the layer watched {calls} and made {reports}\n");
            stderr::write(format_args!("{line}"));
        }
    }
    thread::switch_off();
    checks::clear_order();
    RECORD.clear();
    reports::clear();
}

#[cfg(unix)]
#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
static AT_START: extern "C" fn() = {
    extern "C" fn start() {
        // SAFETY: both handlers are removed when this library is unloaded.
        unsafe {
            libc::pthread_atfork(None, None, Some(thread::survive_alone));
            // Exit handlers run in reverse, so one that is set as the program starts runs last.
            #[cfg(target_vendor = "apple")]
            libc::atexit(end);
        }
    }
    start
};

/// This runs after the program's exit handlers and destructors, which may still release objects.
/// In a library, it runs when that is unloaded.
#[cfg(all(unix, not(target_vendor = "apple")))]
#[used]
#[link_section = ".fini_array.00100"]
static AT_EXIT: extern "C" fn() = end;

/// Windows calls these in the order of their sections, also after `process::exit`. The one that
/// drops the main thread's thread-local values is in `.CRT$XLB`.
#[cfg(windows)]
#[used]
#[link_section = ".CRT$XLY"]
static AT_EXIT: extern "system" fn(usize, u32, usize) = {
    extern "system" fn detach(_module: usize, reason: u32, _: usize) {
        const DLL_PROCESS_DETACH: u32 = 0;
        if reason == DLL_PROCESS_DETACH {
            thread::survive_alone();
            end();
        }
    }
    detach
};

/// Wine calls those only in a library. So there an executable's leaks come from an exit handler, and
/// one that is set as the program starts runs last.
#[cfg(windows)]
#[used]
#[link_section = ".CRT$XCU"]
static AT_START: extern "C" fn() = {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn start() {
        if crate::debug::system::libraries::is_wine() {
            atexit(end);
        }
    }
    start
};
