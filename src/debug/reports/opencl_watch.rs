//! The link to `opencl-watch`, for a program that has the feature and runs under that command. The
//! command's layer sees every call, so this copy of the mode hands over only what needs Rust's types
//! or allocator. `layer/src/interface.rs` has the other side.

use super::report::{Kind, ReportData};
use crate::debug::system::{libraries, thread};
use alloc::{ffi::CString, string::ToString, vec::Vec};
use core::ffi::{c_char, c_void};
use core::ptr::null;
use std::sync::OnceLock;

const VERSION: u32 = 1;
/// It has the layer's path.
const VARIABLE: &str = "OPENCL_WATCH_LAYER";

#[repr(C)]
pub(super) struct Interface {
    /// Says whether there were enough like it.
    report: unsafe extern "C" fn(*const Report) -> bool,
    mark_own_questions: extern "C" fn(bool) -> bool,
}

#[repr(C)]
struct Report {
    kind: *const c_char,
    is_sure: bool,
    function: *const c_char,
    kernel: *const c_char,
    text: *const c_char,
    frames: *const Frame,
    frame_count: usize,
}

#[repr(C)]
struct Frame {
    place: u32,
    function: *const c_char,
    file: *const c_char,
    line: u32,
    is_users: bool,
}

static LINK: OnceLock<Option<&'static Interface>> = OnceLock::new();

#[inline]
pub(super) fn link() -> Option<&'static Interface> {
    *LINK.get()?
}

/// The ICD loader loads the layer during a call. Once one has succeeded, that will not come later.
#[inline]
pub(crate) fn connect_to_opencl_watch(has_succeeded: bool) {
    if LINK.get().is_some() {
        return;
    }
    let found = find();
    if let Some(interface) = found {
        thread::observe_with(interface.mark_own_questions);
    }
    if found.is_some() || has_succeeded {
        _ = LINK.set(found);
    }
}

/// For the copy of the mode that is in the layer itself.
pub(crate) fn never_connect_to_opencl_watch() {
    _ = LINK.set(None);
}

fn find() -> Option<&'static Interface> {
    type Entry = unsafe extern "C" fn(u32) -> *const Interface;
    let entry =
        libraries::loaded_function(&std::env::var_os(VARIABLE)?, c"opencl_watch_interface")?;
    // SAFETY: the layer's function has this type, and the layer is never unloaded.
    unsafe { core::mem::transmute::<*mut c_void, Entry>(entry)(VERSION).as_ref() }
}

impl Interface {
    /// Says whether there were enough like it.
    pub(super) fn hand_over(&self, report: &ReportData) -> bool {
        let mut texts = Vec::new();
        let mut keep = |text: &str| {
            texts.push(CString::new(text).unwrap_or_default());
            texts[texts.len() - 1].as_ptr()
        };
        let mut frames = Vec::new();
        for (place, all) in (0..).zip(report.places()) {
            frames.extend(all.iter().map(|frame| Frame {
                place,
                function: keep(&frame.function),
                file: frame.file.as_deref().map_or(null(), &mut keep),
                line: frame.line.unwrap_or(0),
                is_users: frame.is_users,
            }));
        }
        let report = Report {
            kind: keep(name(report.kind)),
            is_sure: report.is_sure,
            function: keep(report.function),
            kernel: report.kernel.as_deref().map_or(null(), &mut keep),
            text: keep(&report.to_string()),
            frames: frames.as_ptr(),
            frame_count: frames.len(),
        };
        // SAFETY: each pointer is null or into `texts` or `frames`.
        unsafe { (self.report)(&report) }
    }
}

/// As the command calls it.
fn name(kind: Kind) -> &'static str {
    match kind {
        Kind::Failure => "failure",
        Kind::Argument => "argument",
        Kind::Released => "released",
        Kind::Version => "version",
        Kind::Leak => "leak",
        Kind::Call => "call",
        Kind::Race => "race",
        Kind::Mapped => "mapped",
        Kind::Suspicion => "suspicion",
    }
}
