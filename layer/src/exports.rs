//! What an ICD loader calls. ocl-icd 2.3.5 drops a layer that lacks one of the four, without a word.

use crate::{command, device, dispatch};
use libopencl_sys::{debug::__private::host, *};
use std::{ffi::c_void, slice};

// These check the signatures.
const _: clGetLayerInfo_fn = Some(clGetLayerInfo);
const _: clInitLayer_fn = Some(clInitLayer);
const _: clInitLayerWithProperties_fn = Some(clInitLayerWithProperties);
const _: clDeinitLayer_fn = Some(clDeinitLayer);

/// # Safety
/// `value` is null or has `size` bytes, and `written` is null or writable.
#[no_mangle]
unsafe extern "system" fn clGetLayerInfo(
    key: cl_layer_info,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    let answer: &[u8] = match key {
        CL_LAYER_API_VERSION => &CL_LAYER_API_VERSION_100.to_ne_bytes(),
        CL_LAYER_NAME => b"the debug mode of libopencl-sys\0",
        _ => return CL_INVALID_VALUE,
    };
    if !value.is_null() {
        if size < answer.len() {
            return CL_INVALID_VALUE;
        }
        // SAFETY: the caller's promise.
        unsafe { value.copy_from(answer.as_ptr().cast(), answer.len()) };
    }
    // SAFETY: the caller's promise.
    if let Some(written) = unsafe { written.as_mut() } {
        *written = answer.len();
    }
    CL_SUCCESS
}

/// # Safety
/// As for [`clInitLayerWithProperties`].
#[no_mangle]
unsafe extern "system" fn clInitLayer(
    entries: cl_uint,
    next: *const cl_icd_dispatch,
    our_entries: *mut cl_uint,
    our_table: *mut *const cl_icd_dispatch,
) -> cl_int {
    // SAFETY: the caller's promise.
    unsafe { init(entries, next, our_entries, our_table) }
}

/// No property is defined yet.
///
/// # Safety
/// Each pointer is null or valid, and `next` has that many entries.
#[no_mangle]
unsafe extern "system" fn clInitLayerWithProperties(
    entries: cl_uint,
    next: *const cl_icd_dispatch,
    our_entries: *mut cl_uint,
    our_table: *mut *const cl_icd_dispatch,
    properties: *const cl_layer_properties,
) -> cl_int {
    // SAFETY: the caller's promise.
    if unsafe { properties.as_ref() }.is_some_and(|&key| key != CL_LAYER_PROPERTIES_LIST_END) {
        return CL_INVALID_PROPERTY;
    }
    // SAFETY: the caller's promise.
    unsafe { init(entries, next, our_entries, our_table) }
}

/// The loader passes no call through the layer after this.
#[no_mangle]
extern "system" fn clDeinitLayer() -> cl_int {
    device::end();
    host::end();
    CL_SUCCESS
}

/// Not an export, since a call of one could reach another layer's of that name.
///
/// # Safety
/// As for [`clInitLayerWithProperties`].
unsafe fn init(
    entries: cl_uint,
    next: *const cl_icd_dispatch,
    our_entries: *mut cl_uint,
    our_table: *mut *const cl_icd_dispatch,
) -> cl_int {
    if next.is_null() || our_entries.is_null() || our_table.is_null() {
        return CL_INVALID_VALUE;
    }
    if command::has_ended() {
        return CL_INVALID_OPERATION;
    }
    // SAFETY: the caller's promise.
    match unsafe { dispatch::start(slice::from_raw_parts(next.cast(), entries as usize)) } {
        Ok(ours) => {
            // SAFETY: the caller's promise.
            unsafe { (*our_entries, *our_table) = (ours.len() as cl_uint, ours.as_ptr().cast()) };
            stay_loaded();
            CL_SUCCESS
        }
        Err(dynamic::LoadError::AlreadyLoaded { .. }) => {
            match command::link() {
                Some(link) => link.unchecked("the calls through a second ICD loader"),
                None => host::write_stderr(
                    "OpenCL: the layer is in use already, so the calls through a second ICD \
                    loader are not watched\n",
                ),
            }
            CL_INVALID_OPERATION
        }
        Err(_) => CL_INVALID_VALUE,
    }
}

/// Khronos's loader unloads its layers when it is closed, while a driver may still have our callbacks.
#[cfg(unix)]
fn stay_loaded() {
    // SAFETY: the struct may be zero, and `dladdr` gives a name when it succeeds.
    unsafe {
        let mut own: libc::Dl_info = std::mem::zeroed();
        if libc::dladdr(stay_loaded as *const c_void, &mut own) != 0 {
            libc::dlopen(own.dli_fname, libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE);
        }
    }
}

#[cfg(windows)]
fn stay_loaded() {
    const PIN: u32 = 1;
    const FROM_ADDRESS: u32 = 4;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleHandleExW(flags: u32, address: *const c_void, module: &mut usize) -> i32;
    }
    // SAFETY: the address is in this library.
    unsafe { GetModuleHandleExW(PIN | FROM_ADDRESS, stay_loaded as *const c_void, &mut 0) };
}
