//! The checks on the device need Linux. Elsewhere each call goes straight to the driver.

use std::ffi::{c_void, CStr};

pub fn hook(_: &CStr, address: *mut c_void) -> *mut c_void {
    address
}

pub use hook as hook_extension;

pub fn note_unwatched_function() {}

pub fn failure_follows_from_fault() -> bool {
    false
}

pub fn end() {}
