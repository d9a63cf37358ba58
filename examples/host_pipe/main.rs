//! Sends four numbers to a kernel through one host pipe, and gets `2x + 1` back through another.
//!
//! It needs Intel's FPGA emulator or an FPGA (see docs/drivers.md), and `spirv-as` from SPIRV-Tools:
//! OpenCL C cannot declare these pipes.

#[path = "../common/mod.rs"]
mod common;

use common::{Result, Setup};
use libopencl_sys::ext::{IntelProgramScopeHostPipe, KhrIlProgram};
use libopencl_sys::{checked as cl, *};
use std::io::Write;
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let setup @ Setup { platform, context, queue, .. } =
        Setup::with(CL_INTEL_PROGRAM_SCOPE_HOST_PIPE_EXTENSION_NAME)?;
    let pipes = IntelProgramScopeHostPipe::load(platform)?.checked();
    let il = KhrIlProgram::load(platform)?.checked();

    let program =
        il.clCreateProgramWithILKHR(context, &assemble(include_str!("kernel.spvasm"))?)?;
    let kernel = common::kernel(program, c"k")?;

    for x in 10..14 as cl_int {
        pipes.clEnqueueWriteHostPipeINTEL(queue, program, c"h2d", true, &[x], &[], None)?;
    }
    cl::clEnqueueTask(queue, kernel, &[], None)?;
    let mut answers: [cl_int; 4] = [0; 4];
    for answer in answers.chunks_mut(1) {
        pipes.clEnqueueReadHostPipeINTEL(queue, program, c"d2h", true, answer, &[], None)?;
    }
    println!("answers: {answers:?}");
    assert_eq!(answers, [21, 23, 25, 27]);

    cl::clFinish(queue)?;
    cl::clReleaseKernel(kernel)?;
    cl::clReleaseProgram(program)?;
    setup.release()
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
