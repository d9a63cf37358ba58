//! An OpenCL layer that counts a program's calls, and prints the counts when it exits.
//!
//! ```sh
//! cargo build --example layer
//! OPENCL_LAYERS=$PWD/target/debug/examples/liblayer.so clinfo
//! ```

use libopencl_sys::*;
use std::ffi::{c_char, c_int, c_void};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::OnceLock;

/// The next layer's functions, or the ICD loader's.
static NEXT: OnceLock<cl_icd_dispatch> = OnceLock::new();
static OURS: OnceLock<cl_icd_dispatch> = OnceLock::new();
const ENTRIES: cl_uint = (size_of::<cl_icd_dispatch>() / size_of::<usize>()) as cl_uint;

extern "C" {
    fn atexit(handler: extern "C" fn()) -> c_int;
}

macro_rules! counted {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        #[allow(non_snake_case)]
        struct Counts { $($name: AtomicU64),* }
        static COUNTS: Counts = Counts { $($name: AtomicU64::new(0)),* };

        /// Replaces each counted function that `table` has.
        fn intercept(mut table: cl_icd_dispatch) -> cl_icd_dispatch {
            $({
                unsafe extern "system" fn count($($argument: $type),*) -> $result {
                    COUNTS.$name.fetch_add(1, Ordering::Relaxed);
                    NEXT.get().and_then(|next| next.$name).expect("it was there")($($argument),*)
                }
                table.$name = table.$name.and(Some(count as _));
            })*
            table
        }

        extern "C" fn print_counts() {
            $(eprintln!("{} calls of {}", COUNTS.$name.load(Ordering::Relaxed), stringify!($name));)*
        }
    };
}

counted! {
    clGetPlatformIDs(room: cl_uint, platforms: *mut cl_platform_id, count: *mut cl_uint) -> cl_int;
    clGetPlatformInfo(platform: cl_platform_id, key: cl_platform_info, size: usize, value: *mut c_void, written: *mut usize) -> cl_int;
    clGetDeviceIDs(platform: cl_platform_id, kind: cl_device_type, room: cl_uint, devices: *mut cl_device_id, count: *mut cl_uint) -> cl_int;
    clGetDeviceInfo(device: cl_device_id, key: cl_device_info, size: usize, value: *mut c_void, written: *mut usize) -> cl_int;
    clCreateKernel(program: cl_program, name: *const c_char, status: *mut cl_int) -> cl_kernel;
    clReleaseContext(context: cl_context) -> cl_int;
}

// The ICD loader calls these two. The assignments check their signatures.
const _: (clGetLayerInfo_fn, clInitLayer_fn) = (Some(clGetLayerInfo), Some(clInitLayer));

#[no_mangle]
unsafe extern "system" fn clGetLayerInfo(
    key: cl_layer_info,
    size: usize,
    value: *mut c_void,
    written: *mut usize,
) -> cl_int {
    let answer: &[u8] = match key {
        CL_LAYER_API_VERSION => &CL_LAYER_API_VERSION_100.to_ne_bytes(),
        CL_LAYER_NAME => b"call counter\0",
        _ => return CL_INVALID_VALUE,
    };
    if !value.is_null() {
        if size < answer.len() {
            return CL_INVALID_VALUE;
        }
        value.copy_from(answer.as_ptr().cast(), answer.len());
    }
    if let Some(written) = written.as_mut() {
        *written = answer.len();
    }
    CL_SUCCESS
}

#[no_mangle]
unsafe extern "system" fn clInitLayer(
    entries: cl_uint,
    target: *const cl_icd_dispatch,
    our_entries: *mut cl_uint,
    our_table: *mut *const cl_icd_dispatch,
) -> cl_int {
    if target.is_null() || our_entries.is_null() || our_table.is_null() {
        return CL_INVALID_VALUE;
    }
    // An ICD loader from before OpenCL 3.1 has a shorter table, so copy only what it has.
    let (mut next, entries) = (cl_icd_dispatch::default(), entries.min(ENTRIES));
    (&raw mut next).cast::<usize>().copy_from(target.cast(), entries as usize);
    if NEXT.set(next).is_err() {
        return CL_INVALID_OPERATION;
    }
    (*our_entries, *our_table) = (entries, OURS.get_or_init(|| intercept(next)));
    atexit(print_counts);
    CL_SUCCESS
}
