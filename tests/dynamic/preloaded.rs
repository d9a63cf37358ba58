//! `LD_PRELOAD`. tests/outside/linking/exporting.rs has preloaded libraries that use this crate.

use crate::search::with_libraries;
use crate::support::*;
use kit::{drivers, scratch, shared_library, Case};
use libopencl_sys::*;
use std::ptr::null_mut;

/// Has one function, and adds 1000 to the status of the next library's.
fn tracer(function: &str) -> String {
    format!(
        "#define _GNU_SOURCE
        #include <dlfcn.h>
        int {function}(void *a, void *b, void *c) {{
            int (*next)(void *, void *, void *) = dlsym(RTLD_NEXT, {function:?});
            return next(a, b, c) + 1000;
        }}"
    )
}

fn preloading(sources: &[String], case: Case) -> Case {
    let sources = sources.to_vec();
    case.prepare(move |command, folder| {
        let build = |(number, source): (usize, &String)| {
            shared_library(source, folder.join(format!("libpre{number}.so"))).display().to_string()
        };
        command.env("LD_PRELOAD", Vec::from_iter(sources.iter().enumerate().map(build)).join(":"));
    })
}

pub fn cases() -> Vec<Case> {
    let whole = [answers(5) + "int clFinish(void) { return 6; }"];
    let serves = || assert_eq!((platforms().0, unsafe { clFinish(null_mut()) }), (5, 6));
    let mut cases = vec![
        preloading(&whole, Case::new("a_preloaded_library_serves", serves)),
        preloading(
            &whole,
            with_libraries("a_preloaded_library_needs_no_other", serves, None, "int other;"),
        ),
        preloading(
            &[tracer("clFinish")],
            Case::new("a_tracer_of_one_function_forwards_to_the_systems_library", || {
                assert_eq!(platforms(), (CL_SUCCESS, 1));
                assert_eq!(unsafe { clFinish(null_mut()) }, CL_INVALID_COMMAND_QUEUE + 1000);
            }),
        ),
        preloading(
            &[tracer("clGetPlatformIDs"), tracer("clGetPlatformIDs")],
            Case::new("two_tracers_each_see_the_first_call", || {
                assert_eq!(platforms(), (2000, 1));
                assert_eq!(unsafe { clFinish(null_mut()) }, CL_INVALID_COMMAND_QUEUE);
            }),
        ),
        preloading(
            &[tracer("clFinish")],
            with_libraries(
                "a_tracer_alone_is_no_library",
                a_tracer_alone_is_no_library,
                None,
                "int other;",
            ),
        ),
        preloading(
            &["int other;".into()],
            Case::new("an_unrelated_preload_leaves_the_library_private", || {
                assert_eq!(platforms(), (CL_SUCCESS, 1));
                assert!(!is_global(c"clFinish"));
            }),
        ),
        preloading(
            &whole,
            Case::new("the_variable_wins_over_a_preloaded_library", || {
                std::env::set_var(VARIABLE, library_that_answers(7));
                assert_eq!((platforms().0, dynamic::provides("clFinish")), (7, false));
            }),
        ),
        preloading(
            &whole,
            Case::new("a_wrong_variable_does_not_fall_back_on_a_preloaded_library", || {
                std::env::set_var(VARIABLE, scratch().join("absent.so"));
                assert_eq!(platforms().0, CL_PLATFORM_NOT_FOUND_KHR);
            }),
        ),
        preloading(
            &whole,
            Case::new("load_from_wins_over_a_preloaded_library", || {
                unsafe { dynamic::load_from(library_that_answers(7)) }.unwrap();
                assert_eq!((platforms().0, dynamic::provides("clFinish")), (7, false));
            }),
        ),
    ];
    if drivers::selected().iter().any(|driver| driver.name == "oclgrind") {
        let case = Case::new("a_program_runs_on_the_simulator", a_program_runs_on_the_simulator);
        cases.push(case.under(&["oclgrind"]).needs_program("oclgrind"));
    }
    cases
}

fn a_program_runs_on_the_simulator() {
    assert_eq!(platform_name(), "Oclgrind");
    unsafe {
        let ((context, device), mut read) = (context_and_device(), [0; 2]);
        let queue = queue::create(context, device, false).unwrap();
        let buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, 8, null_mut(), null_mut());
        queue::write(queue, buffer, &[4, 2]).unwrap();
        queue::read(queue, buffer, &mut read).unwrap();
        assert_eq!(read, [4, 2]);
    }
}

fn a_tracer_alone_is_no_library() {
    assert_eq!(attempts(dynamic::load()).len(), 2);
    assert_eq!(unsafe { clFinish(null_mut()) }, CL_INVALID_OPERATION);
}
