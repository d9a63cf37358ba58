//! What an ICD loader calls. ocl-icd 2.3.5 drops a layer that lacks one of the four, without a word.

use crate::dispatch;
use libopencl_sys::*;
use std::ffi::c_void;
use std::io::{stderr, Write};
use std::{env, fs::File, slice};

/// Names a file to make, by which `scripts/watch` knows that the layer was loaded.
const MARKER: &str = "OPENCL_WATCH_MARKER";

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
    _properties: *const cl_layer_properties,
) -> cl_int {
    // SAFETY: the caller's promise.
    unsafe { init(entries, next, our_entries, our_table) }
}

/// The loader passes no call through the layer after this.
#[no_mangle]
extern "system" fn clDeinitLayer() -> cl_int {
    debug::__private::host::end();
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
    // SAFETY: the caller's promise.
    match unsafe { dispatch::start(slice::from_raw_parts(next.cast(), entries as usize)) } {
        Ok(ours) => {
            // SAFETY: the caller's promise.
            unsafe { (*our_entries, *our_table) = (ours.len() as cl_uint, ours.as_ptr().cast()) };
            _ = env::var_os(MARKER).map(File::create_new);
            CL_SUCCESS
        }
        Err(dynamic::LoadError::AlreadyLoaded { .. }) => {
            let text = "OpenCL: the layer is in use already, so the calls through a second ICD \
                loader are not watched\n";
            _ = stderr().write_all(text.as_bytes());
            CL_INVALID_OPERATION
        }
        Err(_) => CL_INVALID_VALUE,
    }
}
