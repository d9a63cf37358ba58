//! Stand-ins for OpenCL, and questions about the process.

use kit::{scratch, shared_library};
use libopencl_sys::dynamic::LoadError;
use libopencl_sys::*;
use std::ffi::{c_char, c_int, c_void, CStr, CString, OsString};
use std::path::{Path, PathBuf};
use std::ptr::{null, null_mut};

pub const VARIABLE: &str = "OPENCL_DYLIB_PATH";

extern "C" {
    fn dlopen(path: *const c_char, flags: c_int) -> *mut c_void;
    pub fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
}

/// Opens a library without the crate.
pub fn open(path: &Path) -> *mut c_void {
    const RTLD_NOW: c_int = 2;
    let library =
        unsafe { dlopen(CString::new(path.to_str().unwrap()).unwrap().as_ptr(), RTLD_NOW) };
    assert!(!library.is_null(), "{path:?}");
    library
}

pub fn is_global(name: &CStr) -> bool {
    !unsafe { dlsym(null_mut(), name.as_ptr()) }.is_null()
}

pub fn is_mapped(library: &str) -> bool {
    std::fs::read_to_string("/proc/self/maps").unwrap().contains(library)
}

/// C for a library that is known by the status that its `clGetPlatformIDs` returns.
pub fn answers(status: cl_int) -> String {
    format!("int clGetPlatformIDs(void) {{ return {status}; }}")
}

pub fn library_that_answers(status: cl_int) -> PathBuf {
    shared_library(&answers(status), scratch().join(format!("lib{status}.so")))
}

pub fn platforms() -> (cl_int, cl_uint) {
    let mut count = 99;
    (unsafe { clGetPlatformIDs(0, null_mut(), &mut count) }, count)
}

pub unsafe fn context_and_device() -> (cl_context, cl_device_id) {
    let (mut platform, mut device) = (null_mut(), null_mut());
    check(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut())).unwrap();
    (clCreateContext(null(), 1, &device, None, null_mut(), null_mut()), device)
}

pub fn attempts(outcome: Result<(), LoadError>) -> Vec<(OsString, String)> {
    let Err(LoadError::NotFound { attempts }) = outcome else { panic!("{outcome:?}") };
    attempts.into_iter().map(|attempt| (attempt.candidate, attempt.reason)).collect()
}

pub fn platform_name() -> String {
    let (mut platform, mut name) = (null_mut(), [0u8; 256]);
    unsafe {
        check(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
        let (room, text) = (name.len(), name.as_mut_ptr().cast());
        check(clGetPlatformInfo(platform, CL_PLATFORM_NAME, room, text, null_mut())).unwrap();
    }
    CStr::from_bytes_until_nul(&name).unwrap().to_str().unwrap().into()
}
