//! Why a program does not build, or has no such kernel.

use super::*;

pub unsafe fn a_failed_build_or_compile_has_its_log(s: &Session) {
    listen();
    let source = ["kernel void k() { misspelt = 1; }"];
    let [built, compiled] =
        [0; 2].map(|_| cl::clCreateProgramWithSource(s.context, &source).unwrap());
    let log = ["the log says:\n    ", "undeclared identifier 'misspelt'"];
    seen(cl::clBuildProgram(built, &[], c"")).is_failure("clBuildProgram", &log);
    seen(cl::clCompileProgram(compiled, &[], c"", &[], &[])).is_failure("clCompileProgram", &log);
    seen(cl::clCreateKernel(built, c"k")).is_failure("clCreateKernel", &["build has failed"]);
}

pub unsafe fn a_failed_link_has_its_log_if_there_is_one(s: &Session) {
    listen();
    let parts = [0; 2].map(|_| {
        let source = ["int defined_twice(void) { return 1; }"];
        let part = cl::clCreateProgramWithSource(s.context, &source).unwrap();
        cl::clCompileProgram(part, &[], c"", &[], &[]).unwrap();
        part
    });
    let cause = match s.driver.has(GivesNoProgramForFailedLink) {
        true => "the driver has given no program, and so no log",
        false => "defined_twice",
    };
    let failure = Err(Error(CL_LINK_PROGRAM_FAILURE));
    seen(assert_eq!(cl::clLinkProgram(s.context, &[], c"", &parts, None), failure))
        .is_failure("clLinkProgram", &[cause]);
    // The checked form has released the failed link's program.
    assert!(libopencl_sys::debug::leaks().iter().all(|leak| leak.function() != "clLinkProgram"));
}

pub unsafe fn a_missing_kernel_has_the_programs_names(s: &Session) {
    listen();
    let source = ["kernel void first() {} kernel void second() {}"];
    let program = cl::clCreateProgramWithSource(s.context, &source).unwrap();
    seen(cl::clCreateKernel(program, c"first"))
        .is_failure("clCreateKernel", &["the program is not built"]);
    cl::clBuildProgram(program, &[], c"").unwrap();
    seen(cl::clCreateKernel(program, c"third"))
        .is_failure("clCreateKernel", &["has no kernel `third`. It has", "`first`", "`second`"]);
}

pub unsafe fn a_builds_callback_may_release_its_program(s: &Session) {
    unsafe extern "system" fn release(program: cl_program, _: *mut std::ffi::c_void) {
        check(clReleaseProgram(program)).unwrap();
    }
    listen();
    let program = cl::clCreateProgramWithSource(s.context, &["kernel void k() { no; }"]).unwrap();
    let (none, data) = (std::ptr::null(), std::ptr::null_mut());
    let (status, place) =
        placed(clBuildProgram(program, 0, none, c"".as_ptr(), Some(release), data));
    let is_held =
        || libopencl_sys::debug::leaks().iter().any(|it| it.function().contains("Program"));
    crate::session::eventually(|| !is_held());
    // A driver that builds on a thread of its own has not failed yet.
    let reports = Vec::from_iter(seen(()).reports.iter().map(|it| it.to_string().contains(&place)));
    assert_eq!(reports, Vec::from_iter((status != CL_SUCCESS).then_some(true)));
}
