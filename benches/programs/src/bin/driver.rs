//! Work on a real driver. `c/driver.c` is the same in C.
//!
//! `driver COUNT load` loads the command-buffer table COUNT times. With `enqueue`, `checked` or
//! `replay` it runs COUNT batches of 100 tiny kernels, and prints the launches a second. With
//! `events`, which C lacks, each launch makes and releases an event. With `arguments` it sets a
//! number and a buffer in turn, COUNT times 100 in all, and prints the calls a second. With `memory` it
//! makes and releases COUNT user events, and prints the most memory that it has had, in KiB.

#[path = "../../../../examples/common/mod.rs"]
mod common;

use common::{Result, Setup};
use libopencl_sys::{checked as cl, ext::KhrCommandBuffer, *};
use std::ptr::{null, null_mut};
use std::time::Instant;

const BATCH: usize = 100;

#[no_mangle]
#[inline(never)]
unsafe fn load_table(platform: cl_platform_id) -> Option<KhrCommandBuffer> {
    KhrCommandBuffer::load(platform).ok()
}

fn main() -> std::process::ExitCode {
    common::report(unsafe { run(programs::count(), &std::env::args().nth(2).unwrap_or_default()) })
}

unsafe fn run(count: usize, mode: &str) -> Result<()> {
    if mode == "load" {
        let platform = common::platforms()?[0];
        assert!((0..count).all(|_| std::hint::black_box(load_table(platform)).is_some()));
        return Ok(());
    }
    let Setup { platform, context, queue, .. } = Setup::first()?;
    if mode == "memory" {
        (0..count).try_for_each(|_| cl::clReleaseEvent(cl::clCreateUserEvent(context)?))?;
        println!("{}", programs::most_memory()?);
        return Ok(());
    }
    if mode == "arguments" {
        return set_arguments(context, count * BATCH);
    }
    let source = "kernel void k(global uint *n) { *n += 1; }";
    let kernel = common::kernel(cl::clCreateProgramWithSource(context, &[source])?, c"k")?;
    let mut launches = [0 as cl_uint];
    let buffer = cl::clCreateBuffer(context, CL_MEM_READ_WRITE, size_of_val(&launches))?;
    queue::write(queue, buffer, &launches)?;
    cl::clSetKernelArg(kernel, 0, &buffer)?;

    let mut recorded = None;
    if mode == "replay" {
        let table = KhrCommandBuffer::load(platform)?.checked();
        let commands = table.clCreateCommandBufferKHR(&[queue], &[])?;
        for _ in 0..BATCH {
            table.clCommandNDRangeKernelKHR(
                commands,
                null_mut(),
                &[],
                kernel,
                None,
                &[1],
                None,
                &[],
                None,
                None,
            )?;
        }
        table.clFinalizeCommandBufferKHR(commands)?;
        recorded = Some((table, commands));
    }
    let raw = |_| {
        check(clEnqueueNDRangeKernel(queue, kernel, 1, null(), &1, null(), 0, null(), null_mut()))
    };
    let checked = |_| cl::clEnqueueNDRangeKernel(queue, kernel, None, &[1], None, &[], None);
    let with_event = |_| {
        let mut event = null_mut();
        cl::clEnqueueNDRangeKernel(queue, kernel, None, &[1], None, &[], Some(&mut event))?;
        cl::clReleaseEvent(event)
    };
    let batch = || {
        match recorded {
            Some((table, commands)) => {
                // PoCL 7.1 has refused a replay right after `clFinish`, as if it were pending.
                while table.info::<CL_COMMAND_BUFFER_STATE_KHR>(commands)?
                    != CL_COMMAND_BUFFER_STATE_EXECUTABLE_KHR
                {
                    std::thread::yield_now();
                }
                table.clEnqueueCommandBufferKHR(&[], commands, &[], None)?
            }
            None if mode == "checked" => (0..BATCH).try_for_each(checked)?,
            None if mode == "events" => (0..BATCH).try_for_each(with_event)?,
            None => (0..BATCH).try_for_each(raw)?,
        }
        cl::clFinish(queue)
    };
    // The first batch compiles the kernel.
    batch()?;
    let start = Instant::now();
    (0..count).try_for_each(|_| batch())?;
    let seconds = start.elapsed().as_secs_f64();
    queue::read(queue, buffer, &mut launches)?;
    assert_eq!(launches[0] as usize, (count + 1) * BATCH);
    println!("{}", (count * BATCH) as f64 / seconds);
    Ok(())
}

unsafe fn set_arguments(context: cl_context, count: usize) -> Result<()> {
    let source = "kernel void k(global float *values, float by) { *values *= by; }";
    let kernel = common::kernel(cl::clCreateProgramWithSource(context, &[source])?, c"k")?;
    let buffer = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &[1.0_f32])?;
    let start = Instant::now();
    for _ in 0..count / 2 {
        cl::clSetKernelArg(kernel, 0, &buffer)?;
        cl::clSetKernelArg(kernel, 1, &2.0_f32)?;
    }
    println!("{}", count as f64 / start.elapsed().as_secs_f64());
    Ok(())
}
