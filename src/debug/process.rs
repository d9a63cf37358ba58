//! The life of the process, or of the library that the mode is in: its start, its forks and its end.

use super::record::{blind_spots, BlindSpot, RECORD};
use super::reports::{self, Finding, Kind, HOST};
use super::{checks, system::thread};
use crate::calls::system;
use alloc::string::String;
use core::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering::Relaxed};
use core::{cell::Cell, fmt};
use std::sync::OnceLock;

/// The process that made the first object, or that the host started in. A forked child does not
/// answer for its parent's objects.
static OWNER: AtomicI32 = AtomicI32::new(0);
static CALLS: AtomicU64 = AtomicU64::new(0);
/// How many reports were printed when the last object was made. None of those has ended the program.
static SURVIVED_REPORTS: AtomicU64 = AtomicU64::new(0);
/// The host's.
static AT_END: OnceLock<fn(&Summary)> = OnceLock::new();
static HAS_ENDED: AtomicBool = AtomicBool::new(false);

std::thread_local!(static IS_EXITING: Cell<bool> = const { Cell::new(false) });

/// What the mode has done. `Display` gives it as the layer's last line, and takes no memory.
pub struct Summary {
    /// How many calls were watched.
    pub calls: u64,
    /// How many reports were printed.
    pub reports: u64,
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self { calls, reports }, s) = (self, |count| if count == 1 { "" } else { "s" });
        write!(f, "OpenCL: the layer watched {calls} call{}", s(*calls))?;
        write!(f, " and made {reports} report{}", s(*reports))?;
        for (at, (reason, count)) in blind_spots::counted().enumerate() {
            let opening = if at == 0 { ". It could not check" } else { ";" };
            write!(f, "{opening} {reason} ({count} time{})", s(count))?;
        }
        Ok(())
    }
}

/// Says whether this is the first host.
pub(super) fn attach(at_end: fn(&Summary)) -> bool {
    become_owner();
    AT_END.set(at_end).is_ok()
}

fn become_owner() {
    if OWNER.load(Relaxed) == 0 {
        OWNER.store(system::process(), Relaxed);
    }
}

#[inline]
pub(super) fn count_call(is_launch: bool) {
    CALLS.fetch_add(1, Relaxed);
    if let Some(sink) = HOST.get() {
        sink.call(is_launch);
    }
}

pub(super) fn note_new_object() {
    become_owner();
    SURVIVED_REPORTS.store(reports::printed(), Relaxed);
}

/// Whether this thread is reporting the leaks at exit, when drivers may be gone.
pub(super) fn is_exiting() -> bool {
    IS_EXITING.try_with(Cell::get).unwrap_or(false)
}

/// Reports the leaks, and frees what an unloaded library would leave behind.
pub(super) extern "C" fn end() {
    if HAS_ENDED.swap(true, Relaxed) {
        return;
    }
    let is_owner = OWNER.load(Relaxed) == system::process();
    // A signal's handler may exit while this thread is in the mode, or in the driver's `malloc`.
    let guard = thread::enter();
    let is_safe = guard.as_ref().is_some_and(|guard| !guard.is_nested());
    if is_owner {
        match is_safe {
            true => report_leaks(),
            false => BlindSpot::ExitInCall.count(),
        }
        if guard.is_some() {
            blind_spots::tell_host();
        }
        if let Some(at_end) = AT_END.get() {
            at_end(&Summary { calls: CALLS.load(Relaxed), reports: reports::printed() });
        }
    }
    if is_safe {
        thread::switch_off();
        checks::clear_order();
        RECORD.clear();
        reports::clear();
    }
}

/// Leaks often follow from a failure that ended the program early, and must not bury it.
fn report_leaks() {
    let opening = String::from("what was never released may follow from this earlier failure:");
    let failure =
        reports::with_last_failure(Finding::from(opening), SURVIVED_REPORTS.load(Relaxed));
    _ = IS_EXITING.try_with(|it| it.set(true));
    let printed = checks::report_leaks();
    _ = IS_EXITING.try_with(|it| it.set(false));
    if let Some(failure) = failure.filter(|_| printed > 1) {
        reports::remark(Kind::Leak, "", failure);
    }
}

#[cfg(unix)]
#[used]
#[cfg_attr(target_vendor = "apple", link_section = "__DATA,__mod_init_func")]
#[cfg_attr(not(target_vendor = "apple"), link_section = ".init_array")]
static AT_START: extern "C" fn() = {
    extern "C" fn start() {
        crate::debug::system::stderr::open();
        // SAFETY: both handlers are removed when this library is unloaded.
        unsafe {
            libc::pthread_atfork(None, None, Some(in_child));
            // Exit handlers run in reverse, so one that is set as the program starts runs last.
            #[cfg(target_vendor = "apple")]
            libc::atexit(unload);
        }
    }
    start
};

/// This runs after the program's exit handlers and destructors, which may still release objects.
/// In a library, it runs when that is unloaded.
#[cfg(all(unix, not(target_vendor = "apple")))]
#[used]
#[link_section = ".fini_array.00100"]
static AT_EXIT: extern "C" fn() = unload;

/// A daemon closes its standard error, and whoever reads that must then see its end.
#[cfg(unix)]
extern "C" fn in_child() {
    thread::after_other_threads_ended();
    crate::debug::system::stderr::close();
}

#[cfg(unix)]
extern "C" fn unload() {
    end();
    crate::debug::system::stderr::close();
}

/// Windows calls these in the order of their sections, also after `process::exit`. The one that
/// drops the main thread's thread-local values is in `.CRT$XLB`.
#[cfg(windows)]
#[used]
#[link_section = ".CRT$XLY"]
static AT_EXIT: extern "system" fn(usize, u32, usize) = {
    extern "system" fn detach(_module: usize, reason: u32, _: usize) {
        const DLL_PROCESS_DETACH: u32 = 0;
        if reason == DLL_PROCESS_DETACH {
            thread::after_other_threads_ended();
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
