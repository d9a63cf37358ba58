//! Naming the library, with `load_from` or the variable.

use crate::support::*;
use kit::{assert_contains, cases, scratch, shared_library, system_library, Case};
use libopencl_sys::dynamic::LoadError;
use libopencl_sys::*;
use std::os::unix::fs::{chown, MetadataExt, PermissionsExt};
use std::path::Path;
use std::process::Command;
use std::{env, fs};

pub fn cases() -> Vec<Case> {
    let mut cases = cases![
        a_failed_load_does_not_spoil_a_later_one,
        a_rejected_library_is_closed,
        a_second_library_is_an_error,
        the_variable_is_the_only_candidate,
        an_empty_variable_counts_as_unset,
    ];
    let privileged = Case::new(
        "a_set_user_id_process_ignores_the_variable",
        a_set_user_id_process_ignores_the_variable,
    );
    let is_root = fs::metadata("/proc/self").is_ok_and(|process| process.uid() == 0);
    cases.push(if is_root {
        privileged
    } else {
        privileged.skip("only root can make a program of another user's")
    });
    cases
}

fn a_failed_load_does_not_spoil_a_later_one() {
    env::set_var(VARIABLE, scratch().join("absent.so"));
    assert_eq!(platforms().0, CL_PLATFORM_NOT_FOUND_KHR);
    for path in [
        &*scratch().join("absent.so"),
        &scratch(),
        Path::new(""),
        Path::new("inner\0zero"),
        Path::new("libm.so.6"),
    ] {
        let [(candidate, reason)] = &attempts(unsafe { dynamic::load_from(path) })[..] else {
            panic!("one attempt")
        };
        assert!(candidate == path && !reason.is_empty(), "{candidate:?}: {reason}");
    }
    unsafe { dynamic::load_from(system_library()) }.unwrap();
    assert_eq!(platforms(), (CL_SUCCESS, 1));
}

fn a_rejected_library_is_closed() {
    let other = shared_library("int other;", scratch().join("libother.so"));
    assert_eq!(attempts(unsafe { dynamic::load_from(&other) }).len(), 1);
    assert!(!is_mapped("libother.so"));
    env::set_var(VARIABLE, other);
    assert_eq!(attempts(dynamic::load()).len(), 1);
    assert!(!is_mapped("libother.so"));
}

fn a_second_library_is_an_error() {
    let (first, second) = (library_that_answers(1), library_that_answers(2));
    unsafe { dynamic::load_from(&first) }.unwrap();
    let error = unsafe { dynamic::load_from(&second) }.unwrap_err();
    assert_contains(&error.to_string(), &["lib2.so", "lib1.so is already loaded"]);
    assert_eq!(
        error,
        LoadError::AlreadyLoaded { loaded: first.clone().into(), requested: second.into() }
    );
    assert!(!is_mapped("lib2.so"));
    assert_eq!([unsafe { dynamic::load_from(first) }, dynamic::load()], [Ok(()), Ok(())]);
    assert_eq!(platforms().0, 1);
}

fn the_variable_is_the_only_candidate() {
    let absent = scratch().join("absent.so");
    env::set_var(VARIABLE, &absent);
    let [(candidate, reason)] = &attempts(dynamic::load())[..] else { panic!("one attempt") };
    assert_eq!(*candidate, absent);
    assert_contains(reason, &["No such file", VARIABLE]);
    env::set_var(VARIABLE, library_that_answers(7));
    assert_eq!(platforms().0, 7);
}

fn an_empty_variable_counts_as_unset() {
    env::set_var(VARIABLE, "");
    assert_eq!(platforms(), (CL_SUCCESS, 1));
}

/// C for a driver that has a platform and nothing else. Every text that it gives is `cl_khr_icd`.
const SMALLEST_DRIVER: &str = r#"
#include <string.h>
static int describe(void *platform, int key, size_t size, char *text, size_t *needed) {
    if (text) strncpy(text, "cl_khr_icd", size);
    if (needed) *needed = sizeof "cl_khr_icd";
    return 0;
}
static int no_devices(void) { return -1; }
static void *functions[256] = {0, describe, no_devices}, *platform = functions;
static int list(unsigned room, void **platforms, unsigned *count) {
    if (platforms) *platforms = &platform;
    if (count) *count = 1;
    return 0;
}
void *clGetExtensionFunctionAddress(const char *name) {
    if (!strcmp(name, "clGetPlatformInfo")) return describe;
    return strcmp(name, "clIcdGetPlatformIDsKHR") ? NULL : list;
}
"#;

fn a_set_user_id_process_ignores_the_variable() {
    let (copy, library) = (scratch().join("copy"), library_that_answers(7));
    fs::copy(env::current_exe().unwrap(), &copy).unwrap();
    // The other user may be unable to read the real driver, so the system's library gets another.
    let driver = shared_library(SMALLEST_DRIVER, scratch().join("libdriver.so"));
    let status = || {
        let mut command = Command::new(&copy);
        kit::drivers::select(&mut command, &scratch(), std::slice::from_ref(&driver));
        kit::succeeds(command.arg("--print-status").env(VARIABLE, &library))
    };
    assert_eq!(status(), "7\n");
    kit::succeeds(Command::new("chmod").args(["-R", "a+rX"]).arg(scratch()));
    chown(&copy, Some(65534), None).unwrap();
    fs::set_permissions(&copy, fs::Permissions::from_mode(0o4755)).unwrap();
    assert_eq!(status(), "0\n");
}
