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

pub unsafe fn a_compiled_program_is_said_to_need_a_link(s: &Session) {
    listen();
    let program = cl::clCreateProgramWithSource(s.context, &["kernel void k() {}"]).unwrap();
    cl::clCompileProgram(program, &[], c"", &[], &[]).unwrap();
    let reports = seen(cl::clCreateKernel(program, c"k").unwrap_err());
    reports.is_failure("clCreateKernel", &["the program is compiled, but not linked"]);
    assert!(!reports.reports[0].to_string().contains("has no kernel"));
}

pub unsafe fn a_program_built_for_one_of_two_devices_has_its_kernels(s: &Session) {
    listen();
    let halves = [CL_DEVICE_PARTITION_BY_COUNTS, 1, 1];
    let devices = cl::clCreateSubDevices(s.device, &halves).unwrap();
    let context = cl::clCreateContext(&[], &devices, None).unwrap();
    for built_for in devices.chunks(1) {
        let program = cl::clCreateProgramWithSource(context, &["kernel void scale() {}"]).unwrap();
        cl::clBuildProgram(program, built_for, c"").unwrap();
        let reports = seen(cl::clCreateKernel(program, c"scael"));
        reports.is_failure("clCreateKernel", &["has no kernel `scael`. It has `scale`"]);
        assert!(!reports.reports[0].to_string().contains("not built"));
    }
}

pub unsafe fn a_failed_link_with_a_callback_says_where_its_log_is(s: &Session) {
    unsafe extern "system" fn ignore(_: cl_program, _: *mut std::ffi::c_void) {}
    listen();
    let source = ["int missing(void); kernel void k(global int *v) { *v = missing(); }"];
    let part = cl::clCreateProgramWithSource(s.context, &source).unwrap();
    cl::clCompileProgram(part, &[], c"", &[], &[]).unwrap();
    let (none, data, c) = (std::ptr::null(), std::ptr::null_mut(), s.context);
    seen(clLinkProgram(c, 0, none, c"".as_ptr(), 1, &part, Some(ignore), data, &mut 0))
        .is_failure("clLinkProgram", &["the log is that of the program which the callback gets"]);
}

pub unsafe fn control_characters_are_shown_and_not_obeyed(s: &Session) {
    listen();
    let program = cl::clCreateProgramWithSource(s.context, &["kernel void k() {}"]).unwrap();
    cl::clBuildProgram(program, &[], c"").unwrap();
    seen(cl::clCreateKernel(program, c"\x1b[2J\r"))
        .is_failure("clCreateKernel", &[r"has no kernel `\u{1b}[2J\r`"]);
}
