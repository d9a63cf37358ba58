//! Loading from several threads, and from a library's constructor, which runs under the dynamic
//! linker's lock.

use crate::support::*;
use kit::{cases, scratch, shared_library, system_library, Case};
use libopencl_sys::dynamic::LoadError;
use libopencl_sys::*;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::SeqCst};
use std::sync::{Barrier, OnceLock};
use std::time::Duration;
use std::{env, thread};

pub fn cases() -> Vec<Case> {
    let cases = cases![
        sixteen_threads_make_the_first_call,
        of_threads_that_name_different_libraries_one_wins,
        a_first_call_and_a_constructors_call_both_finish,
        a_first_call_and_a_constructors_call_both_finish_without_a_library,
        a_table_and_a_constructors_table_both_finish,
        load_from_and_a_constructors_call_both_finish,
        the_librarys_own_constructor_can_call,
        a_rejected_librarys_constructor_can_call,
    ];
    cases.into_iter().map(|case| case.seconds(30)).collect()
}

static IN_CONSTRUCTOR: AtomicBool = AtomicBool::new(false);
/// What the constructor's call returned.
static STATUS: AtomicI32 = AtomicI32::new(cl_int::MAX);

/// A library of `source` and a constructor that calls `clGetPlatformIDs` through the crate.
fn calling_library(source: &str) -> PathBuf {
    extern "C" fn call() {
        IN_CONSTRUCTOR.store(true, SeqCst);
        // Time for another thread to get as far as the dynamic linker's lock.
        thread::sleep(Duration::from_millis(300));
        STATUS.store(platforms().0, SeqCst);
    }
    library_that_calls(call, source)
}

fn library_that_calls(call: extern "C" fn(), source: &str) -> PathBuf {
    let source = format!(
        "__attribute__((constructor)) static void start(void) {{ ((void (*)(void)){call:p})(); }}\n{source}"
    );
    shared_library(&source, scratch().join("libcalling.so"))
}

/// Runs `work` while another thread is in a plugin's constructor.
fn beside_a_constructor<T>(work: impl FnOnce() -> T) -> T {
    beside(calling_library(""), work)
}

fn beside<T>(plugin: PathBuf, work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        scope.spawn(|| _ = open(&plugin));
        while !IN_CONSTRUCTOR.load(SeqCst) {
            thread::yield_now();
        }
        work()
    })
}

fn sixteen_threads_make_the_first_call() {
    // This library's call succeeds only once its slow constructor has run, and run just once.
    let source = "#include <unistd.h>
        static int starts;
        __attribute__((constructor)) static void start(void) { usleep(100000); starts++; }
        int clGetPlatformIDs(void) { return starts - 1; }";
    env::set_var(VARIABLE, shared_library(source, scratch().join("libslow.so")));
    let start = Barrier::new(16);
    let call = |number: usize| {
        start.wait();
        if number < 4 {
            dynamic::load().unwrap();
        }
        assert_eq!(platforms().0, CL_SUCCESS);
    };
    thread::scope(|scope| (0..16).for_each(|number| _ = scope.spawn(move || call(number))));
}

fn of_threads_that_name_different_libraries_one_wins() {
    // The slow constructor lets every thread start before any has finished.
    let library = |status| {
        let slow = "#include <unistd.h>
            __attribute__((constructor)) static void start(void) { usleep(100000); }";
        shared_library(
            &(slow.to_owned() + &answers(status)),
            scratch().join(format!("lib{status}.so")),
        )
    };
    let (libraries, start) = ([0, 1, 2, 3].map(library), Barrier::new(4));
    let load = |path| {
        start.wait();
        (unsafe { dynamic::load_from(path) }, platforms().0)
    };
    let outcomes = thread::scope(|scope| {
        libraries
            .each_ref()
            .map(|path| scope.spawn(move || load(path)))
            .map(|it| it.join().unwrap())
    });
    let winner = platforms().0;
    let loaded = &libraries[winner as usize];
    for (path, outcome) in libraries.iter().zip(outcomes) {
        let refusal = LoadError::AlreadyLoaded { loaded: loaded.into(), requested: path.into() };
        assert_eq!(outcome, (if path == loaded { Ok(()) } else { Err(refusal) }, winner));
        assert_eq!(is_mapped(path.to_str().unwrap()), path == loaded);
    }
}

fn a_first_call_and_a_constructors_call_both_finish() {
    assert_eq!(beside_a_constructor(platforms), (CL_SUCCESS, 1));
    assert_eq!(STATUS.load(SeqCst), CL_SUCCESS);
}

fn a_first_call_and_a_constructors_call_both_finish_without_a_library() {
    env::set_var(VARIABLE, scratch().join("absent.so"));
    assert_eq!(beside_a_constructor(platforms), (CL_PLATFORM_NOT_FOUND_KHR, 0));
    assert_eq!(STATUS.load(SeqCst), CL_PLATFORM_NOT_FOUND_KHR);
}

/// PoCL opens libraries as it starts its devices. So one thread has the turn to list them and waits
/// for the linker's lock, while the other has that lock and waits for the turn.
fn a_table_and_a_constructors_table_both_finish() {
    static OUTCOME: OnceLock<Result<(), ext::LoadError>> = OnceLock::new();
    fn load() -> Result<(), ext::LoadError> {
        let mut platform = null_mut();
        check(unsafe { clGetPlatformIDs(1, &mut platform, null_mut()) }).unwrap();
        unsafe { ext::KhrCommandBuffer::load(platform) }.map(drop)
    }
    extern "C" fn call() {
        IN_CONSTRUCTOR.store(true, SeqCst);
        thread::sleep(Duration::from_millis(300));
        OUTCOME.set(load()).unwrap();
    }
    // Looking these up takes the linker's lock too, so do it now, with calls that start no device.
    let mut platform = null_mut();
    unsafe {
        check(clGetPlatformIDs(1, &mut platform, null_mut())).unwrap();
        assert_eq!(ext::platform_supports(platform, ""), Ok(false));
        assert_ne!(
            clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, null_mut(), null_mut()),
            CL_SUCCESS
        );
    }
    assert_eq!(beside(library_that_calls(call, ""), load), Ok(()));
    let outcome = OUTCOME.get().unwrap();
    assert!(matches!(outcome, Ok(()) | Err(ext::LoadError::Query { .. })), "{outcome:?}");
}

fn load_from_and_a_constructors_call_both_finish() {
    let (requested, loaded) = (library_that_answers(7), system_library());
    env::set_var(VARIABLE, &loaded);
    assert_eq!(
        beside_a_constructor(|| unsafe { dynamic::load_from(&requested) }),
        Err(LoadError::AlreadyLoaded { loaded: loaded.into(), requested: requested.into() })
    );
    assert_eq!([STATUS.load(SeqCst), platforms().0], [CL_SUCCESS; 2]);
}

fn the_librarys_own_constructor_can_call() {
    env::set_var(VARIABLE, calling_library(&answers(7)));
    assert_eq!([platforms().0, STATUS.load(SeqCst)], [7, 7]);
}

fn a_rejected_librarys_constructor_can_call() {
    env::set_var(VARIABLE, calling_library(""));
    assert_eq!([platforms().0, STATUS.load(SeqCst)], [CL_PLATFORM_NOT_FOUND_KHR; 2]);
}
