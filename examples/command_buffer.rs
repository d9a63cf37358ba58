//! Records a kernel and a copy, ordered by a sync point, and replays them. The same code runs on
//! every revision of `cl_khr_command_buffer`.

mod common;

use common::{Result, Setup};
use libopencl_sys::{checked as cl, ext::KhrCommandBuffer, *};
use std::ptr::null_mut;

const SOURCE: &str = "kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }";

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let setup @ Setup { platform, context, queue, .. } =
        Setup::with(CL_KHR_COMMAND_BUFFER_EXTENSION_NAME)?;
    let table = KhrCommandBuffer::load(platform)?.checked();

    let mut values: [cl_int; 4] = [1, 2, 3, 4];
    let (range, size) = ([values.len()], size_of_val(&values));
    let work = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &values)?;
    let copy = cl::clCreateBuffer(context, CL_MEM_READ_WRITE, size)?;
    let program = cl::clCreateProgramWithSource(context, &[SOURCE])?;
    let kernel = common::kernel(program, c"twice")?;
    cl::clSetKernelArg(kernel, 0, &work)?;

    let commands = table.clCreateCommandBufferKHR(&[queue], &[])?;
    // A null queue means the command buffer's own. Several drivers refuse any other.
    let (own, mut doubled) = (null_mut(), 0);
    let point = Some(&mut doubled);
    table.clCommandNDRangeKernelKHR(
        commands,
        own,
        &[],
        kernel,
        None,
        &range,
        None,
        &[],
        point,
        None,
    )?;
    table.clCommandCopyBufferKHR(
        commands,
        own,
        &[],
        work,
        copy,
        0,
        0,
        size,
        &[doubled],
        None,
        None,
    )?;
    table.clFinalizeCommandBufferKHR(commands)?;

    for replay in 1..=3 {
        table.clEnqueueCommandBufferKHR(&[], commands, &[], None)?;
        // Older revisions refuse a command buffer that is still running.
        cl::clFinish(queue)?;
        cl::clEnqueueReadBuffer(queue, copy, true, 0, &mut values, &[], None)?;
        println!("replay {replay}: {values:?}");
    }
    assert_eq!(values, [8, 16, 24, 32]);

    table.clReleaseCommandBufferKHR(commands)?;
    cl::clReleaseKernel(kernel)?;
    cl::clReleaseProgram(program)?;
    cl::clReleaseMemObject(copy)?;
    cl::clReleaseMemObject(work)?;
    setup.release()
}
