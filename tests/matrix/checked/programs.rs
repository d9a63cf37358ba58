//! Sources, binaries, logs, and separate compilation.

use crate::session::Session;
use kit::{drivers::Fault, guarded};
use libopencl_sys::checked::{self as cl, info};
use libopencl_sys::*;
use std::ptr::null_mut;

const STEP: &str = "kernel void k(global int *v) { *v = 2 * *v + 1; }";

unsafe fn program(s: &Session, source: &str) -> cl_program {
    cl::clCreateProgramWithSource(s.context, &[guarded(source.as_bytes())]).unwrap()
}

unsafe fn compiled(s: &Session, source: &str) -> cl_program {
    let program = program(s, source);
    cl::clCompileProgram(program, &[], c"", &[], &[]).unwrap();
    program
}

/// What the program's only kernel makes of 20.
unsafe fn run(s: &Session, program: cl_program) -> cl_int {
    let [kernel] = cl::clCreateKernelsInProgram(program).unwrap()[..] else { panic!("one kernel") };
    let buffer = s.buffer(&[20]);
    cl::clSetKernelArg(kernel, 0, &buffer).unwrap();
    cl::clEnqueueNDRangeKernel(s.queue, kernel, None, &[1], None, &[], None).unwrap();
    s.content(buffer)[0]
}

pub unsafe fn sources_may_be_empty_or_unterminated(s: &Session) {
    let parts = ["", &STEP[..9], "", &STEP[9..], ""].map(|part| guarded(part.as_bytes()));
    let whole = cl::clCreateProgramWithSource(s.context, &parts).unwrap();
    assert_eq!(info::<CL_PROGRAM_SOURCE>(whole).unwrap(), STEP);
    cl::clBuildProgram(whole, &[], c"").unwrap();
    assert_eq!(run(s, whole), 41);
    assert_eq!(info::<CL_PROGRAM_SOURCE>(program(s, "")).unwrap(), "");
    let none: [&str; 0] = [];
    assert_eq!(cl::clCreateProgramWithSource(s.context, &none), Err(Error(CL_INVALID_VALUE)));
}

pub unsafe fn a_pieces_final_zeros_are_left_out(s: &Session) {
    let parts =
        [c"int unused(void) { return 1; }\n".to_bytes_with_nul(), b"\0\0", STEP.as_bytes(), b"\0"];
    let whole = cl::clCreateProgramWithSource(s.context, &parts.map(guarded)).unwrap();
    cl::clBuildProgram(whole, &[], c"").unwrap();
    assert_eq!(run(s, whole), 41);
}

/// PoCL makes a device of each name in its variable.
pub unsafe fn binaries_pair_up_with_devices_or_are_an_error(driver: &kit::drivers::Driver) {
    std::env::set_var("POCL_DEVICES", "pthread pthread");
    let platform = cl::clGetPlatformIDs().unwrap()[0];
    let devices = cl::clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL).unwrap();
    let context = cl::clCreateContext(&[], &devices, None).unwrap();
    let lengths = |built_for: &[cl_device_id]| {
        let program = cl::clCreateProgramWithSource(context, &[STEP]).unwrap();
        cl::clBuildProgram(program, built_for, c"").unwrap();
        let lengths =
            info::<CL_PROGRAM_BINARIES>(program).map(|all| all.iter().map(Vec::len).collect());
        assert_eq!(lengths, info::<CL_PROGRAM_BINARY_SIZES>(program));
        lengths.map(|lengths| Vec::from_iter(lengths.into_iter().map(|length| length > 0)))
    };
    assert_eq!(lengths(&devices), Ok(vec![true, true]));
    let expected = match driver.has(Fault::LeavesOutUnbuiltDevices) {
        true => Err(Error(CL_INVALID_VALUE)),
        false => Ok(vec![false, true]),
    };
    let outcome = lengths(&devices[1..]);
    assert!(outcome == expected || driver.is_unlisted && outcome == Ok(vec![false, true]));
}

pub unsafe fn a_failed_build_has_a_log(s: &Session) {
    let program = program(s, "kernel void k(global int *v) { *v = NAME; }");
    let outcome = cl::clBuildProgram(program, &[s.device], c"-DNAME=undeclared_name");
    assert_eq!(outcome, Err(Error(CL_BUILD_PROGRAM_FAILURE)));
    assert_eq!(info::<CL_PROGRAM_BUILD_STATUS>((program, s.device)), Ok(CL_BUILD_ERROR));
    let log = info::<CL_PROGRAM_BUILD_LOG>((program, s.device)).unwrap();
    kit::assert_contains(&log, &["undeclared_name"]);
}

pub unsafe fn a_binary_makes_the_round_trip(s: &Session) {
    let original = program(s, STEP);
    cl::clBuildProgram(original, &[], c"").unwrap();
    let binaries = info::<CL_PROGRAM_BINARIES>(original).unwrap();
    assert_eq!(info::<CL_PROGRAM_BINARY_SIZES>(original), Ok(vec![binaries[0].len()]));
    let (binary, status) = (guarded(&binaries[0]), guarded(&[77]));
    let copy =
        cl::clCreateProgramWithBinary(s.context, &[s.device], &[binary], Some(status)).unwrap();
    assert_eq!(status, [CL_SUCCESS]);
    cl::clBuildProgram(copy, &[], c"").unwrap();
    assert_eq!(run(s, copy), 41);
}

pub unsafe fn a_bad_binary_is_refused_with_its_status(s: &Session) {
    let (binary, status) = (guarded(&[0x55; 256]), guarded(&[77]));
    let outcome = cl::clCreateProgramWithBinary(s.context, &[s.device], &[binary], Some(status));
    assert_eq!((outcome, status[0]), (Err(Error(CL_INVALID_BINARY)), CL_INVALID_BINARY));
}

pub unsafe fn programs_compile_with_headers_and_link(s: &Session) {
    let headers = [program(s, "int twice(int x);\n"), program(s, "#define TERM 3\n")];
    let caller = program(
        s,
        "#include \"twice.h\"\n#include \"term.h\"\n\
        kernel void k(global int *v) { *v = twice(*v) + TERM + MORE; }",
    );
    cl::clCompileProgram(caller, &[s.device], c"-DMORE=100", &headers, &[c"twice.h", c"term.h"])
        .unwrap();
    let (parts, mut failed) = ([caller, compiled(s, "int twice(int x) { return 2 * x; }")], caller);
    let linked = cl::clLinkProgram(s.context, &[], c"", &parts, Some(&mut failed)).unwrap();
    assert_eq!((failed, run(s, linked)), (null_mut(), 143));
}

/// What a link that must fail leaves in `failed`.
unsafe fn failed_link(s: &Session) -> cl_program {
    let parts = [(); 2].map(|()| compiled(s, "int defined_twice(int x) { return x; }"));
    let mut failed = parts[0];
    for failed in [None, Some(&mut failed)] {
        let outcome = cl::clLinkProgram(s.context, &[s.device], c"", &parts, failed);
        assert_eq!(outcome, Err(Error(CL_LINK_PROGRAM_FAILURE)));
    }
    assert_ne!(failed, parts[0]);
    failed
}

pub unsafe fn a_failed_link_is_an_error(s: &Session) {
    let failed = failed_link(s);
    assert!(failed.is_null() || cl::clReleaseProgram(failed).is_ok());
}

pub unsafe fn a_failed_link_has_a_log(s: &Session) {
    let log = info::<CL_PROGRAM_BUILD_LOG>((failed_link(s), s.device)).expect("the log");
    kit::assert_contains(&log, &["defined_twice"]);
}
