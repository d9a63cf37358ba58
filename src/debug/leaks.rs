//! Objects that are still held, on request and at exit.

use super::report::{deliver, Kind, Report};
use super::{function::ALLOCATION, objects, place::Place};
use crate::calls::system;
use alloc::{collections::BTreeMap, format, vec::Vec};
use core::cell::Cell;
use core::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// The objects and allocations that the program has made and not yet released: one report for each
/// function and place, with their count. It calls no driver.
///
/// The record is the whole process's, so a test that expects none needs a process to itself.
///
/// ```
/// use libopencl_sys::{debug::leaks, *};
/// use std::ptr::{null, null_mut};
///
/// unsafe {
///     let context = clCreateContextFromType(null(), CL_DEVICE_TYPE_ALL, None, null_mut(), null_mut());
///     assert_eq!(leaks()[0].function(), "clCreateContextFromType");
///     clReleaseContext(context);
/// }
/// assert!(leaks().is_empty());
/// ```
pub fn leaks() -> Vec<Report> {
    let (held, mut stacks, mut sites) = (objects::held(), BTreeMap::new(), BTreeMap::new());
    for object in &held {
        *stacks.entry((object.made.as_ref(), object.noun())).or_insert(0) += 1;
    }
    // Each stack is resolved once, and several may lead to one place.
    for ((place, noun), count) in stacks {
        let Some(place) = place else { continue };
        sites.entry((place.site().name, place.function, noun)).or_insert((0_usize, place)).0 +=
            count;
    }
    let report = |((_, function, noun), (count, place)): ((_, _, &str), (_, &Place))| {
        let verb = if noun == ALLOCATION { "freed" } else { "released" };
        let headline = match count {
            1 => format!("1 {noun} was never {verb}"),
            _ => format!("{count} {noun}s were never {verb}"),
        };
        Report::new(Kind::Leak, function, &headline, &[format!("made by {}", place.describe())])
    };
    sites.into_iter().map(report).collect()
}

/// The process that made the first object. A forked child does not answer for its parent's.
static MAKER: AtomicI32 = AtomicI32::new(0);

std::thread_local!(static IS_EXITING: Cell<bool> = const { Cell::new(false) });

/// Notes that this process makes an object.
pub(super) fn expect() {
    if MAKER.load(Relaxed) == 0 {
        MAKER.store(system::process(), Relaxed);
    }
}

/// Whether this thread is reporting the leaks at exit, when drivers may be gone.
pub(super) fn is_exiting() -> bool {
    IS_EXITING.try_with(Cell::get).unwrap_or(false)
}

#[cfg_attr(not(any(unix, windows)), allow(dead_code))]
extern "C" fn at_exit() {
    if MAKER.load(Relaxed) == system::process() {
        _ = IS_EXITING.try_with(|it| it.set(true));
        leaks().iter().for_each(|report| deliver(report, || true));
        _ = IS_EXITING.try_with(|it| it.set(false));
    }
}

/// This runs after the program's exit handlers and destructors, which may still release objects.
/// In a library, it runs when that is unloaded.
#[cfg(all(unix, not(target_vendor = "apple")))]
#[used]
#[link_section = ".fini_array.00100"]
static AT_EXIT: extern "C" fn() = at_exit;

/// Exit handlers run in reverse, so one that is set as the program starts runs last.
#[cfg(any(windows, target_vendor = "apple"))]
#[used]
#[cfg_attr(windows, link_section = ".CRT$XCU")]
#[cfg_attr(not(windows), link_section = "__DATA,__mod_init_func")]
static AT_START: extern "C" fn() = {
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> i32;
    }
    extern "C" fn at_start() {
        atexit(at_exit);
    }
    at_start
};
