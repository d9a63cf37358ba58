//! The checks on the device, under `opencl-watch`. They sit between the debug mode and the driver, so
//! the mode sees the program's calls and never ours.
//!
//! # Safety
//! Nearly every line here calls a driver, and all `unsafe fn`s have one contract: a function with an
//! OpenCL name takes what that function takes, and any other takes live handles.

#![allow(unsafe_op_in_unsafe_fn)]

// Each module imports only from those in the groups above its own.
mod driver;
mod sync;

mod log;
mod objects;

mod crashes;
mod pages;
mod zones;

mod checker;

mod pending;

mod contexts;
mod events;
mod faults;
mod programs;
mod samplers;

mod last_checks;
mod queues;

mod memory;

mod allocations;

mod allocators;
mod buffers;
mod kernels;
mod queries;

mod dispatches;
mod exit;
mod images;
mod ranges;
mod sub_buffers;

mod saving;

mod launches;

mod command_buffers;

mod hooks;

use std::ffi::{c_void, CStr};
use std::sync::atomic::Ordering::SeqCst;

pub use exit::end;
pub use faults::failure_follows_from_fault;

/// What the debug mode is to call for the driver's function at `address`.
pub fn hook(name: &CStr, address: *mut c_void) -> *mut c_void {
    let is_on = crate::command::link().is_some_and(|link| link.settings().checks_device);
    let name = name.to_str().ok().filter(|_| is_on && !address.is_null());
    name.and_then(|name| hooks::core_function(name, address)).unwrap_or(address)
}

/// The same for a function that the program has looked up.
pub fn hook_extension(name: &CStr, address: *mut c_void) -> *mut c_void {
    let is_on = crate::command::link().is_some_and(|link| link.settings().checks_device);
    match name.to_str().ok().filter(|_| is_on) {
        // These take the addresses of `clSVMAlloc` too.
        Some("clSVMFreeWithPropertiesKHR" | "clGetSVMPointerInfoKHR") => note_unwatched_function(),
        Some("clSetContentSizeBufferPoCL") => buffers::NEEDS_TRUE_BUFFERS.store(true, SeqCst),
        Some(name) => return hooks::extension_function(name, address).unwrap_or(address),
        None => {}
    }
    address
}

/// The program has got a function whose calls do not pass through the layer.
pub fn note_unwatched_function() {
    zones::HAS_UNKNOWN_FUNCTION.store(true, SeqCst);
}
