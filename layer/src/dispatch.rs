//! Puts the watched functions between the program and the next layer.

use crate::{device, extensions, functions, interface, sink, slots::Target};
use libopencl_sys::debug::__private::host::{self, Host, DISPATCH_ENTRIES as ENTRIES};
use libopencl_sys::dynamic;
use libopencl_sys::{clGetExtensionFunctionAddress, cl_platform_id};
use std::ffi::{c_void, CStr};
use std::{iter::zip, ptr::null_mut, sync::atomic::Ordering::Relaxed};

/// Starts to watch, and gives this layer's dispatch table. A loader fills its null entries from `next`.
///
/// # Errors
/// If the layer was started before, since the crate calls through one table only.
///
/// # Safety
/// `next` is the next layer's dispatch table. An older loader's is shorter than the headers', and a
/// newer one's may be longer.
pub unsafe fn start(next: &[*mut c_void]) -> Result<&'static [*mut c_void], dynamic::LoadError> {
    let entries = || zip(ENTRIES, next.iter().copied());
    let address = |wanted: &CStr| entries().find(|&(name, _)| name == wanted).map(|(_, it)| it);
    let below = |name: &CStr| device::hook(name, address(name).unwrap_or(null_mut()));
    // SAFETY: the caller's promise, and a hook has the signature of its function.
    unsafe { dynamic::load_with(below) }?;
    let watched = |(name, address): (&CStr, *mut c_void)| {
        if address.is_null() {
            return None;
        }
        // SAFETY: the caller's promise.
        let extension =
            || unsafe { extensions::watched(Target { platform: null_mut(), name, address }) };
        functions::watched(name.to_str().ok()?).or_else(extension)
    };
    let ours = Vec::from_iter(entries().map(|entry| watched(entry).unwrap_or(null_mut())));
    host::attach(Host {
        sink: sink::start(),
        #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
        script_frames: Some(crate::python::frames),
        #[cfg(not(all(target_os = "linux", target_pointer_width = "64")))]
        script_frames: None,
        substitute,
        at_end: sink::at_end,
        is_library: true,
    });
    interface::IS_WATCHING.store(true, Relaxed);
    Ok(ours.leak())
}

/// What the program gets in place of an address that it has looked up.
///
/// # Safety
/// `platform` is null or valid, and `address` is its function of that name.
unsafe fn substitute(
    platform: cl_platform_id,
    name: &CStr,
    address: *mut c_void,
) -> Option<*mut c_void> {
    // For some entries, a loader hands out a function of its own, with or without a platform. That
    // calls through this layer's table, and so is watched already.
    // SAFETY: the name ends in a zero.
    if ENTRIES.contains(&name) && unsafe { clGetExtensionFunctionAddress(name.as_ptr()) } == address
    {
        return Some(address);
    }
    let address = device::hook_extension(name, address);
    // SAFETY: the caller's promise, and a hook has the signature of its function.
    let watched = unsafe { extensions::watched(Target { platform, name, address }) };
    if watched.is_none() {
        device::note_unwatched_function();
    }
    watched
}
