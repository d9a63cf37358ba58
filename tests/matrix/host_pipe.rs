//! `cl_intel_program_scope_host_pipe`.

use crate::session::*;
use libopencl_sys::ext::{IntelProgramScopeHostPipe, KhrIlProgram};
use libopencl_sys::*;
use std::ptr::{null, null_mut};

/// A kernel that reads four `x` from the pipe `h2d`, and writes each `2x + 1` to `d2h`.
pub fn spirv() -> Vec<u8> {
    let (source, binary) =
        (kit::root().join("examples/host_pipe/kernel.spvasm"), kit::scratch().join("kernel.spv"));
    kit::succeeds(
        std::process::Command::new("spirv-as")
            .args(["--target-env", "spv1.1", "-o"])
            .args([&binary, &source]),
    );
    std::fs::read(binary).unwrap()
}

pub unsafe fn numbers_make_the_round_trip(s: &Session) {
    let spirv = spirv();
    let (pipes, il) = (
        IntelProgramScopeHostPipe::load(s.platform).unwrap(),
        KhrIlProgram::load(s.platform).unwrap(),
    );
    let program = create(|status| {
        il.clCreateProgramWithILKHR(s.context, spirv.as_ptr().cast(), spirv.len(), status)
    });
    let kernel = s.kernel_of(program);

    let write = |name: &std::ffi::CStr, x: cl_int, event| {
        pipes.clEnqueueWriteHostPipeINTEL(
            s.queue,
            program,
            name.as_ptr(),
            CL_BLOCKING,
            pointer(&x),
            4,
            0,
            null(),
            event,
        )
    };
    assert_eq!(Error(write(c"nowhere", 0, null_mut())), Error(CL_INVALID_ARG_VALUE));
    for x in 10..14 {
        assert_eq!(command_type(|event| write(c"h2d", x, event)), CL_COMMAND_WRITE_HOST_PIPE_INTEL);
    }
    ok(clEnqueueTask(s.queue, kernel, 0, null(), null_mut()));
    for expected in [21, 23, 25, 27] {
        let mut value: cl_int = 0;
        let target = (&raw mut value).cast();
        let kind = command_type(|event| {
            pipes.clEnqueueReadHostPipeINTEL(
                s.queue,
                program,
                c"d2h".as_ptr(),
                CL_BLOCKING,
                target,
                4,
                0,
                null(),
                event,
            )
        });
        assert_eq!((kind, value), (CL_COMMAND_READ_HOST_PIPE_INTEL, expected));
    }
}
