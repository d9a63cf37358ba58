//! Sends four numbers to a kernel through one host pipe, and gets `2x + 1` back through another.
//!
//! It needs Intel's FPGA emulator or an FPGA (see docs/drivers.md), and `spirv-as` from SPIRV-Tools:
//! OpenCL C cannot declare these pipes.

#[path = "../common/mod.rs"]
mod common;

use common::{create, Result, Setup};
use libopencl_sys::ext::{IntelProgramScopeHostPipe, KhrIlProgram};
use libopencl_sys::*;
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::ptr::{null, null_mut};

fn main() -> ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let Setup { platform, context, queue, .. } =
        Setup::with(CL_INTEL_PROGRAM_SCOPE_HOST_PIPE_EXTENSION_NAME)?;
    let (pipes, il) = (IntelProgramScopeHostPipe::load(platform)?, KhrIlProgram::load(platform)?);

    let spirv = assemble(include_str!("kernel.spvasm"))?;
    let program = create(|status| {
        il.clCreateProgramWithILKHR(context, spirv.as_ptr().cast(), spirv.len(), status)
    })?;
    let kernel = common::kernel(program, c"k")?;

    let size = size_of::<cl_int>();
    for x in 10..14 as cl_int {
        let source = (&raw const x).cast();
        check(pipes.clEnqueueWriteHostPipeINTEL(
            queue,
            program,
            c"h2d".as_ptr(),
            CL_BLOCKING,
            source,
            size,
            0,
            null(),
            null_mut(),
        ))?;
    }
    check(clEnqueueTask(queue, kernel, 0, null(), null_mut()))?;
    let mut answers: [cl_int; 4] = [0; 4];
    for answer in &mut answers {
        let target = std::ptr::from_mut(answer).cast();
        check(pipes.clEnqueueReadHostPipeINTEL(
            queue,
            program,
            c"d2h".as_ptr(),
            CL_BLOCKING,
            target,
            size,
            0,
            null(),
            null_mut(),
        ))?;
    }
    println!("answers: {answers:?}");
    assert_eq!(answers, [21, 23, 25, 27]);
    Ok(queue::finish(&[queue])?)
}

fn assemble(text: &str) -> Result<Vec<u8>> {
    let mut command = Command::new("spirv-as");
    command
        .args(["--target-env", "spv1.1", "-o", "-", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut assembler =
        command.spawn().map_err(|error| format!("spirv-as: {error}. Install SPIRV-Tools"))?;
    assembler.stdin.take().ok_or("spirv-as has no input")?.write_all(text.as_bytes())?;
    let output = assembler.wait_with_output()?;
    output.status.success().then_some(output.stdout).ok_or("spirv-as failed".into())
}
