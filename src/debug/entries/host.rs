//! The seam for a host: a library that puts the mode between any program and its driver, as the crate
//! in `layer/` does. None of it is public API, so a host depends on this exact version.

pub use crate::debug::checks::Substitute;
pub use crate::debug::process::Summary;
pub use crate::debug::reports::{Frame, Place, Repeats, ReportData, ScriptFrames, Sink};

use crate::debug::functions::Class;
use crate::debug::record::{foreign_objects, RECORD};
use crate::debug::system::{stderr, thread};
use crate::debug::{call, checks, process, reports};
use crate::headers::{cl_icd_dispatch, cl_kernel, cl_uint};
use alloc::string::String;
use core::ffi::CStr;

/// What a host gives the mode.
pub struct Host {
    /// It takes the reports in place of standard error.
    pub sink: Option<&'static dyn Sink>,
    /// Asked whenever a place is taken. What it gives replaces the machine's stack.
    pub script_frames: Option<ScriptFrames>,
    /// Asked about each extension function that the program looks up.
    pub substitute: Substitute,
    /// Called once, after the leaks. That may be in a signal's handler, which has interrupted anything.
    pub at_end: fn(&Summary),
    /// Whether the host is a library of its own, none of whose frames is the program's.
    pub is_library: bool,
}

/// Only the first call has an effect.
pub fn attach(Host { sink, script_frames, substitute, at_end, is_library }: Host) {
    if !process::attach(at_end) {
        return;
    }
    if let Some(sink) = sink {
        _ = reports::HOST.set(sink);
    }
    if let Some(script_frames) = script_frames {
        _ = reports::SCRIPT_FRAMES.set(script_frames);
    }
    _ = checks::SUBSTITUTE.set(substitute);
    foreign_objects::announce_none();
    reports::never_connect_to_opencl_watch();
    if is_library {
        reports::hide_own_library();
    }
}

/// Does now what the exit would.
pub fn end() {
    process::end();
}

/// The place of the program's call that this thread is passing on to the driver.
pub fn current_place() -> Option<Place> {
    call::current::place()
}

/// Whether the call that this thread is passing on is the mode's own, and not the program's.
pub fn is_own_question() -> bool {
    thread::is_busy()
}

/// While this is on, the thread's calls are passed on unwatched, as the mode's own are. That is for
/// the questions of a program's own copy of the mode. Gives the former setting.
pub fn mark_own_questions(is_on: bool) -> bool {
    thread::set_busy(is_on)
}

/// As in `global int* bins`, if the mode has learnt that. It asks no driver.
pub fn argument_declaration(kernel: cl_kernel, index: cl_uint) -> Option<String> {
    let _guard = thread::enter();
    let kernel = RECORD.find(Class::Kernel, kernel as usize)?;
    Some(kernel.kernel()?.declaration()?.argument(index)?.declared())
}

/// Writes where the mode does. A text of up to 2 KiB takes no memory and no lock.
pub fn write_stderr(text: impl core::fmt::Display) {
    stderr::write(format_args!("{text}"));
}

/// The function in each entry of a dispatch table.
pub const DISPATCH_ENTRIES: [&CStr; size_of::<cl_icd_dispatch>() / size_of::<usize>()] =
    generated!(@value "dispatch.rs", "../");

// The generated lists, for a host to expand with macros of its own.
macro_rules! core_functions {
    ($($list:tt)*) => {
        /// Calls a macro with the list of the core functions.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __core_functions {
            ($expand:ident) => { $expand! { $($list)* } };
        }
    };
}

macro_rules! extension_tables {
    ($($list:tt)*) => {
        /// Calls a macro with the list of the extensions' tables.
        #[doc(hidden)]
        #[macro_export]
        macro_rules! __extension_tables {
            ($expand:ident) => { $expand! { $($list)* } };
        }
    };
}

generated!("functions.rs", "../");
generated!("extensions.rs", "../");
