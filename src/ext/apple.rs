//! Sharing with OpenGL on macOS. Apple lists it under a name of its own, and exports the functions
//! from its framework instead of handing them out through the platform.

use super::query::{Failure, Lister};
use super::support::Support;
use core::ffi::{c_void, CStr};

/// Whether Apple's form of `extension` is listed.
///
/// # Safety
/// The handles are valid.
#[inline]
pub(super) unsafe fn has(listers: &[Result<Lister, Failure>], extension: &str) -> bool {
    // SAFETY: the caller's promise.
    extension == "cl_khr_gl_sharing"
        && unsafe { Support::of(listers, "cl_APPLE_gl_sharing") }.listed
}

/// The address that the OpenCL library exports under `name`, or null.
#[cfg(feature = "dynamic")]
#[inline]
pub(super) fn export(name: &CStr) -> *mut c_void {
    crate::dynamic::address(name).unwrap_or(core::ptr::null_mut())
}

/// The address that the OpenCL library exports under `name`, or null. Declaring the functions
/// instead would make a program need them from every library.
#[cfg(all(not(feature = "dynamic"), unix))]
#[inline]
pub(super) fn export(name: &CStr) -> *mut c_void {
    use core::ffi::{c_char, c_int};

    #[cfg_attr(
        any(all(target_os = "linux", target_env = "gnu"), target_os = "android"),
        link(name = "dl")
    )]
    extern "C" {
        fn dlopen(path: *const c_char, mode: c_int) -> *mut c_void;
        fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    }
    const RTLD_LAZY: c_int = 1;
    // SAFETY: a null path opens nothing new: it means the program and the libraries that it has.
    unsafe { dlsym(dlopen(core::ptr::null(), RTLD_LAZY), name.as_ptr()) }
}

/// No other system has Apple's driver.
#[cfg(not(any(feature = "dynamic", unix)))]
#[inline]
pub(super) fn export(_: &CStr) -> *mut c_void {
    core::ptr::null_mut()
}
