//! Run-time loading. A process loads one library, so each test has its own.

use kit::{assert_contains, cases, drivers, scratch, shared_library, system_library, Case};
use libopencl_sys::dynamic::{self, LoadError};
use libopencl_sys::*;
use std::ffi::{c_char, c_void, OsString};
use std::os::unix::fs::{chown, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::ptr::{null, null_mut};
use std::{env, fs};

const VARIABLE: &str = "OPENCL_DYLIB_PATH";

extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn atexit(handler: extern "C" fn()) -> i32;
}

fn main() -> ExitCode {
    // The set-user-ID test runs a copy of this program.
    if env::args().nth(1).as_deref() == Some("--print-status") {
        println!("{}", platforms().0);
        return ExitCode::SUCCESS;
    }
    let mut cases = cases![
        the_first_call_loads_the_library_privately,
        sixteen_threads_make_the_first_call,
        without_a_library_every_kind_of_function_refuses,
        a_failed_load_does_not_spoil_a_later_one,
        a_second_library_is_an_error,
        the_variable_is_the_only_candidate,
        an_empty_variable_counts_as_unset,
        a_library_of_1_2_lacks_only_the_newer_functions,
        a_queue_can_be_released_during_exit,
    ];
    cases.push(with_libraries(
        "every_candidate_is_reported",
        every_candidate_is_reported,
        None,
        "int other;",
    ));
    let (first, second) = (answers(1), answers(2));
    cases.push(with_libraries(
        "the_versioned_name_is_tried_first",
        || assert_eq!(platforms().0, 1),
        Some(&first),
        &second,
    ));
    cases.push(with_libraries(
        "the_plain_name_is_tried_next",
        || assert_eq!(platforms().0, 2),
        None,
        &second,
    ));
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
    let prepared = |case: Case| {
        case.on(&[&drivers::SYSTEM_POCL]).prepare(|command, _| _ = command.env_remove(VARIABLE))
    };
    kit::run(cases.into_iter().map(prepared).collect())
}

/// C for a library that is known by the status that its `clGetPlatformIDs` returns.
fn answers(status: cl_int) -> String {
    format!("int clGetPlatformIDs(void) {{ return {status}; }}")
}

fn library_that_answers(status: cl_int) -> PathBuf {
    shared_library(&answers(status), scratch().join(format!("lib{status}.so")))
}

/// Hides the system's library behind two made from C. `None` is a file that is no library.
fn with_libraries(name: &str, test: fn(), versioned: Option<&str>, plain: &str) -> Case {
    let (versioned, plain) = (versioned.map(String::from), plain.to_owned());
    Case::new(name, test).prepare(move |command, folder| {
        match &versioned {
            Some(source) => shared_library(source, folder.join("libOpenCL.so.1")),
            None => kit::write(folder.join("libOpenCL.so.1"), "not a library"),
        };
        shared_library(&plain, folder.join("libOpenCL.so"));
        command.env("LD_LIBRARY_PATH", folder);
    })
}

fn platforms() -> (cl_int, cl_uint) {
    let mut count = 99;
    (unsafe { clGetPlatformIDs(0, null_mut(), &mut count) }, count)
}

unsafe fn context_and_device() -> (cl_context, cl_device_id) {
    let (mut platform, mut device) = (null_mut(), null_mut());
    check(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut())).unwrap();
    (clCreateContext(null(), 1, &device, None, null_mut(), null_mut()), device)
}

fn attempts(outcome: Result<(), LoadError>) -> Vec<(OsString, String)> {
    let Err(LoadError::NotFound { attempts }) = outcome else { panic!("{outcome:?}") };
    attempts.into_iter().map(|attempt| (attempt.candidate, attempt.reason)).collect()
}

fn the_first_call_loads_the_library_privately() {
    let is_mapped = || fs::read_to_string("/proc/self/maps").unwrap().contains("libOpenCL");
    assert!(!is_mapped());
    assert_eq!(platforms(), (CL_SUCCESS, 1));
    assert!(is_mapped());
    assert_eq!(unsafe { dlsym(null_mut(), c"clFinish".as_ptr()) }, null_mut());
    assert_eq!(
        ["clFinish", "malloc", "clFinish\0", ""].map(dynamic::provides),
        [true, false, false, false]
    );
}

fn sixteen_threads_make_the_first_call() {
    // This library's call succeeds only once its slow constructor has run, and run just once.
    let source = "#include <unistd.h>
        static int starts;
        __attribute__((constructor)) static void start(void) { usleep(100000); starts++; }
        int clGetPlatformIDs(void) { return starts - 1; }";
    env::set_var(VARIABLE, shared_library(source, scratch().join("libslow.so")));
    let start = std::sync::Barrier::new(16);
    let call = |number: usize| {
        start.wait();
        if number < 4 {
            dynamic::load().unwrap();
        }
        assert_eq!(platforms().0, CL_SUCCESS);
    };
    std::thread::scope(|scope| (0..16).for_each(|number| _ = scope.spawn(move || call(number))));
}

fn without_a_library_every_kind_of_function_refuses() {
    env::set_var(VARIABLE, scratch().join("absent.so"));
    assert_eq!(platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
    assert!(!dynamic::provides("clGetPlatformIDs"));
    unsafe {
        assert_eq!(clGetPlatformIDs(1, &mut null_mut(), null_mut()), CL_PLATFORM_NOT_FOUND_KHR);
        assert_eq!(clFinish(null_mut()), CL_INVALID_OPERATION);
        assert_eq!(queue::create(null_mut(), null_mut(), false), Err(Error(CL_INVALID_OPERATION)));
        assert_eq!(clCreateUserEvent(null_mut(), null_mut()), null_mut());
        assert_eq!(clSVMAlloc(null_mut(), 0, 8, 0), null_mut());
        clSVMFree(null_mut(), null_mut());
    }
}

fn every_candidate_is_reported() {
    let [(first, why_first), (second, why_second)] = &attempts(dynamic::load())[..] else {
        panic!("two attempts")
    };
    assert_eq!([first, second], ["libOpenCL.so.1", "libOpenCL.so"]);
    assert_contains(why_first, &["file too short"]);
    assert_eq!(why_second, "it does not export clGetPlatformIDs");
    assert_contains(
        &dynamic::load().unwrap_err().to_string(),
        &["Install a driver", "libOpenCL.so.1: ", why_first, why_second],
    );
    assert_eq!(platforms(), (CL_PLATFORM_NOT_FOUND_KHR, 0));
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

fn a_second_library_is_an_error() {
    let (first, second) = (library_that_answers(1), library_that_answers(2));
    unsafe { dynamic::load_from(&first) }.unwrap();
    let error = unsafe { dynamic::load_from(&second) }.unwrap_err();
    assert_contains(&error.to_string(), &["lib2.so", "lib1.so is already loaded"]);
    assert_eq!(
        error,
        LoadError::AlreadyLoaded { loaded: first.clone().into(), requested: second.into() }
    );
    assert!(!fs::read_to_string("/proc/self/maps").unwrap().contains("lib2.so"));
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

fn a_set_user_id_process_ignores_the_variable() {
    let (copy, library) = (scratch().join("copy"), library_that_answers(7));
    fs::copy(env::current_exe().unwrap(), &copy).unwrap();
    let status =
        || kit::succeeds(Command::new(&copy).arg("--print-status").env(VARIABLE, &library));
    assert_eq!(status(), "7\n");
    chown(&copy, Some(65534), None).unwrap();
    fs::set_permissions(&copy, fs::Permissions::from_mode(0o4755)).unwrap();
    assert_eq!(status(), "0\n");
}

fn a_library_of_1_2_lacks_only_the_newer_functions() {
    unsafe {
        dynamic::load_from(kit::library_of_1_2(&scratch())).unwrap();
        assert_eq!(
            ["clEnqueueFillBuffer", "clCreateCommandQueueWithProperties"].map(dynamic::provides),
            [true, false]
        );
        let ((context, device), mut status) = (context_and_device(), CL_SUCCESS);
        assert_eq!(
            clCreateCommandQueueWithProperties(context, device, null(), &mut status),
            null_mut()
        );
        assert_eq!(status, CL_INVALID_OPERATION);
        assert_eq!(queue::finish(&[queue::create(context, device, false).unwrap()]), Ok(()));
        assert!(ext::KhrCommandBuffer::load_for_device(device)
            .unwrap()
            .provides("clCreateCommandBufferKHR"));
    }
}

fn a_queue_can_be_released_during_exit() {
    static mut QUEUE: cl_command_queue = null_mut();
    // A panic here aborts, which fails the test.
    extern "C" fn release() {
        assert_eq!(unsafe { queue::release(&[QUEUE]) }, Ok(()));
    }
    unsafe {
        let (context, device) = context_and_device();
        QUEUE = queue::create(context, device, false).unwrap();
        assert_eq!(atexit(release), 0);
    }
}
