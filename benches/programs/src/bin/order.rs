//! Commands whose order feature `debug` follows. It prints the commands a second, and then the most
//! memory that it has had, in KiB.
//!
//! `order COUNT MODE` enqueues COUNT times 100 tiny kernels. The host waits only at the end for `alone`,
//! on one queue, and for `joined`, on two queues in turn, each after the other's event. It waits after
//! each hundred for `batches`, which is otherwise `joined`, and after each thousand for `unordered`, on
//! a queue that is out of order. With `send`, it times the calls of 20 writes of COUNT MiB.
//! With `writes-` before a mode, the commands are small writes to different places, with no event and no wait.

#[path = "../../../../examples/common/mod.rs"]
mod common;

use common::{Result, Setup};
use libopencl_sys::{checked as cl, *};
use std::time::{Duration, Instant};

fn main() -> std::process::ExitCode {
    common::report(unsafe { run(programs::count(), &std::env::args().nth(2).unwrap_or_default()) })
}

unsafe fn run(count: usize, mode: &str) -> Result<()> {
    let setup = Setup::first()?;
    let rate = match mode.strip_prefix("writes-") {
        Some(mode) => write(&setup, 100 * count, mode),
        None if mode == "send" => send(&setup, count << 20),
        None => launch(&setup, 100 * count, mode),
    };
    println!("{}\n{}", rate?, programs::most_memory()?);
    Ok(())
}

unsafe fn launch(setup: &Setup, count: usize, mode: &str) -> Result<f64> {
    let Setup { context, device, queue, .. } = *setup;
    let source = "kernel void k(global uint *n) { atomic_inc(n); }";
    let kernel = common::kernel(cl::clCreateProgramWithSource(context, &[source])?, c"k")?;
    let buffer = cl::clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, &[0_u32])?;
    cl::clSetKernelArg(kernel, 0, &buffer)?;
    // This compiles the kernel.
    queue::enqueue_kernel(queue, kernel, &[1], None, &[], None)?;
    cl::clFinish(queue)?;

    let another = |properties| cl::clCreateCommandQueue(context, device, properties);
    let (queues, period) = match mode {
        "alone" => (vec![queue], count),
        "joined" => (vec![queue, another(0)?], count),
        "batches" => (vec![queue, another(0)?], 100),
        _ => (vec![another(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?], 1000),
    };
    let (start, mut last) = (Instant::now(), None);
    for (number, &queue) in (1..=count).zip(queues.iter().cycle()) {
        let mut event = (queues.len() > 1).then(std::ptr::null_mut);
        queue::enqueue_kernel(queue, kernel, &[1], None, last.as_slice(), event.as_mut())?;
        std::mem::replace(&mut last, event).map_or(Ok(()), |it| cl::clReleaseEvent(it))?;
        if number % period == 0 {
            queue::finish(&queues)?;
        }
    }
    let seconds = start.elapsed().as_secs_f64();
    let mut launches = [0_u32];
    queue::read(queue, buffer, &mut launches)?;
    assert_eq!(launches[0] as usize, count + 1);
    Ok(count as f64 / seconds)
}

unsafe fn write(
    &Setup { context, device, queue, .. }: &Setup,
    count: usize,
    mode: &str,
) -> Result<f64> {
    let another = |properties| cl::clCreateCommandQueue(context, device, properties);
    let queues = match mode {
        "alone" => vec![queue],
        "joined" => vec![queue, another(0)?],
        _ => vec![another(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)?],
    };
    let values = Vec::from_iter(0..count as u32);
    let buffer = cl::clCreateBuffer(context, 0, size_of_val(&values[..]))?;
    let start = Instant::now();
    for (at, &queue) in (0..count).zip(queues.iter().cycle()) {
        queue::enqueue_write(queue, buffer, at, &values[at..=at], false, &[], None)?;
    }
    queue::finish(&queues)?;
    let (seconds, mut written) = (start.elapsed().as_secs_f64(), vec![0; count]);
    queue::read(queue, buffer, &mut written)?;
    assert!(written == values);
    Ok(count as f64 / seconds)
}

/// The mode looks at the host's memory when a write may start, and when the host learns of its end.
/// The copy itself lies in between, and is not timed.
unsafe fn send(&Setup { context, queue, .. }: &Setup, size: usize) -> Result<f64> {
    const WRITES: u32 = 20;
    let (values, buffer) = (vec![1_u8; size], cl::clCreateBuffer(context, 0, size)?);
    let driver = &**context.cast::<*const cl_icd_dispatch>();
    let mut times = Vec::<Duration>::new();
    for _ in 0..WRITES {
        let start = Instant::now();
        queue::enqueue_write(queue, buffer, 0, &values[..], false, &[], None)?;
        let enqueuing = start.elapsed();
        check(driver.clFinish.ok_or("no clFinish")?(queue))?;
        let start = Instant::now();
        cl::clFinish(queue)?;
        times.push(enqueuing + start.elapsed());
    }
    times.sort();
    Ok(1.0 / times[times.len() / 2].as_secs_f64())
}
