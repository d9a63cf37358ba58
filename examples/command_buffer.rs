//! Records a kernel and a copy, ordered by a sync point, and replays them. The same code runs on
//! every revision of `cl_khr_command_buffer`.

mod common;

use common::{create, Result, Setup};
use libopencl_sys::{ext::KhrCommandBuffer, *};
use std::ffi::CStr;
use std::ptr::{null, null_mut};

const SOURCE: &CStr = c"kernel void twice(global int *v) { v[get_global_id(0)] *= 2; }";

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let Setup { platform, context, queue, .. } = Setup::with(CL_KHR_COMMAND_BUFFER_EXTENSION_NAME)?;
    let table = KhrCommandBuffer::load(platform)?;

    let mut values: [cl_int; 4] = [1, 2, 3, 4];
    let (work, copy) =
        (common::buffer::<cl_int>(context, 4)?, common::buffer::<cl_int>(context, 4)?);
    queue::write(queue, work, &values)?;
    let kernel = common::kernel_from_source(context, SOURCE, c"twice")?;
    common::set_argument(kernel, 0, &work)?;

    let commands = create(|status| table.clCreateCommandBufferKHR(1, &queue, null(), status))?;
    // Each command takes a queue and properties. Null suits every driver.
    let (own_queue, properties) = (null_mut(), null());
    let mut doubled = 0;
    check(table.clCommandNDRangeKernelKHR(
        commands,
        own_queue,
        properties,
        kernel,
        1,
        null(),
        &values.len(),
        null(),
        0,
        null(),
        &mut doubled,
        null_mut(),
    ))?;
    check(table.clCommandCopyBufferKHR(
        commands,
        own_queue,
        properties,
        work,
        copy,
        0,
        0,
        size_of_val(&values),
        1,
        &doubled,
        null_mut(),
        null_mut(),
    ))?;
    check(table.clFinalizeCommandBufferKHR(commands))?;

    for replay in 1..=3 {
        check(table.clEnqueueCommandBufferKHR(0, null_mut(), commands, 0, null(), null_mut()))?;
        queue::finish(&[queue])?;
        queue::read(queue, copy, &mut values)?;
        println!("replay {replay}: {values:?}");
    }
    assert_eq!(values, [8, 16, 24, 32]);
    Ok(check(table.clReleaseCommandBufferKHR(commands))?)
}
