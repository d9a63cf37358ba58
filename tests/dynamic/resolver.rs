//! `load_with`.

use crate::support::*;
use kit::{assert_contains, cases, system_library, Case};
use libopencl_sys::dynamic::LoadError;
use libopencl_sys::*;
use std::ffi::{c_void, CStr};
use std::ptr::null_mut;

pub fn cases() -> Vec<Case> {
    cases![
        a_resolver_is_asked_once_for_each_function_and_may_lack_some,
        a_resolver_without_platforms_does_not_spoil_a_later_load,
        a_resolver_after_a_library_is_an_error,
        a_resolver_may_call_the_crate,
    ]
}

unsafe extern "system" fn seven(_: cl_uint, _: *mut cl_platform_id, _: *mut cl_uint) -> cl_int {
    7
}

fn only_seven(name: &CStr) -> *mut c_void {
    if name == c"clGetPlatformIDs" {
        seven as _
    } else {
        null_mut()
    }
}

fn a_resolver_is_asked_once_for_each_function_and_may_lack_some() {
    let mut asked = Vec::new();
    let resolve = |name: &CStr| {
        asked.push(name.to_owned());
        only_seven(name)
    };
    unsafe { dynamic::load_with(resolve) }.unwrap();
    assert!(asked.contains(&c"clFinish".into()));
    assert_eq!(std::collections::HashSet::<_>::from_iter(&asked).len(), asked.len());
    assert_eq!((platforms().0, unsafe { clFinish(null_mut()) }), (7, CL_INVALID_OPERATION));
    assert_eq!(dynamic::load(), Ok(()));
    assert!(!is_mapped("libOpenCL"));
    for again in unsafe { [dynamic::load_with(only_seven), dynamic::load_from(system_library())] } {
        assert_contains(&again.unwrap_err().to_string(), &["load_with is already loaded"]);
    }
}

fn a_resolver_without_platforms_does_not_spoil_a_later_load() {
    let [(candidate, reason)] = &attempts(unsafe { dynamic::load_with(|_| null_mut()) })[..] else {
        panic!("one attempt")
    };
    assert_contains(&format!("{candidate:?}: {reason}"), &["load_with", "clGetPlatformIDs"]);
    assert_eq!(platforms(), (CL_SUCCESS, 1));
}

fn a_resolver_after_a_library_is_an_error() {
    dynamic::load().unwrap();
    let error = unsafe { dynamic::load_with(|_| panic!("asked in vain")) }.unwrap_err();
    assert_contains(&error.to_string(), &["libOpenCL.so.1 is already loaded"]);
}

fn a_resolver_may_call_the_crate() {
    let resolve = |name: &CStr| {
        assert_eq!(platforms().0, CL_SUCCESS);
        only_seven(name)
    };
    // Its call has loaded the system's library.
    assert!(matches!(unsafe { dynamic::load_with(resolve) }, Err(LoadError::AlreadyLoaded { .. })));
    assert_eq!(platforms().0, CL_SUCCESS);
}
