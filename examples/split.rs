//! Splits one job over all the devices of the first platform. With PoCL-Remote, those are other
//! machines: see docs/drivers.md.

mod common;

use common::{create, Result};
use libopencl_sys::*;
use std::ffi::CStr;
use std::ptr::{null, null_mut};

/// Counts the steps of the Collatz sequence that starts at each number.
const SOURCE: &CStr = c"kernel void collatz(global ulong *numbers) {
    ulong n = numbers[get_global_id(0)], steps = 0;
    for (; n > 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
    numbers[get_global_id(0)] = steps;
}";
const N: cl_ulong = 100_001;

fn main() -> std::process::ExitCode {
    common::report(unsafe { run() })
}

unsafe fn run() -> Result<()> {
    let devices = common::devices(common::platforms()?[0])?;
    let count = devices.len() as cl_uint;
    let context = create(|status| {
        clCreateContext(null(), count, devices.as_ptr(), None, null_mut(), status)
    })?;
    let queues = queue::create_all(context, &devices, false)?;
    let kernel = common::kernel_from_source(context, SOURCE, c"collatz")?;

    let mut numbers = Vec::from_iter(1..=N);
    let share = numbers.len().div_ceil(queues.len());
    // Nothing here waits for a kernel, so the devices work side by side.
    let enqueue =
        |(index, (&queue, part)): (usize, (&cl_command_queue, &mut [cl_ulong]))| -> Result<()> {
            println!("device {index} takes {} numbers", part.len());
            let buffer = common::buffer::<cl_ulong>(context, part.len())?;
            queue::write(queue, buffer, part)?;
            common::set_argument(kernel, 0, &buffer)?;
            queue::enqueue_kernel(queue, kernel, &[part.len()], None, &[], None)?;
            queue::enqueue_read(queue, buffer, 0, part, false, &[], None)?;
            Ok(check(clFlush(queue))?)
        };
    let enqueued = queues.iter().zip(numbers.chunks_mut(share)).enumerate().try_for_each(enqueue);
    // Also after a failure: reads into `numbers` may be under way.
    queue::finish(&queues)?;
    enqueued?;
    queue::release(&queues)?;

    let checksum: u64 = (1..).zip(&numbers).map(|(start, steps)| start * steps).sum();
    println!("most steps: {}, checksum: {checksum}", numbers.iter().max().unwrap_or(&0));
    Ok(())
}
