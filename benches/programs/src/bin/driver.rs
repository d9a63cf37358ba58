//! Work on a real driver. `c/driver.c` is the same in C.
//!
//! `driver COUNT load` loads the command-buffer table COUNT times. `driver COUNT enqueue` and
//! `driver COUNT replay` run COUNT batches of 100 tiny kernels, and print the launches a second.

#[path = "../../../../examples/common/mod.rs"]
mod common;

use common::{create, Result, Setup};
use libopencl_sys::{ext::KhrCommandBuffer, *};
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
    let platform = common::platforms()?[0];
    let device = common::devices(platform)?[0];
    if mode == "load" {
        assert!((0..count).all(|_| std::hint::black_box(load_table(platform)).is_some()));
        return Ok(());
    }
    let Setup { context, queue, .. } = Setup::on(platform, device)?;
    let kernel =
        common::kernel_from_source(context, c"kernel void k(global uint *n) { *n += 1; }", c"k")?;
    let (buffer, mut launches) = (common::buffer::<cl_uint>(context, 1)?, [0 as cl_uint]);
    queue::write(queue, buffer, &launches)?;
    common::set_argument(kernel, 0, &buffer)?;

    let mut recorded = None;
    if mode == "replay" {
        let table = KhrCommandBuffer::load(platform)?;
        let commands = create(|status| table.clCreateCommandBufferKHR(1, &queue, null(), status))?;
        for _ in 0..BATCH {
            check(table.clCommandNDRangeKernelKHR(
                commands,
                null_mut(),
                null(),
                kernel,
                1,
                null(),
                &1,
                null(),
                0,
                null(),
                null_mut(),
                null_mut(),
            ))?;
        }
        check(table.clFinalizeCommandBufferKHR(commands))?;
        recorded = Some((table, commands));
    }
    let batch = || {
        match &recorded {
            Some((table, commands)) => check(table.clEnqueueCommandBufferKHR(
                0,
                null_mut(),
                *commands,
                0,
                null(),
                null_mut(),
            ))?,
            None => (0..BATCH)
                .try_for_each(|_| queue::enqueue_kernel(queue, kernel, &[1], None, &[], None))?,
        }
        queue::finish(&[queue])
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
