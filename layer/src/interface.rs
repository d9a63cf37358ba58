//! What a program with feature `debug` calls, so that each report comes once. Its copy of the mode
//! may be of another release, so a version's structs never change.

use crate::command::{self, Repeats};
use crate::handed_over;
use libopencl_sys::debug::__private::host;
use std::ffi::{c_char, CStr};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

const VERSION: u32 = 1;

/// Whether a loader passes its calls through this layer.
pub static IS_WATCHING: AtomicBool = AtomicBool::new(false);

#[repr(C)]
struct Interface {
    /// Gives true if no more repeats are wanted.
    report: unsafe extern "C" fn(&Report) -> bool,
    /// While that is on, this thread's calls are neither watched nor counted. Gives the former state.
    mark_own_questions: extern "C" fn(bool) -> bool,
}

#[repr(C)]
struct Report {
    /// As the command names it.
    kind: *const c_char,
    is_sure: bool,
    function: *const c_char,
    /// It may be null.
    kernel: *const c_char,
    text: *const c_char,
    frames: *const Frame,
    frame_count: usize,
}

#[repr(C)]
struct Frame {
    /// The call's own place is 0. The frames of one place are together, innermost first.
    place: u32,
    function: *const c_char,
    /// It may be null.
    file: *const c_char,
    /// 0 if it is not known.
    line: u32,
    is_users: bool,
}

/// Null for another version, and unless the layer is watching for the command.
#[no_mangle]
extern "C" fn opencl_watch_interface(version: u32) -> Option<&'static Interface> {
    static INTERFACE: Interface = Interface { report, mark_own_questions };
    let is_there = version == VERSION && IS_WATCHING.load(Relaxed) && command::link().is_some();
    is_there.then_some(&INTERFACE)
}

extern "C" fn mark_own_questions(is_on: bool) -> bool {
    host::mark_own_questions(is_on)
}

/// # Safety
/// Each string is null or ends in a zero, and there are that many frames.
unsafe extern "C" fn report(report: &Report) -> bool {
    // SAFETY: the caller's promise.
    let string = |it: *const c_char| unsafe {
        (!it.is_null()).then(|| CStr::from_ptr(it).to_string_lossy().into_owned())
    };
    let frames = match report.frame_count {
        0 => &[],
        // SAFETY: the caller's promise.
        count => unsafe { std::slice::from_raw_parts(report.frames, count) },
    };
    let frame = |frame: &Frame| protocol::Frame {
        function: string(frame.function).unwrap_or_default(),
        file: string(frame.file),
        line: Some(frame.line).filter(|&line| line > 0),
        offset: 0,
        is_users: frame.is_users,
    };
    let places = frames.chunk_by(|a, b| a.place == b.place);
    // A later release may have more kinds.
    let kind = string(report.kind).and_then(|name| name.parse().ok());
    let report = protocol::Report {
        kind: kind.unwrap_or(protocol::Kind::Suspicion),
        is_sure: report.is_sure,
        function: string(report.function),
        kernel: string(report.kernel),
        text: string(report.text).unwrap_or_default(),
        places: places.map(|place| place.iter().map(frame).collect()).collect(),
        pid: None,
        is_single_leak: false,
        overrun_argument: None,
        fatal_launch: None,
    };
    let key = handed_over::key(&report);
    let answer = command::link().map_or(Repeats::Enough, |link| link.report(report));
    if let Some(key) = key {
        handed_over::remember(key, answer);
    }
    answer == Repeats::Enough
}
